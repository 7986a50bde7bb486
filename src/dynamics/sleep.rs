//! An island sleeps when all its bodies have been slow for a while, and nothing would speed them up.

use super::islands::Islands;
use super::{Constraints, Mover};
use crate::math::Vector;

/// An acceleration counts if it would reach the sleeping speed from rest in this many seconds,
const HORIZON: f32 = 2.0;
/// and has kept its direction for this many. Jitter does not.
const STEADY: f32 = 0.1;
/// For a body with no colliders, in metres.
const LEAST_REACH: f32 = 0.2;

/// After a step that changed its velocity by `change`, damping aside.
#[inline]
pub fn watch(mover: &mut Mover, change: Vector, dt: f32) {
    let (memory, limit) = (&mut mover.memory, mover.tuning.sleep_speed);
    let reach = if mover.reach > 0.0 { mover.reach } else { LEAST_REACH };
    let speed = mover.velocity.length_squared().sqrt() + mover.spin.length_squared().sqrt() * reach;
    memory.slow_for = if speed < limit { (memory.slow_for + dt).max(0.0) } else { 0.0 };
    let (size, along) = (change.length_squared(), change.dot(memory.last_change));
    let least = limit * dt / HORIZON;
    let is_steady = size > least * least
        && along * along.abs() > 0.8 * size * memory.last_change.length_squared();
    memory.accelerating_for = if is_steady { memory.accelerating_for + dt } else { 0.0 };
    memory.last_change = change;
}

pub fn choose_sleepers(movers: &mut [Mover], constraints: &Constraints, islands: &mut Islands) {
    for chassis in constraints.chassis.iter().filter(|chassis| chassis.is_driving) {
        islands.of_mut(chassis.body).stays_awake = true;
    }
    for joint in constraints.joints.iter().filter(|joint| joint.is_driving) {
        islands.of_mut(joint.dynamic_end()).stays_awake = true;
    }
    for (mover, at) in movers.iter().zip(0..).filter(|(mover, _)| mover.is_dynamic) {
        let (memory, island) = (&mover.memory, islands.of_mut(at));
        let is_rested = memory.slow_for > 0.0 && memory.slow_for >= mover.tuning.sleep_after;
        let is_falling = || {
            let pull = mover.gravity * mover.tuning.free_axes().0;
            !island.is_supported && pull != Vector::ZERO && mover.mass.is_finite()
        };
        island.stays_awake |= !is_rested || memory.accelerating_for >= STEADY || is_falling();
    }
    if islands.all.iter().any(|island| !island.stays_awake) {
        for (mover, at) in movers.iter_mut().zip(0..).filter(|(mover, _)| mover.is_dynamic) {
            mover.falls_asleep = !islands.of(at).stays_awake;
        }
    }
}
