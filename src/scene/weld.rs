//! Attachment parents, and the welds that make one rigid body of several.

use std::collections::BTreeSet;

use thin_vec::ThinVec;

use super::{Bodies, Rest, Velocity, Weld};
use crate::error::{Error, Result};
use crate::id::BodyKey;
use crate::math::Isometry;
use crate::types::MAX_BODY_DEPTH;

impl Bodies {
    /// The body that a body is welded into, or itself.
    #[inline]
    pub fn root(&self, key: BodyKey) -> BodyKey {
        let body = &self[key];
        if body.is_welded { body.weld.as_ref().map_or(key, |weld| weld.root) } else { key }
    }

    /// A root and all that is welded into it.
    pub fn members(&self, root: BodyKey) -> impl Iterator<Item = BodyKey> {
        std::iter::once(root).chain(self[root].welded.iter().copied())
    }

    /// A body, its attachment parent, and so on up.
    pub fn ancestry(&self, key: BodyKey) -> impl Iterator<Item = BodyKey> {
        std::iter::successors(Some(key), |&key| self[key].spec.parent)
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
            level = level.iter().flat_map(|&key| self[key].children.iter().copied()).collect();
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
        let old = std::mem::replace(&mut self[key].spec.parent, parent);
        if old != parent {
            if let Some(old) = old {
                take_out(&mut self[old].children, key);
            }
            if let Some(parent) = parent {
                self[parent].children.push(key);
            }
        }
    }

    /// A body and those that are welded through it, parents first.
    pub(super) fn welded_through(&self, key: BodyKey) -> Vec<BodyKey> {
        let mut found = vec![key];
        let mut next = 0;
        while let Some(&parent) = found.get(next) {
            let children = self[parent].children.iter();
            found.extend(children.filter(|&&child| self[child].spec.def.auto_weld == 1));
            next += 1;
        }
        found
    }

    /// Unwelds a body, which keeps the velocity that its points had.
    fn unweld(&mut self, key: BodyKey, root: BodyKey) {
        let (root, center) = (&self[root], self[key].center_of_mass());
        let velocity = Velocity { linear: root.velocity_at(center), ..root.velocity };
        let body = &mut self[key];
        (body.weld, body.rest, body.motion) = (None, Rest::Awake, body.spec.motion());
        body.is_welded = false;
        body.velocity = if body.is_dynamic() { velocity } else { Velocity::default() };
        (body.target, body.coasts) = (None, false);
        (body.force, body.torque) = Default::default();
    }

    /// Moves a body, and those that are welded through it, from one root to another. Returns them.
    pub(super) fn reweld(
        &mut self,
        key: BodyKey,
        old_root: BodyKey,
        new_root: BodyKey,
    ) -> Vec<BodyKey> {
        let group = self.welded_through(key);
        match (&group[..], &mut self[old_root].welded) {
            (_, welded) if old_root == key => welded.clear(),
            (&[only], welded) => take_out(welded, only),
            (_, welded) => {
                let leaving = BTreeSet::from_iter(&group);
                welded.retain(|member| !leaving.contains(member));
            }
        }
        if new_root == key {
            self.unweld(key, old_root);
        }
        let (root_pose, motion) = (self[new_root].pose, self[new_root].motion);
        for &member in &group {
            if member != new_root {
                let body = &mut self[member];
                body.weld =
                    Some(Box::new(Weld { root: new_root, offset: root_pose.inv_mul(&body.pose) }));
                (body.is_welded, body.motion) = (true, motion);
                self[new_root].welded.push(member);
            }
        }
        group
    }

    /// Where a body is in the frame of its weld's root.
    pub(super) fn offset(&self, key: BodyKey) -> Isometry {
        self[key].weld.as_ref().map_or(Isometry::IDENTITY, |weld| weld.offset)
    }

    /// Whether its line of parents ends, and its children name it.
    pub(super) fn is_in_tree(&self, key: BodyKey) -> bool {
        let has_a_top = self.ancestry(key).nth(MAX_BODY_DEPTH as usize + 1).is_none();
        let is_parent = self[key].children.iter().all(|&it| self[it].spec.parent == Some(key));
        has_a_top && is_parent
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
