//! Takes the loads that a step found, and breaks the joints that it overloaded.

use super::Scene;
use crate::id::JointKey;
use crate::math::Vector;

#[derive(Clone, Copy)]
pub struct JointBreak {
    pub joint: JointKey,
    pub point: Vector,
    pub force: f32,
    pub torque: f32,
}

impl Scene {
    pub(in crate::scene) fn take_joint_loads(&mut self) {
        self.joint_breaks.clear();
        let mut results = std::mem::take(&mut self.stepper.results.joints);
        for (key, memory) in results.drain(..) {
            let joint = &mut self.joints[key];
            joint.memory = memory;
            let limits = joint.binding.as_ref().map_or([0.0; 2], |binding| binding.strength);
            if limits == [0.0; 2] {
                continue;
            }
            let [force, torque] = [joint.memory.force.length(), joint.memory.torque.length()];
            if [force, torque]
                .into_iter()
                .zip(limits)
                .any(|(load, limit)| limit > 0.0 && load > limit)
            {
                let point = self.end_pose(&self.joints[key].spec.ends[1]).translation;
                self.joint_breaks.push(JointBreak { joint: key, point, force, torque });
            }
        }
        self.stepper.results.joints = results;
        self.joint_breaks.sort_by_key(|broken| broken.joint);
    }

    pub(in crate::scene) fn break_joints(&mut self) {
        for at in 0..self.joint_breaks.len() {
            self.set_broken(self.joint_breaks[at].joint, true);
        }
    }
}
