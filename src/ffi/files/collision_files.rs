//! Channels and presets from TOML, Unreal and Unity.

use std::ffi::c_char;

use super::file_path;
use crate::error::Status;
use crate::ffi::args::{self, *};
use crate::ffi::guard::{read, write};
use crate::files::{Source, disk, settings};
use crate::id::WorldId;

/// Lays channels and presets over a world's own: all of them, or none. The path is a TOML file,
/// Unreal's `DefaultEngine.ini`, either of Unity's `DynamicsManager.asset` and `TagManager.asset`
/// with the other beside it, or a project's folder. Warnings go to the log.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_collision_load(world: WorldId, path: *const c_char) -> Status {
    write(world, |w| {
        settings::load_paths(&w.scene.collision, &[file_path(path, "path")?])?.install(&mut w.scene)
    })
}

/// As `talus_collision_load`, from TOML or an Unreal `.ini` in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_collision_load_bytes(
    world: WorldId,
    bytes: *const u8,
    length: u64,
) -> Status {
    write(world, |w| {
        let source = Source::Bytes(args::bytes(bytes, length, "bytes")?);
        settings::load(&w.scene.collision, &[source])?.install(&mut w.scene)
    })
}

/// As `talus_collision_load`, from Unity's two files in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_collision_load_unity_bytes(
    world: WorldId,
    dynamics_manager: *const u8,
    dynamics_manager_length: u64,
    tag_manager: *const u8,
    tag_manager_length: u64,
) -> Status {
    write(world, |w| {
        let matrix = args::bytes(dynamics_manager, dynamics_manager_length, "dynamics_manager")?;
        let layers = args::bytes(tag_manager, tag_manager_length, "tag_manager")?;
        settings::load(&w.scene.collision, &[matrix, layers].map(Source::Bytes))?
            .install(&mut w.scene)
    })
}

/// Saves a world's channels and presets as TOML. The file is replaced whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_collision_save(world: WorldId, path: *const c_char) -> Status {
    read(world, |w| {
        disk::write(file_path(path, "path")?, settings::to_toml(&w.scene.collision).as_bytes())
    })
}

/// As `talus_collision_save`, into a buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_collision_save_bytes(
    world: WorldId,
    buffer: *mut u8,
    capacity: u64,
    length: *mut u64,
) -> Status {
    read(world, |w| {
        put_bytes(settings::to_toml(&w.scene.collision).as_bytes(), buffer, capacity, length)
    })
}
