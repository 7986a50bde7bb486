#include "TalusColliderComponents.h"
#include "TalusTestWorld.h"

TALUS_TEST(FTalusHitTest, "Talus.Events.HitSleepAndWake")
bool FTalusHitTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	Game.SetGravityZ(0.0f);
	UTalusBodyComponent* Crates[] = {Game.AddCrate(FVector::ZeroVector), Game.AddCrate(FVector(200, 0, 0))};
	UTalusTestListener* Hits[] = {Game.Listen(), Game.Listen()};
	for (int32 Side = 0; Side < 2; ++Side)
	{
		Crates[Side]->bGenerateHitEvents = true;
		Crates[Side]->OnHit.AddDynamic(Hits[Side], &UTalusTestListener::Hit);
	}
	UTalusTestListener* Global = Game.Listen();
	UTalusTestListener* Sleeps = Game.Listen();
	UTalusTestListener* Wakes = Game.Listen();
	Crates[1]->bNotifyGlobalHits = Crates[1]->bGenerateSleepEvents = true;
	Crates[1]->OnSleep.AddDynamic(Sleeps, &UTalusTestListener::Rest);
	Crates[1]->OnWake.AddDynamic(Wakes, &UTalusTestListener::Rest);
	Game.Talus().OnAnyHit.AddDynamic(Global, &UTalusTestListener::Hit);
	Game.Run(1.0);
	TestTrue(TEXT("it has slept, and not woken"), Sleeps->Count == 1 && Wakes->Count == 0);

	Crates[0]->SetLinearVelocity(FVector(400, 0, 0));
	Game.Run(0.5);
	TestEqual(TEXT("wakes"), Wakes->Count, 1);
	TestEqual(TEXT("global hits"), Global->Count, 1);
	const FVector Momentum = Crates[1]->GetLinearVelocity() * 1000.0;
	for (int32 Side = 0; Side < 2; ++Side)
	{
		const double Sign = Side == 0 ? -1.0 : 1.0;
		TestEqual(TEXT("hits"), Hits[Side]->Count, 1);
		TestTrue(TEXT("the other"),
			Hits[Side]->LastOther == Crates[1 - Side]->GetOwner() &&
				Hits[Side]->LastHit.GetComponent() == Crates[1 - Side]->GetTarget());
		TestEqual(TEXT("normal"), Hits[Side]->LastHit.ImpactNormal, FVector(Sign, 0, 0), 0.01f);
		TestEqual(TEXT("impulse"), Hits[Side]->LastImpulse, Momentum * Sign, 30000.0f);
	}
	return true;
}

TALUS_TEST(FTalusOverlapTest, "Talus.Events.OverlapsBeginAndEnd")
bool FTalusOverlapTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	auto* Trigger = Game.Add<UTalusBodyComponent>(nullptr);
	Trigger->bSimulatePhysics = false;
	Trigger->Collision.Mode = ETalusCollisionMode::Preset;
	Trigger->Collision.Preset.Name = TEXT("OverlapAllDynamic");
	Game.Add<UTalusSphereColliderComponent>(Trigger)->SetSphereRadius(100.0f);
	UTalusTestListener* Begins = Game.Listen();
	UTalusTestListener* Ends = Game.Listen();
	Trigger->OnBeginOverlap.AddDynamic(Begins, &UTalusTestListener::Overlap);
	Trigger->OnEndOverlap.AddDynamic(Ends, &UTalusTestListener::Overlap);
	UTalusBodyComponent* Passing = Game.AddCrate(FVector(0, 0, 300));
	Game.AddCrate(FVector(0, 0, 600))->bGenerateOverlapEvents = false;
	Game.Run(0.7);
	Trigger->ApplySettings();
	Game.Run(1.0 / 60.0);
	TestTrue(TEXT("it is inside"), Begins->Count == 1 && Ends->Count == 0 && Begins->LastOther == Passing->GetOwner());
	Game.Run(1.3);
	TestTrue(TEXT("it has passed"), Begins->Count == 1 && Ends->Count == 1);

	AActor* Doomed = Game.AddCrate(FVector(0, 0, 200))->GetOwner();
	Begins->Reaction = [Doomed] { Doomed->Destroy(); };
	Game.Run(1.0);
	TestTrue(TEXT("destroyed in the delegate"), Begins->Count == 2 && Ends->Count == 2 && Ends->LastOther == Doomed);
	return true;
}

TALUS_TEST(FTalusReloadTest, "Talus.World.EachWorldHasItsOwn")
bool FTalusReloadTest::RunTest(const FString& Parameters)
{
	TArray<uint64> Hashes;
	talus::World Previous;
	FTalusTestWorld Bystander;
	Bystander.AddCrate(FVector::ZeroVector);
	Bystander.BeginPlay();
	for (int32 Session = 0; Session < 2; ++Session)
	{
		FTalusTestWorld Game;
		TestFalse(TEXT("the last world has gone"), static_cast<bool>(Previous.get_stats()));
		Previous = Game.Talus().GetNativeWorld();
		UStaticMeshComponent* Floor = Game.AddFloor();
		UTalusBodyComponent* Top = nullptr;
		for (int32 Level = 0; Level < 5; ++Level)
		{
			Top = Game.AddCrate(FVector(30 * Level, 0, 60 + 110 * Level));
		}
		Game.Run(2.0);
		Hashes.Add(*Previous.get_hash());
		TestEqual(TEXT("bodies"), Game.NumBodies(), 6);
		Floor->GetOwner()->Destroy();
		TestEqual(TEXT("bodies with no floor"), Game.NumBodies(), 5);
		Game.Talus().Recenter(FVector(100000, 0, 0));
		Game.Run(2.0);
		TestTrue(TEXT("the rest fall"), Top->GetComponentLocation().Z < -1000.0);
	}
	TestTrue(TEXT("a level plays the same way again"), Hashes[0] == Hashes[1]);
	TestEqual(TEXT("bodies of the other world"), Bystander.NumBodies(), 1);
	return true;
}
