#include "TalusTraceLibrary.h"

#include "CollisionQueryParams.h"
#include "CollisionShape.h"
#include "GameFramework/Actor.h"
#include "TalusSubsystem.h"

namespace
{
FTalusQueries QueriesOf(const UObject* Context)
{
	UTalusSubsystem* Subsystem = UTalusSubsystem::Get(Context);
	return Subsystem ? Subsystem->GetQueries() : FTalusQueries();
}

FCollisionQueryParams ParamsOf(
	const UObject* Context, bool bTraceComplex, const TArray<AActor*>& Ignored, bool bIgnoreSelf)
{
	FCollisionQueryParams Params;
	Params.bTraceComplex = bTraceComplex;
	Params.AddIgnoredActors(Ignored);
	if (bIgnoreSelf && Context)
	{
		const AActor* Self = Cast<AActor>(Context);
		Params.AddIgnoredActor(Self ? Self : Context->GetTypedOuter<AActor>());
	}
	return Params;
}
}

bool UTalusTraceLibrary::LineTraceSingle(const UObject* WorldContextObject, FVector Start, FVector End,
	ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore, FHitResult& OutHit,
	bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject)
		.LineTraceSingleByChannel(OutHit, Start, End, UEngineTypes::ConvertToCollisionChannel(TraceChannel), Params);
}

bool UTalusTraceLibrary::LineTraceMulti(const UObject* WorldContextObject, FVector Start, FVector End,
	ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
	TArray<FHitResult>& OutHits, bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject)
		.LineTraceMultiByChannel(OutHits, Start, End, UEngineTypes::ConvertToCollisionChannel(TraceChannel), Params);
}

bool UTalusTraceLibrary::LineTraceSingleForObjects(const UObject* WorldContextObject, FVector Start, FVector End,
	const TArray<TEnumAsByte<EObjectTypeQuery>>& ObjectTypes, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
	FHitResult& OutHit, bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject)
		.LineTraceSingleByObjectType(OutHit, Start, End, FCollisionObjectQueryParams(ObjectTypes), Params);
}

bool UTalusTraceLibrary::LineTraceMultiForObjects(const UObject* WorldContextObject, FVector Start, FVector End,
	const TArray<TEnumAsByte<EObjectTypeQuery>>& ObjectTypes, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
	TArray<FHitResult>& OutHits, bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject)
		.LineTraceMultiByObjectType(OutHits, Start, End, FCollisionObjectQueryParams(ObjectTypes), Params);
}

bool UTalusTraceLibrary::LineTraceSingleByProfile(const UObject* WorldContextObject, FVector Start, FVector End,
	FName ProfileName, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore, FHitResult& OutHit, bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject).LineTraceSingleByProfile(OutHit, Start, End, ProfileName, Params);
}

bool UTalusTraceLibrary::LineTraceMultiByProfile(const UObject* WorldContextObject, FVector Start, FVector End,
	FName ProfileName, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore, TArray<FHitResult>& OutHits,
	bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject).LineTraceMultiByProfile(OutHits, Start, End, ProfileName, Params);
}

bool UTalusTraceLibrary::SphereTraceSingle(const UObject* WorldContextObject, FVector Start, FVector End, float Radius,
	ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore, FHitResult& OutHit,
	bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject)
		.SweepSingleByChannel(OutHit, Start, End, FQuat::Identity,
			UEngineTypes::ConvertToCollisionChannel(TraceChannel), FCollisionShape::MakeSphere(Radius), Params);
}

bool UTalusTraceLibrary::SphereTraceMulti(const UObject* WorldContextObject, FVector Start, FVector End, float Radius,
	ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
	TArray<FHitResult>& OutHits, bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject)
		.SweepMultiByChannel(OutHits, Start, End, FQuat::Identity,
			UEngineTypes::ConvertToCollisionChannel(TraceChannel), FCollisionShape::MakeSphere(Radius), Params);
}

bool UTalusTraceLibrary::SphereTraceSingleForObjects(const UObject* WorldContextObject, FVector Start, FVector End,
	float Radius, const TArray<TEnumAsByte<EObjectTypeQuery>>& ObjectTypes, bool bTraceComplex,
	const TArray<AActor*>& ActorsToIgnore, FHitResult& OutHit, bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject)
		.SweepSingleByObjectType(OutHit, Start, End, FQuat::Identity, FCollisionObjectQueryParams(ObjectTypes),
			FCollisionShape::MakeSphere(Radius), Params);
}

bool UTalusTraceLibrary::SphereTraceMultiForObjects(const UObject* WorldContextObject, FVector Start, FVector End,
	float Radius, const TArray<TEnumAsByte<EObjectTypeQuery>>& ObjectTypes, bool bTraceComplex,
	const TArray<AActor*>& ActorsToIgnore, TArray<FHitResult>& OutHits, bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject)
		.SweepMultiByObjectType(OutHits, Start, End, FQuat::Identity, FCollisionObjectQueryParams(ObjectTypes),
			FCollisionShape::MakeSphere(Radius), Params);
}

bool UTalusTraceLibrary::BoxTraceSingle(const UObject* WorldContextObject, FVector Start, FVector End, FVector HalfSize,
	FRotator Orientation, ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
	FHitResult& OutHit, bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject)
		.SweepSingleByChannel(OutHit, Start, End, Orientation.Quaternion(),
			UEngineTypes::ConvertToCollisionChannel(TraceChannel), FCollisionShape::MakeBox(HalfSize), Params);
}

bool UTalusTraceLibrary::BoxTraceMulti(const UObject* WorldContextObject, FVector Start, FVector End, FVector HalfSize,
	FRotator Orientation, ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
	TArray<FHitResult>& OutHits, bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject)
		.SweepMultiByChannel(OutHits, Start, End, Orientation.Quaternion(),
			UEngineTypes::ConvertToCollisionChannel(TraceChannel), FCollisionShape::MakeBox(HalfSize), Params);
}

bool UTalusTraceLibrary::CapsuleTraceSingle(const UObject* WorldContextObject, FVector Start, FVector End, float Radius,
	float HalfHeight, ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
	FHitResult& OutHit, bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject)
		.SweepSingleByChannel(OutHit, Start, End, FQuat::Identity,
			UEngineTypes::ConvertToCollisionChannel(TraceChannel), FCollisionShape::MakeCapsule(Radius, HalfHeight),
			Params);
}

bool UTalusTraceLibrary::CapsuleTraceMulti(const UObject* WorldContextObject, FVector Start, FVector End, float Radius,
	float HalfHeight, ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
	TArray<FHitResult>& OutHits, bool bIgnoreSelf)
{
	const FCollisionQueryParams Params = ParamsOf(WorldContextObject, bTraceComplex, ActorsToIgnore, bIgnoreSelf);
	return QueriesOf(WorldContextObject)
		.SweepMultiByChannel(OutHits, Start, End, FQuat::Identity,
			UEngineTypes::ConvertToCollisionChannel(TraceChannel), FCollisionShape::MakeCapsule(Radius, HalfHeight),
			Params);
}

bool UTalusTraceLibrary::SphereOverlapActors(const UObject* WorldContextObject, FVector Center, float Radius,
	const TArray<TEnumAsByte<EObjectTypeQuery>>& ObjectTypes, const TArray<AActor*>& ActorsToIgnore,
	TArray<AActor*>& OutActors)
{
	const FCollisionObjectQueryParams Types = ObjectTypes.IsEmpty()
		? FCollisionObjectQueryParams(FCollisionObjectQueryParams::AllObjects)
		: FCollisionObjectQueryParams(ObjectTypes);
	TArray<FHitResult> Overlaps;
	QueriesOf(WorldContextObject)
		.OverlapMultiByObjectType(Overlaps, Center, FQuat::Identity, Types, FCollisionShape::MakeSphere(Radius),
			ParamsOf(WorldContextObject, false, ActorsToIgnore, false));
	OutActors.Reset();
	for (const FHitResult& Overlap : Overlaps)
	{
		if (AActor* Actor = Overlap.GetActor())
		{
			OutActors.AddUnique(Actor);
		}
	}
	return !OutActors.IsEmpty();
}
