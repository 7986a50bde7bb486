//! `cargo xtask test`: the Rust tests, then what needs a C compiler.

use anyhow::Result;

use crate::build::Build;

pub fn run(build: &Build, filters: &[&str]) -> Result<()> {
    build.cargo("test").args(["--no-fail-fast", "--"]).args(filters).run()?;
    if filters.is_empty() {
        header(build)?;
    }
    Ok(())
}

/// The header is clean in both languages, and they lay out its structs as the library does.
fn header(build: &Build) -> Result<()> {
    let check = ["-fsyntax-only", "bindings/layout_checks.c"];
    build.c().args(check).run()?;
    if build.has(build.cpp(), "the header in C++")? {
        build.cpp().args(check).run()?;
    }
    Ok(())
}
