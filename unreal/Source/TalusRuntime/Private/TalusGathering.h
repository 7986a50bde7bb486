// What bone chains and shared publishers both need to find the shapes around a character.

#pragma once

#include "CoreMinimal.h"
#include "Engine/EngineTypes.h"
#include "TalusNative.h"

class USceneComponent;
struct FTalusGatherSettings;

namespace Talus
{
talus::GatherDef GatherDefOf(const FTalusGatherSettings& Settings, ECollisionChannel OwnObjectType);

inline uint64 TagOf(FName Tag)
{
	return GetTypeHash(Tag);
}

/** The body that stands for a component's actor and all that are attached with it. It is null outside a game. */
talus::Body FindFamilyBody(const USceneComponent& Asker);

/** Asks a ground provider, and then Unreal's character movement. With no answer the library looks for itself. */
void ReportGround(const USceneComponent& Asker, const talus::Body& FamilyBody);
}
