//! Runs one engine in a process of its own, so that the process's memory is that engine's.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::engines::Engine;
use crate::harness::{Harness, Row};

pub struct Cost {
    pub ms: f64,
    pub kb: f64,
}

fn status_kb(field: &str) -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status").context("memory needs Linux")?;
    let line = status.lines().find_map(|line| line.strip_prefix(field)).context("no such field")?;
    Ok(line.trim_end_matches("kB").trim().parse()?)
}

/// Leaves out what is resident now, such as the description of a scene.
pub fn count_memory_from_here(harness: &Harness) -> Result<()> {
    if harness.alone.is_some() {
        harness.idle_kb.set(status_kb("RssAnon:")?);
    }
    Ok(())
}

/// The child's side: prints the row's time, and the most resident memory that it added. The pages
/// of the program itself are left out.
pub fn run(row: &Row, harness: &Harness) -> Result<()> {
    count_memory_from_here(harness)?;
    let ms = (row.run)(harness)?.talus_ms;
    println!("{ms} {}", status_kb("VmHWM:")? - status_kb("RssFile:")? - harness.idle_kb.get());
    Ok(())
}

pub fn measure(
    row: &str,
    engine: Engine,
    scale: u32,
    runs: usize,
    harness: &Harness,
) -> Result<Cost> {
    let mut child = Command::new(std::env::current_exe()?);
    child.args([row, "--alone", engine.name, &scale.to_string()]);
    child.args(["--runs", &runs.to_string()]);
    child.args(&harness.library_flags);
    child.args(harness.counts_cpu_time.then_some("--cpu-time"));
    let output = child.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{} failed {row} at {scale} times its size", engine.name);
    let text = String::from_utf8(output.stdout)?;
    let (ms, kb) = text.trim().split_once(' ').context("the child printed no figures")?;
    Ok(Cost { ms: ms.parse()?, kb: kb.parse()? })
}
