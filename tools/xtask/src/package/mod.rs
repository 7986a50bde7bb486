//! `cargo xtask package`: the C SDK, the Unity package and the Unreal plugin.

mod archive;
pub mod compile;
mod notices;
pub mod platform;
mod sdk;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use flate2::Compression;

use crate::build::Build;
use crate::compat::CHANGELOG;
use crate::{unity, unreal};
use platform::{PLATFORMS, Platform};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A platform, and the folder that holds its libraries.
pub type Binaries = (&'static Platform, PathBuf);

/// `cargo xtask binaries`: only the libraries, for `package` on another machine.
pub fn binaries(build: &Build, names: &[&str]) -> Result<()> {
    ensure!(!names.is_empty(), "name one or more of {}", platform::names());
    let platforms = names.iter().map(|name| Platform::named(name)).collect::<Result<Vec<_>>>()?;
    for platform in platforms {
        let folder = build.shell.current_dir().join("dist/binaries").join(platform.name);
        compile::libraries(build, platform, &folder)?;
        println!("{}", folder.display());
    }
    Ok(())
}

/// `given` has a folder for each platform that was built elsewhere.
pub fn run(build: &Build, given: Option<&Path>) -> Result<()> {
    let mut binaries = given.map_or(Ok(Vec::new()), |folder| gather(build, folder))?;
    let missing: Vec<_> =
        PLATFORMS.iter().filter(|it| binaries.iter().all(|had| had.0.name != it.name)).collect();
    for platform in missing {
        match compile::obstacle(build, platform)? {
            Some(obstacle) => eprintln!("without {}: {obstacle}", platform.name),
            None => {
                let folder = build.output("package")?.join(platform.name);
                compile::libraries(build, platform, &folder)?;
                binaries.push((platform, folder));
            }
        }
    }
    ensure!(!binaries.is_empty(), "this machine can build none of the platforms");
    let dist = build.shell.current_dir().join("dist");
    for package in assemble(build, &binaries, &dist, Compression::default())? {
        println!("{}", package.display());
    }
    Ok(())
}

pub fn gather(build: &Build, folder: &Path) -> Result<Vec<Binaries>> {
    let mut binaries = Vec::new();
    for path in build.shell.read_dir(std::path::absolute(folder)?)? {
        if !path.is_dir() {
            continue;
        }
        let platform = Platform::named(&path.file_name().unwrap_or_default().to_string_lossy())?;
        for file in platform.files() {
            ensure!(path.join(file).is_file(), "{} has no {file}", path.display());
        }
        binaries.push((platform, path));
    }
    ensure!(!binaries.is_empty(), "{} has no folder named for a platform", folder.display());
    Ok(binaries)
}

/// Writes an SDK for each platform, and then the two packages that hold all of them.
pub fn assemble(
    build: &Build,
    binaries: &[Binaries],
    dist: &Path,
    level: Compression,
) -> Result<Vec<PathBuf>> {
    let shell = &build.shell;
    let notices = notices::Notices::gather(build, binaries)?;
    let mut packages = Vec::new();
    let mut pack = |file: &str, root: &str, stage: &dyn Fn(&Path) -> Result<()>| -> Result<()> {
        let scratch = shell.create_temp_dir()?;
        let staged = shell.create_dir(scratch.path().join(root))?;
        notices.write(build, &staged)?;
        shell.copy_file(CHANGELOG, &staged)?;
        stage(&staged)?;
        let package = shell.create_dir(dist)?.join(file);
        archive::write(&staged, &package, level)?;
        packages.push(package);
        Ok(())
    };
    for (platform, folder) in binaries {
        let name = format!("talus-c-{VERSION}-{}", platform.name);
        pack(&format!("{name}.tar.gz"), &name, &|root| sdk::stage(build, root, platform, folder))?;
    }
    let all: Vec<_> = binaries.iter().map(|(it, folder)| (it.name, folder.clone())).collect();
    // Unity's Package Manager looks for a folder of this name, as npm does.
    pack(&format!("talus-unity-{VERSION}.tgz"), "package", &|root| {
        unity::stage(build, root, &all)
    })?;
    pack(&format!("talus-unreal-{VERSION}.zip"), "Talus", &|root| {
        unreal::stage(build, root, &all)
    })?;
    Ok(packages)
}
