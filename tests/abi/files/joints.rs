//! glTF joints: the authors' test scenes and samples, and the limits that those leave out.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};

use super::helpers::*;
use super::khronos_scenes::{sample, test_scene};

fn pose_of(sim: &Sim, body: BodyId) -> (Vector, Rotation) {
    (sim.position(body), sim.state(body).pose.rotation.into())
}

/// The moving body's pose after each step of 5 s.
fn path(number: u32) -> Option<Vec<(Vector, Rotation)>> {
    let (sim, moving) = test_scene("Joint", number)?;
    Some(Vec::from_iter((0..300).map(|_| {
        sim.steps(1);
        pose_of(&sim, moving[0])
    })))
}

fn widest_turn(path: &[(Vector, Rotation)]) -> f32 {
    path.iter().map(|(_, turn)| turn.angle_between(Rotation::IDENTITY)).fold(0.0, f32::max)
}

#[test]
fn a_fixed_joint_holds_still() {
    let Some(path) = path(0) else { return };
    path.iter().for_each(|&(position, _)| assert_near!(position, vec3(0.0, -1.0, 0.0), 2e-3));
    assert!(widest_turn(&path) < 2e-3);
}

#[test]
fn a_ball_and_three_hinges_swing_about_their_corner() {
    // Scene 3 turns its frames, so that their Y is the world's Z.
    for (number, axis) in
        [(1, None), (2, Some(Vector::X)), (3, Some(Vector::Z)), (4, Some(Vector::Z))]
    {
        let Some(path) = path(number) else { return };
        for &(position, turn) in &path {
            assert_near!(position + turn * Vector::splat(0.5), vec3(0.5, -0.5, 0.5), 5e-3);
            axis.into_iter().for_each(|axis| assert_near!(turn * axis, axis, 5e-3));
        }
        // From rest it swings as far past hanging straight as it began short of it.
        let start = if axis.is_some() { PI / 4.0 } else { 2f32.sqrt().atan() };
        assert_near!(widest_turn(&path), 2.0 * start, 0.1);
    }
}

#[test]
fn a_slider_runs_to_its_limit_or_to_the_box_if_they_collide() {
    let along = vec3(-FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0);
    for (number, end) in [(5, -2.0), (6, 1.0)] {
        let Some(path) = path(number) else { return };
        assert_near!(path[299].0, along * end, 0.01);
        path.iter().for_each(|&(_, turn)| assert_near!(turn * Vector::Y, along, 5e-3));
    }
}

#[test]
fn a_stiff_spring_keeps_its_ends_within_a_metre() {
    let Some(path) = path(7) else { return };
    let gaps = path.iter().map(|&(position, turn)| {
        (position + turn * Vector::splat(0.5)).distance(vec3(0.0, -0.5, 0.0))
    });
    assert_near!(gaps.fold(0.0, f32::max), 1.0, 0.01);
}

#[test]
fn an_offset_centre_of_mass_turns_a_wheel() {
    let Some(path) = path(8) else { return };
    path.iter().for_each(|&(position, turn)| {
        assert_near!(position + turn * Vector::X, vec3(2.0, 0.0, 0.0), 5e-3)
    });
    assert!(widest_turn(&path) > 0.85 * PI, "{}", widest_turn(&path));
}

#[test]
fn drives_reach_their_velocity_and_position() {
    let Some((sim, wheel)) = test_scene("Joint", 9) else { return };
    sim.run(8.0);
    // The drive's damping of 1/s works against the body's own of 0.05/s.
    assert_near!(sim.spin(wheel[0]), Vector::X * FRAC_PI_2 / 1.05, 0.01);
    assert_near!(sim.position(wheel[0]), Vector::X, 2e-3);
    let Some((sim, lift)) = test_scene("Joint", 10) else { return };
    sim.run(10.0);
    assert_near!(sim.position(lift[0]), vec3(0.0, 2.0 - G / 100.0, 0.0), 0.01);
}

/// How far the frames of a joint are outside its hard limits on moves, in metres.
fn opening(sim: &Sim, joint: JointId) -> f32 {
    let state: JointState = get!(talus_joint_get_state(sim.id, joint));
    let beyond = [0, 1, 2].map(|axis| {
        let def: JointAxisDef = get!(talus_joint_get_axis(sim.id, joint, axis));
        let value = Vector::from(state.moves)[axis as usize];
        let is_hard = def.freedom != FREEDOM_FREE && def.limit_stiffness == 0.0;
        if is_hard { value - value.clamp(def.lower, def.upper) } else { 0.0 }
    });
    Vector::from(beyond).length()
}

/// Of any joint, in half a minute.
fn widest_opening(name: &str) -> Option<f32> {
    let (sim, level) = sample(name)?;
    let joints = list!(talus_level_get_joints(sim.id, level) -> LevelJoint);
    assert!(!joints.is_empty());
    let each_step = (0..1800).map(|_| {
        sim.steps(1);
        joints.iter().map(|joint| opening(&sim, joint.joint)).fold(0.0, f32::max)
    });
    each_step.reduce(f32::max)
}

#[test]
fn no_joint_of_the_samples_opens_by_a_centimetre() {
    for name in ["JointTypes.glb", "WaterWheel.gltf", "Robot_skinned.gltf"] {
        let Some(gap) = widest_opening(name) else { return };
        assert!(gap < 0.01, "{name}: {gap} m");
    }
}

/// A ball that starts at the origin, held to the world there.
pub fn held(motion: Value, joint: Value) -> Value {
    let mut file = scene(json!([
        node(json!({}), json!({ "motion": motion, "collider": solid(1) })),
        node(json!({}), json!({ "joint": { "connectedNode": 0, "joint": 0 } })),
    ]));
    file["extensions"][PHYSICS]["physicsJoints"] = json!([joint]);
    file
}

#[test]
fn cones_and_radii_may_be_about_any_axes() {
    let limits = json!([{ "linearAxes": [0, 1], "max": 2 }, { "angularAxes": [0, 2], "max": 0.5 }]);
    let motion =
        json!({ "gravityFactor": 0, "linearVelocity": [1, 0, 1], "angularVelocity": [1, 0, 0] });
    let sim = Sim::new();
    let ball = load(&sim, &held(motion, json!({ "limits": limits })))[0];
    sim.run(4.0);
    let (position, turn) = pose_of(&sim, ball);
    assert_near!(position, vec3(2.0, 0.0, 4.0), 0.03);
    assert_near!((turn * Vector::Y).angle_between(Vector::Y), 0.5, 0.03);
}

#[test]
fn a_soft_limit_gives_as_a_spring() {
    let limit = json!({ "linearAxes": [1], "min": -1, "stiffness": 98, "damping": 20 });
    let sim = Sim::new();
    let ball = load(&sim, &held(json!({ "mass": 2 }), json!({ "limits": [limit] })))[0];
    sim.run(4.0);
    assert_near!(sim.position(ball).y, -1.2, 0.01);
}

#[test]
fn limits_and_drives_are_mirrored_in_a_left_handed_world() {
    let drive = |kind, axis| json!({ "type": kind, "mode": "acceleration", "axis": axis, "velocityTarget": 1, "damping": 50 });
    let limits = json!([
        { "linearAxes": [0], "min": -3, "max": 0.5 },
        { "angularAxes": [2], "min": -1, "max": 0.25 },
        { "angularAxes": [0, 1], "max": 0 },
    ]);
    let file = held(
        json!({ "gravityFactor": 0 }),
        json!({ "limits": limits, "drives": [drive("linear", 0), drive("angular", 2)] }),
    );
    for (sim, sign) in [(Sim::new(), 1.0), (left_handed(), -1.0)] {
        let ball = load(&sim, &file)[0];
        sim.run(2.0);
        let (position, turn) = pose_of(&sim, ball);
        assert_near!(position, Vector::X * 0.5 * sign, 0.01);
        assert_near!(turn.to_scaled_axis(), Vector::Z * 0.25 * sign, 0.01);
    }
}

#[test]
fn a_bad_joint_is_refused_by_its_node() {
    let cases = [
        (
            json!({ "limits": [{ "linearAxes": [0], "min": 1, "max": -1 }] }),
            "node 1: the limits are crossed",
        ),
        (json!({ "limits": [{ "linearAxes": [3], "max": 1 }] }), "node 1: a limit needs"),
        (json!({ "drives": [{ "type": "linear", "mode": "magic" }] }), "\"magic\""),
    ];
    for (joint, cause) in cases {
        let (sim, file, level) =
            (Sim::new(), held(json!({}), joint).to_string(), &mut LevelId::default());
        refused!(
            talus_level_load_bytes(
                sim.id,
                file.as_ptr(),
                file.len() as u64,
                std::ptr::null(),
                level
            ),
            STATUS_BAD_DATA,
            cause
        );
        assert_eq!(sim.stats().bodies, 0);
    }
}
