#pragma once

#include "TalusNative.h"

class FTalusShapes;
class UPhysicsAsset;
class USkeletalMeshComponent;

namespace Talus
{
/** A skeleton with every bone of a mesh, at the mesh's scale. It is null after an error, which has been logged. */
talus::Shared<talus::Skeleton> MakeSkeleton(
	const UPhysicsAsset& Asset, const USkeletalMeshComponent& Mesh, FTalusShapes& Shapes);
}
