#pragma once

#include "CoreMinimal.h"
#include "TalusNative.h"

class UBodySetup;
class ULandscapeHeightfieldCollisionComponent;
class UPhysicalMaterial;

/** A shape, and where it is in its component's frame. The component's scale has been applied. */
struct FTalusShape
{
	talus::Shared<talus::Shape> Shape;
	FTransform Placement;
	TalusColliderRole Role = TALUS_COLLIDER_ROLE_BOTH;
};

/** Unreal's collision geometry and physical materials as Talus's. What is costly to make is made once. */
class FTalusShapes
{
public:
	/** Null for null. */
	talus::Material MaterialOf(UPhysicalMaterial* Material);
	UPhysicalMaterial* FindMaterial(TalusMaterialId Material) const;

	TArray<FTalusShape> ShapesOf(UBodySetup& Setup, const FVector& Scale);
	TArray<FTalusShape> ShapesOf(const ULandscapeHeightfieldCollisionComponent& Landscape);

	/** The frame is the component's in the body's, with no scale. A role in the def overrules the shapes' own. */
	static void Attach(talus::Body Body, const TArray<FTalusShape>& Shapes, const FTransform& Frame,
		const talus::ColliderDef& Def, const UObject* Caller);

	/** Forgets what has been garbage collected. */
	void Prune();

private:
	struct FCooked
	{
		FGuid Guid;
		TArray<talus::Shared<talus::Shape>> Hulls;
		TArray<talus::Shared<talus::Shape>> Meshes;
	};

	const FCooked& CookedOf(UBodySetup& Setup, bool bWithMeshes);
	static TArray<talus::Shared<talus::Shape>> MeshesOf(const UBodySetup& Setup);

	TMap<TWeakObjectPtr<UPhysicalMaterial>, talus::Shared<talus::Material>> Materials;
	TMap<TWeakObjectPtr<UBodySetup>, FCooked> Cooked;
};

namespace Talus
{
/** Removes the entries of a map whose keys are weak pointers to objects that have gone. */
template <typename MapType> void RemoveStaleKeys(MapType& Map)
{
	for (auto It = Map.CreateIterator(); It; ++It)
	{
		if (!It.Key().IsValid())
		{
			It.RemoveCurrent();
		}
	}
}
}
