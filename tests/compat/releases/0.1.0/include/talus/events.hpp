// From the drained queues to a listener.

#ifndef TALUS_EVENTS_HPP
#define TALUS_EVENTS_HPP

#include "calls.g.hpp"

namespace talus {

/// Gives a listener every waiting event, the gameplay queue's first. Only the kinds that
/// `World::events_subscribe` has turned on occur. The listener may call the world.
inline Status dispatch_events(TalusWorldId world, EventListener& listener) {
    const auto tell = [&](const Event& event) { listener.on_event(event); };
    const Status gameplay = World(world).events_drain_each(TALUS_EVENT_QUEUE_GAMEPLAY, tell);
    return gameplay ? World(world).events_drain_each(TALUS_EVENT_QUEUE_COSMETIC, tell) : gameplay;
}

} // namespace talus

#endif
