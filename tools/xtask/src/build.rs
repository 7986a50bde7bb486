//! Building the library, the command and C programs.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

pub const WARNINGS: [&str; 6] = ["-Wall", "-Wextra", "-Wshadow", "-Wundef", "-pedantic", "-Werror"];

/// The variable that tells a program where its shared libraries are.
pub const LIBRARY_PATH: &str = match (cfg!(windows), cfg!(target_os = "macos")) {
    (true, _) => "PATH",
    (_, true) => "DYLD_LIBRARY_PATH",
    _ => "LD_LIBRARY_PATH",
};

pub struct Build {
    /// Runs in the root of the repository.
    pub shell: Shell,
    pub cargo: String,
    /// Where cargo puts what it builds.
    pub folder: PathBuf,
    /// From `TALUS_PREBUILT`: a folder with the libraries and the command, which are then not built.
    prebuilt: Option<PathBuf>,
}

impl Build {
    pub fn new() -> Result<Self> {
        let shell = Shell::new()?;
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
        shell.change_dir(root.context("xtask is not in tools/")?);
        let folder = std::env::current_exe()?.parent().context("xtask is in no folder")?.to_owned();
        let prebuilt = std::env::var_os("TALUS_PREBUILT").map(std::path::absolute).transpose()?;
        Ok(Self { shell, cargo: setting("CARGO", "cargo"), folder, prebuilt })
    }

    /// Always over the whole workspace, so that features, and so what is built, stay the same.
    pub fn cargo(&self, action: &str) -> Cmd<'_> {
        let cargo = &self.cargo;
        cmd!(self.shell, "{cargo} {action} --workspace").quiet()
    }

    pub fn library_and_command(&self) -> Result<()> {
        if self.prebuilt.is_none() {
            self.cargo("build").args(["--lib", "--bin", "talus"]).run()?;
        }
        Ok(())
    }

    pub fn is_prebuilt(&self) -> bool {
        self.prebuilt.is_some()
    }

    /// Where the shared library, the static library and the command are.
    pub fn binaries(&self) -> &Path {
        self.prebuilt.as_ref().unwrap_or(&self.folder)
    }

    pub fn command(&self) -> PathBuf {
        self.binaries().join(format!("talus{EXE_SUFFIX}"))
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}{EXE_SUFFIX}"))
    }

    pub fn library(&self) -> PathBuf {
        self.binaries().join(format!("{DLL_PREFIX}talus{DLL_SUFFIX}"))
    }

    /// A folder for results, beside cargo's own.
    pub fn output(&self, name: &str) -> Result<PathBuf> {
        Ok(self.shell.create_dir(self.folder.with_file_name(name))?)
    }

    /// Fused multiply-add is off so that an example gives the same numbers on every machine.
    pub fn c(&self) -> Cmd<'_> {
        self.c_with(&setting("CC", "cc"))
    }

    pub fn c_with(&self, compiler: &str) -> Cmd<'_> {
        self.compiler(compiler).args(["-std=c99", "-O1", "-g", "-ffp-contract=off"])
    }

    pub fn cpp(&self) -> Cmd<'_> {
        self.compiler(&setting("CXX", "c++")).args(["-std=c++17", "-x", "c++"])
    }

    fn compiler(&self, program: &str) -> Cmd<'_> {
        cmd!(self.shell, "{program} {WARNINGS...} -Iinclude").quiet()
    }

    /// Compiles one of `examples/c` and links it to the shared library.
    pub fn example(&self, name: &str) -> Result<PathBuf> {
        let (program, folder) = (self.program(name), self.binaries().display());
        let link = [format!("-L{folder}"), format!("-Wl,-rpath,{folder}")];
        let compile = self.c().arg(format!("examples/c/{name}.c")).arg("-o").arg(&program);
        compile.args(link).args(["-ltalus", "-lm"]).run().context(COMPILER_ADVICE)?;
        Ok(program)
    }

    /// Whether a tool is installed. A missing one is a skip, but in CI a failure.
    pub fn has(&self, tool: Cmd, what_is_skipped: &str) -> Result<bool> {
        match tool.arg("--version").quiet().ignore_stdout().run() {
            Ok(()) => Ok(true),
            Err(error) => skip(what_is_skipped, &error.to_string()).map(|()| false),
        }
    }
}

/// Says what could not be done on this machine. In CI that is a failure.
pub fn skip(what: &str, why: &str) -> Result<()> {
    ensure!(std::env::var_os("CI").is_none(), "CI may not skip {what}: {why}");
    eprintln!("skipped {what}: {why}");
    Ok(())
}

const COMPILER_ADVICE: &str = "cannot compile the example; set CC to gcc or clang";

fn setting(name: &str, default: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| default.to_owned())
}
