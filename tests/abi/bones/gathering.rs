//! Simple and swept world collision: each setting changes an outcome.

use std::f32::consts::TAU;

use super::kit::*;

fn hair(sim: &Sim, edit: impl FnOnce(&mut GatherDef)) -> Puppet {
    Parts::hair().enter(sim).gathering(|def| def.ground = 0).gathering(edit)
}

fn with_post() -> (Sim, BodyId) {
    let sim = Sim::new();
    let post = post(&sim, kinematic(ShapeId::default()));
    (sim, post)
}

#[test]
fn the_switch_is_off_until_it_is_turned_on() {
    let (sim, _) = with_post();
    let mut off = Parts::hair().build();
    off.world = sim.id;
    assert!(!off.is_held());
    assert_eq!((off.stats().gathers, off.stats().ground_traces), (0, 0));
    assert!(Parts::hair().enter(&sim).is_held());
}

#[test]
fn the_interval_sets_how_soon_a_new_shape_is_found() {
    for (interval, gathers, frames) in [(0.2, 5, 1), (0.0, 60, 1), (2.0, 1, 61)] {
        let sim = Sim::new();
        let mut hair = hair(&sim, |def| def.interval = interval);
        assert_eq!(hair.run(1.0).stats().gathers, gathers);
        post(&sim, BodyDef::default());
        assert_eq!((1..200).find(|_| hair.run(DT).stats().shapes == 1), Some(frames));
    }
}

#[test]
fn only_the_listed_object_types_are_gathered() {
    let (sim, post) = with_post();
    for (channel, by_default) in [(0, true), (1, true), (CHANNEL_PHYSICS_BODY, false)] {
        set_collision(&sim, post, of_type(channel));
        assert_eq!(hair(&sim, |_| ()).is_held(), by_default);
        assert_eq!(hair(&sim, |def| def.object_types = 1 << 5).is_held(), !by_default);
    }
}

#[test]
fn only_what_blocks_the_owners_type_or_the_override_is_gathered() {
    let (sim, post) = with_post();
    let car = owner(&sim, BodyId::default());
    // The owner's own responses have no say.
    set_collision(&sim, car, Collision { blocks: 0, ..of_type(CHANNEL_VEHICLE) });
    for overlaps in [0, 1 << CHANNEL_PAWN] {
        set_collision(
            &sim,
            post,
            Collision { blocks: 1 << CHANNEL_VEHICLE, overlaps, ..of_type(0) },
        );
        let in_car = || Parts::hair().with(|def| def.owner = car).enter(&sim);
        assert!(!hair(&sim, |_| ()).is_held());
        assert!(in_car().is_held());
        assert!(!in_car().gathering(|def| def.override_object_type = 1).is_held());
        assert!(!hair(&sim, |def| def.object_type = CHANNEL_VEHICLE).is_held());
        let as_car = |def: &mut GatherDef| (def.override_object_type, def.object_type) = (1, 6);
        assert!(hair(&sim, as_car).is_held());
    }
}

#[test]
fn the_radius_is_the_reach_of_the_bones_unless_overridden_and_grows_with_speed() {
    let sim = Sim::new();
    sim.add(fixed(cuboid(0.2, 0.2, 0.5)), at(0.19, -0.5, 0.0));
    sim.add(fixed(cube()), at(0.0, 0.0, 2.4));
    sim.add(fixed(cube()), at(0.0, 0.0, -2.6));
    let stats = hair(&sim, |def| def.radius = 9.0).run(DT).stats();
    assert_near!(stats.radius, 0.5 + RADIUS, 1e-5);
    assert_eq!(stats.shapes, 1);
    assert_eq!(hair(&sim, |def| def.override_radius = 1).run(DT).stats().shapes, 2);
    assert!(!hair(&sim, |def| (def.override_radius, def.radius) = (1, 0.25)).is_held());
    let mut runner = hair(&sim, |_| ());
    runner.play(1.0, |hair, time| hair.frame.pose = at(5.0 * time, 0.0, 0.0));
    assert_near!(runner.stats().radius, 0.5 + RADIUS + 5.0 * 0.4, 1e-3);
}

#[test]
fn between_searches_poses_are_followed_and_losses_and_teleports_are_noticed() {
    let (sim, post) = with_post();
    let mut hair = hair(&sim, |def| def.interval = 1000.0);
    assert!(hair.is_held());
    hair.play(1.0, |_, time| {
        ok!(talus_body_teleport(sim.id, post, at(0.19 + 0.01 * time, -0.5, 0.0)))
    });
    ok!(talus_world_recenter(sim.id, Position::new(30.0, 0.0, 0.0)));
    assert_near!(hair.run(2.0).tip().x, -RADIUS, 1e-3);
    assert_eq!(hair.stats().gathers, 1);
    ok!(talus_body_destroy(sim.id, post));
    assert_eq!(hair.run(DT).stats().shapes, 0);
    sim.add(fixed(cuboid(0.2, 1.0, 0.5)), at(0.19, -0.5, 900.0));
    hair.run(3.0).frame.pose = at(0.0, 0.0, 900.0);
    assert!(hair.run(DT).tip().x < -0.0399);
}

#[test]
fn a_new_shape_fades_in() {
    let largest_jump = |fade_time| {
        let sim = Sim::new();
        let mut hair = hair(&sim, |def| (def.interval, def.fade_time) = (0.0, fade_time));
        hair.run(0.1);
        post(&sim, BodyDef::default());
        let jumps = (0..15).map(|_| hair.tip().distance(hair.run(DT).tip()));
        let largest = jumps.fold(0.0, f32::max);
        assert!(hair.tip().x < -0.0399);
        largest
    };
    assert!(largest_jump(0.0) > 0.039);
    assert!(largest_jump(0.2) < 0.015, "{}", largest_jump(0.2));
}

#[test]
fn the_nearest_shapes_are_kept() {
    let sim = Sim::new();
    let place = |step| at(0.0, 0.0, 0.9 - 0.01 * step as f32);
    let bodies = sim.add_many(fixed(sphere(0.001)), &(0..80).map(place).collect::<Vec<_>>());
    for (def, kept) in [(groundless(), 64), (GatherDef { max_shapes: 3, ..groundless() }, 3)] {
        let shapes = shapes_of(gatherer(&sim, def, BodyId::default()));
        assert_eq!(shapes.iter().map(|it| it.body).collect::<Vec<_>>(), bodies[80 - kept..]);
    }
}

#[test]
fn the_owners_family_and_actor_are_left_out() {
    let sim = Sim::new();
    let top = owner(&sim, BodyId::default());
    let owner = owner(&sim, top);
    sim.edit(owner, |def| def.owner = 77);
    post(&sim, BodyDef { parent: top, ..BodyDef::default() });
    post(&sim, BodyDef { owner: 77, ..BodyDef::default() });
    assert!(!Parts::hair().with(|def| def.owner = owner).enter(&sim).is_held());
    assert_eq!(hair(&sim, |_| ()).run(DT).stats().shapes, 2);
}

#[test]
fn a_hull_is_its_planes_its_box_its_sphere_or_nothing() {
    let sim = Sim::new();
    let corners = [Vector::X, Vector::Y, Vector::Z].map(|axis| [axis * 0.5, axis * -0.5]);
    sim.add(fixed(hull(corners.as_flattened())), at(0.0, 0.0, 0.0));
    sim.add(fixed(sphere(0.05)), at(-0.9, 0.0, 0.0));
    let start = vec3(0.12, 0.1, 0.1);
    for (convex, expected, shapes) in [
        (GATHER_CONVEX_HULL, start + 0.06, 2),
        (GATHER_CONVEX_BOX, start.with_x(0.5), 2),
        (GATHER_CONVEX_SPHERE, start.normalize() * 0.5, 2),
        (GATHER_CONVEX_NONE, start, 1),
    ] {
        let gatherer = gatherer(&sim, GatherDef { convex, ..groundless() }, BodyId::default());
        assert_near!(pushed(gatherer, start, 0.0), expected, 1e-5);
        assert_eq!(shapes_of(gatherer).len(), shapes);
    }
}

#[test]
fn a_hull_of_more_than_the_most_planes_becomes_its_box() {
    for (sides, most, kind) in
        [(62, None, RIG_SHAPE_HULL), (63, None, RIG_SHAPE_BOX), (63, Some(65), RIG_SHAPE_HULL)]
    {
        let sim = Sim::new();
        let rim = |side| Rotation::from_rotation_y(side as f32 * TAU / sides as f32) * Vector::X;
        let prism: Vec<_> = (0..sides).flat_map(|it| [rim(it), rim(it) + Vector::Y]).collect();
        sim.add(fixed(hull(&prism)), at(0.0, 0.0, 0.0));
        let max_convex_planes = most.unwrap_or(groundless().max_convex_planes);
        let def = GatherDef { max_convex_planes, ..groundless() };
        let gatherer = gatherer(&sim, def, BodyId::default());
        let planes = list!(talus_gatherer_get_planes(gatherer) -> HullPlane);
        assert_eq!(shapes_of(gatherer)[0].kind, kind);
        assert_eq!(planes.len(), if kind == RIG_SHAPE_HULL { sides + 2 } else { 0 });
    }
}

#[test]
fn each_primitive_pushes_a_ball_to_its_surface() {
    let start = vec3(0.15, 0.1, 0.0);
    for (shape, kind, expected) in [
        (sphere(0.2), RIG_SHAPE_SPHERE, start.normalize() * 0.25),
        (cuboid(0.3, 0.12, 0.3), RIG_SHAPE_BOX, start.with_y(0.17)),
        (get!(talus_shape_create_capsule(0.2, 0.3)), RIG_SHAPE_CAPSULE, start.with_x(0.25)),
        (get!(talus_shape_create_cylinder(0.2, 0.3)), RIG_SHAPE_CYLINDER, start.with_x(0.25)),
        (get!(talus_shape_create_cylinder(0.3, 0.1)), RIG_SHAPE_CYLINDER, start.with_y(0.15)),
        (get!(talus_shape_create_plane(v(-1.0, 0.0, 0.0))), RIG_SHAPE_PLANE, start.with_x(-0.05)),
    ] {
        let (sim, turn) = (Sim::new(), Rotation::from_scaled_axis(vec3(0.3, -1.0, 0.6)));
        sim.add(fixed(shape), pose(Vector::Z * 0.5, turn));
        let gatherer = gatherer(&sim, groundless(), BodyId::default());
        let placed = |point: Vector| Vector::Z * 0.5 + turn * point;
        assert_eq!(shapes_of(gatherer)[0].kind, kind);
        assert_near!(pushed(gatherer, placed(start), 0.05), placed(expected), 1e-5);
    }
}

#[test]
fn height_fields_meshes_and_complex_colliders_are_left_out() {
    let sim = Sim::new();
    sim.add(fixed(hillside(0.0)), at(0.0, -0.3, 0.0));
    let body = sim.add(fixed(sheet()), at(0.01, 0.0, 0.0));
    let complex = ColliderDef { shape: cube(), role: COLLIDER_ROLE_COMPLEX, ..Default::default() };
    let _: ColliderId = get!(talus_collider_create(sim.id, body, &complex));
    let mut hair = hair(&sim, |_| ());
    assert_near!(hair.run(1.0).sway(), 0.0, 1e-5);
    assert_eq!(hair.stats().shapes, 0);
}

#[test]
fn a_skeletal_mesh_is_nothing_one_box_or_its_shapes() {
    let sim = Sim::new();
    let hips = sim.add(kinematic(sphere(0.1)), at(-0.4, 0.0, 0.0));
    sim.add(BodyDef { parent: hips, ..kinematic(sphere(0.1)) }, at(0.4, 0.0, 0.0));
    ok!(talus_body_mark_skeletal(sim.id, hips, 1));
    let (between, in_limb) = (vec3(0.0, 0.05, 0.0), vec3(0.4, 0.05, 0.0));
    for (skeletal, shapes, heights) in [
        (GATHER_SKELETAL_NONE, 0, [0.05, 0.05]),
        (GATHER_SKELETAL_BOX, 1, [0.1, 0.1]),
        (GATHER_SKELETAL_SHAPES, 2, [0.05, 0.1]),
    ] {
        let gatherer = gatherer(&sim, GatherDef { skeletal, ..groundless() }, BodyId::default());
        assert_eq!(shapes_of(gatherer).len(), shapes);
        assert_near!(pushed(gatherer, between, 0.0).y, heights[0], 1e-4);
        assert_near!(pushed(gatherer, in_limb, 0.0).y, heights[1], 1e-4);
    }
    ok!(talus_body_mark_skeletal(sim.id, hips, 0));
    assert_eq!(shapes_of(gatherer(&sim, groundless(), BodyId::default())).len(), 2);
}

#[test]
fn a_sweep_stops_fast_bones_at_a_thin_wall_and_combines_with_the_simple_kind() {
    for wall in [sheet(), cuboid(0.002, 2.0, 2.0)] {
        let farthest = |simple, swept| {
            let sim = Sim::new();
            sim.add(fixed(wall), at(0.2, 0.0, 0.0));
            let def = |def: &mut RigDef| {
                (def.simple_world_collision, def.swept_world_collision) = (simple, swept);
            };
            let parts = Parts::default().chain(Vector::ZERO, Vector::NEG_Y * 0.5, 1).with(def);
            let (mut bone, mut farthest) = (parts.build(), 0.0f32);
            (bone.world, bone.frame.wind) = (sim.id, v(400.0, 0.0, 0.0));
            bone.play(0.5, |bone, _| farthest = farthest.max(bone.tip().x));
            farthest
        };
        assert!(farthest(1, 0) > 0.3);
        assert_near!(farthest(0, 1), 0.2 - RADIUS, 3e-3);
        assert_near!(farthest(1, 1), 0.2 - RADIUS, 3e-3);
    }
}

#[test]
fn swept_hair_lies_on_a_height_field() {
    let sim = Sim::new();
    sim.add(fixed(hillside(0.5)), at(0.0, -0.7, 0.0));
    let mut hair = Parts::hair().with(|def| def.swept_world_collision = 1).build();
    hair.world = sim.id;
    hair.play(2.0, |hair, time| hair.frame.pose = at(time.min(1.0), 0.0, 0.0));
    let heights = hair.points().map(|p| (p.y + 0.7 - 0.5 * p.x) / 1.25f32.sqrt());
    assert_near!(heights.fold(1.0, f32::min), RADIUS, 1e-3);
}
