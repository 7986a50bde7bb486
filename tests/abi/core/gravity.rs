use std::f32::consts::FRAC_PI_2;

use crate::support::*;

fn field(sim: &Sim, def: GravityDef) -> GravityId {
    get!(talus_gravity_create(sim.id, &def))
}

fn gravity_at(sim: &Sim, point: Vector) -> Vector {
    let gravity: Vec3 = get!(talus_gravity_at(sim.id, point.as_dvec3().into(), BodyId::default()));
    gravity.into()
}

fn everywhere(kind: GravityKind) -> GravityDef {
    GravityDef { kind, acceleration: 10.0, volume: GRAVITY_VOLUME_EVERYWHERE, ..Default::default() }
}

#[test]
fn vector_gravity_follows_an_axis_of_its_source_until_that_is_destroyed() {
    let sim = Sim::new();
    sim.add(fixed(cube()), at(0.0, -1.0, 0.0));
    let source = sim.add(
        kinematic(ShapeId::default()),
        pose(Vector::ZERO, Rotation::from_rotation_z(-FRAC_PI_2)),
    );
    let gravity = field(
        &sim,
        GravityDef { source, axis: AXIS_POSITIVE_X, acceleration: 3.0, ..Default::default() },
    );
    let body = sim
        .add(BodyDef { gravity, gravity_scale: 2.0, ..weighing(7.0, cube()) }, at(0.0, 0.0, 0.0));
    sim.run(1.0);
    assert!(sim.asleep(body));
    ok!(talus_body_teleport(
        sim.id,
        source,
        pose(Vector::ZERO, Rotation::from_rotation_z(FRAC_PI_2))
    ));
    sim.run(1.0);
    assert_near!(sim.velocity(body), vec3(0.0, 6.0, 0.0), 0.01);
    let felt: Vec3 = get!(talus_gravity_at(sim.id, Position::default(), body));
    assert_near!(Vector::from(felt), vec3(0.0, 6.0, 0.0), 1e-5);
    ok!(talus_body_destroy(sim.id, source));
    sim.run(0.5);
    assert_near!(sim.velocity(body).y, 6.0 - G, 0.01);
    assert!(logged("lost its source"));
}

#[test]
fn sphere_gravity_is_constant_or_falls_off_and_is_zero_at_the_centre() {
    let sim = Sim::new();
    let def = GravityDef { pose: at(5.0, 0.0, 0.0), ..everywhere(GRAVITY_SPHERE) };
    let planet = field(&sim, def);
    assert_eq!(gravity_at(&sim, vec3(5.0, 0.0, 0.0)), Vector::ZERO);
    assert_near!(gravity_at(&sim, vec3(5.0, 0.0, 900.0)), Vector::Z * -10.0, 1e-5);
    ok!(talus_gravity_set_def(sim.id, planet, &GravityDef { falloff_radius: 10.0, ..def }));
    assert_near!(gravity_at(&sim, vec3(5.0, 4.0, 0.0)), Vector::Y * -10.0, 1e-5);
    assert_near!(gravity_at(&sim, vec3(5.0, 20.0, 0.0)), Vector::Y * -2.5, 1e-5);

    // A circular orbit needs v² = g r.
    let moon = sim.throw(dynamic(sphere(0.5)), at(5.0, 20.0, 0.0), Vector::X * 50f32.sqrt());
    ok!(talus_world_recenter(sim.id, Position::new(30.0, 0.0, 0.0)));
    ok!(talus_world_translate(sim.id, Position::new(-5.0, 0.0, 0.0)));
    for _ in 0..9 {
        sim.run(1.0);
        assert_near!(sim.position(moon).length(), 20.0, 0.5);
    }
    assert!(sim.position(moon).y < -19.0);
}

#[test]
fn sphere_gravity_travels_with_a_moving_planet() {
    let sim = Sim::weightless();
    let source = sim.throw(weighing(1e9, sphere(10.0)), Pose::default(), Vector::X * 3.0);
    field(&sim, GravityDef { source, ..everywhere(GRAVITY_SPHERE) });
    let rider = sim.throw(dynamic(cube()), at(0.0, 0.0, 12.0), Vector::X * 3.0);
    sim.run(5.0);
    assert_near!(sim.position(source), vec3(15.0, 0.0, 0.0), 0.01);
    assert_near!(sim.position(rider), vec3(15.0, 0.0, 10.5), 0.05);
}

#[test]
fn cube_gravity_takes_the_bounds_of_voxel_terrain_and_can_blend_at_edges() {
    let sim = Sim::new();
    let cells: Vec<[i32; 3]> = (0..32).map(|i| [i % 8, i / 8 % 2, i / 16]).collect();
    let terrain = get!(talus_shape_create_voxels(v(1.0, 1.0, 1.0), cells.as_ptr().cast(), 32, 12));
    let source = sim.add(fixed(terrain), at(-4.0, -1.0, -1.0));
    let def = GravityDef { source, ..everywhere(GRAVITY_CUBE) };
    let planet = field(&sim, def);
    assert_eq!(gravity_at(&sim, vec3(3.5, 1.2, 0.0)), Vector::Y * -10.0);
    assert_eq!(gravity_at(&sim, vec3(-5.0, 1.2, 0.0)), Vector::X * 10.0);
    assert_eq!(gravity_at(&sim, vec3(4.0, 1.0, 1.0)), Vector::Y * -10.0);
    assert_eq!(gravity_at(&sim, vec3(4.0, 0.0, 1.0)), Vector::X * -10.0);
    ok!(talus_gravity_set_def(sim.id, planet, &GravityDef { edge_blend: 0.2, ..def }));
    assert_near!(
        gravity_at(&sim, vec3(4.0, 1.0, 0.0)),
        vec3(-1.0, -1.0, 0.0).normalize() * 10.0,
        1e-5
    );
    assert_near!(gravity_at(&sim, vec3(3.0, 1.0, 0.0)), Vector::Y * -10.0, 1e-5);
    let even = GravityDef { cube_half_extents: v(1.0, 1.0, 1.0), pose: at(4.0, 1.0, 1.0), ..def };
    ok!(talus_gravity_set_def(sim.id, planet, &even));
    assert_eq!(gravity_at(&sim, vec3(3.5, 1.2, 0.0)), Vector::X * -10.0);
}

#[test]
fn volumes_hold_bodies_by_priority_unless_a_body_names_its_field() {
    let sim = Sim::new();
    let pull = |axis, volume, priority| GravityDef {
        axis,
        volume,
        priority,
        ..everywhere(GRAVITY_VECTOR)
    };
    let room = field(
        &sim,
        GravityDef {
            volume_half_extents: v(10.0, 10.0, 10.0),
            ..pull(AXIS_POSITIVE_Y, GRAVITY_VOLUME_BOX, 0)
        },
    );
    field(
        &sim,
        GravityDef { volume_radius: 2.0, ..pull(AXIS_POSITIVE_Z, GRAVITY_VOLUME_SPHERE, 1) },
    );
    field(
        &sim,
        GravityDef { volume_radius: 5.0, ..pull(AXIS_POSITIVE_X, GRAVITY_VOLUME_SPHERE, 0) },
    );
    let found = [1.0, 4.0, 11.0].map(|x| gravity_at(&sim, Vector::X * x));
    assert_eq!(found, [Vector::Z * 10.0, Vector::Y * 10.0, Vector::Y * -G]);

    let gravity = field(&sim, GravityDef { kind: GRAVITY_DEFAULT, ..Default::default() });
    let plain = sim.add(BodyDef { gravity, ..dynamic(cube()) }, at(8.0, 0.0, 8.0));
    let caught = sim.add(dynamic(cube()), at(-8.0, 5.0, 8.0));
    sim.run(1.0);
    assert_near!(sim.velocity(plain).y, -G, 1e-3);
    assert_near!(sim.velocity(caught).y, 10.0, 1e-3);
    ok!(talus_gravity_destroy(sim.id, room));
    sim.run(1.0);
    assert_near!(sim.velocity(caught).y, 10.0 - G, 1e-3);
}

#[test]
fn the_hosts_gravity_replaces_the_worlds_until_it_is_handed_back() {
    let sim = Sim::new();
    let bodies = sim.add_many(weighing(3.0, cube()), &[at(0.0, 0.0, 0.0), at(0.0, 0.0, 5.0)]);
    sim.add(fixed(cube()), at(0.0, 1.0, 5.0));
    let pulls = [v(2.0, 0.0, 0.0), v(0.0, 4.0, 0.0)];
    for _ in 0..60 {
        ok!(talus_gravity_supply(sim.id, bodies.as_ptr(), 2, 8, pulls.as_ptr(), 12));
        sim.steps(1);
    }
    assert_near!(sim.velocity(bodies[0]), vec3(2.0, 0.0, 0.0), 1e-4);
    assert!(sim.asleep(bodies[1]));
    ok!(talus_gravity_supply(sim.id, bodies.as_ptr(), 2, 8, std::ptr::null(), 0));
    sim.run(1.0);
    assert_near!(sim.velocity(bodies[0]), vec3(2.0, -G, 0.0), 1e-3);
    assert_near!(sim.velocity(bodies[1]), vec3(0.0, -G, 0.0), 1e-2);
}
