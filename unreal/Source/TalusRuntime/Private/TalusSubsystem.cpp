#include "TalusSubsystem.h"

#include "Components/PrimitiveComponent.h"
#include "DrawDebugHelpers.h"
#include "Engine/World.h"
#include "GameFramework/PlayerController.h"
#include "HAL/IConsoleManager.h"
#include "TalusDestructibleMeshComponent.h"
#include "TalusEvents.h"
#include "TalusLinkComponent.h"
#include "TalusProfiles.h"
#include "TalusScene.h"
#include "TalusSettings.h"

namespace
{
TAutoConsoleVariable<int32> CVarTalusDrawDebug(TEXT("talus.DrawDebug"), 0,
	TEXT("Draws the Talus world. Add up: 1 colliders, 2 bounds, 4 contacts, 8 axes, 16 velocities, 32 overlaps."));

/** Centimetres from a charge of 1 kg, beyond which it hardly moves a crate. */
constexpr float BlastReach = 1000.0f;
}

UTalusSubsystem* UTalusSubsystem::Get(const UObject* WorldContextObject)
{
	const UWorld* World = WorldContextObject ? WorldContextObject->GetWorld() : nullptr;
	UTalusSubsystem* Subsystem = World ? World->GetSubsystem<UTalusSubsystem>() : nullptr;
	return Subsystem && Subsystem->GetNativeWorld() ? Subsystem : nullptr;
}

bool UTalusSubsystem::DoesSupportWorldType(const EWorldType::Type WorldType) const
{
	return WorldType == EWorldType::Game || WorldType == EWorldType::PIE;
}

TStatId UTalusSubsystem::GetStatId() const
{
	RETURN_QUICK_DECLARE_CYCLE_STAT(UTalusSubsystem, STATGROUP_Tickables);
}

void UTalusSubsystem::Initialize(FSubsystemCollectionBase& Collection)
{
	Super::Initialize(Collection);
	Scene = MakeShared<FTalusScene>();
	// It exists all the same, since Blueprints and GetSubsystem reach it without asking Get.
	if (!Talus::HasLibrary())
	{
		return;
	}

	const UTalusSettings& Settings = *GetDefault<UTalusSettings>();
	talus::WorldDef Def = Talus::world_def();
	Def.fixed_step = 1.0f / Settings.StepRate;
	Def.max_steps = static_cast<uint32>(Settings.MaxStepsPerFrame);
	Def.threads = static_cast<uint32>(Settings.Threads);
	Def.firm_stacks = Settings.bFirmStacks;
	Def.history = Settings.QueryHistory;
	Def.mutual_events = Settings.bMutualEvents;
	Def.cosmetic_capacity = static_cast<uint32>(Settings.CosmeticEventCapacity);
	auto Made = talus::World::create(Def);
	if (!Talus::Succeeded(Made, this))
	{
		return;
	}
	Scene->World = MoveTemp(*Made);

	talus::DestructionSettings Budgets;
	Budgets.max_splits_per_step = static_cast<uint32>(Settings.MaxSplitsPerStep);
	Budgets.max_debris = static_cast<uint32>(Settings.MaxDebris);
	Budgets.shatter_budget = static_cast<uint32>(Settings.ShatterBudget);
	Budgets.trailing_interval = Settings.TrailingInterval;
	Budgets.trailing_speed = Talus::to_length(Settings.TrailingSpeed);
	Budgets.followed_volume = Talus::to_volume(Settings.FollowedVolume);
	Talus::Succeeded(Scene->World.set_destruction_settings(Budgets), this);
	Talus::Succeeded(Talus::LoadProjectProfiles(Scene->World), this);
	Talus::Succeeded(Talus::SubscribeToEvents(Scene->World), this);
	Talus::FilterEvents(Scene->World, Settings);

	FCoreUObjectDelegates::GetPostGarbageCollect().AddWeakLambda(this, [this] { Scene->Prune(); });
	bReplicates = Settings.bReplicateDestruction;
	if (Settings.bMirrorStaticGeometry)
	{
		Scene->Mirrors.Level = GetWorld();
		// These cover loading, streaming, spawning, and changes of mesh.
		UActorComponent::GlobalCreatePhysicsDelegate.AddUObject(this, &UTalusSubsystem::OnPhysicsCreated);
		UActorComponent::GlobalDestroyPhysicsDelegate.AddUObject(this, &UTalusSubsystem::OnPhysicsDestroyed);
	}
}

void UTalusSubsystem::Deinitialize()
{
	FCoreUObjectDelegates::GetPostGarbageCollect().RemoveAll(this);
	UActorComponent::GlobalCreatePhysicsDelegate.RemoveAll(this);
	UActorComponent::GlobalDestroyPhysicsDelegate.RemoveAll(this);
	// The scene stays, so that a component which outlives play gets an error and not a crash.
	Scene->World = {};
	Talus::ForwardLog();
	Super::Deinitialize();
}

void UTalusSubsystem::OnWorldBeginPlay(UWorld& InWorld)
{
	Super::OnWorldBeginPlay(InWorld);
	if (GetNativeWorld())
	{
		FollowGravity();
	}
}

// A player who comes by seamless travel does not log in, and may bring the link of the last world.
void UTalusSubsystem::LinkPlayers()
{
	for (auto It = GetWorld()->GetPlayerControllerIterator(); It; ++It)
	{
		APlayerController* Player = It->Get();
		if (!Player || !Player->HasAuthority() || Player->IsLocalController() || !Player->HasClientLoadedCurrentWorld())
		{
			continue;
		}
		auto* Link = Player->FindComponentByClass<UTalusLinkComponent>();
		if (!Link)
		{
			NewObject<UTalusLinkComponent>(Player)->RegisterComponent();
		}
		else if (Link->HasOutlivedItsWorld())
		{
			Link->DestroyComponent();
		}
	}
}

void UTalusSubsystem::OnPhysicsCreated(UActorComponent* Component)
{
	if (auto* Primitive = Cast<UPrimitiveComponent>(Component); Primitive && Primitive->GetWorld() == GetWorld())
	{
		Scene->Mirrors.Notice(*Primitive);
	}
}

void UTalusSubsystem::OnPhysicsDestroyed(UActorComponent* Component)
{
	if (auto* Primitive = Cast<UPrimitiveComponent>(Component))
	{
		Scene->Mirrors.Remove(*Primitive);
	}
}

void UTalusSubsystem::Tick(float DeltaTime)
{
	Super::Tick(DeltaTime);
	if (!GetNativeWorld() || !GetWorld()->HasBegunPlay())
	{
		return;
	}
	FollowGravity();
	if (bReplicates)
	{
		LinkPlayers();
	}
	for (const TWeakObjectPtr<UTalusDestructibleMeshComponent>& Destructible : Scene->Destructibles)
	{
		if (Destructible.IsValid())
		{
			Destructible->BeforeStep(DeltaTime);
		}
	}
	Scene->Mirrors.BeforeStep(DeltaTime);
	Talus::Succeeded(Scene->World.advance(DeltaTime), this);
	DrainStandIns();
	DrainPoses();
	OnAdvanced.Broadcast();
	Talus::RaiseEvents(*this);
	Talus::ForwardLog();
	DrawDebug();
}

void UTalusSubsystem::FollowGravity()
{
	const float GravityZ = GetWorld()->GetGravityZ();
	if (!KnownGravityZ.IsSet() || KnownGravityZ.GetValue() != GravityZ)
	{
		KnownGravityZ = GravityZ;
		talus::WorldDef Def = *Scene->World.get_def();
		Def.gravity = Talus::to_vector(FVector(0.0, 0.0, GravityZ));
		Talus::Succeeded(Scene->World.set_def(Def), this);
	}
}

void UTalusSubsystem::DrainStandIns()
{
	TSet<UTalusDestructibleMeshComponent*> Changed;
	const auto Take = [&](const TalusStandInChange& Change) {
		if (auto* Component = Cast<UTalusDestructibleMeshComponent>(Scene->Resolve(Change.user_data)))
		{
			Component->ReceiveChange(Change);
			Changed.Add(Component);
		}
	};
	Talus::Succeeded(Scene->World.drain_stand_ins_each(Take), this);
	for (UTalusDestructibleMeshComponent* Component : Changed)
	{
		Component->CatchUp();
	}
}

void UTalusSubsystem::DrainPoses()
{
	const auto TakePose = [this](const TalusMovedBody& Moved) {
		if (auto* Component = Cast<UTalusPhysicsComponent>(Scene->Resolve(Moved.user_data)))
		{
			Component->ReceivePose(Moved);
		}
	};
	Talus::Succeeded(Scene->World.drain_moved_each(TakePose), this);
}

void UTalusSubsystem::DrawDebug() const
{
	const int32 Layers = CVarTalusDrawDebug.GetValueOnGameThread();
	const TArray<FVector>& Cameras = GetWorld()->ViewLocationsRenderedLastFrame;
	if (Layers == 0 || Cameras.IsEmpty())
	{
		return;
	}
	talus::DebugView View;
	View.layers = static_cast<TalusDebugLayers>(Layers);
	View.center = Talus::to_position(Cameras[0]);
	const auto Lines = Scene->World.get_debug_lines(View);
	Talus::Succeeded(Lines, this);
	for (const talus::DebugLine& Line : *Lines)
	{
		DrawDebugLine(GetWorld(), Talus::from_position<FVector>(Line.start), Talus::from_position<FVector>(Line.end),
			FColor(0xff000000u | Line.color));
	}
}

talus::World UTalusSubsystem::GetNativeWorld() const
{
	return Scene.IsValid() ? talus::World(Scene->World.id()) : talus::World();
}

FTalusQueries UTalusSubsystem::GetQueries()
{
	if (!GetNativeWorld())
	{
		return FTalusQueries();
	}
	Scene->Mirrors.CopyAllStatic();
	return FTalusQueries(Scene.Get());
}

void UTalusSubsystem::SetQueryHandler(talus::QueryHandler* Handler)
{
	Scene->QueryHandler = Handler;
}

void UTalusSubsystem::AddRadialImpulse(FVector Origin, float Radius, float Strength, bool bFalloff, bool bVelChange)
{
	talus::RadialPush Push;
	Push.mode = bVelChange ? TALUS_PUSH_VELOCITY : TALUS_PUSH_IMPULSE;
	Push.center = Talus::to_position(Origin);
	Push.radius = Talus::to_length(Radius);
	Push.strength = Talus::to_length(Strength);
	Push.falloff = bFalloff;
	Talus::Succeeded(GetNativeWorld().apply_radial_push(Push), this);
}

void UTalusSubsystem::ApplyRadialDamage(
	float Damage, FVector Origin, float InnerRadius, float OuterRadius, float PushSpeed)
{
	const talus::Destructible All(GetNativeWorld(), {});
	Talus::Succeeded(All.apply_damage(Talus::RadialDamage(Damage, Origin, InnerRadius, OuterRadius, PushSpeed)), this);
}

void UTalusSubsystem::Explode(FVector Origin, float Charge)
{
	talus::Explosion Explosion;
	Explosion.position = Talus::to_position(Origin);
	Explosion.charge = Charge;
	const float Reach = BlastReach * FMath::Pow(FMath::Clamp(Charge, 0.0f, 1e6f), 1.0f / 3.0f);
	Scene->Mirrors.Survey(Origin, FVector(Reach));
	Scene->Mirrors.PassOn([&] { Talus::Succeeded(GetNativeWorld().explode(Explosion), this); });
}

TArray<FTalusSavedDamage> UTalusSubsystem::SaveDamage() const
{
	TArray<FTalusSavedDamage> Saved;
	for (const auto& Pair : Scene->AbsentDamage)
	{
		Saved.Add(FTalusSavedDamage{Pair.Key, Pair.Value});
	}
	for (const TWeakObjectPtr<UTalusDestructibleMeshComponent>& Destructible : Scene->Destructibles)
	{
		Saved.Add(FTalusSavedDamage{Destructible->GetSaveName(), Destructible->SaveState()});
	}
	return Saved;
}

void UTalusSubsystem::LoadDamage(const TArray<FTalusSavedDamage>& Saved)
{
	Scene->AbsentDamage.Reset();
	for (const FTalusSavedDamage& Each : Saved)
	{
		Scene->AbsentDamage.Add(Each.Name, Each.State);
	}
	for (const TWeakObjectPtr<UTalusDestructibleMeshComponent>& Destructible : Scene->Destructibles.Array())
	{
		Destructible->ResetDestructible();
	}
}

FVector UTalusSubsystem::GetGravityAt(FVector Location) const
{
	const auto Gravity = talus::Gravity::at(GetNativeWorld(), Talus::to_position(Location), {});
	Talus::Succeeded(Gravity, this);
	return Talus::from_vector<FVector>(*Gravity);
}

void UTalusSubsystem::Recenter(FVector Location)
{
	Talus::Succeeded(GetNativeWorld().recenter(Talus::to_position(Location)), this);
}
