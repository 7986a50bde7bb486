//! The geometry that a collider gets from its shape and its node.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use super::helpers::*;

/// One static collider with a shape of its own.
fn alone(shape: Value, fields: Value) -> Sim {
    let mut file = scene(json!([node(fields, json!({ "collider": solid(0) }))]));
    file["extensions"]["KHR_implicit_shapes"]["shapes"] = json!([shape]);
    let sim = Sim::new();
    load(&sim, &file);
    sim
}

fn volume(shape: Value, scale: [f32; 3]) -> f32 {
    let mut file = scene(json!([node(
        json!({ "scale": scale }),
        json!({ "motion": {}, "collider": solid(0) })
    )]));
    file["extensions"]["KHR_implicit_shapes"]["shapes"] = json!([shape]);
    let sim = Sim::new();
    sim.state(load(&sim, &file)[0]).mass / 1000.0
}

#[test]
fn implicit_shapes_have_their_default_sizes() {
    let (ball, tube) = (|radius: f32| 4.0 / 3.0 * PI * radius.powi(3), PI * 0.25 * 0.25 * 0.5);
    let expected =
        [("box", 1.0), ("sphere", ball(0.5)), ("cylinder", tube), ("capsule", tube + ball(0.25))];
    for (kind, expected) in expected {
        assert_near!(volume(json!({ "type": kind }), [1.0; 3]), expected, 1e-5);
        // An exporter's rounding leaves a round shape exact.
        assert_near!(
            volume(json!({ "type": kind }), [2.0, 2.00001, -1.99999]) / expected,
            8.0,
            1e-3
        );
    }
    assert_near!(volume(json!({ "type": "box" }), [1.0, -2.0, 3.0]), 6.0, 1e-5);
}

fn cone() -> Value {
    json!({ "type": "cylinder", "cylinder": { "height": 2, "radiusBottom": 1, "radiusTop": 0 } })
}

#[test]
fn tapered_shapes_are_hulls_of_nearly_their_volume() {
    assert_near!(volume(cone(), [1.0; 3]) / (2.0 * PI / 3.0), 1.0, 0.01);
    // A ball of radius 1 and a point 2 m from its centre enclose 3π/2.
    let drop =
        json!({ "type": "capsule", "capsule": { "height": 2, "radiusBottom": 1, "radiusTop": 0 } });
    assert_near!(volume(drop, [1.0; 3]) / (1.5 * PI), 1.0, 0.02);
}

#[test]
fn a_negative_scale_does_not_turn_an_implicit_shape_over() {
    let sim = alone(cone(), json!({ "scale": [1, -2, 1] }));
    assert_near!(height(&sim, 0.5, 0.001).unwrap(), 0.0, 0.01);
}

#[test]
fn a_scale_of_zero_switches_off_or_flattens() {
    assert_eq!(
        height(&alone(json!({ "type": "box" }), json!({ "scale": [0, 0, 0] })), 0.0, 0.0),
        None
    );
    let sheet = alone(json!({ "type": "box" }), json!({ "scale": [4, 0, 4] }));
    assert_near!(height(&sheet, 1.9, 1.9).unwrap(), 0.0, 0.002);
}

#[test]
fn a_plane_ends_where_its_size_says() {
    let strip = alone(
        json!({ "type": "plane", "plane": { "sizeX": 2 } }),
        json!({ "translation": [0, 1, 0] }),
    );
    assert_near!(height(&strip, 0.9, 500.0).unwrap(), 1.0, 1e-4);
    assert_eq!(height(&strip, 1.1, 0.0), None);
}

#[test]
fn a_double_sided_plane_is_a_ceiling_too() {
    let sim = alone(json!({ "type": "plane", "plane": { "doubleSided": true } }), json!({}));
    let balloon = sim.add(BodyDef { gravity_scale: -1.0, ..dynamic(cube()) }, at(0.0, -2.0, 0.0));
    sim.run(2.0);
    assert_near!(sim.position(balloon).y, -0.5, 0.01);
}

#[test]
fn mesh_geometry_takes_in_children_but_not_its_own_nodes_transform() {
    let mut file = scene(json!([
        node(json!({ "translation": [0, 1, 0] }), json!({ "collider": { "geometry": { "node": 1 } } })),
        { "mesh": 0, "translation": [0, 9, 0], "children": [2] },
        { "mesh": 0, "translation": [10, 0, 0], "scale": [-1, 2, 1] },
    ]));
    file["scenes"] = json!([{ "nodes": [0] }]);
    let sim = Sim::new();
    load(&sim, &file);
    // The sloping face is x/3 + y/2 + z = 1.
    assert_near!(height(&sim, 0.75, 0.25).unwrap(), 1.0 + 1.0, 1e-4);
    assert_near!(height(&sim, 9.25, 0.25).unwrap(), 1.0 + 2.0, 1e-4);
    assert_eq!(height(&sim, 5.0, 0.25), None);

    file["nodes"][0]["extensions"][PHYSICS]["collider"]["geometry"]["convexHull"] = json!(true);
    let sim = Sim::new();
    load(&sim, &file);
    assert!(height(&sim, 5.0, 0.25).is_some());
}

#[test]
fn a_turned_child_of_an_uneven_parent_is_sheared() {
    let eighth = Rotation::from_rotation_z(PI / 4.0).to_array();
    let child = node(json!({ "rotation": eighth }), json!({ "collider": solid(0) }));
    let sim = Sim::new();
    load(&sim, &scene(json!([{ "scale": [4, 1, 1], "children": [1] }, child])));
    for x in [-2.0f32, 0.5, 2.5] {
        assert_near!(height(&sim, x, 0.0).unwrap(), FRAC_1_SQRT_2 - x.abs() / 4.0, 1e-4);
    }
}

#[test]
fn random_hierarchies_put_a_mesh_where_their_matrices_do() {
    let mut random = Random::new(3);
    for round in 0..40 {
        let mut whole = glam::Mat4::IDENTITY;
        let mut nodes = Vec::from_iter((0..3).map(|depth| {
            let mut size = || random.between(0.5, 2.0) * if random.below(3) == 0 { -1.0 } else { 1.0 };
            let scale = vec3(size(), size(), size());
            let (turn, shift) = (Rotation::from_scaled_axis(random.direction() * 2.0), random.direction());
            let matrix = glam::Mat4::from_scale_rotation_translation(scale, turn, shift);
            whole *= matrix;
            match (round + depth) % 3 {
                0 => json!({ "children": [depth + 1], "matrix": matrix.to_cols_array() }),
                _ => json!({ "children": [depth + 1], "scale": scale, "rotation": turn, "translation": shift }),
            }
        }));
        nodes[round % 3]["extensions"][PHYSICS] = json!({ "motion": {} });
        nodes
            .push(node(json!({ "mesh": 0 }), json!({ "collider": { "geometry": { "node": 3 } } })));
        let sim = Sim::new();
        let state = sim.state(load(&sim, &scene(nodes.into()))[0]);
        assert_near!(
            point(state.center_of_mass),
            whole.transform_point3(vec3(0.75, 0.5, 0.25)),
            1e-3
        );
        assert_near!(state.mass / 1000.0 / whole.determinant().abs(), 1.0, 1e-3);
    }
}
