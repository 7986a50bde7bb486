//! `cargo xtask bench`: the benchmark is a workspace of its own.

use anyhow::Result;
use xshell::cmd;

use crate::build::Build;

pub fn run(build: &Build, words: &[&str]) -> Result<()> {
    let cargo = &build.cargo;
    let run = cmd!(build.shell, "{cargo} run --release --manifest-path tools/bench/Cargo.toml");
    Ok(run.arg("--").args(words).quiet().run()?)
}
