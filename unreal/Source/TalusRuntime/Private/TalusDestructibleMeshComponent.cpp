#include "TalusDestructibleMeshComponent.h"

#include "Components/PrimitiveComponent.h"
#include "Components/StaticMeshComponent.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "GameFramework/WorldSettings.h"
#include "Misc/Crc.h"
#include "TalusDestructibleAsset.h"
#include "TalusForeignHits.h"
#include "TalusProfiles.h"
#include "TalusRuin.h"
#include "TalusScene.h"
#include "TalusSettings.h"
#include "TalusSubsystem.h"

bool UTalusDestructibleMeshComponent::CreateObjects()
{
	const talus::Asset Asset = DestructibleAsset ? DestructibleAsset->GetNativeAsset() : talus::Asset();
	if (!Asset)
	{
		UE_LOG(LogTalus, Error, TEXT("%s: it needs a destructible asset that has been fractured or imported."),
			*GetPathName());
		return false;
	}
	FTalusScene& Scene = Subsystem->GetScene();
	talus::BodyDef BodyDef;
	Describe(BodyDef, Talus::FindPreset(Scene.World, TEXT("Destructible")));
	talus::DestructibleDef Def;
	Def.asset = Asset;
	Def.pose = Talus::ToPose(GetComponentTransform());
	Def.scale = Talus::to_direction(GetComponentScale() / DestructibleAsset->CutScale);
	Def.user_data = BodyDef.user_data;
	Def.seed = static_cast<uint32>(Seed);
	Def.loose_preset = Talus::PresetOf(Scene.World, LoosePieceCollision, this);
	Def.leaf_hit_events = bGenerateHitEventsForLeaves;
	Def.notify_break = Def.notify_crumble = Def.notify_removal = true;
	Def.notify_trailing = bGenerateTrailingEvents;
	Def.notify_world_break = bNotifyGlobalBreaks;
	Def.notify_world_crumble = bNotifyGlobalCrumbles;
	Def.notify_world_removal = bNotifyGlobalRemovals;
	auto Made = talus::Destructible::create(Scene.World, Def, BodyDef);
	if (!Succeeded(Made))
	{
		return false;
	}
	Destructible = MoveTemp(*Made);
	UpdateObjects();

	// Namesakes take the numbers after their name's, in turn.
	uint64 NetworkId = static_cast<uint64>(FCrc::StrCrc32(*GetSaveName())) << 16 | 1;
	while (Destructible.set_network_id(NetworkId).code() == TALUS_STATUS_INVALID_ARGUMENT)
	{
		++NetworkId;
	}
	TakeBackDamage();
	JoinUnreal();
	return true;
}

TArray<UStaticMeshComponent*> UTalusDestructibleMeshComponent::FindMeshes(bool bWithChildren) const
{
	TArray<USceneComponent*> Family;
	if (bWithChildren)
	{
		GetTarget()->GetChildrenComponents(true, Family);
	}
	Family.Insert(GetTarget(), 0);
	TArray<UStaticMeshComponent*> Meshes;
	for (USceneComponent* Member : Family)
	{
		auto* Mesh = Cast<UStaticMeshComponent>(Member);
		const UTalusPhysicsComponent* Taker = FindFor(Member);
		if (Mesh && Mesh->GetStaticMesh() && Mesh->GetOwner() == GetOwner() && (!Taker || Taker == this))
		{
			Meshes.Add(Mesh);
		}
	}
	return Meshes;
}

bool UTalusDestructibleMeshComponent::IncludesChildren() const
{
	return DestructibleAsset && !DestructibleAsset->Modules.IsEmpty();
}

void UTalusDestructibleMeshComponent::FractureChildren()
{
	if (!Talus::HasLibrary())
	{
		return;
	}
	if (!DestructibleAsset)
	{
		UE_LOG(LogTalus, Error, TEXT("%s: it needs a destructible asset to fill."), *GetPathName());
		return;
	}
	TArray<FTalusModule> Modules;
	for (const UStaticMeshComponent* Mesh : FindMeshes(true))
	{
		FTalusModule& Module = Modules.AddDefaulted_GetRef();
		Module.Mesh = Mesh->GetStaticMesh();
		Module.Transform = Mesh->GetComponentTransform().GetRelativeTransform(GetComponentTransform());
		Module.OverrideMaterials = Mesh->OverrideMaterials;
	}
	DestructibleAsset->Modify();
	DestructibleAsset->Modules = MoveTemp(Modules);
	DestructibleAsset->SourceScale = GetComponentScale().GetAbs();
	DestructibleAsset->Fracture();
}

void UTalusDestructibleMeshComponent::JoinUnreal()
{
	FTalusScene& Scene = Subsystem->GetScene();
	Ruin = MakeShared<FTalusRuin>(*this);
	Hits = MakeShared<FTalusForeignHits>();
	for (UStaticMeshComponent* Mesh : FindMeshes(IncludesChildren()))
	{
		Scene.Mirrors.Remove(*Mesh);
		Ruin->Own.Add(*Mesh, bTakeUnrealDamage);
		ListenTo(*Mesh);
	}
	if (bTakeUnrealDamage)
	{
		GetOwner()->SetCanBeDamaged(true);
		GetOwner()->OnTakePointDamage.AddDynamic(this, &UTalusDestructibleMeshComponent::TakePointDamage);
		GetOwner()->OnTakeRadialDamage.AddDynamic(this, &UTalusDestructibleMeshComponent::TakeRadialDamage);
	}
	talus::StandInDef Def;
	Def.mode = TALUS_STAND_IN_MODE_ALWAYS;
	Def.min_size = Talus::to_length(GetDefault<UTalusSettings>()->MinStandInSize);
	Succeeded(Destructible.set_stand_ins(Def));
	Scene.Destructibles.Add(this);
	// It may have been made after this frame's step, and must not blink.
	Subsystem->DrainStandIns();
}

void UTalusDestructibleMeshComponent::DestroyObjects()
{
	Subsystem->GetScene().Destructibles.Remove(this);
	GetOwner()->OnTakePointDamage.RemoveAll(this);
	GetOwner()->OnTakeRadialDamage.RemoveAll(this);
	Ruin->Clear();
	Ruin.Reset();
	Destructible = {};
}

void UTalusDestructibleMeshComponent::SetDebrisFilters()
{
	TArray<talus::DebrisFilter> Filters;
	for (const FTalusDebrisFilterSettings& Filter : DebrisFilters)
	{
		Filters.Add(Filter.ToNative());
	}
	if (const AWorldSettings* Settings = GetWorld()->GetWorldSettings(); Settings->bEnableWorldBoundsChecks)
	{
		constexpr double Far = 1e8;
		const double Floor = FMath::Clamp(Settings->KillZ - GetComponentLocation().Z, -Far, 0.0);
		talus::DebrisFilter& Fallen = Filters.AddDefaulted_GetRef();
		Fallen.conditions = TALUS_DEBRIS_OUTSIDE;
		Fallen.bounds_min = Talus::to_vector(FVector(-Far, -Far, Floor));
		Fallen.bounds_max = Talus::to_vector(FVector(Far));
		Fallen.remove_at_once = true;
	}
	Succeeded(Destructible.set_debris_filters(Filters));
}

void UTalusDestructibleMeshComponent::UpdateObjects()
{
	SetDebrisFilters();
	TArray<float> Limits;
	for (const float Limit : StrainLimits)
	{
		Limits.Add(Talus::to_length(Limit));
	}
	Succeeded(Destructible.set_substance(0, Substance.ToNative()));
	for (TalusSubstanceKind Kind = TALUS_SUBSTANCE_CONCRETE; Kind <= TALUS_SUBSTANCE_STEEL; ++Kind)
	{
		const uint32 Slot = UTalusDestructibleAsset::FirstStandardSlot + Kind;
		Succeeded(Destructible.set_substance(Slot, *talus::substance_standard(Kind)));
	}
	Succeeded(Destructible.set_impact_settings(ImpactDamage.ToNative()));
	Succeeded(Destructible.set_stress_settings(Stress.ToNative()));
	Succeeded(Destructible.set_shatter_settings(Shatter.ToNative()));
	Succeeded(Destructible.set_strain_limits(Limits));
}

talus::Body UTalusDestructibleMeshComponent::FindBody(int32 Item) const
{
	if (Item == INDEX_NONE)
	{
		const auto Pieces = Destructible.get_pieces();
		return Pieces->empty() ? talus::Body() : talus::Body(Destructible.world(), Pieces->front().body);
	}
	const auto Chunks = Destructible.get_chunks();
	const SIZE_T Index = static_cast<SIZE_T>(Item);
	return Index < Chunks->size() ? talus::Body(Destructible.world(), (*Chunks)[Index].body) : talus::Body();
}

void UTalusDestructibleMeshComponent::ReceiveChange(const TalusStandInChange& Change)
{
	if (Ruin.IsValid() && Change.destructible == Destructible.id())
	{
		Ruin->Take(Change);
	}
}

bool UTalusDestructibleMeshComponent::IsFree() const
{
	const auto Pieces = Destructible.get_pieces();
	return Pieces->size() == 1 && !Pieces->front().anchored;
}

// While it is whole, a mesh that Unreal simulates leads, and else a free piece does.
void UTalusDestructibleMeshComponent::BeforeStep(float DeltaTime)
{
	if (!Ruin.IsValid())
	{
		return;
	}
	const TalusStandInChange* Whole = Ruin->Whole();
	const bool bIsLed = Whole && Ruin->Own.Leader();
	Hits->Report(Destructible, Subsystem->GetScene().Mirrors, bIsLed);
	if (bIsLed && IsFree())
	{
		const talus::Pose Pose = Talus::ToPose(GetComponentTransform());
		Succeeded(talus::Body::follow(Destructible.world(), {Whole->body}, {Pose}, Talus::AsStep(DeltaTime)));
	}
}

void UTalusDestructibleMeshComponent::CatchUp()
{
	if (!Ruin.IsValid())
	{
		return;
	}
	Ruin->CatchUp();
	const TalusStandInChange* Whole = Ruin->Whole();
	if (Whole && IsLive() && !Ruin->Own.Leader() && IsFree())
	{
		const FTransform Pose = Talus::FromPose(Whole->pose);
		GetTarget()->SetMobility(EComponentMobility::Movable);
		const FTransform Own = Talus::Unscaled(GetComponentTransform());
		PlaceTarget(Talus::Unscaled(GetTarget()->GetComponentTransform()).GetRelativeTransform(Own) * Pose);
	}
}

void UTalusDestructibleMeshComponent::OnMovedByGame(ETeleportType Teleport)
{
	const bool bIsLed = Ruin->Whole() && Ruin->Own.Leader() && IsFree();
	if (!bIsLed)
	{
		Succeeded(Destructible.teleport(Talus::ToPose(GetComponentTransform())));
		SetDebrisFilters();
	}
}

void UTalusDestructibleMeshComponent::ResetDestructible()
{
	Recreate();
}

int32 UTalusDestructibleMeshComponent::GetNumPieces() const
{
	return static_cast<int32>(Destructible.get_state()->pieces);
}
