// The library, and the conversions between its types and Unreal's.

#pragma once

#include "CoreMinimal.h"

THIRD_PARTY_INCLUDES_START
#include <talus.hpp>
THIRD_PARTY_INCLUDES_END

TALUSRUNTIME_API DECLARE_LOG_CATEGORY_EXTERN(LogTalus, Log, All);

namespace Talus
{
using namespace talus::unreal;

/** Logs a failure as an error, under the name of the object that made the call. */
TALUSRUNTIME_API bool Succeeded(const talus::Status& Status, const UObject* Caller);

/** Moves the library's warnings into Unreal's log. */
TALUSRUNTIME_API void ForwardLog();

/** The scale is dropped. */
inline talus::Pose ToPose(const FTransform& Transform)
{
	return to_pose(Transform.GetLocation(), Transform.GetRotation().GetNormalized());
}

inline FTransform FromPose(const talus::Pose& Pose)
{
	return FTransform(from_rotation<FQuat>(Pose.rotation).GetNormalized(), from_position<FVector>(Pose.position));
}

inline FTransform Unscaled(const FTransform& Transform)
{
	return FTransform(Transform.GetRotation(), Transform.GetLocation());
}
}
