//! `cargo xtask demo`: the siege, from C to a picture.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::cmd;

use crate::build::Build;

pub fn run(build: &Build, mesh: Option<&Path>) -> Result<()> {
    let find = |path: &Path| {
        path.canonicalize().with_context(|| format!("cannot open {}", path.display()))
    };
    let mesh = mesh.map(find).transpose()?;
    build.library_and_command()?;
    let replay = besiege(build, mesh.as_deref())?;
    let (talus, picture) = (build.program("talus"), replay.with_extension("gif"));
    cmd!(build.shell, "{talus} render {replay} --picture {picture}").quiet().run()?;
    println!("\nreplay:  {}\npicture: {}", replay.display(), picture.display());
    Ok(())
}

/// Runs the example, and returns the replay that it wrote.
pub fn besiege(build: &Build, mesh: Option<&Path>) -> Result<PathBuf> {
    let siege = build.example("siege")?;
    let replay = build.output("demo")?.join("siege.glb");
    cmd!(build.shell, "{siege} {replay} {mesh...}").quiet().run()?;
    Ok(replay)
}
