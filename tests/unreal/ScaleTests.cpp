// Destructibles whose components are scaled.

#include "TalusDestructibleAsset.h"
#include "TalusDestructibleMeshComponent.h"
#include "TalusTestWorld.h"

namespace
{
/** The mean size of a destructible's baked chunks, once it has broken, along each axis of the world. */
FVector MeanChunkSize(const UTalusDestructibleMeshComponent& Wall)
{
	FVector Sum = FVector::ZeroVector;
	for (UActorComponent* Component : Wall.GetOwner()->GetComponents())
	{
		const auto* Mesh = Cast<UStaticMeshComponent>(Component);
		if (!Mesh || Mesh->bHiddenInGame)
		{
			continue;
		}
		FVector Low(1e9);
		FVector High(-1e9);
		for (const FVector3f& Corner :
			Mesh->GetStaticMesh()->RenderData.LODResources[0].VertexBuffers.PositionVertexBuffer.Positions)
		{
			FVector Point = Mesh->GetComponentTransform().TransformPosition(FVector(Corner));
			for (int32 Axis = 0; Axis < 3; ++Axis)
			{
				Low[Axis] = FMath::Min(Low[Axis], Point[Axis]);
				High[Axis] = FMath::Max(High[Axis], Point[Axis]);
			}
		}
		Sum += High - Low;
	}
	return Sum / Wall.DestructibleAsset->NumChunks;
}

UTalusDestructibleMeshComponent* AddScaled(
	FTalusTestWorld& Game, UTalusDestructibleAsset* Asset, double Y, const FVector& Scale)
{
	auto* Wall = Game.Add<UTalusDestructibleMeshComponent>(Game.AddWall(FVector(0, Y, 0), Scale));
	Wall->DestructibleAsset = Asset;
	return Wall;
}
}

TALUS_TEST(FSourceScaleTest, "Talus.Scale.AStretchedWallHasChunksThatAreNot")
bool FSourceScaleTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	Game.SetGravityZ(0.0f);
	const FVector Long(8, 1, 1);
	const auto Cut = [&](const FVector& Scale) {
		auto* Asset = NewObject<UTalusDestructibleAsset>(Game.World);
		Asset->SourceMesh = StandIn::MakeCube();
		Asset->SourceScale = Scale;
		Asset->Cells = 64;
		Asset->bBakeMeshes = true;
		Asset->Fracture();
		return Asset;
	};
	UTalusDestructibleAsset* Asset = Cut(Long);
	AddExpectedError(L"must not be zero", EAutomationExpectedErrorFlags::Contains, 1);
	Asset->SourceScale = FVector(1, 0, 1);
	Asset->Fracture();
	TestEqual(L"a refusal keeps the scale of the cut", Asset->CutScale, Long, 0.0f);

	UTalusDestructibleMeshComponent* Walls[] = {AddScaled(Game, Asset, 0, Long),
		AddScaled(Game, Asset, 1000, FVector(-16, 2, 2)), AddScaled(Game, Cut(FVector::OneVector), 2000, Long)};
	Game.BeginPlay();
	TestEqual(L"its mass", Walls[0]->GetDestructible().get_state()->mass, 8 * 2400.0f, 5.0f);
	TestEqual(L"that of a copy twice the size", Walls[1]->GetDestructible().get_state()->mass, 64 * 2400.0f, 40.0f);
	for (UTalusDestructibleMeshComponent* Wall : Walls)
	{
		Wall->ApplyChunkDamage(1000.0f, 1);
	}
	Game.Run(1.0 / 60.0);
	const FVector Even = MeanChunkSize(*Walls[0]);
	const FVector Stretched = MeanChunkSize(*Walls[2]);
	TestEqual(L"length over height", Even.X / Even.Z, 1.0, 0.4);
	TestEqual(L"the copy's chunks", MeanChunkSize(*Walls[1]), Even * 2.0, 1.0f);
	TestEqual(L"length over height with no source scale", Stretched.X / Stretched.Z, 8.0, 2.0);
	return true;
}

TALUS_TEST(FScaledAnchorTest, "Talus.Scale.AnchoredBoxesStayInTheFrameOfTheMesh")
bool FScaledAnchorTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	auto* Asset = NewObject<UTalusDestructibleAsset>(Game.World);
	Asset->SourceMesh = StandIn::MakeCube();
	Asset->SourceScale = FVector(8, 1, 1);
	Asset->AnchoredSides.Reset();
	Asset->AnchoredBoxes = {FBox(FVector(45, -50, -50), FVector(50, 50, 50))};
	Asset->Fracture();
	UTalusDestructibleMeshComponent* Beam = AddScaled(Game, Asset, 0, Asset->SourceScale);
	Beam->Stress.bCalculateStress = false;
	Game.BeginPlay();
	Beam->ApplyRadialDamage(1e4f, FVector(200, 0, 0), 90.0f, 91.0f);
	Game.Run(1.0);
	const auto StandsAt = [&](double X) {
		FHitResult Hit;
		return Game.Talus().GetQueries().LineTraceSingleByChannel(
			Hit, FVector(X, 0, 100), FVector(X, 0, 0), ECC_Visibility);
	};
	TestTrue(L"its end stays", StandsAt(395));
	TestFalse(L"its middle falls", StandsAt(47));
	return true;
}

TALUS_TEST(FScaledBuildingTest, "Talus.Scale.ChildrenAreCutAtTheirSizeInTheLevel")
bool FScaledBuildingTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	Game.SetGravityZ(0.0f);
	auto* Root = Game.Add<USceneComponent>(nullptr, FTransform(FQuat::Identity, FVector::ZeroVector, FVector(6, 1, 1)));
	Game.AddCube(FVector::ZeroVector, FVector::OneVector, Root);
	Game.AddCube(FVector(100, 0, 0), FVector::OneVector, Root);
	auto* Building = Game.Add<UTalusDestructibleMeshComponent>(Root);
	Building->DestructibleAsset = NewObject<UTalusDestructibleAsset>(Game.World);
	Building->DestructibleAsset->bBakeMeshes = true;
	AddExpectedError(L"fractured or imported", EAutomationExpectedErrorFlags::Contains, 1);
	Game.BeginPlay();
	Building->FractureChildren();
	Building->ApplySettings();
	TestEqual(L"its mass", Building->GetDestructible().get_state()->mass, 12 * 2400.0f, 10.0f);
	FHitResult Hit;
	Game.Talus().GetQueries().LineTraceSingleByChannel(Hit, FVector(2000, 0, 0), FVector::ZeroVector, ECC_Visibility);
	TestEqual(L"its far end", Hit.ImpactPoint.X, 900.0, 0.1);

	Building->ApplyRadialDamage(1e4f, FVector::ZeroVector, 100.0f, 101.0f);
	Game.Run(1.0 / 60.0);
	const FVector Size = MeanChunkSize(*Building);
	TestEqual(L"length over height", Size.X / Size.Z, 1.0, 0.4);
	return true;
}
