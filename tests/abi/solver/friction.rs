use super::*;

#[test]
fn a_slide_slows_at_mu_g_in_every_direction() {
    for (rate, bearing) in
        RATES.into_iter().flat_map(|rate| [0.0, 0.5, 2.2, 4.0].map(|bearing| (rate, bearing)))
    {
        for shape in [cuboid(1.0, 0.5, 1.0), cuboid(1.5, 0.5, 0.8), cylinder(1.0, 0.5)] {
            let (sim, rough) = (Sim::new(), surface(0.85, 0.0));
            floor_of(&sim, rough);
            let way = Rotation::from_rotation_y(bearing) * Vector::X;
            let body = sim.throw(made_of(rough, dynamic(shape)), at(0.0, 0.5, 0.0), way * 20.0);
            run_at(&sim, rate, 1.0, |_| ());
            assert_near!(sim.velocity(body), way * (20.0 - 0.85 * G), 0.1);
        }
    }
}

#[test]
fn a_spinning_cube_slows_as_friction_at_its_corners_would_have_it() {
    let (sim, rough) = (Sim::new(), surface(0.25, 0.0));
    floor_of(&sim, rough);
    let body = sim.add(made_of(rough, dynamic(cuboid(1.0, 1.0, 1.0))), at(10.0, 1.0, 10.0));
    launch(&sim, body, Vector::ZERO, Vector::Y * 10.0);
    sim.run(1.0);
    assert_near!(sim.spin(body).y, 10.0 - 0.25 * G * 2f32.sqrt() * 1.5, 0.05);
    assert_near!(sim.position(body), vec3(10.0, 1.0, 10.0), 0.005);
}

#[test]
fn a_body_held_to_a_plane_by_locks_still_grips() {
    let (sim, rough) = (Sim::new(), surface(0.5, 0.0));
    floor_of(&sim, rough);
    let def = BodyDef {
        locked_axes: LOCK_MOVE_Z | LOCK_TURN_X | LOCK_TURN_Y,
        ..made_of(rough, dynamic(sphere(0.5)))
    };
    let ball = sim.throw(def, at(0.0, 0.5, 0.0), Vector::X * 7.0);
    sim.run(1.0);
    assert_near!(sim.velocity(ball), Vector::X * 5.0, 0.01);
}

/// With the share of its mass that its turning adds.
fn rollers(radius: f32) -> [(ShapeId, f32); 2] {
    [(sphere(radius), 0.4), (cylinder(radius, radius), 0.5)]
}

fn on_its_side(radius: f32) -> Pose {
    pose(Vector::Y * radius, Rotation::from_rotation_x(std::f32::consts::FRAC_PI_2))
}

#[test]
fn rolling_resistance_slows_by_its_share_of_the_weight() {
    for (rolling_resistance, radius, rate) in
        [(0.0, 0.3, 60.0), (0.015, 0.3, 60.0), (0.1, 0.05, 144.0), (0.1, 1.0, 30.0)]
    {
        for (shape, turning) in rollers(radius) {
            let sim = Sim::new();
            floor_of(&sim, material(MaterialDef { rolling_resistance, ..MaterialDef::default() }));
            let body = sim.add(made_of(MaterialId::default(), dynamic(shape)), on_its_side(radius));
            launch(&sim, body, Vector::X * 3.0, Vector::NEG_Z * 3.0 / radius);
            run_at(&sim, rate, 2.0, |_| ());
            let lost = 2.0 * rolling_resistance * G / (1.0 + turning);
            assert_near!(sim.velocity(body).x, 3.0 - lost, 0.02 * lost + 0.003);
        }
    }
}

#[test]
fn rolling_resistance_holds_a_ball_on_a_gentler_slope() {
    for (slope, holds) in [(0.09f32, true), (0.11, false)] {
        let gravity = (vec3(slope, -1.0, 0.0).normalize() * G).into();
        let sim = Sim::with(WorldDef { gravity, ..WorldDef::default() });
        sim.floor();
        let soft = material(MaterialDef { rolling_resistance: 0.1, ..MaterialDef::default() });
        let ball = sim.add(made_of(soft, dynamic(sphere(0.3))), at(0.0, 0.3, 0.0));
        sim.run(4.0);
        assert_eq!((sim.asleep(ball), sim.position(ball).x < 0.01), (holds, holds), "on {slope}");
    }
}
