#pragma once

#include "CoreMinimal.h"
#include "ReferenceSkeleton.h"

namespace Talus
{
/** Turns the poses of bones in their parents into poses in the component. */
inline TArray<FTransform> ToComponentSpace(const FReferenceSkeleton& Skeleton, TArray<FTransform> Poses)
{
	for (int32 Bone = 0; Bone < Poses.Num(); ++Bone)
	{
		if (const int32 Parent = Skeleton.GetParentIndex(Bone); Parent != INDEX_NONE)
		{
			Poses[Bone] = Poses[Bone] * Poses[Parent];
		}
	}
	return Poses;
}
}
