//! Material files: TOML with the fields of `MaterialDef`.

use std::ffi::c_char;

use super::file_path;
use crate::error::{Result, Status};
use crate::ffi::args::{self, *};
use crate::ffi::guard::call;
use crate::files::{self, Source, disk};
use crate::id::MaterialId;
use crate::material::MATERIALS;

fn load(source: Source, material: Out<MaterialId>) -> Result {
    material.put(MATERIALS.publish(files::material::load(source)?)?)
}

fn saved(material: MaterialId) -> Result<Vec<u8>> {
    Ok(files::material::to_toml(&*MATERIALS.get(material)?).into_bytes())
}

/// Creates a material from a TOML file. A field that the file leaves out has its default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_material_load(
    path: *const c_char,
    material: *mut MaterialId,
) -> Status {
    call(|| load(Source::path(file_path(path, "path")?), out(material, "material")?))
}

/// As `talus_material_load`, from a file in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_material_load_bytes(
    bytes: *const u8,
    length: u64,
    material: *mut MaterialId,
) -> Status {
    call(|| load(Source::Bytes(args::bytes(bytes, length, "bytes")?), out(material, "material")?))
}

/// Saves a material as TOML. The file is replaced whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_material_save(material: MaterialId, path: *const c_char) -> Status {
    call(|| disk::write(file_path(path, "path")?, &saved(material)?))
}

/// As `talus_material_save`, into a buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_material_save_bytes(
    material: MaterialId,
    buffer: *mut u8,
    capacity: u64,
    length: *mut u64,
) -> Status {
    call(|| put_bytes(&saved(material)?, buffer, capacity, length))
}
