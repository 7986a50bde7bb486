//! Things that land askew come to rest, on every kind of ground.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ptr::null;

use crate::destruction::kit::*;

const SAMPLES: u32 = 61;
const SPACING: f32 = 0.5;

/// A hull whose top, at y = 0, and bottom have twelve corners.
fn prism(radius: f32, height: f32) -> ShapeId {
    let corner = |at: u32| {
        let (sin, cos) = ((at / 2) as f32 * TAU / 12.0).sin_cos();
        v(radius * cos, (at % 2) as f32 * -height, radius * sin)
    };
    get!(talus_shape_create_hull(Vec::from_iter((0..24).map(corner)).as_ptr(), 24, 12))
}

fn plane() -> ShapeId {
    get!(talus_shape_create_plane(v(0.0, 1.0, 0.0)))
}

fn bumps() -> ShapeId {
    let height = |at: u32| {
        0.05 * (((at % SAMPLES) as f32 * 0.9).sin() + ((at / SAMPLES) as f32 * 0.7).cos())
    };
    let (side, count, spacing) = (SAMPLES, SAMPLES * SAMPLES, v(SPACING, 1.0, SPACING));
    let heights = Vec::from_iter((0..count).map(height));
    let heights = heights.as_ptr();
    get!(talus_shape_create_height_field(side, side, spacing, heights, count, 4, null(), 0, 0))
}

fn askew(random: &mut Random, height: f32, most: f32) -> Pose {
    pose(Vector::Y * height, Rotation::from_scaled_axis(random.direction() * most))
}

fn sleeps_within(sim: &Sim, seconds: u32) -> bool {
    (0..seconds * 6).any(|_| {
        sim.steps(10);
        sim.stats().awake_bodies == 0
    })
}

#[test]
fn a_crate_that_lands_askew_on_a_planet_sleeps_on_its_surface() {
    let mut random = Random::new(1);
    let planets = [3.0, 20.0, 300.0, 2000.0].map(|radius| (radius, fixed(sphere(radius))));
    for (radius, planet) in planets.into_iter().chain([(30.0, kinematic(sphere(30.0)))]) {
        for _ in 0..6 {
            let (sim, centre) = (Sim::new(), Vector::Y * -radius);
            let source = sim.add(planet, pose(centre, Rotation::IDENTITY));
            let def = GravityDef { kind: GRAVITY_SPHERE, source, ..Default::default() };
            let gravity = get!(talus_gravity_create(sim.id, &def));
            let body =
                sim.add(BodyDef { gravity, ..dynamic(cube()) }, askew(&mut random, 1.5, 3.0));
            assert!(sleeps_within(&sim, 10), "on a radius of {radius}");
            assert_near!(sim.position(body).distance(centre), radius + 0.5, 0.005);
        }
    }
}

/// Its triangles meet where it touches.
#[test]
fn a_crate_that_is_a_mesh_sleeps_on_a_planet_too() {
    let corners = Vec::from_iter((0..8).map(|at| {
        Vec3::from(Vector::from([1, 2, 4].map(|bit| if at & bit == 0 { -0.5 } else { 0.5 })))
    }));
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles = faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let (shape, mut random) = (mesh(&corners, triangles.as_flattened()), Random::new(2));
    for radius in [4.0, 10.0, 25.0, 200.0].repeat(6) {
        let (sim, centre) = (Sim::new(), Vector::Y * -radius);
        let source = sim.add(fixed(sphere(radius)), pose(centre, Rotation::IDENTITY));
        let def = GravityDef { kind: GRAVITY_SPHERE, source, ..Default::default() };
        let gravity = get!(talus_gravity_create(sim.id, &def));
        let body = sim.add(BodyDef { gravity, ..dynamic(shape) }, askew(&mut random, 1.5, 3.0));
        assert!(sleeps_within(&sim, 10), "on a radius of {radius}");
        assert_near!(sim.position(body).distance(centre), radius + 0.5, 0.005);
    }
}

#[test]
fn flat_faces_come_to_rest_on_curves_hulls_and_planes() {
    let on_its_side = pose(Vector::Y * -20.0, Rotation::from_rotation_z(FRAC_PI_2));
    let grounds = [
        ("a sphere", sphere(50.0), at(0.0, -50.0, 0.0)),
        ("a capsule", get!(talus_shape_create_capsule(20.0, 30.0)), on_its_side),
        ("a cylinder", get!(talus_shape_create_cylinder(20.0, 30.0)), on_its_side),
        ("a hull", prism(30.0, 1.0), at(1.0, 0.0, 2.0)),
        ("a plane", plane(), Pose::default()),
    ];
    let corners = [v(-0.5, 0.0, -0.5), v(0.5, 0.0, -0.5), v(0.0, 0.0, 0.5), v(0.0, 0.5, 0.0)];
    // With the height of each one's origin over its base.
    let shapes = [
        (cuboid(0.9, 0.03, 0.15), 0.03),
        (get!(talus_shape_create_cylinder(0.5, 0.3)), 0.3),
        (get!(talus_shape_create_hull(corners.as_ptr(), 4, 12)), 0.0),
        (prism(0.5, 0.2), 0.2),
    ];
    let mut random = Random::new(2);
    for (name, ground, place) in grounds {
        for (number, (shape, height)) in shapes.into_iter().enumerate() {
            let sim = Sim::new();
            sim.add(fixed(ground), place);
            let body = sim.add(dynamic(shape), askew(&mut random, 0.8, 0.2));
            assert!(sleeps_within(&sim, 10), "shape {number} on {name}");
            assert_near!(sim.position(body).y, height, 0.01);
        }
    }
}

#[test]
fn an_unbroken_destructible_comes_to_rest_on_a_planet() {
    let mut random = Random::new(3);
    for seed in 0..8 {
        let sim = Sim::new();
        sim.add(fixed(sphere(20.0)), at(0.0, -20.0, 0.0));
        let def = def_of(shattered(vec3(0.5, 0.3, 0.4), 8, 0, seed));
        let def = DestructibleDef { pose: askew(&mut random, 1.3, 3.0), ..def };
        Thing::with(&sim, def).impact(|impact| impact.enabled = 0);
        assert!(sleeps_within(&sim, 5), "seed {seed}");
    }
}

#[test]
fn all_the_rubble_of_a_wall_falls_asleep() {
    let floor = (cuboid(50.0, 1.0, 50.0), -1.0);
    for (ground, y) in [floor, (plane(), 0.0), (bumps(), 0.0)] {
        for seed in 0..8 {
            let sim = Sim::new();
            sim.add(fixed(ground), at(0.0, y, 0.0));
            let def = def_of(shattered(vec3(1.5, 1.5, 0.4), 60, 0, seed));
            let pose = pose(Vector::Y * 2.5, Rotation::from_rotation_x(0.3));
            let wall = Thing::with(&sim, DestructibleDef { pose, ..def });
            wall.damage(Damage { amount: 1e6, ..blast(pose.position, 100.0) });
            (0..1200).for_each(|_| sim.step());
            assert_eq!(wall.state().pieces, 60);
            assert_eq!(sim.stats().awake_bodies, 0, "seed {seed}");
        }
    }
}

#[test]
fn a_thin_plank_that_slaps_down_stays_on_top_of_a_mesh() {
    let corner = |at: u32| v((at % SAMPLES) as f32 * SPACING, 0.0, (at / SAMPLES) as f32 * SPACING);
    let cells = (0..SAMPLES * (SAMPLES - 1)).filter(|at| at % SAMPLES < SAMPLES - 1);
    let halves = |at| [[at, at + SAMPLES, at + 1], [at + 1, at + SAMPLES, at + SAMPLES + 1]];
    let corners = Vec::from_iter((0..SAMPLES * SAMPLES).map(corner));
    let (ground, mut random) =
        (mesh(&corners, &Vec::from_iter(cells.flat_map(halves))), Random::new(4));
    for _ in 0..60 {
        let sim = Sim::new();
        sim.add(fixed(ground), at(-15.0, 0.0, -15.0));
        let plank = sim.add(dynamic(cuboid(0.9, 0.03, 0.15)), askew(&mut random, 1.3, 3.0));
        (0..150).for_each(|_| sim.step());
        assert!(sim.position(plank).y > 0.025, "{}", sim.position(plank));
    }
}

/// The flat spot that stops a crate from rocking must not be a brake.
#[test]
fn a_wheel_rolls_on_round_a_planet_and_a_boulder_along_a_plank() {
    let rolling = |sim: &Sim, shape, start: Pose, radius: f32, gravity| {
        let def = BodyDef { angular_damping: 0.0, gravity, ..dynamic(shape) };
        let body = sim.add(def, start);
        ok!(talus_body_set_velocity(sim.id, body, v(1.0, 0.0, 0.0), v(0.0, 0.0, -1.0 / radius)));
        sim.run(3.0);
        assert_near!(sim.velocity(body).length(), 1.0, 0.05);
    };
    let sim = Sim::new();
    let source = sim.add(fixed(sphere(20.0)), at(0.0, -20.0, 0.0));
    let def = GravityDef { kind: GRAVITY_SPHERE, source, ..Default::default() };
    let (wheel, upright) = (get!(talus_shape_create_cylinder(0.5, 0.3)), FRAC_PI_2);
    let start = pose(Vector::Y * 0.5, Rotation::from_rotation_x(upright));
    rolling(&sim, wheel, start, 0.5, get!(talus_gravity_create(sim.id, &def)));

    let sim = Sim::new();
    sim.add(fixed(cuboid(2.0, 0.1, 0.5)), at(1.5, -0.1, 0.0));
    rolling(&sim, sphere(5.0), at(0.0, 5.0, 0.0), 5.0, GravityId::default());
}

#[test]
fn a_heap_of_every_shape_stays_outside_a_planet_whichever_was_made_first() {
    let cells = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]];
    let shapes = [
        cube(),
        sphere(0.4),
        prism(0.5, 0.3),
        get!(talus_shape_create_capsule(0.2, 0.3)),
        get!(talus_shape_create_cylinder(0.4, 0.3)),
        get!(talus_shape_create_voxels(v(0.3, 0.3, 0.3), cells.as_ptr().cast(), 4, 12)),
    ];
    let mut random = Random::new(5);
    for round in 0..8 {
        let (sim, radius) = (Sim::new(), random.between(10.0, 40.0));
        let def = GravityDef { kind: GRAVITY_SPHERE, ..Default::default() };
        let gravity = get!(talus_gravity_create(sim.id, &def));
        let planet = [fixed, kinematic][round % 2](sphere(radius));
        let early = (round < 4).then(|| sim.add(planet, Pose::default()));
        let bodies = Vec::from_iter((1..19).map(|at| {
            let start = askew(&mut random, radius + 1.8 * at as f32, 3.0);
            sim.add(BodyDef { gravity, ..dynamic(shapes[at % 6]) }, start)
        }));
        early.unwrap_or_else(|| sim.add(planet, Pose::default()));
        sim.run(8.0);
        for body in bodies {
            let height = point(sim.state(body).center_of_mass).length() - radius;
            assert!((0.1..3.0).contains(&height), "round {round}: {height} m up");
        }
    }
}
