//! Finding the settings files in a project's folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

const UNREAL: &str = "DefaultEngine.ini";
pub const UNITY_MATRIX: &str = "DynamicsManager.asset";
pub const UNITY_LAYERS: &str = "TagManager.asset";

/// Takes a project's root, or the folder that holds the files.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let places =
        [("Config", UNREAL), ("ProjectSettings", UNITY_MATRIX), ("ProjectSettings", UNITY_LAYERS)];
    let files: Vec<PathBuf> = (places.into_iter())
        .filter_map(|(inner, name)| {
            find(folder, name).or_else(|| find(&find(folder, inner)?, name))
        })
        .collect();
    if files.is_empty() {
        let folder = folder.display();
        return Err(Error::not_found(format!(
            "{folder} holds neither {UNREAL} nor {UNITY_MATRIX}"
        )));
    }
    Ok(files)
}

/// Without regard to case, as on the systems where projects are made.
pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(name)).filter(|path| path.exists()).or_else(|| {
        let names = fs::read_dir(Path::new(".").join(folder))
            .ok()?
            .flatten()
            .map(|entry| entry.file_name());
        names.filter(|found| found.eq_ignore_ascii_case(name)).min().map(|found| folder.join(found))
    })
}
