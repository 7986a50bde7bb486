//! The joints that take part in a step.

use super::Awake;
use crate::dynamics::{self, GROUND, JointMemory};
use crate::id::JointKey;
use crate::math::{Isometry, Vector};
use crate::scene::{Joint, Scene};

/// How many joints ahead the cache is asked for.
const LOOK_AHEAD: usize = 8;
/// With no more joints than this for each awake body, it is quicker to look at them all.
const FEW_JOINTS: usize = 4;

#[derive(Default)]
pub struct JointSet {
    /// With repeats.
    keys: Vec<JointKey>,
    /// The bodies before this place have had their joints taken in.
    pub followed: usize,
}

impl JointSet {
    /// Takes in the joints of the bodies that have not been followed, and wakes their other ends.
    pub fn follow(&mut self, scene: &Scene, awake: &mut Awake) {
        let places = std::mem::replace(&mut self.followed, awake.movers.len())..self.followed;
        let drives = |awake: &Awake, place: usize| {
            awake.entries[place].is_dynamic || awake.movers[place].is_moving()
        };
        if scene.joints.slots() as usize <= FEW_JOINTS * places.len() {
            for (key, joint) in scene.joints.iter() {
                let roots = joint.binding.as_ref().map_or([None; 2], |binding| binding.roots);
                let mut ends = roots.into_iter().flatten().map(|it| awake.place(it.slot) as usize);
                if ends.any(|place| places.contains(&place) && drives(awake, place)) {
                    self.take_in(scene, awake, key);
                }
            }
            return;
        }
        for place in places.filter(|&place| place != GROUND as usize) {
            if drives(awake, place) {
                for key in scene.joints_of(awake.entries[place].key) {
                    self.take_in(scene, awake, key);
                }
            }
        }
    }

    #[inline]
    fn take_in(&mut self, scene: &Scene, awake: &mut Awake, key: JointKey) {
        if let Some(binding) = &scene.joints[key].binding {
            binding.roots.into_iter().flatten().for_each(|root| awake.wake(scene, root.slot));
            self.keys.push(key);
        }
    }

    /// Each row works on its entry in `memories`.
    pub fn add_rows<'a>(
        mut self,
        scene: &'a Scene,
        awake: &Awake,
        memories: &'a mut Vec<(JointKey, JointMemory)>,
        rows: &mut Vec<dynamics::Joint<'a>>,
    ) {
        // Ragdolls that were made alike then have one layout, in whatever order they woke.
        self.keys.sort_by_key(|key| key.slot);
        self.keys.dedup();
        memories.extend(self.keys.iter().enumerate().map(|(at, &key)| {
            if let Some(&later) = self.keys.get(at + LOOK_AHEAD) {
                scene.joints.prefetch(later, 0..size_of::<Joint>());
            }
            (key, scene.joints[key].memory.clone())
        }));
        let row = |(key, memory): &'a mut (JointKey, JointMemory)| {
            let joint = &scene.joints[*key];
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
                is_dynamic: [first.0, second.0].map(|at| awake.entries[at as usize].is_dynamic),
                is_plain_ball: joint.plan.is_plain_ball(),
                frames: [first.2, second.2],
                apart: (second.1 - first.1).as_vec3(),
                plan: &joint.plan,
                memory,
                is_driving: false,
                work: 0.0,
            }
        };
        rows.extend(memories.iter_mut().map(row));
    }
}
