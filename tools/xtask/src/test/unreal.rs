//! The Unreal plugin, compiled against stand-ins for the engine and run against the library.

use std::path::PathBuf;

use anyhow::Result;
use xshell::cmd;

use crate::build::{Build, WARNINGS};
use crate::dotnet::{Assembly, Sdk};
use crate::unreal::stand_ins::{self, EDITOR, OLDEST_GAME};
use crate::unreal::{self, LIBRARY, PLATFORMS};

pub fn run(build: &Build) -> Result<()> {
    let flags = stand_ins::prepare(build)?;
    automation_tests(build, &flags)?;
    oldest_game(build, &flags)?;
    build_rules(build)
}

fn automation_tests(build: &Build, flags: &[String]) -> Result<()> {
    let source = unit(build, "Editor.cpp", &["unreal", "tests/unreal"])?;
    let (program, folder) = (build.output("unreal")?.join("tests"), build.binaries().display());
    let link = [format!("-L{folder}"), format!("-Wl,-rpath,{folder}"), "-ltalus".to_owned()];
    let compile = build.cpp().args(["-O0", "-I."]).args(flags).args(EDITOR).arg(source);
    compile.arg("-o").arg(&program).args(link).run()?;
    let _scratch = build.shell.push_dir(build.output("unreal")?);
    Ok(cmd!(build.shell, "{program}").quiet().run()?)
}

/// With clang, which is Unreal's compiler everywhere but on Windows.
fn oldest_game(build: &Build, flags: &[String]) -> Result<()> {
    if build.has(cmd!(build.shell, "clang++"), "the Unreal plugin as a packaged game")? {
        let source = unit(build, "Game.cpp", &["unreal/Source/TalusRuntime"])?;
        let clang = cmd!(build.shell, "clang++ -fsyntax-only {WARNINGS...} -Iinclude -I.");
        clang.args(flags).args(OLDEST_GAME).arg(source).quiet().run()?;
        println!("unreal: compiles as a packaged game of 5.3 ... ok");
    }
    Ok(())
}

fn unit(build: &Build, name: &str, folders: &[&str]) -> Result<PathBuf> {
    let sources = stand_ins::implementation(build, folders)?;
    let lines = sources.iter().map(|source| format!("#include \"{}\"\n", source.display()));
    let path = build.output("unreal")?.join(name);
    build.shell.write_file(&path, lines.collect::<String>())?;
    Ok(path)
}

/// The rules compile, and on each platform they find the files that staging lays out.
fn build_rules(build: &Build) -> Result<()> {
    let Some(sdk) = Sdk::find(build, "the Unreal plugin's build rules")? else { return Ok(()) };
    let (empty, plugin) = (build.output("unreal/empty")?, build.output("unreal/Talus")?);
    build.shell.remove_path(&plugin)?;
    for name in PLATFORMS.iter().flat_map(|platform| platform.2) {
        build.shell.write_file(empty.join(name), "")?;
    }
    unreal::stage(build, &plugin, &PLATFORMS.map(|platform| (platform.0, empty.clone())))?;
    let sources = &["unreal/Source", "tests/unreal/BuildRules.cs"];
    let program =
        sdk.compile(&Assembly { file: "UnrealRules.exe", sources, ..Assembly::default() })?;
    sdk.run(&program).arg(plugin.join(LIBRARY)).run()?;
    println!("unreal: build rules ... ok");
    Ok(())
}
