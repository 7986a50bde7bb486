//! The Unity package's `.meta` files, GUIDs and manifests.

use anyhow::Result;

use crate::build::Build;
use crate::unity;

pub fn run(build: &Build, fix: bool) -> Result<()> {
    let package = build.shell.current_dir().join(unity::PACKAGE);
    if fix {
        unity::write_missing_metas(&package)?;
    }
    unity::check::package(&package)?;
    println!("lint: unity ... ok");
    Ok(())
}
