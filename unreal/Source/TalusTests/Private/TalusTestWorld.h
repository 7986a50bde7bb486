#pragma once

#include "Components/SceneComponent.h"
#include "Components/StaticMeshComponent.h"
#include "CoreMinimal.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "Misc/AutomationTest.h"
#include "TalusBodyComponent.h"
#include "TalusSubsystem.h"
#include "TalusTestListener.h"
#include "UObject/StrongObjectPtr.h"

#define TALUS_TEST(Class, Name)                                                                                        \
	IMPLEMENT_SIMPLE_AUTOMATION_TEST(                                                                                  \
		Class, Name, EAutomationTestFlags::EditorContext | EAutomationTestFlags::ProductFilter)

/** A game world of its own, with gravity of 980 cm/s^2. Play begins with the first tick, or when it is asked to. */
class FTalusTestWorld
{
public:
	FTalusTestWorld();
	~FTalusTestWorld();

	void BeginPlay();
	void Run(double Seconds, float FrameTime = 1.0f / 60.0f);
	void SetGravityZ(float GravityZ);
	UTalusSubsystem& Talus() const { return *UTalusSubsystem::Get(World); }
	int32 NumBodies() const { return static_cast<int32>(Talus().GetNativeWorld().get_stats()->bodies); }
	UTalusTestListener* Listen();

	/** With no parent it is the root of a new actor. */
	template <typename ComponentType>
	ComponentType* Add(USceneComponent* Parent, const FTransform& Transform = FTransform::Identity)
	{
		return AddTo<ComponentType>(Parent ? Parent->GetOwner() : World->SpawnActor<AActor>(), Parent, Transform);
	}

	/** It is registered at the next tick, so that a test can first set its properties. */
	template <typename ComponentType>
	ComponentType* AddTo(AActor* Actor, USceneComponent* Parent, const FTransform& Transform, FName Name = NAME_None)
	{
		ComponentType* Component = NewObject<ComponentType>(Actor, Name);
		Component->SetRelativeTransform(Transform);
		if (Parent)
		{
			Component->SetupAttachment(Parent);
		}
		if (!Actor->GetRootComponent())
		{
			Actor->SetRootComponent(Component);
		}
		Unregistered.Add(Component);
		return Component;
	}

	/** The engine's cube, which is a metre on a side before its scale. It has no Talus component. */
	UStaticMeshComponent* AddCube(
		const FVector& Location, const FVector& Scale = FVector::OneVector, USceneComponent* Parent = nullptr);
	UStaticMeshComponent* AddWall(const FVector& Location, const FVector& Scale = FVector::OneVector);

	/** Its top is at a height of 0. */
	UStaticMeshComponent* AddFloor() { return AddWall(FVector(0, 0, -50), FVector(100, 100, 1)); }

	/** A cube that simulates, and weighs a tonne. */
	UTalusBodyComponent* AddCrate(const FVector& Location) { return Add<UTalusBodyComponent>(AddCube(Location)); }

	UWorld* World;

private:
	TArray<USceneComponent*> Unregistered;
	TArray<TWeakObjectPtr<AActor>> Actors;
	TArray<TStrongObjectPtr<UTalusTestListener>> Listeners;
};
