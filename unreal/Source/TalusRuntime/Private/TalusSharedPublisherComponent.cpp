#include "TalusSharedPublisherComponent.h"

#include "Components/PrimitiveComponent.h"
#include "Engine/World.h"
#include "TalusGathering.h"
#include "TalusSubsystem.h"

bool UTalusSharedPublisherComponent::CreateObjects()
{
	if (!Publish())
	{
		return false;
	}
	// Bodies move only in a step, so what it finds then holds for the next frame's animation.
	Subsystem->OnAdvanced.AddUObject(this, &UTalusSharedPublisherComponent::Search);
	return true;
}

void UTalusSharedPublisherComponent::DestroyObjects()
{
	Subsystem->OnAdvanced.RemoveAll(this);
	Gatherer = {};
}

bool UTalusSharedPublisherComponent::Publish()
{
	const auto* Mesh = Cast<UPrimitiveComponent>(GetTarget());
	FamilyBody = Talus::FindFamilyBody(*this);
	auto Made = talus::Gatherer::create(
		Talus::GatherDefOf(Gather, Mesh ? Mesh->GetCollisionObjectType() : ECC_Pawn), FamilyBody);
	if (!Succeeded(Made))
	{
		return false;
	}
	Gatherer = MoveTemp(*Made);
	return Succeeded(Gatherer.publish(FamilyBody.world(), Talus::TagOf(SharedTag)));
}

void UTalusSharedPublisherComponent::Search()
{
	// Its actor may have been attached to another, or detached.
	if (Talus::FindFamilyBody(*this) != FamilyBody && !Publish())
	{
		return;
	}
	if (Gather.bGroundCollision)
	{
		Talus::ReportGround(*this, FamilyBody);
	}
	const FBoxSphereBounds& Around = GetTarget()->Bounds;
	Succeeded(Gatherer.update(FamilyBody.world(), Talus::to_position(Around.Origin),
		Talus::to_length(Around.SphereRadius), false, GetWorld()->GetDeltaSeconds()));
}
