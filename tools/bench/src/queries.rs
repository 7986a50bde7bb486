//! Rays and sweeps through the city, and at a large mesh.

use anyhow::{Context, Result, ensure};

use crate::engines::Calls::{self, Batched, OneEach};
use crate::harness::{Harness, Outcome, Row, create_all};
use crate::scenes::city::{BLOCKS, city, street_casts};
use crate::scenes::hills::{hills, slanting_casts};
use crate::scenes::{Casts, Hit, Scene};

pub const ROWS: &[Row] = &[
    Row { name: "rays", target: Some(1.4), run: |h| through_city(h, RAYS, OneEach) },
    Row { name: "rays-batched", target: None, run: |h| through_city(h, RAYS, Batched) },
    Row { name: "sweeps", target: Some(2.0), run: |h| through_city(h, SWEEPS, OneEach) },
    Row { name: "sweeps-batched", target: None, run: |h| through_city(h, SWEEPS, Batched) },
    Row { name: "mesh-rays", target: Some(1.0), run: |h| at_mesh(h, RAYS) },
    Row { name: "mesh-sweeps", target: Some(1.2), run: |h| at_mesh(h, SWEEPS) },
];

struct Batch {
    count: u32,
    radius: f32,
}

const RAYS: Batch = Batch { count: 100_000, radius: 0.0 };
const SWEEPS: Batch = Batch { count: 10_000, radius: 0.5 };

/// A batch takes only milliseconds, so one run is the mean of several, taken in turn.
const BATCHES_A_RUN: usize = 3;

fn through_city(
    harness: &Harness,
    Batch { count, radius }: Batch,
    calls: Calls,
) -> Result<Outcome> {
    let blocks = harness.side(BLOCKS);
    cast(harness, &city(blocks), &street_casts(blocks, count * harness.scale, radius), calls)
}

fn at_mesh(harness: &Harness, Batch { count, radius }: Batch) -> Result<Outcome> {
    let cells = harness.side(512);
    let casts = slanting_casts(cells, count * harness.scale, radius);
    cast(harness, &Scene::new(vec![hills(cells)]), &casts, OneEach)
}

fn cast(harness: &Harness, scene: &Scene, casts: &Casts, calls: Calls) -> Result<Outcome> {
    let engines = harness.engines();
    let mut worlds = create_all(&engines, scene);
    for world in &mut worlds {
        world.step();
        world.optimise();
    }
    let mut casters: Vec<_> = worlds.iter().map(|world| world.caster(casts, calls)).collect();
    casters.iter_mut().for_each(|caster| caster.run());
    let times = harness.medians(|| {
        let mut times = vec![0.0; casters.len()];
        for _ in 0..BATCHES_A_RUN {
            for (caster, time) in casters.iter_mut().zip(&mut times) {
                *time += harness.time(|| caster.run()).1 / BATCHES_A_RUN as f64;
            }
        }
        Ok(times)
    })?;
    let ours = casters[0].hits();
    for (engine, caster) in engines.iter().zip(&casters).skip(1) {
        check_hits(&ours, &caster.hits()).with_context(|| format!("Talus and {}", engine.name))?;
    }
    Outcome::against_fastest(&engines, &times)
}

/// Compares cast by cast. A few differ, since Jolt rounds the edges of boxes and Box3D keeps a gap.
fn check_hits(ours: &[Hit], theirs: &[Hit]) -> Result<()> {
    let count = |hits: &[Hit]| hits.iter().filter(|hit| hit.distance >= 0.0).count();
    let (our_count, their_count) = (count(ours), count(theirs));
    let counts_agree = our_count > 0 && our_count.abs_diff(their_count) * 500 <= our_count;
    ensure!(counts_agree, "{our_count} hits against {their_count}");
    let differs = |(a, b): &(&Hit, &Hit)| {
        a.distance.max(b.distance) >= 0.0
            && ((a.distance - b.distance).abs() > 0.1 || a.normal.dot(b.normal) < 0.9)
    };
    let different = ours.iter().zip(theirs).filter(differs).count();
    ensure!(different * 25 <= ours.len(), "{different} of {} hits differ", ours.len());
    Ok(())
}
