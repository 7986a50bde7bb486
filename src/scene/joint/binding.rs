//! Ties joints to the roots that they act on, and unties them before those are edited.

use serde::{Deserialize, Serialize};

use super::{Joint, JointEnd, Scene};
use crate::dynamics::JointPlan;
use crate::id::{BodyKey, JointKey};
use crate::math::WorldVector;
use crate::scene::Placement;

#[derive(Clone, Serialize, Deserialize)]
pub struct Binding {
    /// `None` for the world and static bodies.
    pub roots: [Option<BodyKey>; 2],
    /// In each root's frame, or else around the origin.
    pub frames: [Placement; 2],
    /// The force and the torque that break it.
    pub strength: [f32; 2],
}

impl Scene {
    pub fn joints_of(&self, root: BodyKey) -> impl Iterator<Item = JointKey> {
        self.members(root).flat_map(|member| self.bodies[member].joints.iter().copied())
    }

    /// The root that an end moves with. `None` for the world and static bodies.
    pub(super) fn mover(&self, end: &JointEnd) -> Option<BodyKey> {
        let body = end.body.filter(|&body| self.bodies.contains(body))?;
        Some(self.root(body)).filter(|&root| !self.bodies[root].is_static())
    }

    /// Whether a joint holds anything as things stand.
    fn holds(&self, joint: &Joint) -> bool {
        let is_there = |body: BodyKey| {
            self.bodies.contains(body) && self.is_enabled(body) && self.takes_part(self.root(body))
        };
        let [first, second] = joint.spec.ends.map(|end| self.mover(&end));
        !joint.broken
            && joint.spec.bodies().all(is_there)
            && first != second
            && [first, second].into_iter().flatten().any(|root| self.bodies[root].is_dynamic())
    }

    /// A root, and the dynamic roots that a chain of joints ties it to.
    pub(in crate::scene) fn jointed_group(&self, root: BodyKey) -> Vec<BodyKey> {
        let (mut group, mut known, mut next) =
            (vec![root], std::collections::BTreeSet::from([root]), 0);
        while let Some(&member) = group.get(next) {
            let is_new = |&other: &BodyKey| self.bodies[other].is_dynamic() && known.insert(other);
            group.extend(self.jointed_to(member).filter(is_new));
            next += 1;
        }
        group
    }

    /// The movable roots at the ends of a root's joints, which may include itself.
    pub fn jointed_to(&self, root: BodyKey) -> impl Iterator<Item = BodyKey> {
        let joints = self.joints_of(root).map(|key| &self.joints[key]);
        let ends = joints.filter(|joint| self.holds(joint)).flat_map(|joint| joint.spec.ends);
        ends.filter_map(|end| self.mover(&end))
    }

    /// Whether a joint between two bodies keeps them from colliding.
    pub fn is_jointed_through(&self, a: BodyKey, b: BodyKey) -> bool {
        let (few, many) = if self.bodies[a].joints.len() <= self.bodies[b].joints.len() {
            (a, b)
        } else {
            (b, a)
        };
        self.partners_passed_through(few).any(|partner| partner == many)
    }

    fn partners_passed_through(&self, body: BodyKey) -> impl Iterator<Item = BodyKey> {
        (self.bodies[body].joints.iter().map(|&key| &self.joints[key]))
            .filter(|joint| joint.spec.def.collide == 0 && !joint.broken)
            .flat_map(|joint| joint.spec.bodies())
            .filter(move |&partner| partner != body && self.bodies.contains(partner))
    }

    /// Before a root is edited: whatever that does, the other ends must wake and be joined afresh.
    pub(in crate::scene) fn loosen_joints_of(&mut self, root: BodyKey) {
        for key in self.joints_of(root).collect::<Vec<_>>() {
            self.loosen(key);
        }
    }

    /// Wakes what a root is joined to.
    pub(in crate::scene) fn disturb_partners(&mut self, root: BodyKey) {
        for key in self.joints_of(root).collect::<Vec<_>>() {
            self.disturb_ends(key);
        }
    }

    pub(super) fn loosen(&mut self, key: JointKey) {
        let joint = &mut self.joints[key];
        joint.binding = None;
        joint.memory.release();
        self.loose_joints.insert(key);
        self.disturb_ends(key);
    }

    fn disturb_ends(&mut self, key: JointKey) {
        for end in self.joints[key].spec.ends {
            if let Some(root) = self.mover(&end).filter(|&root| self.bodies[root].is_dynamic()) {
                self.disturb(root);
            }
        }
    }

    pub(in crate::scene) fn bind_joints(&mut self) {
        for at in 0..self.loose_joints.len() {
            let key = self.loose_joints.as_slice()[at];
            let binding = self.binding(&self.joints[key]);
            let joint = &mut self.joints[key];
            (joint.binding, joint.plan) =
                (binding, JointPlan::new(&joint.spec.axes, &joint.spec.drive));
        }
        self.loose_joints.clear();
    }

    fn binding(&self, joint: &Joint) -> Option<Binding> {
        let ends = self.holds(joint).then_some(joint.spec.ends)?;
        let roots = ends.map(|end| self.mover(&end));
        let frames = [0, 1].map(|side| match (ends[side].body, roots[side]) {
            (Some(body), Some(_)) => (self.offset(body) * ends[side].frame.pose).into(),
            (Some(body), None) => self.bodies[body].placement().then(&ends[side].frame.pose),
            (None, _) => ends[side].frame,
        });
        Some(Binding {
            roots,
            frames,
            strength: [joint.spec.def.break_force, joint.spec.def.break_torque],
        })
    }

    /// Passes on new limits and motors. A host may do this in every frame, so the forces are kept.
    pub(super) fn retune(&mut self, key: JointKey) {
        let joint = &mut self.joints[key];
        let plan = JointPlan::new(&joint.spec.axes, &joint.spec.drive);
        if !plan.has_rows_of(&joint.plan) {
            joint.memory.release();
        }
        joint.plan = plan;
        self.disturb_ends(key);
    }

    pub(in crate::scene) fn shift_joints(&mut self, shift: WorldVector) {
        for (key, joint) in self.joints.iter_mut() {
            for end in joint.spec.ends.iter_mut().filter(|end| end.body.is_none()) {
                end.frame = end.frame.shifted(shift);
            }
            self.loose_joints.insert(key);
        }
    }
}
