//! Corners, kerbs, and things that press on a character.

use proptest::prelude::*;

use super::*;
use crate::solver::cases;

/// From its axis to whatever it touches.
const REACH: f32 = 0.31;

fn turned(place: Vector, angle: f32) -> Pose {
    let turn = Rotation::from_rotation_y(angle);
    pose(turn * place, turn)
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn it_is_still_in_a_corner_and_can_walk_out(
        half_angle in 0.2f32..1.35,
        speed in 1f32..10.0,
        rate in 30f32..240.0,
        aside in -0.05f32..0.05,
    ) {
        let sim = Sim::new();
        sim.floor();
        for side in [-1.0, 1.0] {
            sim.add(fixed(cuboid(10.0, 2.0, 0.1)), turned(vec3(-9.0, 2.0, 0.1 * side), half_angle * side));
        }
        let hero = Hero::new(&sim, at(-3.0, 0.0, 0.1));
        let go = |velocity: Vector, seconds: f32| {
            let input = CharacterInput { dt: 1.0 / rate, ..going(velocity) };
            (0..(seconds * rate) as u32).for_each(|_| _ = hero.act(input));
            hero.feet()
        };
        let way = vec3(1.0, 0.0, aside) * speed;
        let stop = go(way, 4.0);
        prop_assert!(stop.distance(Vector::X * -REACH / half_angle.sin()) < 0.01, "{stop}");
        for _ in 0..10 {
            prop_assert!(go(way, 1.5 / rate).distance(stop) < 1e-3);
        }
        prop_assert!(stop.x - go(Vector::X * -2.0, 0.5).x > 0.9);
    }

    #[test]
    fn it_mounts_a_kerb_however_it_comes_but_not_a_wall(
        height in prop_oneof![0.03f32..0.34, 0.37f32..0.6],
        speed in 0.3f32..8.0,
        angle in 0.15f32..1.57,
        rate in prop::sample::select(&[20f32, 60.0, 144.0, 700.0]),
    ) {
        let sim = Sim::new();
        sim.floor();
        block(&sim, vec3(0.0, 0.0, -50.0), vec3(10.0, height, 50.0));
        let hero = Hero::new(&sim, at(-0.32, 0.0, -20.0));
        let input = CharacterInput { dt: 1.0 / rate, ..going(vec3(angle.sin(), 0.0, angle.cos()) * speed) };
        (0..(rate / (speed * angle.sin())).ceil() as u32).for_each(|_| _ = hero.act(input));
        let expected = if height < 0.35 { height } else { 0.0 };
        prop_assert!((hero.feet().y - expected).abs() < 0.002, "{}", hero.feet());
    }

    #[test]
    fn no_moving_wall_passes_through_it(
        speed in 2f32..150.0,
        half in 0.01f32..0.3,
        start in 3f32..5.0,
        bearing in 0f32..6.0,
    ) {
        let (sim, way) = (Sim::new(), Rotation::from_rotation_y(bearing) * Vector::X);
        sim.floor();
        let hero = Hero::new(&sim, Pose::default());
        let wall = sim.throw(kinematic(cuboid(half, 1.5, 3.0)), turned(vec3(-start, 1.6, 0.0), bearing), way * speed);
        for _ in 0..(360.0 / speed) as u32 + 5 {
            hero.idle(DT);
            prop_assert!((hero.feet() - sim.position(wall)).dot(way) > half + 0.29);
            prop_assert_eq!(hero.state().crushed, 0);
        }
        let knock = Vector::from(hero.state().momentum);
        prop_assert!(knock.distance(way * (speed - 3.0).max(0.0)) < 0.01 * speed, "{knock}");
    }

    #[test]
    fn one_that_is_crushed_stays_on_its_side_and_says_so(
        from_above: bool,
        against_mesh: bool,
        seconds in 0.05f32..2.0,
        room in 0.02f32..0.4,
    ) {
        let sim = Sim::new();
        let way = if from_above { Vector::NEG_Y } else { Vector::X };
        if against_mesh {
            let corners = [v(-9.0, 0.0, -9.0), v(-9.0, 0.0, 9.0), v(1.0, 0.0, -9.0), v(1.0, 0.0, 9.0), v(1.0, 9.0, -9.0), v(1.0, 9.0, 9.0)];
            sim.add(fixed(mesh(&corners, &[[0, 1, 2], [2, 1, 3], [2, 3, 4], [4, 3, 5]])), Pose::default());
        } else {
            sim.floor();
            block(&sim, vec3(1.0, 0.0, -9.0), vec3(1.05, 9.0, 9.0));
        }
        let hero = Hero::new(&sim, Pose::default());
        let end = if from_above { Vector::Y * (1.5 + room) } else { vec3(-0.5 - room, 1.55, 0.0) };
        let start = end - way * 3.0;
        let press = sim.add(kinematic(cuboid(1.5, 1.5, 1.5)), pose(start, Rotation::IDENTITY));
        let drive = |from: Vector, to: Vector| {
            for step in 1..150 {
                sim.target(press, pose(from.lerp(to, (step as f32 * DT / seconds).min(1.0)), Rotation::IDENTITY));
                hero.idle(DT);
                let feet = hero.feet();
                assert!(feet.y > -0.01 && feet.x < 1.0 - 0.29, "{feet}");
            }
            hero.state()
        };
        let pressed = drive(start, end);
        prop_assert_eq!(pressed.crushed, 1);
        prop_assert!(Vector::from(pressed.crush_direction).dot(way) > 0.99);
        let freed = drive(end, start);
        prop_assert_eq!((freed.crushed, freed.grounded), (0, 1));
    }
}
