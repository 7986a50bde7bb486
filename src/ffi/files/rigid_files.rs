//! Rigid files: the colliders, mass, collision settings and notify values of one body.

use std::ffi::c_char;

use super::{file_path, glb_path, optional_path};
use crate::error::{Result, Status};
use crate::ffi::args::{self, Nullable, *};
use crate::ffi::guard::{call, read, write};
use crate::files::rigid::{self, Loader};
use crate::files::{Source, disk};
use crate::id::{BodyId, RigidId, ShapeId, WorldId};
use crate::scene::{RIGIDS, Rigid};
use crate::shape::SHAPES;
use crate::types::files::RigidDef;
use crate::world::World;

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_rigid_def_init(value: *mut RigidDef, size: u32) -> Status {
    call(|| init(value, "value", size))
}

unsafe fn checked(def: *const RigidDef) -> Result<RigidDef> {
    let def = optional_record(def, "def")?;
    def.validate().map(|()| def)
}

pub(crate) unsafe fn loader(world: &mut World, def: *const RigidDef) -> Result<Loader<'_>> {
    Ok(Loader { handedness: world.def().handedness, scene: &mut world.scene, def: checked(def)? })
}

unsafe fn load(
    world: &mut World,
    def: *const RigidDef,
    rigid: *mut RigidId,
    work: impl FnOnce(&mut Loader) -> Result<Rigid>,
) -> Result {
    let rigid = out(rigid, "rigid")?;
    rigid.put(RIGIDS.publish(work(&mut loader(world, def)?)?)?)
}

/// Loads a `.gltf` or `.glb` for the `rigid` field of `BodyDef`. The world gives the handedness and
/// gains any channels that the file needs; worlds alike in both may share the result. `def` may be
/// null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_rigid_load(
    world: WorldId,
    path: *const c_char,
    def: Nullable<RigidDef>,
    rigid: *mut RigidId,
) -> Status {
    write(world, |w| {
        load(w, def, rigid, |loader| loader.load(loader.source(file_path(path, "path")?)))
    })
}

/// As `talus_rigid_load`, from a file in memory that holds its own buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_rigid_load_bytes(
    world: WorldId,
    bytes: *const u8,
    length: u64,
    def: Nullable<RigidDef>,
    rigid: *mut RigidId,
) -> Status {
    write(world, |w| {
        let source = Source::Bytes(args::bytes(bytes, length, "bytes")?);
        load(w, def, rigid, |loader| loader.load(source))
    })
}

/// Loads the rigid file of a model. With a null `override_path` that is `NAME.rigid.glb` or
/// `NAME.rigid.gltf` beside it, or else the model's own physics. If the file is missing, empty or
/// broken, the model's glTF meshes give default collision, and the log says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_rigid_load_for_model(
    world: WorldId,
    model_path: *const c_char,
    override_path: Nullable<c_char>,
    def: Nullable<RigidDef>,
    rigid: *mut RigidId,
) -> Status {
    write(world, |w| {
        let model = file_path(model_path, "model_path")?;
        let overriding = optional_path(override_path, "override_path")?;
        load(w, def, rigid, |loader| loader.find(model, overriding))
    })
}

/// Creates default collision from a mesh shape: its hull while a body simulates, and else the mesh.
/// `def` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_rigid_create_default(
    mesh: ShapeId,
    def: Nullable<RigidDef>,
    rigid: *mut RigidId,
) -> Status {
    call(|| {
        let rigid = out(rigid, "rigid")?;
        rigid.put(RIGIDS.publish(rigid::default_collision(SHAPES.get(mesh)?, checked(def)?)?)?)
    })
}

/// Adds a reference.
#[unsafe(no_mangle)]
pub extern "C" fn talus_rigid_retain(rigid: RigidId) -> Status {
    call(|| RIGIDS.retain(rigid))
}

/// Drops a reference. Bodies that use the rigid file keep it.
#[unsafe(no_mangle)]
pub extern "C" fn talus_rigid_release(rigid: RigidId) -> Status {
    call(|| RIGIDS.release(rigid))
}

fn saved(world: &World, body: BodyId) -> Result<Vec<u8>> {
    rigid::save(&world.scene, world.def().handedness, world.scene.bodies.own_body(body)?)
}

/// Saves one body as a rigid file, in a `.glb`, without its pose and velocity. The file is replaced
/// whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_save(
    world: WorldId,
    body: BodyId,
    path: *const c_char,
) -> Status {
    read(world, |w| disk::write(glb_path(path)?, &saved(w, body)?))
}

/// As `talus_body_save`, into a buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_save_bytes(
    world: WorldId,
    body: BodyId,
    buffer: *mut u8,
    capacity: u64,
    length: *mut u64,
) -> Status {
    read(world, |w| put_bytes(&saved(w, body)?, buffer, capacity, length))
}
