//! Skeletons: ragdoll files, shared between ragdolls.

use std::ffi::c_char;

use crate::error::{Result, Status};
use crate::ffi::args::{self, Nullable, *};
use crate::ffi::files::{file_path, optional_path, rigid_files};
use crate::ffi::guard::{call, read, write};
use crate::files::rigid::Loader;
use crate::files::{Source, ragdoll};
use crate::id::{BodyId, Handle, SkeletonId, WorldId};
use crate::ragdoll::{Bone, SKELETONS, Skeleton};
use crate::types::Vec3;
use crate::types::ragdoll::{MAX_SKELETON_BONES, SkeletonBone};
use crate::world::World;

unsafe fn load(
    world: &mut World,
    skeleton: *mut SkeletonId,
    work: impl FnOnce(&mut Loader) -> Result<Skeleton>,
) -> Result {
    let skeleton = out(skeleton, "skeleton")?;
    skeleton.put(SKELETONS.publish(work(&mut rigid_files::loader(world, std::ptr::null())?)?)?)
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_skeleton_bone_init(value: *mut SkeletonBone, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Creates a skeleton from copies of bodies that stand in the rest pose, and of the joints between
/// them. The world's space is the model's, and the world may then be destroyed. `bones` and
/// `bodies` both have `count` entries: parents come first, and a bone with no body has a null
/// handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_skeleton_create(
    world: WorldId,
    bones: *const SkeletonBone,
    count: u32,
    bone_stride: u32,
    bodies: *const BodyId,
    body_stride: u32,
    skeleton: *mut SkeletonId,
) -> Status {
    read(world, |w| {
        let skeleton = out(skeleton, "skeleton")?;
        let bones =
            records(bones, count, bone_stride, "bones")?.map_at_most(MAX_SKELETON_BONES, Ok)?;
        let bodies = array(bodies, count, body_stride, "bodies")?
            .map(|body| (!body.is_null()).then(|| w.scene.bodies.own_body(body)).transpose())?;
        skeleton.put(SKELETONS.publish(ragdoll::capture(&w.scene, &bones, &bodies)?)?)
    })
}

/// Generates a skeleton from a skinned mesh that faces +Z, as `talus ragdoll` does from a file.
/// Parents come first in `bones`. `names` has a line for each bone, by which knees, elbows and the
/// trunk are known. `vertices` are in the model's space, and `vertex_bones` gives the bone that
/// moves each the most.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_skeleton_generate(
    world: WorldId,
    bones: *const SkeletonBone,
    bone_count: u32,
    bone_stride: u32,
    names: *const c_char,
    vertices: *const Vec3,
    vertex_count: u32,
    vertex_stride: u32,
    vertex_bones: *const u32,
    vertex_bone_stride: u32,
    skeleton: *mut SkeletonId,
) -> Status {
    write(world, |w| {
        let bones = records(bones, bone_count, bone_stride, "bones")?.map(Ok)?;
        let points = array(vertices, vertex_count, vertex_stride, "vertices")?.map(Ok)?;
        let movers = array(vertex_bones, vertex_count, vertex_bone_stride, "vertex_bones")?;
        let vertices = Vec::from_iter(points.into_iter().zip(movers.map(Ok)?));
        let hand = w.def().handedness;
        let file = ragdoll::generate_from_mesh(&bones, text(names, "names")?, &vertices, hand)?;
        load(w, skeleton, |loader| ragdoll::load(loader, Source::Bytes(&file)))
    })
}

/// Loads a ragdoll file: a glTF whose first skin has motions and joints on its bones. The world
/// gives the handedness and gains any channels that the file needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_skeleton_load(
    world: WorldId,
    path: *const c_char,
    skeleton: *mut SkeletonId,
) -> Status {
    write(world, |w| {
        load(w, skeleton, |loader| ragdoll::load(loader, Source::path(file_path(path, "path")?)))
    })
}

/// As `talus_skeleton_load`, from a file in memory that holds its own buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_skeleton_load_bytes(
    world: WorldId,
    bytes: *const u8,
    length: u64,
    skeleton: *mut SkeletonId,
) -> Status {
    write(world, |w| {
        let source = Source::Bytes(args::bytes(bytes, length, "bytes")?);
        load(w, skeleton, |loader| ragdoll::load(loader, source))
    })
}

/// Loads the ragdoll file of a model. With a null `override_path` that is `NAME.ragdoll.glb` or
/// `NAME.ragdoll.gltf` beside it, or else the model's own physics. If the file is missing, empty or
/// broken, one is generated from the model's skinned mesh, and the log says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_skeleton_load_for_model(
    world: WorldId,
    model_path: *const c_char,
    override_path: Nullable<c_char>,
    skeleton: *mut SkeletonId,
) -> Status {
    write(world, |w| {
        let model = file_path(model_path, "model_path")?;
        let overriding = optional_path(override_path, "override_path")?;
        load(w, skeleton, |loader| ragdoll::find(loader, model, overriding))
    })
}

/// Lists a skeleton's bones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_skeleton_get_bones(
    skeleton: SkeletonId,
    bones: *mut SkeletonBone,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    call(|| {
        let all = Vec::from_iter(SKELETONS.get(skeleton)?.bones.iter().map(Bone::info));
        records(bones, capacity, stride, "bones")?.fill(&all, out(count, "count")?)
    })
}

/// Reads a bone's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_skeleton_get_bone_name(
    skeleton: SkeletonId,
    bone: u32,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> Status {
    call(|| put_text(&SKELETONS.get(skeleton)?.bone(bone)?.name, buffer, capacity, length))
}

/// Adds a reference.
#[unsafe(no_mangle)]
pub extern "C" fn talus_skeleton_retain(skeleton: SkeletonId) -> Status {
    call(|| SKELETONS.retain(skeleton))
}

/// Drops a reference. Ragdolls that use the skeleton keep it.
#[unsafe(no_mangle)]
pub extern "C" fn talus_skeleton_release(skeleton: SkeletonId) -> Status {
    call(|| SKELETONS.release(skeleton))
}
