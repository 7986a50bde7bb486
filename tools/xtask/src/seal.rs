//! Makes a static library fit to link into someone else's program.
//!
//! The archive that cargo leaves defines `sinf`, Rust's runtime and much else. Those would take the
//! place of the host's own, or clash with another Rust library, so each is given a private name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use object::read::archive::ArchiveFile;
use xshell::{Cmd, cmd};

use crate::build::{Build, LIBRARY_PATH};
use crate::symbols::{Symbols, is_windows_import};

const PRIVATE: &str = "talus_private_";

/// Writes `raw` to `sealed` with only names that start with `talus_`.
pub fn static_library(build: &Build, raw: &Path, sealed: &Path) -> Result<()> {
    let shell = &build.shell;
    let bytes = shell.read_binary_file(raw)?;
    let Symbols { defined, lead, .. } = Symbols::of_archive(&bytes)?;
    let renames = defined.iter().filter_map(|symbol| {
        let name = symbol.strip_prefix(lead).unwrap_or(symbol);
        (!name.starts_with("talus_")).then(|| format!("{symbol} {lead}{PRIVATE}{name}\n"))
    });
    let scratch = shell.create_temp_dir()?;
    let [list, objects, imports] = ["list", "objects", "imports"].map(|it| scratch.path().join(it));
    shell.write_file(&list, renames.collect::<String>())?;
    shell.create_dir(sealed.parent().context("the library has no folder")?)?;
    let rename = rust_tool(build, "rust-objcopy")?.arg("--redefine-syms").arg(&list);
    // Embedded bitcode keeps the old names, and some linkers would read them.
    let rename = rename.args(["--remove-section=.llvmbc", "--remove-section=__LLVM,__bitcode"]);
    if raw.extension().is_none_or(|ending| ending != "lib") {
        return Ok(rename.args([raw, sealed]).run()?);
    }
    // Objcopy cannot read Windows' import records, so they go round it.
    shell.write_file(&objects, part_of(&bytes, false)?)?;
    shell.write_file(&imports, part_of(&bytes, true)?)?;
    rename.arg(&objects).run()?;
    let librarian = rust_tool(build, "rust-lld")?.args(["-flavor", "link", "/lib"]);
    Ok(librarian.arg(format!("/out:{}", sealed.display())).args([objects, imports]).run()?)
}

/// An archive, without an index, of either the import records or the rest.
fn part_of(archive: &[u8], imports: bool) -> Result<Vec<u8>> {
    let mut part = object::archive::MAGIC.to_vec();
    for member in ArchiveFile::parse(archive)?.members() {
        let member = member?;
        if is_windows_import(&member) == imports {
            let (name, data) = (member.name(), member.data(archive)?);
            let (name_length, size) = (name.len(), name.len() + data.len());
            let header = format!("#1/{name_length:<13}{0:<12}{0:<6}{0:<6}644     {size:<10}`\n", 0);
            part.extend([header.as_bytes(), name, data, &b"\n"[..size % 2]].concat());
        }
    }
    Ok(part)
}

/// One of the programs that come with rustc, which need its copy of LLVM.
fn rust_tool<'a>(build: &'a Build, name: &str) -> Result<Cmd<'a>> {
    let ask = |what: &str| cmd!(build.shell, "rustc --print {what}").read().map(PathBuf::from);
    let tool = ask("target-libdir")?.with_file_name("bin").join(name);
    let llvm = ask("sysroot")?.join(if cfg!(windows) { "bin" } else { "lib" });
    Ok(build.shell.cmd(tool).env(LIBRARY_PATH, llvm).quiet())
}
