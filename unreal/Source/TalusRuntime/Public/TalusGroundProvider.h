#pragma once

#include "CoreMinimal.h"
#include "UObject/Interface.h"

#include "TalusGroundProvider.generated.h"

class UPrimitiveComponent;
class USceneComponent;

/** With neither flag set the ground is not known, and the character's floor and then a trace are tried. */
USTRUCT(BlueprintType)
struct TALUSRUNTIME_API FTalusGroundHit
{
	GENERATED_BODY()

	/** The ground is at the location. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Ground")
	bool bHit = false;

	/** There is none, as in a jump. It overrules a hit, and nothing else is tried. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Ground")
	bool bNoGround = false;

	/** In the world. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Ground")
	FVector Location = FVector::ZeroVector;

	/** Out of the ground. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Ground")
	FVector Normal = FVector::UpVector;

	/** Optional. If it has a Talus body, the ground moves with that. */
	UPROPERTY(BlueprintReadWrite, Category = "Ground")
	TObjectPtr<UPrimitiveComponent> Component = nullptr;
};

UINTERFACE(BlueprintType, Blueprintable)
class TALUSRUNTIME_API UTalusGroundProvider : public UInterface
{
	GENERATED_BODY()
};

/**
 * Tells bone chains about the floor that your own movement has found. Implement it on the mesh's actor, on one of the
 * eight that it is attached below, or on a component of any of those.
 */
class TALUSRUNTIME_API ITalusGroundProvider
{
	GENERATED_BODY()

public:
	/** Called in every frame, so answer from what is already known. The asker is a mesh or a shared publisher. */
	UFUNCTION(BlueprintNativeEvent, BlueprintCallable, Category = "Talus")
	FTalusGroundHit GetTalusGround(const USceneComponent* Asker) const;
};
