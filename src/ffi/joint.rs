//! Joints.

use super::args::*;
use super::guard::{call, read, write_scene};
use crate::error::Status;
use crate::id::{BodyId, JointId, WorldId};
use crate::types::{JointAxis, JointAxisDef, JointDef, JointDrive, JointState};

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_joint_def_init(value: *mut JointDef, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_joint_axis_def_init(value: *mut JointAxisDef, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_joint_drive_init(value: *mut JointDrive, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_joint_state_init(value: *mut JointState, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Joins two bodies, or a body and the world. On a piece of a destructible it holds the chunk
/// nearest to its frame, and follows that through splits. It goes when either end does, and holds
/// nothing while either is disabled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_joint_create(
    world: WorldId,
    def: *const JointDef,
    joint: *mut JointId,
) -> Status {
    write_scene(world, |scene| {
        let joint = out(joint, "joint")?;
        let spec = scene.resolve_joint(record(def, "def", JointDef::default())?)?;
        let key = scene.create_joint(spec)?;
        joint.put(scene.joints.handle(key))
    })
}

/// Destroys a joint, and wakes its ends.
#[unsafe(no_mangle)]
pub extern "C" fn talus_joint_destroy(world: WorldId, joint: JointId) -> Status {
    write_scene(world, |scene| scene.joints.key(joint).map(|key| scene.destroy_joint(key)))
}

/// Reads a joint's settings. After a split, its ends and frames are those of the pieces that it now
/// holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_joint_get_def(
    world: WorldId,
    joint: JointId,
    def: *mut JointDef,
) -> Status {
    read(world, |w| record_out(def, "def")?.put(w.scene.joint_def(w.scene.joints.key(joint)?)))
}

/// Changes a joint's settings, all but its bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_joint_set_def(
    world: WorldId,
    joint: JointId,
    def: *const JointDef,
) -> Status {
    write_scene(world, |scene| {
        let key = scene.joints.key(joint)?;
        scene.set_joint_def(key, record(def, "def", scene.joint_def(key))?)
    })
}

/// Reads the limits and the motor of one axis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_joint_get_axis(
    world: WorldId,
    joint: JointId,
    axis: JointAxis,
    def: *mut JointAxisDef,
) -> Status {
    read(world, |w| {
        record_out(def, "def")?.put(w.scene.joint_axis(w.scene.joints.key(joint)?, axis)?)
    })
}

/// Sets the limits and the motor of one axis. A change wakes the joint's ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_joint_set_axis(
    world: WorldId,
    joint: JointId,
    axis: JointAxis,
    def: *const JointAxisDef,
) -> Status {
    write_scene(world, |scene| {
        let key = scene.joints.key(joint)?;
        scene.set_joint_axis(key, axis, record(def, "def", scene.joint_axis(key, axis)?)?)
    })
}

/// Reads a joint's drive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_joint_get_drive(
    world: WorldId,
    joint: JointId,
    drive: *mut JointDrive,
) -> Status {
    read(world, |w| {
        record_out(drive, "drive")?.put(w.scene.joints[w.scene.joints.key(joint)?].spec.drive)
    })
}

/// Sets a joint's drive. A change wakes the joint's ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_joint_set_drive(
    world: WorldId,
    joint: JointId,
    drive: *const JointDrive,
) -> Status {
    write_scene(world, |scene| {
        let key = scene.joints.key(joint)?;
        scene.set_joint_drive(key, record(drive, "drive", scene.joints[key].spec.drive)?)
    })
}

/// Reads where a joint stands, and the force and torque on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_joint_get_state(
    world: WorldId,
    joint: JointId,
    state: *mut JointState,
) -> Status {
    read(world, |w| {
        record_out(state, "state")?
            .put(w.scene.joints[w.scene.joints.key(joint)?].state(&w.scene.bodies))
    })
}

/// Makes a broken joint hold again.
#[unsafe(no_mangle)]
pub extern "C" fn talus_joint_repair(world: WorldId, joint: JointId) -> Status {
    write_scene(world, |scene| scene.joints.key(joint).map(|key| scene.set_broken(key, false)))
}

/// Lists the joints on a body, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_get_joints(
    world: WorldId,
    body: BodyId,
    joints: *mut JointId,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        let keys = &w.scene.bodies[w.scene.bodies.key(body)?].joints;
        let handles: Vec<JointId> = keys.iter().map(|&key| w.scene.joints.handle(key)).collect();
        array(joints, capacity, stride, "joints")?.fill(&handles, out(count, "count")?)
    })
}
