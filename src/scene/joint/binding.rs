//! Puts joints into the solver while their ends are there, and takes them out before those leave.

use rapier3d::dynamics::{RigidBodyBuilder, RigidBodyHandle};

use super::rows::{self, Role};
use super::{Joint, JointEnd, Scene};
use crate::id::{BodyKey, JointKey};
use crate::math::{Isometry, WorldVector};
use crate::scene::{Rest, Velocity};

impl Scene {
    fn joints_of(&self, root: BodyKey) -> impl Iterator<Item = JointKey> {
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

    /// The joints on a root that are in the solver.
    pub(super) fn bound_joints(&self, root: BodyKey) -> impl Iterator<Item = JointKey> {
        self.joints_of(root).filter(|&key| !self.joints[key].rows.is_empty())
    }

    /// A root, and the dynamic roots that a chain of joints ties it to.
    pub(in crate::scene) fn jointed_group(&self, root: BodyKey) -> Vec<BodyKey> {
        let (mut group, mut known, mut next) =
            (vec![root], std::collections::BTreeSet::from([root]), 0);
        while let Some(&member) = group.get(next) {
            let joints = self.joints_of(member).map(|key| &self.joints[key]);
            let ends = joints.filter(|joint| self.holds(joint)).flat_map(|joint| joint.spec.ends);
            let movers = ends.filter_map(|end| self.mover(&end));
            group.extend(
                movers.filter(|&other| self.bodies[other].is_dynamic() && known.insert(other)),
            );
            next += 1;
        }
        group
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

    pub(in crate::scene) fn has_static_partner(&self, body: BodyKey) -> bool {
        self.partners_passed_through(body).any(|partner| self.bodies[partner].is_static())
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

    pub(in crate::scene) fn rouse_joints_of(&mut self, root: BodyKey) {
        for key in self.joints_of(root).collect::<Vec<_>>() {
            match self.joints[key].rows.is_empty() {
                true => self.loose_joints.insert(key),
                false => self.tend(key),
            }
        }
    }

    pub(super) fn loosen(&mut self, key: JointKey) {
        for (_, row) in std::mem::take(&mut self.joints[key].rows) {
            self.solver.world.impulse_joints.remove(row, true);
            self.solver.edited = true;
        }
        if let Some(pair) = self.hook_pair(key) {
            self.solver.hooks.jointed.remove(&pair);
        }
        self.joints[key].parked_load = Default::default();
        self.tended_joints.remove(key);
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

    fn hook_pair(&self, key: JointKey) -> Option<(u32, u32, u32)> {
        let [a, b] = self.joints[key].spec.ends.map(|end| end.body.map(|body| body.slot));
        Some((a?.min(b?), a?.max(b?), key.slot))
    }

    /// Joins what is awake, and returns whether that woke anything.
    pub(in crate::scene) fn bind_joints(&mut self) -> bool {
        let (awake, mut waiting) = (self.awake.len(), Vec::new());
        while let Some(&key) = self.loose_joints.as_slice().last() {
            let joint = &self.joints[key];
            let movers = joint.spec.ends.map(|end| self.mover(&end)).into_iter().flatten();
            let roots = || {
                movers
                    .clone()
                    .map(|root| &self.bodies[root])
                    .filter(|root| root.rest == Rest::Awake)
            };
            if joint.rows.is_empty() && self.holds(joint) {
                if roots().any(|root| root.is_dynamic() || root.velocity != Velocity::default()) {
                    movers.for_each(|root| self.wake(root));
                    self.admit_arrivals();
                    self.bind(key);
                } else if roots().next().is_some() {
                    waiting.push(key);
                }
            }
            self.loose_joints.remove(key);
        }
        waiting.into_iter().for_each(|key| self.loose_joints.insert(key));
        self.awake.len() != awake
    }

    fn bind(&mut self, key: JointKey) {
        let ends = self.joints[key].spec.ends;
        let [first, second] = ends.map(|end| self.solver_body(&end));
        for (role, row) in rows::rows(&self.joints[key].spec, self.solver_frames(key)) {
            let handle = self.solver.world.impulse_joints.insert(first, second, row, true);
            self.joints[key].rows.push((role, handle));
        }
        if self.joints[key].spec.def.collide == 0
            && ends.iter().any(|end| self.mover(end).is_none())
        {
            self.solver.hooks.jointed.extend(self.hook_pair(key));
        }
        self.solver.edited = true;
        self.tend(key);
    }

    fn solver_body(&mut self, end: &JointEnd) -> RigidBodyHandle {
        self.mover(end).and_then(|root| self.bodies[root].solver).unwrap_or_else(|| {
            let world = &mut self.solver.world;
            *self
                .solver
                .ground
                .get_or_insert_with(|| world.bodies.insert(RigidBodyBuilder::fixed()))
        })
    }

    fn solver_frames(&self, key: JointKey) -> [Isometry; 2] {
        self.joints[key].spec.ends.map(|end| {
            match end.body.filter(|_| self.mover(&end).is_some()) {
                Some(body) => self.offset(body) * end.frame.pose,
                None => self.end_pose(&end),
            }
        })
    }

    fn tend(&mut self, key: JointKey) {
        let Joint { spec, rows, .. } = &self.joints[key];
        let has_stop = rows.iter().any(|(role, _)| matches!(role, Role::Stop(_)));
        let can_break = spec.def.break_force > 0.0 || spec.def.break_torque > 0.0;
        self.tended_joints.set(key, has_stop || can_break);
    }

    /// Passes on new limits and motors. A host may do this in every frame, so the rows stay put.
    pub(super) fn retune(&mut self, key: JointKey) {
        let joint = &self.joints[key];
        let new = rows::rows(&joint.spec, self.solver_frames(key));
        if !joint.rows.iter().map(|row| row.0).eq(new.iter().map(|row| row.0)) {
            return self.loosen(key);
        }
        for (&(_, handle), (_, mut row)) in joint.rows.iter().zip(new) {
            let Some(solved) = self.solver.world.impulse_joints.get_mut(handle, true) else {
                continue;
            };
            for at in 0..6 {
                row.limits[at].impulse = solved.data.limits[at].impulse;
                row.motors[at].impulse = solved.data.motors[at].impulse;
            }
            solved.data = row;
        }
        self.solver.edited = true;
        self.disturb_ends(key);
    }

    /// Before the solver is replaced.
    pub(in crate::scene) fn shift_joints(&mut self, shift: WorldVector) {
        self.tended_joints.clear();
        let extra = self.extra_substeps();
        for key in self.joints.keys() {
            let load = self.load_on(key, &extra);
            let joint = &mut self.joints[key];
            joint.parked_load = load;
            joint.rows.clear();
            for end in joint.spec.ends.iter_mut().filter(|end| end.body.is_none()) {
                end.frame = end.frame.shifted(shift);
            }
        }
    }
}
