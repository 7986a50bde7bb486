#pragma once

#include "CoreMinimal.h"
#include "TalusNative.h"

namespace Talus
{
/** A joint's frame, turned so that the library's joint axes X, Y and Z are Unreal's of the same names. */
inline talus::Pose ToJointFrame(const FTransform& Frame)
{
	return ToPose(FTransform(Frame.GetRotation() * FQuat(-0.5, -0.5, -0.5, 0.5), Frame.GetLocation()));
}
}
