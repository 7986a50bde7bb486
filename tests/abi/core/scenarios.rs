//! Faults reported against other engines, and outcomes known from theory.

use crate::support::*;

#[test]
fn a_new_body_takes_an_impulse_at_once_and_a_force_lasts_one_step() {
    let sim = Sim::weightless();
    let body = sim.add(weighing(15.0, cube()), at(0.0, 0.0, 0.0));
    ok!(talus_body_apply_impulse(sim.id, body, v(900.0, 0.0, 0.0)));
    assert_eq!(sim.velocity(body), vec3(60.0, 0.0, 0.0));
    ok!(talus_body_apply_force(sim.id, body, v(0.0, 900.0, 0.0)));
    sim.steps(10);
    assert_near!(sim.velocity(body), vec3(60.0, 1.0, 0.0), 1e-4);
    assert_near!(sim.position(body).x, 10.0, 1e-3);
}

#[test]
fn there_is_no_hidden_speed_cap() {
    let sim = Sim::weightless();
    let bullet = sim.throw(dynamic(sphere(0.01)), at(0.0, 0.0, 0.0), Vector::X * 900.0);
    sim.run(0.5);
    assert_near!(sim.position(bullet).x, 450.0, 0.01);
}

#[test]
fn two_ccd_spheres_head_on_hit_once_and_do_not_cross() {
    for gap in [7.0, 10.0, 11.3, 13.34] {
        let sim = Sim::weightless();
        sim.subscribe(&[EVENT_HIT]);
        let def = BodyDef { ccd: 1, notify_hit: NOTIFY_YES, ..dynamic(sphere(0.05)) };
        let left = sim.throw(def, at(0.0, 0.0, 0.0), Vector::X * 200.0);
        let right = sim.throw(def, at(gap, 0.0, 0.0), Vector::X * -200.0);
        for _ in 0..30 {
            sim.steps(1);
            assert!(sim.position(left).x < sim.position(right).x);
        }
        let hits = sim.events();
        assert_eq!(hits.len(), 1);
        assert_near!(Vector::from(hits[0].velocity).length(), 400.0, 0.1);
    }
}

#[test]
fn small_fast_spheres_never_end_behind_a_thin_wall() {
    let mut random = Random::new(7);
    let square = [v(0.0, -5e3, -5e3), v(0.0, 5e3, -5e3), v(0.0, 5e3, 5e3), v(0.0, -5e3, 5e3)];
    for round in 0..300 {
        let sim = Sim::weightless();
        let wall = match round % 3 {
            0 => mesh(&square, &[[0, 1, 2], [0, 2, 3]]),
            _ => cuboid(random.between(0.01, 0.03), 500.0, 500.0),
        };
        sim.add(fixed(wall), at(20.0, 0.0, 0.0));
        let def = BodyDef { ccd: round % 2, ..dynamic(sphere(random.between(0.005, 0.05))) };
        let aim = vec3(1.0, random.between(-0.5, 0.5), random.between(-0.5, 0.5)).normalize();
        let start = at(random.between(0.0, 19.9), 0.0, 0.0);
        let ball = sim.throw(def, start, aim * random.between(300.0, 1000.0));
        for step in 0..20 {
            sim.steps(1);
            assert!(sim.position(ball).x < 20.0, "round {round}, step {step}");
        }
        assert!(sim.velocity(ball).x < 1.0, "round {round}: {}", sim.velocity(ball));
    }
}

#[test]
fn boxes_made_asleep_stay_so_and_one_that_is_struck_moves_as_a_free_body() {
    let strike = |start_awake| {
        let sim = Sim::new();
        sim.floor();
        let count = if start_awake == 1 { 1 } else { 5000 };
        let poses: Vec<Pose> =
            (0..count).map(|i| at((i / 100) as f32 * -3.0, 0.5, (i % 100) as f32 * 3.0)).collect();
        let def = BodyDef { start_awake, sleep_threshold: 0.0, ..dynamic(cube()) };
        let boxes = sim.add_many(def, &poses);
        sim.run(1.0);
        if start_awake == 0 {
            assert_eq!((sim.stats().awake_bodies, sim.stats().solver_colliders), (0, 0));
        }
        sim.throw(dynamic(sphere(0.2)), at(0.0, 0.5, 1.5), Vector::Z * -8.0);
        sim.run(0.5);
        assert!(boxes[1..].iter().all(|&body| sim.asleep(body)));
        sim.position(boxes[0])
    };
    let free = strike(1);
    assert!(free.z < -0.5);
    assert_near!(strike(0), free, 0.02);
}

#[test]
fn dominance_has_a_true_none() {
    let meet = |group, other_group| {
        let sim = Sim::weightless();
        let def = |dominance| BodyDef { dominance, ..dynamic(cube()) };
        let first = sim.throw(def(group), at(0.0, 0.0, 0.0), Vector::X * 4.0);
        let second = sim.add(def(other_group), at(2.0, 0.0, 0.0));
        sim.run(1.0);
        assert!(sim.position(second).x - sim.position(first).x > 0.95);
        (sim.velocity(first).x, sim.velocity(second).x)
    };
    let (high, low) = meet(5, 2);
    assert_eq!(high, 4.0);
    assert!(low > 3.99);
    let (low, high) = meet(2, 5);
    assert!(low < 0.01);
    assert_eq!(high, 0.0);
    for (first, second) in [meet(5, 0), meet(0, 5), meet(5, 5), meet(1, 0)] {
        assert_near!(first + second, 4.0, 1e-3);
        assert_near!(first, 2.0, 0.3);
    }
}

#[test]
fn a_dominant_body_rides_a_kinematic_lift() {
    let sim = Sim::new();
    let lift = sim.add(kinematic(cuboid(2.0, 0.1, 2.0)), at(0.0, -0.1, 0.0));
    let rider = sim.add(BodyDef { dominance: 5, ..dynamic(cube()) }, at(0.0, 0.5, 0.0));
    for step in 1..=120 {
        sim.target(lift, at(0.0, step as f32 * DT - 0.1, 0.0));
        sim.steps(1);
    }
    assert_near!(sim.position(rider), vec3(0.0, 2.5, 0.0), 0.01);
}

#[test]
fn boxes_sleep_on_a_planet_and_reversing_its_gravity_wakes_only_them() {
    let sim = Sim::new();
    let planet = |center: Vector| {
        let source = sim.add(fixed(sphere(20.0)), pose(center, Rotation::IDENTITY));
        let def = GravityDef { kind: GRAVITY_SPHERE, source, ..Default::default() };
        let gravity: GravityId = get!(talus_gravity_create(sim.id, &def));
        let spots = (0..100).map(|i| {
            let (y, angle) = (1.0 - (i as f32 + 0.5) / 50.0, i as f32 * 2.4);
            let up = vec3(angle.cos(), 0.0, angle.sin()) * (1.0 - y * y).sqrt() + Vector::Y * y;
            pose(center + up * 22.0, Rotation::from_rotation_arc(Vector::Y, up.normalize()))
        });
        let boxes = BodyDef { gravity, ..dynamic(cube()) };
        (gravity, def, sim.add_many(boxes, &spots.collect::<Vec<_>>()))
    };
    let ((gravity, def, boxes), (_, _, others)) = (planet(Vector::ZERO), planet(Vector::X * 100.0));
    sim.run(5.0);
    assert!(boxes.iter().chain(&others).all(|&body| sim.asleep(body)));
    boxes.iter().for_each(|&body| assert_near!(sim.position(body).length(), 20.5, 0.02));
    ok!(talus_gravity_set_def(sim.id, gravity, &GravityDef { acceleration: -G, ..def }));
    sim.run(1.0);
    boxes.iter().for_each(|&body| assert_near!(sim.position(body).length(), 20.5 + G / 2.0, 0.1));
    assert!(others.iter().all(|&body| sim.asleep(body)));
}

#[test]
fn a_box_rests_on_each_face_of_a_rotated_cube_planet() {
    let sim = Sim::new();
    let (turn, half) = (Rotation::from_scaled_axis(vec3(0.3, 0.8, -0.5)), vec3(10.0, 6.0, 8.0));
    let source = sim.add(fixed(cuboid(half.x, half.y, half.z)), pose(Vector::ZERO, turn));
    let def = GravityDef { kind: GRAVITY_CUBE, source, ..Default::default() };
    let gravity = get!(talus_gravity_create(sim.id, &def));
    let faces = Vector::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let drop = |up: Vector| {
        let foot = up * half + (Vector::ONE - up.abs()) * 3.0;
        let def = BodyDef { gravity, ..dynamic(cube()) };
        (sim.add(def, pose(turn * (foot + up * 2.0), turn)), turn * (foot + up * 0.5))
    };
    let boxes: Vec<_> = faces.map(drop).collect();
    sim.run(3.0);
    for (body, rest) in boxes {
        assert!(sim.asleep(body));
        assert_near!(sim.position(body), rest, 0.03);
    }
}

#[test]
fn a_ball_rolls_smoothly_over_triangles() {
    let vertices: Vec<Vec3> = (0..61 * 5).map(|i| v((i / 5) as f32, 0.0, (i % 5) as f32)).collect();
    let corners = (0..60 * 5).filter(|i| i % 5 < 4);
    let faces: Vec<_> = corners.flat_map(|i| [[i, i + 1, i + 5], [i + 1, i + 6, i + 5]]).collect();
    let (heights, holes) = (vec![0.0; 61 * 5], std::ptr::null());
    let field = get!(talus_shape_create_height_field(
        61,
        5,
        v(1.0, 1.0, 1.0),
        heights.as_ptr(),
        305,
        4,
        holes,
        0,
        1
    ));
    for (ground, place) in
        [(mesh(&vertices, &faces), at(0.0, 0.0, 0.0)), (field, at(30.0, 0.0, 2.0))]
    {
        let sim = Sim::new();
        sim.add(fixed(ground), place);
        let def = BodyDef { angular_damping: 0.0, ..dynamic(sphere(0.25)) };
        let ball = sim.add(def, at(1.0, 0.25, 2.3));
        ok!(talus_body_set_velocity(sim.id, ball, v(10.0, 0.0, 0.0), v(0.0, 0.0, -40.0)));
        for step in 0..300 {
            sim.steps(1);
            assert!(sim.velocity(ball).y.abs() < 0.05, "step {step}: {}", sim.velocity(ball));
        }
        assert_near!(sim.position(ball).x, 51.0, 0.5);
    }
}

#[test]
fn degenerate_hulls_are_refused_and_the_world_still_steps() {
    let sim = Sim::new();
    let body = sim.add(dynamic(cube()), at(0.0, 0.0, 0.0));
    let solid = [v(0.0, 0.0, 0.0), v(1.0, 0.0, 0.0), v(0.0, 1.0, 0.0), v(0.0, 0.0, 1.0)];
    let mapped = |map: fn(Vec3) -> Vec3| solid.map(map).to_vec();
    let mut cases: Vec<_> = (0..4).map(|count| (solid[..count].to_vec(), "4 points")).collect();
    cases.push((mapped(|p| v(p.x + 2.0 * p.y + 3.0 * p.z, 0.0, 0.0)), "one line"));
    cases.push((mapped(|p| v(p.x + p.z, p.y + p.z, p.x + p.y + 2.0 * p.z)), "one plane"));
    cases.push((mapped(|p| v(p.x * 1e-23, p.y, p.z)), "one plane"));
    cases.push((mapped(|p| v(p.x * 1e-23, p.y * 1e-23, p.z * 1e-23)), "one place"));
    cases.push((mapped(|p| v(p.x, p.y / p.y, p.z)), "points[0]: point.y is NaN"));
    for (points, cause) in cases {
        let (count, mut shape) = (points.len() as u32, ShapeId::default());
        refused!(
            talus_shape_create_hull(points.as_ptr(), count, 12, &mut shape),
            STATUS_INVALID_ARGUMENT,
            cause
        );
    }
    sim.run(1.0);
    assert_near!(sim.velocity(body).y, -G, 1e-3);
}

#[test]
fn slow_motion_is_exact_far_from_zero_after_recentring() {
    let sim = Sim::weightless();
    let start = Position::new(100_000.123, 0.0, -100_000.0);
    let body =
        sim.throw(dynamic(cube()), Pose { position: start, ..Pose::default() }, Vector::X / 2.0);
    ok!(talus_world_recenter(sim.id, Position::new(100_000.0, 0.0, -100_000.0)));
    assert_near!(sim.state(body).pose.position.x, start.x, 1e-6);
    sim.run(1.0);
    assert_near!(sim.state(body).pose.position.x, start.x + 0.5, 1e-3);
}
