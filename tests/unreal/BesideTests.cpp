// A destructible in a project that keeps Unreal's own physics, streaming and networking.

#include "TalusDestructibleAsset.h"
#include "TalusDestructibleMeshComponent.h"
#include "TalusEffectsAsset.h"
#include "TalusLinkComponent.h"
#include "TalusStandInComponent.h"
#include "TalusTestWorld.h"

namespace
{
/** It faces along X, and stands at the origin. */
UTalusDestructibleMeshComponent* AddBreakable(FTalusTestWorld& Game, float Thickness = 0.3f)
{
	auto* Asset = NewObject<UTalusDestructibleAsset>(Game.World);
	UStaticMesh* Mesh = Asset->SourceMesh = StandIn::MakeCube();
	Mesh->BodySetup->AggGeom.BoxElems = {{{}, 100 * Thickness, 300, 300}};
	for (FVector3f& Corner : Mesh->RenderData.LODResources[0].VertexBuffers.PositionVertexBuffer.Positions)
	{
		Corner = {Corner.X * Thickness, Corner.Y * 3, Corner.Z * 3};
	}
	Asset->Cells = 100;
	Asset->Fracture();
	UStaticMeshComponent* Own = Game.AddWall(FVector(0, 0, 150));
	Own->SetStaticMesh(Mesh);
	auto* Wall = Game.Add<UTalusDestructibleMeshComponent>(Own);
	Wall->DestructibleAsset = Asset;
	return Wall;
}

UPrimitiveComponent* UnrealFindsAt(const FTalusTestWorld& Game, const FVector& Point)
{
	TArray<FOverlapResult> Found;
	Game.World->OverlapMultiByObjectType(
		Found, Point, FQuat::Identity, FCollisionObjectQueryParams::AllObjects, FCollisionShape::MakeBox(FVector(1.0)));
	return Found.IsEmpty() ? nullptr : Found[0].GetComponent();
}

template <typename ComponentType> TArray<ComponentType*> PartsOf(const UActorComponent& Component)
{
	TArray<ComponentType*> Parts;
	for (UActorComponent* Other : Component.GetOwner()->GetComponents())
	{
		if (auto* Part = Cast<ComponentType>(Other))
		{
			Parts.Add(Part);
		}
	}
	return Parts;
}

uint32 BrokenBonds(const UTalusDestructibleMeshComponent& Wall)
{
	return Wall.GetDestructible().get_state()->broken_bonds;
}

UTalusLinkComponent* LinkEnds[2];
int32 PacketsSent = 0;
}

// Unreal's header tool would write these. One packet in five is lost.
void UTalusLinkComponent::ClientReceive(const TArray<uint8>& Packet)
{
	if (LinkEnds[1] && ++PacketsSent % 5 != 0)
	{
		LinkEnds[1]->ClientReceive_Implementation(Packet);
	}
}

void UTalusLinkComponent::ServerReceive(const TArray<uint8>& Packet)
{
	LinkEnds[0]->ServerReceive_Implementation(Packet);
}

TALUS_TEST(FStandInTest, "Talus.Beside.UnrealSeesTheWallAndThenItsPieces")
bool FStandInTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	Game.AddFloor();
	UTalusDestructibleMeshComponent* Wall = AddBreakable(Game);
	auto* Own = Cast<UStaticMeshComponent>(Wall->GetTarget());
	Own->OverrideMaterials = {NewObject<UMaterialInterface>(Own)};
	Game.Run(0.1);
	TestTrue(L"its own mesh", UnrealFindsAt(Game, FVector(0, 0, 20)) == Own && !Own->bHiddenInGame);

	Wall->ApplyRadialDamage(1000.0f, FVector(-20, 140, 290), 90.0f, 100.0f, 300.0f);
	Game.Run(4.0);
	FHitResult Hit;
	Hit.ImpactPoint = FVector(-15, 0, 20);
	Hit.ImpactNormal = FVector(-1, 0, 0);
	UPrimitiveComponent* StandIn = UnrealFindsAt(Game, FVector(0, 0, 20));
	TestTrue(L"a stand-in", StandIn != Own && UTalusPhysicsComponent::FindFor(StandIn) == Wall);
	TestTrue(L"its chunk", Wall->FindChunk(Hit) > 0);
	const TArray<UProceduralMeshComponent*> Meshes = PartsOf<UProceduralMeshComponent>(*Wall);
	TestTrue(L"the override", Own->bHiddenInGame && Meshes[0]->GetMaterial(0) == Own->OverrideMaterials[0]);
	for (UTalusStandInComponent* Part : PartsOf<UTalusStandInComponent>(*Wall))
	{
		TestTrue(L"it rests on Unreal's floor, in the navmesh", Part->Bounds.Origin.Z > 0 && Part->bAffectsNavigation);
		Part->AddRadialImpulse(FVector(0, 0, -1e5), 2e5f, 300.0f, RIF_Constant, true);
		if (const auto State = Part->PushedBody.get_state(); State && State->motion == TALUS_MOTION_DYNAMIC)
		{
			TestEqual(L"a radial impulse", State->linear_velocity.y, 3.0f, 0.01f);
		}
	}
	Game.Run(0.1);
	for (const UProceduralMeshComponent* Mesh : Meshes)
	{
		TestEqual(L"motion rebuilds nothing", Mesh->Rebuilds, 1);
	}
	Wall->DestroyComponent();
	TestTrue(L"as it was", Own->GetCollisionObjectType() == ECC_WorldStatic && !Own->bHiddenInGame);
	return true;
}

TALUS_TEST(FForeignHitTest, "Talus.Beside.AnUnrealBodyGoesThroughGlassButNotConcrete")
bool FForeignHitTest::RunTest(const FString& Parameters)
{
	for (const bool bGlass : {true, false})
	{
		FTalusTestWorld Game;
		UTalusDestructibleMeshComponent* Wall = AddBreakable(Game, bGlass ? 0.01f : 1.0f);
		Wall->Substance.Type = bGlass ? ETalusSubstanceType::Glass : ETalusSubstanceType::Concrete;
		UStaticMeshComponent* Box = Game.AddCube(FVector(-200, 0, 180), FVector(0.5));
		Box->SetSimulatePhysics(true);
		Box->BodyInstance.MassInKgOverride = 40.0f;
		Box->PhysicsVelocity = FVector(1200, 0, 0);
		Game.Run(0.4);
		TestTrue(L"it breaks", bGlass == (Wall->GetNumPieces() > 1));
		TestTrue(L"it goes on", bGlass == (Box->GetComponentLocation().X > 50) && Box->PhysicsVelocity.X < 1200);
	}
	return true;
}

TALUS_TEST(FUnrealDamageTest, "Talus.Beside.UnrealsDamageAndOurExplosionsReachBothSides")
bool FUnrealDamageTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	UTalusDestructibleMeshComponent* Wall = AddBreakable(Game);
	Wall->Substance.Type = ETalusSubstanceType::Brick;
	FTalusSubstanceEffects Brick;
	Brick.Dust = NewObject<UNiagaraSystem>(Game.World);
	Brick.Sound = NewObject<USoundBase>(Game.World);
	Brick.Decal = NewObject<UMaterialInterface>(Game.World);
	Wall->Effects = NewObject<UTalusEffectsAsset>(Game.World);
	Wall->Effects->Substances.Add(ETalusSubstanceType::Brick, Brick);
	Wall->Effects->MaxPerFrame = 2;
	UStaticMeshComponent* Box = Game.AddCube(FVector(-600, 0, 50));
	Box->SetSimulatePhysics(true);
	Game.Run(0.1);

	AActor* Actor = Wall->GetOwner();
	FHitResult Hit;
	Hit.ImpactPoint = FVector(-15, 0, 250);
	Actor->OnTakeRadialDamage.Broadcast(Actor, 200.0f, nullptr, FVector(-100, 0, 250), Hit, nullptr, nullptr);
	Game.Run(1.0 / 60.0);
	TestTrue(L"radial damage", Actor->bCanBeDamaged && Wall->GetNumPieces() > 3);
	TestTrue(L"effects within their budget", Brick.Dust->Uses == 2 && Brick.Sound->Uses == 2);
	Actor->OnTakePointDamage.Broadcast(
		Actor, 30.0f, nullptr, FVector(-15, 140, 10), nullptr, NAME_None, FVector(1, 0, 0), nullptr, nullptr);
	TestEqual(L"a bullet's decal", UGameplayStatics::Decals, 1);
	Game.Talus().Explode(FVector(-450, 0, 50), 1.0f);
	TestTrue(L"Unreal's body is thrown", Box->PhysicsVelocity.X < -10);
	return true;
}

TALUS_TEST(FMirrorTest, "Talus.Beside.OnlyWhatIsNearIsCopiedAndALiftCarries")
bool FMirrorTest::RunTest(const FString& Parameters)
{
	for (const bool bNamesInstances : {false, true})
	{
		FTalusTestWorld Game;
		auto* Forest = Game.Add<UInstancedStaticMeshComponent>(nullptr);
		Forest->SetMobility(EComponentMobility::Static);
		Forest->bMultiBodyOverlap = bNamesInstances;
		Forest->SetStaticMesh(LoadObject<UStaticMesh>(nullptr, L"/Engine/BasicShapes/Cube.Cube"));
		for (int32 Tree = 0; Tree < 50; ++Tree)
		{
			Forest->AddInstance(FTransform(FVector(5000 * Tree, 0, -50)));
		}
		UStaticMeshComponent* Lift = Game.AddCube(FVector(0, 9000, -50));
		Game.Run(0.1);
		TestEqual(L"a level with nothing of ours", Game.NumBodies(), 0);
		UTalusBodyComponent* Crates[] = {Game.AddCrate(FVector(5000, 0, 50)), Game.AddCrate(FVector(0, 9000, 50))};
		Game.Run(0.2);
		for (int32 Frame = 1; Frame <= 100; ++Frame)
		{
			Lift->SetWorldTransform(FTransform(FVector(0, 9000, Frame - 50)));
			Game.Run(1.0 / 60.0);
		}
		TestEqual(L"two crates, a tree and the lift", Game.NumBodies(), 4);
		TestEqual(L"on the tree", Crates[0]->GetComponentLocation().Z, 50.0, 1.0);
		TestEqual(L"on the lift", Crates[1]->GetComponentLocation().Z, 150.0, 3.0);
	}
	return true;
}

TALUS_TEST(FKeptDamageTest, "Talus.Beside.DamageOutlastsStreamingAndSavesAndFollowsItsActor")
bool FKeptDamageTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	Game.World->GetWorldSettings()->KillZ = -500.0f;
	UTalusDestructibleMeshComponent* Wall = AddBreakable(Game);
	Game.BeginPlay();
	Wall->ApplyRadialDamage(1000.0f, FVector(-20, 140, 290), 90.0f, 100.0f, 600.0f);
	Game.Run(0.1);
	TestTrue(L"it breaks", Wall->GetNumPieces() > 1);
	Game.Run(4.0);
	for (const talus::PieceState& Piece : *Wall->GetDestructible().get_pieces())
	{
		const talus::Body Body(Game.Talus().GetNativeWorld(), Piece.body);
		TestTrue(L"rubble below Kill Z goes", Body.get_state()->center_of_mass.y > -5.0);
	}
	TestTrue(L"some has gone", Wall->GetDestructible().get_state()->mass < 0.99f * 2.7f * 2400.0f);
	const uint32 Bonds = BrokenBonds(*Wall);
	Wall->GetOwner()->RouteEndPlay(EEndPlayReason::RemovedFromWorld);
	const TArray<FTalusSavedDamage> Saved = Game.Talus().SaveDamage();
	Wall->GetOwner()->DispatchBeginPlay();
	TestTrue(L"streamed in", BrokenBonds(*Wall) == Bonds && Wall->GetTarget()->bHiddenInGame);
	Game.Talus().LoadDamage({});
	TestTrue(L"an empty save", BrokenBonds(*Wall) == 0 && !Wall->GetTarget()->bHiddenInGame);
	Game.Talus().LoadDamage(Saved);
	TestTrue(L"loaded", BrokenBonds(*Wall) == Bonds);

	Wall->GetTarget()->SetMobility(EComponentMobility::Movable);
	Wall->GetTarget()->SetWorldLocationAndRotation(FVector(900, 0, 150), FQuat::Identity);
	Game.Run(0.1);
	TestTrue(L"it follows", UnrealFindsAt(Game, FVector(900, 0, 20)) && !UnrealFindsAt(Game, FVector(0, 0, 20)));
	return true;
}

TALUS_TEST(FCollectedPartsTest, "Talus.Beside.WhatTheGameDestroysAndCollectsIsForgotten")
bool FCollectedPartsTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	UTalusDestructibleMeshComponent* Wall = AddBreakable(Game);
	Game.Run(0.1);
	const int32 Alone = Game.NumBodies();
	UStaticMeshComponent* Striker = Game.AddCube(FVector(-70, 0, 150));
	Game.Run(0.5);
	TestEqual(L"the striker is copied", Game.NumBodies(), Alone + 1);

	// The hit waits for the next step.
	FHitResult Hit;
	Hit.ImpactPoint = FVector(-10, 0, 150);
	auto* Own = Cast<UPrimitiveComponent>(Wall->GetTarget());
	Own->OnComponentHit.Broadcast(Own, Striker->GetOwner(), Striker, FVector(1e8, 0, 0), Hit);
	Striker->GetOwner()->Destroy();
	CollectGarbage(GARBAGE_COLLECTION_KEEPFLAGS);
	Game.Run(0.1);
	TestTrue(L"its hit and its copy go with it", BrokenBonds(*Wall) == 0 && Game.NumBodies() == Alone);

	Wall->ApplyRadialDamage(1e4f, FVector(0, 0, 250), 60.0f, 61.0f, 300.0f);
	Game.Run(0.1);
	TestTrue(L"it has parts", PartsOf<UTalusStandInComponent>(*Wall).Num() > 1);
	for (UPrimitiveComponent* Part : PartsOf<UPrimitiveComponent>(*Wall))
	{
		if (Part != Own)
		{
			Part->DestroyComponent();
		}
	}
	CollectGarbage(GARBAGE_COLLECTION_KEEPFLAGS);
	Game.Run(0.1);
	const int32 Pieces = Wall->GetNumPieces();
	Wall->ApplyRadialDamage(1e4f, FVector(0, 100, 100), 60.0f, 61.0f, 300.0f);
	Game.Run(0.1);
	TestTrue(L"it breaks on without them", Wall->GetNumPieces() > Pieces);
	Wall->ResetDestructible();
	TestTrue(L"a reset leaves its own mesh", PartsOf<UPrimitiveComponent>(*Wall).Num() == 1 && !Own->bHiddenInGame);

	Wall->GetOwner()->Destroy();
	CollectGarbage(GARBAGE_COLLECTION_KEEPFLAGS);
	Game.Run(0.1);
	TestTrue(L"nothing of it is left", Game.Talus().SaveDamage().IsEmpty() && Game.NumBodies() == 0);
	return true;
}

TALUS_TEST(FBuildingTest, "Talus.Beside.ChildMeshesMakeABuildingWithASubstanceForEachMaterial")
bool FBuildingTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	auto* Root = Game.Add<USceneComponent>(nullptr);
	Game.AddCube(FVector(0, 0, 50), FVector::OneVector, Root);
	UStaticMeshComponent* Top = Game.AddCube(FVector(0, 0, 150), FVector::OneVector, Root);
	Top->OverrideMaterials = {NewObject<UMaterialInterface>(Top)};
	auto* Building = Game.Add<UTalusDestructibleMeshComponent>(Root);
	UTalusDestructibleAsset* Asset = Building->DestructibleAsset = NewObject<UTalusDestructibleAsset>(Game.World);
	Asset->MaterialSubstances.Add(Top->OverrideMaterials[0], ETalusSubstanceType::Steel);
	AddExpectedError(L"fractured or imported", EAutomationExpectedErrorFlags::Contains, 1);
	Game.BeginPlay();
	Asset->bModulesAreFragments = true;
	Building->FractureChildren();
	TestEqual(L"fragments", Asset->NumChunks, 2);
	Asset->bModulesAreFragments = false;
	Building->FractureChildren();
	Building->ApplySettings();
	TestTrue(L"one piece of many chunks", Asset->NumChunks > 4 && Building->GetNumPieces() == 1);
	TestEqual(L"concrete and steel", Building->GetDestructible().get_state()->mass, 2400.0f + 7850.0f, 5.0f);
	Building->ApplyRadialDamage(1e4f, FVector::ZeroVector, 500.0f, 600.0f);
	Game.Run(0.1);
	TestTrue(L"its children go", Top->bHiddenInGame && !Top->IsCollisionEnabled());
	return true;
}

TALUS_TEST(FLinkTest, "Talus.Beside.AClientThatHasTravelledEndsWithTheServersRuin")
bool FLinkTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Games[2];
	UTalusDestructibleMeshComponent* Walls[] = {AddBreakable(Games[0]), AddBreakable(Games[1])};
	Games[0].BeginPlay();
	Games[1].BeginPlay();
	APlayerController* Players[] = {nullptr, Games[1].World->SpawnActor<APlayerController>()};
	{
		FTalusTestWorld Lobby;
		Players[0] = Lobby.World->SpawnActor<APlayerController>();
		Lobby.Run(1.0 / 60.0);
		TestTrue(L"a link in the lobby", Players[0]->FindComponentByClass<UTalusLinkComponent>() != nullptr);
		Games[0].World->Adopt(Players[0]);
	}
	Games[0].Run(2.0 / 60.0);
	LinkEnds[0] = Players[0]->FindComponentByClass<UTalusLinkComponent>();
	Players[1]->bHasAuthority = false;
	LinkEnds[1] = NewObject<UTalusLinkComponent>(Players[1]);
	LinkEnds[1]->RegisterComponent();
	Walls[0]->ApplyRadialDamage(1000.0f, FVector(-20, 140, 290), 90.0f, 100.0f);
	for (int32 Frame = 0; Frame < 120; ++Frame)
	{
		Games[0].Run(1.0 / 60.0);
		Games[1].Run(1.0 / 60.0);
	}
	TestTrue(L"the same bonds", BrokenBonds(*Walls[0]) > 0 && BrokenBonds(*Walls[1]) == BrokenBonds(*Walls[0]));
	TestTrue(L"it shows", Walls[1]->GetTarget()->bHiddenInGame);
	Players[0]->Destroy();
	Players[1]->Destroy();
	return true;
}
