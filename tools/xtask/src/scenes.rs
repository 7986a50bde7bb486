//! The program in `tests/determinism`, and the hashes that it must print on every platform.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::Cmd;

use crate::build::Build;

pub const SOURCES: [&str; 3] =
    ["tests/determinism/main.c", "tests/determinism/replication.c", "tests/determinism/scenes.c"];
const GOLDEN: &str = "tests/determinism/golden.txt";

/// The program, built for one platform.
pub struct Scenes<'a> {
    pub build: &'a Build,
    pub name: &'a str,
    /// What to run: the program, after any emulator.
    pub command: Vec<OsString>,
}

impl<'a> Scenes<'a> {
    /// For this machine, linked to a shared or a static library.
    pub fn native(build: &'a Build, name: &'a str, library: &Path) -> Result<Self> {
        let program = build.output("scenes")?.join(format!("scenes-{name}"));
        let search = library.parent().map(|folder| format!("-Wl,-rpath,{}", folder.display()));
        let compile = build.c().args(SOURCES).arg(library).args(search);
        compile.args(["-pthread", "-ldl", "-o"]).arg(&program).run()?;
        Ok(Self { build, name, command: vec![program.into()] })
    }

    /// Plays every scene, leaves its messages for others, and returns the hashes.
    pub fn play(&self, threads: u32, flags: &[&str]) -> Result<String> {
        Ok(self.command("play", self, threads)?.args(flags).read()?)
    }

    pub fn check_play(&self, threads: u32, flags: &[&str]) -> Result<()> {
        let what = format!("{} on {threads} threads {}", self.name, flags.join(" "));
        self.compare(what.trim_end(), &self.play(threads, flags)?, |_| true)
    }

    pub fn check_resume(&self, source: &Scenes) -> Result<()> {
        let what = format!("{} from the messages of {}", self.name, source.name);
        let hashes = self.command("resume", source, 1)?.read()?;
        self.compare(&what, &hashes, |line| !line.contains(".answers "))
    }

    /// Asks the program, since it may be on an emulated processor.
    pub fn has_avx2(&self) -> Result<bool> {
        Ok(self.program().arg("avx2").read()? == "yes")
    }

    fn compare(&self, what: &str, found: &str, is_due: fn(&&str) -> bool) -> Result<()> {
        let golden = self.build.shell.read_file(GOLDEN)?;
        let due: Vec<&str> = golden.lines().filter(is_due).collect();
        let found: Vec<&str> = found.lines().collect();
        let wrong: Vec<&str> = found.iter().copied().filter(|line| !due.contains(line)).collect();
        ensure!(
            found == due,
            "{what} does not match {GOLDEN}:\n{}\nIf the simulation was changed on purpose, run \
             `cargo xtask golden`.",
            wrong.join("\n")
        );
        println!("hashes: {what} ... ok");
        Ok(())
    }

    fn command(&self, action: &str, source: &Scenes, threads: u32) -> Result<Cmd<'a>> {
        Ok(self.program().arg(action).arg(source.messages()?).arg(threads.to_string()))
    }

    fn program(&self) -> Cmd<'a> {
        let program = self.build.shell.cmd(&self.command[0]).args(&self.command[1..]).quiet();
        // Cargo's search path would put its own library in the place of a prebuilt one.
        program.env_remove("LD_LIBRARY_PATH")
    }

    fn messages(&self) -> Result<PathBuf> {
        Ok(self.build.shell.create_dir(self.build.output("scenes")?.join(self.name))?)
    }
}

/// `cargo xtask golden`
pub fn rewrite_golden(build: &Build) -> Result<()> {
    build.library_and_command()?;
    let hashes = Scenes::native(build, "shared", &build.library())?.play(1, &[])?;
    build.shell.write_file(GOLDEN, hashes + "\n")?;
    println!("wrote {GOLDEN}");
    Ok(())
}
