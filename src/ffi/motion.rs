//! Moving and pushing bodies.

use super::args::*;
use super::guard::{call, write_scene};
use crate::error::Status;
use crate::id::{BodyId, WorldId};
use crate::scene::{Velocity, push_radially};
use crate::types::{Pose, Position, RadialPush, Vec3};

/// Puts a body somewhere else, with no contacts on the way. It keeps its velocity. A welded body
/// moves within its weld.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_teleport(world: WorldId, body: BodyId, pose: Pose) -> Status {
    write_scene(world, |scene| {
        scene.teleport(scene.bodies.own_body(body)?, scene.place(pose, "pose")?)
    })
}

/// Gives kinematic bodies the poses to reach in the next step, or by the end of the time given to the
/// next advance. They push what is in their way, and then stop. `bodies` and `targets`
/// both have `count` entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_set_targets(
    world: WorldId,
    bodies: *const BodyId,
    count: u32,
    body_stride: u32,
    targets: *const Pose,
    target_stride: u32,
) -> Status {
    write_scene(world, |scene| {
        let keys = array(bodies, count, body_stride, "bodies")?
            .map(|body| scene.bodies.kinematic_body(body))?;
        let targets = array(targets, count, target_stride, "targets")?
            .map(|pose| scene.place(pose, "pose"))?;
        keys.into_iter().zip(targets).for_each(|(key, target)| scene.set_target(key, target));
        Ok(())
    })
}

/// Sets the velocity of the centre of mass (m/s) and the spin (rad/s), and wakes the body unless
/// both are zero. A kinematic body keeps them until it is given others, or a target.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_set_velocity(
    world: WorldId,
    body: BodyId,
    linear: Vec3,
    angular: Vec3,
) -> Status {
    write_scene(world, |scene| {
        let velocity =
            Velocity { linear: linear.checked("linear")?, angular: angular.checked("angular")? };
        scene.set_velocity(scene.bodies.key(body)?, velocity)
    })
}

/// Applies an impulse (N·s) at the centre of mass, at once, and wakes the body.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_apply_impulse(world: WorldId, body: BodyId, impulse: Vec3) -> Status {
    write_scene(world, |scene| {
        scene.apply_impulse(scene.bodies.key(body)?, impulse.checked("impulse")?, None)
    })
}

/// Applies an impulse (N·s) at a point in the world.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_apply_impulse_at(
    world: WorldId,
    body: BodyId,
    impulse: Vec3,
    point: Position,
) -> Status {
    write_scene(world, |scene| {
        let point = scene.local_point(point, "point")?;
        scene.apply_impulse(scene.bodies.key(body)?, impulse.checked("impulse")?, Some(point))
    })
}

/// Applies an angular impulse (N·m·s) about world axes.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_apply_angular_impulse(
    world: WorldId,
    body: BodyId,
    impulse: Vec3,
) -> Status {
    write_scene(world, |scene| {
        scene.apply_angular_impulse(scene.bodies.key(body)?, impulse.checked("impulse")?)
    })
}

/// Applies a force (N) at the centre of mass for the next step, and wakes the body. Before
/// `talus_world_advance`, any force or torque lasts for that frame instead.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_apply_force(world: WorldId, body: BodyId, force: Vec3) -> Status {
    write_scene(world, |scene| {
        scene.apply_force(scene.bodies.key(body)?, force.checked("force")?, None)
    })
}

/// Applies a force (N) at a point in the world for the next step.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_apply_force_at(
    world: WorldId,
    body: BodyId,
    force: Vec3,
    point: Position,
) -> Status {
    write_scene(world, |scene| {
        let point = scene.local_point(point, "point")?;
        scene.apply_force(scene.bodies.key(body)?, force.checked("force")?, Some(point))
    })
}

/// Applies a torque (N·m) about world axes for the next step.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_apply_torque(world: WorldId, body: BodyId, torque: Vec3) -> Status {
    write_scene(world, |scene| {
        scene.apply_torque(scene.bodies.key(body)?, torque.checked("torque")?)
    })
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_radial_push_init(value: *mut RadialPush, size: u32) -> Status {
    call(|| init(value, "value", size))
}

/// Pushes all dynamic bodies near a point away from it, as a blast does, and writes how many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_apply_radial_push(
    world: WorldId,
    push: *const RadialPush,
    count: *mut u32,
) -> Status {
    write_scene(world, |scene| {
        out(count, "count")?
            .put(push_radially(scene, &record(push, "push", RadialPush::default())?)?)
    })
}

/// Wakes a body, and so all that it touches.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_wake(world: WorldId, body: BodyId) -> Status {
    write_scene(world, |scene| scene.bodies.key(body).map(|key| scene.wake(key)))
}

/// Stops a dynamic body. It stays put until something moving touches it or a call wakes it.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_sleep(world: WorldId, body: BodyId) -> Status {
    write_scene(world, |scene| scene.put_to_sleep(scene.bodies.key(body)?))
}
