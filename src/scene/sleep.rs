//! Which roots take part in a step: waking, sleeping, freezing, and leaving it for an edit.

use super::{Rest, Scene, Velocity, flags};
use crate::error::{Error, Result};
use crate::id::{BodyKey, ColliderKey};
use crate::math::{Aabb, BoundingVolume};
use crate::spatial::Select;
use crate::types::{MOBILITY_MOVABLE, MOBILITY_STATIC};

/// How far apart two bodies can be, in metres, while one still rests on the other.
const RESTING_GAP: f32 = 0.03;

impl Scene {
    pub fn wake(&mut self, key: BodyKey) {
        let root = self.root(key);
        if !self.bodies[root].is_static() {
            self.progressing(root).memory.rouse();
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
        let group = self.joints.jointed_group(&self.bodies, &self.colliders, root);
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
        if self.bodies.takes_part(root, &self.colliders) {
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
            self.kinematics.awake.insert(root);
        }
        if body.target.is_some() {
            self.kinematics.driven.insert(root);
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

    /// For dynamic bodies that are asleep, and rest only on each other and on static ones.
    pub fn freeze(&mut self, bodies: &[BodyKey]) {
        // Otherwise each would wake the rest as its contacts ended.
        bodies.iter().for_each(|&key| self.bodies[key].rest = Rest::Pinned);
        bodies.iter().for_each(|&key| self.withdraw(key));
        for &key in bodies {
            (self.bodies[key].is_frozen, self.has_frozen) = (true, true);
            self.edit_def(key, |def| (def.simulate, def.mobility) = (0, MOBILITY_STATIC));
        }
    }

    /// Makes a frozen body dynamic again. Those that it may hold up follow when the scene settles.
    pub fn thaw(&mut self, key: BodyKey) {
        if std::mem::take(&mut self.bodies[key].is_frozen) {
            self.edit_def(key, |def| {
                (def.simulate, def.mobility, def.start_awake) = (1, MOBILITY_MOVABLE, 1);
            });
            self.each_collider(key, |scene, collider| {
                if scene.colliders[collider].indexed {
                    scene.disturb_within(&scene.index.bounds(collider.slot), flags::PARKED);
                }
            });
        }
    }

    pub(super) fn thaw_disturbed(&mut self) {
        while let Some(key) = self.thawing.pop() {
            if self.bodies.contains(key) {
                self.thaw(key);
            }
        }
    }

    /// Whether a step may have left a movable root with pairs of its own.
    pub(super) fn has_been_stepped(&self, root: BodyKey) -> bool {
        self.bodies[root].rest == Rest::Asleep
            || (self.awake.contains(root) && !self.arrivals.contains(root))
    }

    /// Ends the contacts of a root and its members, before an edit. Follow it with `enlist`.
    pub(super) fn withdraw(&mut self, root: BodyKey) {
        self.loosen_joints_of(root);
        self.each_collider(root, Self::drop_pairs);
        if self.bodies[root].rest == Rest::Asleep {
            self.set_rest(root, Rest::Awake);
        }
    }

    /// Has the next step find a movable root's pairs afresh.
    pub(super) fn renew_pairs(&mut self, root: BodyKey) {
        self.each_collider(root, Self::drop_pairs);
        match self.awake.contains(root) {
            true => self.arrivals.insert(root),
            false => self.reindex(root),
        }
    }

    /// Wakes what it touched.
    pub(super) fn drop_pairs(&mut self, key: ColliderKey) {
        self.stepper.broad_phase.remove(key.slot);
        while let Some(pair) = self.stepper.take_pair(key.slot) {
            for root in pair.roots.into_iter().filter(|_| pair.is_linked) {
                if let Some((root, _)) = self.bodies.at(root).filter(|(_, body)| body.is_dynamic())
                {
                    self.disturb(root);
                }
            }
        }
    }

    /// Puts a root that has no pairs into the sets and the index that its state calls for.
    pub(super) fn enlist(&mut self, root: BodyKey) {
        self.bodies.adopt_motion(root);
        self.delist(root);
        self.bodies[root].retune();
        let body = &self.bodies[root];
        if !body.is_static() && self.bodies.takes_part(root, &self.colliders) {
            match body.rest {
                Rest::Awake => self.mark_awake(root),
                Rest::Asleep | Rest::Parked => self.sleepers.insert(root),
                Rest::Pinned => {}
            }
        }
        self.reindex(root);
        self.note_hollow(root);
    }

    pub(super) fn delist(&mut self, root: BodyKey) {
        let Self { awake, sleepers, hollow_sleepers, arrivals, kinematics, .. } = self;
        let (driven, kinematics) = (&mut kinematics.driven, &mut kinematics.awake);
        for set in [awake, sleepers, hollow_sleepers, arrivals, driven, kinematics] {
            set.remove(root);
        }
    }
}
