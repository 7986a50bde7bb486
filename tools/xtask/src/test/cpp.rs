//! `talus.hpp`, against the real library, with both compilers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, cmd};

use crate::build::{Build, WARNINGS};

/// Unreal 5.3 and later build as C++20.
const COMPILERS: [(&str, &str); 2] = [("g++", "-std=c++17"), ("clang++", "-std=c++20")];

const FLAGS: [&str; 4] = ["-Iinclude", "-fno-exceptions", "-fno-rtti", "-ffp-contract=off"];

/// What a game's own warnings may ask of a header.
const STRICTER: [&str; 4] =
    ["-Wconversion", "-Wsign-conversion", "-Wnon-virtual-dtor", "-Wold-style-cast"];

pub fn run(build: &Build) -> Result<()> {
    let (siege, replay) = (build.example("siege")?, build.output("tmp")?.join("siege.glb"));
    let hash = hash_line(&cmd!(build.shell, "{siege} {replay}").read()?)?;
    for (name, standard) in COMPILERS {
        if !build.has(cmd!(build.shell, "{name}"), &format!("the C++ tests with {name}"))? {
            continue;
        }
        let compiler = Compiler { build, name, standard };
        compiler
            .start()
            .args(STRICTER)
            .args(["-fsyntax-only", "-xc++", "include/talus.hpp"])
            .run()?;
        let mut sources = build.shell.read_dir("tests/cpp")?;
        sources.retain(|path| path.extension().is_some_and(|ending| ending == "cpp"));
        let count = compiler.run("tests", &sources, "-O0")?.lines().count();
        println!("cpp: {count} tests with {name} ... ok");

        let first = compiler.run("first", &["examples/cpp/first.cpp".into()], "-O0")?;
        ensure!(first.contains("hit at 0.9") && first.contains("0.50 m up"), "first.cpp:\n{first}");
        let own = hash_line(&compiler.run("siege", &["examples/cpp/siege.cpp".into()], "-O2")?)?;
        ensure!(own == hash, "the siege ends with {hash} in C, and {own} with {name}");
        println!("cpp: examples with {name} ... ok");
        if name == "g++" && cfg!(target_os = "linux") {
            every_function_is_wrapped(&compiler)?;
        }
    }
    Ok(())
}

struct Compiler<'a> {
    build: &'a Build,
    name: &'a str,
    standard: &'a str,
}

impl Compiler<'_> {
    fn start(&self) -> Cmd<'_> {
        let Self { build, name, standard } = self;
        cmd!(build.shell, "{name} {standard} {WARNINGS...} {FLAGS...}").quiet()
    }

    /// Builds a program, and gives what it prints.
    fn run(&self, name: &str, sources: &[PathBuf], optimisation: &str) -> Result<String> {
        let program = self.build.output("cpp")?.join(format!("{name}-{}", self.name));
        let folder = self.build.binaries().display();
        let link = [format!("-L{folder}"), format!("-Wl,-rpath,{folder}"), "-ltalus".to_owned()];
        self.start().arg(optimisation).args(sources).arg("-o").arg(&program).args(link).run()?;
        Ok(cmd!(self.build.shell, "{program}").read()?)
    }
}

/// The compiled wrapper refers to every function that the built library exports.
fn every_function_is_wrapped(compiler: &Compiler) -> Result<()> {
    let build = compiler.build;
    let object = build.output("cpp")?.join("wrapper.o");
    let whole = ["-fkeep-inline-functions", "-c", "-xc++", "include/talus.hpp", "-o"];
    compiler.start().args(whole).arg(&object).run()?;
    let exported = functions(build, &["--dynamic", "--defined-only"], &build.library())?;
    let wrapped = functions(build, &["--undefined-only"], &object)?;
    ensure!(exported.contains("talus_world_step"), "nm finds no functions in the library");
    let missing: Vec<_> = exported.difference(&wrapped).collect();
    ensure!(missing.is_empty(), "talus.hpp has no wrapper for {missing:?}");
    println!("cpp: all {} functions are wrapped ... ok", exported.len());
    Ok(())
}

fn functions(build: &Build, which: &[&str], file: &Path) -> Result<BTreeSet<String>> {
    let symbols = cmd!(build.shell, "nm {which...} {file}").read()?;
    Ok(symbols.split_whitespace().filter(|it| it.starts_with("talus_")).map(String::from).collect())
}

fn hash_line(story: &str) -> Result<String> {
    let line = story.lines().find(|line| line.starts_with("hash "));
    Ok(line.with_context(|| format!("the siege gives no hash:\n{story}"))?.to_owned())
}
