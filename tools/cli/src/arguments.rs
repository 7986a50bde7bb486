//! Parsers for the values that several commands take.

use std::path::{Path, PathBuf};

/// A day of simulation.
const MOST_SECONDS: f64 = 86_400.0;

pub fn positive(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0);
    number.ok_or_else(|| "give a number above 0".to_owned())
}

pub fn seconds(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (0.0..=MOST_SECONDS).contains(number));
    number.ok_or_else(|| format!("give a number of seconds from 0 to {MOST_SECONDS}"))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// A file to write, checked now so that long work is not lost to a mistyped name.
pub fn output_path(text: &str, extensions: &[&str]) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    if !extensions.iter().any(|extension| has_extension(&path, extension)) {
        return Err(format!("the name must end in .{}", extensions.join(" or .")));
    }
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() && !folder.is_dir() => {
            Err(format!("there is no folder {}", folder.display()))
        }
        _ if path.is_dir() => Err("that is a folder".to_owned()),
        _ => Ok(path),
    }
}

pub fn glb_path(text: &str) -> Result<PathBuf, String> {
    output_path(text, &["glb"])
}
