//! A release's clients, after the upgrade steps of the changelog.
//!
//! A frozen client is never edited. One that a break stops has a copy in
//! `tests/compat/upgrades/VERSION`, whose first line names that break.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Break, changelog};
use crate::build::Build;

pub const UPGRADES: &str = "tests/compat/upgrades";

pub struct Client {
    pub frozen: PathBuf,
    pub upgraded: Option<PathBuf>,
}

impl Client {
    /// The source that must work with today's headers and wrappers.
    pub fn current(&self) -> &Path {
        self.upgraded.as_ref().unwrap_or(&self.frozen)
    }
}

pub fn clients(build: &Build, release: &Path, breaks: &[Break]) -> Result<Vec<Client>> {
    let shell = &build.shell;
    let folder = Path::new(UPGRADES).join(release.file_name().unwrap_or_default());
    let frozen = shell.read_dir(release.join("clients"))?;
    let copies = shell.read_dir(folder).unwrap_or_default();
    for copy in &copies {
        let name = copy.display();
        let has_original = frozen.iter().any(|it| it.file_name() == copy.file_name());
        ensure!(has_original, "{name} is a copy of none of the release's clients");
        ensure!(
            names_its_breaks(&shell.read_file(copy)?, breaks),
            "the first line of {name} must name in backticks the breaks that stop the frozen \
             client, and nothing else"
        );
    }
    let client = |frozen: PathBuf| {
        let upgraded = copies.iter().find(|it| it.file_name() == frozen.file_name()).cloned();
        Client { frozen, upgraded }
    };
    Ok(frozen.into_iter().map(client).collect())
}

/// Otherwise a copy could hide a break that the changelog does not tell of.
fn names_its_breaks(source: &str, breaks: &[Break]) -> bool {
    let names = changelog::names(source.lines().next().unwrap_or_default());
    !names.is_empty() && names.iter().all(|name| breaks.iter().any(|it| it.name == *name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_accepted_only_for_a_break_of_its_release() {
        let accepts = |source| names_its_breaks(source, &[Break::gone("talus_old")]);
        assert!(accepts("// Upgraded for `talus_old`.\nint main(void);"));
        assert!(!accepts("// Upgraded for `talus_old` and `talus_kept`."));
        assert!(!accepts("// Upgraded.\n// `talus_old`"));
    }
}
