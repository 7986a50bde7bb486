//! Rays and sweeps through the city.

use anyhow::{Context, Result, ensure};

use crate::engines::FIELD;
use crate::harness::{Harness, Outcome, Row};
use crate::rigid::{create_all, named};
use crate::scenes::{self, BLOCKS, Hit};

pub const ROWS: &[Row] = &[
    Row { name: "rays", target: 1.8, run: |h| cast(h, 100_000, 0.0) },
    Row { name: "sweeps", target: 1.5, run: |h| cast(h, 10_000, 0.5) },
];

/// A batch takes only milliseconds, so one run is the mean of several, taken in turn.
const BATCHES_A_RUN: usize = 3;

fn cast(harness: &Harness, count: u32, radius: f32) -> Result<Outcome> {
    let (engines, blocks) = (harness.engines(&FIELD), harness.side(BLOCKS));
    let casts = &scenes::street_casts(blocks, count * harness.scale, radius);
    let mut worlds = create_all(&engines, &scenes::city(blocks));
    for world in &mut worlds {
        world.step();
        world.optimise();
    }
    let casters = worlds.iter().map(|world| world.caster(casts));
    let mut casters: Vec<_> = casters.collect::<Option<_>>().context("an engine cannot cast")?;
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
    Ok(Outcome::against_fastest(named(&engines, times)))
}

/// Compares cast by cast. A few differ, since Jolt rounds the edges of boxes and Box3D keeps a gap.
fn check_hits(ours: &[Hit], theirs: &[Hit]) -> Result<()> {
    let count = |hits: &[Hit]| hits.iter().filter(|hit| hit.distance >= 0.0).count();
    let (our_count, their_count) = (count(ours), count(theirs));
    let counts_agree = our_count > 0 && our_count.abs_diff(their_count) * 500 <= our_count;
    ensure!(counts_agree, "{our_count} hits against {their_count}");
    let differs = |(a, b): &(&Hit, &Hit)| {
        let alignment: f32 = a.normal.iter().zip(b.normal).map(|(a, b)| a * b).sum();
        a.distance.max(b.distance) >= 0.0
            && ((a.distance - b.distance).abs() > 0.1 || alignment < 0.9)
    };
    let different = ours.iter().zip(theirs).filter(differs).count();
    ensure!(different * 25 <= ours.len(), "{different} of {} hits differ", ours.len());
    Ok(())
}
