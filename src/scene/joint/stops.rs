//! Switches the springs that stand for soft limits and least distances on and off.

use std::f32::consts::{PI, TAU};

use rapier3d::dynamics::ImpulseJointHandle;

use super::Scene;
use super::rows::{self, Role};
use crate::id::JointKey;
use crate::math::{Rotation, Vector};
use crate::types::*;

/// A joint that will be this far from a hard stop after the step, in metres, has left it.
const LEAVING: f32 = 1e-3;

impl Scene {
    pub(in crate::scene) fn set_stops(&mut self, dt: f32) {
        for at in (0..self.tended_joints.len()).rev() {
            let key = self.tended_joints.as_slice()[at];
            let movers = self.joints[key].spec.ends.map(|end| self.mover(&end));
            if !movers.into_iter().flatten().any(|root| self.awake.contains(root)) {
                self.tended_joints.remove(key);
                continue;
            }
            for (role, handle) in self.joints[key].rows.clone() {
                if let Role::Stop(axis) = role {
                    self.set_stop(key, axis, handle, dt);
                }
            }
        }
    }

    fn set_stop(&mut self, key: JointKey, axis: JointAxis, handle: ImpulseJointHandle, dt: f32) {
        let (spec, frames) = (&self.joints[key].spec, self.frames(key));
        let (def, (mut value, direction)) = (spec.axes[axis as usize], frames.measure(axis));
        let Some(mut row) = self.solver.world.impulse_joints.get(handle).map(|row| row.data) else {
            return;
        };
        let is_angle = (JOINT_AXIS_TURN_X..=JOINT_AXIS_SWING).contains(&axis);
        if is_angle && axis != JOINT_AXIS_SWING {
            value = (value - def.lower.midpoint(def.upper) + 3.0 * PI) % TAU - PI
                + def.lower.midpoint(def.upper);
        }
        let mut bound = value.clamp(def.lower, def.upper);
        let mut is_on = bound != value || def.lower == def.upper;
        if !rows::is_soft(&def) {
            // A hard stop comes on before it is passed, and stays on while it pushes.
            let speed = |side: usize| {
                let root = self.mover(&spec.ends[side]).map(|root| &self.bodies[root]);
                root.map_or(0.0, |root| root.velocity_at(frames.0[side].translation).dot(direction))
            };
            let impulse: f32 = row.motors.iter().map(|motor| motor.impulse).sum();
            let clearance = value + (speed(1) - speed(0)) * dt - def.lower;
            let pushes = impulse < 0.0 && clearance < LEAVING;
            (bound, is_on) = (def.lower, clearance < 0.0 || pushes || def.lower == def.upper);
        }
        let mut pull = (axis, bound);
        if is_angle {
            // Frames that differ by just the overshoot, about their X axes.
            let aim = Rotation::from_rotation_arc(Vector::X, direction);
            let turns = [aim, aim * Rotation::from_rotation_x(value - bound)];
            let [first, second] = [0, 1].map(|side| {
                let root = self.mover(&spec.ends[side]).map(|root| self.bodies[root].pose.rotation);
                root.unwrap_or_default().inverse() * turns[side]
            });
            (row.local_frame1.rotation, row.local_frame2.rotation) = (first, second);
            pull = (JOINT_AXIS_TURN_X, 0.0);
        }
        if is_on || !row.motor_axes.is_empty() {
            rows::set_stop(&mut row, &def, is_on.then_some(pull));
            if let Some(solved) = self.solver.world.impulse_joints.get_mut(handle, false) {
                solved.data = row;
            }
        }
    }
}
