#pragma once

#include "CoreMinimal.h"
#include "TalusDestructionSettings.h"
#include "TalusPhysicsComponent.h"

#include "TalusDestructibleMeshComponent.generated.h"

class FTalusPieceMeshes;
class UTalusDestructibleAsset;

/**
 * A copy of a destructible asset, which draws its own pieces. Attach it to a static mesh to see it in the editor: it
 * takes that mesh's place during play.
 */
UCLASS(ClassGroup = Talus, meta = (BlueprintSpawnableComponent, DisplayName = "Talus Destructible Mesh"))
class TALUSRUNTIME_API UTalusDestructibleMeshComponent : public UTalusPhysicsComponent
{
	GENERATED_BODY()

public:
	/** A new one takes effect at the next reset, as do the physics, collision and event properties. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Destruction")
	TObjectPtr<UTalusDestructibleAsset> DestructibleAsset;

	/** What it is made of. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Destruction")
	FTalusSubstanceSettings Substance;

	/** How collisions damage it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Destruction")
	FTalusImpactDamageSettings ImpactDamage;

	/** How it falls when it is undermined. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Destruction")
	FTalusStressSolverSettings Stress;

	/** Each acts by itself. Of several that match a piece, the shortest lifetime wins. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Destruction")
	TArray<FTalusDebrisFilterSettings> DebrisFilters;

	/** How its chunks are cut further during play. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Destruction")
	FTalusRuntimeFractureSettings Shatter;

	/** For each depth, the impulse in kg cm/s with which one hit parts the children of a chunk. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Talus Destruction")
	TArray<float> StrainLimits;

	/** Chooses the lifetimes of its debris, and its cuts during play. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Talus Destruction")
	int32 Seed = 0;

	/** Of pieces that have broken free with at most half the volume. By default, that of the rest. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Collision")
	FTalusCollisionSettings LoosePieceCollision;

	/** Pieces that cannot break further raise hits too. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Collision|Events")
	bool bGenerateHitEventsForLeaves = false;

	/** Raises On Trailing. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Collision|Events")
	bool bGenerateTrailingEvents = false;

	/** Puts its breaks in the subsystem's On Any Break. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Collision|Events")
	bool bNotifyGlobalBreaks = false;

	/** Puts its crumbles in the subsystem's On Any Crumble. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Collision|Events")
	bool bNotifyGlobalCrumbles = false;

	/** Puts its removals in the subsystem's On Any Removal. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Collision|Events")
	bool bNotifyGlobalRemovals = false;

	/** A piece has become a body of its own. */
	UPROPERTY(BlueprintAssignable, Category = "Talus Destruction")
	FTalusPieceSignature OnBreak;

	/** A chunk has let go of all its children at once. */
	UPROPERTY(BlueprintAssignable, Category = "Talus Destruction")
	FTalusPieceSignature OnCrumble;

	/** Debris has been deleted. */
	UPROPERTY(BlueprintAssignable, Category = "Talus Destruction")
	FTalusPieceSignature OnRemoval;

	/** Ten times a second, for each fast piece. */
	UPROPERTY(BlueprintAssignable, Category = "Talus Destruction")
	FTalusPieceSignature OnTrailing;

	/** Full within the inner radius, and nothing at the outer. Freed pieces leave at the push speed. */
	UFUNCTION(BlueprintCallable, Category = "Talus")
	void ApplyRadialDamage(float Damage, FVector Origin, float InnerRadius, float OuterRadius, float PushSpeed = 0.0f);

	/** Damages one chunk, such as the item of a hit. */
	UFUNCTION(BlueprintCallable, Category = "Talus")
	void ApplyChunkDamage(float Damage, int32 Item);

	/** Gives back a share of full health. What has come off stays off. */
	UFUNCTION(BlueprintCallable, Category = "Talus")
	void Repair(float Amount = 1.0f);

	/** Makes it whole again, where the component is now. Its pieces do not otherwise follow the component. */
	UFUNCTION(BlueprintCallable, Category = "Talus")
	void ResetDestructible();

	/** How many separate bodies it is in. */
	UFUNCTION(BlueprintPure, Category = "Talus")
	int32 GetNumPieces() const;

	/** For the rest of the library. It is null outside play. */
	talus::Destructible GetDestructible() const { return Destructible; }

	/** One of its chunks is in the feed of those that have changed. */
	void ReceiveChunk(const TalusChunkState& Chunk);

	virtual void ReceivePose(const TalusMovedBody& Moved) override;

protected:
	virtual bool CreateObjects() override;
	virtual void DestroyObjects() override;
	virtual void UpdateObjects() override;
	virtual talus::Body FindBody(int32 Item) const override;

private:
	void Redraw();

	talus::Owned<talus::Destructible> Destructible;
	TSharedPtr<FTalusPieceMeshes> Meshes;
};
