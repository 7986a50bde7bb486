#pragma once

#include "Components/SceneComponent.h"
#include "CoreMinimal.h"
#include "TalusNative.h"

#include "TalusComponent.generated.h"

class UTalusSubsystem;

/** Has objects in the Talus world during play. It acts on the component that it is attached to. */
UCLASS(Abstract, ClassGroup = Talus)
class TALUSRUNTIME_API UTalusComponent : public USceneComponent
{
	GENERATED_BODY()

public:
	UTalusComponent();

	/** Call it after changing its properties during play, and after attaching or detaching a body. */
	UFUNCTION(BlueprintCallable, Category = "Talus")
	void ApplySettings();

	/** Its attachment parent in the same actor, or else itself. */
	UFUNCTION(BlueprintPure, Category = "Talus")
	USceneComponent* GetTarget() const;

	/** Components begin play in any order, so one that needs another's objects asks for them early. */
	bool EnsureCreated();

	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;
#if WITH_EDITOR
	virtual void PostEditChangeProperty(FPropertyChangedEvent& PropertyChangedEvent) override;
#endif

protected:
	virtual bool CreateObjects() PURE_VIRTUAL(UTalusComponent::CreateObjects, return false;);
	virtual void DestroyObjects() PURE_VIRTUAL(UTalusComponent::DestroyObjects, );
	virtual void UpdateObjects() PURE_VIRTUAL(UTalusComponent::UpdateObjects, );

	/** Something other than Talus has moved it. */
	virtual void OnMovedByGame(ETeleportType Teleport) {}

	virtual void OnUpdateTransform(EUpdateTransformFlags UpdateTransformFlags, ETeleportType Teleport) override;

	/** Moves the target to where the simulation has it, keeping its scale. */
	void PlaceTarget(const FTransform& Pose);

	/** Destroys its objects, and makes them anew from its properties. */
	void Recreate();

	bool IsLive() const
	{
		return Stage == EStage::Live;
	}
	bool Succeeded(const talus::Status& Status) const
	{
		return Talus::Succeeded(Status, this);
	}

	/** Set from the moment that its objects are being made. */
	UPROPERTY(Transient)
	TObjectPtr<UTalusSubsystem> Subsystem;

private:
	enum class EStage : uint8
	{
		Waiting,
		Creating,
		Live,
		Failed,
		Ended,
	};

	EStage Stage = EStage::Waiting;
	TOptional<FVector> Destination;
};
