//! One x86-64 program on processors with and without AVX2, where the library picks different code.

use anyhow::{Result, ensure};

use crate::build::Build;
use crate::scenes::Scenes;

const QEMU: &str = "qemu-x86_64";

/// On this machine's processor, unless that lacks AVX2 and qemu can stand in.
pub fn with_avx2(build: &Build) -> Result<Scenes<'_>> {
    let native = Scenes::native(build, "linux", &build.library())?;
    if native.has_avx2()? || !build.has(build.shell.cmd(QEMU), "Linux with AVX2")? {
        return Ok(native);
    }
    let scenes = emulated(&native, "linux", "max");
    ensure!(scenes.has_avx2()?, "this {QEMU} cannot emulate AVX2: install 7.2 or later");
    Ok(scenes)
}

pub fn without_avx2<'a>(linux: &Scenes<'a>) -> Result<Option<Scenes<'a>>> {
    if !linux.build.has(linux.build.shell.cmd(QEMU), "Linux without AVX2")? {
        return Ok(None);
    }
    // It has no AVX either, so an instruction that strays out of the AVX2 code faults.
    let scenes = emulated(linux, "linux-no-avx2", "Nehalem");
    ensure!(!scenes.has_avx2()?, "{QEMU} gives a Nehalem AVX2");
    Ok(Some(scenes))
}

fn emulated<'a>(scenes: &Scenes<'a>, name: &'a str, processor: &str) -> Scenes<'a> {
    let emulator = [QEMU, "-cpu", processor].map(Into::into);
    let command = emulator.into_iter().chain(scenes.command.last().cloned()).collect();
    Scenes { build: scenes.build, name, command }
}
