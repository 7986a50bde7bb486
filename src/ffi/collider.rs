//! Colliders: several shapes on one body.

use super::args::*;
use super::guard::{call, read, write_scene};
use crate::error::Status;
use crate::id::{BodyId, ColliderId, MaterialId, WorldId};
use crate::material::MATERIALS;
use crate::types::{ColliderDef, Vec3, check_surface_velocity};

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_collider_def_init(value: *mut ColliderDef, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Adds a shape to a body, whose mass is then worked out again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_collider_create(
    world: WorldId,
    body: BodyId,
    def: *const ColliderDef,
    collider: *mut ColliderId,
) -> Status {
    write_scene(world, |scene| {
        let collider = out(collider, "collider")?;
        let spec = scene.resolve_collider(&record(def, "def", ColliderDef::default())?)?;
        let key = scene.add_collider(scene.bodies.own_body(body)?, spec)?;
        collider.put(scene.colliders.handle(key))
    })
}

/// Takes a shape off its body. The shape indices of later colliders go down by one.
#[unsafe(no_mangle)]
pub extern "C" fn talus_collider_destroy(world: WorldId, collider: ColliderId) -> Status {
    write_scene(world, |scene| {
        let key = scene.colliders.key(collider)?;
        scene.bodies.check_not_a_piece(scene.colliders[key].body)?;
        scene.remove_collider(key);
        Ok(())
    })
}

/// Gives one collider a material, over its body's and its rigid file's. Null takes that back.
#[unsafe(no_mangle)]
pub extern "C" fn talus_collider_set_material(
    world: WorldId,
    collider: ColliderId,
    material: MaterialId,
) -> Status {
    write_scene(world, |scene| {
        let key = scene.colliders.key(collider)?;
        scene.bodies.check_not_a_piece(scene.colliders[key].body)?;
        scene.apply_material(key, MATERIALS.optional(material)?);
        Ok(())
    })
}

/// Makes a collider a conveyor, or stops it. The velocity is in m/s, in its body's frame.
#[unsafe(no_mangle)]
pub extern "C" fn talus_collider_set_surface_velocity(
    world: WorldId,
    collider: ColliderId,
    velocity: Vec3,
) -> Status {
    write_scene(world, |scene| {
        let key = scene.colliders.key(collider)?;
        scene.bodies.check_not_a_piece(scene.colliders[key].body)?;
        check_surface_velocity("velocity", velocity)?;
        scene.set_surface_velocity(key, velocity.into());
        Ok(())
    })
}

/// Reads what a collider was made from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_collider_get_def(
    world: WorldId,
    collider: ColliderId,
    def: *mut ColliderDef,
) -> Status {
    read(world, |w| {
        record_out(def, "def")?.put(w.scene.collider_def(w.scene.colliders.key(collider)?))
    })
}

/// Lists a body's colliders by shape index: its def's shape, its rigid file's, and then those
/// added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_get_colliders(
    world: WorldId,
    body: BodyId,
    colliders: *mut ColliderId,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        let keys = &w.scene.bodies[w.scene.bodies.key(body)?].colliders;
        let handles: Vec<ColliderId> =
            keys.iter().map(|&key| w.scene.colliders.handle(key)).collect();
        array(colliders, capacity, stride, "colliders")?.fill(&handles, out(count, "count")?)
    })
}
