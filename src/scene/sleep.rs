//! Falling asleep and waking.

use super::{Rest, Scene, Velocity, flags};
use crate::error::{Error, Result};
use crate::id::{BodyKey, ColliderKey};
use crate::math::{Aabb, BoundingVolume};
use crate::spatial::Select;

/// How far apart two bodies can be, in metres, while one still rests on the other.
const RESTING_GAP: f32 = 0.03;

impl Scene {
    #[inline]
    pub fn is_asleep(&self, key: BodyKey) -> bool {
        let root = &self.bodies[self.root(key)];
        root.is_dynamic() && root.rest != Rest::Awake
    }

    pub fn wake(&mut self, key: BodyKey) {
        let root = self.root(key);
        if !self.bodies[root].is_static() {
            self.progressing(root).memory.slow_for = 0.0;
            self.set_rest(root, Rest::Awake);
        }
    }

    /// Wakes a body unless it was made asleep.
    pub fn disturb(&mut self, key: BodyKey) {
        if self.bodies[key].is_frozen {
            self.thawing.push(key);
        } else if self.bodies[self.root(key)].rest != Rest::Pinned {
            self.wake(key);
        }
    }

    /// Stops a body where it is, as if it had been made asleep there.
    pub fn put_to_sleep(&mut self, key: BodyKey) -> Result {
        let root = self.root(key);
        if !self.bodies[root].is_dynamic() {
            return Err(Error::invalid("only a dynamic body can sleep"));
        }
        if self.bodies[root].rest != Rest::Awake {
            return Ok(());
        }
        // One that stayed awake would wake the rest again.
        let group = self.jointed_group(root);
        group.iter().for_each(|&root| self.withdraw(root));
        for root in group {
            let body = &mut self.bodies[root];
            body.velocity = Velocity::default();
            (body.force, body.torque) = Default::default();
            self.set_rest(root, Rest::Pinned);
        }
        Ok(())
    }

    /// As `put_to_sleep`, but the body also wakes when what it rests on goes.
    pub fn park(&mut self, key: BodyKey) -> Result {
        self.put_to_sleep(key)?;
        let root = self.root(key);
        if self.bodies[root].rest == Rest::Pinned {
            self.set_rest(root, Rest::Parked);
        }
        Ok(())
    }

    pub(super) fn set_rest(&mut self, root: BodyKey, rest: Rest) {
        if self.bodies[root].rest == rest {
            return;
        }
        let body = &mut self.bodies[root];
        body.rest = rest;
        let is_dynamic = body.is_dynamic();
        if is_dynamic && body.spec.asks_for_sleep() {
            self.sleep_changes.push((root, rest != Rest::Awake));
        }
        self.delist(root);
        if rest != Rest::Awake {
            self.each_collider(root, |scene, key| scene.stepper.rest(key.slot));
        }
        if self.takes_part(root) {
            match rest {
                Rest::Awake => self.mark_awake(root),
                Rest::Asleep | Rest::Parked if is_dynamic => self.sleepers.insert(root),
                _ => {}
            }
        }
        self.reindex(root);
        self.note_hollow(root);
    }

    pub(super) fn mark_awake(&mut self, root: BodyKey) {
        let body = &self.bodies[root];
        self.awake.insert(root);
        self.arrivals.insert(root);
        if !body.is_dynamic() {
            self.kinematics.insert(root);
        }
        if body.target.is_some() {
            self.driven.insert(root);
        }
    }

    fn has_parked(&self) -> bool {
        !self.sleepers.is_empty() || self.has_frozen
    }

    /// A parked body has no pair to wake it when a collider goes from under it.
    pub(super) fn wake_parked_near(&mut self, key: ColliderKey) {
        if self.has_parked() && self.colliders[key].is_solid() {
            self.disturb_within(&self.index.bounds(key.slot), flags::PARKED);
        }
    }

    pub(super) fn disturb_within(&mut self, bounds: &Aabb, flags: u32) {
        let mut found = Vec::new();
        self.index.maintain();
        self.index.visit_box(&bounds.loosened(RESTING_GAP), Select::Flags(flags), |slot| {
            found.extend(self.colliders.at(slot).map(|(_, collider)| collider.body));
        });
        found.sort_unstable();
        found.into_iter().for_each(|body| self.disturb(body));
    }
}
