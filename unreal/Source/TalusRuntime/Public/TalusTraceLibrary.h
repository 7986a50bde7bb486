#pragma once

#include "CoreMinimal.h"
#include "Engine/EngineTypes.h"
#include "Engine/HitResult.h"
#include "Kismet/BlueprintFunctionLibrary.h"

#include "TalusTraceLibrary.generated.h"

class AActor;

/** Traces of Talus bodies, with the pins of Unreal's own nodes. Each returns whether something blocked it. */
UCLASS()
class TALUSRUNTIME_API UTalusTraceLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/** The first block along a line. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Line Trace By Channel"))
	static bool LineTraceSingle(const UObject* WorldContextObject, FVector Start, FVector End,
		ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore, FHitResult& OutHit,
		bool bIgnoreSelf = true);

	/** The overlaps along a line, and then the first block. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Multi Line Trace By Channel"))
	static bool LineTraceMulti(const UObject* WorldContextObject, FVector Start, FVector End,
		ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
		TArray<FHitResult>& OutHits, bool bIgnoreSelf = true);

	/** The first object of those types along a line. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Line Trace For Objects"))
	static bool LineTraceSingleForObjects(const UObject* WorldContextObject, FVector Start, FVector End,
		const TArray<TEnumAsByte<EObjectTypeQuery>>& ObjectTypes, bool bTraceComplex,
		const TArray<AActor*>& ActorsToIgnore, FHitResult& OutHit, bool bIgnoreSelf = true);

	/** Every object of those types along a line. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Multi Line Trace For Objects"))
	static bool LineTraceMultiForObjects(const UObject* WorldContextObject, FVector Start, FVector End,
		const TArray<TEnumAsByte<EObjectTypeQuery>>& ObjectTypes, bool bTraceComplex,
		const TArray<AActor*>& ActorsToIgnore, TArray<FHitResult>& OutHits, bool bIgnoreSelf = true);

	/** The first block along a line. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Line Trace By Profile"))
	static bool LineTraceSingleByProfile(const UObject* WorldContextObject, FVector Start, FVector End,
		FName ProfileName, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore, FHitResult& OutHit,
		bool bIgnoreSelf = true);

	/** The overlaps along a line, and then the first block. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Multi Line Trace By Profile"))
	static bool LineTraceMultiByProfile(const UObject* WorldContextObject, FVector Start, FVector End,
		FName ProfileName, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore, TArray<FHitResult>& OutHits,
		bool bIgnoreSelf = true);

	/** The first block along a sphere's path. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Sphere Trace By Channel"))
	static bool SphereTraceSingle(const UObject* WorldContextObject, FVector Start, FVector End, float Radius,
		ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore, FHitResult& OutHit,
		bool bIgnoreSelf = true);

	/** The overlaps along a sphere's path, and then the first block. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Multi Sphere Trace By Channel"))
	static bool SphereTraceMulti(const UObject* WorldContextObject, FVector Start, FVector End, float Radius,
		ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
		TArray<FHitResult>& OutHits, bool bIgnoreSelf = true);

	/** The first object of those types along a sphere's path. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Sphere Trace For Objects"))
	static bool SphereTraceSingleForObjects(const UObject* WorldContextObject, FVector Start, FVector End, float Radius,
		const TArray<TEnumAsByte<EObjectTypeQuery>>& ObjectTypes, bool bTraceComplex,
		const TArray<AActor*>& ActorsToIgnore, FHitResult& OutHit, bool bIgnoreSelf = true);

	/** Every object of those types along a sphere's path. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Multi Sphere Trace For Objects"))
	static bool SphereTraceMultiForObjects(const UObject* WorldContextObject, FVector Start, FVector End, float Radius,
		const TArray<TEnumAsByte<EObjectTypeQuery>>& ObjectTypes, bool bTraceComplex,
		const TArray<AActor*>& ActorsToIgnore, TArray<FHitResult>& OutHits, bool bIgnoreSelf = true);

	/** The first block along a box's path. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Box Trace By Channel"))
	static bool BoxTraceSingle(const UObject* WorldContextObject, FVector Start, FVector End, FVector HalfSize,
		FRotator Orientation, ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
		FHitResult& OutHit, bool bIgnoreSelf = true);

	/** The overlaps along a box's path, and then the first block. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Multi Box Trace By Channel"))
	static bool BoxTraceMulti(const UObject* WorldContextObject, FVector Start, FVector End, FVector HalfSize,
		FRotator Orientation, ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
		TArray<FHitResult>& OutHits, bool bIgnoreSelf = true);

	/** The first block along an upright capsule's path. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Capsule Trace By Channel"))
	static bool CapsuleTraceSingle(const UObject* WorldContextObject, FVector Start, FVector End, float Radius,
		float HalfHeight, ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
		FHitResult& OutHit, bool bIgnoreSelf = true);

	/** The overlaps along an upright capsule's path, and then the first block. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Multi Capsule Trace By Channel"))
	static bool CapsuleTraceMulti(const UObject* WorldContextObject, FVector Start, FVector End, float Radius,
		float HalfHeight, ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
		TArray<FHitResult>& OutHits, bool bIgnoreSelf = true);

	/** The actors with a body of those types in a sphere, or with no types of any. True if there is one. */
	UFUNCTION(BlueprintCallable, Category = "Talus|Trace",
		meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "ActorsToIgnore",
			DisplayName = "Talus Sphere Overlap Actors"))
	static bool SphereOverlapActors(const UObject* WorldContextObject, FVector Center, float Radius,
		const TArray<TEnumAsByte<EObjectTypeQuery>>& ObjectTypes, const TArray<AActor*>& ActorsToIgnore,
		TArray<AActor*>& OutActors);
};
