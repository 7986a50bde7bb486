//! The filters of crumble, removal and trailing events, in both streams.

use super::kit::*;

/// The edge of each of two cubes in metres, their density, and their speed.
///
/// | | m³ | kg | kg·m/s |
/// |---|---|---|---|
/// | 0 | 2 | 4,800 | 14,400 |
/// | 1 | 16 | 1,600 | 8,000 |
/// | 2 | 0.25 | 600 | 18,000 |
const BLOCKS: [(f32, f32, f32); 3] = [(1.0, 2400.0, 3.0), (2.0, 100.0, 5.0), (0.5, 2400.0, 30.0)];

const KINDS: [EventKind; 5] =
    [EVENT_CRUMBLE, EVENT_WORLD_CRUMBLE, EVENT_REMOVAL, EVENT_WORLD_REMOVAL, EVENT_TRAILING];

/// The blocks that raise one kind of event while another, or the same, has a filter.
fn reported(kind: EventKind, filtered: EventKind, filter: EventFilter) -> Vec<u64> {
    let sim = Sim::weightless();
    sim.subscribe(&[kind]);
    ok!(talus_events_set_filter(sim.id, filtered, &filter));
    for ((edge, density, speed), user_data) in BLOCKS.into_iter().zip(0..) {
        let mut plan = Plan::grid([2, 1, 1], Vector::splat(edge));
        let parent = plan.cluster([0, 1], true);
        let def = DestructibleDef {
            user_data,
            pose: at(0.0, 10.0 * user_data as f32, 0.0),
            linear_velocity: v(speed, 0.0, 0.0),
            notify_trailing: 1,
            notify_world_crumble: 1,
            notify_world_removal: 1,
            ..def_of(plan.build())
        };
        let block = Thing::with(&sim, def).substance(0, |substance| substance.density = density);
        let any = DebrisFilter { conditions: DEBRIS_SMALL, max_size: 9.0, ..Default::default() };
        match kind {
            EVENT_CRUMBLE | EVENT_WORLD_CRUMBLE => block.hit(DAMAGE_CHUNK, parent as usize, 100.0),
            EVENT_TRAILING => {}
            _ => _ = block.filters(&[DebrisFilter { remove_at_once: 1, ..any }]),
        }
    }
    // One trailing interval.
    sim.steps(6);
    let events = [sim.events(), sim.cosmetic_events()].concat();
    let mut blocks: Vec<u64> = events.iter().map(|event| event.user_data).collect();
    blocks.sort_unstable();
    blocks
}

#[test]
fn each_field_of_a_filter_keeps_the_events_that_reach_it() {
    let none = EventFilter::default();
    let cases: [(EventFilter, &[u64]); 6] = [
        (none, &[0, 1, 2]),
        (EventFilter { min_mass: 2000.0, ..none }, &[0]),
        (EventFilter { min_volume: 3.0, ..none }, &[1]),
        (EventFilter { min_speed: 4.0, ..none }, &[1, 2]),
        (EventFilter { max_per_step: 2, ..none }, &[0, 2]),
        (EventFilter { min_volume: 1.0, max_per_step: 1, ..none }, &[0]),
    ];
    for kind in KINDS {
        for (filter, blocks) in cases {
            assert_eq!(reported(kind, kind, filter), blocks, "kind {kind}, {filter:?}");
        }
    }
}

#[test]
fn a_filter_leaves_the_other_kinds_alone() {
    let strict = EventFilter { min_mass: 1e9, ..EventFilter::default() };
    for kind in KINDS {
        for filtered in KINDS.into_iter().filter(|&other| other != kind) {
            assert_eq!(reported(kind, filtered, strict), [0, 1, 2], "{kind} under {filtered}");
        }
    }
}
