//! Where a joint stands on each of its axes.

use super::{JointEnd, Scene};
use crate::dynamics::measure::Stance;
use crate::id::JointKey;
use crate::math::Isometry;
use crate::types::*;

impl Scene {
    /// The pose that an end's frame is relative to.
    pub(super) fn end_base(&self, end: &JointEnd) -> Isometry {
        end.body.map_or(Isometry::IDENTITY, |body| self.bodies[body].pose)
    }

    /// An end's frame in the scene.
    pub fn end_pose(&self, end: &JointEnd) -> Isometry {
        self.end_base(end) * end.frame.pose
    }

    pub fn joint_state(&self, key: JointKey) -> JointState {
        let joint = &self.joints[key];
        let [first, second] = joint.spec.ends.map(|end| match end.body {
            Some(body) => self.bodies[body].placement().then(&end.frame.pose),
            None => end.frame,
        });
        let back = first.pose.rotation.inverse();
        let offset = back * (second.position() - first.position()).as_vec3();
        let stance = Stance { offset, turn: back * second.pose.rotation };
        let value = |axis: JointAxis| stance.measure(axis).0;
        let three = |first: JointAxis| Vec3::new(value(first), value(first + 1), value(first + 2));
        JointState {
            broken: joint.broken.into(),
            moves: three(JOINT_AXIS_MOVE_X),
            turns: three(JOINT_AXIS_TURN_X),
            swing: value(JOINT_AXIS_SWING),
            distance: value(JOINT_AXIS_DISTANCE),
            radius: value(JOINT_AXIS_RADIUS),
            force: joint.memory.force.into(),
            torque: joint.memory.torque.into(),
            ..JointState::default()
        }
    }
}
