//! Peak memory, and how it and time grow with a scene. Each figure comes from a process of its own.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::collapse::CHUNKS;
use crate::destruction::STANDING_CHUNKS;
use crate::engines::{BOX3D, Engine, JOLT, PHYSX, RAPIER, TALUS};
use crate::harness::{Harness, Row};

pub const ENGINES: [Engine; 5] = [TALUS, RAPIER, PHYSX, JOLT, BOX3D];

const SCALE: u32 = 10;
const MOST_GROWTH: f64 = 13.0;
const MOST_BESIDE_RAPIER: f64 = 1.25;
const MOST_KB_A_CHUNK: f64 = 4.0;

struct Cost {
    ms: f64,
    kb: f64,
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

fn status_kb(field: &str) -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status").context("memory needs Linux")?;
    let line = status.lines().find_map(|line| line.strip_prefix(field)).context("no such field")?;
    Ok(line.trim_end_matches("kB").trim().parse()?)
}

/// The child's side: prints the row's time, and the most resident memory that it added. The pages
/// of the program itself are left out.
pub fn run_alone(row: &Row, harness: &Harness) -> Result<()> {
    let before = status_kb("RssAnon:")?;
    let ms = (row.run)(harness)?.talus_ms;
    println!("{ms} {}", status_kb("VmHWM:")? - status_kb("RssFile:")? - before);
    Ok(())
}

/// The memory is that of one run. Later ones would add what the allocator keeps from the first.
fn cost(row: &str, engine: Engine, scale: u32, harness: &Harness) -> Result<Cost> {
    let once = run_child(row, engine, scale, 1, harness)?;
    if harness.runs == 1 {
        return Ok(once);
    }
    Ok(Cost { kb: once.kb, ..run_child(row, engine, scale, harness.runs, harness)? })
}

fn run_child(
    row: &str,
    engine: Engine,
    scale: u32,
    runs: usize,
    harness: &Harness,
) -> Result<Cost> {
    let mut child = Command::new(std::env::current_exe()?);
    child.args([row, "--alone", engine.name, &scale.to_string()]);
    child.args(["--runs", &runs.to_string()]);
    child.args(harness.counts_cpu_time.then_some("--cpu-time"));
    let output = child.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{row} failed at {scale} times its size");
    let text = String::from_utf8(output.stdout)?;
    let (ms, kb) = text.trim().split_once(' ').context("the child printed no figures")?;
    Ok(Cost { ms: ms.parse()?, kb: kb.parse()? })
}

pub fn report_growth(rows: &[&Row], harness: &Harness) -> Result<()> {
    println!("name                  ms   at {SCALE}×  growth              MB  at {SCALE}×  growth");
    for Row { name, .. } in rows {
        let (small, large) = (cost(name, TALUS, 1, harness)?, cost(name, TALUS, SCALE, harness)?);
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

pub fn report_memory(harness: &Harness) -> Result<()> {
    let peak =
        |row: &str, engine: Engine| run_child(row, engine, 1, 1, harness).map(|cost| cost.kb);
    let mut city = Vec::new();
    for engine in ENGINES {
        let kb = peak("city", engine)?;
        println!("city      {:<7} {:>6.1} MB", engine.name, kb / 1024.0);
        city.push(kb);
    }
    let ratio = city[0] / city[1];
    let is_met = ratio <= MOST_BESIDE_RAPIER;
    println!(
        "city      {ratio:.2} times rapier's, target {MOST_BESIDE_RAPIER} {}",
        verdict(is_met)
    );
    for (row, chunks) in [("chip", STANDING_CHUNKS), ("collapse", CHUNKS)] {
        let each = peak(row, TALUS)? / f64::from(chunks);
        let verdict = verdict(each <= MOST_KB_A_CHUNK);
        println!("{row:<9} Talus   {each:>6.1} KB a chunk, target {MOST_KB_A_CHUNK} {verdict}");
    }
    for engine in &ENGINES[1..] {
        let each = peak("collapse", *engine)? / f64::from(CHUNKS);
        println!("collapse  {:<7} {each:>6.1} KB a chunk, as loose cubes", engine.name);
    }
    Ok(())
}
