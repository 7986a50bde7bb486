//! Builds a release's programs, and runs them on today's library.
//!
//! With the release's own headers and wrappers they stand for games that were built then. With
//! today's, they show that those games' sources still compile. One that had to be upgraded is
//! built only with today's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, cmd};

use super::upgrades::Client;
use crate::build::Build;
use crate::dotnet::{Assembly, Sdk};

pub fn check(build: &Build, release: &Path, clients: &[Client]) -> Result<()> {
    let (shell, files, today) = (&build.shell, release.join("files"), Path::new("include"));
    let frozen_headers = release.join("include");
    for client in clients.iter().filter(|client| !has_ending(&client.frozen, "cs")) {
        compiler(build, client.current(), today).arg("-fsyntax-only").run()?;
    }
    let programs = |name| -> Result<Vec<(&Path, &Path)>> {
        let client = find(clients, name)?;
        let as_built = client.upgraded.is_none().then_some((&*client.frozen, &*frozen_headers));
        Ok(as_built.into_iter().chain([(client.current(), today)]).collect())
    };
    // No break excuses a stored file: at the least, the upgraded reader must open them all.
    for (source, include) in programs("files.c")? {
        shell.cmd(compile(build, source, include)?).arg("read").arg(&files).quiet().run()?;
    }
    for (source, include) in [programs("first.c")?, programs("first.cpp")?].concat() {
        lands(shell.cmd(compile(build, source, include)?))?;
    }
    let (talus, picture) = (build.command(), build.output("compat")?.join("replay.png"));
    cmd!(shell, "{talus} render {files}/replay.glb --picture {picture}").read()?;
    check_csharp(build, release, clients)
}

fn check_csharp(build: &Build, release: &Path, clients: &[Client]) -> Result<()> {
    let Some(sdk) = Sdk::find(build, "the frozen C# clients")? else { return Ok(()) };
    let run = |wrapper: &Path, source: fn(&Client) -> &Path| {
        let (file, sources) = ("compat/Talus.dll", &[text(wrapper)?]);
        let wrapper = sdk.compile(&Assembly { file, sources, ..Assembly::default() })?;
        let sources = clients.iter().map(source).filter(|path| has_ending(path, "cs"));
        let program = sdk.compile(&Assembly {
            file: "compat/First.exe",
            sources: &sources.map(text).collect::<Result<Vec<_>>>()?,
            references: &[&wrapper],
            flags: &["-main:Talus.Examples.First"],
        })?;
        lands(sdk.run(&program))
    };
    if find(clients, "First.cs")?.upgraded.is_none() {
        run(&release.join("csharp"), |client| &client.frozen)?;
    }
    run(Path::new("bindings/csharp"), Client::current)
}

fn find<'a>(clients: &'a [Client], name: &str) -> Result<&'a Client> {
    let client = clients.iter().find(|client| client.frozen.ends_with(name));
    client.with_context(|| format!("the release has no client {name}"))
}

pub fn compile(build: &Build, source: &Path, include: &Path) -> Result<PathBuf> {
    let (program, folder) = (build.output("compat")?.join("client"), build.binaries().display());
    let link = [format!("-L{folder}"), format!("-Wl,-rpath,{folder}"), "-ltalus".to_owned()];
    compiler(build, source, include).args(link).arg("-o").arg(&program).run()?;
    Ok(program)
}

/// `-iquote` is searched first. A newer compiler's warnings are no fault of the library.
fn compiler<'a>(build: &'a Build, source: &Path, include: &Path) -> Cmd<'a> {
    let compiler = if has_ending(source, "cpp") { build.cpp() } else { build.c() };
    compiler.args(["-O0", "-Wno-error", "-iquote"]).args([include, source])
}

/// The first example in each language drops something a metre across on the ground.
fn lands(program: Cmd) -> Result<()> {
    let output = program.read()?;
    ensure!(output.contains("0.50 m up"), "`{program}` prints:\n{output}");
    Ok(())
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found == ending)
}

fn text(path: &Path) -> Result<&str> {
    path.to_str().context("a path is not UTF-8")
}
