//! Living beside another physics engine.

use super::args;
use super::fracture::drawing::put_mesh;
use super::guard::{call, read, write, write_scene};
use crate::destruction::take_foreign_hit;
use crate::error::Status;
use crate::fracture::cut::arrays;
use crate::id::{BodyId, DestructibleId, WorldId};
use crate::scene::follow;
use crate::stand_ins::{Present, hulls};
use crate::types::destruction::MAX_CHUNKS;
use crate::types::fracture::{MeshTriangle, MeshVertex};
use crate::types::stand_in::*;
use crate::types::{MAX_STEP, MIN_STEP, Pose, Vec3, check};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_stand_in_def_init(value: *mut StandInDef, size: u32) -> Status {
    call(|| args::init(value, "value", size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_stand_in_change_init(
    value: *mut StandInChange,
    size: u32,
) -> Status {
    call(|| args::init(value, "value", size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_region_init(value: *mut Region, size: u32) -> Status {
    call(|| args::init(value, "value", size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_foreign_hit_init(value: *mut ForeignHit, size: u32) -> Status {
    call(|| args::init(value, "value", size))
}

/// Reads which stand-ins a destructible has. Until they are set, their mode is off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_get_stand_ins(
    world: WorldId,
    destructible: DestructibleId,
    def: *mut StandInDef,
) -> Status {
    read(world, |w| {
        w.destruction.instance(destructible)?;
        args::record_out(def, "def")?.put(w.stand_ins.def(destructible))
    })
}

/// Puts a destructible's pieces in the feed of stand-ins, or takes them out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_set_stand_ins(
    world: WorldId,
    destructible: DestructibleId,
    def: *const StandInDef,
) -> Status {
    write(world, |w| {
        let key = w.destruction.instances.key(destructible)?;
        let def = args::record(def, "def", StandInDef::default())?;
        def.validate().map(|()| w.stand_ins.set_def(key, destructible, def))
    })
}

/// Takes up to `capacity` changes that make the host's stand-ins like the pieces, to be carried out
/// in order. Take them all before you change the world again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_drain_stand_ins(
    world: WorldId,
    changes: *mut StandInChange,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    write(world, |w| {
        let (mut changes, count) =
            (args::records(changes, capacity, stride, "changes")?, args::out(count, "count")?);
        let now = Present { scene: &w.scene, destruction: &w.destruction, fraction: w.fraction() };
        let waiting = w.stand_ins.changes(now);
        let taken = waiting.len().min(changes.len());
        waiting.drain(..taken).enumerate().for_each(|(at, change)| changes.set(at, &change));
        count.put(taken as u32)
    })
}

/// Takes up to `capacity` regions in which solid stand-ins at rest have come, gone or changed, as for
/// a navigation mesh. The rest stay for the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_drain_changed_regions(
    world: WorldId,
    regions: *mut Region,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    write(world, |w| {
        let (mut regions, count) =
            (args::records(regions, capacity, stride, "regions")?, args::out(count, "count")?);
        let taken = (0..regions.len()).zip(std::iter::from_fn(|| w.stand_ins.next_region()));
        count.put(taken.map(|(at, region)| regions.set(at, &region)).count() as u32)
    })
}

/// Takes up to `capacity` regions in which the host should now look for its own engine's colliders, and
/// copy them into the world. They lie round pieces, dynamic bodies and characters. Call it once
/// before each step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_drain_surveys(
    world: WorldId,
    regions: *mut Region,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    write(world, |w| {
        let (regions, count) =
            (args::records(regions, capacity, stride, "regions")?, args::out(count, "count")?);
        let due = w.take_surveys(regions.len());
        regions.fill(&due, count)
    })
}

/// Reads a chunk's convex hulls, in the frame of its stand-in and with its destructible's scale. A
/// triangle's `surface` is the number of its hull. Each hull has vertices of its own, no more than
/// `TALUS_MAX_STAND_IN_POINTS`, and is at least 5 mm thick. Both counts are always written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_get_hulls(
    world: WorldId,
    destructible: DestructibleId,
    chunk: u32,
    vertices: *mut MeshVertex,
    vertex_capacity: u32,
    vertex_stride: u32,
    vertex_count: *mut u32,
    triangles: *mut MeshTriangle,
    triangle_capacity: u32,
    triangle_stride: u32,
    triangle_count: *mut u32,
) -> Status {
    read(world, |w| {
        let asset = &w.destruction.instance(destructible)?.asset;
        let vertices = args::records(vertices, vertex_capacity, vertex_stride, "vertices")?;
        let triangles = args::records(triangles, triangle_capacity, triangle_stride, "triangles")?;
        check::range("chunk", chunk, 0, asset.chunks.len() as u32 - 1)?;
        put_mesh(
            hulls::arrays(asset, chunk),
            (vertices, args::out(vertex_count, "vertex_count")?),
            (triangles, args::out(triangle_count, "triangle_count")?),
        )
    })
}

/// Reads one render mesh for some chunks of the feed of stand-ins, in their stand-ins' frames and with
/// the destructible's scale. It leaves out the cut faces of those that are not yet exposed. Each
/// vertex names one of the chunks. Both counts are always written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_get_exposed_mesh(
    world: WorldId,
    destructible: DestructibleId,
    chunks: *const u32,
    chunk_count: u32,
    chunk_stride: u32,
    vertices: *mut MeshVertex,
    vertex_capacity: u32,
    vertex_stride: u32,
    vertex_count: *mut u32,
    triangles: *mut MeshTriangle,
    triangle_capacity: u32,
    triangle_stride: u32,
    triangle_count: *mut u32,
) -> Status {
    read(world, |w| {
        let asset = &w.destruction.instance(destructible)?.asset;
        let vertices = args::records(vertices, vertex_capacity, vertex_stride, "vertices")?;
        let triangles = args::records(triangles, triangle_capacity, triangle_stride, "triangles")?;
        let chunks = args::array(chunks, chunk_count, chunk_stride, "chunks")?
            .map_at_most(MAX_CHUNKS, Ok)?;
        put_mesh(
            arrays::exposed(asset, &chunks, |chunk| w.stand_ins.is_exposed(destructible, chunk))?,
            (vertices, args::out(vertex_count, "vertex_count")?),
            (triangles, args::out(triangle_count, "triangle_count")?),
        )
    })
}

/// Tells a destructible that another engine's body has hit it or one of its stand-ins. It breaks as
/// for a body of ours, and at once. Give the body `velocity`, which has the speed that was not absorbed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_apply_hit(
    world: WorldId,
    destructible: DestructibleId,
    hit: *const ForeignHit,
    velocity: *mut Vec3,
) -> Status {
    write(world, |w| {
        let (key, velocity) =
            (w.destruction.instances.key(destructible)?, args::out(velocity, "velocity")?);
        let hit = args::record(hit, "hit", ForeignHit::default())?;
        let onward = take_foreign_hit(&mut w.destruction, &mut w.scene, &mut w.events, key, &hit)?;
        velocity.put(onward.into())
    })
}

/// Has copies of another engine's bodies go where those are, in the next `dt` seconds. A kinematic one
/// is given a target. A dynamic one is given a velocity, and so pushes only as hard as its mass lets
/// it. One that is far off is teleported. The arrays both have `count` entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_follow(
    world: WorldId,
    bodies: *const BodyId,
    count: u32,
    body_stride: u32,
    poses: *const Pose,
    pose_stride: u32,
    dt: f32,
) -> Status {
    write_scene(world, |scene| {
        check::between("dt", dt, MIN_STEP, MAX_STEP)?;
        let keys = args::array(bodies, count, body_stride, "bodies")?
            .map(|body| scene.bodies.follower(body))?;
        let poses = args::array(poses, count, pose_stride, "poses")?
            .map(|pose| scene.place(pose, "pose"))?;
        keys.into_iter().zip(poses).for_each(|(key, pose)| follow(scene, key, pose, dt));
        Ok(())
    })
}
