//! Slopes, steps, walls, jumps, crouching and planets.

use std::f32::consts::TAU;

use super::*;

const ORIGIN: Pose = Pose {
    position: Position::new(0.0, 0.0, 0.0),
    rotation: Quat { x: 0.0, y: 0.0, z: 0.0, w: 1.0 },
};

fn on_a_floor() -> Sim {
    let sim = Sim::new();
    sim.floor();
    sim
}

/// Rises along X from x = 1.
fn ramp(sim: &Sim, degrees: f32) {
    let turn = Rotation::from_rotation_z(degrees.to_radians());
    sim.add(fixed(cuboid(20.0, 0.5, 20.0)), pose(Vector::X + turn * vec3(20.0, -0.5, 0.0), turn));
}

fn ledge(sim: &Sim, height: f32) -> BodyId {
    block(sim, vec3(1.0, 0.0, -9.0), vec3(20.0, height, 9.0))
}

#[test]
fn it_walks_at_its_speed_over_the_seams_of_any_floor() {
    let cells: Vec<_> = (0..200).map(|at| [at % 20 - 10, -1, at / 20 - 5]).collect();
    let plane = get!(talus_shape_create_plane(v(0.0, 1.0, 0.0)));
    for floor in [
        plane,
        square_mesh(500.0),
        field_shape(21, v(1.0, 1.0, 1.0), &[0.0; 441], &[]),
        voxel_shape(1.0, &cells),
    ] {
        let sim = Sim::new();
        let floor = sim.add(fixed(floor), ORIGIN);
        let hero = Hero::new(&sim, at(-4.0, 0.0, -2.0));
        assert!(hero.walk(2.0, vec3(4.0, 9.0, 1.5)));
        assert_near!(hero.feet(), vec3(4.0, 0.0, 1.0), 1e-3);
        assert_near!(Vector::from(hero.state().velocity), vec3(4.0, 0.0, 1.5), 0.02);
        assert_eq!((hero.floor().body, hero.state().blocked), (floor, 0));
    }
}

#[test]
fn it_climbs_slopes_up_to_its_limit_and_stands_still_on_them() {
    for (degrees, limit, climbs) in
        [(40f32, 45f32, true), (50.0, 45.0, false), (50.0, 55.0, true), (20.0, 15.0, false)]
    {
        let sim = on_a_floor();
        ramp(&sim, degrees);
        let hero = Hero::with(
            &sim,
            CharacterDef { max_slope: limit.to_radians(), ..Default::default() },
            ORIGIN,
        );
        assert!(hero.walk(3.0, Vector::X * 2.0), "{degrees}");
        let feet = hero.feet();
        assert!(
            if climbs { feet.x > 5.95 } else { feet.x < 1.0 && feet.y < 1e-3 },
            "{degrees}: {feet}"
        );
        assert!(hero.idle(1.0) && hero.feet() == feet);
        assert!(hero.walk(1.0, Vector::X * -8.0));
        assert_near!(hero.feet().y, 0.0, 1e-3);
    }
}

#[test]
fn it_slides_down_a_steep_slope_and_is_held_between_two() {
    let sim = on_a_floor();
    ramp(&sim, 60.0);
    let hero = Hero::new(&sim, at(4.0, 6.0, 0.0));
    assert!(!hero.walk(0.5, Vector::X * 5.0) && hero.state().grounded == 0);
    hero.idle(3.0);
    assert!(hero.state().grounded == 1 && hero.feet().y < 1e-3);
    let heights = [4.0, 0.0, 4.0].repeat(2);
    sim.add(fixed(field_shape(3, v(2.0, 1.0, 9.0), &heights, &[])), at(-50.0, 1.0, 0.0));
    let wedged = Hero::new(&sim, at(-50.5, 5.0, 0.0));
    wedged.idle(2.0);
    assert!(wedged.walk(1.0, Vector::Z));
    assert_near!(wedged.feet().with_y(0.0), vec3(-50.0, 0.0, 1.0), 0.01);
}

#[test]
fn it_steps_up_to_its_step_height_at_any_speed() {
    for (height, step_height) in
        [(0.34, 0.35), (0.37, 0.35), (0.05, 0.0), (0.2, 0.15), (0.1, 0.15), (0.7, 0.8)]
    {
        for velocity in [Vector::X * 0.5, vec3(2.0, 0.0, 2.0), Vector::X * 9.0] {
            let sim = on_a_floor();
            ledge(&sim, height);
            let hero = Hero::with(&sim, CharacterDef { step_height, ..Default::default() }, ORIGIN);
            assert!(hero.walk(2.0 / velocity.x, velocity), "{height} {velocity}");
            let expected = if height <= step_height { height } else { 0.0 };
            assert!(
                (hero.feet().y - expected).abs() < 1e-3,
                "{height} {velocity}: {}",
                hero.feet()
            );
            assert_eq!(hero.feet().x > 1.8, height <= step_height);
        }
    }
}

#[test]
fn it_climbs_and_descends_stairs_without_leaving_the_ground_if_it_snaps() {
    for (snap_distance, stays) in [(0.35, true), (0.0, false)] {
        let sim = on_a_floor();
        for stair in (0..10).map(|stair| stair as f32) {
            block(&sim, vec3(1.0 + 0.28 * stair, 0.0, -2.0), vec3(9.0, 0.18 * (stair + 1.0), 2.0));
        }
        let hero = Hero::with(&sim, CharacterDef { snap_distance, ..Default::default() }, ORIGIN);
        assert!(hero.walk(2.0, Vector::X * 3.0));
        assert_near!(hero.feet(), vec3(6.0, 1.8, 0.0), 0.1);
        assert_eq!(hero.walk(2.0, Vector::X * -3.0), stays);
    }
}

#[test]
fn it_does_not_step_onto_deny() {
    for height in [0.05, 0.2] {
        for (step_up, can_be_base, mounts) in
            [(STEP_UP_DENY, 1, false), (STEP_UP_OWNER, 0, false), (STEP_UP_OWNER, 1, true)]
        {
            let sim = on_a_floor();
            sim.edit(ledge(&sim, height), |def| {
                (def.step_up, def.can_be_base) = (step_up, can_be_base)
            });
            let hero = Hero::new(&sim, ORIGIN);
            assert!(hero.walk(1.5, Vector::X * 2.0));
            assert_near!(hero.feet().y, if mounts { height } else { 0.0 }, 1e-3);
            assert_eq!((hero.feet().x > 1.0, hero.state().blocked == 0), (mounts, mounts));
        }
    }
}

#[test]
fn it_slides_along_walls_stops_in_corners_and_never_tunnels() {
    let sim = on_a_floor();
    block(&sim, vec3(1.0, 0.0, -9.0), vec3(1.02, 3.0, 9.0));
    block(&sim, vec3(-9.0, 0.0, 4.0), vec3(9.0, 3.0, 4.02));
    let hero = Hero::new(&sim, ORIGIN);
    assert!(hero.walk(1.0, vec3(3.0, 0.0, 2.0)));
    assert_near!(hero.feet(), vec3(0.69, 0.0, 2.0), 1e-3);
    assert!(hero.walk(1.0, vec3(900.0, 0.0, 700.0)));
    assert_near!(hero.feet(), vec3(0.69, 0.0, 3.69), 1e-3);
    assert_eq!(hero.state().blocked, 1);
}

#[test]
fn a_jump_is_a_parabola_at_any_frame_rate_until_it_meets_a_ceiling() {
    for rate in [20.0, 60.0, 240.0] {
        let sim = on_a_floor();
        let (hero, input) =
            (Hero::new(&sim, ORIGIN), CharacterInput { dt: 1.0 / rate, ..going(Vector::X) });
        assert_eq!(hero.act(CharacterInput { launch: v(0.0, 4.9, 0.0), ..input }).grounded, 0);
        (1..rate as u32 / 2).for_each(|_| _ = hero.act(input));
        assert_near!(hero.feet(), vec3(0.5, 4.9 * 4.9 / (2.0 * G), 0.0), 1e-3);
        (0..=rate as u32 / 2).for_each(|_| _ = hero.act(input));
        assert_eq!((hero.state().grounded, hero.state().momentum), (1, Vec3::default()));
        block(&sim, vec3(-9.0, 2.0, -9.0), vec3(9.0, 3.0, 9.0));
        let bump = hero.act(CharacterInput { launch: v(0.0, 90.0, 0.0), ..input });
        assert!(bump.blocked == 1 && bump.momentum.y <= 0.0 && bump.pose.position.y < 0.181);
    }
}

#[test]
fn it_crouches_under_a_beam_and_stands_only_where_it_fits() {
    for (crouch_height, passes) in [(1.2, true), (1.5, false)] {
        let sim = on_a_floor();
        block(&sim, vec3(1.0, 1.4, -9.0), vec3(3.0, 2.0, 9.0));
        let hero = Hero::with(&sim, CharacterDef { crouch_height, ..Default::default() }, ORIGIN);
        let top = || sim.first_hit(Vector::Y * 5.0, Vector::NEG_Y).unwrap().point.y as f32;
        assert_near!(top(), 1.81, 1e-4);
        hero.act(CharacterInput { crouch: 1, ..Default::default() });
        assert_near!(top(), crouch_height + 0.01, 1e-4);
        hero.run(1.0, CharacterInput { crouch: 1, ..going(Vector::X * 2.0) });
        assert_eq!(hero.feet().x > 1.9, passes);
        hero.idle(0.1);
        assert_eq!(hero.state().crouched, 1);
        hero.walk(1.0, Vector::X * if passes { 2.0 } else { -2.0 });
        assert_eq!(hero.state().crouched, 0);
    }
}

#[test]
fn it_recovers_from_being_put_inside_things() {
    let sim = on_a_floor();
    block(&sim, vec3(0.1, 0.0, -9.0), vec3(3.0, 5.0, 9.0));
    let hero = Hero::new(&sim, at(0.0, -0.2, 0.0));
    assert_eq!(hero.act(CharacterInput::default()).grounded, 1);
    assert_near!(hero.feet(), vec3(-0.205, 0.0, 0.0), 2e-3);
    let wider = CharacterDef { radius: 0.5, ..Default::default() };
    ok!(talus_character_set_def(sim.id, hero.id, &wider));
    assert!(hero.idle(0.1));
    assert_near!(hero.feet(), vec3(-0.405, 0.0, 0.0), 2e-3);
}

fn planet(shape: ShapeId, field: GravityDef) -> Sim {
    let sim = Sim::new();
    let source = sim.add(fixed(shape), ORIGIN);
    let _: GravityId = get!(talus_gravity_create(
        sim.id,
        &GravityDef { source, volume: GRAVITY_VOLUME_EVERYWHERE, ..field }
    ));
    sim
}

/// Walks the way it faces, and returns its rotation.
fn walk_ahead(hero: &Hero, metres: f32) -> Rotation {
    let facing = || Rotation::from(hero.state().pose.rotation);
    for _ in 0..(metres * 10.0).round() as u32 {
        assert!(hero.walk(DT, facing() * Vector::X * 6.0), "at {}", hero.feet());
    }
    facing()
}

#[test]
fn it_walks_once_round_a_planet_and_stays_grounded() {
    let sim = planet(sphere(20.0), GravityDef { kind: GRAVITY_SPHERE, ..Default::default() });
    let hero = Hero::new(&sim, at(0.0, 20.0, 0.0));
    for side in [Vector::X, Vector::NEG_Y, Vector::NEG_X, Vector::Y] {
        // Its speed is that of the centre of its lower cap.
        assert_near!(walk_ahead(&hero, TAU * 20.31 / 4.0) * Vector::Y, side, 0.01);
        assert_near!(hero.feet(), side * 20.0, 0.1);
        assert_near!(hero.feet().length(), 20.0, 1e-3);
    }
}

#[test]
fn it_walks_over_the_edges_of_a_cube_planet_and_stays_grounded() {
    for edge_blend in [0.0, 0.2] {
        let field = GravityDef {
            kind: GRAVITY_CUBE,
            cube_half_extents: v(5.0, 5.0, 5.0),
            edge_blend,
            ..Default::default()
        };
        let sim = planet(cuboid(5.0, 5.0, 5.0), field);
        let hero = Hero::new(&sim, at(0.0, 5.0, 1.0));
        for side in [Vector::X, Vector::NEG_Y, Vector::NEG_X, Vector::Y] {
            assert_near!(walk_ahead(&hero, 10.5) * Vector::Y, side, 1e-3);
            assert_near!(hero.feet().dot(side), 5.0, 1e-3);
        }
    }
}

#[test]
fn a_given_up_holds_whatever_the_gravity() {
    let slanted = vec3(-3.0, -9.0, 0.0);
    for (up, expected) in [(v(0.0, 2.0, 0.0), Vector::Y), (Vec3::default(), -slanted.normalize())] {
        let sim = Sim::with(WorldDef { gravity: slanted.into(), ..Default::default() });
        sim.floor();
        let hero = Hero::with(&sim, CharacterDef { up, ..Default::default() }, ORIGIN);
        assert!(hero.idle(0.5));
        assert_near!(Rotation::from(hero.state().pose.rotation) * Vector::Y, expected, 1e-4);
    }
}

#[test]
fn it_obeys_channels_and_fires_triggers() {
    let sim = on_a_floor();
    sim.subscribe(&[EVENT_OVERLAP_BEGIN, EVENT_OVERLAP_END]);
    let walls = [2.0, 4.0, 6.0, 8.0, 10.0]
        .map(|x| block(&sim, vec3(x, 0.0, -2.0), vec3(x + 0.01, 3.0, 2.0)));
    let hero = Hero::new(&sim, ORIGIN);
    let body = hero.state().body;
    sim.edit(walls[0], |def| def.preset = sim.preset("Trigger"));
    sim.respond(walls[1], CHANNEL_PAWN, RESPONSE_IGNORE);
    sim.set_collision_enabled(walls[2], COLLISION_PHYSICS_ONLY);
    ok!(talus_body_set_ignored(sim.id, body, walls[3], 1));
    sim.set_collision_enabled(walls[4], COLLISION_QUERY_ONLY);
    sim.add(BodyDef { parent: body, ..kinematic(cube()) }, at(1.0, 1.0, 0.0));
    hero.act(CharacterInput { dt: 1.0, ..going(Vector::X * 20.0) });
    assert_near!(hero.feet().x, 9.69, 1e-3);
    assert_eq!(
        story(&sim),
        [(EVENT_OVERLAP_BEGIN, walls[0], body), (EVENT_OVERLAP_END, walls[0], body)]
    );
}

#[test]
fn random_walks_through_clutter_never_end_inside_anything() {
    let (sim, random) = (on_a_floor(), &mut Random::new(1));
    let shapes = every_shape();
    for (_, shape, _) in shapes.iter().filter(|it| it.0 != "plane").cycle().take(40) {
        let place = (random.direction() * 8.0).with_y(random.between(-1.0, 1.5));
        sim.add(fixed(*shape), pose(place, Rotation::from_scaled_axis(random.direction())));
    }
    let hero = Hero::new(&sim, at(0.0, 6.0, 0.0));
    let (mut input, mut blocked) = (CharacterInput::default(), 0);
    for frame in 0..2500 {
        if frame % 25 == 0 {
            input.velocity = (random.direction() * 7.0 - hero.feet() * 0.3).into();
            input.crouch = u32::from(random.below(4) == 0);
        }
        let jumps = frame % 70 == 0 && hero.state().grounded == 1;
        let state = hero
            .act(CharacterInput { launch: v(0.0, if jumps { 6.0 } else { 0.0 }, 0.0), ..input });
        let probe =
            Probe { kind: PROBE_BODY, body: state.body, pose: state.pose, ..Probe::default() };
        assert_eq!(
            sim.search(talus_query_overlap, probe, QueryFilter::default(), &[]),
            [],
            "frame {frame}"
        );
        blocked += state.blocked;
    }
    assert!((200..2300).contains(&blocked), "{blocked}");
}
