//! An island sleeps when all its bodies have been slow for a while, and nothing would speed them up.
//!
//! In a heap, a few may still *rattle*: a shard that is jammed, or a limb that dangles in a hollow.

use serde::{Deserialize, Serialize};

use super::islands::Islands;
use super::{Constraints, Memory, Mover};
use crate::math::Vector;

/// An acceleration counts if it would reach the sleeping speed from rest in this many seconds,
const HORIZON: f32 = 2.0;
/// and has kept its direction for this many. Jitter does not.
const STEADY: f32 = 0.1;
/// For a body with no colliders, in metres.
const LEAST_REACH: f32 = 0.2;
/// A body rattles if in this many seconds it goes less far than it would at its sleeping speed.
const RATTLING_TIME: f32 = 3.0;
/// An island of so many bodies is a heap. What rattles may have this share of the energy that the
/// whole would have at sleeping speed.
const HEAP_BODIES: u32 = 32;
const RATTLING_SHARE: f32 = 0.1;

/// A time in which a body has been restless but gone nowhere.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Rattle {
    seconds: f32,
    drift: Vector,
    /// For each kilogram. A pendulum has none at the end of its swing.
    most_energy: f32,
}

#[inline]
fn is_rested(mover: &Mover) -> bool {
    let Memory { slow_for, accelerating_for, .. } = mover.memory;
    slow_for > 0.0 && slow_for >= mover.tuning.sleep_after && accelerating_for < STEADY
}

/// After a step that changed its velocity by `change`, damping aside.
#[inline]
pub fn watch(mover: &mut Mover, change: Vector, dt: f32) {
    let limit = mover.tuning.sleep_speed;
    if limit == 0.0 {
        return mover.memory.rouse();
    }
    let reach = if mover.reach > 0.0 { mover.reach } else { LEAST_REACH };
    let speed = mover.velocity.length_squared().sqrt() + mover.spin.length_squared().sqrt() * reach;
    let memory = &mut mover.memory;
    memory.slow_for = if speed < limit { (memory.slow_for + dt).max(0.0) } else { 0.0 };
    let (size, along) = (change.length_squared(), change.dot(memory.last_change));
    let least = limit * dt / HORIZON;
    let is_steady = size > least * least
        && along * along.abs() > 0.8 * size * memory.last_change.length_squared();
    memory.accelerating_for = if is_steady { memory.accelerating_for + dt } else { 0.0 };
    memory.last_change = change;
    let Rattle { seconds, drift, most_energy } = memory.rattle;
    let (seconds, drift, room) = (seconds + dt, drift + mover.moved, limit * RATTLING_TIME);
    mover.memory.rattle = match is_rested(mover) || drift.length_squared() > room * room {
        true => Rattle::default(),
        // How it first came to a stop does not count.
        false if seconds < RATTLING_TIME / 2.0 => Rattle { seconds, drift, most_energy },
        false => Rattle { seconds, drift, most_energy: most_energy.max(mover.energy()) },
    };
}

pub fn choose_sleepers(movers: &mut [Mover], constraints: &Constraints, islands: &mut Islands) {
    for chassis in constraints.chassis.iter().filter(|chassis| chassis.is_driving) {
        islands.of_mut(chassis.body).stays_awake = true;
    }
    for joint in constraints.joints.iter().filter(|joint| joint.is_driving) {
        islands.of_mut(joint.dynamic_end()).stays_awake = true;
    }
    for (mover, at) in movers.iter().zip(0..).filter(|(mover, _)| mover.is_dynamic) {
        let island = islands.of_mut(at);
        if island.stays_awake {
            continue;
        }
        let rattles = island.bodies >= HEAP_BODIES
            && mover.memory.rattle.seconds >= RATTLING_TIME + mover.tuning.sleep_after;
        if rattles {
            let limit = mover.tuning.sleep_speed;
            island.rattling += mover.mass * mover.memory.rattle.most_energy / (0.5 * limit * limit);
        }
        let is_falling = || {
            let pull = mover.gravity * mover.tuning.free_axes().0;
            !island.is_supported && pull != Vector::ZERO && mover.mass.is_finite()
        };
        island.stays_awake = !(is_rested(mover) || rattles)
            || island.rattling > RATTLING_SHARE * island.mass
            || is_falling();
    }
    if islands.all.iter().any(|island| !island.stays_awake) {
        for (mover, at) in movers.iter_mut().zip(0..).filter(|(mover, _)| mover.is_dynamic) {
            mover.falls_asleep = !islands.of(at).stays_awake;
        }
    }
}
