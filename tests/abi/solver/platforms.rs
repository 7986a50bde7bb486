//! Kinematic bodies, and what rides on them.

use super::*;

#[test]
fn a_step_reaches_each_target() {
    let sim = Sim::new();
    let body = sim.add(
        BodyDef { center_of_mass_offset: v(0.3, 0.0, 0.0), ..kinematic(cube()) },
        Pose::default(),
    );
    for step in (0..60).map(|step| step as f32) {
        let target = pose(
            vec3(0.3 * step, step.sin(), 0.0),
            Rotation::from_scaled_axis(vec3(0.4, 0.8, 1.2) * step),
        );
        sim.target(body, target);
        sim.steps(1);
        assert_eq!(sim.state(body).pose.position, target.position);
        assert!(rotation(&sim, body).abs_diff_eq(target.rotation.into(), 1e-6));
    }
}

#[test]
fn a_lift_moves_evenly_and_keeps_its_load_at_any_frame_rate() {
    let mut random = Random::new(1);
    for (fps, jitter) in
        [24.0, 50.0, 60.0, 75.0, 144.0, 500.0].into_iter().flat_map(|fps| [(fps, 0.0), (fps, 0.3)])
    {
        let sim = Sim::new();
        let lift = sim.add(kinematic(cuboid(2.0, 0.5, 2.0)), at(0.0, -0.5, 0.0));
        let (load, mut time, mut y) = (sim.add(dynamic(cube()), at(0.0, 0.5, 0.0)), 0f32, -0.5);
        while time < 4.0 {
            let elapsed = (1.0 + random.between(-jitter, jitter)) / fps;
            time += elapsed;
            y += 3.0 * time.min(1.0) * elapsed;
            sim.target(lift, at(0.0, y, 0.0));
            let _: u32 = get!(talus_world_advance(sim.id, elapsed));
            if time > 1.2 {
                assert_near!(sim.velocity(lift).y, 3.0, 0.002);
                assert_near!(sim.position(load).y - sim.position(lift).y, 1.0, 0.002);
            }
        }
    }
}

#[test]
fn a_target_is_reached_once_the_steps_have_caught_up_with_its_time() {
    let sim = Sim::new();
    let body = sim.add(kinematic(cube()), Pose::default());
    let mut places = Vec::new();
    for _ in 0..2 {
        sim.target(body, at(3.0, 0.0, 0.0));
        let _: u32 = get!(talus_world_advance(sim.id, 1.5 * DT));
        places.push(sim.position(body).x);
    }
    assert_near!(places[0], 2.0, 1e-5);
    assert_eq!((places[1], sim.velocity(body)), (3.0, Vector::ZERO));
}

#[test]
fn a_sleeper_goes_with_a_platform_however_slowly_that_starts() {
    for velocity in
        [Vector::X, Vector::Y, Vector::NEG_Y].into_iter().flat_map(|way| [way * 0.001, way * 0.05])
    {
        let sim = Sim::new();
        let deck = sim.add(kinematic(cuboid(3.0, 0.1, 3.0)), at(0.0, -0.1, 0.0));
        let load = sim.add(dynamic(cube()), at(0.0, 0.5, 0.0));
        sim.run(2.0);
        assert_eq!(sim.stats().awake_bodies, 0);
        sim.set_velocity(deck, velocity);
        sim.run(20.0);
        assert_near!(sim.position(load) - sim.position(deck), Vector::Y * 0.6, 0.002);
    }
}

#[test]
fn a_sleeper_falls_when_its_platform_is_teleported_away() {
    for to in [at(0.0, -0.4, 0.0), at(50.0, -0.1, 0.0)] {
        let sim = Sim::new();
        let deck = sim.add(kinematic(cuboid(3.0, 0.1, 3.0)), at(0.0, -0.1, 0.0));
        let stack = sim.add_many(dynamic(cube()), &[at(0.0, 0.5, 0.0), at(0.0, 1.5, 0.0)]);
        sim.run(2.0);
        ok!(talus_body_teleport(sim.id, deck, to));
        sim.run(0.5);
        assert!(sim.position(stack[1]).y < 1.21);
    }
}

#[test]
fn a_crate_rides_a_turntable() {
    let sim = Sim::new();
    let table = sim.add(kinematic(cuboid(3.0, 0.1, 3.0)), at(0.0, -0.1, 0.0));
    let load = sim.add(dynamic(cuboid(0.25, 0.25, 0.25)), at(1.0, 0.25, 0.0));
    launch(&sim, table, Vector::ZERO, Vector::Y * 1.5);
    launch(&sim, load, Vector::NEG_Z * 1.5, Vector::Y * 1.5);
    sim.run(10.0);
    assert_near!(rotation(&sim, table).inverse() * sim.position(load), vec3(1.0, 0.25, 0.0), 0.3);
}
