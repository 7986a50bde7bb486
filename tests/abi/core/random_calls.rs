//! Random sequences of calls: none may fault, a host that draws from the feed stays right, and a
//! restored world repeats itself.

use std::collections::BTreeMap;

use crate::support::*;

fn pick<T: Copy>(random: &mut Random, items: &[T]) -> T {
    items[random.below(items.len() as u32) as usize]
}

fn change(sim: &Sim, random: &mut Random, def: &mut BodyDef, shapes: &[ShapeId], other: BodyId) {
    let presets = ["Pawn", "Trigger", "NoCollision", "Debris", "Custom", "BlockAll"];
    match random.below(14) {
        0 => def.simulate ^= 1,
        1 => def.mobility ^= 1,
        2 => def.enabled = u32::from(random.below(4) > 0),
        3 => (def.parent, def.auto_weld) = (other, 1),
        4 => def.auto_weld ^= 1,
        5 => def.shape = pick(random, shapes),
        6 => def.scale = (random.direction() * 0.5 + Vector::ONE).into(),
        7 => def.preset = sim.preset(pick(random, &presets)),
        8 => def.dominance = random.below(4),
        9 => def.start_awake ^= 1,
        10 => def.ccd ^= 1,
        11 => def.notify_hit = random.below(3),
        12 => def.locked_axes = random.below(64),
        _ => def.always_create_physics_state ^= 1,
    }
}

fn call(sim: &Sim, random: &mut Random, shapes: &[ShapeId]) -> Status {
    let (world, bodies) = (sim.id, list!(talus_world_get_bodies(sim.id) -> BodyId));
    // The floor is first, and stays.
    let choices = if bodies.len() > 1 { &bodies[1..] } else { &[BodyId::default()] };
    let (body, other) = (pick(random, choices), pick(random, choices));
    let place = pose(
        random.direction() * 3.0 + Vector::Y * 3.0,
        Rotation::from_scaled_axis(random.direction()),
    );
    let push = Vec3::from(random.direction() * pick(random, &[1.0, 5.0, 100.0]));
    let mut def = dynamic(pick(random, shapes));
    unsafe {
        match random.below(23) {
            0..=2 => {
                (0..random.below(3)).for_each(|_| change(sim, random, &mut def, shapes, other));
                talus_body_create(world, &def, place, &mut BodyId::default())
            }
            3 => talus_body_destroy(world, body),
            4..=6 => {
                talus_body_get_def(world, body, &mut def);
                change(sim, random, &mut def, shapes, other);
                talus_body_set_def(world, body, &def)
            }
            7 => talus_body_teleport(world, body, place),
            8 => talus_body_set_targets(world, &body, 1, 8, &place, 40),
            9 => talus_body_set_velocity(world, body, push, push),
            10 => talus_body_apply_force_at(world, body, push, place.position),
            11 => pick(random, &[talus_body_sleep, talus_body_wake])(world, body),
            12 => talus_body_set_ignored(world, body, other, random.below(2)),
            13 => {
                let def = ColliderDef {
                    shape: def.shape,
                    offset: random.direction().into(),
                    ..Default::default()
                };
                talus_collider_create(world, body, &def, &mut ColliderId::default())
            }
            14 if bodies.len() > 1 => {
                let colliders = list!(talus_body_get_colliders(world, body) -> ColliderId);
                talus_collider_destroy(world, colliders.first().copied().unwrap_or_default())
            }
            16 | 17 => {
                let body = pick(random, &[body, body, BodyId::default()]);
                let (kind, collide, break_force) =
                    (random.below(7), random.below(2), pick(random, &[0.0, 50.0]));
                let def = JointDef {
                    kind,
                    collide,
                    break_force,
                    body,
                    other_body: other,
                    match_frames: 1,
                    ..Default::default()
                };
                let mut joint = JointId::default();
                talus_joint_create(world, &def, &mut joint);
                let limit_stiffness = pick(random, &[0.0, 100.0]);
                let limit = JointAxisDef {
                    freedom: 1,
                    lower: 0.2,
                    upper: 0.5,
                    limit_stiffness,
                    ..Default::default()
                };
                talus_joint_set_axis(world, joint, random.below(12), &limit)
            }
            15 => match random.below(8) {
                0 => talus_world_recenter(world, place.position),
                1 => talus_gravity_supply(world, &body, 1, 8, &push, 12),
                2 => {
                    let (kind, volume) = (random.below(4), random.below(3));
                    let def = GravityDef {
                        kind,
                        volume,
                        source: body,
                        volume_radius: 3.0,
                        ..Default::default()
                    };
                    talus_gravity_create(world, &def, &mut GravityId::default())
                }
                _ => {
                    let collision =
                        Collision { blocks: random.bits() & ALL_CHANNELS, ..Default::default() };
                    talus_preset_set_collision(world, sim.preset("Pawn"), &collision)
                }
            },
            _ => {
                sim.steps(pick(random, &[1, 1, 3, 30]));
                STATUS_OK
            }
        }
    }
}

#[test]
fn random_calls_never_fault_keep_the_feed_true_and_repeat_after_a_restore() {
    let shapes =
        [cube(), sphere(0.4), get!(talus_shape_create_capsule(0.2, 0.5)), ShapeId::default()];
    for seed in 0..40 {
        let (sim, mut random) = (Sim::new(), Random::new(seed));
        sim.floor();
        sim.subscribe(&(0..EVENT_KIND_COUNT).collect::<Vec<_>>());
        let mut drawn = BTreeMap::new();
        let mut run = |random: &mut Random| {
            for _ in 0..100 {
                assert_ne!(
                    call(&sim, random, &shapes),
                    STATUS_PANIC,
                    "seed {seed}: {}",
                    last_error()
                );
                drawn.extend(sim.moved().iter().map(|moved| (moved.body, moved.pose)));
                for body in list!(talus_world_get_bodies(sim.id) -> BodyId) {
                    let actual = sim.state(body).pose;
                    let shown = drawn.entry(body).or_insert(actual);
                    assert_near!(DVec3::from(shown.position), actual.position.into(), 1e-6);
                    assert_eq!(shown.rotation, actual.rotation);
                }
            }
            let events = sim.events();
            (sim.hash(), events.iter().map(|e| (e.kind, e.step, e.point)).collect::<Vec<_>>())
        };
        run(&mut random);
        let (snapshot, mut replay) = (sim.snapshot(), random.clone());
        let first = run(&mut random);
        sim.restore(&snapshot);
        sim.events();
        assert!(run(&mut replay) == first, "seed {seed}");
    }
}
