#pragma once

#include "CoreMinimal.h"
#include "TalusPhysicsComponent.h"

#include "TalusRagdollComponent.generated.h"

class UPhysicsAsset;
class USkeletalMeshComponent;

UENUM(BlueprintType)
enum class ETalusRagdollMode : uint8
{
	/** Physics alone. */
	Simulated = 0,
	/** The bodies follow the animation, as hit boxes. */
	Animated = 1,
	/** Physics, while the joints turn toward the animation. Animate the root body to hold it up. */
	Powered = 2,
};

/** How a bone moves. */
USTRUCT(BlueprintType)
struct TALUSRUNTIME_API FTalusRagdollMotion
{
	GENERATED_BODY()

	/** What moves it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Ragdoll")
	ETalusRagdollMode Mode = ETalusRagdollMode::Animated;

	/** The pose that is drawn is the animation's at 0, and the body's at 1. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Ragdoll", meta = (ClampMin = 0, ClampMax = 1))
	float BlendWeight = 1.0f;

	/** How hard a powered joint pulls, per second squared. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Ragdoll", meta = (ClampMin = 0))
	float Stiffness = 1000.0f;

	/** Of a powered joint, per second. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Ragdoll", meta = (ClampMin = 0))
	float Damping = 100.0f;

	/** Of a powered joint, in kg cm^2/s^2. 0 is no limit. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Ragdoll", meta = (ClampMin = 0))
	float MaxTorque = 0.0f;
};

/**
 * Makes a ragdoll of the physics asset of the skeletal mesh that it is attached to. The mesh's animation graph needs a
 * Talus Ragdoll node, which passes the animation in and the result out.
 */
UCLASS(ClassGroup = Talus, meta = (BlueprintSpawnableComponent, DisplayName = "Talus Ragdoll"))
class TALUSRUNTIME_API UTalusRagdollComponent : public UTalusPhysicsComponent
{
	GENERATED_BODY()

public:
	/** Takes the place of the mesh's own. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Talus Ragdoll")
	TObjectPtr<UPhysicsAsset> PhysicsAssetOverride;

	/** Of every bone as play begins. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Talus Ragdoll")
	FTalusRagdollMotion InitialMotion;

	/** Substeps for its bodies. More make the joints firmer. */
	UPROPERTY(
		EditAnywhere, BlueprintReadWrite, Category = "Talus Physics|Advanced", meta = (ClampMin = 4, ClampMax = 255))
	int32 PositionSolverIterations = 16;

	/** Sets how a bone and all below it move, or with no name the whole ragdoll. */
	UFUNCTION(BlueprintCallable, Category = "Talus")
	void SetMotionBelow(FName BoneName, const FTalusRagdollMotion& NewMotion);

	/** Lets the whole ragdoll fall with the velocity that it has, or hands it back to the animation. */
	UFUNCTION(BlueprintCallable, Category = "Talus")
	void SetSimulatePhysics(bool bSimulate);

	/** For the rest of the library. Its bones are the mesh's, and it is null outside play. */
	talus::Ragdoll GetRagdoll() const { return Ragdoll; }

	virtual int32 FindItem(FName BoneName) const override;
	virtual FName GetItemName(int32 Item) const override;

protected:
	virtual bool CreateObjects() override;
	virtual void DestroyObjects() override;
	virtual void UpdateObjects() override;
	virtual void OnMovedByGame(ETeleportType Teleport) override;
	virtual talus::Body FindBody(int32 Item) const override;

private:
	USkeletalMeshComponent* GetMesh() const;
	void SnapToMesh();
	void ApplyMotion(int32 Bone, const FTalusRagdollMotion& NewMotion);

	talus::Owned<talus::Ragdoll> Ragdoll;

	/** One for each bone, and null where it has none. */
	TArray<talus::Body> Bodies;
};
