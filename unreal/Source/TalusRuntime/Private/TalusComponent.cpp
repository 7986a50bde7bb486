#include "TalusComponent.h"

#include "GameFramework/Actor.h"
#include "TalusSubsystem.h"

UTalusComponent::UTalusComponent()
{
	bWantsOnUpdateTransform = true;
}

USceneComponent* UTalusComponent::GetTarget() const
{
	USceneComponent* Parent = GetAttachParent();
	return Parent && Parent->GetOwner() == GetOwner() ? Parent : const_cast<UTalusComponent*>(this);
}

bool UTalusComponent::EnsureCreated()
{
	if (Stage == EStage::Waiting && IsRegistered())
	{
		Subsystem = UTalusSubsystem::Get(this);
		if (Subsystem)
		{
			Stage = EStage::Creating;
			Stage = CreateObjects() ? EStage::Live : EStage::Failed;
		}
	}
	return IsLive();
}

void UTalusComponent::ApplySettings()
{
	if (IsLive())
	{
		UpdateObjects();
	}
	else if (Stage == EStage::Failed)
	{
		Recreate();
	}
}

void UTalusComponent::Recreate()
{
	if (IsLive())
	{
		DestroyObjects();
	}
	if (HasBegunPlay())
	{
		Stage = EStage::Waiting;
		EnsureCreated();
	}
}

void UTalusComponent::BeginPlay()
{
	// A streamed level that is shown again begins play again.
	if (Stage == EStage::Ended)
	{
		Stage = EStage::Waiting;
	}
	EnsureCreated();
	Super::BeginPlay();
}

void UTalusComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	Super::EndPlay(EndPlayReason);
	if (IsLive())
	{
		DestroyObjects();
	}
	Stage = EStage::Ended;
}

#if WITH_EDITOR
void UTalusComponent::PostEditChangeProperty(FPropertyChangedEvent& PropertyChangedEvent)
{
	Super::PostEditChangeProperty(PropertyChangedEvent);
	ApplySettings();
}
#endif

void UTalusComponent::OnUpdateTransform(EUpdateTransformFlags UpdateTransformFlags, ETeleportType Teleport)
{
	Super::OnUpdateTransform(UpdateTransformFlags, Teleport);
	// While Talus places the target, Unreal's own overlap events may send it somewhere else.
	const bool bOwnMove =
		Destination.IsSet() && GetTarget()->GetComponentLocation().Equals(Destination.GetValue(), 1.0);
	if (IsLive() && !bOwnMove)
	{
		OnMovedByGame(Teleport);
	}
}

void UTalusComponent::PlaceTarget(const FTransform& Pose)
{
	USceneComponent* Target = GetTarget();
	Destination = Pose.GetLocation();
	Target->SetWorldLocationAndRotation(Pose.GetLocation(), Pose.GetRotation().GetNormalized());
	Destination.Reset();
	if (AActor* Actor = GetOwner(); IsValid(Actor) && Actor->GetRootComponent() == Target)
	{
		Actor->CheckStillInWorld();
	}
}
