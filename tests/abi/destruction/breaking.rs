//! Pieces, their bodies, their events and the chunk feed.

use std::collections::BTreeMap;
use std::ptr::null;

use glam::Mat3;

use super::kit::*;

/// Mass, momentum, and angular momentum about the world's origin.
fn momenta(sim: &Sim, thing: Thing) -> (f32, Vector, Vector) {
    thing.pieces().iter().fold(
        (0.0, Vector::ZERO, Vector::ZERO),
        |(mass, linear, angular), piece| {
            let state = sim.state(piece.body);
            let axes = Mat3::from_quat(
                Rotation::from(state.pose.rotation) * Rotation::from(state.inertia_rotation),
            );
            let spin =
                axes * (Vector::from(state.inertia) * (axes.transpose() * sim.spin(piece.body)));
            let own = sim.velocity(piece.body) * state.mass;
            (
                mass + state.mass,
                linear + own,
                angular + spin + point(state.center_of_mass).cross(own),
            )
        },
    )
}

#[test]
fn a_split_in_free_fall_keeps_mass_momentum_and_angular_momentum() {
    let fall = |breaks: bool| {
        let sim = Sim::new();
        let def = DestructibleDef {
            pose: pose(vec3(1.0, 2.0, 3.0), Rotation::from_rotation_z(0.4)),
            linear_velocity: v(3.0, 1.0, -2.0),
            angular_velocity: v(1.0, 2.0, 3.0),
            ..def_of(shattered(vec3(2.0, 1.0, 0.5), 80, 0, 1))
        };
        let thing = Thing::with(&sim, def);
        if breaks {
            thing.damage(blast(place(2.0, 2.0, 3.0), 1.0));
        }
        sim.steps(1);
        assert_eq!(thing.state().pieces > 5, breaks);
        momenta(&sim, thing)
    };
    let (whole, split) = (fall(false), fall(true));
    assert_within(0.1, whole.0, 8.0 * DENSITY);
    assert_within(0.1, split.0, whole.0);
    assert_near!(split.1, whole.1, 1e-3 * whole.1.length());
    assert_near!(split.2, whole.2, 1e-3 * whole.2.length());
}

#[test]
fn what_is_cut_from_its_anchors_falls_and_is_reported() {
    let sim = Sim::new();
    sim.subscribe(&[EVENT_BREAK, EVENT_WORLD_BREAK]);
    let asset = Plan::cubes([5, 1, 1]).anchored(Vector::NEG_X);
    let beam = Thing::with(&sim, DestructibleDef { user_data: 42, ..def_of(asset) });
    let root = beam.body_of(0);
    assert_eq!(sim.state(root).motion, MOTION_STATIC);
    beam.hit(DAMAGE_BOND, bond_between(asset, 2, 3), 100.0);
    assert_eq!((beam.state().pieces, beam.state().splitting), (1, 1));
    sim.run(0.5);
    let [event] = sim.events()[..] else { panic!("one piece came off") };
    assert_eq!((event.body, event.destructible, event.user_data), (beam.body_of(4), beam.id, 42));
    assert_eq!((event.item, event.volume, event.mass), (3, 2.0, 2.0 * DENSITY));
    assert_near!(point(event.point), vec3(4.0, 0.5, 0.5), 1e-5);
    assert_eq!(beam.body_of(2), root);
    assert_eq!(sim.state(event.body).destructible, beam.id);
    assert!(sim.velocity(event.body).y < -2.0);
    assert!(sim.cosmetic_events().is_empty());

    beam.hit(DAMAGE_BOND, bond_between(asset, 0, NO_INDEX), 100.0);
    sim.steps(1);
    assert_eq!(sim.events().len(), 1);
    assert_eq!(sim.state(beam.body_of(0)).motion, MOTION_DYNAMIC);
    refused!(talus_body_destroy(sim.id, beam.body_of(0)), STATUS_INVALID_ARGUMENT, "piece");
}

#[test]
fn each_stream_of_events_is_joined_separately() {
    let mut plan = Plan::cubes([2, 1, 1]);
    plan.cluster(0..2, true);
    let quiet = DestructibleDef { asset: plan.build(), ..DestructibleDef::default() };
    let cases = [
        (DestructibleDef { notify_break: 1, ..quiet }, EVENT_BREAK, 2),
        (DestructibleDef { notify_crumble: 1, ..quiet }, EVENT_CRUMBLE, 1),
        (DestructibleDef { notify_removal: 1, ..quiet }, EVENT_REMOVAL, 2),
        (DestructibleDef { notify_world_break: 1, ..quiet }, EVENT_WORLD_BREAK, 2),
        (DestructibleDef { notify_world_crumble: 1, ..quiet }, EVENT_WORLD_CRUMBLE, 1),
        (DestructibleDef { notify_world_removal: 1, ..quiet }, EVENT_WORLD_REMOVAL, 2),
    ];
    for (def, kind, count) in cases {
        let sim = Sim::weightless();
        sim.subscribe(&cases.map(|(_, kind, _)| kind));
        let filter = DebrisFilter {
            conditions: DEBRIS_DEEP,
            depth: 1,
            remove_at_once: 1,
            ..Default::default()
        };
        Thing::with(&sim, def).filters(&[filter]).hit(DAMAGE_CHUNK, 2, 100.0);
        sim.steps(1);
        let kinds: Vec<_> =
            sim.events().iter().chain(&sim.cosmetic_events()).map(|e| e.kind).collect();
        assert_eq!(kinds, vec![kind; count]);
    }
}

#[test]
fn a_filter_keeps_the_breaks_of_large_pieces() {
    let sim = Sim::weightless();
    sim.subscribe(&[EVENT_BREAK]);
    ok!(talus_events_set_filter(
        sim.id,
        EVENT_BREAK,
        &EventFilter { min_volume: 1.5, ..Default::default() }
    ));
    let beam = Thing::new(&sim, Plan::cubes([9, 1, 1]).build());
    [0, 2].into_iter().for_each(|bond| beam.hit(DAMAGE_BOND, bond, 100.0));
    sim.steps(1);
    assert_eq!(sim.events().iter().map(|event| event.volume).collect::<Vec<_>>(), [2.0]);
}

#[test]
fn fast_pieces_leave_trails() {
    let trail = |notify_trailing, edit: fn(&mut DestructionSettings)| {
        let sim = Sim::weightless();
        sim.subscribe(&[EVENT_TRAILING]);
        set_destruction(&sim, edit);
        let def = def_of(Plan::cubes([1, 1, 1]).build());
        Thing::with(
            &sim,
            DestructibleDef { notify_trailing, linear_velocity: v(5.0, 0.0, 0.0), ..def },
        );
        sim.run(1.0);
        sim.cosmetic_events()
    };
    let events = trail(1, |_| ());
    assert_eq!(events.len(), 10);
    assert_near!(point(events[3].point), vec3(2.5, 0.5, 0.5), 1e-4);
    assert_eq!(trail(1, |settings| settings.trailing_interval = 0.25).len(), 4);
    assert_eq!(trail(1, |settings| settings.trailing_speed = 6.0).len(), 0);
    assert_eq!(trail(0, |_| ()).len(), 0);
}

#[test]
fn a_host_that_draws_from_the_feed_shows_every_part_exactly_once() {
    let sim = Sim::new();
    sim.floor();
    set_destruction(&sim, |settings| settings.max_splits_per_step = 9);
    let asset = anchored(shattered(vec3(2.0, 2.0, 0.4), 60, 4, 5), Vector::NEG_Y);
    let def =
        DestructibleDef { pose: at(0.0, 2.0, 0.0), scale: v(-1.5, 1.0, 1.0), ..def_of(asset) };
    let (wall, infos) = (Thing::with(&sim, def), chunk_infos(asset));
    let (mut shown, mut poses, mut random) = (BTreeMap::new(), BTreeMap::new(), Random::new(3));
    let mut last_drawn = BTreeMap::new();
    for step in 0..150 {
        for change in chunk_changes(&sim) {
            shown.insert(change.chunk, change);
        }
        poses.extend(sim.moved().iter().map(|moved| (moved.body, moved.pose)));
        for (leaf, info) in (0..).zip(&infos).filter(|(_, info)| info.children == 0) {
            let parent = |&at: &u32| Some(infos[at as usize].parent).filter(|&at| at != NO_INDEX);
            let path = std::iter::successors(Some(leaf), parent);
            let drawn: Vec<_> =
                path.filter_map(|at| shown.get(&at).filter(|state| state.visible == 1)).collect();
            let [state] = drawn[..] else { panic!("leaf {leaf} is drawn {} times", drawn.len()) };
            assert_eq!(state.body, wall.body_of(leaf));
            let Pose { position, rotation } = poses[&state.body];
            let local = Vector::from(state.offset)
                + Vector::from(state.scale) * Vector::from(info.centroid);
            let here = point(position) + Rotation::from(rotation) * local;
            let before = last_drawn.insert(leaf, here).filter(|_| step != 121);
            assert!(
                before.is_none_or(|before: Vector| before.distance(here) < 0.3),
                "leaf {leaf} jumped"
            );
        }
        if step == 120 {
            assert!(wall.state().pieces > 100);
            ok!(talus_destructible_reset(sim.id, wall.id, null()));
        } else if step % 4 == 0 {
            wall.damage(blast(
                place(random.between(-3.0, 3.0), random.between(0.0, 3.0), 0.0),
                1.0,
            ));
        }
        sim.steps(1);
    }
}

#[test]
fn a_compound_that_shrinks_to_one_chunk_on_the_ground_does_not_crash() {
    for seed in 0..12 {
        let sim = Sim::new();
        sim.floor();
        let def = DestructibleDef {
            pose: at(0.0, 0.3, 0.0),
            ..def_of(shattered(vec3(1.0, 0.3, 1.0), 6, 0, seed))
        };
        let slab = Thing::with(&sim, def);
        for chunk in 1..=6 {
            sim.steps(4);
            slab.hit(DAMAGE_CHUNK, chunk, 100.0);
        }
        sim.run(1.0);
        assert_eq!(slab.state().pieces, 6);
        assert!(
            slab.pieces().iter().all(|piece| point(sim.state(piece.body).center_of_mass).y > 0.0)
        );
    }
}

#[test]
fn the_split_budget_defers_and_never_drops() {
    let sim = Sim::weightless();
    set_destruction(&sim, |settings| settings.max_splits_per_step = 10);
    let wall = Thing::new(&sim, Plan::cubes([7, 5, 1]).anchored(Vector::NEG_Y));
    wall.damage(blast(place(0.0, 0.0, 0.0), 99.0));
    let counts = [0; 5].map(|_| (sim.steps(1), wall.state().pieces).1);
    assert_eq!(counts, [11, 21, 31, 35, 35]);
    assert!(wall.pieces().iter().all(|piece| piece.anchored == 0));
}

#[test]
fn an_instance_has_its_own_pose_and_scale() {
    let sim = Sim::weightless();
    let asset = Plan::cubes([2, 1, 1]).build();
    let turned = pose(vec3(10.0, 0.0, 0.0), Rotation::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let thing = Thing::with(
        &sim,
        DestructibleDef { pose: turned, scale: v(-2.0, 1.0, 3.0), ..def_of(asset) },
    );
    let state = sim.state(thing.body_of(0));
    assert_within(0.01, state.mass, 12.0 * DENSITY);
    assert_near!(point(state.center_of_mass), vec3(9.5, -2.0, 1.5), 1e-4);
    thing.damage(blast(place(9.5, -2.0, 1.5), 0.1));
    sim.steps(1);
    assert_near!(
        sim.position(thing.body_of(1)).distance(sim.position(thing.body_of(0))).min(2.0),
        2.0,
        0.5
    );
    assert_near!(point(sim.state(thing.body_of(1)).center_of_mass), vec3(9.5, -3.0, 1.5), 1e-4);
    assert_within(0.01, Thing::new(&sim, asset).state().mass, 2.0 * DENSITY);
}

#[test]
fn loose_pieces_take_their_own_preset_and_the_rest_of_the_template() {
    let sim = Sim::new();
    let def = DestructibleDef {
        loose_preset: sim.preset("Debris"),
        ..def_of(Plan::cubes([4, 1, 1]).build())
    };
    let beam = Thing::with_body(&sim, def, BodyDef { enable_gravity: 0, ..BodyDef::default() });
    let presets = || [0, 3].map(|chunk| sim.def(beam.body_of(chunk)).preset);
    beam.hit(DAMAGE_BOND, 2, 100.0);
    sim.steps(2);
    assert_eq!(presets(), ["Destructible", "Debris"].map(|name| sim.preset(name)));
    assert_eq!(sim.velocity(beam.body_of(3)), Vector::ZERO);
    beam.hit(DAMAGE_BOND, 1, 100.0);
    sim.steps(1);
    assert_eq!(presets(), [sim.preset("Debris"); 2]);
    let mut id = DestructibleId::default();
    refused!(
        talus_destructible_create(sim.id, &def, &fixed(cube()), &mut id),
        STATUS_INVALID_ARGUMENT,
        "body: shape"
    );
}

#[test]
fn repair_closes_cracks_and_reset_brings_everything_back() {
    let sim = Sim::weightless();
    let asset = Plan::cubes([3, 2, 1]).anchored(Vector::NEG_Y);
    let wall = Thing::new(&sim, asset);
    let (crack, dent) = (bond_between(asset, 0, 1), bond_between(asset, 0, 3));
    wall.hit(DAMAGE_BOND, crack, 100.0);
    wall.hit(DAMAGE_BOND, dent, 30.0);
    wall.hit(DAMAGE_CHUNK, 5, 100.0);
    sim.steps(1);
    ok!(talus_destructible_repair(sim.id, wall.id, 0.5));
    assert_eq!((wall.health()[crack], wall.health()[dent]), (0.5, 1.0));
    assert_eq!((wall.state().broken_bonds, wall.state().pieces), (2, 2));

    ok!(talus_destructible_reset(sim.id, wall.id, &at(0.0, 7.0, 0.0)));
    assert_eq!((wall.state().broken_bonds, wall.state().pieces, sim.stats().bodies), (0, 1, 1));
    assert_eq!(sim.position(wall.body_of(5)), vec3(0.0, 7.0, 0.0));
    ok!(talus_destructible_destroy(sim.id, wall.id));
    assert_eq!((sim.stats().bodies, chunk_changes(&sim).len()), (0, 0));
    refused!(talus_destructible_repair(sim.id, wall.id, 1.0), STATUS_STALE_HANDLE);
}

fn collapsing() -> (Sim, Thing) {
    let sim = Sim::new();
    sim.floor();
    sim.subscribe(&[EVENT_BREAK, EVENT_REMOVAL]);
    let asset = anchored(shattered(vec3(1.5, 3.0, 0.5), 70, 2, 2), Vector::NEG_Y);
    let filter =
        DebrisFilter { conditions: DEBRIS_DEEP, depth: 2, lifetime_max: 1.0, ..Default::default() };
    let tower = Thing::with(&sim, DestructibleDef { pose: at(0.0, 3.0, 0.0), ..def_of(asset) });
    tower
        .stress(2e5, |stress| stress.bond_iterations = 900)
        .impact(|impact| impact.enabled = 1)
        .filters(&[filter]);
    tower.damage(Damage { push: 6.0, ..blast(place(-0.8, 0.5, 0.0), 1.6) });
    sim.steps(20);
    sim.events();
    (sim, tower)
}

#[test]
fn a_checkpoint_in_the_middle_of_a_collapse_replays_the_same() {
    let (sim, tower) = collapsing();
    let (checkpoint, chunks) = (sim.checkpoint(), tower.chunks());
    let first = rewind::story(&sim, 270, 0);
    let is_new = |body: &BodyId| chunks.iter().all(|chunk| chunk.body != *body);
    let abandoned = tower.pieces().iter().map(|piece| piece.body).find(is_new).unwrap();
    chunk_changes(&sim);
    sim.rewind(checkpoint);
    assert_eq!((chunk_changes(&sim), tower.chunks()), (chunks.clone(), chunks));
    assert_eq!(rewind::story(&sim, 270, EVENT_FLAG_RERUN), first);
    refused!(talus_body_wake(sim.id, abandoned), STATUS_STALE_HANDLE);
}

#[test]
fn a_snapshot_in_the_middle_of_a_collapse_replays_the_same_anywhere() {
    let (sim, tower) = collapsing();
    let (snapshot, before) = (sim.snapshot(), sim.hash());
    let rest = |sim: &Sim| {
        sim.steps(120);
        let events = sim.events();
        (sim.hash(), events.iter().map(|e| (e.step, e.kind, e.item, e.point)).collect::<Vec<_>>())
    };
    let first = rest(&sim);
    assert!(first.1.len() > 20);
    chunk_changes(&sim);
    sim.restore(&snapshot);
    assert_eq!((sim.hash(), chunk_changes(&sim)), (before, tower.chunks()));
    assert_eq!(rest(&sim), first);

    let other = Sim::with(WorldDef { threads: 2, ..WorldDef::default() });
    other.subscribe(&[EVENT_BREAK, EVENT_REMOVAL]);
    other.restore(&snapshot);
    let shown = chunk_changes(&other).into_iter().find(|state| state.visible == 1).unwrap();
    assert_eq!(other.state(shown.body).destructible, shown.destructible);
    assert_eq!(rest(&other), first);
}

#[test]
fn the_hash_sees_damage_that_moved_nothing() {
    let sim = Sim::weightless();
    let beam = Thing::new(&sim, Plan::cubes([2, 1, 1]).build());
    let before = sim.hash();
    beam.hit(DAMAGE_BOND, 0, 1.0);
    assert_ne!(sim.hash(), before);
}
