//! `cargo xtask test`: the Rust tests, then what needs a C compiler.

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::build::Build;

const HARNESS: [&str; 3] = ["tests/c/main.c", "tests/c/core.c", "tests/c/features.c"];

const VALGRIND: [&str; 5] = [
    "--quiet",
    "--error-exitcode=1",
    "--leak-check=full",
    "--suppressions=tests/c/valgrind.supp",
    // The solver's threads spin, and would starve each other under valgrind's usual scheduler.
    "--fair-sched=yes",
];

pub fn run(build: &Build, filters: &[&str]) -> Result<()> {
    let only_c = filters == ["c"];
    if !only_c {
        build.cargo("test").args(["--no-fail-fast", "--"]).args(filters).run()?;
    }
    if only_c || filters.is_empty() {
        build.library_and_command()?;
        header(build)?;
        harness(build)?;
        siege(build)?;
    }
    Ok(())
}

/// The header is clean in both languages, and they lay out its structs as the library does.
fn header(build: &Build) -> Result<()> {
    let check = ["-fsyntax-only", "bindings/layout_checks.c"];
    build.c().args(check).run()?;
    if build.has(build.cpp(), "the header in C++")? {
        build.cpp().args(check).run()?;
    }
    println!("c: header ... ok");
    Ok(())
}

fn harness(build: &Build) -> Result<()> {
    let (harness, library) = (build.program("harness"), build.library());
    build.c().args(HARNESS).arg("-o").arg(&harness).args(["-ldl", "-lm"]).run()?;
    cmd!(build.shell, "{harness} {library}").quiet().run()?;
    if build.has(cmd!(build.shell, "valgrind"), "the C harness under valgrind")? {
        let checked = cmd!(build.shell, "valgrind {VALGRIND...} {harness} {library}");
        checked.env("TALUS_KEEP_LOADED", "1").quiet().ignore_stdout().run()?;
        println!("c: valgrind ... ok");
    }
    Ok(())
}

/// The demo tells its story, and the same shots leave the tower standing when stress is off.
fn siege(build: &Build) -> Result<()> {
    let (siege, replay) = (build.example("siege")?, build.output("tmp")?.join("siege.glb"));
    let story = cmd!(build.shell, "{siege} {replay}").read()?;
    let control = cmd!(build.shell, "{siege} {replay} --no-stress").read()?;
    for line in ["a ball strikes chunk", "comes away", "falls into the moat", "finds chunk"] {
        ensure!(story.contains(line), "the siege never says \"{line}\":\n{story}");
    }
    let whole = tower_height(&story, "before")?;
    ensure!(tower_height(&story, "after")? < whole * 0.7, "the tower still stands:\n{story}");
    ensure!(tower_height(&control, "after")? == whole, "it falls without stress:\n{control}");
    println!("c: siege ... ok");
    Ok(())
}

fn tower_height(story: &str, when: &str) -> Result<f32> {
    let line = story.lines().find(|line| line.starts_with(when));
    let height = line.and_then(|line| line.strip_suffix(" m up")?.rsplit(' ').next()?.parse().ok());
    height.with_context(|| format!("the siege has no trace {when} it:\n{story}"))
}
