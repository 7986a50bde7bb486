//! Each mistake gets a status and a message that names it, and changes nothing.

use std::ptr::{null, null_mut};

use crate::support::*;

const INVALID: Status = STATUS_INVALID_ARGUMENT;

#[test]
fn null_pointers_are_named() {
    let (sim, def, here) = (Sim::new(), dynamic(cube()), Pose::default());
    let mut body = BodyId::default();
    refused!(talus_world_create(null(), null_mut()), INVALID, "talus_world_create: world is null");
    refused!(
        talus_body_create(sim.id, null(), here, &mut body),
        INVALID,
        "talus_body_create: def is null"
    );
    refused!(talus_body_create(sim.id, &def, here, null_mut()), INVALID, "body is null");
    refused!(
        talus_body_create_batch(sim.id, &def, 1, def.size, null(), 2, 40, &mut body, 8),
        INVALID,
        "poses is null"
    );
    refused!(talus_shape_create_sphere(1.0, null_mut()), INVALID, "shape is null");
    refused!(talus_preset_find(sim.id, null(), &mut PresetId::default()), INVALID, "name is null");
    refused!(talus_world_advance(sim.id, 1.0, null_mut()), INVALID, "steps is null");
    refused!(talus_world_restore(sim.id, null(), 9), INVALID, "snapshot is null");
    assert_eq!((sim.stats().bodies, sim.stats().step), (0, 0));
}

/// Sets each 32-bit word of a struct in turn to all ones: a NaN, or a number out of range.
fn poison<T: bytemuck::Pod>(good: T, mut call: impl FnMut(&T) -> Status) -> usize {
    let words = 1..size_of::<T>() / 4;
    let accepted = words.filter(|&word| {
        let mut value = good;
        bytemuck::bytes_of_mut(&mut value)[word * 4..][..4].fill(0xff);
        call(&value) == STATUS_OK
    });
    accepted.count()
}

#[test]
fn every_field_of_every_def_is_checked() {
    let (sim, here) = (Sim::new(), Pose::default());
    let body = sim.add(dynamic(cube()), here);
    let (mut made, mut collider, mut field, mut material) = Default::default();
    let shaped = ColliderDef { shape: cube(), ..Default::default() };
    // What may hold any bits: user data, owners, priorities, surfaces, the low half of a double.
    unsafe {
        assert_eq!(
            poison(dynamic(cube()), |def| talus_body_create(sim.id, def, here, &mut made)),
            4
        );
        assert_eq!(poison(sim.def(body), |def| talus_body_set_def(sim.id, body, def)), 4);
        assert_eq!(
            poison(shaped, |def| talus_collider_create(sim.id, body, def, &mut collider)),
            2
        );
        assert_eq!(
            poison(GravityDef::default(), |def| talus_gravity_create(sim.id, def, &mut field)),
            4
        );
        assert_eq!(
            poison(MaterialDef::default(), |def| talus_material_create(def, &mut material)),
            3
        );
        assert_eq!(poison(WorldDef::default(), |def| talus_world_set_def(sim.id, def)), 6);
    }
    sim.steps(5);
    assert!(sim.position(body).is_finite());
}

#[test]
fn bad_numbers_are_named_with_their_value() {
    let sim = Sim::new();
    let body = sim.add(dynamic(cube()), at(0.0, 0.0, 0.0));
    let (hash, nan) = (sim.hash(), v(0.0, f32::NAN, 0.0));
    let (mut shape, mut made) = Default::default();
    refused!(
        talus_body_apply_force(sim.id, body, nan),
        INVALID,
        "talus_body_apply_force: force.y is NaN"
    );
    refused!(talus_body_apply_impulse(sim.id, body, v(1e12, 0.0, 0.0)), STATUS_LIMIT, "velocity");
    refused!(talus_body_set_velocity(sim.id, body, v(1.0, 0.0, 0.0), nan), INVALID, "angular.y");
    refused!(
        talus_body_teleport(sim.id, body, at(f32::INFINITY, 0.0, 0.0)),
        INVALID,
        "pose.position is (inf"
    );
    refused!(talus_body_teleport(sim.id, body, at(2e9, 0.0, 0.0)), STATUS_LIMIT, "origin");
    let unturned = Pose { rotation: Quat { w: 0.0, ..Quat::default() }, ..Pose::default() };
    refused!(talus_body_teleport(sim.id, body, unturned), INVALID, "pose.rotation", "length 1");
    refused!(
        talus_body_create(sim.id, &weighing(-2.0, cube()), Pose::default(), &mut made),
        INVALID,
        "mass is -2.0"
    );
    refused!(
        talus_body_set_def(sim.id, body, &BodyDef { scale: v(1.0, 0.0, 1.0), ..sim.def(body) }),
        INVALID,
        "scale.y is 0.0"
    );
    for dt in [-1.0, f32::NAN, 1e-30, 100.0] {
        refused!(talus_world_step(sim.id, dt), INVALID, "dt is");
    }
    refused!(talus_shape_create_cylinder(-1.0, 1.0, &mut shape), INVALID, "radius is -1.0");
    refused!(talus_shape_create_plane(Vec3::default(), &mut shape), INVALID, "normal");
    let (corners, face) = ([v(0.0, 0.0, 0.0); 3], Triangle { a: 0, b: 1, c: 3 });
    refused!(
        talus_shape_create_mesh(corners.as_ptr(), 3, 12, &face, 1, 12, &mut shape),
        INVALID,
        "triangles[0] uses vertex 3"
    );
    refused!(
        talus_shape_create_mesh(corners.as_ptr(), 3, 12, &Triangle::default(), 1, 12, &mut shape),
        INVALID,
        "no triangle"
    );
    refused!(
        talus_shape_create_hull(corners.as_ptr(), u32::MAX, 12, &mut shape),
        STATUS_LIMIT,
        "limit"
    );
    refused!(
        talus_shape_create_height_field(
            1,
            1,
            v(1.0, 1.0, 1.0),
            &0.0,
            1,
            4,
            null(),
            0,
            0,
            &mut shape
        ),
        INVALID,
        "1×1"
    );
    refused!(
        talus_shape_create_voxels(v(1.0, 1.0, 1.0), null(), 0, 12, &mut shape),
        INVALID,
        "empty"
    );
    assert_eq!(sim.hash(), hash);
}

#[test]
fn null_stale_and_foreign_handles_are_told_apart() {
    let (sim, other, shape) = (Sim::new(), Sim::new(), cube());
    let [body, stranger] = [&sim, &other].map(|each| each.add(dynamic(shape), Pose::default()));
    refused!(
        talus_body_wake(sim.id, BodyId::default()),
        STATUS_STALE_HANDLE,
        "body handle is null"
    );
    refused!(talus_body_wake(sim.id, stranger), STATUS_FOREIGN_HANDLE, "another world");
    refused!(talus_body_wake(sim.id, BodyId { bits: shape.bits }), STATUS_FOREIGN_HANDLE);
    refused!(
        talus_body_wake(WorldId { bits: body.bits }, body),
        STATUS_FOREIGN_HANDLE,
        "world handle"
    );
    let borrowed = BodyDef { preset: other.preset("Pawn"), ..sim.def(body) };
    refused!(talus_body_set_def(sim.id, body, &borrowed), STATUS_FOREIGN_HANDLE, "preset");

    ok!(talus_shape_retain(shape));
    (0..2).for_each(|_| ok!(talus_shape_release(shape)));
    refused!(talus_shape_release(shape), STATUS_STALE_HANDLE, "shape");
    sim.edit(body, |def| def.linear_damping = 1.0);
    assert_eq!(sim.stats().colliders, 1);

    ok!(talus_body_destroy(sim.id, body));
    sim.add(dynamic(cube()), Pose::default());
    refused!(talus_body_destroy(sim.id, body), STATUS_STALE_HANDLE, "stale");
    ok!(talus_world_destroy(sim.id));
    refused!(talus_world_step(sim.id, DT), STATUS_STALE_HANDLE, "world");
}

#[test]
fn a_batch_with_one_bad_entry_does_nothing() {
    let sim = Sim::new();
    let (def, mut made) = (dynamic(cube()), [BodyId::default(); 3]);
    let poses = [at(0.0, 0.0, 0.0), at(2.0, 0.0, 0.0), at(f32::NAN, 0.0, 0.0)];
    refused!(
        talus_body_create_batch(
            sim.id,
            &def,
            1,
            def.size,
            poses.as_ptr(),
            3,
            40,
            made.as_mut_ptr(),
            8
        ),
        INVALID,
        "poses[2]"
    );
    refused!(
        talus_body_create_batch(
            sim.id,
            &def,
            1,
            def.size,
            poses.as_ptr(),
            2,
            39,
            made.as_mut_ptr(),
            8
        ),
        INVALID,
        "stride is 39"
    );
    assert_eq!(sim.stats().bodies, 0);
    made[..2].copy_from_slice(&sim.add_many(def, &poses[..2]));
    refused!(
        talus_body_destroy_batch(sim.id, made.as_ptr(), 3, 8),
        STATUS_STALE_HANDLE,
        "bodies[2]"
    );
    assert_eq!(sim.stats().bodies, 2);
    made[2] = made[0];
    ok!(talus_body_destroy_batch(sim.id, made.as_ptr(), 3, 8));
    assert_eq!(sim.stats().bodies, 0);
}

#[test]
fn structs_may_be_older_or_newer_than_the_library() {
    #[repr(C)]
    struct Newer(MaterialDef, [u32; 2]);
    let mut handle = MaterialId::default();
    let older = MaterialDef { size: 8, friction: 0.9, density: f32::NAN, ..Default::default() };
    let made = material(older);
    let read: MaterialDef = get!(talus_material_get_def(made));
    assert_eq!(read, MaterialDef { friction: 0.9, ..Default::default() });
    let mut short = MaterialDef { friction: 0.0, ..older };
    ok!(talus_material_get_def(made, &mut short));
    assert!(short.size == 8 && short.friction == 0.9 && short.density.is_nan());

    let mut newer = Newer(older, [7; 2]);
    let whole = (&raw mut newer).cast();
    ok!(talus_material_def_init(whole, size_of::<Newer>() as u32));
    ok!(talus_material_create(whole, &mut handle));
    newer.1[1] = 1;
    refused!(talus_material_create((&raw const newer).cast(), &mut handle), STATUS_VERSION, "size");
    for size in [0, 7, 1 << 30] {
        refused!(
            talus_material_create(&MaterialDef { size, ..older }, &mut handle),
            INVALID,
            "size is"
        );
    }

    // When setting, what an older struct lacks keeps its current value.
    let sim = Sim::new();
    let body = sim.add(weighing(5.0, cube()), Pose::default());
    ok!(talus_body_set_def(
        sim.id,
        body,
        &BodyDef { size: 12, mobility: MOBILITY_MOVABLE, ..BodyDef::default() }
    ));
    assert_eq!((sim.state(body).motion, sim.def(body).mass), (MOTION_KINEMATIC, 5.0));
}

#[test]
fn too_small_a_buffer_reports_the_size_needed() {
    let sim = Sim::new();
    let (mut buffer, mut length) = ([1; 5], 0);
    refused!(
        talus_channel_get_name(sim.id, CHANNEL_PAWN, buffer.as_mut_ptr(), 4, &mut length),
        STATUS_BUFFER_TOO_SMALL,
        "5 are needed"
    );
    assert_eq!((length, buffer), (4, [1; 5]));
    ok!(talus_channel_get_name(sim.id, CHANNEL_PAWN, buffer.as_mut_ptr(), 5, &mut length));
    assert_eq!(buffer.map(|byte| byte as u8), *b"Pawn\0");
}

#[test]
fn a_crowd_at_one_point_is_refused() {
    let (sim, def, here) = (Sim::new(), dynamic(cube()), at(3.0, 0.0, 0.0));
    let (poses, mut made) = ([here; 1000], [BodyId::default(); 1000]);
    let defs = vec![def; 1000];
    for def_count in [1, 1000] {
        refused!(
            talus_body_create_batch(
                sim.id,
                defs.as_ptr(),
                def_count,
                def.size,
                poses.as_ptr(),
                1000,
                40,
                made.as_mut_ptr(),
                8
            ),
            STATUS_LIMIT,
            "inside each other"
        );
    }
    (0..MAX_CROWD).for_each(|_| made[0] = sim.add(def, here));
    refused!(talus_body_create(sim.id, &def, here, &mut made[0]), STATUS_LIMIT);
    let (far, pooled) =
        (sim.add(def, at(9.0, 0.0, 0.0)), sim.add(BodyDef { enabled: 0, ..def }, here));
    refused!(talus_body_teleport(sim.id, far, here), STATUS_LIMIT);
    refused!(talus_body_set_def(sim.id, pooled, &def), STATUS_LIMIT);
    // Bodies that pass through each other may share a point.
    sim.add_many(BodyDef { preset: sim.preset("VehicleWheel"), ..def }, &poses);
}

#[test]
fn a_body_flung_out_of_all_range_is_quarantined_and_its_neighbour_carries_on() {
    let sim = Sim::new();
    sim.subscribe(&[EVENT_QUARANTINE]);
    sim.floor();
    let victim = sim.add(weighing(MIN_MASS, cube()), at(0.0, 0.5, 0.0));
    let neighbour = sim.add(dynamic(cube()), at(-1.0, 0.5, 0.0));
    sim.steps(5);
    ok!(talus_body_apply_force(sim.id, victim, v(1e18, 1e18, 0.0)));
    sim.steps(30);
    assert_eq!(sim.events().iter().map(|event| event.body).collect::<Vec<_>>(), [victim]);
    assert!(sim.def(victim).enabled == 0 && sim.position(victim).is_finite());
    assert_near!(sim.position(neighbour), vec3(-1.0, 0.5, 0.0), 0.01);
}
