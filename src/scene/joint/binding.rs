//! Ties joints to the roots that they act on.

use serde::{Deserialize, Serialize};

use super::{Joint, Joints};
use crate::dynamics::JointPlan;
use crate::id::{BodyKey, JointId, KeySet};
use crate::math::WorldVector;
use crate::scene::{Bodies, Colliders, Placement};

#[derive(Clone, Serialize, Deserialize)]
pub struct Binding {
    /// `None` for the world and static bodies.
    pub roots: [Option<BodyKey>; 2],
    /// In each root's frame, or else around the origin.
    pub frames: [Placement; 2],
    /// The force and the torque that break it.
    pub strength: [f32; 2],
}

impl Joint {
    /// Whether it holds anything as things stand.
    fn holds(&self, bodies: &Bodies, colliders: &Colliders) -> bool {
        let is_there = |body: BodyKey| {
            bodies.contains(body)
                && bodies.is_enabled(body)
                && bodies.takes_part(bodies.root(body), colliders)
        };
        let [first, second] = self.spec.ends.map(|end| end.mover(bodies));
        !self.broken
            && self.spec.bodies().all(is_there)
            && first != second
            && [first, second].into_iter().flatten().any(|root| bodies[root].is_dynamic())
    }

    fn binding(&self, bodies: &Bodies, colliders: &Colliders) -> Option<Binding> {
        let ends = self.holds(bodies, colliders).then_some(self.spec.ends)?;
        let roots = ends.map(|end| end.mover(bodies));
        let frames = [0, 1].map(|side| match (ends[side].body, roots[side]) {
            (Some(body), Some(_)) => (bodies.offset(body) * ends[side].frame.pose).into(),
            (Some(body), None) => bodies[body].placement().then(&ends[side].frame.pose),
            (None, _) => ends[side].frame,
        });
        let strength = [self.spec.def.break_force, self.spec.def.break_torque];
        Some(Binding { roots, frames, strength })
    }
}

impl Joints {
    /// A root, and the dynamic roots that a chain of joints ties it to.
    pub(in crate::scene) fn jointed_group(
        &self,
        bodies: &Bodies,
        colliders: &Colliders,
        root: BodyKey,
    ) -> Vec<BodyKey> {
        let (mut group, mut known, mut next) =
            (vec![root], std::collections::BTreeSet::from([root]), 0);
        while let Some(&member) = group.get(next) {
            let is_new = |&other: &BodyKey| bodies[other].is_dynamic() && known.insert(other);
            group.extend(self.jointed_to(bodies, colliders, member).filter(is_new));
            next += 1;
        }
        group
    }

    /// The movable roots at the ends of a root's joints, which may include itself.
    pub fn jointed_to(
        &self,
        bodies: &Bodies,
        colliders: &Colliders,
        root: BodyKey,
    ) -> impl Iterator<Item = BodyKey> {
        let joints = bodies.joints_of(root).map(|key| &self[key]);
        let ends =
            joints.filter(|joint| joint.holds(bodies, colliders)).flat_map(|joint| joint.spec.ends);
        ends.filter_map(|end| end.mover(bodies))
    }

    /// Whether a joint between two bodies keeps them from colliding.
    pub fn is_jointed_through(&self, bodies: &Bodies, a: BodyKey, b: BodyKey) -> bool {
        let (few, many) =
            if bodies[a].joints.len() <= bodies[b].joints.len() { (a, b) } else { (b, a) };
        self.partners_passed_through(bodies, few).any(|partner| partner == many)
    }

    fn partners_passed_through(
        &self,
        bodies: &Bodies,
        body: BodyKey,
    ) -> impl Iterator<Item = BodyKey> {
        (bodies[body].joints.iter().map(|&key| &self[key]))
            .filter(|joint| joint.spec.def.collide == 0 && !joint.broken)
            .flat_map(|joint| joint.spec.bodies())
            .filter(move |&partner| partner != body && bodies.contains(partner))
    }

    pub(in crate::scene) fn bind(
        &mut self,
        loose: &mut KeySet<JointId>,
        bodies: &Bodies,
        colliders: &Colliders,
    ) {
        for &key in loose.as_slice() {
            let joint = &mut self[key];
            joint.binding = joint.binding(bodies, colliders);
            joint.plan = JointPlan::new(&joint.spec.axes, &joint.spec.drive);
        }
        loose.clear();
    }

    pub(in crate::scene) fn shift(&mut self, loose: &mut KeySet<JointId>, shift: WorldVector) {
        for (key, joint) in self.iter_mut() {
            for end in joint.spec.ends.iter_mut().filter(|end| end.body.is_none()) {
                end.frame = end.frame.shifted(shift);
            }
            loose.insert(key);
        }
    }
}
