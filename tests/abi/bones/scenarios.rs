//! What users of other tools complain of, and hair in a world.

use std::f32::consts::{FRAC_PI_2, TAU};

use talus::types::destruction::*;

use super::kit::*;
use crate::destruction::kit::{Thing, blast, def_of, place, shattered};

/// Swings for two seconds, by moving the character or its bones. Gives the tip six times a second.
fn swung(rate: u32, moves_character: bool) -> (Vec<Vector>, f32, Puppet) {
    let mut hair = Parts::hair().build();
    let (mut tips, mut trail) = (Vec::new(), 0.0f32);
    for frame in 0..=2 * rate {
        let x = 0.3 * (TAU * frame as f32 / rate as f32).sin();
        match moves_character {
            true => hair.frame.pose = at(x, 0.0, 0.0),
            false => hair.poses.iter_mut().for_each(|pose| pose.position.x = x),
        }
        hair.update(1.0 / rate as f32);
        trail = trail.max(hair.sway());
        if frame % (rate / 6) == 0 {
            tips.push(hair.tip());
        }
    }
    (tips, trail, hair)
}

#[test]
fn a_swung_chain_moves_alike_at_any_frame_rate_and_trails_and_settles() {
    for moves_character in [true, false] {
        let runs = [30, 60, 144, 240].map(|rate| swung(rate, moves_character));
        for (tips, other) in runs.iter().flat_map(|a| runs.iter().map(move |b| (&a.0, &b.0))) {
            tips.iter().zip(other).for_each(|(&tip, &other)| assert_near!(tip, other, 0.01));
        }
        for (_, trail, mut hair) in runs {
            assert!(trail > 0.03, "{trail}");
            assert_near!(hair.run(4.0).sway(), 0.0, 1e-3);
        }
    }
}

fn skirt_with_thigh(hip: Vector) -> Puppet {
    let mut parts = Parts::skirt().each(|bone| bone.cone_limit = 30f32.to_radians());
    parts.bones.push(bone_at(NO_INDEX, hip));
    let (kind, offset) = (RIG_SHAPE_CAPSULE, v(0.0, -0.22, 0.0));
    let thigh = RigCollider { kind, bone: 48, offset, half_height: 0.22, ..Default::default() };
    parts.collider(RigCollider { radius: 0.07, ..thigh }).build()
}

#[test]
fn a_kicking_thigh_never_gets_through_a_skirt() {
    // Straight at a chain, between two, and from a hip to one side.
    for (heading, side) in [(0.0, 0.0), (TAU / 16.0, 0.0), (0.0, 0.05), (0.2, -0.05)] {
        for rate in [30, 60, 144] {
            let hip = vec3(side, -0.03, 0.0);
            let mut skirt = skirt_with_thigh(hip);
            skirt.run(0.5);
            for frame in 1..=rate {
                let angle = FRAC_PI_2 * (frame as f32 / rate as f32 / 0.15).min(1.0);
                let turn = Rotation::from_rotation_y(heading) * Rotation::from_rotation_x(-angle);
                skirt.poses[48].rotation = turn.into();
                skirt.update(1.0 / rate as f32);
                // In the thigh's frame it lies along -Y, and its front is +Z.
                let seen = |bone: usize| turn.inverse() * (skirt.local(bone) - hip);
                let case = format!("heading {heading}, side {side}, frame {frame} at {rate} Hz");
                for bone in (0..48).filter(|bone| bone % 6 != 0) {
                    let gap = seen(bone).distance(Vector::Y * seen(bone).y.clamp(-0.44, 0.0));
                    assert!(gap > 0.07 + RADIUS - 0.005, "bone {bone} is at {gap}: {case}");
                }
                // Each row of the three front chains must pass in front of the thigh.
                for (a, b) in (1..=5).flat_map(|row| [(42 + row, row), (row, 6 + row)]) {
                    let (a, b) = (seen(a), seen(b));
                    let crossing = a.lerp(b, a.x / (a.x - b.x));
                    assert!(a.x * b.x > 0.0 || crossing.z > 0.0, "{crossing} is behind: {case}");
                }
            }
            assert!(skirt.local(5).y > -0.1, "the hem rides on the thigh: {}", skirt.local(5));
        }
    }
}

#[test]
fn nothing_twitches_at_rest() {
    let sim = Sim::new();
    post(&sim, BodyDef::default());
    sim.add(fixed(cube()), at(0.0, -0.95, 0.0));
    let mut skirt = skirt_with_thigh(vec3(0.03, -0.03, 0.0));
    skirt.poses[48].rotation = Rotation::from_rotation_x(-1.2).into();
    for mut puppet in [skirt, Parts::hair().enter(&sim)] {
        puppet.run(6.0);
        for _ in 0..100 {
            let before: Vec<_> = puppet.points().collect();
            puppet.update(1.0 / 144.0);
            puppet.points().zip(before).for_each(|(now, before)| assert_near!(now, before, 1e-4));
        }
    }
}

#[test]
fn scale_does_not_change_the_motion() {
    let directions = |scale: f32| {
        let sim = Sim::with(WorldDef { gravity: v(0.0, -G * scale, 0.0), ..WorldDef::default() });
        sim.add(fixed(cuboid(0.5 * scale, scale, scale)), at(0.8 * scale, 0.0, 0.0));
        let mut hair = Parts::hair().enter(&sim);
        hair.frame.scale = scale;
        let mut all = Vec::new();
        hair.play(2.0, |hair, time| {
            all.extend((0..10).map(|bone| hair.local(bone + 1) - hair.local(bone)));
            hair.frame.pose = at(0.26 * scale * (TAU * time).sin(), 0.0, 0.0);
        });
        all
    };
    let (small, large) = (directions(1.0), directions(8.0));
    assert!(small.iter().any(|bone| bone.angle_between(Vector::NEG_Y) > 0.1));
    for (small, large) in small.into_iter().zip(large) {
        assert_near!(small.angle_between(large).to_degrees(), 0.0, 1.0);
    }
}

#[test]
fn a_spawn_or_a_teleport_gives_no_kick() {
    let mut hair = Parts::hair().each(|bone| bone.ignored_motion = 0.0).build();
    let far = pose(vec3(1500.0, 20.0, 0.0), Rotation::from_rotation_y(2.0));
    for (place, dt) in [(at(500.0, 0.0, 0.0), DT), (far, DT), (at(0.0, 0.0, 0.0), 100.0)] {
        hair.frame.pose = place;
        hair.update(dt);
        hair.play(0.5, |hair, _| assert_near!(hair.sway(), 0.0, 1e-4));
    }
    // A host may leave its character at zero and move the bones.
    hair.poses.iter_mut().for_each(|pose| pose.position.x = 1000.0);
    hair.update(DT);
    hair.play(0.5, |hair, _| assert_near!(hair.sway(), 0.0, 1e-3));
}

#[test]
fn a_runner_who_teleports_keeps_her_stride() {
    let run = |jump: f32| {
        let mut hair = Parts::hair().build();
        hair.play(1.1, |hair, time| {
            hair.frame.pose = at(5.0 * time, 0.0, if time > 1.0 { jump } else { 0.0 });
        });
        hair.tip()
    };
    assert!(run(0.0).x < -0.05);
    assert_near!(run(1000.0), run(0.0), 1e-4);
}

#[test]
fn hair_that_spawns_in_a_shape_starts_outside_and_is_not_thrown() {
    let sim = Sim::new();
    post(&sim, BodyDef::default());
    let mut hair = Parts::hair().enter(&sim);
    hair.update(DT);
    hair.play(1.0, |hair, _| assert!((-0.06..-0.0399).contains(&hair.tip().x), "{}", hair.tip()));
}

/// Walks along X, and returns the least `clearance` of any bone in any frame.
fn least_clearance(mut hair: Puppet, to: f32, clearance: impl Fn(Vector) -> f32) -> f32 {
    let mut least = f32::MAX;
    hair.frame.pose = at(-1.5, 0.0, 0.0);
    hair.update(DT);
    hair.play(3.0, |hair, time| {
        least = hair.points().map(&clearance).fold(least, f32::min);
        hair.frame.pose = at((time - 1.5).min(to), 0.0, 0.0);
    });
    for bone in 0..10 {
        assert_near!(hair.local(bone).distance(hair.local(bone + 1)), 0.05, 1e-3);
    }
    least
}

#[test]
fn hair_stays_outside_a_wall_a_ramp_a_height_field_and_a_skeletal_mesh() {
    let sim = Sim::new();
    sim.add(fixed(cuboid(0.5, 2.0, 2.0)), at(0.5, 0.0, 0.0));
    assert_near!(least_clearance(Parts::hair().enter(&sim), -0.01, |p| -p.x), RADIUS, 1e-3);

    let above_slope = |p: Vector| (p.y + 0.3 - 0.5 * p.x) / 1.25f32.sqrt();
    let corners = [(-2.0, -1.0), (2.0, 1.0), (2.0, -1.0)];
    let ramp = hull(corners.map(|(x, y)| [vec3(x, y, -1.0), vec3(x, y, 1.0)]).as_flattened());
    for (shape, ground) in [(ramp, 0), (hillside(0.5), 1)] {
        let sim = Sim::new();
        sim.add(fixed(shape), at(0.0, -0.3, 0.0));
        let hair = Parts::hair().enter(&sim).gathering(|def| def.ground = ground);
        assert_near!(least_clearance(hair, 0.0, above_slope), RADIUS, 1e-3);
    }

    let sim = Sim::new();
    let limb = sim.add(kinematic(sphere(0.2)), at(0.0, -0.4, 0.0));
    ok!(talus_body_mark_skeletal(sim.id, limb, 1));
    let hair = Parts::hair().enter(&sim).gathering(|def| def.skeletal = GATHER_SKELETAL_SHAPES);
    let outside_limb = |p: Vector| p.distance(vec3(0.0, -0.4, 0.0)) - 0.2;
    assert_near!(least_clearance(hair, -0.05, outside_limb), RADIUS, 1e-3);
}

#[test]
fn hair_stays_outside_a_ragdoll_or_its_box_when_asked_to() {
    use talus::ffi::query::single::talus_query_closest;
    use talus::types::query::{Hit, Probe, QueryFilter};

    let sim = Sim::weightless();
    let lying = pose(vec3(0.0, -0.45, -1.25), Rotation::from_rotation_x(FRAC_PI_2));
    let doll = crate::ragdoll::Doll::new(&sim, talus::types::ragdoll::RAGDOLL_SIMULATED, lying);
    let hair = |skeletal, owner| {
        let parts = Parts::hair().with(|def| (def.override_gravity, def.owner) = (1, owner));
        parts.enter(&sim).gathering(|def| {
            (def.skeletal, def.object_types) = (skeletal, 1 << CHANNEL_PHYSICS_BODY);
            // The Ragdoll preset ignores Pawn.
            (def.override_object_type, def.object_type) = (1, CHANNEL_WORLD_DYNAMIC);
        })
    };
    let gap = |point: Vector| {
        let probe =
            Probe { radius: 1e-3, pose: pose(point, Rotation::IDENTITY), ..Probe::default() };
        let (probe, mut hit) = (Probe { distance: 9.0, ..probe }, Hit::default());
        let (filter, none) = (QueryFilter { channel: 1, ..Default::default() }, std::ptr::null());
        ok!(talus_query_closest(
            sim.id, &probe, &filter, none, 0, 0, &mut hit, 1, hit.size, &mut 0
        ));
        hit.distance + probe.radius
    };
    let nobody = BodyId::default();
    assert!(least_clearance(hair(GATHER_SKELETAL_NONE, nobody), 0.0, gap) < 0.01);
    assert_near!(least_clearance(hair(GATHER_SKELETAL_SHAPES, nobody), 0.0, gap), RADIUS, 2e-3);
    assert_eq!(hair(GATHER_SKELETAL_BOX, nobody).run(DT).stats().shapes, 1);
    assert_eq!(hair(GATHER_SKELETAL_SHAPES, doll.bodies[2]).run(DT).stats().shapes, 0);
}

#[test]
fn hair_hangs_free_when_the_wall_breaks() {
    let sim = Sim::new();
    let asset = shattered(vec3(0.2, 0.2, 0.5), 12, 0, 3);
    let asset = crate::destruction::kit::anchored(asset, Vector::NEG_Y);
    let wall = Thing::with(&sim, DestructibleDef { pose: at(0.19, -0.5, 0.0), ..def_of(asset) });
    assert!(!Parts::hair().enter(&sim).gathering(|def| def.ground = 0).is_held());
    let mut hair = Parts::hair().enter(&sim);
    hair = hair.gathering(|def| (def.object_types, def.ground) = (1 << CHANNEL_DESTRUCTIBLE, 0));
    assert!(hair.is_held());
    assert!(hair.stats().shapes > 1, "each chunk is a shape");
    wall.damage(Damage { amount: 1e9, ..blast(place(0.19, -0.5, 0.0), 5.0) });
    hair.play(1.0, |_, _| sim.steps(1));
    assert!(!hair.is_held());
}
