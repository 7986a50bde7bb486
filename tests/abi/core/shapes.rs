use std::f32::consts::PI;
use std::ptr::null;

use crate::support::*;

/// Where a small ball dropped at (x, z) first comes down, or `None` if it falls past.
fn landing(ground: BodyDef, x: f32, z: f32) -> Option<f32> {
    let sim = Sim::new();
    sim.add(ground, Pose::default());
    let def = BodyDef { locked_axes: 0x3f & !LOCK_MOVE_Y, ..dynamic(sphere(0.05)) };
    let ball = sim.add(def, at(x, 7.0, z));
    sim.run(3.0);
    Some(sim.position(ball).y - 0.05).filter(|&y| y > -10.0)
}

fn scaled(shape: ShapeId, x: f32, y: f32, z: f32) -> BodyDef {
    BodyDef { scale: v(x, y, z), ..fixed(shape) }
}

fn octahedron() -> ([Vec3; 6], Vec<[u32; 3]>) {
    let points = [Vector::X, Vector::Z, -Vector::X, -Vector::Z, Vector::Y, -Vector::Y];
    let faces = (0..4).flat_map(|i| [[(i + 1) % 4, i, 4], [i, (i + 1) % 4, 5]]);
    (points.map(|point| (point / 2.0).into()), faces.collect())
}

fn voxels(cells: &[[i32; 3]]) -> ShapeId {
    get!(talus_shape_create_voxels(v(1.0, 1.0, 1.0), cells.as_ptr().cast(), cells.len() as u32, 12))
}

#[test]
fn each_shape_knows_its_kind_and_volume() {
    let (points, faces) = octahedron();
    let cases = [
        (cuboid(1.0, 2.0, 3.0), SHAPE_BOX, 48.0),
        (sphere(1.0), SHAPE_SPHERE, 4.0 * PI / 3.0),
        (get!(talus_shape_create_capsule(1.0, 2.0)), SHAPE_CAPSULE, 16.0 * PI / 3.0),
        (get!(talus_shape_create_cylinder(1.0, 2.0)), SHAPE_CYLINDER, 4.0 * PI),
        (get!(talus_shape_create_plane(v(0.0, 2.0, 0.0))), SHAPE_PLANE, 0.0),
        (get!(talus_shape_create_hull(points.as_ptr(), 6, 12)), SHAPE_HULL, 1.0 / 6.0),
        (mesh(&points, &faces), SHAPE_MESH, 1.0 / 6.0),
        (voxels(&[[0, 0, 0], [5, 0, 0], [5, 0, 0]]), SHAPE_VOXELS, 2.0),
    ];
    for (shape, kind, volume) in cases {
        let info: ShapeInfo = get!(talus_shape_get_info(shape));
        assert_eq!(info.kind, kind);
        assert_near!(info.volume, volume, 1e-4);
    }
}

#[test]
fn every_moving_shape_comes_to_rest_on_every_ground() {
    let (points, faces) = octahedron();
    let square = [v(-9.0, 0.0, -9.0), v(-9.0, 0.0, 9.0), v(9.0, 0.0, 9.0), v(9.0, 0.0, -9.0)];
    let slab: Vec<[i32; 3]> = (0..100).map(|i| [i % 10 - 5, -1, i / 10 - 5]).collect();
    let grounds = [
        get!(talus_shape_create_plane(v(0.0, 1.0, 0.0))),
        mesh(&square, &[[0, 1, 2], [0, 2, 3]]),
        mesh(&square, &[[0, 2, 1], [0, 3, 2]]),
        get!(talus_shape_create_height_field(
            5,
            5,
            v(3.0, 1.0, 3.0),
            [0.0; 25].as_ptr(),
            25,
            4,
            null(),
            0,
            0
        )),
        voxels(&slab),
    ];
    // An octahedron ends on a face, with its centre at its inner radius.
    let inner = 0.5 / 3f32.sqrt();
    let movers = [
        (cube(), 0.5),
        (sphere(0.5), 0.5),
        (get!(talus_shape_create_capsule(0.3, 0.2)), 0.3),
        (get!(talus_shape_create_cylinder(0.8, 0.4)), 0.4),
        (get!(talus_shape_create_hull(points.as_ptr(), 6, 12)), inner),
        (mesh(&points, &faces), inner),
        (voxels(&[[0, 0, 0], [1, 0, 0]]), 0.0),
    ];
    let mut wrong = Vec::new();
    for (ground_kind, &ground) in grounds.iter().enumerate() {
        for (kind, &(shape, height)) in movers.iter().enumerate() {
            let sim = Sim::new();
            sim.add(fixed(ground), Pose::default());
            let def = BodyDef { angular_damping: 1.0, ..dynamic(shape) };
            let body = sim.add(
                def,
                pose(vec3(0.3, 1.5, 0.2), Rotation::from_scaled_axis(vec3(0.2, 0.0, 0.1))),
            );
            sim.run(5.0);
            if (sim.position(body).y - height).abs() > 0.015 {
                wrong.push((ground_kind, kind, sim.position(body)));
            }
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn primitives_take_uneven_and_negative_scales() {
    let capsule = get!(talus_shape_create_capsule(0.5, 0.5));
    let cylinder = get!(talus_shape_create_cylinder(0.5, 0.5));
    assert_near!(landing(scaled(cube(), -4.0, 2.0, 1.0), 1.9, 0.0).unwrap(), 1.0, 0.01);
    assert_near!(landing(scaled(sphere(1.0), -2.0, -2.0, 2.0), 0.0, 0.0).unwrap(), 2.0, 0.01);
    assert_near!(landing(scaled(sphere(1.0), 5.0, 1.0, 5.0), 3.0, 0.0).unwrap(), 0.8, 0.02);
    assert_near!(landing(scaled(capsule, 1.0, 3.0, 1.0), 0.0, 0.0).unwrap(), 3.0, 0.02);
    assert_near!(landing(scaled(cylinder, 6.0, 2.0, 1.0), 2.8, 0.0).unwrap(), 1.0, 0.01);
    assert_eq!(landing(scaled(cylinder, 6.0, 2.0, 1.0), 0.0, 0.6), None);
    let slope = get!(talus_shape_create_plane(v(-1.0, 10.0, 0.0)));
    assert_near!(landing(scaled(slope, -2.0, 1.0, 1.0), -20.0, 0.0).unwrap(), 1.0, 0.01);
}

#[test]
fn terrain_has_holes_and_mirrors_with_them() {
    // A step up along X, with one hole.
    let heights: Vec<f32> = (0..15).map(|i| if i % 5 > 2 { 2.0 } else { 0.0 }).collect();
    let holes = [1, 0, 0, 0, 0, 0, 0, 0];
    let field = get!(talus_shape_create_height_field(
        5,
        3,
        v(2.0, 0.5, 2.0),
        heights.as_ptr(),
        15,
        4,
        holes.as_ptr(),
        8,
        1
    ));
    let blocks: Vec<[i32; 3]> =
        [[-3, -1, 1], [3, 0, -1], [3, 0, 1], [2, 0, -1], [2, 0, 1], [-3, -1, 0]].into();
    let quad = |x: f32, y: f32| {
        [v(x - 1.0, y, 0.0), v(x - 1.0, y, 2.0), v(x + 1.0, y, 2.0), v(x + 1.0, y, 0.0)]
    };
    let ledges = mesh(
        &[quad(-3.0, 0.0), quad(3.0, 1.0)].concat(),
        &[[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]],
    );
    for shape in [field, voxels(&blocks), ledges] {
        for (x, z) in [(1.0, 1.0), (-1.0, 1.0), (1.0, -2.0), (-3.0, -1.0)] {
            let ground = scaled(shape, x, 3.0, z);
            assert_near!(landing(ground, 3.3 * x, 1.4 * z).unwrap(), 3.0, 0.01);
            assert_near!(landing(ground, -2.6 * x, 1.4 * z).unwrap(), 0.0, 0.01);
            assert_eq!(landing(ground, -2.6 * x, -1.4 * z), None);
        }
    }
}

#[test]
fn a_turned_collider_shears_under_its_bodys_scale_also_when_that_changes() {
    let sim = Sim::new();
    let ground = sim.add(BodyDef::default(), Pose::default());
    let rotation = Rotation::from_rotation_z(PI / 4.0).into();
    let diamond =
        ColliderDef { shape: cube(), offset: v(1.0, 0.0, 0.0), rotation, ..Default::default() };
    let _: ColliderId = get!(talus_collider_create(sim.id, ground, &diamond));
    sim.edit(ground, |def| def.scale = v(5.0, 2.0, 1.0));
    let def = BodyDef { locked_axes: 0x3f & !LOCK_MOVE_Y, ..dynamic(cuboid(0.2, 0.05, 0.2)) };
    let plate = sim.add(def, at(5.0, 3.0, 0.0));
    sim.run(2.0);
    assert_near!(sim.position(plate).y, 2f32.sqrt() + 0.05, 0.01);
}

#[test]
fn complex_collision_makes_no_contacts_and_a_plane_cannot_move() {
    let sim = Sim::new();
    let ground = sim.add(fixed(cube()), Pose::default());
    let def = ColliderDef {
        shape: cuboid(2.0, 2.0, 2.0),
        role: COLLIDER_ROLE_COMPLEX,
        ..Default::default()
    };
    let _: ColliderId = get!(talus_collider_create(sim.id, ground, &def));
    let body = sim.add(dynamic(cube()), at(0.0, 4.0, 0.0));
    sim.run(2.0);
    assert_near!(sim.position(body).y, 1.0, 0.01);
    let shape = get!(talus_shape_create_plane(v(0.0, 1.0, 0.0)));
    refused!(
        talus_body_set_def(sim.id, body, &BodyDef { shape, ..sim.def(body) }),
        STATUS_INVALID_ARGUMENT,
        "plane"
    );
}

#[test]
fn swapping_the_shape_of_a_body_in_contact_is_safe() {
    let sim = Sim::new();
    sim.floor();
    let (points, faces) = octahedron();
    let body = sim.add(dynamic(cube()), at(0.0, 0.5, 0.0));
    for shape in [mesh(&points, &faces), sphere(0.5), voxels(&[[0, 0, 0]]), cuboid(1.0, 0.25, 1.0)]
    {
        sim.run(0.5);
        sim.edit(body, |def| def.shape = shape);
    }
    sim.run(4.0);
    assert_near!(sim.position(body).y, 0.25, 0.01);
}

#[test]
fn a_hull_with_many_corners_to_a_face_rests_on_fine_terrain() {
    let corner = |i: u32| {
        let angle = (i / 2) as f32 * PI / 8.0;
        v(angle.cos(), (i % 2) as f32 - 0.5, angle.sin())
    };
    let drum =
        get!(talus_shape_create_hull((0..32).map(corner).collect::<Vec<_>>().as_ptr(), 32, 12));
    let vertices: Vec<Vec3> = (0..441)
        .map(|i| v((i / 21) as f32 * 0.2 - 2.0, 0.0, (i % 21) as f32 * 0.2 - 2.0))
        .collect();
    let cells = (0..420).filter(|i| i % 21 < 20);
    let faces: Vec<_> = cells.flat_map(|i| [[i, i + 1, i + 21], [i + 1, i + 22, i + 21]]).collect();
    let field = get!(talus_shape_create_height_field(
        21,
        21,
        v(0.2, 1.0, 0.2),
        [0.0; 441].as_ptr(),
        441,
        4,
        null(),
        0,
        0
    ));
    for ground in [mesh(&vertices, &faces), field] {
        let sim = Sim::new();
        sim.add(fixed(ground), Pose::default());
        let body = sim.add(dynamic(drum), at(0.03, 0.7, 0.07));
        sim.run(2.0);
        assert_near!(sim.position(body).y, 0.5, 0.01);
    }
}
