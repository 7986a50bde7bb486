//! Overlap events, and the list of what a body overlaps.

use super::helpers::*;
use crate::support::*;

const BEGIN: EventKind = EVENT_OVERLAP_BEGIN;
const END: EventKind = EVENT_OVERLAP_END;

fn room(sim: &Sim) -> BodyId {
    sim.add_as(
        "Trigger",
        BodyDef { user_data: 99, ..fixed(cuboid(5.0, 5.0, 5.0)) },
        at(0.0, 0.0, 0.0),
    )
}

fn changes(sim: &Sim) -> Vec<(EventKind, EndReason)> {
    sim.events().iter().map(|event| (event.kind, event.reason)).collect()
}

const BEGUN: [(EventKind, EndReason); 1] = [(BEGIN, END_REASON_NONE)];
const FILTERED: [(EventKind, EndReason); 1] = [(END, END_REASON_FILTERED)];

#[test]
fn a_bullet_ignores_its_shooter_passes_a_camera_overlaps_a_pawn_and_hits_a_rock() {
    for ccd in [0, 1] {
        let sim = listening();
        sim.subscribe(&[EVENT_HIT]);
        let capsule = get!(talus_shape_create_capsule(0.3, 0.6));
        let shooter = sim.add_as("Pawn", kinematic(capsule), at(1.0, 0.0, 0.0));
        ok!(talus_channel_set(sim.id, 14, c("CameraRig").as_ptr(), &ChannelDef::default()));
        let camera = sim.add(kinematic(cuboid(0.2, 0.2, 0.2)), at(4.0, 0.0, 0.0));
        ok!(talus_body_set_collision(
            sim.id,
            camera,
            &Collision { channel: 14, ..Default::default() }
        ));
        let pawn = sim.add_as("Pawn", kinematic(capsule), at(7.0, 0.0, 0.0));
        let rock = sim.add(fixed(cuboid(1.0, 2.0, 2.0)), at(13.0, 0.0, 0.0));
        let def = BodyDef { notify_hit: NOTIFY_YES, ccd, ..weighing(0.01, sphere(0.01)) };
        let bullet = sim.throw(def, at(0.0, 0.0, 0.0), Vector::X * 300.0);
        sim.respond(bullet, CHANNEL_PAWN, RESPONSE_OVERLAP);
        sim.respond(bullet, 14, RESPONSE_IGNORE);
        ok!(talus_body_set_ignored(sim.id, bullet, shooter, 1));
        sim.run(0.5);
        assert_eq!(
            story(&sim),
            [(BEGIN, bullet, pawn), (END, bullet, pawn), (EVENT_HIT, bullet, rock)]
        );
        assert!(sim.position(bullet).x < 12.0);
    }
}

#[test]
fn bodies_that_are_destroyed_ignored_or_disabled_in_a_trigger_each_get_one_end() {
    let sim = listening();
    let trigger = room(&sim);
    let guests = [1, 2, 3].map(|user_data| {
        sim.add(BodyDef { user_data, ..dynamic(cube()) }, at(0.0, user_data as f32 * 1.2, 0.0))
    });
    sim.steps(2);
    assert_eq!(story(&sim), guests.map(|guest| (BEGIN, trigger, guest)));
    assert_eq!(sim.overlapping(trigger), guests);
    ok!(talus_body_destroy(sim.id, guests[0]));
    sim.respond(guests[1], CHANNEL_TRIGGER, RESPONSE_IGNORE);
    sim.edit(guests[2], |def| def.enabled = 0);
    sim.steps(2);
    let ends = sim.events();
    let told =
        ends.iter().map(|e| (e.kind, e.user_data, e.other_body, e.other_user_data, e.reason));
    let reasons = [END_REASON_DESTROYED, END_REASON_FILTERED, END_REASON_DISABLED];
    assert!(
        told.eq((0..3).map(|at| (END, 99, guests[at], at as u64 + 1, reasons[at]))),
        "{ends:?}"
    );
    assert_eq!(sim.overlapping(trigger), []);
}

#[test]
fn a_box_that_sleeps_turns_kinematic_and_turns_dynamic_in_a_trigger_begins_once() {
    let sim = Sim::new();
    sim.subscribe(&[BEGIN, END]);
    sim.floor();
    let trigger = room(&sim);
    let body = sim.add(dynamic(cube()), at(0.0, 7.0, 0.0));
    sim.run(4.0);
    assert!(sim.asleep(body));
    for simulate in [0, 1] {
        sim.edit(body, |def| def.simulate = simulate);
        sim.run(0.5);
    }
    assert_eq!(story(&sim), [(BEGIN, trigger, body)]);
}

#[test]
fn a_kinematic_pawn_fires_a_static_trigger_even_if_it_crosses_in_one_step() {
    let sim = listening();
    let gates =
        [6.0, 2.0].map(|x| sim.add_as("Trigger", fixed(cuboid(0.01, 2.0, 2.0)), at(x, 0.0, 0.0)));
    let pawn = sim.add_as("Pawn", kinematic(sphere(0.3)), at(0.0, 0.0, 0.0));
    let walk = |x: f32| {
        sim.target(pawn, at(x, 0.0, 0.0));
        sim.steps(2);
        story(&sim)
    };
    assert_eq!(walk(2.0), [(BEGIN, gates[1], pawn)]);
    assert_eq!(walk(9.0), [(END, gates[1], pawn), (BEGIN, gates[0], pawn), (END, gates[0], pawn)]);
    assert_eq!(
        walk(0.0).iter().map(|told| told.1).collect::<Vec<_>>(),
        [gates[0], gates[0], gates[1], gates[1]]
    );
    assert_eq!(
        walk(9.0).iter().map(|told| told.1).collect::<Vec<_>>(),
        [gates[1], gates[1], gates[0], gates[0]]
    );
    ok!(talus_body_teleport(sim.id, pawn, at(0.0, 0.0, 0.0)));
    sim.steps(1);
    assert_eq!(story(&sim), []);
}

#[test]
fn two_fast_bodies_overlap_only_if_they_cross_at_the_same_moment() {
    for (lag, events) in [(0.0, 2), (2.0, 0)] {
        let sim = listening();
        let def = BodyDef { preset: sim.preset("OverlapAllDynamic"), ..kinematic(sphere(0.1)) };
        sim.throw(def, at(-4.0, 0.0, 0.0), Vector::X * 480.0);
        sim.throw(def, at(0.0, 0.0, -3.0 - lag), Vector::Z * 360.0);
        sim.steps(3);
        assert_eq!(sim.events().len(), events);
    }
}

#[test]
fn a_swung_blade_overlaps_what_lies_on_its_arc() {
    for (reach, events) in [(1.9, 2), (2.2, 0)] {
        let sim = listening();
        let sword =
            sim.add_as("OverlapAllDynamic", kinematic(cuboid(2.0, 0.01, 0.01)), at(0.0, 0.0, 0.0));
        sim.add(
            fixed(sphere(0.03)),
            pose(Rotation::from_rotation_y(0.6) * Vector::X * reach, Rotation::IDENTITY),
        );
        sim.target(sword, pose(Vector::ZERO, Rotation::from_rotation_y(1.5)));
        sim.steps(1);
        assert_eq!(sim.events().len(), events);
    }
}

#[test]
fn a_trigger_of_any_shape_fires() {
    for (name, shape, place) in every_shape() {
        let sim = listening();
        let trigger = sim.add_as("Trigger", fixed(shape), place);
        let body = sim.add(kinematic(cube()), at(0.0, 1.51, 0.0));
        for (height, expected) in [
            (1.505, vec![]),
            (1.49, vec![(BEGIN, trigger, body)]),
            (1.51, vec![(END, trigger, body)]),
        ] {
            sim.target(body, at(0.0, height, 0.0));
            sim.steps(1);
            assert_eq!(story(&sim), expected, "{name}");
        }
    }
}

#[test]
fn a_trigger_reports_static_bodies_only_when_asked_to() {
    let sim = listening();
    let (trigger, floor) = (room(&sim), sim.floor());
    sim.steps(1);
    assert_eq!((story(&sim), sim.overlapping(floor)), (vec![], vec![]));
    sim.edit(trigger, |def| def.trigger_on_static = 1);
    assert_eq!(
        (story(&sim), sim.overlapping(floor)),
        (vec![(BEGIN, trigger, floor)], vec![trigger])
    );
    sim.edit(trigger, |def| def.trigger_on_static = 0);
    assert_eq!(changes(&sim), FILTERED);
    sim.edit(trigger, |def| def.preset = sim.preset("OverlapAll"));
    assert_eq!(changes(&sim), BEGUN);
}

#[test]
fn both_sides_must_generate_overlaps_and_either_must_ask() {
    let sim = listening();
    let trigger = room(&sim);
    let body =
        sim.add(BodyDef { notify_overlap: NOTIFY_NO, ..kinematic(cube()) }, at(0.0, 0.0, 0.0));
    assert_eq!(sim.events()[0].flags, EVENT_FLAG_BODY_ASKED);
    sim.edit(trigger, |def| def.notify_overlap = NOTIFY_NO);
    assert_eq!((changes(&sim), sim.overlapping(body)), (FILTERED.to_vec(), vec![trigger]));
    sim.edit(body, |def| def.notify_overlap = NOTIFY_YES);
    assert_eq!(story(&sim), [(BEGIN, body, trigger)]);
    for side in [body, trigger] {
        sim.edit(side, |def| def.generate_overlap_events = 0);
        assert_eq!((changes(&sim), sim.overlapping(body)), (FILTERED.to_vec(), vec![]));
        sim.edit(side, |def| def.generate_overlap_events = 1);
        assert_eq!(changes(&sim), BEGUN);
    }
}

#[test]
fn with_mutual_events_both_must_say_overlap() {
    let sim = listening();
    room(&sim);
    let body = sim.add(kinematic(cube()), at(0.0, 0.0, 0.0));
    assert_eq!(changes(&sim), BEGUN);
    sim.set_mutual_events(1);
    assert_eq!(changes(&sim), FILTERED);
    sim.respond(body, CHANNEL_TRIGGER, RESPONSE_OVERLAP);
    assert_eq!(changes(&sim), BEGUN);
}

#[test]
fn editing_a_preset_ignoring_a_pair_or_leaving_queries_ends_an_overlap_at_once() {
    let sim = listening();
    let (trigger, preset) = (room(&sim), sim.preset("Trigger"));
    let body = sim.add(dynamic(cube()), at(0.0, 0.0, 0.0));
    let collision: Collision = get!(talus_preset_get_collision(sim.id, preset));
    let switches: [&dyn Fn(u32); 3] = [
        &|on| {
            ok!(talus_preset_set_collision(
                sim.id,
                preset,
                &Collision { overlaps: ALL_CHANNELS * u64::from(on), ..collision }
            ))
        },
        &|on| ok!(talus_body_set_ignored(sim.id, body, trigger, 1 - on)),
        &|on| sim.set_collision_enabled(body, COLLISION_PHYSICS_ONLY + on),
    ];
    for switch in switches {
        assert_eq!(changes(&sim), BEGUN);
        switch(0);
        assert_eq!(changes(&sim), FILTERED);
        switch(1);
    }
}

#[test]
fn a_body_of_several_colliders_overlaps_once() {
    let sim = listening();
    room(&sim);
    let body = sim.add(kinematic(cube()), at(-7.0, 0.0, 0.0));
    let def =
        ColliderDef { shape: cube(), offset: v(1.0, 0.0, 0.0), user_data: 4, ..Default::default() };
    let nose: ColliderId = get!(talus_collider_create(sim.id, body, &def));
    sim.set_velocity(body, Vector::X * 14.0);
    sim.run(1.0);
    let told: Vec<_> = sim
        .events()
        .iter()
        .map(|e| {
            (e.kind, e.reason, e.other_collider, e.other_collider_user_data, e.other_shape_index)
        })
        .collect();
    assert_eq!(
        told,
        [(BEGIN, END_REASON_NONE, nose, 4, 1), (END, END_REASON_SEPARATED, nose, 4, 1)]
    );
}

#[test]
fn a_welded_body_overlaps_as_itself_and_never_its_own_weld() {
    let sim = listening();
    let root = sim.add(kinematic(cube()), at(0.0, 0.0, 0.0));
    let def = BodyDef { parent: root, auto_weld: 1, ..kinematic(cuboid(2.0, 0.2, 0.2)) };
    let aura = sim.add_as("OverlapAllDynamic", def, at(1.0, 0.0, 0.0));
    let post = sim.add(fixed(cube()), at(4.0, 0.0, 0.0));
    sim.target(root, at(1.0, 0.0, 0.0));
    sim.steps(1);
    assert_eq!(story(&sim), [(BEGIN, aura, post)]);
    sim.edit(root, |def| def.enabled = 0);
    assert_eq!(changes(&sim), [(END, END_REASON_DISABLED)]);
}

#[test]
fn a_restored_overlap_is_not_begun_again_and_ends_with_live_handles() {
    let sim = listening();
    room(&sim);
    sim.throw(dynamic(cube()), at(0.0, 0.0, 0.0), Vector::X * 10.0);
    let (saved, other) = (sim.snapshot(), listening());
    assert_eq!(changes(&sim), BEGUN);
    for world in [&sim, &other] {
        world.restore(&saved);
        ok!(talus_world_recenter(world.id, Position::new(50.0, 0.0, 0.0)));
        world.run(1.0);
        let both = list!(talus_world_get_bodies(world.id) -> BodyId);
        assert_eq!(story(world), [(END, both[0], both[1])]);
    }
}

#[test]
fn a_trigger_neither_wakes_nor_moves_what_it_passes_over() {
    let sim = listening();
    let sleeper = sim.add(BodyDef { start_awake: 0, ..dynamic(cube()) }, at(0.0, 0.0, 0.0));
    let def = BodyDef { preset: sim.preset("Trigger"), ..kinematic(cube()) };
    let trigger = sim.throw(def, at(-3.0, 0.0, 0.0), Vector::X * 6.0);
    sim.run(1.0);
    assert_eq!(story(&sim), [(BEGIN, trigger, sleeper), (END, trigger, sleeper)]);
    assert!(sim.asleep(sleeper) && sim.position(sleeper) == Vector::ZERO);
}
