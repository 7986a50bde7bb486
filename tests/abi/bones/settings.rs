//! Each setting of a bone and of a rig changes an outcome.

use std::f32::consts::FRAC_PI_2;

use super::kit::*;

/// One bone of 0.5 m, with no stiffness.
fn pendulum(direction: Vector) -> Parts {
    Parts::default().chain(Vector::ZERO, direction * 0.5, 1).each(|bone| bone.stiffness = 0.0)
}

fn rests_toward(mut puppet: Puppet, direction: Vector) {
    assert_near!(puppet.run(8.0).tip(), direction.normalize() * 0.5, 1e-3);
}

#[test]
fn an_undamped_bone_has_the_period_of_a_pendulum_and_damping_slows_it() {
    let start = vec3(0.1, -1.0, 0.0).normalize();
    // The first frame starts it, and results are one substep behind.
    let quarter = FRAC_PI_2 * (0.5 / G).sqrt() + 2.0 * DT;
    let swing =
        |damping| pendulum(start).each(|it| it.damping = damping).build().run(quarter).tip();
    assert_near!(swing(0.0).x, 0.0, 2e-3);
    assert!(swing(0.1).x > 0.02);
}

#[test]
fn stiffness_holds_a_bone_up_as_a_spring_would_at_any_substep_rate() {
    for (stiffness, rate) in [(0.01, 60.0), (0.05, 60.0), (0.05, 240.0)] {
        let parts = pendulum(Vector::X).each(|bone| bone.stiffness = stiffness);
        let spring = stiffness / (1.0 - stiffness) * 3600.0 * 0.5;
        rests_toward(parts.with(|def| def.substep_rate = rate).build(), vec3(spring, -G, 0.0));
    }
}

#[test]
fn a_higher_substep_rate_trails_less() {
    let fallen = |rate| {
        let parts = pendulum(Vector::X).each(|bone| bone.damping = 0.0);
        let mut bone = parts.with(|def| (def.substep_rate, def.max_substeps) = (rate, 20)).build();
        bone.update(DT);
        -bone.run(0.1).tip().y
    };
    assert_near!(fallen(960.0), 0.5 * G * 0.01, 1e-3);
    assert!(fallen(60.0) < fallen(960.0) - 5e-3);
}

#[test]
fn ignored_motion_scales_the_air_that_a_runner_feels() {
    for ignored in [0.0, 0.8, 1.0] {
        let mut bone = pendulum(Vector::NEG_Y).each(|bone| bone.ignored_motion = ignored).build();
        bone.play(8.0, |bone, time| bone.frame.pose = at(2.0 * time, 0.0, 0.0));
        let drag = 0.1 * 60.0 * 2.0 * (1.0 - ignored);
        assert_near!(bone.tip(), vec3(-drag, -G, 0.0).normalize() * 0.5, 1e-3);
    }
}

#[test]
fn ripple_damping_keeps_a_long_chain_from_whipping() {
    let flutter = |parts: Parts| {
        let steady = vec3(-6.0, -G - 0.05 / 0.95 * 3600.0 * 0.05, 0.0).normalize() * 0.5;
        let mut farthest = 0.0f32;
        parts.build().play(2.0, |hair, time| {
            farthest = farthest.max(if time > 1.0 { hair.tip().distance(steady) } else { 0.0 });
            hair.frame.pose = at(5.0 * time, 0.0, 0.0);
        });
        farthest
    };
    assert_near!(flutter(Parts::hair()), 0.0, 0.01);
    assert!(flutter(Parts::hair().each(|bone| bone.ripple_damping = 0.0)) > 0.1);
}

#[test]
fn a_spin_flings_a_skirt_outward() {
    let hem = |speed: f32| {
        let mut parts = Parts::skirt().each(|bone| bone.ignored_motion = 0.0);
        parts.links.clear();
        let mut skirt = parts.build();
        let turn = |time: f32| pose(Vector::ZERO, Rotation::from_rotation_y(speed * time));
        skirt.play(2.0, |skirt, time| skirt.frame.pose = turn(time)).tip().with_y(0.0).length()
    };
    assert!(hem(10.0) > hem(0.0) + 0.1);
}

#[test]
fn a_cone_limits_the_swing() {
    let bone = pendulum(Vector::X).each(|bone| bone.cone_limit = 0.4).build();
    rests_toward(bone, vec3(0.4f32.cos(), -0.4f32.sin(), 0.0));
}

#[test]
fn gravity_comes_from_the_world_the_owner_or_the_rig() {
    let start = || pendulum(vec3(1.0, 1.0, 1.0).normalize());
    let sideways = |def: &mut RigDef| def.gravity = v(0.0, 0.0, 9.0);
    rests_toward(start().with(sideways).build(), Vector::Z);
    let pulled =
        start().each(|bone| (bone.gravity_scale, bone.acceleration) = (2.0, v(G, 0.0, 0.0)));
    rests_toward(pulled.build(), vec3(1.0, -2.0, 0.0));
    let mut turned = start().build();
    turned.frame.pose = pose(Vector::ZERO, Rotation::from_rotation_z(FRAC_PI_2));
    rests_toward(turned, Vector::NEG_X);

    let sim = Sim::new();
    let planet =
        GravityDef { kind: GRAVITY_SPHERE, pose: at(20.0, 0.0, 0.0), ..Default::default() };
    let gravity = get!(talus_gravity_create(sim.id, &GravityDef { volume: 0, ..planet }));
    let owner = sim.add(BodyDef { gravity, ..kinematic(ShapeId::default()) }, at(0.0, 0.0, 0.0));
    rests_toward(start().with(sideways).enter(&sim), Vector::NEG_Y);
    rests_toward(start().with(|def| def.owner = owner).enter(&sim), Vector::X);
    rests_toward(
        start().with(sideways).with(|def| def.override_gravity = 1).enter(&sim),
        Vector::Z,
    );
    let everywhere = GravityDef { volume: GRAVITY_VOLUME_EVERYWHERE, ..planet };
    let _: GravityId = get!(talus_gravity_create(sim.id, &everywhere));
    rests_toward(start().enter(&sim), Vector::X);
}

#[test]
fn wind_drags_by_the_damping_and_gusts_follow_their_seed() {
    let windy = |parts: Parts| {
        let mut bone = parts.build();
        bone.frame.wind = v(2.0, 0.0, 0.0);
        bone
    };
    for scale in [1.0, 0.25] {
        let steady = pendulum(Vector::NEG_Y).with(|def| def.gust_strength = 0.0);
        let bone = windy(steady.each(|bone| bone.wind_scale = scale));
        rests_toward(bone, vec3(0.1 * 60.0 * 2.0 * scale, -G, 0.0));
    }
    let gusted = |seed, frequency| {
        let def = |def: &mut RigDef| (def.wind_seed, def.gust_frequency) = (seed, frequency);
        windy(pendulum(Vector::NEG_Y).with(def)).run(3.0).tip()
    };
    assert_eq!(gusted(1, 1.0), gusted(1, 1.0));
    assert!(gusted(1, 1.0).distance(gusted(2, 1.0)) > 1e-3);
    assert!(gusted(1, 1.0).distance(gusted(1, 0.3)) > 1e-3);
}

#[test]
fn a_parent_points_at_its_only_child_and_a_tip_turns_the_last_bone() {
    let aim =
        |puppet: &Puppet, bone: usize| Rotation::from(puppet.results[bone].rotation) * Vector::X;
    let mut parts = pendulum(Vector::X).each(|bone| bone.cone_limit = 0.5);
    parts.bones.push(bone_at(1, vec3(0.6, 0.0, 0.0)));
    let mut plain = parts.build();
    let drooped = vec3(0.5f32.cos(), -0.5f32.sin(), 0.0);
    assert_near!(plain.run(5.0).local(2), drooped * 0.6, 1e-4);
    (0..3).for_each(|bone| assert_near!(aim(&plain, bone), drooped, 1e-4));

    let mut parts = pendulum(Vector::X);
    parts.bones[0].tip = v(0.1, 0.0, 0.0);
    assert_near!(aim(parts.build().run(5.0), 0), Vector::X, 1e-6);
    parts.bones.pop();
    assert_near!(aim(parts.build().run(5.0), 0), Vector::NEG_Y, 1e-3);
}

#[test]
fn a_chain_may_hang_from_a_bone_that_another_chain_carries() {
    let mut parts = pendulum(Vector::X);
    parts.bones.push(bone_at(1, vec3(0.5, 0.0, 0.1)));
    parts.bones.push(RigBone { simulated: 1, stiffness: 0.0, ..bone_at(2, vec3(0.7, 0.0, 0.1)) });
    assert_near!(parts.build().run(8.0).tip(), vec3(0.0, -0.7, 0.1), 1e-3);
}

#[test]
fn curves_run_from_root_to_tip_by_length() {
    let mut bones = Parts::hair().chain(Vector::X, Vector::Y, 1).each(|it| it.simulated = 0).bones;
    let curve = RigCurve { root: 0.0, quarter: 0.25, half: 0.5, three_quarters: 0.5, tip: 0.0 };
    let [damping, stiffness, ignored_motion, radius, cone_limit] = [curve; 5];
    let chain =
        RigChain { damping, stiffness, ignored_motion, radius, cone_limit, ..Default::default() };
    let step = stride(&bones);
    ok!(talus_rig_chain_apply(
        &RigChain { tip_length: 0.07, ..chain },
        bones.as_mut_ptr(),
        13,
        step
    ));
    for (bone, expected) in [(1, 0.1), (4, 0.4), (6, 0.5), (9, 0.2), (10, 0.0)] {
        let RigBone { damping, stiffness, ignored_motion, radius, cone_limit, .. } = bones[bone];
        for value in [damping, stiffness, ignored_motion, radius, cone_limit] {
            assert_near!(value, expected, 1e-5);
        }
    }
    assert_eq!(bones.iter().map(|bone| bone.simulated).sum::<u32>(), 10);
    assert_near!(Vector::from(bones[10].tip), Vector::NEG_Y * 0.07, 1e-6);
    assert_eq!(bones[9].tip, Vec3::default());
}

#[test]
fn links_keep_chains_within_their_range() {
    let gap = |push: f32, link: Option<RigLink>| {
        let mut parts = pendulum(Vector::NEG_Y).chain(Vector::X * 0.2, Vector::NEG_Y * 0.5, 1);
        parts.bones[3].stiffness = 0.0;
        (parts.bones[1].acceleration.x, parts.bones[3].acceleration.x) = (-push, push);
        parts.links.extend(link);
        let mut pair = parts.build();
        pair.run(5.0).local(3).x - pair.local(1).x
    };
    let link = RigLink { first: 1, second: 3, ..RigLink::default() };
    assert!(gap(3.0, None) > 0.45);
    assert_near!(gap(3.0, Some(link)), 0.2, 1e-3);
    assert_near!(gap(3.0, Some(RigLink { longest: 1.5, ..link })), 0.3, 1e-3);
    assert_near!(gap(-3.0, Some(link)), 0.1, 1e-3);
    assert_near!(gap(-3.0, Some(RigLink { shortest: 0.9, ..link })), 0.18, 1e-3);
}

#[test]
fn a_teleport_is_declared_or_told_by_speed() {
    let sway = |place: Pose, teleported, edit: fn(&mut RigDef)| {
        let parts = Parts::default().chain(Vector::X, Vector::NEG_Y * 0.05, 10);
        let mut hair = parts.with(edit).build();
        hair.run(0.1).frame = RigFrame { pose: place, teleported, ..hair.frame };
        hair.run(0.05).sway()
    };
    let (step, turn) = (at(0.5, 0.0, 0.0), pose(Vector::ZERO, Rotation::from_rotation_y(0.5)));
    assert!(sway(step, 0, |_| ()) > 0.02 && sway(turn, 0, |_| ()) > 0.02);
    assert_near!(sway(step, 1, |_| ()), 0.0, 1e-4);
    assert_near!(sway(step, 0, |def| def.teleport_speed = 20.0), 0.0, 1e-4);
    assert_near!(sway(turn, 0, |def| def.teleport_turn_speed = 20.0), 0.0, 1e-4);
}

#[test]
fn reset_starts_from_the_animation_and_warm_up_from_rest() {
    for (warm_up, start) in [(0.0, Vector::X), (5.0, Vector::NEG_Y)] {
        let mut bone = pendulum(Vector::X).with(|def| def.warm_up = warm_up).build();
        assert_near!(bone.run(DT).tip(), start * 0.5, 1e-3);
        bone.frame.wind = v(0.0, 0.0, 5.0);
        bone.run(1.0).frame.wind = Vec3::default();
        ok!(talus_rig_reset(bone.frame.rig));
        assert_near!(bone.run(DT).tip(), start * 0.5, 1e-3);
    }
}

#[test]
fn time_past_the_most_substeps_is_dropped() {
    let after_hitch = |most| {
        let mut bone = pendulum(Vector::X).with(|def| def.max_substeps = most).build();
        bone.run(DT).update(1.0);
        bone.tip()
    };
    for most in [3, 12] {
        let steady = pendulum(Vector::X).build().run((most + 1) as f32 * DT).tip();
        assert_near!(after_hitch(most), steady, 1e-5);
    }
}

#[test]
fn new_parts_keep_the_motion_and_a_copy_starts_afresh() {
    let mut bone = pendulum(Vector::X).build();
    let (rig, fallen) = (bone.frame.rig, bone.run(5.0).tip());
    let stiff = pendulum(Vector::X).each(|bone| bone.stiffness = 0.5).bones;
    let (links, colliders) = (std::ptr::null(), std::ptr::null());
    ok!(talus_rig_set_parts(rig, stiff.as_ptr(), 2, stride(&stiff), links, 0, 0, colliders, 0, 0));
    assert_near!(bone.run(DT).tip(), fallen, 1e-3);
    assert!(bone.run(2.0).sway() < 0.01);
    let mut copy = Puppet::of(get!(talus_rig_copy(rig)));
    assert_eq!(bones_of(copy.frame.rig), stiff);
    ok!(talus_rig_set_def(
        copy.frame.rig,
        &RigDef { gravity: Vec3::default(), ..Default::default() }
    ));
    assert_near!(copy.run(1.0).sway(), 0.0, 1e-6);
}
