//! Fracture at run time.

use crate::error::Status;
use crate::ffi::args;
use crate::ffi::guard::{call, read, write};
use crate::id::{DestructibleId, WorldId};
use crate::types::fracture::ShatterSettings;

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_shatter_settings_init(
    value: *mut ShatterSettings,
    size: u32,
) -> Status {
    call(|| args::init(value, "value", size))
}

/// Reads how a destructible's chunks are cut at run time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_get_shatter_settings(
    world: WorldId,
    destructible: DestructibleId,
    shatter: *mut ShatterSettings,
) -> Status {
    read(world, |w| {
        args::record_out(shatter, "shatter")?
            .put(w.destruction.instance(destructible)?.settings.shatter)
    })
}

/// Sets how a destructible's chunks are cut at run time. New chunks come through
/// `talus_world_drain_chunks` with numbers past the asset's, and `talus_destructible_get_mesh`
/// gives their meshes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_set_shatter_settings(
    world: WorldId,
    destructible: DestructibleId,
    shatter: *const ShatterSettings,
) -> Status {
    write(world, |w| {
        w.destruction.edit(&mut w.scene, destructible, |settings| {
            args::record(shatter, "shatter", settings.shatter).map(|new| settings.shatter = new)
        })
    })
}
