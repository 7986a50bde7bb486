#pragma once

#include "Components/PoseableMeshComponent.h"
#include "CoreMinimal.h"
#include "TalusBoneChainSettings.h"

#include "TalusBoneChainComponent.generated.h"

class FTalusRig;
class USkinnedAsset;

/**
 * A skinned mesh whose bones swing, with no animation graph: a cape, a wig or a hanging chain. It copies the pose of
 * the skeletal mesh that it is attached to, unless it is at a socket. For a character's own bones, use the Talus Bone
 * Chain node.
 */
UCLASS(ClassGroup = Talus, meta = (BlueprintSpawnableComponent, DisplayName = "Talus Bone Chain"))
class TALUSRUNTIME_API UTalusBoneChainComponent : public UPoseableMeshComponent
{
	GENERATED_BODY()

public:
	/** Which bones swing, and what they meet. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Bone Chain")
	FTalusBoneChainSettings Settings;

	/** In cm/s, along the world's axes. It comes in gusts, and a change takes effect at once. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Bone Chain")
	FVector Wind = FVector::ZeroVector;

	/** Call it after changing the settings during play. */
	UFUNCTION(BlueprintCallable, Category = "Talus")
	void ApplySettings();

	/** Starts again from the animated pose, at rest. */
	UFUNCTION(BlueprintCallable, Category = "Talus")
	void ResetDynamics();

	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;
	virtual void TickComponent(
		float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction) override;

private:
	void Swing(float DeltaTime);

	TSharedPtr<FTalusRig> Rig;
	TWeakObjectPtr<USkinnedAsset> BuiltFor;
};
