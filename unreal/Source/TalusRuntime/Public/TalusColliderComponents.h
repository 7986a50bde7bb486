// Shapes for a Talus body that Unreal's own physics does not see. Ordinary primitives give a body collision too.

#pragma once

#include "Components/BoxComponent.h"
#include "Components/CapsuleComponent.h"
#include "Components/SphereComponent.h"
#include "CoreMinimal.h"
#include "TalusTypes.h"

#include "TalusColliderComponents.generated.h"

class UPhysicalMaterial;

UENUM(BlueprintType)
enum class ETalusColliderRole : uint8
{
	/** Contacts, and every trace. */
	Both,
	/** Contacts, and simple traces. */
	Simple,
	/** Only complex traces. */
	Complex,
};

/** What one collider may have of its own. */
USTRUCT(BlueprintType)
struct TALUSRUNTIME_API FTalusColliderSettings
{
	GENERATED_BODY()

	/** Takes the place of the body's material. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Collider")
	TObjectPtr<UPhysicalMaterial> Material = nullptr;

	/** By default, the body's. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Collider")
	FTalusCollisionSettings Collision;

	/** Whether it is simple collision, complex collision, or both. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Collider")
	ETalusColliderRole Role = ETalusColliderRole::Both;

	/** Null for a primitive that is no Talus collider. */
	static const FTalusColliderSettings* Of(const UObject* Primitive);
};

/** A box of the Talus body at or above it. */
UCLASS(ClassGroup = Talus, HideCategories = (Physics, Collision),
	meta = (BlueprintSpawnableComponent, DisplayName = "Talus Box Collider"))
class TALUSRUNTIME_API UTalusBoxColliderComponent : public UBoxComponent
{
	GENERATED_BODY()

public:
	UTalusBoxColliderComponent();

	/** After a change during play, apply the body's settings. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Collider", meta = (ShowOnlyInnerProperties))
	FTalusColliderSettings Collider;
};

/** A sphere of the Talus body at or above it. */
UCLASS(ClassGroup = Talus, HideCategories = (Physics, Collision),
	meta = (BlueprintSpawnableComponent, DisplayName = "Talus Sphere Collider"))
class TALUSRUNTIME_API UTalusSphereColliderComponent : public USphereComponent
{
	GENERATED_BODY()

public:
	UTalusSphereColliderComponent();

	/** After a change during play, apply the body's settings. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Collider", meta = (ShowOnlyInnerProperties))
	FTalusColliderSettings Collider;
};

/** A capsule of the Talus body at or above it. */
UCLASS(ClassGroup = Talus, HideCategories = (Physics, Collision),
	meta = (BlueprintSpawnableComponent, DisplayName = "Talus Capsule Collider"))
class TALUSRUNTIME_API UTalusCapsuleColliderComponent : public UCapsuleComponent
{
	GENERATED_BODY()

public:
	UTalusCapsuleColliderComponent();

	/** After a change during play, apply the body's settings. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Collider", meta = (ShowOnlyInnerProperties))
	FTalusColliderSettings Collider;
};
