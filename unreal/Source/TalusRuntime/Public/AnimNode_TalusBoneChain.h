#pragma once

#include "BoneControllers/AnimNode_SkeletalControlBase.h"
#include "CoreMinimal.h"
#include "TalusBoneChainSettings.h"

#include "AnimNode_TalusBoneChain.generated.h"

class FTalusRig;

/** Swings hair, tails and cloth. It meets Talus bodies in a game, and works without them in a preview. */
USTRUCT(BlueprintInternalUseOnly)
struct TALUSRUNTIME_API FAnimNode_TalusBoneChain : public FAnimNode_SkeletalControlBase
{
	GENERATED_BODY()

	/** Read when the graph starts, and when the level of detail changes. */
	UPROPERTY(EditAnywhere, Category = "Talus", meta = (NeverAsPin))
	FTalusBoneChainSettings Settings;

	/** In cm/s, along the world's axes. It comes in gusts. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus", meta = (PinHiddenByDefault))
	FVector Wind = FVector::ZeroVector;

	virtual bool HasPreUpdate() const override { return true; }
	virtual void PreUpdate(const UAnimInstance* InAnimInstance) override;
	virtual bool NeedsDynamicReset() const override { return true; }
	virtual void ResetDynamics(ETeleportType InTeleportType) override;
	virtual bool IsValidToEvaluate(const USkeleton* Skeleton, const FBoneContainer& RequiredBones) override;
	virtual void EvaluateSkeletalControl_AnyThread(
		FComponentSpacePoseContext& Output, TArray<FBoneTransform>& OutBoneTransforms) override;

protected:
	virtual void UpdateInternal(const FAnimationUpdateContext& Context) override;
	virtual void InitializeBoneReferences(const FBoneContainer& RequiredBones) override;

private:
	FTalusRig& GetRig();

	/** A node must be copyable, and the one that is copied has none yet. */
	TSharedPtr<FTalusRig> Rig;
	TArray<FTransform> Transforms;
	float PendingTime = 0.0f;
};
