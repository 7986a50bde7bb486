#pragma once

#include "BoneControllers/AnimNode_SkeletalControlBase.h"
#include "CoreMinimal.h"
#include "TalusNative.h"

#include "AnimNode_TalusRagdoll.generated.h"

/** Gives the pose to the mesh's Talus Ragdoll component, and puts out the ragdoll's. With none it changes nothing. */
USTRUCT(BlueprintInternalUseOnly)
struct TALUSRUNTIME_API FAnimNode_TalusRagdoll : public FAnimNode_SkeletalControlBase
{
	GENERATED_BODY()

	virtual bool HasPreUpdate() const override { return true; }
	virtual void PreUpdate(const UAnimInstance* InAnimInstance) override;
	virtual bool IsValidToEvaluate(const USkeleton* Skeleton, const FBoneContainer& RequiredBones) override;
	virtual void EvaluateSkeletalControl_AnyThread(
		FComponentSpacePoseContext& Output, TArray<FBoneTransform>& OutBoneTransforms) override;

private:
	talus::Ragdoll Ragdoll;
	TArray<FTransform> Animation;
	TArray<talus::Pose> Poses;
};
