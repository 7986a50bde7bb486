//! A DLL for Windows, linked without Microsoft's tools and run under Wine. For tests only.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::cmd;

use super::Target;
use crate::build::Build;
use crate::scenes::{SOURCES, Scenes};

const GCC: &str = "x86_64-w64-mingw32-gcc";

pub fn scenes(build: &Build) -> Result<Option<Scenes<'_>>> {
    let shell = &build.shell;
    let has = |tool| build.has(shell.cmd(tool).ignore_stderr(), "Windows");
    if !(has(GCC)? && has("wine")?) {
        return Ok(None);
    }
    let windows = Target(build, "x86_64-pc-windows-msvc");
    let search = format!("-Lnative={}", system_libraries(build)?.display());
    let cargo = windows.cargo("rustc")?.arg("--crate-type=cdylib,staticlib");
    cargo.args(["--", "-Clinker=rust-lld", &search]).run()?;
    windows.sealed("talus.lib")?;
    let (library, program) = (windows.checked("talus.dll")?, windows.file("scenes.exe")?);
    build.c_with(GCC).args(SOURCES).arg(library).arg("-o").arg(&program).run()?;
    let random = windows.file("bcryptprimitives.dll")?;
    cmd!(shell, "{GCC} -shared tests/determinism/windows/random.c -ladvapi32 -o {random}")
        .quiet()
        .run()?;

    let prefix = format!("WINEPREFIX={}", build.output("wine")?.display());
    // With no debugger to wait for, a crash ends the program. Nor are Mono and Gecko offered.
    let overrides = "WINEDLLOVERRIDES=winedbg.exe,mscoree,mshtml=";
    let wine = ["env", &prefix, "WINEDEBUG=-all", overrides, "wine"];
    let command = wine.into_iter().map(Into::into).chain([program.into()]).collect();
    Ok(Some(Scenes { build, name: "windows", command }))
}

/// MinGW's import libraries, under the names that the linker looks for.
fn system_libraries(build: &Build) -> Result<PathBuf> {
    let shell = &build.shell;
    let folder = shell.create_dir(build.output("platforms")?.join("windows"))?;
    let find = |name: &str| cmd!(shell, "{GCC} -print-file-name=lib{name}.a").read();
    for name in ["kernel32", "ntdll", "userenv", "ws2_32", "dbghelp"] {
        shell.copy_file(find(name)?, folder.join(format!("{name}.lib")))?;
    }
    shell.copy_file(find("ucrt")?, folder.join("msvcrt.lib"))?;
    let (libgcc, source) = (find("gcc")?, Path::new("tests/determinism/windows/runtime.c"));
    cmd!(shell, "{GCC} -O1 -c {source} -o {folder}/runtime.o").quiet().run()?;
    let _inside = shell.push_dir(&folder);
    cmd!(shell, "x86_64-w64-mingw32-ar x {libgcc} _chkstk_ms.o").quiet().run()?;
    cmd!(shell, "x86_64-w64-mingw32-ar rs msvcrt.lib runtime.o _chkstk_ms.o").quiet().run()?;
    Ok(folder)
}
