//! Skeletons made from a host's own bodies and joints.

use super::*;

fn bone(parent: u32, x: f32) -> SkeletonBone {
    SkeletonBone { parent, rest_pose: at(x, 0.0, 0.0), ..Default::default() }
}

fn create(sim: &Sim, bones: &[SkeletonBone], bodies: &[BodyId], made: *mut SkeletonId) -> Status {
    let (count, step) = (bones.len() as u32, stride(bones));
    unsafe { talus_skeleton_create(sim.id, bones.as_ptr(), count, step, bodies.as_ptr(), 8, made) }
}

/// A shoulder at the origin, and an arm along X whose hinge lets it drop by half a radian.
fn arm(sim: &Sim) -> ([SkeletonBone; 3], [BodyId; 3]) {
    let shoulder = sim.add(weighing(5.0, sphere(0.1)), Pose::default());
    let stretched = BodyDef { scale: v(0.6, 0.1, 0.1), ..weighing(2.0, cube()) };
    let arm = sim.add(stretched, at(0.7, 0.0, 0.0));
    let def = JointDef {
        kind: JOINT_HINGE,
        body: shoulder,
        other_body: arm,
        frame: pose(Vector::X * 0.2, Rotation::from_rotation_y(std::f32::consts::FRAC_PI_2)),
        match_frames: 1,
        ..Default::default()
    };
    let joint = get!(talus_joint_create(sim.id, &def));
    let limit =
        JointAxisDef { freedom: FREEDOM_LIMITED, lower: -0.5, upper: 0.5, ..Default::default() };
    ok!(talus_joint_set_axis(sim.id, joint, JOINT_AXIS_TURN_X, &limit));
    ok!(talus_body_set_ignored(sim.id, shoulder, arm, 1));
    ([bone(NO_INDEX, 0.0), bone(0, 0.2), bone(1, 1.2)], [shoulder, arm, BodyId::default()])
}

#[test]
fn its_ragdoll_has_the_masses_shapes_and_limits_after_that_world_is_gone() {
    let mut skeleton = SkeletonId::default();
    let workshop = Sim::new();
    let (bones, bodies) = arm(&workshop);
    ok!(create(&workshop, &bones, &bodies, &mut skeleton));
    drop(workshop);

    let (sim, root) = (Sim::new(), at(0.0, 5.0, 0.0));
    let def = RagdollDef { skeleton, mode: RAGDOLL_ANIMATED, pose: root, ..Default::default() };
    let id = get!(talus_ragdoll_create(sim.id, &def));
    let bodies = list!(talus_ragdoll_get_bodies(sim.id, id) -> BodyId);
    let doll = Doll { sim: &sim, id, bodies, rest: bones.map(|bone| bone.rest_pose).into() };
    let state = sim.state(doll.bodies[1]);
    assert_near!(state.mass, 2.0, 1e-5);
    assert_near!(Vector::from(state.inertia).max_element(), 2.0 * (0.36 + 0.01) / 12.0, 1e-4);
    assert_eq!(get!(talus_body_get_ignored(sim.id, doll.bodies[0], doll.bodies[1])), 1);

    doll.set(1, RagdollBoneDef::default());
    sim.run(3.0);
    let hand = point(doll.update(root, &doll.rest)[2].position);
    assert_near!(hand, Vector::new(0.2 + 0.5f32.cos(), -0.5f32.sin(), 0.0), 0.02);
    ok!(talus_skeleton_release(skeleton));
}

#[test]
fn bad_bones_and_bodies_are_refused_by_their_place() {
    let (sim, made) = (Sim::new(), &mut SkeletonId::default());
    let (bones, [shoulder, arm, none]) = arm(&sim);
    let (good, invalid) = ([shoulder, arm, none], STATUS_INVALID_ARGUMENT);
    refused!(create(&sim, &[bone(0, 0.0)], &good, made), invalid, "not an earlier bone");
    refused!(create(&sim, &[bone(NO_INDEX, f32::NAN)], &good, made), invalid, "bones[0]");
    refused!(create(&sim, &bones, &[arm, none, arm], made), invalid, "bodies[2] is also");
    refused!(create(&sim, &bones, &[none; 3], made), invalid, "no bone has a body");
    ok!(talus_body_destroy(sim.id, arm));
    refused!(create(&sim, &bones, &good, made), STATUS_STALE_HANDLE, "bodies[1]");
}
