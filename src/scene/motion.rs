//! Teleports and velocities.

use super::{Body, Change, Collider, Placement, Scene, Velocity};
use crate::error::{Error, Result};
use crate::id::{Arena, BodyKey, ColliderId};
use crate::spatial::Index;
use crate::types::MAX_SPEED;

impl Body {
    /// A velocity without what the body's locks and top spin forbid.
    pub(super) fn allowed(&self, velocity: Velocity) -> Velocity {
        if !self.is_dynamic() {
            return velocity;
        }
        let (moves, turns) = self.tuning.free_axes();
        let angular = (velocity.angular * turns).clamp_length_max(self.tuning.max_spin);
        Velocity { linear: velocity.linear * moves, angular }
    }
}

#[inline(always)]
pub(super) fn put(
    body: &mut Body,
    Placement { pose, residual }: Placement,
    colliders: &mut Arena<ColliderId, Collider>,
    index: &mut Index,
) {
    (body.pose, body.residual) = (pose, residual);
    for &key in &body.colliders {
        let collider = colliders.untracked_mut(key);
        collider.pose = pose * collider.local;
        if collider.indexed {
            index.set_pose(key.slot, &collider.pose);
        }
    }
}

impl Scene {
    /// Jumps to a pose, with no contacts on the way. A welded body moves within its weld.
    pub fn teleport(&mut self, key: BodyKey, placement: Placement) -> Result {
        let root = self.root(key);
        if key == root && self.is_crowding(key) {
            self.check_crowd(key, &placement.pose)?;
        }
        let rebuilds = key != root || self.bodies[root].is_static();
        if rebuilds {
            self.withdraw(root);
        }
        self.each_collider(root, |scene, collider| {
            if scene.colliders[collider].indexed {
                scene.wake_parked_near(collider);
            }
        });
        let (old, root_pose) = (self.bodies[key].pose, self.bodies[root].pose);
        for member in self.welded_through(key) {
            let body = &mut self.bodies[member];
            let new = match &body.weld {
                _ if member == key => placement,
                Some(weld) if key == root => placement.then(&weld.offset),
                _ => placement.then(&old.inv_mul(&body.pose)),
            };
            if let Some(weld) = body.weld.as_mut().filter(|_| key != root) {
                weld.offset = root_pose.inv_mul(&new.pose);
            }
            (body.previous, body.previous_residual, body.target) = (new.pose, new.residual, None);
            self.put(member, new);
            self.changes.push((member, Change::Teleported));
        }
        self.driven.remove(key);
        if rebuilds {
            self.stale_mass.insert(root);
            self.enlist(root);
        } else if !self.awake.contains(root) {
            self.reindex(root);
        }
        if old != placement.pose {
            self.disturb_partners(root);
        }
        self.disturb(root);
        Ok(())
    }

    /// Moves one body's record, colliders and index entries.
    pub(super) fn put(&mut self, key: BodyKey, placement: Placement) {
        put(&mut self.bodies[key], placement, &mut self.colliders, &mut self.index);
        self.moved.insert(key);
    }

    /// A welded body has the velocity of its root.
    pub fn velocity(&self, key: BodyKey) -> Velocity {
        self.bodies[self.root(key)].velocity
    }

    /// A kinematic body keeps the velocity until it is given another, or a target.
    pub fn set_velocity(&mut self, key: BodyKey, velocity: Velocity) -> Result {
        let root = self.root(key);
        if self.bodies[root].is_static() {
            return Err(Error::invalid("a static body cannot be given a velocity"));
        }
        let velocity = self.bodies[root].allowed(velocity);
        for (name, part) in [("linear", velocity.linear), ("angular", velocity.angular)] {
            if !(0.0..=MAX_SPEED).contains(&part.length()) {
                let cause =
                    format!("the {name} velocity would be {part}; the limit is {MAX_SPEED:e}");
                return Err(Error::limit(cause));
            }
        }
        self.refresh_masses();
        self.progressing(root).velocity = velocity;
        if !self.bodies[root].is_dynamic() {
            (self.bodies[root].target, self.bodies[root].coasts) = (None, true);
            self.driven.remove(root);
        }
        if velocity != Velocity::default() {
            self.wake(root);
        }
        Ok(())
    }
}
