//! The C# wrapper and its examples against the real library, on .NET and on Mono.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, cmd};

use crate::build::Build;
use crate::dotnet::{Assembly, Mono, Sdk};

/// As a .NET project that refers to the wrapper builds it.
const BUILD_PROJECT: [&str; 5] = [
    "build",
    "bindings/csharp/Talus.Managed.csproj",
    "--disable-build-servers",
    "-verbosity:quiet",
    "-consoleLoggerParameters:NoSummary",
];

struct Programs<'a> {
    tests: &'a Path,
    first: &'a Path,
    siege: &'a Path,
    replay: &'a Path,
    /// The last line of the siege in C.
    hash: &'a str,
}

pub fn run(build: &Build) -> Result<()> {
    let Some(sdk) = Sdk::find(build, "the C# tests")? else { return Ok(()) };
    let wrapper = sdk.compile_wrapper()?;
    sdk.dotnet().args(BUILD_PROJECT).run().context("the wrapper's project does not build")?;
    let compile = |file, source| {
        sdk.compile(&Assembly { file, sources: &[source], references: &[&wrapper], flags: &[] })
    };
    let (siege_in_c, replay) = (build.example("siege")?, build.output("tmp")?.join("csharp.glb"));
    let story = cmd!(build.shell, "{siege_in_c} {replay}").read()?;
    let programs = Programs {
        tests: &compile("Tests.exe", "tests/csharp")?,
        first: &compile("First.exe", "examples/csharp/First.cs")?,
        siege: &compile("Siege.exe", "examples/csharp/Siege.cs")?,
        replay: &replay,
        hash: story.lines().find(|line| line.starts_with("hash ")).context("C gives no hash")?,
    };
    programs.check(".NET", |program| sdk.run(program))?;
    if let Some(mono) = Mono::find(build, "the C# tests on Mono")? {
        programs.check("Mono", |program| mono.run(program))?;
    }
    Ok(())
}

impl Programs<'_> {
    fn check<'a>(&self, runtime: &str, run: impl Fn(&Path) -> Cmd<'a>) -> Result<()> {
        let count = run(self.tests).read().with_context(|| format!("tests fail on {runtime}"))?;
        println!("csharp: {count} on {runtime} ... ok");
        let output = run(self.first).env("LC_ALL", "C").read()?;
        ensure!(output == "at rest, 0.50 m up", "on {runtime}, First.cs prints:\n{output}");
        let (story, hash) = (run(self.siege).arg(self.replay).read()?, self.hash);
        ensure!(story.ends_with(hash), "on {runtime}, the siege lacks C's {hash}:\n{story}");
        println!("csharp: examples on {runtime}, with C's {hash} ... ok");
        Ok(())
    }
}
