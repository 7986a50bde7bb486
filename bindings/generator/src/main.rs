//! Writes the C header, the API description, and the repetitive part of the C# and C++ wrappers.
//!
//! `talus-generator ROOT [--check]`, as run by `cargo xtask generate`.

mod api;
mod c;
mod cpp;
mod csharp;
mod fuzz_table;
mod json;
mod manual;
mod read;
mod rules;
mod signature;
mod source;
#[cfg(test)]
mod tests;
mod text;
mod unreal;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use api::Api;
use source::Sources;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (root, only_check) = match arguments.as_slice() {
        [root] => (Path::new(root), false),
        [root, flag] if flag == "--check" => (Path::new(root), true),
        _ => bail!("usage: talus-generator ROOT [--check]"),
    };
    let mut stale = Vec::new();
    let api = describe(&root.join("src"))?;
    for (name, text) in outputs(&api).into_iter().chain(cpp::outputs(&api)) {
        let path = root.join(name);
        // Git may have checked the file out with Windows line ends.
        if fs::read_to_string(&path).is_ok_and(|old| old.replace("\r\n", "\n") == text) {
            continue;
        }
        if only_check {
            stale.push(name);
        } else {
            fs::create_dir_all(path.parent().context("an output has no folder")?)?;
            fs::write(&path, text).with_context(|| format!("cannot write {name}"))?;
            eprintln!("wrote {name}");
        }
    }
    ensure!(stale.is_empty(), "stale: {}. Run `cargo xtask generate`.", stale.join(", "));
    Ok(())
}

/// Reads the ABI, or lists every rule that it breaks.
fn describe(src: &Path) -> Result<Api> {
    let sources = Sources::read(src)?;
    let (mut items, mut faults) = (Vec::new(), Vec::new());
    for item in read::items(src, &sources)? {
        match item {
            Ok(item) => items.push(item),
            Err(error) => faults.push(format!("{error:#}")),
        }
    }
    let api = manual::arrange(items, &sources);
    faults.extend(rules::faults(&api, &sources));
    ensure!(faults.is_empty(), "the ABI breaks its rules:\n  {}", faults.join("\n  "));
    Ok(api)
}

fn outputs(api: &Api) -> [(&'static str, String); 9] {
    [
        ("include/talus.h", c::header(api)),
        ("bindings/api.json", json::description(api)),
        ("bindings/layout_checks.c", c::layout_checks(api)),
        ("tests/abi/fuzz/functions.g.rs", fuzz_table::functions(api)),
        ("bindings/csharp/Abi.g.cs", csharp::imports(api)),
        ("bindings/csharp/Classes.g.cs", csharp::classes(api)),
        ("bindings/csharp/Types.g.cs", csharp::types(api)),
        ("tests/csharp/LayoutChecks.g.cs", csharp::layout_checks(api)),
        ("unreal/Source/TalusRuntime/Public/TalusGuards.g.h", unreal::guards(api)),
    ]
}
