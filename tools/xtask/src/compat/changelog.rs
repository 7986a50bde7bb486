//! The breaks of a release that `CHANGELOG.md` owns up to.

use anyhow::{Context, Result, ensure};

use super::{Break, CHANGELOG};

/// Fails unless a section for something later than `release` names each break.
pub fn check(changelog: &str, release: &str, breaks: &[Break]) -> Result<()> {
    let named = names(later_than(changelog, release)?);
    let missing = breaks.iter().filter(|it| !named.contains(&it.name.as_str()));
    let lines: Vec<String> = missing.map(|it| format!("  `{}` {}", it.name, it.change)).collect();
    ensure!(
        lines.is_empty(),
        "these names of release {release} are broken, and missing from {CHANGELOG}:\n{}\nUndo \
         each break, or give its name in backticks and its upgrade step under \"Unreleased\".",
        lines.join("\n")
    );
    Ok(())
}

/// The newest section comes first, so these are all that stand above the release's own.
pub fn later_than<'a>(changelog: &'a str, release: &str) -> Result<&'a str> {
    let sections: Vec<usize> = changelog.match_indices("\n## ").map(|(at, _)| at).collect();
    let own =
        sections.iter().find(|&&at| changelog[at..].split_whitespace().nth(1) == Some(release));
    let own = own.with_context(|| format!("{CHANGELOG} has no section `## {release}`"))?;
    Ok(&changelog[sections[0]..*own])
}

/// What stands in backticks. Line by line, so that a code block cannot turn the rest inside out.
pub fn names(text: &str) -> Vec<&str> {
    text.lines().flat_map(|line| line.split('`').skip(1).step_by(2)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOG: &str = "# Changelog\n\nOn `talus_opening`.\n\n\
                       ## Unreleased\n\n```c\ncode();\n```\n\n\
                       - `talus_new` and `TalusDef.mass` are gone, as is talus_plain.\n\n\
                       ## 0.2.0 (2027-01-01)\n\n### Removed\n\n- `talus_middle`\n\n\
                       ## 0.1.0\n\n- `talus_old`\n";

    fn verdict(release: &str, names: &[&str]) -> Result<()> {
        let breaks: Vec<Break> = names.iter().map(|name| Break::gone(name)).collect();
        check(LOG, release, &breaks)
    }

    #[test]
    fn a_break_that_any_later_section_names_is_accepted() {
        verdict("0.1.0", &["talus_new", "TalusDef.mass", "talus_middle"]).unwrap();
        verdict("0.2.0", &["talus_new"]).unwrap();
    }

    #[test]
    fn any_other_is_refused_by_its_name() {
        let too_early = ["talus_middle", "talus_old", "talus_opening"];
        let inexact = ["talus_plain", "talus_ne", "talus_newer", "TalusDef", "TalusDef.size"];
        for name in too_early.into_iter().chain(inexact) {
            let refusal = verdict("0.2.0", &["talus_new", name]).unwrap_err().to_string();
            assert!(refusal.contains(&format!("`{name}` is gone")), "{refusal}");
            assert!(refusal.contains("missing from CHANGELOG.md"), "{refusal}");
            assert!(!refusal.contains("`talus_new`"), "{refusal}");
        }
    }

    #[test]
    fn a_release_needs_a_section() {
        assert!(verdict("0.1", &[]).unwrap_err().to_string().contains("no section `## 0.1`"));
    }
}
