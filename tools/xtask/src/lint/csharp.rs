//! `dotnet format`, with the analysers, on all our C#.

use anyhow::{Context, Result};

use crate::build::Build;
use crate::dotnet::Sdk;

/// It takes in every C# file of the repository, since loading a project is most of the cost.
const PROJECT: &str = "tools/csharp-lint/Lint.csproj";

pub fn run(build: &Build, fix: bool) -> Result<()> {
    let Some(sdk) = Sdk::find(build, "the C# lint")? else { return Ok(()) };
    let only_check = (!fix).then_some("--verify-no-changes");
    let format = sdk.dotnet().args(["format", PROJECT, "--severity", "warn"]).args(only_check);
    format.run().context("`cargo xtask lint --fix csharp` mends the layout")?;
    println!("lint: csharp ... ok");
    Ok(())
}
