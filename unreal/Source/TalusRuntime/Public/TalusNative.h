// The library, and the conversions between its types and Unreal's.

#pragma once

#include "CoreMinimal.h"

THIRD_PARTY_INCLUDES_START
#include <talus.h>
THIRD_PARTY_INCLUDES_END

namespace Talus
{
/** Without it, the plugin says so once and does nothing. */
TALUSRUNTIME_API bool HasLibrary();
}

// Only Windows starts without the library, and there a call into it crashes. So each call from here on, and with them
// all of talus.hpp, fails as any other may: with a status, and its outputs untouched.
#if PLATFORM_WINDOWS
template <typename... ParameterTypes> TalusStatus TalusRefuse(ParameterTypes...)
{
	return TALUS_STATUS_SYSTEM;
}

template <typename... ParameterTypes> auto TalusIfLoaded(TalusStatus (*Function)(ParameterTypes...))
{
	decltype(Function) Refuse = &TalusRefuse<ParameterTypes...>;
	return Talus::HasLibrary() ? Function : Refuse;
}

template <typename DefType> DefType TalusDefIfLoaded(DefType (*Defaults)())
{
	return Talus::HasLibrary() ? Defaults() : DefType{};
}

inline uint32_t TalusVersionIfLoaded()
{
	return Talus::HasLibrary() ? talus_abi_version() : 0;
}

inline const char* TalusErrorIfLoaded()
{
	return Talus::HasLibrary() ? talus_last_error() : "the library is not loaded";
}

#define talus_abi_version() TalusVersionIfLoaded()
#define talus_last_error() TalusErrorIfLoaded()
#include "TalusGuards.g.h"
#endif

THIRD_PARTY_INCLUDES_START
#include <talus.hpp>
THIRD_PARTY_INCLUDES_END

TALUSRUNTIME_API DECLARE_LOG_CATEGORY_EXTERN(LogTalus, Log, All);

namespace Talus
{
using namespace talus::unreal;

/** Logs a failure as an error, under the name of the object that made the call. With no library it is silent. */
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

/** A frame's time, within what the library takes for a step. */
inline float AsStep(float DeltaTime)
{
	return FMath::Clamp(DeltaTime, 0.001f, 0.25f);
}

inline FTransform Unscaled(const FTransform& Transform)
{
	return FTransform(Transform.GetRotation(), Transform.GetLocation());
}
}
