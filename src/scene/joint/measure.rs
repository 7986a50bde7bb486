//! Where a joint stands on each of its axes, and what it exerts.

use super::{ChunkHold, Joint, Scene};
use crate::dynamics::{JointMemory, measure};
use crate::id::{BodyKey, JointKey};
use crate::math::Vector;
use crate::scene::{Bodies, Rest};
use crate::types::*;

/// Where a joint holds a piece, and the force and torque that it exerts there.
pub fn joint_load(
    scene: &Scene,
    key: JointKey,
    piece: BodyKey,
) -> Option<(ChunkHold, Vector, Vector)> {
    let joint = Some(&scene.joints[key]).filter(|joint| !joint.broken)?;
    let side = joint.spec.ends.iter().position(|end| end.body == Some(piece))?;
    let [own, other] = [side, 1 - side].map(|side| joint.spec.ends[side]);
    let (point, JointMemory { force, torque, .. }) =
        (own.pose(&scene.bodies).translation, &joint.memory);
    // One that was made asleep has never pulled, but hangs from its joints all the same.
    if let Some(root) = other.body.map(|body| scene.root(body))
        && scene.bodies[root].is_dynamic()
        && matches!(scene.bodies[root].rest, Rest::Pinned | Rest::Parked)
        && *force == Vector::ZERO
    {
        let body = &scene.bodies[root];
        let share = body.mass.mass.min(MAX_MASS) / scene.joints_of(root).count().max(1) as f32;
        return Some((
            own.chunk?,
            scene.gravity_on(root, body.center_of_mass()) * share,
            Vector::ZERO,
        ));
    }
    let arm = joint.spec.ends[1].pose(&scene.bodies).translation - point;
    let sign = if side == 1 { 1.0 } else { -1.0 };
    Some((own.chunk?, force * sign, (torque + arm.cross(*force)) * sign))
}

impl Joint {
    pub fn state(&self, bodies: &Bodies) -> JointState {
        let [first, second] = self.spec.ends.map(|end| match end.body {
            Some(body) => bodies[body].placement().then(&end.frame.pose),
            None => end.frame,
        });
        let back = first.pose.rotation.inverse();
        let offset = back * (second.position() - first.position()).as_vec3();
        let value = |axis: JointAxis| measure(offset, back * second.pose.rotation, axis);
        let three = |first: JointAxis| Vec3::new(value(first), value(first + 1), value(first + 2));
        JointState {
            broken: self.broken.into(),
            moves: three(JOINT_AXIS_MOVE_X),
            turns: three(JOINT_AXIS_TURN_X),
            swing: value(JOINT_AXIS_SWING),
            distance: value(JOINT_AXIS_DISTANCE),
            radius: value(JOINT_AXIS_RADIUS),
            angle: value(JOINT_AXIS_ANGLE),
            force: self.memory.force.into(),
            torque: self.memory.torque.into(),
            ..JointState::default()
        }
    }
}
