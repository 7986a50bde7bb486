//! Where a joint stands on each of its axes, and what it exerts.

use super::{ChunkHold, JointEnd, Scene};
use crate::dynamics::{JointMemory, measure};
use crate::id::{BodyKey, JointKey};
use crate::math::{Isometry, Vector};
use crate::scene::Rest;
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

    /// Where a joint holds a piece, and the force and torque that it exerts there.
    pub fn joint_load(&self, key: JointKey, piece: BodyKey) -> Option<(ChunkHold, Vector, Vector)> {
        let joint = Some(&self.joints[key]).filter(|joint| !joint.broken)?;
        let side = joint.spec.ends.iter().position(|end| end.body == Some(piece))?;
        let [own, other] = [side, 1 - side].map(|side| joint.spec.ends[side]);
        let (point, JointMemory { force, torque, .. }) =
            (self.end_pose(&own).translation, &joint.memory);
        // One that was made asleep has never pulled, but hangs from its joints all the same.
        if let Some(root) = other.body.map(|body| self.root(body))
            && self.bodies[root].is_dynamic()
            && matches!(self.bodies[root].rest, Rest::Pinned | Rest::Parked)
            && *force == Vector::ZERO
        {
            let body = &self.bodies[root];
            let share = body.mass.mass.min(MAX_MASS) / self.joints_of(root).count().max(1) as f32;
            return Some((
                own.chunk?,
                self.gravity_on(root, body.center_of_mass()) * share,
                Vector::ZERO,
            ));
        }
        let arm = self.end_pose(&joint.spec.ends[1]).translation - point;
        let sign = if side == 1 { 1.0 } else { -1.0 };
        Some((own.chunk?, force * sign, (torque + arm.cross(*force)) * sign))
    }

    pub fn joint_state(&self, key: JointKey) -> JointState {
        let joint = &self.joints[key];
        let [first, second] = joint.spec.ends.map(|end| match end.body {
            Some(body) => self.bodies[body].placement().then(&end.frame.pose),
            None => end.frame,
        });
        let back = first.pose.rotation.inverse();
        let offset = back * (second.position() - first.position()).as_vec3();
        let value = |axis: JointAxis| measure(offset, back * second.pose.rotation, axis);
        let three = |first: JointAxis| Vec3::new(value(first), value(first + 1), value(first + 2));
        JointState {
            broken: joint.broken.into(),
            moves: three(JOINT_AXIS_MOVE_X),
            turns: three(JOINT_AXIS_TURN_X),
            swing: value(JOINT_AXIS_SWING),
            distance: value(JOINT_AXIS_DISTANCE),
            radius: value(JOINT_AXIS_RADIUS),
            angle: value(JOINT_AXIS_ANGLE),
            force: joint.memory.force.into(),
            torque: joint.memory.torque.into(),
            ..JointState::default()
        }
    }
}
