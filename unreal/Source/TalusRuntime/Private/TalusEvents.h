#pragma once

#include "TalusNative.h"

class UTalusSubsystem;

namespace Talus
{
talus::Status SubscribeToEvents(talus::World World);

/** Empties the world's queues into delegates. Those may create and destroy whatever they like. */
void RaiseEvents(UTalusSubsystem& Subsystem);
}
