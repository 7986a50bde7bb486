//! `cargo xtask demo`: the siege, from C to a picture.

use std::path::Path;

use anyhow::{Context, Result};
use xshell::cmd;

use crate::build::Build;

pub fn run(build: &Build, mesh: Option<&Path>) -> Result<()> {
    let find = |path: &Path| {
        path.canonicalize().with_context(|| format!("cannot open {}", path.display()))
    };
    let mesh = mesh.map(find).transpose()?;
    build.library_and_command()?;
    let (siege, talus) = (build.example("siege")?, build.command());
    let replay = build.output("demo")?.join("siege.glb");
    let picture = replay.with_extension("gif");
    cmd!(build.shell, "{siege} {replay} {mesh...}").quiet().run()?;
    cmd!(build.shell, "{talus} render {replay} --picture {picture} --view 12,14").quiet().run()?;
    println!("\nreplay:  {}\npicture: {}", replay.display(), picture.display());
    Ok(())
}
