//! The fast build: wider SIMD in the solver, and on x86-64 AVX2 throughout.
//!
//! Any function that is compiled for AVX2 may use it from its first instruction. So the library is
//! built as an archive with private names, and `tools/fast/gate.rs`, which is compiled for any
//! processor, stands in front of it.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::cmd;

use crate::build::Build;
use crate::{seal, symbols};

const FEATURES: [&str; 2] = ["--no-default-features", "--features=fast,allocator"];

/// Builds the shared library for this machine, in `target/fast/release`.
pub fn library(build: &Build) -> Result<PathBuf> {
    library_in_profile(build, "release")
}

/// It uses the `cargo` and `rustc` that are first on the shell's path.
pub fn library_in_profile(build: &Build, profile: &str) -> Result<PathBuf> {
    let shell = &build.shell;
    let host = cmd!(shell, "rustc --print host-tuple").read()?;
    let output = shell.create_dir(build.output("fast")?.join(profile))?;
    let name = format!("{DLL_PREFIX}talus{DLL_SUFFIX}");
    let library = output.join(&name);
    // Naming the target keeps the flags from build scripts, and the result from the default build.
    let folder = build.output("platforms")?;
    let built = folder.join(&host).join(profile);
    let cargo = cmd!(shell, "cargo rustc --locked --lib {FEATURES...} --profile={profile}");
    let cargo = cargo.args(["--target", &host, "--target-dir"]).arg(&folder).quiet();
    if cfg!(target_arch = "x86_64") {
        cargo
            .arg("--crate-type=staticlib")
            .env("RUSTFLAGS", "-Ctarget-feature=+avx2,+fma")
            // The allocator starts up when the library is loaded, before any gate.
            .env("CFLAGS", "-mno-avx")
            .run()?;
        let archive = if cfg!(target_env = "msvc") { "talus.lib" } else { "libtalus.a" };
        link_behind_gate(build, &built.join(archive), &library)?;
    } else {
        cargo.arg("--crate-type=cdylib").run()?;
        shell.copy_file(built.join(name), &library)?;
    }
    Ok(library)
}

/// All that return a status.
pub fn gated_functions(build: &Build) -> Result<Vec<String>> {
    let mut functions = symbols::functions(build)?;
    functions.retain(|name| !["talus_abi_version", "talus_last_error"].contains(&name.as_str()));
    Ok(functions)
}

fn link_behind_gate(build: &Build, archive: &Path, library: &Path) -> Result<()> {
    let shell = &build.shell;
    let scratch = shell.create_temp_dir()?;
    let scratch = scratch.path();
    let hidden = if cfg!(target_env = "msvc") { "solver.lib" } else { "libsolver.a" };
    seal::hide(build, archive, &scratch.join(hidden), |_| true)?;
    let list = scratch.join("functions.rs");
    shell.write_file(&list, format!("gates! {{ {} }}", gated_functions(build)?.join(" ")))?;
    let own_name = library.file_name().unwrap_or_default().display();
    let naming = match std::env::consts::OS {
        "windows" => None,
        "macos" => Some(format!("-Clink-arg=-Wl,-install_name,@rpath/{own_name}")),
        _ => Some(format!("-Clink-arg=-Wl,-soname,{own_name}")),
    };
    let flags = ["--edition=2024", "--crate-type=cdylib", "-O", "-Dwarnings", "-Cstrip=debuginfo"];
    cmd!(shell, "rustc tools/fast/gate.rs {flags...} {naming...} -L{scratch} -lstatic=solver")
        .arg("-o")
        .arg(library)
        .env("TALUS_FUNCTIONS", list)
        .quiet()
        .run()?;
    Ok(())
}
