#pragma once

#include "CoreMinimal.h"
#include "Engine/HitResult.h"
#include "TalusDestructionSettings.h"
#include "TalusPhysicsComponent.h"

#include "TalusDestructibleMeshComponent.generated.h"

class AController;
class FTalusForeignHits;
class FTalusRuin;
class UDamageType;
class UPrimitiveComponent;
class UStaticMeshComponent;
class UTalusDestructibleAsset;
class UTalusEffectsAsset;

/**
 * A copy of a destructible asset. Attach it to a static mesh, which draws it and collides for it until it breaks. Its
 * pieces then have meshes and collision of their own.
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

	/** Dust, sounds and decals. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Destruction")
	TObjectPtr<UTalusEffectsAsset> Effects;

	/** Its actor's point and radial damage break it. A mesh that is World Static becomes Destructible, to get that. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Destruction")
	bool bTakeUnrealDamage = true;

	/** Point damage is a bullet with this many joules for each point. A rifle's has 3,000. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Destruction", meta = (ClampMin = 0))
	float JoulesPerDamage = 100.0f;

	/** How far radial damage goes on past the point that it hits. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Destruction", meta = (ClampMin = 0))
	float RadialDamageReach = 150.0f;

	/** Names it in saved games and on the network. With none, its path does, which differs for a spawned actor. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Destruction")
	FName SaveName;

	/** Gives its pieces collision in Unreal, for Unreal's traces, characters, bodies and navmesh. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Collision")
	bool bUnrealCollision = true;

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

	/** A chunk has turned to dust. */
	UPROPERTY(BlueprintAssignable, Category = "Talus Destruction")
	FTalusPieceSignature OnCrush;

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

	/** A bullet lands on it, and leaves a pockmark or knocks a thin chunk out. A pistol's has 500 joules. */
	UFUNCTION(BlueprintCallable, Category = "Talus")
	void Shoot(FVector Location, FVector Direction, float Joules);

	/** The chunk that one of Unreal's own traces has hit, or -1. */
	UFUNCTION(BlueprintPure, Category = "Talus")
	int32 FindChunk(const FHitResult& Hit) const;

	/** Makes its asset a building of the static meshes at and below its target, cut at their present size. */
	UFUNCTION(BlueprintCallable, CallInEditor, Category = "Talus Destruction")
	void FractureChildren();

	/** Gives back a share of full health. What has come off stays off. */
	UFUNCTION(BlueprintCallable, Category = "Talus")
	void Repair(float Amount = 1.0f);

	/** Makes it whole again, where the component is now. */
	UFUNCTION(BlueprintCallable, Category = "Talus")
	void ResetDestructible();

	/** How many separate bodies it is in. */
	UFUNCTION(BlueprintPure, Category = "Talus")
	int32 GetNumPieces() const;

	/** For the rest of the library. It is null outside play. */
	talus::Destructible GetDestructible() const { return Destructible; }

	// For the rest of the plugin.
	FString GetSaveName() const;
	TArray<uint8> SaveState() const;
	ETalusSubstanceType KindOf(uint32 Slot) const;
	void ListenTo(UPrimitiveComponent& Primitive);
	void ReceiveChange(const TalusStandInChange& Change);
	void BeforeStep(float DeltaTime);
	void CatchUp();

	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

protected:
	virtual bool CreateObjects() override;
	virtual void DestroyObjects() override;
	virtual void UpdateObjects() override;
	virtual void OnMovedByGame(ETeleportType Teleport) override;
	virtual talus::Body FindBody(int32 Item) const override;
	virtual bool IncludesChildren() const override;

private:
	UFUNCTION()
	void TakeHit(UPrimitiveComponent* HitComponent, AActor* OtherActor, UPrimitiveComponent* OtherComponent,
		FVector NormalImpulse, const FHitResult& Hit);

	UFUNCTION()
	void TakePointDamage(AActor* DamagedActor, float Damage, AController* InstigatedBy, FVector HitLocation,
		UPrimitiveComponent* HitComponent, FName BoneName, FVector ShotFromDirection, const UDamageType* DamageType,
		AActor* DamageCauser);

	UFUNCTION()
	void TakeRadialDamage(AActor* DamagedActor, float Damage, const UDamageType* DamageType, FVector Origin,
		const FHitResult& HitInfo, AController* InstigatedBy, AActor* DamageCauser);

	TArray<UStaticMeshComponent*> FindMeshes(bool bWithChildren) const;
	bool IsFree() const;
	void JoinUnreal();
	void SetDebrisFilters();
	void TakeBackDamage();
	void Harm(const TalusDamage& Damage);
	bool FindLayer(const FVector& Point, const FVector& Way, TalusLayer& OutLayer) const;

	talus::Owned<talus::Destructible> Destructible;
	TSharedPtr<FTalusRuin> Ruin;
	TSharedPtr<FTalusForeignHits> Hits;
};
