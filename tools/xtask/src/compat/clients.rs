//! Builds a release's programs, and runs them on today's library.
//!
//! With the release's own headers and wrappers they stand for games that were built then. With
//! today's, they show that those games' sources still compile.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, cmd};

use crate::build::Build;
use crate::dotnet::{Assembly, Sdk};

pub fn check(build: &Build, release: &Path) -> Result<()> {
    let (shell, clients, files) = (&build.shell, release.join("clients"), release.join("files"));
    for include in [&release.join("include"), Path::new("include")] {
        let compile = |name| compile(build, &clients.join(name), include);
        shell.cmd(compile("files.c")?).arg("read").arg(&files).quiet().run()?;
        lands(shell.cmd(compile("first.c")?))?;
        lands(shell.cmd(compile("first.cpp")?))?;
    }
    for source in shell.read_dir(&clients)?.iter().filter(|path| !has_ending(path, "cs")) {
        compiler(build, source, Path::new("include")).arg("-fsyntax-only").run()?;
    }
    let (talus, picture) = (build.command(), build.output("compat")?.join("replay.png"));
    cmd!(shell, "{talus} render {files}/replay.glb --picture {picture}").read()?;

    let Some(sdk) = Sdk::find(build, "the frozen C# clients")? else { return Ok(()) };
    for wrapper in [&release.join("csharp"), Path::new("bindings/csharp")] {
        let (file, sources) = ("compat/Talus.dll", &[text(wrapper)?]);
        let wrapper = sdk.compile(&Assembly { file, sources, ..Assembly::default() })?;
        let program = sdk.compile(&Assembly {
            file: "compat/First.exe",
            sources: &[text(&clients)?],
            references: &[&wrapper],
            flags: &["-main:Talus.Examples.First"],
        })?;
        lands(sdk.run(&program))?;
    }
    Ok(())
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
