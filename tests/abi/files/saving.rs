//! Saved levels and bodies: valid glTF that loads back to the same simulation.

use std::ptr::null;

use super::helpers::*;
use crate::tools::assert_valid_gltf;

fn surface(number: u32, friction: f32) -> MaterialId {
    material(MaterialDef {
        surface_type: number,
        friction,
        density: 300.0,
        ..MaterialDef::default()
    })
}

fn with_materials(shape: ShapeId, choices: &[u32]) -> ShapeId {
    let palette = [MaterialId::default(), surface(41, 0.1), surface(42, 0.9)];
    get!(talus_shape_create_with_materials(
        shape,
        palette.as_ptr(),
        3,
        8,
        choices.as_ptr(),
        choices.len() as u32,
        4
    ))
}

/// One of each kind but the plane.
fn shapes() -> [ShapeId; 8] {
    let corners = CORNERS.map(|[x, y, z]| v(x, y, z));
    let (heights, holes) = ([0.0, 0.2, 0.1, 0.4, 0.0, 0.3, 0.1, 0.5, 0.2f32], [0, 0, 1, 0u8]);
    let field = get!(talus_shape_create_height_field(
        3,
        3,
        v(1.5, 1.0, 1.0),
        heights.as_ptr(),
        9,
        4,
        holes.as_ptr(),
        4,
        1
    ));
    let cells = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [-1, 0, -1]];
    // The first triangle has no area, so the others' numbers must survive its being dropped.
    let faces = [&[[0, 0, 1]], &FACES[..]].concat();
    [
        cuboid(0.5, 0.25, 1.0),
        sphere(0.75),
        get!(talus_shape_create_capsule(0.5, 0.4)),
        get!(talus_shape_create_cylinder(0.8, 0.3)),
        get!(talus_shape_create_hull(corners.as_ptr(), 4, 12)),
        with_materials(mesh(&corners, &faces), &[0, 1, 1, 1, 2]),
        with_materials(field, &[0, 1, 2, 0, 1, 2, 2, 1]),
        get!(talus_shape_create_voxels(v(0.5, 0.4, 0.6), cells.as_ptr().cast(), 4, 12)),
    ]
}

fn add_collider(sim: &Sim, body: BodyId, def: ColliderDef) {
    let _: ColliderId = get!(talus_collider_create(sim.id, body, &def));
}

/// A body with settings far from their defaults, and colliders of each sort.
fn elaborate_body(sim: &Sim, pose: Pose) -> BodyId {
    let def = BodyDef {
        material: surface(7, 0.3),
        scale: v(1.0, 2.0, -1.0),
        owner: u64::MAX,
        center_of_mass_offset: v(0.1, 0.0, 0.05),
        inertia_scale: v(1.0, 2.0, 3.0),
        gravity_scale: 0.5,
        linear_damping: 0.1,
        position_iterations: 6,
        dominance: 3,
        ccd: 1,
        notify_hit: NOTIFY_YES,
        step_up: STEP_UP_OWNER,
        mask_filter: 5,
        ..weighing(12.0, cube())
    };
    let body = sim.add(def, pose);
    let part = |shape, x| ColliderDef { shape, offset: v(x, 0.0, 0.0), ..ColliderDef::default() };
    let rotation = Rotation::from_rotation_y(0.4).into();
    add_collider(
        sim,
        body,
        ColliderDef { material: surface(8, 0.9), user_data: 77, rotation, ..part(cube(), 1.0) },
    );
    add_collider(sim, body, ColliderDef { preset: sim.preset("Trigger"), ..part(cube(), -1.5) });
    add_collider(sim, body, ColliderDef { role: COLLIDER_ROLE_COMPLEX, ..part(shapes()[5], -0.5) });
    body
}

pub fn everything(handedness: Handedness) -> Sim {
    let sim = Sim::with(WorldDef { handedness, gravity: v(0.5, -6.0, 0.0), ..WorldDef::default() });
    ok!(talus_channel_set(sim.id, 20, c("Ghost").as_ptr(), &ChannelDef::default()));
    let ghost =
        Collision { channel: 20, blocks: 1 << CHANNEL_WORLD_STATIC, ..Collision::default() };
    let preset = get!(talus_preset_create(sim.id, c("Ghost").as_ptr(), &ghost));
    ok!(talus_preset_set_collision(
        sim.id,
        sim.preset("Pawn"),
        &Collision { channel: CHANNEL_PAWN, ..ghost }
    ));
    ok!(talus_preset_destroy(sim.id, sim.preset("Debris")));

    sim.add(fixed(get!(talus_shape_create_plane(v(0.02, 1.0, 0.0)))), at(0.0, -2.0, 0.0));
    for (row, shape) in (0..).zip(shapes()) {
        let z = 5.0 * row as f32;
        sim.add(fixed(shape), at(0.0, 0.0, z));
        sim.add(
            BodyDef { scale: v(-1.0, 1.5, 1.2), ..fixed(shape) },
            pose(vec3(6.0, 0.0, z), Rotation::from_rotation_y(0.3)),
        );
        if row != 6 {
            let def = BodyDef {
                mass_mode: MASS_MODE_DENSITY,
                material: surface(9, 0.4),
                ..dynamic(shape)
            };
            let body = sim.add(def, at(12.0, 9.0, z));
            ok!(talus_body_set_velocity(sim.id, body, v(0.5, 0.0, 0.1), v(0.3, 0.2, 0.1)));
        }
    }
    let elaborate =
        elaborate_body(&sim, pose(vec3(-6.0, 9.0, 0.0), Rotation::from_rotation_x(0.2)));
    sim.add(
        BodyDef { parent: elaborate, auto_weld: 1, ..weighing(3.0, cube()) },
        at(-6.0, 9.0, 2.0),
    );
    ok!(talus_body_set_velocity(sim.id, elaborate, v(0.2, 1.0, 0.0), v(0.0, 0.5, 0.2)));

    // Each of these falls through the platform below it, for a reason of its own.
    let platform =
        sim.throw(kinematic(cuboid(1.0, 0.1, 9.0)), at(-12.0, 3.0, 7.0), vec3(0.1, 0.0, 0.0));
    let defs = [preset, sim.preset("Pawn"), PresetId::default(), PresetId::default()]
        .map(|preset| BodyDef { preset, ..dynamic(sphere(0.5)) });
    let fallers = Vec::from_iter(
        (0..).zip(defs).map(|(z, def)| sim.add(def, at(-12.0, 4.0, 3.0 * z as f32))),
    );
    ok!(talus_body_set_collision(sim.id, fallers[2], &ghost));
    ok!(talus_body_set_ignored(sim.id, fallers[3], platform, 1));

    sim.add(BodyDef { start_awake: 0, ..dynamic(cube()) }, at(-18.0, 5.0, 0.0));
    ok!(talus_body_wake(
        sim.id,
        sim.add(BodyDef { start_awake: 0, ..dynamic(cube()) }, at(-18.0, 9.0, 3.0))
    ));
    sim.add(BodyDef { enabled: 0, ..dynamic(cube()) }, at(-18.0, 5.0, 6.0));
    sim.add(
        BodyDef { start_active_dynamic: 0, enable_gravity: 0, ..dynamic(cube()) },
        at(-18.0, 5.0, 9.0),
    );

    let bob = sim.add(dynamic(sphere(0.2)), at(-36.0, 9.0, 0.0));
    let tail =
        sim.add(BodyDef { scale: v(2.0, 1.0, 1.0), ..dynamic(sphere(0.2)) }, at(-37.0, 9.0, 0.0));
    let hinge = JointDef {
        kind: JOINT_HINGE,
        other_body: bob,
        frame: at(-36.0, 9.0, 1.0),
        match_frames: 1,
        ..JointDef::default()
    };
    let hinge = get!(talus_joint_create(sim.id, &hinge));
    let motor = JointAxisDef {
        freedom: FREEDOM_LIMITED,
        lower: -0.6,
        upper: 0.2,
        target_velocity: 1.0,
        damping: 0.5,
        ..JointAxisDef::default()
    };
    ok!(talus_joint_set_axis(sim.id, hinge, JOINT_AXIS_TURN_X, &motor));
    let spring = JointDef {
        kind: JOINT_SPRING,
        body: bob,
        other_body: tail,
        other_frame: at(0.1, 0.0, 0.0),
        break_force: 900.0,
        ..JointDef::default()
    };
    let _: JointId = get!(talus_joint_create(sim.id, &spring));

    let planet = GravityDef {
        kind: GRAVITY_SPHERE,
        source: platform,
        acceleration: 2.0,
        pose: at(1.0, 9.0, 0.0),
        ..GravityDef::default()
    };
    let gravity = get!(talus_gravity_create(sim.id, &planet));
    sim.add(BodyDef { gravity, ..dynamic(cube()) }, at(-24.0, 9.0, 0.0));
    let wind = GravityDef {
        axis: AXIS_POSITIVE_X,
        acceleration: 1.0,
        volume: GRAVITY_VOLUME_SPHERE,
        volume_radius: 2.0,
        pose: at(-30.0, 9.0, 0.0),
        ..GravityDef::default()
    };
    let _: GravityId = get!(talus_gravity_create(sim.id, &wind));
    sim.add(dynamic(cube()), at(-30.0, 9.0, 0.0));
    sim
}

pub fn saved(sim: &Sim) -> Vec<u8> {
    bytes_of!(talus_level_save_bytes(sim.id))
}

fn all_bodies(sim: &Sim) -> Vec<BodyId> {
    list!(talus_world_get_bodies(sim.id) -> BodyId)
}

fn without_handles(def: BodyDef) -> BodyDef {
    let BodyDef { shape, rigid, material, preset, gravity, parent, .. } = BodyDef::default();
    BodyDef { shape, rigid, material, preset, gravity, parent, ..def }
}

/// Rays from above must find the same things, with X times `hand` in the copy.
fn assert_same_geometry(original: &Sim, copy: &Sim, hand: f32) {
    let (mut random, mut surfaces) = (Random::new(2), std::collections::BTreeSet::new());
    for round in 0..3000 {
        let (x, z) = (random.between(-8.0, 8.0), random.between(-2.0, 37.0));
        let [a, b] =
            [(original, x), (copy, x * hand)].map(|(sim, x)| from_above(sim, x, z, round % 2 == 0));
        assert_eq!(a.is_some(), b.is_some(), "at {x}, {z}");
        let Some((a, b)) = a.zip(b) else { continue };
        assert_near!(a.distance, b.distance, 1e-3);
        assert_eq!(
            (a.surface_type, a.shape_index, a.collider_user_data),
            (b.surface_type, b.shape_index, b.collider_user_data)
        );
        assert!(hand < 0.0 || a.face == b.face, "at {x}, {z}");
        surfaces.insert(a.surface_type);
    }
    assert!(surfaces.len() > 2, "{surfaces:?}");
}

#[test]
fn a_saved_level_is_valid_and_runs_the_same_in_either_hand() {
    for (from, to) in [(0, 0), (1, 1), (1, 0), (0, 1)] {
        let original = everything(from);
        let bytes = saved(&original);
        if from == to {
            assert_valid_gltf(&bytes);
        }
        let copy = Sim::with(WorldDef { handedness: to, ..WorldDef::default() });
        let copies = bodies(&copy, load_bytes(&copy, &bytes, LevelDef::default()));
        let mirror = vec3(if from == to { 1.0 } else { -1.0 }, 1.0, 1.0);
        assert_eq!(copies.len(), all_bodies(&original).len());
        assert_eq!(
            bytes_of!(talus_collision_save_bytes(copy.id)),
            bytes_of!(talus_collision_save_bytes(original.id))
        );
        assert_same_geometry(&original, &copy, mirror.x);
        [&original, &copy].iter().for_each(|sim| sim.run(1.5));
        for (a, b) in all_bodies(&original).into_iter().zip(copies) {
            let mut def = copy.def(b);
            def.center_of_mass_offset.x *= mirror.x;
            assert_eq!(without_handles(original.def(a)), without_handles(def));
            assert_near!(original.position(a), copy.position(b) * mirror, 1e-3);
            assert_near!(original.spin(a), copy.spin(b) * mirror * mirror.x, 1e-3);
            assert_near!(original.state(a).mass / copy.state(b).mass, 1.0, 1e-4);
            assert_eq!(original.asleep(a), copy.asleep(b));
        }
    }
}

#[test]
fn a_level_of_primitives_loads_back_bit_for_bit() {
    let original = Sim::new();
    original.floor();
    let mut random = Random::new(4);
    for (at, &shape) in shapes()[..4].iter().cycle().take(24).enumerate() {
        let place = random.direction() + vec3(0.0, 2.0 + at as f32, 0.0);
        original.add(dynamic(shape), pose(place, Rotation::from_scaled_axis(random.direction())));
    }
    let copy = Sim::new();
    load_bytes(&copy, &saved(&original), LevelDef::default());
    [&original, &copy].iter().for_each(|sim| sim.run(4.0));
    assert_eq!(original.hash(), copy.hash());
}

#[test]
fn other_programs_see_the_same_falls_without_our_extensions() {
    let original = everything(HANDEDNESS_RIGHT);
    let mut bytes = saved(&original);
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(b"TALUS_") {
            bytes[at..at + 5].copy_from_slice(b"OTHER");
        }
    }
    let copy = Sim::with(get!(talus_world_get_def(original.id)));
    load_bytes(&copy, &bytes, LevelDef::default());
    let ghosts: Vec<BodyId> =
        all_bodies(&copy).into_iter().filter(|&body| copy.position(body).y == 4.0).collect();
    assert_near!(height(&copy, 0.2, 0.2).unwrap(), 0.25, 1e-4);
    copy.run(1.5);
    // Only the ignored pair has no form in glTF.
    assert_eq!(
        Vec::from_iter(ghosts.iter().map(|&body| copy.position(body).y < 2.0)),
        [true, true, true, false]
    );
}

#[test]
fn a_loaded_body_still_follows_its_preset_and_keeps_its_name() {
    let first = Sim::new();
    let file = scene(json!([node(
        json!({ "name": "Hero" }),
        json!({ "motion": {}, "collider": solid(0) })
    )]));
    first.edit(load(&first, &file)[0], |def| def.preset = first.preset("Pawn"));
    let sim = Sim::new();
    let level = load_bytes(&sim, &saved(&first), LevelDef::default());
    let hero = get!(talus_level_find_body(sim.id, level, c("Hero").as_ptr()));
    assert_eq!(sim.def(hero).preset, sim.preset("Pawn"));
    ok!(talus_preset_set_collision(
        sim.id,
        sim.preset("Pawn"),
        &Collision { blocks: 2, ..Collision::default() }
    ));
    assert_eq!(collision_of(&sim, hero).blocks, 2);
}

#[test]
fn a_saved_sleeper_sleeps_on_until_its_floor_goes() {
    let first = Sim::new();
    first.floor();
    first.add(dynamic(cube()), at(0.0, 0.5, 0.0));
    first.run(2.0);
    let sim = Sim::new();
    let copies = bodies(&sim, load_bytes(&sim, &saved(&first), LevelDef::default()));
    sim.steps(1);
    assert!(sim.asleep(copies[1]));
    ok!(talus_body_destroy(sim.id, copies[0]));
    sim.run(1.0);
    assert!(sim.position(copies[1]).y < -4.0);
}

#[test]
fn a_world_can_keep_its_own_settings_and_channels() {
    let bytes = saved(&everything(HANDEDNESS_RIGHT));
    let sim = Sim::new();
    ok!(talus_channel_set(sim.id, 20, c("Mine").as_ptr(), &ChannelDef::default()));
    let level =
        load_bytes(&sim, &bytes, LevelDef { keep_world_settings: 1, ..LevelDef::default() });
    let def: WorldDef = get!(talus_world_get_def(sim.id));
    let [pawn, ghost] = ["Pawn", "Ghost"]
        .map(|name| -> Collision { get!(talus_preset_get_collision(sim.id, sim.preset(name))) });
    assert_eq!((def.gravity.y, pawn.blocks, channel(&sim, "Mine")), (-G, ALL_CHANNELS, 20));
    assert_eq!(ghost.channel, channel(&sim, "Ghost"));
    sim.preset("Debris");

    let pull = || -> Vec3 {
        get!(talus_gravity_at(sim.id, Position::new(-30.0, 9.0, 0.0), BodyId::default()))
    };
    assert_eq!(pull(), v(1.0, 0.0, 0.0));
    ok!(talus_level_unload(sim.id, level));
    assert_eq!(pull(), def.gravity);
}

#[test]
fn a_saved_body_is_a_rigid_file() {
    let (original, folder) = (Sim::new(), Folder::new());
    let body = elaborate_body(&original, at(0.0, 0.0, 0.0));
    let path = folder.path("thing.rigid.glb");
    ok!(talus_body_save(original.id, body, path.as_ptr()));
    assert_valid_gltf(&bytes_of!(talus_body_save_bytes(original.id, body)));
    let copy = Sim::new();
    let rigid = get!(talus_rigid_load(copy.id, path.as_ptr(), null()));
    let twin = copy.add(BodyDef { rigid, simulate: 1, ..BodyDef::default() }, at(0.0, 0.0, 0.0));
    assert_eq!(copy.state(twin).mass, 12.0);
    assert_same_geometry(&original, &copy, 1.0);
}

#[test]
fn an_empty_world_saves_too_and_a_failed_save_leaves_nothing() {
    let (sim, folder) = (Sim::new(), Folder::new());
    let path = folder.write("level.glb", "old");
    ok!(talus_level_save(sim.id, path.as_ptr()));
    assert_valid_gltf(&std::fs::read(folder.0.join("level.glb")).unwrap());
    refused!(
        talus_level_save(sim.id, folder.path("no/level.glb").as_ptr()),
        STATUS_SYSTEM,
        "cannot write"
    );
    refused!(
        talus_level_save(sim.id, folder.path("level.gltf").as_ptr()),
        STATUS_INVALID_ARGUMENT,
        ".glb"
    );
    refused!(
        talus_level_save(sim.id, folder.path("").as_ptr()),
        STATUS_INVALID_ARGUMENT,
        "not a file"
    );
    assert_eq!(folder.0.read_dir().unwrap().count(), 1);
}

#[test]
fn the_samples_save_as_valid_files_with_the_same_bodies() {
    let Some(corpus) = corpus() else { return };
    for name in ["ShapeTypes.glb", "Filtering.glb", "MotionProperties.glb", "WaterWheel.gltf"] {
        let (original, copy) = (Sim::new(), Sim::new());
        let path = c_path(&corpus.join("gltf-physics/samples").join(name));
        let first = bodies(&original, get!(talus_level_load(original.id, path.as_ptr(), null())));
        let bytes = saved(&original);
        assert_valid_gltf(&bytes);
        let second = bodies(&copy, load_bytes(&copy, &bytes, LevelDef::default()));
        assert_eq!(first.len(), second.len());
        for (a, b) in first.iter().zip(second).map(|(&a, b)| (original.state(a), copy.state(b))) {
            assert_eq!((a.mass, a.motion, a.pose), (b.mass, b.motion, b.pose), "{name}");
            assert_near!(point(a.center_of_mass), point(b.center_of_mass), 1e-3);
        }
    }
}
