//! One of our joints as several of rapier's.
//!
//! Rapier has no soft limits and no least distance. Those are *stops*: springs that are switched on
//! for the steps in which the joint is past a limit.

use rapier3d::dynamics::{GenericJoint, JointAxesMask, JointMotor, MotorModel};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::JointSpec;
use crate::math::{Isometry, Rotation};
use crate::types::*;

/// In 1/s²: so stiff that a substep closes the whole error.
const RIGID: f32 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Role {
    /// Locks, and the hard limits and motors of moves and turns. The swing too, where it fits.
    Main,
    /// The hard limit and the motor of one of the last three axes.
    Coupled(JointAxis),
    Stop(JointAxis),
    Drive,
}

/// `frames` are in the solver's two bodies.
pub(super) fn rows(spec: &JointSpec, frames: [Isometry; 2]) -> SmallVec<[(Role, GenericJoint); 2]> {
    let blank = GenericJoint {
        local_frame1: frames[0],
        local_frame2: frames[1],
        contacts_enabled: spec.def.collide == 1,
        ..GenericJoint::default()
    };
    let mut rows: SmallVec<[(Role, GenericJoint); 2]> = smallvec::smallvec![(Role::Main, blank)];
    for (axis, def) in (0..).zip(&spec.axes) {
        // Limits converge at once only in the joint that holds the locks.
        let main = &rows[0].1;
        let used = main.locked_axes | main.limit_axes | main.motor_axes;
        let fits =
            axis < JOINT_AXIS_SWING || (axis == JOINT_AXIS_SWING && !used.intersects(span(axis)));
        if fits {
            constrain(&mut rows[0].1, axis, def);
        } else if has_hard_limit(axis, def) || def.has_motor() {
            let mut row = blank;
            constrain(&mut row, axis, def);
            rows.push((Role::Coupled(axis), row));
        }
        if is_soft(def) || has_least_distance(axis, def) {
            rows.push((Role::Stop(axis), blank));
        }
    }
    if spec.drive.is_on() {
        let JointDrive { motor_mode, target, stiffness, damping, max_torque: max_force, .. } =
            spec.drive;
        let def = JointAxisDef { motor_mode, stiffness, damping, max_force, ..Default::default() };
        let mut row = blank;
        row.local_frame1.rotation *= Rotation::from(target);
        (JOINT_AXIS_TURN_X..=JOINT_AXIS_TURN_Z).for_each(|axis| constrain(&mut row, axis, &def));
        rows.push((Role::Drive, row));
    }
    rows
}

/// Switches a stop's spring on, toward `target` on `axis`, or off.
pub(super) fn set_stop(row: &mut GenericJoint, def: &JointAxisDef, pull: Option<(JointAxis, f32)>) {
    (row.motor_axes, row.coupled_axes) = (JointAxesMask::empty(), JointAxesMask::empty());
    let Some((axis, target_position)) = pull else {
        row.motors = Default::default();
        return;
    };
    let (motor_mode, stiffness, damping) = match is_soft(def) {
        true => (MOTOR_MODE_FORCE, def.limit_stiffness, def.limit_damping),
        false => (MOTOR_MODE_ACCELERATION, RIGID, 0.0),
    };
    let spring =
        JointAxisDef { motor_mode, stiffness, damping, target_position, ..Default::default() };
    constrain(row, axis, &spring);
}

pub(super) fn is_soft(def: &JointAxisDef) -> bool {
    def.freedom == FREEDOM_LIMITED && def.limit_stiffness > 0.0
}

fn has_least_distance(axis: JointAxis, def: &JointAxisDef) -> bool {
    def.freedom == FREEDOM_LIMITED && axis >= JOINT_AXIS_DISTANCE && def.lower > 0.0
}

/// A rod needs only its stop, which is always on.
fn has_hard_limit(axis: JointAxis, def: &JointAxisDef) -> bool {
    let is_rod = has_least_distance(axis, def) && def.lower == def.upper;
    def.freedom == FREEDOM_LIMITED && !is_soft(def) && !is_rod
}

/// The solver's axes that one of ours is measured over.
fn span(axis: JointAxis) -> JointAxesMask {
    match axis {
        JOINT_AXIS_SWING => JointAxesMask::ANG_Y | JointAxesMask::ANG_Z,
        JOINT_AXIS_DISTANCE => JointAxesMask::LIN_AXES,
        JOINT_AXIS_RADIUS => JointAxesMask::LIN_Y | JointAxesMask::LIN_Z,
        _ => JointAxesMask::from_bits_truncate(1 << axis),
    }
}

fn constrain(row: &mut GenericJoint, axis: JointAxis, def: &JointAxisDef) {
    let (span, is_limited) = (span(axis), has_hard_limit(axis, def));
    let first = span.bits().trailing_zeros() as usize;
    if def.freedom == FREEDOM_LOCKED {
        row.locked_axes |= span;
        return;
    }
    if axis >= JOINT_AXIS_SWING && (is_limited || def.has_motor()) {
        row.coupled_axes |= span;
    }
    if is_limited {
        row.limit_axes |= span;
        // A swing of exactly zero must not count as at its lower limit.
        let lower = if axis == JOINT_AXIS_SWING && def.lower == 0.0 { -1.0 } else { def.lower };
        (row.limits[first].min, row.limits[first].max) = (lower, def.upper);
    }
    if def.has_motor() {
        row.motor_axes |= span;
        row.motors[first] = JointMotor {
            target_vel: def.target_velocity,
            target_pos: def.target_position,
            stiffness: def.stiffness,
            damping: def.damping,
            max_force: if def.max_force > 0.0 { def.max_force } else { f32::MAX },
            impulse: row.motors[first].impulse,
            model: match def.motor_mode {
                MOTOR_MODE_FORCE => MotorModel::ForceBased,
                _ => MotorModel::AccelerationBased,
            },
        };
    }
}
