//! `cargo xtask bench`: the benchmark is a workspace of its own, which loads the fast build.

use anyhow::Result;
use xshell::cmd;

use crate::build::Build;
use crate::fast;

pub fn run(build: &Build, words: &[&str]) -> Result<()> {
    let cargo = &build.cargo;
    let mut run = cmd!(build.shell, "{cargo} run --release --manifest-path tools/bench/Cargo.toml");
    if needs_fast_build(words) {
        run = run.env("TALUS_FAST_LIBRARY", fast::library(build)?);
    }
    Ok(run.arg("--").args(words).quiet().run()?)
}

/// With no name, every row runs.
fn needs_fast_build(words: &[&str]) -> bool {
    let is_name = |word: &&&str| word.starts_with(char::is_alphabetic);
    let mut names = words.iter().filter(is_name).peekable();
    let runs_rows = !words.iter().any(|word| ["--help", "-h", "--memory"].contains(word));
    runs_rows && (names.peek().is_none() || names.any(|name| name.ends_with("-fast")))
}
