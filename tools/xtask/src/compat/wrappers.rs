//! What today's C++ and C# wrappers have lost or changed since a release.

use std::path::Path;

use anyhow::Result;

use super::Break;
use super::declarations::{self, Declarations, Language};
use crate::build::Build;

/// Where each wrapper is in a release, and where it is today.
const WRAPPERS: [(Language, &str, &str); 2] = [
    (Language::Cpp, "include/talus", "include/talus"),
    (Language::CSharp, "csharp", "bindings/csharp"),
];

/// It has the C functions under their C names, which `api.json` already covers.
const IMPORTS: &str = "Abi.g.cs";

pub fn breaks(build: &Build, release: &Path) -> Result<Vec<Break>> {
    let mut breaks = Vec::new();
    for (language, frozen, today) in WRAPPERS {
        let old = read(build, &release.join(frozen), language)?;
        breaks.extend(compare(&old, &read(build, Path::new(today), language)?));
    }
    Ok(breaks)
}

fn read(build: &Build, folder: &Path, language: Language) -> Result<Declarations> {
    let ending = if language == Language::Cpp { "hpp" } else { "cs" };
    let mut found = Declarations::new();
    for file in build.shell.read_dir(folder)? {
        if file.extension().is_some_and(|it| it == ending) && !file.ends_with(IMPORTS) {
            declarations::read(&build.shell.read_file(file)?, language, &mut found);
        }
    }
    Ok(found)
}

fn compare(old: &Declarations, new: &Declarations) -> Vec<Break> {
    let is_gone = |name: &str| old.contains_key(name) && !new.contains_key(name);
    let mut breaks = Vec::new();
    for (name, signatures) in old {
        // A type that is gone stands for its members.
        if name.match_indices(['.', ':']).any(|(at, _)| is_gone(&name[..at])) {
            continue;
        }
        let Some(kept) = new.get(name) else {
            breaks.push(Break::gone(name));
            continue;
        };
        if let Some(lost) = signatures.difference(kept).next() {
            breaks.push(Break::new(name, format!("is no longer declared as: {lost}")));
        }
    }
    breaks
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "public enum Mode { Off, On }
                       public class World { public void Step(float dt) { } public void Step() { } }";

    /// The names that break when `from` becomes `to`.
    fn broken(from: &str, to: &str) -> Vec<String> {
        assert!(OLD.contains(from));
        let [old, new] = [OLD, &OLD.replace(from, to)].map(|source| {
            let mut found = Declarations::new();
            declarations::read(source, Language::CSharp, &mut found);
            found
        });
        compare(&old, &new).into_iter().map(|it| it.name).collect()
    }

    #[test]
    fn a_new_body_member_or_overload_breaks_nothing() {
        assert!(broken("Step() { }", "Step() => Step(1); public void Step(int n) { }").is_empty());
        assert!(broken("On }", "On, Auto }").is_empty());
    }

    #[test]
    fn what_is_lost_hidden_or_changed_breaks_under_its_own_name() {
        assert_eq!(broken(", On", ""), ["Mode.On"]);
        assert_eq!(broken("public enum", "internal enum"), ["Mode"]);
        assert_eq!(broken("public void Step() { }", ""), ["World.Step"]);
        assert_eq!(broken("float dt", "double dt"), ["World.Step"]);
    }
}
