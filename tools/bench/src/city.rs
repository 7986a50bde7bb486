//! Stepping and loading a large level in which little moves.

use anyhow::{Result, ensure};

use crate::alone;
use crate::engines::{Engine, World};
use crate::harness::{Harness, Outcome, Row, create_all};
use crate::scenes::city::{BLOCKS, city};
use crate::scenes::{Motion, Scene};

pub const ROWS: &[Row] = &[
    Row { name: "city", target: Some(1.2), run: step },
    Row { name: "load", target: Some(0.8), run: load },
];

fn heights_of(world: &dyn World, scene: &Scene, motion: Motion) -> Vec<f32> {
    let all = world.heights().into_iter().zip(&scene.bodies);
    all.filter(|(_, body)| body.motion == motion).map(|(height, _)| height).collect()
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

fn step(harness: &Harness) -> Result<Outcome> {
    let (engines, scene) = (harness.engines(), city(harness.side(BLOCKS)));
    alone::count_memory_from_here(harness)?;
    let times = harness.medians(|| {
        let mut worlds = create_all(&engines, &scene);
        for world in &mut worlds {
            world.optimise();
            (0..150).for_each(|_| world.step());
        }
        let times = harness.step_in_turns(&mut worlds, |world| world.step());
        for (engine, world) in engines.iter().zip(&mut worlds) {
            check_city(engine.name, &mut **world, &scene)?;
        }
        Ok(times)
    })?;
    Outcome::against_fastest(&engines, &times)
}

fn load(harness: &Harness) -> Result<Outcome> {
    let (engines, scene) = (harness.engines(), city(harness.side(BLOCKS)));
    let load_one = |engine: &Engine| {
        let (mut world, ms) = harness.time(|| {
            let mut world = (engine.create)(&scene);
            world.step();
            world
        });
        check_city(engine.name, &mut *world, &scene).map(|()| ms)
    };
    let times = harness.medians(|| engines.iter().map(load_one).collect())?;
    Outcome::against_fastest(&engines, &times)
}
