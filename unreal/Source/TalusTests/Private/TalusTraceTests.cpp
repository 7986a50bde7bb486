#include "TalusTestWorld.h"
#include "TalusTraceLibrary.h"

TALUS_TEST(FTalusTraceTest, "Talus.Traces.FindWhatUnrealsWould")
bool FTalusTraceTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	UStaticMeshComponent* Bush = Game.AddWall(FVector(200, 0, 0));
	Bush->SetCollisionProfileName(TEXT("OverlapAll"));
	UTalusBodyComponent* Crate = Game.AddCrate(FVector(500, 0, 0));
	Crate->MaskFilter = 2;
	UStaticMeshComponent* Wall = Game.AddWall(FVector(800, 0, 0));
	Game.BeginPlay();
	const FTalusQueries Queries = Game.Talus().GetQueries();
	const FVector Start = FVector::ZeroVector;
	const FVector End(1000, 0, 0);
	FHitResult Hit;
	TArray<FHitResult> Hits;

	TestTrue(TEXT("blocked"), Queries.LineTraceSingleByChannel(Hit, Start, End, ECC_Visibility));
	TestTrue(TEXT("by the crate"), Hit.bBlockingHit && Hit.GetActor() == Crate->GetOwner() && Hit.Item == INDEX_NONE);
	TestEqual(TEXT("point"), Hit.ImpactPoint, FVector(450, 0, 0), 0.01f);
	TestEqual(TEXT("normal"), Hit.ImpactNormal, FVector(-1, 0, 0), 0.001f);
	TestEqual(
		TEXT("time and distance"), FVector(Hit.Time, Hit.Distance, Hit.TraceEnd.X), FVector(0.45, 450, 1000), 0.001f);
	TestFalse(TEXT("too short"), Queries.LineTraceSingleByChannel(Hit, Start, FVector(449, 0, 0), ECC_Visibility));
	TestTrue(TEXT("a miss is clean"), !Hit.bBlockingHit && !Hit.GetActor() && Hit.Time == 1.0f);
	TestFalse(TEXT("no length"), Queries.LineTraceSingleByChannel(Hit, Start, Start, ECC_Visibility));
	Queries.LineTraceMultiByChannel(Hits, Start, End, ECC_Visibility);
	TestTrue(TEXT("overlap, then block"), Hits.Num() == 2 && Hits[0].GetComponent() == Bush && !Hits[0].bBlockingHit);
	Queries.LineTraceMultiByObjectType(Hits, Start, End, FCollisionObjectQueryParams(ECC_WorldStatic));
	TestTrue(TEXT("by type"), Hits.Num() == 2 && Hits[1].GetComponent() == Wall);
	TestFalse(TEXT("a profile that overlaps"), Queries.LineTraceMultiByProfile(Hits, Start, End, TEXT("OverlapAll")));
	TestEqual(TEXT("its overlaps"), Hits.Num(), 3);
	AddExpectedError(TEXT("Nonsense"), EAutomationExpectedErrorFlags::Contains, 1);
	TestFalse(TEXT("an unknown profile"), Queries.LineTraceSingleByProfile(Hit, Start, End, TEXT("Nonsense")));

	FCollisionQueryParams Skips[3];
	Skips[0].AddIgnoredActor(Crate->GetOwner());
	Skips[1].AddIgnoredComponent(Cast<UStaticMeshComponent>(Crate->GetTarget()));
	Skips[2].IgnoreMask = 6;
	for (const FCollisionQueryParams& Params : Skips)
	{
		Queries.LineTraceSingleByChannel(Hit, Start, End, ECC_Visibility, Params);
		TestTrue(TEXT("past what is ignored"), Hit.GetComponent() == Wall);
	}

	const FCollisionShape Ball = FCollisionShape::MakeSphere(20.0f);
	Queries.SweepSingleByChannel(Hit, FVector(440, 0, 0), End, FQuat::Identity, ECC_Visibility, Ball);
	TestTrue(TEXT("it starts inside"), Hit.bStartPenetrating && FMath::Abs(Hit.PenetrationDepth - 10.0f) < 0.01f);
	Queries.OverlapMultiByChannel(
		Hits, FVector(350, 0, 0), FQuat::Identity, ECC_Visibility, FCollisionShape::MakeBox(FVector(110, 1, 1)));
	TestEqual(TEXT("overlaps"), Hits.Num(), 2);

	const UObject* Context = Bush;
	UTalusTraceLibrary::SphereTraceSingle(Context, Start, End, 20.0f, TraceTypeQuery1, false, {}, Hit);
	TestEqual(TEXT("the sphere's centre"), Hit.Location, FVector(430, 0, 0), 0.05f);
	TestEqual(TEXT("its contact"), Hit.ImpactPoint, FVector(450, 0, 0), 0.05f);
	UTalusTraceLibrary::BoxTraceSingle(
		Context, Start, End, FVector(10, 30, 5), FRotator(0, 90, 0), TraceTypeQuery1, false, {}, Hit);
	TestEqual(TEXT("a turned box"), Hit.Distance, 420.0f, 0.05f);
	UTalusTraceLibrary::CapsuleTraceSingle(
		Context, FVector(500, 0, 500), FVector(500, 0, 0), 10.0f, 60.0f, TraceTypeQuery1, false, {}, Hit);
	TestEqual(TEXT("an upright capsule"), Hit.Location, FVector(500, 0, 110), 0.05f);
	UTalusTraceLibrary::LineTraceSingle(Crate, Start, End, TraceTypeQuery1, false, {}, Hit);
	TestTrue(TEXT("it ignores itself"), Hit.GetComponent() == Wall);
	UTalusTraceLibrary::LineTraceMultiForObjects(
		Context, Start, End, {ObjectTypeQuery1, ObjectTypeQuery2}, false, {Wall->GetOwner()}, Hits, false);
	TestTrue(TEXT("for objects"), Hits.Num() == 2 && Hits[0].GetComponent() == Bush);
	TArray<AActor*> Found;
	UTalusTraceLibrary::SphereOverlapActors(Context, FVector(650, 0, 0), 110.0f, {}, {}, Found);
	TestTrue(TEXT("actors"), Found.Num() == 2 && Found.Contains(Wall->GetOwner()));
	TestFalse(
		TEXT("no world"), UTalusTraceLibrary::LineTraceSingle(nullptr, Start, End, TraceTypeQuery1, false, {}, Hit));
	return true;
}

TALUS_TEST(FTalusShotTest, "Talus.Traces.LeadToWhatToPush")
bool FTalusShotTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	UTalusBodyComponent* Crate = Game.AddCrate(FVector(500, 0, 0));
	Game.BeginPlay();
	const UWorld* World = Game.World;
	const FVector Start = FVector::ZeroVector;
	const FVector End(1000, 0, 0);

	FHitResult Hit;
	UTalusSubsystem* Subsystem = UTalusSubsystem::Get(World);
	if (Subsystem && Subsystem->GetQueries().LineTraceSingleByChannel(Hit, Start, End, ECC_Visibility))
	{
		if (UTalusPhysicsComponent* Target = UTalusPhysicsComponent::FindFor(Hit.GetComponent()))
		{
			Target->AddImpulseAtLocation(FVector(50000, 0, 0), Hit.ImpactPoint, Hit.Item);
		}
	}
	TestEqual(TEXT("velocity"), Crate->GetLinearVelocity(), FVector(50, 0, 0), 0.01f);
	return true;
}

TALUS_TEST(FTalusHandlerTest, "Talus.Traces.CanBeRedirected")
bool FTalusHandlerTest::RunTest(const FString& Parameters)
{
	struct FHighShots : talus::QueryHandler
	{
		virtual talus::Result<uint32_t> ray(talus::World World, const TalusRay& Ray,
			talus::Optional<TalusQueryFilter> Filter, talus::Span<const TalusIgnore> Ignored,
			talus::Span<TalusHit> Hits) override
		{
			TalusRay Raised = Ray;
			Raised.origin.y += 3.0;
			return World.query_ray(Raised, Filter, Ignored, Hits);
		}
	};
	FTalusTestWorld Game;
	const UStaticMeshComponent* Low = Game.AddWall(FVector(500, 0, 0));
	const UStaticMeshComponent* High = Game.AddWall(FVector(500, 0, 300));
	Game.BeginPlay();
	FHighShots Handler;
	for (const bool bRedirected : {true, false})
	{
		Game.Talus().SetQueryHandler(bRedirected ? &Handler : nullptr);
		FHitResult Hit;
		UTalusTraceLibrary::LineTraceSingleByProfile(
			Game.World, FVector::ZeroVector, FVector(900, 0, 0), TEXT("BlockAll"), false, {}, Hit);
		TestTrue(TEXT("what is hit"), Hit.GetComponent() == (bRedirected ? High : Low));
	}
	return true;
}
