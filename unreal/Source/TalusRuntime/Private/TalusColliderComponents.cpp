#include "TalusColliderComponents.h"

#include "Components/PrimitiveComponent.h"

namespace
{
void HideFromUnrealPhysics(UPrimitiveComponent& Collider)
{
	Collider.SetCollisionProfileName(UCollisionProfile::NoCollision_ProfileName);
	Collider.SetGenerateOverlapEvents(false);
}
}

const FTalusColliderSettings* FTalusColliderSettings::Of(const UObject* Primitive)
{
	if (const auto* Box = Cast<UTalusBoxColliderComponent>(Primitive))
	{
		return &Box->Collider;
	}
	if (const auto* Sphere = Cast<UTalusSphereColliderComponent>(Primitive))
	{
		return &Sphere->Collider;
	}
	if (const auto* Capsule = Cast<UTalusCapsuleColliderComponent>(Primitive))
	{
		return &Capsule->Collider;
	}
	return nullptr;
}

UTalusBoxColliderComponent::UTalusBoxColliderComponent()
{
	HideFromUnrealPhysics(*this);
}

UTalusSphereColliderComponent::UTalusSphereColliderComponent()
{
	HideFromUnrealPhysics(*this);
}

UTalusCapsuleColliderComponent::UTalusCapsuleColliderComponent()
{
	HideFromUnrealPhysics(*this);
}
