//! Bodies that touch nothing.

use super::*;

#[test]
fn a_free_body_follows_newton() {
    for rate in RATES {
        let sim = Sim::new();
        let def = made_of(MaterialId::default(), weighing(30.0, cuboid(1.0, 1.0, 1.0)));
        let body = sim.add(def, Pose::default());
        let push = || {
            ok!(talus_body_apply_force(sim.id, body, v(60.0, 0.0, 0.0)));
            ok!(talus_body_apply_torque(sim.id, body, v(0.0, 20.0, 0.0)));
        };
        push();
        run_at(&sim, rate, 2.0, |_| push());
        assert_near!(sim.velocity(body), vec3(4.0, -2.0 * G, 0.0), 2e-3);
        // A substep moves at the speed of its end, which gains half its length.
        assert_near!(sim.position(body), vec3(4.0, -2.0 * G, 0.0) * (1.0 + 0.125 / rate), 2e-3);
        assert_near!(rotation(&sim, body).to_scaled_axis(), Vector::Y * 2.0, 0.3 / rate);
    }
}

#[test]
fn every_set_of_locks_holds_on_a_tilted_brick() {
    let (brick, tilted) =
        (cuboid(0.3, 0.5, 0.7), pose(Vector::ZERO, Rotation::from_scaled_axis(Vector::splat(0.2))));
    for locked_axes in 0..64 {
        let sim = Sim::weightless();
        let body = sim.add(BodyDef { locked_axes, ..dynamic(brick) }, tilted);
        for _ in 0..60 {
            ok!(talus_body_apply_force(sim.id, body, v(1.0, 2.0, 3.0)));
            ok!(talus_body_apply_torque(sim.id, body, v(1.0, 1.1, 1.2)));
            sim.step();
        }
        let free = |first: u32| {
            Vector::from([0, 1, 2].map(|at| (!locked_axes >> (first + at) & 1) as f32))
        };
        assert_near!(sim.velocity(body), vec3(1.0, 2.0, 3.0) * free(0), 1e-3);
        assert_eq!(sim.spin(body) * (Vector::ONE - free(3)), Vector::ZERO);
        assert_eq!(sim.spin(body) == Vector::ZERO, free(3) == Vector::ZERO);
    }
}

#[test]
fn a_tilted_brick_on_one_free_axis_has_the_moment_about_that_axis() {
    let (sim, tilt) = (Sim::weightless(), Rotation::from_rotation_z(0.6));
    let def = BodyDef {
        locked_axes: LOCK_TURN_X | LOCK_TURN_Z,
        angular_damping: 0.0,
        ..dynamic(cuboid(1.0, 0.1, 0.2))
    };
    let body = sim.add(def, pose(Vector::ZERO, tilt));
    let axis = tilt.inverse() * Vector::Y;
    let moment = (axis * axis).dot(vec3(0.05, 1.04, 1.01) / 3.0);
    ok!(talus_body_apply_angular_impulse(sim.id, body, v(1.0, 1.0, 1.0)));
    ok!(talus_body_apply_torque(sim.id, body, v(60.0, 60.0, 60.0)));
    sim.step();
    assert_near!(sim.spin(body), Vector::Y * 2.0 / moment, 1e-3);
}

#[test]
fn a_tumbling_slab_keeps_its_energy_and_angular_momentum() {
    let moments = vec3(0.0425, 0.2525, 0.29) / 3.0;
    for (rate, spin) in [
        (60.0, vec3(10.0, 0.3, 0.0)),
        (60.0, vec3(0.0, 0.3, 10.0)),
        (30.0, vec3(0.1, 2.0, 0.1)),
        (144.0, vec3(20.0, 5.0, 9.0)),
    ] {
        let sim = Sim::weightless();
        let body = sim
            .add(made_of(MaterialId::default(), dynamic(cuboid(0.5, 0.2, 0.05))), Pose::default());
        launch(&sim, body, Vector::ZERO, spin);
        let (momentum, energy) = (moments * spin, moments.dot(spin * spin));
        run_at(&sim, rate, 20.0, |_| {
            let own = rotation(&sim, body).inverse() * sim.spin(body);
            assert_near!(moments.dot(own * own), energy, 0.01 * energy);
            assert_near!(rotation(&sim, body) * (moments * own), momentum, 0.1 * momentum.length());
        });
    }
}

#[test]
fn an_orbit_keeps_its_radius() {
    for (rate, radius) in [(30.0, 50.0), (60.0, 12.0)] {
        let sim = Sim::new();
        let def = GravityDef {
            kind: GRAVITY_SPHERE,
            volume: GRAVITY_VOLUME_EVERYWHERE,
            falloff_radius: 10.0,
            ..Default::default()
        };
        let _: GravityId = get!(talus_gravity_create(sim.id, &def));
        let moon = sim.throw(
            dynamic(sphere(0.2)),
            at(radius, 0.0, 0.0),
            Vector::Z * (G * 100.0 / radius).sqrt(),
        );
        run_at(&sim, rate, 120.0, |_| {
            assert_near!(sim.position(moon).length(), radius, 0.005 * radius)
        });
    }
}

#[test]
fn slow_motion_is_exact_fifty_kilometres_out() {
    for (def, speed) in
        [kinematic(cube()), dynamic(cube())].into_iter().flat_map(|def| [(def, 0.4), (def, 0.003)])
    {
        let sim = Sim::weightless();
        let body = sim.throw(
            BodyDef { sleep_threshold: 0.0, ..def },
            at(5e4, 0.0, -5e4),
            Vector::X * speed,
        );
        sim.run(10.0);
        assert_near!(sim.state(body).pose.position.x - 5e4, 10.0 * f64::from(speed), 1e-5);
    }
}

#[test]
fn a_stack_and_a_pendulum_fifty_kilometres_out_are_as_at_the_origin() {
    let outcome = |x: f32| {
        let sim = Sim::new();
        sim.add(fixed(cuboid(20.0, 0.5, 20.0)), at(x, -0.5, 0.0));
        let small = cuboid(0.125, 0.125, 0.125);
        let stack = sim.add_many(dynamic(small), &[0.125, 0.375, 0.625].map(|y| at(x, y, 0.0)));
        let slider = sim.throw(dynamic(small), at(x, 0.125, 2.0), Vector::X * 2.0);
        let bob = sim.add(dynamic(small), at(x + 1.0, 3.0, 5.0));
        join(&sim, JOINT_BALL, [BodyId::default(), bob], vec3(x, 3.0, 5.0));
        sim.run(1.5);
        assert!(sim.asleep(stack[2]));
        [stack[2], slider, bob]
            .map(|body| DVec3::from(sim.state(body).pose.position) - DVec3::X * f64::from(x))
    };
    outcome(0.0)
        .into_iter()
        .zip(outcome(5e4))
        .for_each(|(near, far)| assert_near!(far, near, 1e-4));
}
