//! Channels, presets and the collision settings of bodies.

use std::ffi::c_char;

use super::args::*;
use super::guard::{call, read, write_scene};
use crate::collision::Filter;
use crate::error::{Result, Status};
use crate::id::{BodyId, PresetId, WorldId};
use crate::types::{Bool, Channel, ChannelDef, Collision, check};

unsafe fn filter(collision: *const Collision, base: Collision) -> Result<Filter> {
    let collision = record(collision, "collision", base)?;
    collision.validate()?;
    Ok(collision.into())
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_channel_def_init(value: *mut ChannelDef, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_collision_init(value: *mut Collision, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Defines a channel from 9 to 31, or changes one. Presets and custom settings take a new channel's
/// default response, except the built-in presets that treat all channels alike.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_channel_set(
    world: WorldId,
    channel: Channel,
    name: *const c_char,
    def: *const ChannelDef,
) -> Status {
    write_scene(world, |scene| {
        let current = scene.collision.channel(channel).map(|entry| entry.def).unwrap_or_default();
        let (name, def) = (text(name, "name")?, record(def, "def", current)?);
        scene.edit_collision(|settings| settings.set_channel(channel, name, def))
    })
}

/// Removes a channel that is no preset's or body's object type.
#[unsafe(no_mangle)]
pub extern "C" fn talus_channel_remove(world: WorldId, channel: Channel) -> Status {
    write_scene(world, |scene| scene.edit_collision(|settings| settings.remove_channel(channel)))
}

/// Finds a channel by name, in any case.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_channel_find(
    world: WorldId,
    name: *const c_char,
    channel: *mut Channel,
) -> Status {
    read(world, |w| {
        out(channel, "channel")?.put(w.scene.collision.find_channel(text(name, "name")?)?)
    })
}

/// Reads a channel's settings. One that is not defined gives `TALUS_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_channel_get_def(
    world: WorldId,
    channel: Channel,
    def: *mut ChannelDef,
) -> Status {
    read(world, |w| record_out(def, "def")?.put(w.scene.collision.channel(channel)?.def))
}

/// Reads a channel's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_channel_get_name(
    world: WorldId,
    channel: Channel,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> Status {
    read(world, |w| put_text(&w.scene.collision.channel(channel)?.name, buffer, capacity, length))
}

/// Adds a preset under a new name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_preset_create(
    world: WorldId,
    name: *const c_char,
    collision: *const Collision,
    preset: *mut PresetId,
) -> Status {
    write_scene(world, |scene| {
        let (name, preset) = (text(name, "name")?, out(preset, "preset")?);
        let filter = filter(collision, Collision::default())?;
        let key = scene.collision.add_preset(name, filter)?;
        preset.put(scene.collision.presets.handle(key))
    })
}

/// Deletes a preset. Its users become Custom, and keep its last values.
#[unsafe(no_mangle)]
pub extern "C" fn talus_preset_destroy(world: WorldId, preset: PresetId) -> Status {
    write_scene(world, |scene| {
        let key = scene.collision.named_preset(preset)?;
        scene.edit_collision(|settings| Ok(settings.presets.remove(key))).map(drop)
    })
}

/// Finds a preset by name, in any case. A new world has Custom, NoCollision, BlockAll,
/// BlockAllDynamic, OverlapAll, OverlapAllDynamic, Pawn, Destructible, VehicleWheel, Trigger,
/// Ragdoll and Debris.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_preset_find(
    world: WorldId,
    name: *const c_char,
    preset: *mut PresetId,
) -> Status {
    read(world, |w| {
        let settings = &w.scene.collision;
        out(preset, "preset")?
            .put(settings.presets.handle(settings.find_preset(text(name, "name")?)?))
    })
}

/// Reads a preset's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_preset_get_name(
    world: WorldId,
    preset: PresetId,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> Status {
    read(world, |w| {
        let presets = &w.scene.collision.presets;
        put_text(&presets[presets.key(preset)?].name, buffer, capacity, length)
    })
}

/// Reads a preset's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_preset_get_collision(
    world: WorldId,
    preset: PresetId,
    collision: *mut Collision,
) -> Status {
    read(world, |w| {
        let settings = &w.scene.collision;
        record_out(collision, "collision")?
            .put(settings.presets[settings.named_preset(preset)?].filter.into())
    })
}

/// Changes a preset, and at once all that use it: pairs are filtered again, bodies wake and
/// overlaps end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_preset_set_collision(
    world: WorldId,
    preset: PresetId,
    collision: *const Collision,
) -> Status {
    write_scene(world, |scene| {
        let key = scene.collision.named_preset(preset)?;
        let filter = filter(collision, scene.collision.presets[key].filter.into())?;
        scene.edit_collision(|settings| settings.set_preset(key, filter))
    })
}

/// Lists a world's presets, without Custom.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_get_presets(
    world: WorldId,
    presets: *mut PresetId,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        let settings = &w.scene.collision;
        let handles: Vec<PresetId> =
            settings.presets().map(|(key, _)| settings.presets.handle(key)).collect();
        array(presets, capacity, stride, "presets")?.fill(&handles, out(count, "count")?)
    })
}

/// Reads the collision settings in force on a body, wherever they come from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_get_collision(
    world: WorldId,
    body: BodyId,
    collision: *mut Collision,
) -> Status {
    read(world, |w| {
        record_out(collision, "collision")?
            .put(w.scene.bodies[w.scene.bodies.key(body)?].filter.into())
    })
}

/// Gives a body collision settings of its own, which makes its preset Custom.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_set_collision(
    world: WorldId,
    body: BodyId,
    collision: *const Collision,
) -> Status {
    write_scene(world, |scene| {
        let key = scene.bodies.own_body(body)?;
        scene.set_filter(key, filter(collision, scene.bodies[key].filter.into())?)
    })
}

/// Makes two bodies pass through each other with no contacts or overlaps, or with 0 undoes that.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_set_ignored(
    world: WorldId,
    body: BodyId,
    other: BodyId,
    ignored: Bool,
) -> Status {
    write_scene(world, |scene| {
        check::flag("ignored", ignored)?;
        let other = scene.bodies.key(other).map_err(|error| error.at("other"))?;
        scene.set_ignored(scene.bodies.key(body)?, other, ignored == 1)
    })
}

/// Reads whether two bodies have been told to pass through each other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_get_ignored(
    world: WorldId,
    body: BodyId,
    other: BodyId,
    ignored: *mut Bool,
) -> Status {
    read(world, |w| {
        let other = w.scene.bodies.key(other).map_err(|error| error.at("other"))?;
        out(ignored, "ignored")?.put(w.scene.ignores(w.scene.bodies.key(body)?, other).into())
    })
}
