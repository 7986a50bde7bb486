//! Levels, rigid files, material files and collision settings. Paths are UTF-8.

pub mod collision_files;
pub mod levels;
pub mod material_files;
pub mod rigid_files;

use std::ffi::c_char;
use std::path::Path;

use super::args::text;
use crate::error::{Error, Result};

/// Null is `None`. The path may be empty.
pub(super) unsafe fn optional_path<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<Option<&'a Path>> {
    (!pointer.is_null()).then(|| text(pointer, name).map(Path::new)).transpose()
}

pub(super) unsafe fn file_path<'a>(pointer: *const c_char, name: &str) -> Result<&'a Path> {
    match text(pointer, name)? {
        "" => Err(Error::invalid(format!("{name} is empty"))),
        path => Ok(Path::new(path)),
    }
}

/// Other programs would take a GLB named `.gltf` for JSON.
pub(super) unsafe fn glb_path<'a>(pointer: *const c_char) -> Result<&'a Path> {
    let path = file_path(pointer, "path")?;
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gltf")) {
        return Err(Error::invalid(format!("{} would hold a GLB: name it .glb", path.display())));
    }
    Ok(path)
}
