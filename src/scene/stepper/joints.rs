//! The joints that take part in a step.

use super::Awake;
use crate::dynamics::{self, GROUND};
use crate::id::JointKey;
use crate::math::{Isometry, Vector};
use crate::scene::Scene;

#[derive(Default)]
pub struct JointSet {
    pub keys: Vec<JointKey>,
}

impl JointSet {
    /// Takes in the joints of the body at a place, and wakes their other ends.
    pub fn follow(&mut self, scene: &Scene, awake: &mut Awake, place: usize) {
        let (root, mover) = (awake.entries[place].key, &awake.movers[place]);
        if scene.joints.is_empty() || !(mover.is_dynamic || mover.is_moving()) {
            return;
        }
        for key in scene.joints_of(root) {
            let Some(binding) = &scene.joints[key].binding else { continue };
            for other in binding.roots.into_iter().flatten().filter(|&other| other != root) {
                awake.wake(scene, other.slot);
            }
            if binding.owner == root {
                self.keys.push(key);
            }
        }
    }

    pub fn add_rows<'a>(
        &self,
        scene: &'a Scene,
        awake: &Awake,
        rows: &mut Vec<dynamics::Joint<'a>>,
    ) {
        let row = |&key: &JointKey| {
            let joint = &scene.joints[key];
            let binding = joint.binding.as_ref().expect("only bound joints are followed");
            let end = |side: usize| {
                let (root, frame) = (binding.roots[side], &binding.frames[side]);
                let place = root.map_or(GROUND, |root| awake.place(root.slot));
                if place != GROUND {
                    let arm = frame.pose.translation - awake.entries[place as usize].center;
                    return (
                        place,
                        awake.motions[place as usize].center,
                        Isometry::from_parts(arm, frame.pose.rotation),
                    );
                }
                // The ground's centre may as well be at the frame.
                let frame =
                    root.map_or(*frame, |root| scene.bodies[root].placement().then(&frame.pose));
                (GROUND, frame.position(), Isometry::from_parts(Vector::ZERO, frame.pose.rotation))
            };
            let (first, second) = (end(0), end(1));
            dynamics::Joint {
                bodies: [first.0, second.0],
                frames: [first.2, second.2],
                apart: (second.1 - first.1).as_vec3(),
                plan: &joint.plan,
                memory: joint.memory.clone(),
                is_driving: false,
                work: 0.0,
            }
        };
        rows.extend(self.keys.iter().map(row));
    }
}
