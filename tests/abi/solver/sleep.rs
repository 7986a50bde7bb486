use super::*;

#[test]
fn nothing_sleeps_in_mid_air_under_weak_gravity() {
    for gravity_scale in [0.045, 0.002] {
        let sim = Sim::new();
        sim.floor();
        let def = BodyDef { gravity_scale, ..dynamic(cube()) };
        let bodies =
            [sim.add(def, at(0.0, 2.0, 0.0)), sim.throw(def, at(3.0, 0.5, 0.0), Vector::Y * 0.3)];
        let pair = sim.add_many(def, &[at(6.0, 2.0, 0.0), at(6.0, 3.0, 0.0)]);
        sim.run(40.0);
        for body in bodies.into_iter().chain([pair[0]]) {
            assert_near!(sim.position(body).y, 0.5, 0.002);
            assert!(sim.asleep(body));
        }
    }
}

#[test]
fn a_ball_on_a_gentle_slope_rolls_off() {
    let sim = Sim::with(WorldDef { gravity: v(0.12, -G, 0.0), ..WorldDef::default() });
    sim.floor();
    let ball = sim.add(made_of(MaterialId::default(), dynamic(sphere(0.5))), at(0.0, 0.5, 0.0));
    sim.run(5.0);
    assert_near!(sim.velocity(ball).x, 0.12 * 5.0 / 1.4, 0.005);
}

#[test]
fn a_slow_motor_keeps_going_and_a_stalled_one_sleeps() {
    for (kind, axis) in [(JOINT_HINGE, JOINT_AXIS_TURN_X), (JOINT_SLIDER, JOINT_AXIS_MOVE_X)] {
        for speed in [0.05, 0.001] {
            let sim = Sim::new();
            let body = sim.add(dynamic(cuboid(0.05, 0.3, 0.3)), Pose::default());
            let joint = join(&sim, kind, [BodyId::default(), body], Vector::ZERO);
            edit_axis(&sim, joint, axis, |def| {
                (def.target_velocity, def.damping, def.max_force) = (speed, 1e3, 1.0)
            });
            limit(&sim, joint, axis, -1.0, 6.0 * speed);
            sim.run(5.0);
            let state = joint_state(&sim, joint);
            assert_near!(state.turns.x + state.moves.x, 5.0 * speed, 0.05 * speed);
            sim.run(3.0);
            assert!(sim.asleep(body), "kind {kind} at {speed}");
        }
    }
}

#[test]
fn a_row_of_sleepers_wakes_in_one_step_and_keeps_its_order() {
    for (start_awake, speed) in [(0, 5.0), (0, 500.0), (1, 5.0), (1, 500.0)] {
        let sim = Sim::weightless();
        let poses = Vec::from_iter((0..10).map(|n| at(n as f32 * 0.9995, 0.0, 0.0)));
        let row = sim.add_many(BodyDef { start_awake, ..dynamic(cube()) }, &poses);
        sim.run(2.0);
        assert_eq!(sim.stats().awake_bodies, 0);
        sim.set_velocity(row[0], Vector::X * speed);
        sim.steps(1);
        assert_eq!(sim.stats().awake_bodies, 10);
        sim.steps(3);
        assert!(row.is_sorted_by_key(|&body| sim.position(body).x));
        let momentum: f32 = row.iter().map(|&body| sim.velocity(body).x).sum();
        assert_near!(momentum, speed, 0.001 * speed);
    }
}

/// One island of blocks, each of a tonne, that is 2 m high at the origin.
fn heap(sim: &Sim, [across, deep]: [u32; 2]) -> BodyId {
    sim.floor();
    let place = |n: u32| at((n % across) as f32 * 1.1, 0.5, (n / across) as f32 * 1.1);
    sim.add_many(weighing(1e3, cube()), &Vec::from_iter((0..across * deep).map(place)));
    let half = vec3(across as f32, 1.0, deep as f32) * 0.55;
    let lid = weighing(1e3, cuboid(half.x, 0.5, half.z));
    sim.add(lid, at(half.x - 0.55, 1.5, half.z - 0.55))
}

#[test]
fn a_heap_sleeps_though_something_light_dangles_in_it_but_not_while_much_moves() {
    let hangings = [
        ("a limb on a heap", [7, 7], 5.0, 0.3, true),
        ("a limb on a few blocks", [2, 2], 5.0, 0.3, false),
        ("a heavy weight", [7, 7], 2e3, 0.3, false),
        ("a limb that swings wide", [7, 7], 5.0, 1.5, false),
    ];
    for (name, size, mass, speed, sleeps) in hangings {
        for rate in RATES {
            let sim = Sim::new();
            let lid = heap(&sim, size);
            let bob = sim.throw(weighing(mass, sphere(0.1)), at(0.0, 3.0, 0.0), Vector::X * speed);
            join(&sim, JOINT_BALL, [lid, bob], vec3(0.0, 4.0, 0.0));
            run_at(&sim, rate, 6.0, |_| ());
            assert_eq!(sim.asleep(lid), sleeps, "{name} at {rate} Hz");
        }
    }
}

#[test]
fn a_ball_that_rolls_slowly_over_a_heap_is_not_stopped() {
    let sim = Sim::new();
    heap(&sim, [7, 7]);
    let ball = sim.add(made_of(MaterialId::default(), dynamic(sphere(0.1))), at(0.0, 2.1, 0.0));
    launch(&sim, ball, Vector::X * 0.15, Vector::NEG_Z * 1.5);
    sim.run(12.0);
    assert_near!(sim.position(ball).x, 0.15 * 12.0, 0.1);
}
