//! The test scenes and samples of the glTF physics extensions, against what their authors state.

use std::path::Path;
use std::ptr::null;

use super::helpers::*;

fn open(path: &Path, sim: &Sim) -> LevelId {
    get!(talus_level_load(sim.id, c_path(path).as_ptr(), null()))
}

/// The world, and the bodies that have a motion.
pub fn test_scene(group: &str, number: u32) -> Option<(Sim, Vec<BodyId>)> {
    let name =
        format!("gltf-physics/tests/RigidBodies_{group}/RigidBodies_{group}_{number:02}.gltf");
    let (path, sim) = (corpus()?.join(name), Sim::new());
    let moving =
        members(&sim, open(&path, &sim)).into_iter().filter(|member| member.has_motion == 1);
    let moving = moving.map(|member| member.body).collect();
    Some((sim, moving))
}

pub fn sample(name: &str) -> Option<(Sim, LevelId)> {
    let (path, sim) = (corpus()?.join("gltf-physics/samples").join(name), Sim::new());
    let level = open(&path, &sim);
    Some((sim, level))
}

fn named(sim: &Sim, level: LevelId, name: &str) -> BodyId {
    get!(talus_level_find_body(sim.id, level, c(name).as_ptr()))
}

fn rotation(sim: &Sim, body: BodyId) -> Rotation {
    sim.state(body).pose.rotation.into()
}

#[test]
fn every_kind_of_shape_rests_on_every_other() {
    let mut faults = Vec::new();
    for number in 0..36 {
        let Some((sim, moving)) = test_scene("ColliderTypeMatrix", number) else { return };
        let mut lowest = f32::MAX;
        for _ in 0..20 {
            sim.run(0.5);
            lowest = lowest.min(sim.position(moving[0]).y);
        }
        let (end, speed) = (sim.position(moving[0]), sim.velocity(moving[0]).length());
        // The authors say "above the XZ plane", but their box's top is 0.5 m below it, and the
        // origin of their tetrahedron is in its base.
        let least = if matches!(number, 10 | 11) { -0.5 } else { 0.0 };
        if lowest < least - 0.005 || end.y > 2.9 || speed > 0.1 {
            faults.push(format!("{number}: lowest {lowest}, ends at {end} with {speed} m/s"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_filter_lets_one_of_two_balls_through_the_floor() {
    for number in [0, 1] {
        let Some((sim, balls)) = test_scene("CollisionFilter", number) else { return };
        sim.run(3.0);
        assert_near!(sim.position(balls[0]), vec3(-5.0, 1.0, 0.0), 0.01);
        assert_near!(sim.position(balls[1]).y, 5.0 - 0.5 * G * 9.0, 0.3);
    }
}

#[test]
fn a_filter_lets_half_of_a_compound_into_the_floor() {
    for number in [2, 3] {
        let Some((sim, compounds)) = test_scene("CollisionFilter", number) else { return };
        sim.run(5.0);
        // The boxes are 1 m above and below the origin, and the second body is upside down.
        assert_near!(sim.position(compounds[0]), vec3(-5.0, 1.5, 0.0), 0.02);
        assert_near!(sim.position(compounds[1]), vec3(5.0, -0.5, 0.0), 0.02);
    }
}

/// The share of its 4 m drop that each ball climbs again.
fn rebounds(number: u32) -> Option<[f32; 2]> {
    let (sim, balls) = test_scene("Materials", number)?;
    sim.run(1.0);
    let mut tops = [0.0f32; 2];
    for _ in 0..90 {
        sim.steps(1);
        tops = [0, 1].map(|ball| tops[ball].max((sim.position(balls[ball]).y - 1.0) / 4.0));
    }
    Some(tops)
}

#[test]
fn restitution_sets_the_height_of_a_bounce() {
    let Some([low, high]) = rebounds(0) else { return };
    assert_near!(low, 0.5 * 0.5, 0.03);
    assert_near!(high, 1.0, 0.05);
}

#[test]
fn the_combine_mode_chooses_the_restitution() {
    let Some([minimum, maximum]) = rebounds(1) else { return };
    assert_near!(minimum, 0.0, 0.005);
    assert_near!(maximum, 0.5 * 0.5, 0.03);
}

#[test]
fn friction_holds_one_of_two_boxes_on_a_slope() {
    let Some((sim, boxes)) = test_scene("Materials", 2) else { return };
    let start = sim.position(boxes[1]);
    sim.run(1.0);
    // At 45°, with the average of no friction and our default of 0.5.
    assert_near!(sim.velocity(boxes[0]).length(), G * 0.5f32.sqrt() * (1.0 - 0.25), 0.1);
    sim.run(4.0);
    assert_near!(sim.position(boxes[1]), start, 0.01);
}

#[test]
fn velocities_are_in_the_space_of_their_node() {
    let (none, along_x) = (Vector::ZERO, Vector::X);
    let cases = [(none, none), (along_x, none), (none, along_x), (along_x, none), (none, along_x)];
    for (number, (linear, angular)) in (0..).zip(cases) {
        let Some((sim, moving)) = test_scene("MotionProperties", number) else { return };
        let start = rotation(&sim, moving[0]);
        sim.run(2.0);
        assert_near!(sim.position(moving[0]), linear * 2.0, 1e-3);
        assert_near!(sim.spin(moving[0]), angular, 1e-3);
        let turn = rotation(&sim, moving[0]) * start.inverse();
        assert_near!(turn.to_scaled_axis(), angular * 2.0, 1e-2);
    }
}

#[test]
fn a_kinematic_body_neither_falls_nor_is_pushed_out() {
    let Some((sim, moving)) = test_scene("MotionProperties", 5) else { return };
    sim.run(2.0);
    assert_eq!(sim.position(moving[0]), vec3(0.0, 0.5, 0.0));
}

#[test]
fn mass_decides_how_a_collision_shares_momentum() {
    let Some((sim, boxes)) = test_scene("MotionProperties", 6) else { return };
    sim.run(2.0);
    for (thrown, struck, mass) in [(0, 2, 1.0), (1, 3, 100.0)] {
        let (thrown, struck) = (sim.velocity(boxes[thrown]), sim.velocity(boxes[struck]));
        assert_near!(thrown * mass + struck, vec3(5.0 * mass, 0.0, 0.0), 1e-3 * mass);
        assert_near!(struck, thrown, 1e-3);
    }
}

#[test]
fn a_box_of_infinite_inertia_balances_on_a_corner() {
    let Some((sim, moving)) = test_scene("MotionProperties", 7) else { return };
    sim.run(5.0);
    assert_near!(sim.position(moving[0]), vec3(-0.75, 1.0, -0.75), 0.01);
    assert_near!(rotation(&sim, moving[0]).to_scaled_axis(), Vector::ZERO, 1e-4);
}

#[test]
fn every_sample_and_joint_scene_loads_and_runs() {
    let Some(folder) = corpus().map(|corpus| corpus.join("gltf-physics")) else { return };
    let folders = [folder.join("samples"), folder.join("tests/RigidBodies_Joint")];
    let files = folders.iter().flat_map(|folder| folder.read_dir().unwrap());
    let scenes =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() != "bin");
    let mut count = 0;
    for path in scenes {
        let sim = Sim::new();
        let all = bodies(&sim, open(&path, &sim));
        sim.run(3.0);
        assert!(!all.is_empty(), "{path:?}");
        // A body whose numbers go wrong is disabled.
        let is_sound = |&body| sim.position(body).is_finite() && sim.def(body).enabled == 1;
        assert!(all.iter().all(is_sound), "{path:?}");
        count += 1;
    }
    assert_eq!(count, 8 + 11);
}

#[test]
fn in_the_filtering_sample_colours_decide_what_collides() {
    let Some((sim, level)) = sample("Filtering.glb") else { return };
    sim.run(1.0);
    let height = |name| sim.position(named(&sim, level, name)).y;
    assert_near!(height("DynamicGreen"), 2.204 + 1.0, 0.02);
    sim.run(2.0);
    // These pass a block of the other colour, and land on the ground, which has both.
    assert_near!(height("DynamicBlue"), 0.152 + 0.5, 0.02);
    assert_near!(height("DynamicGreen.001"), 0.152 + 0.5, 0.02);
}

#[test]
fn in_the_motion_sample_balloons_rise_and_the_wheel_stays() {
    let Some((sim, level)) = sample("MotionProperties.glb") else { return };
    let [wheel, toy] = ["Wheel_InfiniteMassFiniteInertia", "WobbyToy_ModifiedCOM"]
        .map(|name| named(&sim, level, name));
    let hub = sim.state(wheel).center_of_mass;
    sim.run(6.0);
    assert!(sim.position(named(&sim, level, "Balloon_GravityFactor")).y > 3.0);
    assert_near!(point(sim.state(wheel).center_of_mass), point(hub), 1e-3);
    assert!(point(sim.state(toy).center_of_mass).y > 0.0);
}

#[test]
fn in_the_trigger_sample_the_cube_falls_through_and_is_noticed() {
    let Some((sim, level)) = sample("Triggers.glb") else { return };
    sim.subscribe(&[EVENT_OVERLAP_BEGIN]);
    sim.run(2.0);
    let (cube, events) = (named(&sim, level, "Cube"), sim.events());
    assert!(sim.position(cube).y < 0.5, "{}", sim.position(cube));
    assert!(events.iter().any(|event| event.other_body == cube), "{events:?}");
}

#[test]
fn in_the_shapes_sample_hulls_with_wide_faces_stay_on_the_terrain() {
    let Some((sim, level)) = sample("ShapeTypes.glb") else { return };
    sim.run(4.0);
    for name in ["DynamicCone", "DynamicConvex", "DynamicTaperedCapsule"] {
        assert!(sim.position(named(&sim, level, name)).y > 0.0, "{name}");
    }
}
