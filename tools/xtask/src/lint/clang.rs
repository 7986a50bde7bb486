//! clang-format and clang-tidy on our C and C++.

use std::path::Path;

use anyhow::{Context, Result};
use xshell::cmd;

use crate::build::Build;
use crate::compat::RELEASES;

/// Written by the generator, or a fragment that it copies.
const GENERATED: [&str; 3] = ["include/talus.h", "bindings/layout_checks.c", "src/opening.h"];

pub fn run(build: &Build, fix: bool) -> Result<()> {
    let shell = &build.shell;
    let patterns = ["*.c", "*.h", "*.cpp", "*.hpp"];
    let list = cmd!(shell, "git ls-files --cached --others --exclude-standard {patterns...}");
    let list = list.read()?;
    let is_ours =
        |file: &&str| !file.contains(".g.") && !GENERATED.iter().any(|it| file.ends_with(it));
    let files: Vec<&str> = list
        .lines()
        .filter(|it| !it.starts_with(RELEASES))
        .filter(is_ours)
        .filter(|it| shell.path_exists(it))
        .collect();

    if build.has(cmd!(shell, "clang-format"), "the layout of C and C++")? {
        let mode: &[&str] = if fix { &["-i"] } else { &["--dry-run", "--Werror"] };
        let format = cmd!(shell, "clang-format {mode...}").args(&files).quiet();
        format.run().context("`cargo xtask lint --fix clang` mends the layout")?;
        println!("lint: clang-format ... ok");
    }
    if build.has(cmd!(shell, "clang-tidy"), "the analysis of C and C++")? {
        let named = |start: &str, end: &str| -> Vec<&Path> {
            let chosen = files.iter().filter(|it| it.starts_with(start) && it.ends_with(end));
            // Those are written for another system's compiler.
            chosen.filter(|it| !it.contains("/windows/")).map(Path::new).collect()
        };
        let mut outcomes = vec![tidy(build, &named("tests/cpp/", ".cpp"), &["-std=c++17"])];
        for (sources, standard) in
            [(named("", ".c"), "-std=c99"), (named("examples/", ".cpp"), "-std=c++17")]
        {
            outcomes.extend(sources.iter().map(|source| tidy(build, &[source], &[standard])));
        }
        outcomes.into_iter().collect::<Result<()>>()?;
        println!("lint: clang-tidy ... ok");
    }
    Ok(())
}

/// Reads the sources as one unit, since most of the time goes on the headers that they share.
pub fn tidy(build: &Build, sources: &[&Path], flags: &[&str]) -> Result<()> {
    let (last, others) = sources.split_last().context("there is nothing to analyse")?;
    let others = others.iter().map(|source| format!("--include={}", source.display()));
    // Following every path takes seconds for a C file, and ten times that for one in C++.
    let is_c = last.extension().is_some_and(|ending| ending == "c");
    let fewer = (!is_c).then_some("--checks=-clang-analyzer-*,-bugprone-suspicious-include");
    let tidy = cmd!(build.shell, "clang-tidy --quiet {fewer...} {last} -- -Iinclude {flags...}");
    // Without carets it does not count the warnings that it has hidden in system headers.
    Ok(tidy.arg("-fno-caret-diagnostics").args(others).quiet().run()?)
}
