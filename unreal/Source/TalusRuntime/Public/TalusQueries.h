#pragma once

#include "CollisionQueryParams.h"
#include "CollisionShape.h"
#include "CoreMinimal.h"
#include "Engine/EngineTypes.h"
#include "Engine/HitResult.h"
#include "TalusNative.h"

class FTalusScene;

/**
 * Queries of Talus bodies, with the names, arguments and results of the world's own. Of the parameters they read
 * bTraceComplex, bFindInitialOverlaps, IgnoreMask and the ignored actors and components. To ignore a component is to
 * ignore its whole body. Use them on the game thread, and do not keep them past the frame.
 */
class TALUSRUNTIME_API FTalusQueries
{
public:
	using FParams = FCollisionQueryParams;

	/** With no scene, nothing is hit. */
	explicit FTalusQueries(FTalusScene* InScene = nullptr) : Scene(InScene) {}

	bool LineTraceSingleByChannel(FHitResult& OutHit, const FVector& Start, const FVector& End,
		ECollisionChannel Channel, const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Single(OutHit, {Start, End}, By(Channel), Params);
	}

	bool LineTraceSingleByObjectType(FHitResult& OutHit, const FVector& Start, const FVector& End,
		const FCollisionObjectQueryParams& Types, const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Single(OutHit, {Start, End}, By(Types), Params);
	}

	bool LineTraceSingleByProfile(FHitResult& OutHit, const FVector& Start, const FVector& End, FName ProfileName,
		const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Single(OutHit, {Start, End}, By(ProfileName), Params);
	}

	bool LineTraceMultiByChannel(TArray<FHitResult>& OutHits, const FVector& Start, const FVector& End,
		ECollisionChannel Channel, const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Multi(OutHits, {Start, End}, By(Channel), Params);
	}

	bool LineTraceMultiByObjectType(TArray<FHitResult>& OutHits, const FVector& Start, const FVector& End,
		const FCollisionObjectQueryParams& Types, const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Multi(OutHits, {Start, End}, By(Types), Params);
	}

	bool LineTraceMultiByProfile(TArray<FHitResult>& OutHits, const FVector& Start, const FVector& End,
		FName ProfileName, const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Multi(OutHits, {Start, End}, By(ProfileName), Params);
	}

	bool SweepSingleByChannel(FHitResult& OutHit, const FVector& Start, const FVector& End, const FQuat& Rot,
		ECollisionChannel Channel, const FCollisionShape& Shape,
		const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Single(OutHit, {Start, End, Rot, Shape}, By(Channel), Params);
	}

	bool SweepSingleByObjectType(FHitResult& OutHit, const FVector& Start, const FVector& End, const FQuat& Rot,
		const FCollisionObjectQueryParams& Types, const FCollisionShape& Shape,
		const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Single(OutHit, {Start, End, Rot, Shape}, By(Types), Params);
	}

	bool SweepSingleByProfile(FHitResult& OutHit, const FVector& Start, const FVector& End, const FQuat& Rot,
		FName ProfileName, const FCollisionShape& Shape, const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Single(OutHit, {Start, End, Rot, Shape}, By(ProfileName), Params);
	}

	bool SweepMultiByChannel(TArray<FHitResult>& OutHits, const FVector& Start, const FVector& End, const FQuat& Rot,
		ECollisionChannel Channel, const FCollisionShape& Shape,
		const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Multi(OutHits, {Start, End, Rot, Shape}, By(Channel), Params);
	}

	bool SweepMultiByObjectType(TArray<FHitResult>& OutHits, const FVector& Start, const FVector& End, const FQuat& Rot,
		const FCollisionObjectQueryParams& Types, const FCollisionShape& Shape,
		const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Multi(OutHits, {Start, End, Rot, Shape}, By(Types), Params);
	}

	bool SweepMultiByProfile(TArray<FHitResult>& OutHits, const FVector& Start, const FVector& End, const FQuat& Rot,
		FName ProfileName, const FCollisionShape& Shape, const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Multi(OutHits, {Start, End, Rot, Shape}, By(ProfileName), Params);
	}

	/** Each overlap comes as a hit result with no normal. */
	bool OverlapMultiByChannel(TArray<FHitResult>& OutOverlaps, const FVector& Pos, const FQuat& Rot,
		ECollisionChannel Channel, const FCollisionShape& Shape,
		const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Multi(OutOverlaps, {Pos, Pos, Rot, Shape}, By(Channel), Params);
	}

	bool OverlapMultiByObjectType(TArray<FHitResult>& OutOverlaps, const FVector& Pos, const FQuat& Rot,
		const FCollisionObjectQueryParams& Types, const FCollisionShape& Shape,
		const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Multi(OutOverlaps, {Pos, Pos, Rot, Shape}, By(Types), Params);
	}

	bool OverlapMultiByProfile(TArray<FHitResult>& OutOverlaps, const FVector& Pos, const FQuat& Rot, FName ProfileName,
		const FCollisionShape& Shape, const FParams& Params = FParams::DefaultQueryParam) const
	{
		return Multi(OutOverlaps, {Pos, Pos, Rot, Shape}, By(ProfileName), Params);
	}

private:
	/** A shape that does not move is an overlap test. */
	struct FPath
	{
		FVector Start;
		FVector End;
		FQuat Rotation = FQuat::Identity;
		FCollisionShape Shape = FCollisionShape();
	};

	talus::QueryFilter By(ECollisionChannel Channel) const;
	talus::QueryFilter By(const FCollisionObjectQueryParams& Types) const;
	talus::QueryFilter By(FName ProfileName) const;

	bool Single(FHitResult& OutHit, const FPath& Path, talus::QueryFilter Filter, const FParams& Params) const;
	bool Multi(TArray<FHitResult>& OutHits, const FPath& Path, talus::QueryFilter Filter, const FParams& Params) const;
	bool Run(TArray<FHitResult>& OutHits, const FPath& Path, talus::QueryFilter Filter, const FParams& Params) const;

	FTalusScene* Scene;
};
