//! Joints under loads far above the masses of their links.

use super::*;

fn world() -> BodyId {
    BodyId::default()
}

#[test]
fn a_chain_of_light_links_swings_a_heavy_ball_without_stretching_or_gaining() {
    for (kind, links, mass, rate) in [
        (JOINT_BALL, 10, 20.0, 60.0),
        (JOINT_BALL, 10, 300.0, 60.0),
        (JOINT_BALL, 30, 1000.0, 60.0),
        (JOINT_BALL, 10, 300.0, 30.0),
        (JOINT_HINGE, 15, 500.0, 144.0),
    ] {
        let (sim, link, mut last) = (Sim::new(), cuboid(0.04, 0.04, 0.2), world());
        for at_link in 0..=links {
            let def = if at_link < links { dynamic(link) } else { weighing(mass, sphere(0.2)) };
            let next = sim.add(def, at(0.0, 0.0, 0.4 * at_link as f32 + 0.2));
            join(&sim, kind, [last, next], Vector::Z * 0.4 * at_link as f32);
            last = next;
        }
        let length = 0.4 * links as f32 + 0.2;
        run_at(&sim, rate, 10.0, |time| {
            let (place, speed) = (sim.position(last), sim.velocity(last).length());
            let gained = (speed * speed / 2.0 + G * place.y) / (G * length);
            assert!(
                place.length() < 1.005 * length && gained < 0.2,
                "{mass} kg at {rate} Hz, {time} s: {place}, {gained}"
            );
        });
    }
}

#[test]
fn a_rope_of_light_beads_holds_a_heavy_weight() {
    for (mass, slack) in [(10.0, 0.0), (300.0, 0.0), (100.0, 0.05), (5e3, 0.0)] {
        let (sim, mut last, mut joints) = (Sim::new(), world(), Vec::new());
        for bead in 1..=8 {
            let def = BodyDef {
                linear_damping: 0.5,
                ..weighing(if bead < 8 { 1.0 } else { mass }, sphere(0.1))
            };
            let other_body =
                sim.add(def, pose(vec3(0.3, -0.4, 0.0) * bead as f32, Rotation::IDENTITY));
            let def =
                JointDef { kind: JOINT_DISTANCE, body: last, other_body, ..JointDef::default() };
            joints.push(get!(talus_joint_create(sim.id, &def)));
            limit(&sim, joints[bead - 1], JOINT_AXIS_DISTANCE, 0.0, 0.5 + slack);
            last = other_body;
        }
        let length = 8.0 * (0.5 + slack);
        run_at(&sim, 60.0, 10.0, |_| {
            assert!(
                sim.position(last).length() < 1.01 * length,
                "{mass} kg: {}",
                sim.position(last)
            )
        });
        assert_near!(joint_state(&sim, joints[0]).force.y, (mass + 7.0) * G, 0.05 * mass * G);
    }
}

#[test]
fn a_bridge_of_light_planks_holds_a_tonne() {
    for sag in [0.0, 0.0075] {
        let (sim, mut edge, mut planks) = (Sim::new(), Vector::ZERO, vec![world()]);
        for number in 0..=20 {
            let half = vec3(0.25, sag * (number as f32 - 9.5), 0.0);
            let add =
                || sim.add(dynamic(cuboid(0.22, 0.04, 0.8)), pose(edge + half, Rotation::IDENTITY));
            planks.push(if number < 20 { add() } else { world() });
            for side in [-0.7, 0.7] {
                join(
                    &sim,
                    JOINT_BALL,
                    [planks[number], planks[number + 1]],
                    edge + Vector::Z * side,
                );
            }
            edge += half * 2.0;
        }
        let level = sim.position(planks[11]).y;
        let load = sim.add(weighing(1e3, cuboid(0.4, 0.4, 0.4)), at(5.1, level + 1.44, 0.0));
        sim.run(8.0);
        assert_near!(sim.position(load).y, level, 1.2);
    }
}

#[test]
fn a_heavy_frame_stands_on_any_number_of_light_wheels() {
    for (wheels, mass) in [(4, 2000.0), (12, 2000.0), (16, 2000.0), (24, 8000.0), (40, 500.0)] {
        let sim = Sim::new();
        sim.floor();
        let frame = sim.add(weighing(mass, cuboid(0.8, 0.1, 8.0)), at(0.0, 0.5, 0.0));
        let joints = Vec::from_iter((0..wheels).map(|at| {
            let along = (at / 2) as f32 / (wheels / 2 - 1) as f32;
            let place = vec3(if at % 2 == 0 { -1.2 } else { 1.2 }, 0.3, 15.0 * along - 7.5);
            let wheel = sim.add(weighing(2.0, sphere(0.3)), pose(place, Rotation::IDENTITY));
            join(&sim, JOINT_HINGE, [frame, wheel], place)
        }));
        sim.run(5.0);
        let gap = joints.iter().map(|&it| joint_state(&sim, it).distance).fold(0.0, f32::max);
        assert!(gap < 0.002 && sim.asleep(frame), "{wheels} wheels: {gap} m");
        assert_near!(sim.position(frame).y, 0.5, 0.003);
        // Down a slope of one in ten, its wheels take next to none of the energy.
        let def: WorldDef = get!(talus_world_get_def(sim.id));
        ok!(talus_world_set_def(sim.id, &WorldDef { gravity: v(0.0, -G, 0.1 * G), ..def }));
        sim.run(2.0);
        assert_near!(sim.velocity(frame).z, 0.2 * G, 0.06 * 0.2 * G);
    }
}

/// Like machines are solved side by side, which must not show.
#[test]
fn a_machine_moves_the_same_alone_and_among_its_like() {
    let build = |sim: &Sim, number: u64| {
        let (mut random, mut last) = (Random::new(number), world());
        for link in 0..5 {
            let place = vec3(10.0 * number as f32, 2.0, 0.5 * link as f32);
            let def = weighing(random.between(1.0, 5.0), cuboid(0.05, 0.1, 0.2));
            let next = sim.add(def, pose(place + Vector::Z * 0.25, Rotation::IDENTITY));
            let kind = [JOINT_BALL, JOINT_HINGE, JOINT_BALL, JOINT_SLIDER, JOINT_SIX_DOF][link];
            let (joint, width) = (join(sim, kind, [last, next], place), random.between(0.1, 0.9));
            let axes = [JOINT_AXIS_SWING, JOINT_AXIS_TURN_X, JOINT_AXIS_ANGLE, JOINT_AXIS_MOVE_X];
            limit(sim, joint, axes.get(link).copied().unwrap_or(JOINT_AXIS_DISTANCE), 0.0, width);
            if kind == JOINT_HINGE {
                edit_axis(sim, joint, JOINT_AXIS_TURN_X, |def| def.damping = width);
            }
            launch(sim, next, random.direction() * 5.0, random.direction());
            last = next;
        }
        last
    };
    let together = Sim::new();
    let tips = Vec::from_iter((0..11).map(|number| build(&together, number)));
    together.run(2.0);
    for (tip, number) in tips.into_iter().zip(0..) {
        let alone = Sim::new();
        let own = build(&alone, number);
        alone.run(2.0);
        assert_eq!(alone.state(own).pose, together.state(tip).pose, "machine {number}");
    }
}

#[test]
fn a_joint_reads_back_any_angle() {
    let sim = Sim::weightless();
    let body = sim.add(dynamic(cube()), Pose::default());
    let joint = join(&sim, JOINT_BALL, [world(), body], Vector::ZERO);
    for angle in (-314..=314).map(|step| step as f32 / 100.0) {
        ok!(talus_body_teleport(
            sim.id,
            body,
            pose(Vector::ZERO, Rotation::from_rotation_y(angle))
        ));
        let state = joint_state(&sim, joint);
        assert_near!(state.turns.y, angle, 2e-6);
        assert_near!(state.swing, angle.abs(), 2e-6);
    }
}

#[test]
fn fixed_joints_make_a_rigid_arm_and_report_its_statics() {
    let (sim, mut last, mut joints) = (Sim::new(), world(), Vec::new());
    for block in 0..8 {
        let next = sim.add(
            weighing(if block < 7 { 1.0 } else { 30.0 }, cuboid(0.25, 0.1, 0.1)),
            at(0.25 + 0.5 * block as f32, 0.0, 0.0),
        );
        joints.push(join(&sim, JOINT_FIXED, [last, next], Vector::X * 0.5 * block as f32));
        last = next;
    }
    sim.run(2.0);
    assert!(sim.asleep(last));
    assert_near!(sim.position(last).y, 0.0, 0.005);
    let root = joint_state(&sim, joints[0]);
    assert_near!(Vector::from(root.force), Vector::Y * 37.0 * G, 1.0);
    assert_near!(Vector::from(root.torque), Vector::Z * (7.0 * 1.75 + 30.0 * 3.75) * G, 5.0);
}

#[test]
fn a_jerk_breaks_a_joint_in_the_middle_of_a_chain() {
    for (impulse, breaks) in [(20.0, 0), (30.0, 1)] {
        let sim = Sim::weightless();
        let links =
            sim.add_many(dynamic(sphere(0.1)), &[0.0, 1.0, 2.0, 3.0].map(|x| at(x, 0.0, 0.0)));
        let joints = [0, 1, 2].map(|n| {
            join(&sim, JOINT_BALL, [links[n], links[n + 1]], Vector::X * (n as f32 + 0.5))
        });
        // Half of the impulse passes through it within the step.
        let def = JointDef { break_force: 750.0, ..get!(talus_joint_get_def(sim.id, joints[1])) };
        ok!(talus_joint_set_def(sim.id, joints[1], &def));
        ok!(talus_body_apply_impulse(sim.id, links[3], v(impulse, 0.0, 0.0)));
        sim.steps(1);
        assert_eq!(joint_state(&sim, joints[1]).broken, breaks);
    }
}

#[test]
fn a_net_hangs_closed_and_its_top_bears_its_weight() {
    let sim = Sim::new();
    let joints = net(&sim, 12, Vector::ZERO);
    for &joint in &joints {
        let def: JointDef = get!(talus_joint_get_def(sim.id, joint));
        sim.edit(def.other_body, |def| def.linear_damping = 2.0);
    }
    sim.run(1.0);
    run_at(&sim, 60.0, 12.0, |_| {
        assert!(joints.iter().all(|&joint| joint_state(&sim, joint).distance < 0.005))
    });
    let is_top = |joint: &&JointId| {
        let def: JointDef = get!(talus_joint_get_def(sim.id, **joint));
        sim.state(def.body).motion == MOTION_STATIC
    };
    let borne: f32 =
        joints.iter().filter(is_top).map(|&joint| joint_state(&sim, joint).force.y).sum();
    assert_near!(borne, 132.0 * G, 0.01 * 132.0 * G);
}

#[test]
fn a_hinge_stops_at_limits_of_any_width_and_its_motor_reaches_any_angle() {
    let door = |set: &dyn Fn(&Sim, JointId)| {
        let (sim, mut angle) = (Sim::weightless(), 0f32);
        let body = sim.add(dynamic(cuboid(0.5, 0.4, 0.03)), at(0.0, 0.4, 0.0));
        set(&sim, join(&sim, JOINT_HINGE, [world(), body], Vector::ZERO));
        run_at(&sim, 60.0, 6.0, |_| {
            let place = sim.position(body);
            angle +=
                (place.z.atan2(place.y).to_degrees() - angle + 540.0).rem_euclid(360.0) - 180.0;
        });
        angle
    };
    for (lower, upper) in
        [(-90f32, 90f32), (0.0, 180.0), (-180.0, 180.0), (-270.0, 0.0), (-350.0, 350.0)]
    {
        for (speed, end) in [(2.0, upper), (-2.0, lower)] {
            let reached = door(&|sim, joint| {
                limit(sim, joint, JOINT_AXIS_TURN_X, lower.to_radians(), upper.to_radians());
                edit_axis(sim, joint, JOINT_AXIS_TURN_X, |it| {
                    (it.target_velocity, it.damping, it.max_force) = (speed, 10.0, 5.0)
                });
            });
            assert_near!(reached, end, 0.1);
        }
    }
    for target in [-175f32, -60.0, 125.0, 175.0] {
        let servo = |it: &mut JointAxisDef| {
            (it.target_position, it.stiffness, it.damping) = (target.to_radians(), 50.0, 7.0)
        };
        assert_near!(
            door(&|sim, joint| edit_axis(sim, joint, JOINT_AXIS_TURN_X, servo)),
            target,
            0.1
        );
    }
}

#[test]
fn a_flipper_of_any_mass_stays_still_at_its_stop() {
    for mass in [1e-4, 0.1, 1e4] {
        let sim = Sim::new();
        let body = sim.add(weighing(mass, cuboid(0.009, 0.009, 0.035)), at(0.0, 0.0, 0.035));
        let joint = join(&sim, JOINT_HINGE, [world(), body], Vector::ZERO);
        limit(&sim, joint, JOINT_AXIS_TURN_X, -0.5, 0.5);
        run_at(&sim, 60.0, 2.0, |_| {
            ok!(talus_body_apply_torque(sim.id, body, v(-2.0 * mass, 0.0, 0.0)))
        });
        assert_near!(joint_state(&sim, joint).turns.x, -0.5, 0.01);
        assert_near!(sim.spin(body), Vector::ZERO, 0.01);
    }
}

#[test]
fn a_twist_limit_holds_in_a_cone_of_any_width() {
    for cone in [30f32, 90.0, 140.0].map(f32::to_radians) {
        let sim = Sim::weightless();
        let def = BodyDef {
            linear_damping: 1.0,
            angular_damping: 1.0,
            ..weighing(3.0, cuboid(0.25, 0.06, 0.06))
        };
        let limb = sim.add(def, at(0.25, 0.0, 0.0));
        let joint = join(&sim, JOINT_BALL, [world(), limb], Vector::ZERO);
        limit(&sim, joint, JOINT_AXIS_SWING, 0.0, cone);
        limit(&sim, joint, JOINT_AXIS_TURN_X, -0.35, 0.35);
        run_at(&sim, 60.0, 10.0, |time| {
            ok!(talus_body_apply_force(
                sim.id,
                limb,
                v(-30.0, 20.0 * time.cos(), 20.0 * time.sin())
            ));
            ok!(talus_body_apply_torque(
                sim.id,
                limb,
                (rotation(&sim, limb) * Vector::X * 0.05).into()
            ));
            let state = joint_state(&sim, joint);
            assert!(state.swing < cone + 0.05 && state.turns.x.abs() < 0.4, "{state:?}");
        });
    }
}

#[test]
fn motors_follow_their_laws_on_every_axis_whatever_the_mass() {
    for (axis, mass) in (0..6).flat_map(|axis| [(axis, 0.01), (axis, 3e4)]) {
        let drive = |motor: JointAxisDef, expected: fn(f32) -> f32, tolerance: f32| {
            let sim = Sim::weightless();
            // Its moments equal its mass.
            let body = sim.add(
                made_of(MaterialId::default(), weighing(mass, sphere(2.5f32.sqrt()))),
                Pose::default(),
            );
            let joint = join(&sim, JOINT_SIX_DOF, [world(), body], Vector::ZERO);
            edit_axis(&sim, joint, axis, |def| *def = motor);
            run_at(&sim, 60.0, 2.0, |time| {
                assert_near!(
                    (sim.velocity(body) + sim.spin(body))[axis as usize % 3],
                    expected(time),
                    tolerance
                );
            });
        };
        let plain = JointAxisDef::default();
        let eager = JointAxisDef {
            motor_mode: MOTOR_MODE_ACCELERATION,
            damping: 4.0,
            target_velocity: 5.0,
            ..plain
        };
        drive(eager, |time| 5.0 * (1.0 - (-4.0 * time).exp()), 0.03);
        let weak = JointAxisDef {
            damping: 1e9 * mass,
            target_velocity: 3.0,
            max_force: 2.0 * mass,
            ..plain
        };
        drive(weak, |time| (2.0 * time).min(3.0), 0.01);
        let spring = JointAxisDef { stiffness: 9.0 * mass, target_position: 1.0, ..plain };
        drive(spring, |time| 3.0 * (3.0 * time).sin(), 0.12);
    }
}
