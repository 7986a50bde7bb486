//! Events.

use super::args::*;
use super::guard::{call, read, write};
use crate::error::Status;
use crate::id::{BodyId, WorldId};
use crate::types::{Bool, Event, EventFilter, EventKind, EventQueue, ImpactCues};

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_event_filter_init(value: *mut EventFilter, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_impact_cues_init(value: *mut ImpactCues, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Turns a kind of event on or off. All start off. A host that turns on a gameplay kind must drain
/// it.
#[unsafe(no_mangle)]
pub extern "C" fn talus_events_subscribe(world: WorldId, kind: EventKind, wanted: Bool) -> Status {
    write(world, |w| w.events.subscribe(kind, wanted))
}

/// Takes up to `capacity` events from a queue, oldest first. The rest stay for the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_events_drain(
    world: WorldId,
    queue: EventQueue,
    events: *mut Event,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    write(world, |w| {
        let (mut events, count) =
            (records(events, capacity, stride, "events")?, out(count, "count")?);
        let drained = w.events.drain(queue, events.len())?;
        count.put(drained.enumerate().map(|(at, event)| events.set(at, &event)).count() as u32)
    })
}

/// Lists the places, in a drained batch, of the events that involve a body on either side. The body
/// need not exist any more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_events_find(
    events: *const Event,
    count: u32,
    stride: u32,
    body: BodyId,
    places: *mut u32,
    capacity: u32,
    place_stride: u32,
    found: *mut u32,
) -> Status {
    call(|| {
        let pairs = records(events, count, stride, "events")?
            .map_at_most(u32::MAX, |event| Ok([event.body, event.other_body]))?;
        let matches: Vec<u32> =
            (0..count).filter(|&at| pairs[at as usize].contains(&body)).collect();
        array(places, capacity, place_stride, "places")?.fill(&matches, out(found, "found")?)
    })
}

/// Reads the filter on a kind of event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_events_get_filter(
    world: WorldId,
    kind: EventKind,
    filter: *mut EventFilter,
) -> Status {
    read(world, |w| record_out(filter, "filter")?.put(w.events.filter(kind)?))
}

/// Sets the filter on hits, cues, breaks, crumbles, removals or trailing. Each world-wide stream
/// has its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_events_set_filter(
    world: WorldId,
    kind: EventKind,
    filter: *const EventFilter,
) -> Status {
    write(world, |w| w.events.set_filter(kind, record(filter, "filter", w.events.filter(kind)?)?))
}

/// Reads how hits become impact cues.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_events_get_impact_cues(
    world: WorldId,
    cues: *mut ImpactCues,
) -> Status {
    read(world, |w| record_out(cues, "cues")?.put(w.events.cues.settings))
}

/// Sets how hits become impact cues.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_events_set_impact_cues(
    world: WorldId,
    cues: *const ImpactCues,
) -> Status {
    write(world, |w| {
        let cues = record(cues, "cues", w.events.cues.settings)?;
        cues.validate()?;
        w.events.cues.settings = cues;
        Ok(())
    })
}
