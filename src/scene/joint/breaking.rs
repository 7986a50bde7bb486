//! Takes the loads that a step found, and notes the joints that it overloaded.

use super::Joints;
use crate::dynamics::JointMemory;
use crate::id::JointKey;
use crate::math::Vector;
use crate::scene::Bodies;

#[derive(Clone, Copy)]
pub struct JointBreak {
    pub joint: JointKey,
    pub point: Vector,
    pub force: f32,
    pub torque: f32,
}

impl Joints {
    pub(in crate::scene) fn take_loads(
        &mut self,
        bodies: &Bodies,
        results: &mut Vec<(JointKey, JointMemory)>,
        breaks: &mut Vec<JointBreak>,
    ) {
        breaks.clear();
        for (key, memory) in results.drain(..) {
            let joint = &mut self[key];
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
                let point = joint.spec.ends[1].pose(bodies).translation;
                breaks.push(JointBreak { joint: key, point, force, torque });
            }
        }
        breaks.sort_by_key(|broken| broken.joint);
    }
}
