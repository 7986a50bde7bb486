//! The golden hashes on this machine, from both kinds of library. `cargo xtask cross` does the rest.

use anyhow::Result;

use crate::build::Build;
use crate::scenes::Scenes;
use crate::{seal, symbols};

pub fn run(build: &Build) -> Result<()> {
    let shared = Scenes::native(build, "shared", &build.library())?;
    for threads in [1, 2, 4] {
        shared.check_play(threads, &[])?;
    }
    shared.check_play(3, &["--odd-floats"])?;

    let sealed = build.output("scenes")?.join("libtalus.a");
    seal::static_library(build, &build.binaries().join("libtalus.a"), &sealed)?;
    let linked = Scenes::native(build, "static", &sealed)?;
    linked.check_play(1, &[])?;
    linked.check_resume(&shared)?;

    symbols::check(build, &build.library())?;
    symbols::check(build, &sealed)?;
    println!("determinism: imports and exports ... ok");
    Ok(())
}
