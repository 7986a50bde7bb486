#include "TalusTestWorld.h"

#include "Engine/Engine.h"
#include "Engine/StaticMesh.h"
#include "GameFramework/WorldSettings.h"

FTalusTestWorld::FTalusTestWorld() : World(UWorld::CreateWorld(EWorldType::Game, false))
{
	GEngine->CreateNewWorldContext(EWorldType::Game).SetCurrentWorld(World);
	SetGravityZ(-980.0f);
	World->InitializeActorsForPlay(FURL());
}

FTalusTestWorld::~FTalusTestWorld()
{
	for (const TWeakObjectPtr<AActor>& Actor : Actors)
	{
		if (Actor.IsValid())
		{
			Actor->Destroy();
		}
	}
	Listeners.Reset();
	GEngine->DestroyWorldContext(World);
	World->DestroyWorld(false);
	CollectGarbage(GARBAGE_COLLECTION_KEEPFLAGS);
}

void FTalusTestWorld::SetGravityZ(float GravityZ)
{
	World->GetWorldSettings()->bGlobalGravitySet = true;
	World->GetWorldSettings()->GlobalGravityZ = GravityZ;
}

UTalusTestListener* FTalusTestWorld::Listen()
{
	return Listeners.Add_GetRef(TStrongObjectPtr<UTalusTestListener>(NewObject<UTalusTestListener>(World))).Get();
}

void FTalusTestWorld::BeginPlay()
{
	for (USceneComponent* Component : Unregistered)
	{
		Actors.AddUnique(Component->GetOwner());
		Component->RegisterComponent();
	}
	Unregistered.Reset();
	if (!World->HasBegunPlay())
	{
		World->BeginPlay();
		// A game mode would do this.
		World->GetWorldSettings()->NotifyBeginPlay();
	}
}

void FTalusTestWorld::Run(double Seconds, float FrameTime)
{
	BeginPlay();
	for (int32 Frame = 0; Frame + 0.5 < Seconds / FrameTime; ++Frame)
	{
		++GFrameCounter;
		World->Tick(LEVELTICK_All, FrameTime);
	}
}

UStaticMeshComponent* FTalusTestWorld::AddCube(const FVector& Location, const FVector& Scale, USceneComponent* Parent)
{
	auto* Cube = Add<UStaticMeshComponent>(Parent, FTransform(FQuat::Identity, Location, Scale));
	Cube->SetStaticMesh(LoadObject<UStaticMesh>(nullptr, TEXT("/Engine/BasicShapes/Cube.Cube")));
	return Cube;
}

UStaticMeshComponent* FTalusTestWorld::AddWall(const FVector& Location, const FVector& Scale)
{
	UStaticMeshComponent* Wall = AddCube(Location, Scale);
	Wall->SetMobility(EComponentMobility::Static);
	Wall->SetCollisionProfileName(TEXT("BlockAll"));
	Wall->SetGenerateOverlapEvents(false);
	return Wall;
}
