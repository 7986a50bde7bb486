//! Materials.

use super::args::*;
use super::guard::call;
use crate::error::Status;
use crate::id::MaterialId;
use crate::material::MATERIALS;
use crate::types::MaterialDef;

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_material_def_init(value: *mut MaterialDef, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Creates a material, with one reference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_material_create(
    def: *const MaterialDef,
    material: *mut MaterialId,
) -> Status {
    call(|| {
        let def = record(def, "def", MaterialDef::default())?;
        def.validate()?;
        out(material, "material")?.put(MATERIALS.publish(def)?)
    })
}

/// Reads a material's properties.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_material_get_def(
    material: MaterialId,
    def: *mut MaterialDef,
) -> Status {
    call(|| record_out(def, "def")?.put(*MATERIALS.get(material)?))
}

/// Adds a reference.
#[unsafe(no_mangle)]
pub extern "C" fn talus_material_retain(material: MaterialId) -> Status {
    call(|| MATERIALS.retain(material))
}

/// Drops a reference. With the last the handle goes stale, but colliders keep their material.
#[unsafe(no_mangle)]
pub extern "C" fn talus_material_release(material: MaterialId) -> Status {
    call(|| MATERIALS.release(material))
}
