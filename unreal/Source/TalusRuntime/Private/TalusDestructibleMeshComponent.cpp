#include "TalusDestructibleMeshComponent.h"

#include "Components/StaticMeshComponent.h"
#include "TalusDestructibleAsset.h"
#include "TalusPieceMeshes.h"
#include "TalusProfiles.h"
#include "TalusScene.h"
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
	Def.scale = Talus::to_direction(GetComponentScale());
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

	if (auto* Replaced = Cast<UStaticMeshComponent>(GetTarget()))
	{
		Scene.RemoveMirror(*Replaced);
		Replaced->SetHiddenInGame(true);
		Replaced->SetCollisionEnabled(ECollisionEnabled::NoCollision);
	}
	if (!IsRunningDedicatedServer())
	{
		Meshes = MakeShared<FTalusPieceMeshes>(*GetOwner(), Destructible, *DestructibleAsset);
		Subsystem->OnAdvanced.AddUObject(this, &UTalusDestructibleMeshComponent::Redraw);
		// It may have been made after this frame's step, and must not blink.
		for (const talus::ChunkState& Chunk : *Destructible.get_chunks())
		{
			Meshes->ReceiveChunk(Chunk);
		}
		Redraw();
	}
	return true;
}

void UTalusDestructibleMeshComponent::DestroyObjects()
{
	if (Meshes.IsValid())
	{
		Subsystem->OnAdvanced.RemoveAll(this);
		Meshes->Clear();
		Meshes.Reset();
	}
	Destructible = {};
}

void UTalusDestructibleMeshComponent::UpdateObjects()
{
	TArray<talus::DebrisFilter> Filters;
	for (const FTalusDebrisFilterSettings& Filter : DebrisFilters)
	{
		Filters.Add(Filter.ToNative());
	}
	TArray<float> Limits;
	for (const float Limit : StrainLimits)
	{
		Limits.Add(Talus::to_length(Limit));
	}
	Succeeded(Destructible.set_substance(0, Substance.ToNative()));
	Succeeded(Destructible.set_impact_settings(ImpactDamage.ToNative()));
	Succeeded(Destructible.set_stress_settings(Stress.ToNative()));
	Succeeded(Destructible.set_shatter_settings(Shatter.ToNative()));
	Succeeded(Destructible.set_debris_filters(Filters));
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

void UTalusDestructibleMeshComponent::ReceiveChunk(const TalusChunkState& Chunk)
{
	if (Meshes.IsValid())
	{
		Meshes->ReceiveChunk(Chunk);
	}
}

void UTalusDestructibleMeshComponent::ReceivePose(const TalusMovedBody& Moved)
{
	if (Meshes.IsValid())
	{
		Meshes->ReceivePose(Moved);
	}
}

void UTalusDestructibleMeshComponent::Redraw()
{
	Meshes->Redraw();
}

void UTalusDestructibleMeshComponent::ApplyRadialDamage(
	float Damage, FVector Origin, float InnerRadius, float OuterRadius, float PushSpeed)
{
	// A null handle would stand for every destructible.
	if (EnsureCreated())
	{
		Succeeded(Destructible.apply_damage(Talus::RadialDamage(Damage, Origin, InnerRadius, OuterRadius, PushSpeed)));
	}
}

void UTalusDestructibleMeshComponent::ApplyChunkDamage(float Damage, int32 Item)
{
	if (EnsureCreated())
	{
		talus::Damage Native;
		Native.shape = TALUS_DAMAGE_CHUNK;
		Native.amount = Damage;
		Native.index = static_cast<uint32>(Item);
		Succeeded(Destructible.apply_damage(Native));
	}
}

void UTalusDestructibleMeshComponent::Repair(float Amount)
{
	Succeeded(Destructible.repair(Amount));
}

void UTalusDestructibleMeshComponent::ResetDestructible()
{
	Recreate();
}

int32 UTalusDestructibleMeshComponent::GetNumPieces() const
{
	return static_cast<int32>(Destructible.get_state()->pieces);
}
