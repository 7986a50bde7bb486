//! Local, shared and auto sources.

use super::kit::*;

const TAG: u64 = 5;

fn family() -> (Sim, BodyId) {
    let sim = Sim::new();
    post(&sim, BodyDef::default());
    let top = owner(&sim, BodyId::default());
    (sim, top)
}

fn member(sim: &Sim, top: BodyId, source: GatherSource) -> Puppet {
    let owner = owner(sim, top);
    Parts::hair().with(|def| (def.owner, def.source, def.tag) = (owner, source, TAG)).enter(sim)
}

fn publisher(sim: &Sim, def: GatherDef, owner: BodyId, tag: u64) -> GathererId {
    let gatherer = gatherer(sim, def, owner);
    ok!(talus_gatherer_publish(sim.id, gatherer, tag));
    gatherer
}

/// Settings under which the post is not gathered.
fn blind() -> GatherDef {
    GatherDef { object_types: 1 << CHANNEL_VEHICLE, ..groundless() }
}

#[test]
fn each_source_with_no_publisher_and_with_one_whose_settings_hold() {
    for (source, alone, when_blind) in [
        (GATHER_SOURCE_LOCAL, true, true),
        (GATHER_SOURCE_SHARED, false, false),
        (GATHER_SOURCE_AUTO, true, false),
    ] {
        let (sim, top) = family();
        let mut hair = member(&sim, top, source);
        assert_eq!(hair.is_held(), alone);
        let publisher = publisher(&sim, blind(), top, TAG);
        assert_eq!(hair.is_held(), when_blind);
        assert_eq!(hair.stats().shared == 1, source != GATHER_SOURCE_LOCAL);
        ok!(talus_gatherer_set_def(publisher, &groundless()));
        hair.play(0.5, |_, _| refresh(&sim, publisher));
        assert!(hair.is_held());
        ok!(talus_gatherer_destroy(publisher));
        assert_eq!(hair.is_held(), alone);
    }
}

#[test]
fn a_family_gathers_and_traces_once() {
    let (sim, top) = family();
    let publisher = publisher(&sim, GatherDef::default(), owner(&sim, top), TAG);
    let mut rigs = [1, 2, 1].map(|source| member(&sim, top, source));
    for _ in 0..59 {
        refresh(&sim, publisher);
        rigs.iter_mut().for_each(|rig| rig.update(DT));
    }
    let stats: GatherStats = get!(talus_gatherer_get_stats(publisher));
    assert_eq!((stats.gathers, stats.ground_traces), (5, 60));
    for mut rig in rigs {
        assert!(rig.is_held());
        assert_eq!((rig.stats().gathers, rig.stats().ground_traces, rig.stats().shapes), (0, 0, 1));
    }
}

#[test]
fn another_tag_or_family_is_not_shared_until_it_joins() {
    let (sim, top) = family();
    let stranger = owner(&sim, BodyId::default());
    publisher(&sim, groundless(), top, TAG + 1);
    let publisher = publisher(&sim, groundless(), stranger, TAG);
    let mut hair = member(&sim, top, GATHER_SOURCE_SHARED);
    assert!(!hair.is_held());
    sim.edit(stranger, |def| def.parent = top);
    refresh(&sim, publisher);
    assert!(hair.is_held());
    ok!(talus_body_destroy(sim.id, stranger));
    refresh(&sim, publisher);
    assert!(!hair.is_held());
}

#[test]
fn of_two_publishers_the_first_wins_with_a_warning() {
    let (sim, top) = family();
    let first = publisher(&sim, blind(), top, TAG);
    publisher(&sim, groundless(), top, TAG);
    assert!(logged("two publishers in one family have the tag 5"));
    let mut hair = member(&sim, top, GATHER_SOURCE_SHARED);
    assert!(!hair.is_held());
    ok!(talus_gatherer_unpublish(sim.id, first));
    assert!(hair.is_held());
}
