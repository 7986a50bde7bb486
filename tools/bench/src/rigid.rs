//! Stepping and loading rigid bodies.

use anyhow::{Result, ensure};

use crate::engines::{BOX3D, Engine, FAST, FIELD, JOLT, PHYSX, RAPIER, TALUS, World};
use crate::harness::{Harness, Outcome, Row, Timing};
use crate::scenes::{self, BLOCKS, Motion, PILE_SIDE, Scene};

pub const ROWS: &[Row] = &[
    Row { name: "pile", target: 0.85, run: |harness| pile(harness, TALUS, 0.0, 1) },
    Row { name: "pile-2t", target: 0.85, run: |harness| pile(harness, TALUS, 0.0, 2) },
    Row { name: "rubble", target: 0.85, run: |harness| pile(harness, TALUS, 0.3, 1) },
    Row { name: "rubble-2t", target: 0.85, run: |harness| pile(harness, TALUS, 0.3, 2) },
    Row { name: "pile-fast", target: 1.15, run: |harness| pile(harness, FAST, 0.0, 1) },
    Row { name: "rubble-fast", target: 1.0, run: |harness| pile(harness, FAST, 0.3, 1) },
    Row { name: "city", target: 0.8, run: city },
    Row { name: "load", target: 1.0, run: load },
    Row { name: "overhead", target: 0.95, run: overhead },
];

pub const STEPS: usize = 300;

/// Short enough that a slow spell of the machine falls on every engine, and long enough that each
/// works from a warm cache.
const STEPS_A_TURN: usize = 20;

pub fn named(engines: &[Engine], times: Vec<f64>) -> Vec<Timing> {
    engines.iter().zip(times).map(|(engine, ms)| Timing { name: engine.name, ms }).collect()
}

pub fn create_all(engines: &[Engine], scene: &Scene) -> Vec<Box<dyn World>> {
    engines.iter().map(|engine| (engine.create)(scene)).collect()
}

/// Each world's mean step. They take turns, and who goes first rotates.
fn step_in_turns(
    harness: &Harness,
    worlds: &mut [Box<dyn World>],
    steps_a_turn: usize,
    step: impl Fn(&mut dyn World),
) -> Vec<f64> {
    let mut means = vec![0.0; worlds.len()];
    for turn in 0..STEPS / steps_a_turn {
        for index in (0..means.len()).cycle().skip(turn).take(means.len()) {
            let work = || (0..steps_a_turn).for_each(|_| step(&mut *worlds[index]));
            means[index] += harness.time(work).1 / STEPS as f64;
        }
    }
    means
}

fn heights_of(world: &dyn World, scene: &Scene, motion: Motion) -> Vec<f32> {
    let all = world.heights().into_iter().zip(&scene.bodies);
    all.filter(|(_, body)| body.motion == motion).map(|(height, _)| height).collect()
}

/// Ten layers of unit boxes stand 5 m high on average. Some fall off the edge of the rubble.
fn check_piles(engines: &[Engine], worlds: &[Box<dyn World>], scene: &Scene) -> Result<()> {
    for (Engine { name, .. }, world) in engines.iter().zip(worlds) {
        let heights = heights_of(&**world, scene, Motion::Awake);
        let mean = heights.iter().sum::<f32>() / heights.len() as f32;
        let lowest = heights.into_iter().fold(f32::MAX, f32::min);
        ensure!((4.75..5.05).contains(&mean), "{name}: the boxes' mean height is {mean} m, not 5");
        ensure!(lowest > 0.4, "{name}: a box has sunk to {lowest} m");
    }
    Ok(())
}

fn pile(harness: &Harness, ours: Engine, shift: f32, threads: u32) -> Result<Outcome> {
    let engines =
        [ours, PHYSX, JOLT, BOX3D][..if harness.alone.is_some() { 1 } else { 4 }].to_vec();
    let scene = scenes::pile(harness.side(PILE_SIDE), shift, threads);
    let times = harness.medians(|| {
        let mut worlds = create_all(&engines, &scene);
        let times = step_in_turns(harness, &mut worlds, STEPS_A_TURN, |world| world.step());
        check_piles(&engines, &worlds, &scene).map(|()| times)
    })?;
    Ok(Outcome::against_fastest(named(&engines, times)))
}

fn overhead(harness: &Harness) -> Result<Outcome> {
    let engines = harness.engines(&[TALUS, RAPIER]);
    let scene = scenes::pile(harness.side(PILE_SIDE), 0.0, 1);
    let boxes = scene.bodies.len() - 1;
    let times = harness.medians(|| {
        let mut worlds = create_all(&engines, &scene);
        let times = step_in_turns(harness, &mut worlds, 1, |world| {
            world.step();
            assert!(world.read_poses() >= Some(boxes), "some poses were not read out");
        });
        check_piles(&engines, &worlds, &scene).map(|()| times)
    })?;
    Ok(Outcome::against_next(&named(&engines, times)))
}

/// The crates lie where they were put, and in one more step the spheres move.
fn check_city(name: &str, world: &mut dyn World, scene: &Scene) -> Result<()> {
    let crates = heights_of(world, scene, Motion::Asleep);
    let moved = crates.iter().filter(|height| (*height - 0.5).abs() > 0.01).count();
    ensure!(moved == 0, "{name}: {moved} crates have moved");
    let before = heights_of(world, scene, Motion::Awake);
    world.step();
    let after = heights_of(world, scene, Motion::Awake);
    let bouncing = before.iter().zip(after).filter(|(a, b)| *a != b && *b > 0.0).count();
    ensure!(bouncing * 100 >= before.len() * 95, "{name}: only {bouncing} spheres are bouncing");
    Ok(())
}

fn city(harness: &Harness) -> Result<Outcome> {
    let (engines, scene) = (harness.engines(&FIELD), scenes::city(harness.side(BLOCKS)));
    let times = harness.medians(|| {
        let mut worlds = create_all(&engines, &scene);
        for world in &mut worlds {
            world.optimise();
            (0..150).for_each(|_| world.step());
        }
        let times = step_in_turns(harness, &mut worlds, STEPS_A_TURN, |world| world.step());
        for (engine, world) in engines.iter().zip(&mut worlds) {
            check_city(engine.name, &mut **world, &scene)?;
        }
        Ok(times)
    })?;
    Ok(Outcome::against_fastest(named(&engines, times)))
}

fn load(harness: &Harness) -> Result<Outcome> {
    let (engines, scene) = (harness.engines(&FIELD), scenes::city(harness.side(BLOCKS)));
    let load_one = |engine: &Engine| {
        let (mut world, ms) = harness.time(|| {
            let mut world = (engine.create)(&scene);
            world.step();
            world
        });
        check_city(engine.name, &mut *world, &scene).map(|()| ms)
    };
    let times = harness.medians(|| engines.iter().map(load_one).collect())?;
    Ok(Outcome::against_next(&named(&engines, times)))
}
