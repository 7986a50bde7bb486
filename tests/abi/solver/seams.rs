//! A level floor in pieces is as smooth as one box.

use proptest::prelude::*;
use talus::types::destruction::{Damage, DestructibleDef};

use super::*;
use crate::destruction::kit::{Thing, anchored, blast, shattered};

const SIDE: u32 = 24;

fn grid() -> impl Iterator<Item = Vector> {
    (0..SIDE * SIDE).map(|at| vec3((at % SIDE) as f32 - 11.5, 0.0, (at / SIDE) as f32 - 11.5))
}

/// Kind 0 is one box. Each has its top at y = 0.
fn lay_floor(sim: &Sim, kind: u32) {
    let tile = |place: Vector| pose(place - Vector::Y * 0.5, Rotation::IDENTITY);
    match kind {
        0 => drop(sim.floor()),
        1 => drop(sim.add_many(fixed(cube()), &Vec::from_iter(grid().map(tile)))),
        2 => {
            let (body, shape) =
                (sim.add(kinematic(ShapeId::default()), at(0.0, -0.5, 0.0)), cube());
            for def in grid().map(|place| ColliderDef {
                shape,
                offset: place.into(),
                ..Default::default()
            }) {
                let _: ColliderId = get!(talus_collider_create(sim.id, body, &def));
            }
        }
        3 => {
            let cells = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE < SIDE - 1);
            let halves =
                cells.flat_map(|at| [[at, at + SIDE, at + 1], [at + 1, at + SIDE, at + SIDE + 1]]);
            sim.add(
                fixed(mesh(&Vec::from_iter(grid().map(Vec3::from)), &Vec::from_iter(halves))),
                Pose::default(),
            );
        }
        4 => {
            let (heights, spacing) = ([0f32; (SIDE * SIDE) as usize], v(1.0, 1.0, 1.0));
            let (samples, holes) = (heights.as_ptr(), std::ptr::null());
            let field = get!(talus_shape_create_height_field(
                SIDE,
                SIDE,
                spacing,
                samples,
                SIDE * SIDE,
                4,
                holes,
                0,
                0
            ));
            sim.add(fixed(field), Pose::default());
        }
        5 => {
            let cells = Vec::from_iter(
                grid().map(|place| [place.x.floor() as i32, -1, place.z.floor() as i32]),
            );
            let voxels = get!(talus_shape_create_voxels(
                v(1.0, 1.0, 1.0),
                cells.as_ptr().cast(),
                SIDE * SIDE,
                12
            ));
            sim.add(fixed(voxels), Pose::default());
        }
        _ => {
            let asset = anchored(shattered(vec3(12.0, 0.15, 12.0), 300, 0, 1), Vector::NEG_Y);
            let def = DestructibleDef { asset, pose: at(0.0, -0.15, 0.0), ..Default::default() };
            Thing::with(sim, def);
        }
    }
}

proptest! {
    #![proptest_config(cases(140))]

    #[test]
    fn what_slides_or_rolls_goes_as_on_one_box(
        floor in 1u32..7,
        kind in 0usize..6,
        half in 0.1f32..0.6,
        speed in 1f32..9.0,
        bearing in 0f32..std::f32::consts::TAU,
        yaw in 0f32..1.5,
    ) {
        let [cube, prism, drum] = flat_shapes(half);
        let shape = [cube, prism, drum, sphere(half), capsule(half, half), drum][kind];
        let (way, rolls) = (Rotation::from_rotation_y(bearing) * Vector::X, kind >= 3);
        let turn = if rolls { Rotation::from_axis_angle(way, std::f32::consts::FRAC_PI_2) } else { Rotation::from_rotation_y(yaw) };
        let material = material(MaterialDef { friction: 0.1, friction_combine: COMBINE_MIN, ..Default::default() });
        let path = |floor: u32| {
            let (sim, mut path) = (Sim::new(), Vec::new());
            lay_floor(&sim, floor);
            let body = sim.add(made_of(material, dynamic(shape)), pose(way * -8.0 + Vector::Y * half, turn));
            launch(&sim, body, way * speed, Vector::Y.cross(way) * if rolls { speed / half } else { 0.0 });
            run_at(&sim, 60.0, 1.5, |_| path.push(sim.position(body)));
            path
        };
        for (found, expected) in path(floor).into_iter().zip(path(0)) {
            prop_assert!((found.y - half).abs() < 0.003 && found.distance(expected) < 0.015 * speed, "{found}, {expected}");
        }
    }

    #[test]
    fn a_thin_slab_that_lands_at_any_angle_ends_on_top(floor in 0u32..6, half in 0.003f32..0.02, seed: u64) {
        let (sim, mut random) = (Sim::new(), Random::new(seed));
        lay_floor(&sim, floor);
        let extents = vec3(random.between(0.05, 1.0), half, random.between(0.05, 1.0));
        let slab = sim.add(dynamic(cuboid(extents.x, half, extents.z)), pose(Vector::Y * 3.0, any_rotation(&mut random)));
        run_at(&sim, 60.0, 6.0, |_| ());
        let below = (rotation(&sim, slab).inverse() * Vector::Y).abs().dot(extents) - sim.position(slab).y;
        prop_assert!(below.abs() < 0.002 && sim.asleep(slab), "{below} m in");
    }
}

#[test]
fn a_real_step_or_a_wall_still_stops_a_thin_shard() {
    for height in [0.01, 1.0] {
        let sim = Sim::new();
        lay_floor(&sim, 1);
        sim.add(fixed(cuboid(0.5, height / 2.0, 2.0)), at(1.5, height / 2.0, 0.0));
        let shard =
            sim.throw(dynamic(cuboid(0.1, 0.003, 0.1)), at(0.0, 0.003, 0.0), Vector::X * 4.0);
        sim.run(1.0);
        assert_near!(sim.position(shard), vec3(0.9, 0.003, 0.0), 0.01);
    }
}

#[test]
fn a_level_plank_on_a_gentle_ridge_or_peak_does_not_slide_off_ice() {
    let ice = surface(0.0, 0.0);
    for (fall_x, fall_z) in [(0.02, 0.0), (0.1, 0.0), (0.03, 0.05), (0.5, 0.0)] {
        let sim = Sim::new();
        let corner = |at: u32| vec3((at % 3) as f32 - 1.0, 0.0, (at / 3) as f32 - 1.0) * 5.0;
        let lowered = |at: Vector| at.with_y(-fall_x * at.x.abs() - fall_z * at.z.abs()).into();
        let halves = [0, 1, 3, 4].map(|at| [[at, at + 3, at + 1], [at + 1, at + 3, at + 4]]);
        let roof = mesh(&Vec::from_iter((0..9).map(corner).map(lowered)), halves.as_flattened());
        sim.add(made_of(ice, fixed(roof)), Pose::default());
        let def = BodyDef {
            locked_axes: LOCK_TURN_X | LOCK_TURN_Y | LOCK_TURN_Z,
            ..made_of(ice, dynamic(cuboid(1.0, 0.1, 0.4)))
        };
        let plank = sim.add(def, at(0.3, 0.1, 0.1));
        sim.run(2.0);
        assert_near!(sim.position(plank), vec3(0.3, 0.1, 0.1), 0.002);
    }
}

#[test]
fn no_shard_of_a_thin_pane_falls_through_a_mesh() {
    let (pane, mut random) = (shattered(vec3(1.0, 0.75, 0.003), 60, 0, 1), Random::new(1));
    for _ in 0..60 {
        let sim = Sim::new();
        lay_floor(&sim, 3);
        let pose = at(random.unit(), 3.0, random.unit());
        let pane = Thing::with(&sim, DestructibleDef { asset: pane, pose, ..Default::default() });
        pane.damage(Damage { push: 2.0, ..blast(at(0.0, 3.0, -0.5).position, 9.0) });
        run_at(&sim, 60.0, 2.0, |_| ());
        assert_eq!(pane.pieces().len(), 60);
        assert!(pane.pieces().iter().all(|piece| sim.state(piece.body).center_of_mass.y > -0.01));
    }
}
