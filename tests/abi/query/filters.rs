//! Modes, filters and ignore lists.

use super::helpers::*;
use crate::support::*;

/// Cubes along X, 2 m apart: Overlap, Ignore, Overlap, Block, Overlap, Block.
fn row(sim: &Sim) -> [BodyId; 6] {
    let mut x = 0.0;
    [1, 0, 1, 2, 1, 2].map(|response| {
        x += 2.0;
        let body = sim.add(fixed(cube()), at(x, 0.0, 0.0));
        sim.respond(body, CHANNEL_VISIBILITY, response);
        body
    })
}

fn along_x() -> Ray {
    ray(Vector::ZERO, Vector::X)
}

fn by_types(object_types: u64) -> QueryFilter {
    QueryFilter { by: QUERY_BY_OBJECT_TYPES, object_types, ..in_mode(QUERY_MODE_MULTI) }
}

#[test]
fn each_mode_stops_where_it_should() {
    let sim = Sim::new();
    let [a, _, b, wall, c, last] = row(&sim);
    let probe = ball_probe(0.2, Vector::ZERO, Vector::X);
    for (mode, expected) in [
        (QUERY_MODE_SINGLE, vec![a]),
        (QUERY_MODE_FIRST_BLOCK, vec![wall]),
        (QUERY_MODE_MULTI, vec![a, b, wall]),
    ] {
        assert_eq!(bodies(&sim.ray_hits(along_x(), in_mode(mode))), expected);
        assert_eq!(bodies(&sim.search(talus_query_sweep, probe, in_mode(mode), &[])), expected);
    }
    let responses =
        sim.ray_hits(along_x(), in_mode(QUERY_MODE_MULTI)).into_iter().map(|hit| hit.response);
    assert!(responses.eq([RESPONSE_OVERLAP, RESPONSE_OVERLAP, RESPONSE_BLOCK]));
    let any = |mode, distance| sim.ray_hits(Ray { distance, ..along_x() }, in_mode(mode));
    let yes = [Hit { found: 1, ..Hit::default() }];
    assert_eq!((any(QUERY_MODE_ANY, 1.0), any(QUERY_MODE_ANY, 2.0)), (vec![], yes.to_vec()));
    assert_eq!(
        (any(QUERY_MODE_ANY_BLOCK, 7.0), any(QUERY_MODE_ANY_BLOCK, 8.0)),
        (vec![], yes.to_vec())
    );
    for search in [talus_query_overlap, talus_query_closest] {
        let find =
            |mode| bodies(&sim.search(search, Probe { radius: 50.0, ..probe }, in_mode(mode), &[]));
        let mut all = find(QUERY_MODE_MULTI);
        all.sort();
        assert_eq!((all, find(QUERY_MODE_FIRST_BLOCK)), (vec![a, b, wall, c, last], vec![wall]));
    }
}

#[test]
fn a_full_multi_buffer_keeps_the_block_and_reports_the_cut() {
    let sim = Sim::new();
    let [a, _, _, wall, ..] = row(&sim);
    let (filter, mut hits, mut count) = (in_mode(QUERY_MODE_MULTI), [Hit::default(); 6], 0);
    refused!(
        talus_query_ray(
            sim.id,
            &along_x(),
            &filter,
            null(),
            0,
            0,
            hits.as_mut_ptr(),
            2,
            HIT,
            &mut count
        ),
        STATUS_BUFFER_TOO_SMALL,
        "room for 2",
        "3 are needed"
    );
    assert_eq!((count, bodies(&hits[..2]), hits[1].omitted), (3, vec![a, wall], 1));
    let rays = [along_x(), Ray { distance: 2.0, ..along_x() }, ray(Vector::ZERO, Vector::Y)];
    ok!(talus_query_ray_batch(
        sim.id,
        rays.as_ptr(),
        3,
        stride(&rays),
        &filter,
        null(),
        0,
        0,
        hits.as_mut_ptr(),
        2,
        HIT
    ));
    assert_eq!(
        hits.map(|hit| (hit.found, hit.omitted)),
        [(1, 0), (1, 1), (1, 0), (0, 0), (0, 0), (0, 0)]
    );
    assert_eq!(bodies(&hits[..3]), [a, wall, a]);
}

#[test]
fn a_query_selects_by_channel_object_types_or_preset() {
    let sim = Sim::new();
    let place = |preset, x| sim.add_as(preset, fixed(cube()), at(x, 0.0, 0.0));
    let [trigger, ragdoll, pawn, wall] =
        [place("Trigger", 2.0), place("Ragdoll", 4.0), place("Pawn", 6.0), place("BlockAll", 8.0)];
    let found = |filter| bodies(&sim.ray_hits(along_x(), filter));
    let multi = in_mode(QUERY_MODE_MULTI);
    assert_eq!(found(multi), [trigger, pawn]);
    assert_eq!(found(QueryFilter { channel: CHANNEL_CAMERA, ..multi }), [trigger, ragdoll]);
    let types = 1 << CHANNEL_PHYSICS_BODY | 1 << CHANNEL_PAWN | 1 << CHANNEL_WORLD_STATIC;
    assert_eq!(found(by_types(types)), [ragdoll, pawn, wall]);
    assert_eq!(found(QueryFilter { mode: QUERY_MODE_SINGLE, ..by_types(types) }), [ragdoll]);
    let as_pawn = QueryFilter {
        by: QUERY_BY_OBJECT_TYPES_AND_CHANNEL,
        channel: CHANNEL_PAWN,
        ..by_types(types)
    };
    assert_eq!(found(as_pawn), [pawn]);
    let as_preset = |name| QueryFilter { by: QUERY_BY_PRESET, preset: sim.preset(name), ..multi };
    assert_eq!(found(as_preset("OverlapAll")), [trigger, ragdoll, pawn, wall]);
    sim.respond(ragdoll, CHANNEL_DESTRUCTIBLE, RESPONSE_OVERLAP);
    assert_eq!(found(as_preset("Debris")), [trigger, ragdoll, wall]);
}

#[test]
fn a_custom_trace_channel_takes_its_default_response() {
    let sim = Sim::new();
    let ragdoll = sim.add_as("Ragdoll", fixed(cube()), at(2.0, 0.0, 0.0));
    let wall = sim.add_as("BlockAll", fixed(cube()), at(4.0, 0.0, 0.0));
    let def = ChannelDef {
        kind: CHANNEL_KIND_TRACE,
        default_response: RESPONSE_IGNORE,
        ..Default::default()
    };
    ok!(talus_channel_set(sim.id, 20, c("Weapon").as_ptr(), &def));
    let weapon = QueryFilter { channel: 20, ..QueryFilter::default() };
    assert_eq!(bodies(&sim.ray_hits(along_x(), weapon)), [wall]);
    sim.respond(ragdoll, 20, RESPONSE_BLOCK);
    assert_eq!(bodies(&sim.ray_hits(along_x(), weapon)), [ragdoll]);
}

#[test]
fn only_enabled_bodies_with_query_collision_are_seen() {
    let sim = Sim::new();
    let body = sim.add(fixed(cube()), at(2.0, 0.0, 0.0));
    let filters = [
        QueryFilter::default(),
        by_types(ALL_CHANNELS),
        QueryFilter { only_body: body, ..Default::default() },
    ];
    let seen = || filters.map(|filter| sim.ray_hits(along_x(), filter).len());
    for (enabled, count) in [
        (COLLISION_NONE, 0),
        (COLLISION_QUERY_ONLY, 1),
        (COLLISION_PHYSICS_ONLY, 0),
        (COLLISION_QUERY_AND_PHYSICS, 1),
    ] {
        sim.set_collision_enabled(body, enabled);
        assert_eq!(seen(), [count; 3]);
    }
    sim.edit(body, |def| def.enabled = 0);
    assert_eq!(seen(), [0; 3]);
}

#[test]
fn a_mask_filter_skips_the_bodies_that_share_a_bit() {
    let sim = Sim::new();
    let team = |mask_filter, x| sim.add(BodyDef { mask_filter, ..fixed(cube()) }, at(x, 0.0, 0.0));
    let [red, blue, neither] = [team(0x01, 2.0), team(0x82, 4.0), team(0, 6.0)];
    let first = |mask_filter| {
        sim.ray_hits(along_x(), QueryFilter { mask_filter, ..Default::default() })[0].body
    };
    assert_eq!([0, 0x01, 0x81, 0x02].map(first), [red, blue, neither, red]);
    sim.edit(red, |def| def.mask_filter = 0x02);
    assert_eq!(first(0x02), neither);
}

#[test]
fn ignore_lists_skip_bodies_families_and_owners() {
    let sim = Sim::new();
    let place =
        |parent, owner, x| sim.add(BodyDef { parent, owner, ..kinematic(cube()) }, at(x, 0.0, 0.0));
    let none = BodyId::default();
    let root = place(none, 0, 2.0);
    let child = place(root, 5, 4.0);
    let [grandchild, stranger] = [place(child, 0, 6.0), place(none, 5, 8.0)];
    let found = |ignored: &[Ignore]| {
        bodies(&sim.search(talus_query_ray, along_x(), by_types(ALL_CHANNELS), ignored))
    };
    let blank = Ignore::default();
    assert_eq!(found(&[blank]), [root, child, grandchild, stranger]);
    assert_eq!(
        found(&[Ignore { body: stranger, ..blank }, Ignore { body: root, ..blank }]),
        [child, grandchild]
    );
    assert_eq!(found(&[Ignore { family: grandchild, ..blank }]), [stranger]);
    assert_eq!(found(&[Ignore { owner: 5, body: root, ..blank }]), [grandchild]);
    ok!(talus_body_destroy(sim.id, stranger));
    let successor = place(none, 0, 8.0);
    assert_eq!(found(&[Ignore { body: stranger, family: root, ..blank }]), [successor]);
}

#[test]
fn a_trace_chooses_between_simple_and_complex_collision() {
    let sim = Sim::new();
    let body = sim.add(BodyDef::default(), at(5.0, 0.0, 0.0));
    for (role, radius) in
        [(COLLIDER_ROLE_SIMPLE, 3.0), (COLLIDER_ROLE_COMPLEX, 2.0), (COLLIDER_ROLE_BOTH, 1.0)]
    {
        let def = ColliderDef { role, shape: sphere(radius), ..ColliderDef::default() };
        let _: ColliderId = get!(talus_collider_create(sim.id, body, &def));
    }
    let distances = |trace_complex| -> Vec<f32> {
        let filter = QueryFilter { trace_complex, ..by_types(ALL_CHANNELS) };
        sim.ray_hits(along_x(), filter).iter().map(|hit| hit.distance).collect()
    };
    assert_eq!([distances(0), distances(1)], [[2.0, 4.0], [3.0, 4.0]]);
}

#[test]
fn ties_fall_the_same_way_whatever_the_index_has_been_through() {
    let sim = Sim::weightless();
    let twins: Vec<_> = (0..40).map(|_| sim.add(kinematic(cube()), at(3.0, 0.0, 0.0))).collect();
    let winners = || {
        let probe = ball_probe(0.3, Vector::ZERO, Vector::X);
        let on_it = ball_probe(0.3, Vector::X * 3.0, Vector::X);
        let searches = [
            (talus_query_sweep as Search<Probe>, probe),
            (talus_query_closest, probe),
            (talus_query_overlap, on_it),
        ];
        searches.map(|(search, probe)| sim.search(search, probe, Default::default(), &[])[0].body)
    };
    assert_eq!(winners(), [twins[0]; 3]);
    for x in [90.0, 3.0] {
        twins
            .iter()
            .rev()
            .for_each(|&body| ok!(talus_body_teleport(sim.id, body, at(x, 0.0, 0.0))));
    }
    assert_eq!(winners(), [twins[0]; 3]);
    sim.restore(&sim.snapshot());
    assert_eq!(winners(), [twins[0]; 3]);
}
