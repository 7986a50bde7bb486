//! Water.

use super::args;
use super::guard::{call, query, read, write_scene};
use crate::error::Status;
use crate::id::{WaterId, WorldId};
use crate::scene::waters;
use crate::types::Position;
use crate::types::water::*;
use crate::water::Waves;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_water_def_init(value: *mut WaterDef, size: u32) -> Status {
    call(|| args::init(value, "value", size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_water_sample_init(value: *mut WaterSample, size: u32) -> Status {
    call(|| args::init(value, "value", size))
}

/// Creates a body of water. Waters may meet and overlap, as along a river.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_water_create(
    world: WorldId,
    def: *const WaterDef,
    water: *mut WaterId,
) -> Status {
    write_scene(world, |scene| {
        let water = args::out(water, "water")?;
        let key = waters::create(scene, args::record(def, "def", WaterDef::default())?)?;
        water.put(scene.waters.all.handle(key))
    })
}

/// Destroys a water, and wakes what was in it.
#[unsafe(no_mangle)]
pub extern "C" fn talus_water_destroy(world: WorldId, water: WaterId) -> Status {
    write_scene(world, |scene| {
        waters::destroy(scene, scene.waters.all.key(water)?);
        Ok(())
    })
}

/// Lists a world's waters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_get_waters(
    world: WorldId,
    waters: *mut WaterId,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        args::array(waters, capacity, stride, "waters")?
            .fill(&w.scene.waters.all.handles(), args::out(count, "count")?)
    })
}

/// Reads a water's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_water_get_def(
    world: WorldId,
    water: WaterId,
    def: *mut WaterDef,
) -> Status {
    read(world, |w| {
        let all = &w.scene.waters.all;
        args::record_out(def, "def")?.put(all[all.key(water)?].def)
    })
}

/// Moves or changes a water, as for a tide, and wakes what is in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_water_set_def(
    world: WorldId,
    water: WaterId,
    def: *const WaterDef,
) -> Status {
    write_scene(world, |scene| {
        let key = scene.waters.all.key(water)?;
        waters::set(scene, key, args::record(def, "def", scene.waters.all[key].def)?)
    })
}

/// Lays a grid of heights in metres over the surface, a row at a time. With none it is flat again.
/// On a box, a row goes from -X to +X, and the rows from -Z to +Z. On a sphere, a row goes round Y
/// from -Z through -X, and the rows from +Y to -Y. The grid's edges are on the water's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_water_set_waves(
    world: WorldId,
    water: WaterId,
    heights: *const f32,
    count: u32,
    stride: u32,
    columns: u32,
) -> Status {
    write_scene(world, |scene| {
        let key = scene.waters.all.key(water)?;
        let heights =
            args::array(heights, count, stride, "heights")?.map_at_most(MAX_WAVE_HEIGHTS, Ok)?;
        waters::set_waves(scene, key, Waves::new(heights, columns as usize)?);
        Ok(())
    })
}

/// Finds the water at a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_sample_water(
    world: WorldId,
    point: Position,
    sample: *mut WaterSample,
) -> Status {
    query(world, |w| {
        let point = w.scene.local_point(point, "point")?;
        args::record_out(sample, "sample")?.put(w.scene.waters.sample(point.as_dvec3()))
    })
}
