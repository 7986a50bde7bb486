//! Each setting of a body changes an outcome, whether given at creation or while it runs.

use crate::support::*;

/// Measures a scene with the setting made in each of the two ways.
fn both_ways(base: BodyDef, change: fn(&mut BodyDef), check: impl Fn(&Sim, BodyId)) {
    for live in [false, true] {
        let (sim, mut def) = (Sim::weightless(), base);
        if !live {
            change(&mut def);
        }
        let body = sim.add(def, at(0.0, 0.0, 0.0));
        sim.steps(2);
        sim.edit(body, change);
        change(&mut def);
        assert_eq!(sim.def(body), BodyDef { mobility: MOBILITY_MOVABLE, ..def });
        check(&sim, body);
    }
}

fn set_gravity(sim: &Sim) {
    ok!(talus_world_set_def(sim.id, &WorldDef::default()));
}

fn seconds_to_sleep(sim: &Sim, body: BodyId, speed: f32) -> f32 {
    sim.set_velocity(body, Vector::X * speed);
    let awake = (0..300).take_while(|_| {
        sim.steps(1);
        !sim.asleep(body)
    });
    awake.count() as f32 * DT
}

#[test]
fn damping_decays_exponentially() {
    let change: fn(&mut BodyDef) = |def| (def.linear_damping, def.angular_damping) = (0.5, 1.0);
    both_ways(dynamic(cube()), change, |sim, body| {
        ok!(talus_body_set_velocity(sim.id, body, v(10.0, 0.0, 0.0), v(0.0, 10.0, 0.0)));
        sim.run(1.0);
        assert_near!(sim.velocity(body).x, 10.0 * (-0.5f32).exp(), 0.02);
        assert_near!(sim.spin(body).y, 10.0 * (-1.0f32).exp(), 0.04);
    });
}

#[test]
fn top_spin_is_the_only_limit_on_spin() {
    both_ways(
        dynamic(cube()),
        |def| def.max_angular_speed = 7.0,
        |sim, body| {
            ok!(talus_body_apply_angular_impulse(sim.id, body, v(0.0, 50.0, 0.0)));
            assert_near!(sim.spin(body).y, 7.0, 1e-4);
            ok!(talus_body_apply_torque(sim.id, body, v(0.0, 500.0, 0.0)));
            sim.steps(1);
            assert_near!(sim.spin(body).y, 7.0, 1e-4);
        },
    );
    both_ways(
        dynamic(cube()),
        |def| def.angular_damping = 0.0,
        |sim, body| {
            ok!(talus_body_set_velocity(sim.id, body, Vec3::default(), v(0.0, 90.0, 0.0)));
            sim.steps(10);
            assert_near!(sim.spin(body).y, 90.0, 1e-3);
        },
    );
}

#[test]
fn a_body_sleeps_below_its_energy_threshold_after_its_wake_counter() {
    // 0.005 J/kg is 0.1 m/s, and 0.5 J/kg is 1 m/s.
    both_ways(
        dynamic(cube()),
        |_| (),
        |sim, body| {
            assert_eq!(seconds_to_sleep(sim, body, 0.11), 300.0 * DT);
            assert_near!(seconds_to_sleep(sim, body, 0.09), 0.4, 0.04);
        },
    );
    let change: fn(&mut BodyDef) = |def| (def.sleep_threshold, def.wake_counter) = (0.5, 1.5);
    both_ways(dynamic(cube()), change, |sim, body| {
        assert_near!(seconds_to_sleep(sim, body, 0.9), 1.5, 0.04);
    });
    both_ways(
        dynamic(cube()),
        |def| def.sleep_threshold = 0.0,
        |sim, body| {
            assert_eq!(seconds_to_sleep(sim, body, 0.0), 300.0 * DT);
        },
    );
}

#[test]
fn the_stable_threshold_calms_only_slow_bodies_in_contact() {
    let ice = material(MaterialDef {
        friction: 0.0,
        friction_combine: COMBINE_MIN,
        ..Default::default()
    });
    both_ways(
        BodyDef { material: ice, ..dynamic(cube()) },
        |def| def.stable_threshold = 0.5,
        |sim, body| {
            let speed_after = |speed: f32| {
                sim.set_velocity(body, Vector::X * speed);
                sim.run(0.3);
                sim.velocity(body).x
            };
            assert_eq!(speed_after(0.9), 0.9);
            sim.add(fixed(cuboid(50.0, 0.5, 50.0)), at(0.0, -1.0, 0.0));
            set_gravity(sim);
            assert_near!(speed_after(1.1), 1.1, 1e-3);
            assert!(speed_after(0.9) < 0.1);
        },
    );
}

#[test]
fn more_iterations_of_either_kind_steady_a_tall_stack_sooner() {
    let sag = |sim: &Sim| {
        sim.add(fixed(cuboid(5.0, 0.5, 5.0)), at(0.0, -1.0, 0.0));
        let poses: Vec<Pose> = (1..8).map(|level| at(0.0, level as f32, 0.0)).collect();
        let stack = sim.add_many(dynamic(cube()), &poses);
        set_gravity(sim);
        sim.steps(1);
        sim.velocity(stack[6]).length()
    };
    let sim = Sim::weightless();
    sim.add(dynamic(cube()), at(0.0, 0.0, 0.0));
    let usual = sag(&sim);
    let check = |sim: &Sim, _| {
        let sag = sag(sim);
        assert!(sag < 0.8 * usual, "{sag} against {usual}");
    };
    both_ways(dynamic(cube()), |def| def.position_iterations = 32, check);
    both_ways(dynamic(cube()), |def| def.velocity_iterations = 32, check);
}

#[test]
fn ccd_stops_a_bullet_at_a_thin_dynamic_plate() {
    let shoot = |sim: &Sim, bullet| {
        let plate = sim.add(weighing(100.0, cuboid(0.01, 1.0, 1.0)), at(22.0, 0.0, 0.0));
        sim.set_velocity(bullet, Vector::X * 900.0);
        sim.steps(10);
        sim.velocity(plate).x
    };
    both_ways(dynamic(sphere(0.02)), |_| (), |sim, body| assert_eq!(shoot(sim, body), 0.0));
    both_ways(
        dynamic(sphere(0.02)),
        |def| def.ccd = 1,
        |sim, body| {
            assert_near!(shoot(sim, body), 900.0 / 101.0, 0.1);
        },
    );
}

#[test]
fn locked_axes_resist_gravity_pushes_and_contacts() {
    let change: fn(&mut BodyDef) = |def| def.locked_axes = LOCK_MOVE_Y | LOCK_TURN_X | LOCK_TURN_Z;
    both_ways(dynamic(cube()), change, |sim, body| {
        set_gravity(sim);
        sim.throw(dynamic(sphere(0.1)), at(0.4, 0.7, 0.3), Vector::Y * -5.0);
        ok!(talus_body_apply_impulse_at(
            sim.id,
            body,
            v(1.0, 1.0, 0.0),
            Position::new(0.5, 0.5, 0.5)
        ));
        assert_near!(sim.spin(body), vec3(0.0, 3.0, 0.0), 1e-5);
        sim.run(1.0);
        assert!(sim.position(body).y == 0.0 && sim.position(body).x > 0.3);
        assert_eq!((sim.spin(body).x, sim.spin(body).z), (0.0, 0.0));
    });
}

#[test]
fn gravity_can_be_scaled_or_switched_off() {
    let fall = |expected: f32| {
        move |sim: &Sim, body| {
            set_gravity(sim);
            sim.run(1.0);
            assert_near!(sim.velocity(body).y, expected, 1e-3);
        }
    };
    both_ways(dynamic(cube()), |def| def.gravity_scale = 0.5, fall(-G / 2.0));
    both_ways(dynamic(cube()), |def| def.enable_gravity = 0, fall(0.0));
}

#[test]
fn no_collision_has_no_physics_state_unless_it_is_always_created() {
    let sim = Sim::new();
    sim.floor();
    let body = sim
        .add(BodyDef { preset: sim.preset("NoCollision"), ..dynamic(cube()) }, at(0.0, 1.0, 0.0));
    sim.run(1.0);
    assert_eq!((sim.stats().colliders, sim.position(body).y), (1, 1.0));
    sim.edit(body, |def| def.always_create_physics_state = 1);
    sim.run(1.0);
    assert_eq!(sim.stats().colliders, 2);
    assert_near!(sim.position(body).y, 1.0 - G / 2.0, 0.05);
}
