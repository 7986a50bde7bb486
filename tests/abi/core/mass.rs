use std::f32::consts::PI;

use glam::Mat3;

use crate::support::*;

/// The inertia tensor in the body's frame.
pub fn tensor(state: &BodyState) -> Mat3 {
    let axes = Mat3::from_quat(state.inertia_rotation.into());
    axes * Mat3::from_diagonal(state.inertia.into()) * axes.transpose()
}

fn by_density(shape: ShapeId) -> BodyDef {
    BodyDef { mass_mode: MASS_MODE_DENSITY, ..dynamic(shape) }
}

#[test]
fn mass_is_one_kilogram_the_override_or_density_times_volume() {
    let sim = Sim::new();
    let mass = |def| sim.state(sim.add(def, Pose::default())).mass;
    let oak = material(MaterialDef { density: 700.0, ..Default::default() });
    assert_eq!(mass(dynamic(cuboid(3.0, 1.0, 2.0))), 1.0);
    assert_eq!(mass(weighing(15.0, cube())), 15.0);
    assert_near!(mass(by_density(sphere(0.5))), 1000.0 * PI / 6.0, 0.01);
    assert_near!(
        mass(BodyDef { material: oak, scale: v(2.0, -3.0, 1.0), ..by_density(cube()) }),
        4200.0,
        0.01
    );
}

#[test]
fn a_turned_box_has_one_inertia_as_a_primitive_a_hull_or_a_mesh() {
    let (mut random, sim) = (Random::new(5), Sim::new());
    for _ in 0..20 {
        let half =
            vec3(random.between(0.1, 2.0), random.between(0.1, 2.0), random.between(0.1, 2.0));
        let (turn, offset) =
            (Rotation::from_scaled_axis(random.direction() * 2.0), random.direction() * 3.0);
        let sign = |i: u32, bit: u32| (i >> bit & 1) as f32 * 2.0 - 1.0;
        let corner =
            |i| Vec3::from(offset + turn * (half * vec3(sign(i, 0), sign(i, 1), sign(i, 2))));
        let corners: Vec<Vec3> = (0..8).map(corner).collect();
        let quads =
            [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let faces: Vec<_> = quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        let primitive = sim.add(by_density(ShapeId::default()), Pose::default());
        let shape = cuboid(half.x, half.y, half.z);
        let def = ColliderDef {
            shape,
            offset: offset.into(),
            rotation: turn.into(),
            ..Default::default()
        };
        let _: ColliderId = get!(talus_collider_create(sim.id, primitive, &def));
        let shapes = [
            get!(talus_shape_create_hull(corners.as_ptr(), 8, 12)),
            mesh(&corners, &faces),
            mesh(&corners, &faces[1..]),
        ];

        let (mass, squares, axes) =
            (8000.0 * half.element_product(), half * half, Mat3::from_quat(turn));
        let moments = (Vector::splat(squares.element_sum()) - squares) * mass / 3.0;
        let expected = axes * Mat3::from_diagonal(moments) * axes.transpose();
        for body in shapes
            .map(|shape| sim.add(by_density(shape), Pose::default()))
            .into_iter()
            .chain([primitive])
        {
            let state = sim.state(body);
            assert_near!(state.mass / mass, 1.0, 1e-4);
            assert_near!(point(state.center_of_mass), offset, 1e-4);
            assert!(tensor(&state).abs_diff_eq(expected, 1e-4 * moments.max_element()));
            ok!(talus_body_destroy(sim.id, body));
        }
    }
}

#[test]
fn the_offset_and_the_inertia_scale_apply_last_and_survive_shape_edits() {
    let sim = Sim::weightless();
    let (center_of_mass_offset, inertia_scale) = (v(0.0, -0.25, 0.0), v(1.0, 4.0, 1.0));
    let body = sim.add(
        BodyDef { center_of_mass_offset, inertia_scale, ..weighing(6.0, cube()) },
        Pose::default(),
    );
    ok!(talus_body_apply_angular_impulse(sim.id, body, v(1.0, 1.0, 0.0)));
    assert_near!(sim.spin(body), vec3(1.0, 0.25, 0.0), 1e-5);
    let def = ColliderDef { shape: cube(), offset: v(2.0, 0.0, 0.0), ..Default::default() };
    let second = get!(talus_collider_create(sim.id, body, &def));
    assert_eq!(def, get!(talus_collider_get_def(sim.id, second)));
    assert_eq!(list!(talus_body_get_colliders(sim.id, body) -> ColliderId)[1], second);
    assert_near!(point(sim.state(body).center_of_mass), vec3(1.0, -0.25, 0.0), 1e-6);
    assert!(tensor(&sim.state(body)).abs_diff_eq(Mat3::from_diagonal(vec3(1.0, 28.0, 7.0)), 1e-4));
    ok!(talus_collider_destroy(sim.id, second));
    assert_near!(point(sim.state(body).center_of_mass), vec3(0.0, -0.25, 0.0), 1e-6);
}

#[test]
fn a_centre_of_mass_past_the_edge_tips_a_box_over() {
    let uprightness = |x: f32| {
        let sim = Sim::new();
        sim.floor();
        let body = sim.add(
            BodyDef { center_of_mass_offset: v(x, 0.0, 0.0), ..dynamic(cube()) },
            at(0.0, 0.5, 0.0),
        );
        sim.run(3.0);
        (Rotation::from(sim.state(body).pose.rotation) * Vector::Y).y
    };
    assert!(uprightness(0.45) > 0.999 && uprightness(0.6) < 0.1);
}

#[test]
fn a_tumbling_body_keeps_its_angular_momentum() {
    let sim = Sim::weightless();
    let body = sim
        .add(BodyDef { angular_damping: 0.0, ..dynamic(cuboid(0.2, 0.5, 1.0)) }, Pose::default());
    let momentum = vec3(0.3, 0.4, 0.1);
    ok!(talus_body_apply_angular_impulse(sim.id, body, momentum.into()));
    sim.run(2.0);
    let state = sim.state(body);
    let turn = Rotation::from(state.pose.rotation);
    assert_near!(turn * (tensor(&state) * (turn.inverse() * sim.spin(body))), momentum, 0.01);
}
