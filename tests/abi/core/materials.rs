use crate::support::*;

fn rough(friction: f32, friction_combine: Combine) -> MaterialDef {
    MaterialDef { friction, friction_combine, ..Default::default() }
}

/// The friction that a sliding box shows, from how fast it slows.
fn friction_on(ground: BodyDef, own: MaterialDef, x: f32) -> f32 {
    let sim = Sim::new();
    sim.add(ground, at(0.0, 0.0, 0.0));
    let top = if ground.scale.y == 1.0 { 0.0 } else { 0.5 * ground.scale.y };
    let def = BodyDef { material: material(own), ..dynamic(cuboid(0.5, 0.1, 0.5)) };
    let body = sim.throw(def, at(x, top + 0.1, 0.0), Vector::Z * 5.0);
    sim.steps(5);
    let before = sim.velocity(body).z;
    sim.steps(12);
    (before - sim.velocity(body).z) / (12.0 * DT * G)
}

fn slab(def: MaterialDef) -> BodyDef {
    BodyDef { material: material(def), scale: v(50.0, 2.0, 50.0), ..fixed(cube()) }
}

#[test]
fn friction_combines_by_the_stronger_mode_or_the_higher_priority() {
    let modes =
        [(COMBINE_AVERAGE, 0.5), (COMBINE_MIN, 0.2), (COMBINE_MULTIPLY, 0.16), (COMBINE_MAX, 0.8)];
    for (mode, expected) in modes {
        assert_near!(
            friction_on(slab(rough(0.8, mode)), rough(0.2, COMBINE_AVERAGE), 0.0),
            expected,
            0.01
        );
        let first = MaterialDef { friction_priority: 1, ..rough(0.2, mode) };
        assert_near!(friction_on(slab(rough(0.8, COMBINE_MAX)), first, 0.0), expected, 0.01);
    }
}

#[test]
fn a_bounce_keeps_the_combined_restitution() {
    let rebound = |restitution_combine, restitution_priority| {
        let sim = Sim::weightless();
        let wall = MaterialDef {
            restitution: 0.4,
            restitution_combine: COMBINE_MIN,
            ..Default::default()
        };
        sim.add(slab(wall), at(0.0, -1.0, 0.0));
        let own =
            MaterialDef { restitution: 0.8, restitution_combine, restitution_priority, ..wall };
        let def = BodyDef { material: material(own), ..dynamic(sphere(0.5)) };
        let ball = sim.throw(def, at(0.0, 1.0, 0.0), Vector::Y * -5.0);
        sim.run(0.5);
        sim.velocity(ball).y / 5.0
    };
    assert_near!(rebound(COMBINE_MAX, 0), 0.8, 0.02);
    assert_near!(rebound(COMBINE_AVERAGE, 0), 0.4, 0.02);
    assert_near!(rebound(COMBINE_AVERAGE, 1), 0.6, 0.02);
}

#[test]
fn static_friction_holds_a_box_that_would_keep_sliding() {
    let speed_after = |static_friction, push: f32| {
        let sim = Sim::with(WorldDef { gravity: v(4.0, -10.0, 0.0), ..WorldDef::default() });
        let def = MaterialDef { static_friction, ..rough(0.2, COMBINE_AVERAGE) };
        sim.add(slab(def), at(0.0, -1.0, 0.0));
        let def = BodyDef { material: material(def), ..dynamic(cuboid(0.5, 0.1, 0.5)) };
        let body = sim.throw(def, at(0.0, 0.1, 0.0), Vector::X * push);
        sim.run(1.0);
        sim.velocity(body).x
    };
    assert_near!(speed_after(0.0, 0.0), 2.0, 0.05);
    assert_near!(speed_after(0.6, 0.0), 0.0, 0.01);
    assert_near!(speed_after(0.6, 1.0), 3.0, 0.05);
}

#[test]
fn each_triangle_may_have_its_own_material() {
    let vertices: Vec<Vec3> = (0..6)
        .map(|i| v((i / 2) as f32 * 20.0 - 20.0, 0.0, (i % 2) as f32 * 40.0 - 20.0))
        .collect();
    let strips = mesh(&vertices, &[[0, 0, 1], [0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]]);
    let field = get!(talus_shape_create_height_field(
        3,
        2,
        v(20.0, 1.0, 40.0),
        [0.0; 6].as_ptr(),
        6,
        4,
        std::ptr::null(),
        0,
        0
    ));
    let ice = material(MaterialDef { surface_type: 3, ..rough(0.1, COMBINE_AVERAGE) });
    let palette = [ice, MaterialId::default()];
    for (source, choices) in [(strips, &[1, 0, 0, 1, 1][..]), (field, &[0, 0, 1, 1])] {
        let count = choices.len() as u32;
        let shape = get!(talus_shape_create_with_materials(
            source,
            palette.as_ptr(),
            2,
            8,
            choices.as_ptr(),
            count,
            4
        ));
        for side in [1.0, -1.0] {
            let ground = BodyDef { scale: v(side, 1.0, 1.0), ..fixed(shape) };
            assert_near!(friction_on(ground, MaterialDef::default(), -10.0 * side), 0.3, 0.01);
            assert_near!(friction_on(ground, MaterialDef::default(), 10.0 * side), 0.5, 0.01);
        }
        let sim = Sim::new();
        sim.subscribe(&[EVENT_HIT]);
        sim.add(fixed(shape), Pose::default());
        sim.add(BodyDef { notify_hit: NOTIFY_YES, ..dynamic(cube()) }, at(-5.0, 1.0, 0.0));
        sim.run(1.0);
        let hit = sim.events()[0];
        assert_eq!((hit.other_material, hit.other_surface_type, hit.surface_type), (ice, 3, 0));
    }
}

#[test]
fn a_fast_spinning_ball_grips_as_theory_says() {
    let sim = Sim::new();
    sim.floor();
    let ball =
        sim.add(BodyDef { angular_damping: 0.0, ..dynamic(sphere(0.25)) }, at(0.0, 0.25, 0.0));
    ok!(talus_body_set_velocity(sim.id, ball, Vec3::default(), v(0.0, 0.0, -56.0)));
    sim.run(0.5);
    assert_near!(sim.velocity(ball).x, 0.5 * G * 0.5, 0.1);
    // It ends rolling at two sevenths of its rim's first speed.
    sim.run(1.0);
    assert_near!(sim.velocity(ball).x, 4.0, 0.05);
    assert_near!(sim.position(ball).y, 0.25, 0.002);
}
