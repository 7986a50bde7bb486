//! Bodies: creating, reading, changing and destroying them.

use super::args::*;
use super::guard::{call, read, write_scene};
use crate::error::{Error, Status};
use crate::id::{BodyId, BodyKey, WorldId};
use crate::scene::readout;
use crate::types::{BodyDef, BodyState, Mobility, Pose};

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_def_init(value: *mut BodyDef, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_state_init(value: *mut BodyState, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Creates a body. Queries see it at once, and it can be pushed before its first step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_create(
    world: WorldId,
    def: *const BodyDef,
    pose: Pose,
    body: *mut BodyId,
) -> Status {
    write_scene(world, |scene| {
        let body = out(body, "body")?;
        let spec = scene.resolve(record(def, "def", BodyDef::default())?, None)?;
        let keys = scene.create_bodies(vec![spec], &[scene.place(pose, "pose")?])?;
        body.put(scene.bodies.handle(keys[0]))
    })
}

/// Creates a body at each pose, or on failure none. There is one def for all, or one for each pose.
/// `bodies` receives `count` handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_create_batch(
    world: WorldId,
    defs: *const BodyDef,
    def_count: u32,
    def_stride: u32,
    poses: *const Pose,
    count: u32,
    pose_stride: u32,
    bodies: *mut BodyId,
    body_stride: u32,
) -> Status {
    write_scene(world, |scene| {
        let mut bodies = array(bodies, count, body_stride, "bodies")?;
        let specs = records(defs, def_count, def_stride, "defs")?.map(scene.resolver())?;
        let placements =
            array(poses, count, pose_stride, "poses")?.map(|pose| scene.place(pose, "pose"))?;
        for (at, key) in scene.create_bodies(specs, &placements)?.into_iter().enumerate() {
            bodies.set(at, &scene.bodies.handle(key));
        }
        Ok(())
    })
}

/// Destroys a body and its colliders. What rested on it wakes, and its children lose their parent.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_destroy(world: WorldId, body: BodyId) -> Status {
    write_scene(world, |scene| scene.bodies.own_body(body).map(|key| scene.destroy_body(key)))
}

/// Destroys all the bodies, or on failure none. One that is listed twice is destroyed once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_destroy_batch(
    world: WorldId,
    bodies: *const BodyId,
    count: u32,
    stride: u32,
) -> Status {
    write_scene(world, |scene| {
        for key in
            array(bodies, count, stride, "bodies")?.map(|body| scene.bodies.own_body(body))?
        {
            if scene.bodies.contains(key) {
                scene.destroy_body(key);
            }
        }
        Ok(())
    })
}

/// Reads all of a body's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_get_def(
    world: WorldId,
    body: BodyId,
    def: *mut BodyDef,
) -> Status {
    read(world, |w| {
        record_out(def, "def")?.put(readout::body_def(&w.scene, w.scene.bodies.key(body)?))
    })
}

/// Changes a body's settings: read them, edit, and pass them back. This also enables, disables,
/// attaches and welds. A change that affects its motion wakes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_set_def(
    world: WorldId,
    body: BodyId,
    def: *const BodyDef,
) -> Status {
    write_scene(world, |scene| {
        let key = scene.bodies.own_body(body)?;
        let spec = scene.resolve(record(def, "def", readout::body_def(scene, key))?, Some(key))?;
        scene.set_spec(key, spec)
    })
}

/// Changes `mobility` alone. Making a body static clears `simulate`.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_set_mobility(
    world: WorldId,
    body: BodyId,
    mobility: Mobility,
) -> Status {
    write_scene(world, |scene| scene.set_mobility(scene.bodies.own_body(body)?, mobility))
}

/// Reads a body's pose, velocity and mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_get_state(
    world: WorldId,
    body: BodyId,
    state: *mut BodyState,
) -> Status {
    read(world, |w| {
        record_out(state, "state")?.put(readout::body_state(&w.scene, w.scene.bodies.key(body)?))
    })
}

/// Finds a body by the `stable_id` in its state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_find(
    world: WorldId,
    stable_id: u64,
    body: *mut BodyId,
) -> Status {
    read(world, |w| {
        let key = BodyKey::from_stable_id(stable_id);
        if !w.scene.bodies.contains(key) {
            return Err(Error::not_found(format!("no body has the id {stable_id}")));
        }
        out(body, "body")?.put(w.scene.bodies.handle(key))
    })
}

/// Lists every body in a world, in an order that is the same on every machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_get_bodies(
    world: WorldId,
    bodies: *mut BodyId,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        let all = &w.scene.bodies;
        let handles: Vec<BodyId> = all.iter().map(|(key, _)| all.handle(key)).collect();
        array(bodies, capacity, stride, "bodies")?.fill(&handles, out(count, "count")?)
    })
}
