//! Where a joint stands on each of its axes.

use super::{JointEnd, Scene};
use crate::id::JointKey;
use crate::math::{Isometry, Rotation, Vector};
use crate::types::*;

/// The two frames of a joint, in the scene.
pub(super) struct Frames(pub [Isometry; 2]);

impl Frames {
    fn offset(&self) -> Vector {
        self.0[0].inverse_transform_point(self.0[1].translation)
    }

    fn turn(&self) -> Rotation {
        let turn = self.0[0].rotation.inverse() * self.0[1].rotation;
        if turn.w < 0.0 { -turn } else { turn }
    }

    /// An axis's value, and the direction in the scene along or about which it grows.
    pub fn measure(&self, axis: JointAxis) -> (f32, Vector) {
        let along = |local: Vector| (local.length(), local.try_normalize().unwrap_or(Vector::Y));
        let (value, direction) = match axis {
            JOINT_AXIS_SWING => {
                let tip = self.turn() * Vector::X;
                let (sine, about) = along(Vector::X.cross(tip));
                (libm::atan2f(sine, tip.x), about)
            }
            JOINT_AXIS_DISTANCE => along(self.offset()),
            JOINT_AXIS_RADIUS => along(self.offset().with_x(0.0)),
            JOINT_AXIS_TURN_X.. => {
                let (turn, at) = (self.turn(), axis as usize - 3);
                (2.0 * libm::atan2f(turn.xyz()[at], turn.w), Vector::AXES[at])
            }
            _ => (self.offset()[axis as usize], Vector::AXES[axis as usize]),
        };
        (value, self.0[0].rotation * direction)
    }
}

impl Scene {
    /// The pose that an end's frame is relative to.
    pub(super) fn end_base(&self, end: &JointEnd) -> Isometry {
        end.body.map_or(Isometry::IDENTITY, |body| self.bodies[body].pose)
    }

    /// An end's frame in the scene.
    pub fn end_pose(&self, end: &JointEnd) -> Isometry {
        self.end_base(end) * end.frame.pose
    }

    pub(super) fn frames(&self, key: JointKey) -> Frames {
        Frames(self.joints[key].spec.ends.map(|end| self.end_pose(&end)))
    }

    pub fn joint_state(&self, key: JointKey) -> JointState {
        let frames = self.frames(key);
        let value = |axis: JointAxis| frames.measure(axis).0;
        let three = |first: JointAxis| Vec3::new(value(first), value(first + 1), value(first + 2));
        let (force, torque) = self.load_on(key, &self.extra_substeps());
        JointState {
            broken: self.joints[key].broken.into(),
            moves: three(JOINT_AXIS_MOVE_X),
            turns: three(JOINT_AXIS_TURN_X),
            swing: value(JOINT_AXIS_SWING),
            distance: value(JOINT_AXIS_DISTANCE),
            radius: value(JOINT_AXIS_RADIUS),
            force: force.into(),
            torque: torque.into(),
            ..JointState::default()
        }
    }
}
