#pragma once

#include "CoreMinimal.h"
#include "Engine/HitResult.h"
#include "TalusTypes.h"
#include "UObject/Object.h"

#include "TalusTestListener.generated.h"

class AActor;
class UPrimitiveComponent;
class UTalusJointComponent;
class UTalusPhysicsComponent;

/** Counts the events of whichever delegates it is bound to, and keeps the last. */
UCLASS()
class UTalusTestListener : public UObject
{
	GENERATED_BODY()

public:
	int32 Count = 0;
	const AActor* LastOther = nullptr;
	FVector LastImpulse = FVector::ZeroVector;
	FHitResult LastHit;
	TArray<FTalusPieceEvent> Pieces;

	/** Runs inside the delegate. */
	TFunction<void()> Reaction;

	UFUNCTION()
	void Hit(UTalusPhysicsComponent* Own, AActor* Other, UPrimitiveComponent* OtherComp, FVector Impulse,
		const FHitResult& Result)
	{
		LastImpulse = Impulse;
		LastHit = Result;
		Note(Other);
	}

	UFUNCTION()
	void Overlap(UTalusPhysicsComponent* Own, AActor* Other, UPrimitiveComponent* OtherComp, int32 Item)
	{
		Note(Other);
	}

	UFUNCTION()
	void Rest(UTalusPhysicsComponent* Own) { Note(nullptr); }

	UFUNCTION()
	void Broken(UTalusJointComponent* Joint) { Note(nullptr); }

	UFUNCTION()
	void Piece(const FTalusPieceEvent& Event)
	{
		Pieces.Add(Event);
		Note(nullptr);
	}

private:
	void Note(const AActor* Other)
	{
		++Count;
		LastOther = Other;
		if (Reaction)
		{
			Reaction();
		}
	}
};
