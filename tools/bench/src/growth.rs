//! How time and memory grow with a scene.

use anyhow::Result;

use crate::alone::{self, Cost};
use crate::engines::TALUS;
use crate::harness::{Harness, Row, verdict};

const SCALE: u32 = 10;
const MOST_GROWTH: f64 = 13.0;

/// The memory is that of one run. Later ones would add what the allocator keeps from the first.
fn cost(row: &str, scale: u32, harness: &Harness) -> Result<Cost> {
    let once = alone::measure(row, TALUS, scale, 1, harness)?;
    if harness.runs == 1 {
        return Ok(once);
    }
    Ok(Cost { kb: once.kb, ..alone::measure(row, TALUS, scale, harness.runs, harness)? })
}

pub fn report(rows: &[&Row], harness: &Harness) -> Result<()> {
    println!("name                  ms   at {SCALE}×  growth              MB  at {SCALE}×  growth");
    for Row { name, .. } in rows {
        let (small, large) = (cost(name, 1, harness)?, cost(name, SCALE, harness)?);
        let (time, memory) = (large.ms / small.ms, large.kb / small.kb);
        println!(
            "{name:<14} {:>9.4} {:>9.4} {time:>6.1} {:<7} {:>7.1} {:>7.1} {memory:>7.1} {}",
            small.ms,
            large.ms,
            verdict(time <= MOST_GROWTH),
            small.kb / 1024.0,
            large.kb / 1024.0,
            verdict(memory <= MOST_GROWTH),
        );
    }
    Ok(())
}
