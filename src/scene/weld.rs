//! Attachment parents, and the welds that make one rigid body of several.

use std::collections::BTreeSet;

use thin_vec::ThinVec;

use super::{Change, Rest, Scene, Velocity, Weld};
use crate::error::{Error, Result};
use crate::id::BodyKey;
use crate::types::MAX_BODY_DEPTH;

impl Scene {
    /// The body that a body is welded into, or itself.
    #[inline]
    pub fn root(&self, key: BodyKey) -> BodyKey {
        let body = &self.bodies[key];
        if body.is_welded { body.weld.as_ref().map_or(key, |weld| weld.root) } else { key }
    }

    /// A root and all that is welded into it.
    pub fn members(&self, root: BodyKey) -> impl Iterator<Item = BodyKey> {
        std::iter::once(root).chain(self.bodies[root].welded.iter().copied())
    }

    /// A body, its attachment parent, and so on up.
    pub fn ancestry(&self, key: BodyKey) -> impl Iterator<Item = BodyKey> {
        std::iter::successors(Some(key), |&key| self.bodies[key].spec.parent)
    }

    /// The top of a body's chain of parents, which names its family.
    pub fn family(&self, key: BodyKey) -> BodyKey {
        self.ancestry(key).last().unwrap_or(key)
    }

    pub(super) fn check_parent(&self, key: BodyKey, parent: Option<BodyKey>) -> Result {
        if parent.is_some_and(|parent| self.ancestry(parent).any(|above| above == key)) {
            return Err(Error::invalid("parent: the body would be its own ancestor"));
        }
        Ok(())
    }

    /// Refuses a parent that would put a new body, or any at or below `child`, too deep.
    pub(super) fn check_depth(&self, child: Option<BodyKey>, parent: BodyKey) -> Result {
        let (mut depth, mut level) = (self.ancestry(parent).count(), Vec::from_iter(child));
        while depth <= MAX_BODY_DEPTH as usize {
            level =
                level.iter().flat_map(|&key| self.bodies[key].children.iter().copied()).collect();
            if level.is_empty() {
                return Ok(());
            }
            depth += 1;
        }
        Err(Error::limit(format!(
            "parent: a body would be below more than {MAX_BODY_DEPTH} others"
        )))
    }

    pub(super) fn set_parent(&mut self, key: BodyKey, parent: Option<BodyKey>) {
        let old = std::mem::replace(&mut self.bodies[key].spec.parent, parent);
        if old != parent {
            if let Some(old) = old {
                take_out(&mut self.bodies[old].children, key);
            }
            if let Some(parent) = parent {
                self.bodies[parent].children.push(key);
            }
        }
    }

    /// A body and those that are welded through it, parents first.
    pub(super) fn welded_through(&self, key: BodyKey) -> Vec<BodyKey> {
        let mut found = vec![key];
        let mut next = 0;
        while let Some(&parent) = found.get(next) {
            let children = self.bodies[parent].children.iter();
            found.extend(children.filter(|&&child| self.bodies[child].spec.def.auto_weld == 1));
            next += 1;
        }
        found
    }

    /// Makes the welds of a body and those below it agree with their settings.
    pub(super) fn update_welds(&mut self, key: BodyKey) {
        let spec = &self.bodies[key].spec;
        let parent = spec.parent.filter(|_| spec.def.auto_weld == 1);
        let (old_root, new_root) = (self.root(key), parent.map_or(key, |p| self.root(p)));
        if old_root == new_root {
            return;
        }
        for root in [old_root, new_root] {
            if self.bodies[root].weld.is_none() && !self.rewelded.contains(root) {
                self.withdraw(root);
                self.rewelded.insert(root);
            }
        }
        let group = self.welded_through(key);
        match (&group[..], &mut self.bodies[old_root].welded) {
            (_, welded) if old_root == key => welded.clear(),
            (&[only], welded) => take_out(welded, only),
            (_, welded) => {
                let leaving = BTreeSet::from_iter(&group);
                welded.retain(|member| !leaving.contains(member));
            }
        }
        if new_root == key {
            self.release(key, old_root);
        } else {
            self.delist(key);
        }
        let (root_pose, motion) = (self.bodies[new_root].pose, self.bodies[new_root].motion);
        for member in group {
            self.changes.push((member, Change::Edited));
            if member != new_root {
                let body = &mut self.bodies[member];
                body.weld =
                    Some(Box::new(Weld { root: new_root, offset: root_pose.inv_mul(&body.pose) }));
                (body.is_welded, body.motion) = (true, motion);
                self.bodies[new_root].welded.push(member);
            }
        }
        for root in [old_root, new_root] {
            self.stale_mass.insert(root);
        }
        if new_root == key {
            self.enlist(key);
        }
    }

    /// Once for each root, however many bodies a call has welded to it or taken from it.
    pub(super) fn finish_welds(&mut self) {
        for at in 0..self.rewelded.len() {
            let root = self.rewelded.as_slice()[at];
            if self.bodies.get(root).is_some_and(|body| body.weld.is_none()) {
                self.enlist(root);
            }
        }
        self.rewelded.clear();
    }

    /// Unwelds a body, which keeps the velocity that its points had.
    fn release(&mut self, key: BodyKey, root: BodyKey) {
        let (root, center) = (&self.bodies[root], self.bodies[key].center_of_mass());
        let velocity = Velocity { linear: root.velocity_at(center), ..root.velocity };
        let body = &mut self.bodies[key];
        (body.weld, body.rest, body.motion) = (None, Rest::Awake, body.spec.motion());
        body.is_welded = false;
        body.velocity = if body.is_dynamic() { velocity } else { Velocity::default() };
        (body.target, body.coasts) = (None, false);
        (body.force, body.torque) = Default::default();
    }
}

/// Bodies mostly go in the order that they came, or in the opposite one.
fn take_out(list: &mut ThinVec<BodyKey>, key: BodyKey) {
    if list.last() == Some(&key) {
        list.pop();
    } else if let Some(at) = list.iter().position(|&other| other == key) {
        list.remove(at);
    }
}
