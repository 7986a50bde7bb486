//! Saving a scene in memory, and going back to it, at a cost that follows what has changed.

use std::mem::swap;

use super::body::Touch;
use super::{
    Bodies, Body, Collider, Colliders, Contact, Joint, Joints, Placement, Scene, Velocity,
};
use crate::contact::{Pairs, SavedPairs};
use crate::dynamics::Memory;
use crate::id::{BodyId, BodyKey, KeySet, SavedArena};
use crate::math::Vector;
use crate::spatial::Index;

const SETS: usize = 9;
/// How many bodies ahead the cache is asked for.
const LOOK_AHEAD: usize = 8;

pub struct SavedScene {
    bodies: SavedArena<Body>,
    /// Of those that are awake, whose records may be behind.
    progress: Vec<(BodyKey, Progress)>,
    touches: Vec<Touch>,
    /// Their poses follow from their bodies'.
    colliders: SavedArena<Collider>,
    joints: SavedArena<Joint>,
    pairs: SavedPairs,
    sets: [Vec<BodyKey>; SETS],
    /// Without its bulk.
    rest: Scene,
}

/// All that a step changes in a dynamic body that stays awake.
struct Progress {
    placements: [Placement; 2],
    velocity: Velocity,
    seen: u32,
    age: u32,
    memory: Memory,
    loads: [Vector; 2],
    /// Where its own end among all the touches.
    touches: usize,
}

impl Progress {
    fn of(body: &Body, touches: &mut Vec<Touch>) -> Self {
        touches.extend_from_slice(&body.touches);
        let Body { velocity, seen, age, memory, force, torque, .. } = *body;
        Self {
            placements: placements(body),
            velocity,
            seen,
            age,
            memory,
            loads: [force, torque],
            touches: touches.len(),
        }
    }

    fn restore(&self, body: &mut Body, touches: &[Touch]) {
        body.touches.clear();
        body.touches.extend_from_slice(touches);
        [
            Placement { pose: body.previous, residual: body.previous_residual },
            Placement { pose: body.pose, residual: body.residual },
        ] = self.placements;
        (body.velocity, body.seen, body.age) = (self.velocity, self.seen, self.age);
        (body.memory, [body.force, body.torque]) = (self.memory, self.loads);
    }
}

/// Before the last step, and now.
fn placements(body: &Body) -> [Placement; 2] {
    [Placement { pose: body.previous, residual: body.previous_residual }, body.placement()]
}

/// The parts that are too large to copy whole, or that are no part of the simulation.
#[derive(Default)]
struct Bulk {
    bodies: Bodies,
    colliders: Colliders,
    joints: Joints,
    pairs: Pairs,
    sets: [KeySet<BodyId>; SETS],
    index: Index,
    moved: KeySet<BodyId>,
    contacts: Vec<Contact>,
}

impl Scene {
    /// For changing only a body's `Progress`.
    #[inline]
    pub(super) fn progressing(&mut self, key: BodyKey) -> &mut Body {
        if self.awake.contains(key) {
            self.bodies.untracked_mut(key)
        } else {
            &mut self.bodies[key]
        }
    }

    /// Each has a table as long as that of all the bodies. Those that are awake come first.
    fn sets(&mut self) -> [&mut KeySet<BodyId>; SETS] {
        [
            &mut self.awake,
            &mut self.sleepers,
            &mut self.hollow_sleepers,
            &mut self.arrivals,
            &mut self.kinematics.driven,
            &mut self.kinematics.awake,
            &mut self.capped,
            &mut self.stale_mass,
            &mut self.rewelded,
        ]
    }

    fn trade(&mut self, bulk: &mut Bulk) {
        self.sets().into_iter().zip(&mut bulk.sets).for_each(|(own, other)| swap(own, other));
        swap(&mut self.bodies, &mut bulk.bodies);
        swap(&mut self.colliders, &mut bulk.colliders);
        swap(&mut self.joints, &mut bulk.joints);
        swap(&mut self.stepper.pairs, &mut bulk.pairs);
        swap(&mut self.index, &mut bulk.index);
        swap(&mut self.moved, &mut bulk.moved);
        swap(&mut self.contacts, &mut bulk.contacts);
    }

    pub fn save(&mut self) -> SavedScene {
        let mut bulk = Bulk::default();
        self.trade(&mut bulk);
        let awake = bulk.sets[0].as_slice();
        let mut touches = Vec::new();
        let mut save_records = || {
            let progress = awake.iter().enumerate().map(|(at, &key)| {
                awake.get(at + LOOK_AHEAD).inspect(|&&it| bulk.bodies.prefetch(it, Body::HOT));
                (key, Progress::of(&bulk.bodies[key], &mut touches))
            });
            (progress.collect(), bulk.bodies.save(), bulk.colliders.save(), bulk.joints.save())
        };
        let (pairs, ((progress, bodies, colliders, joints), rest)) =
            crate::threads::join(|| bulk.pairs.save(), || (save_records(), self.clone()));
        self.trade(&mut bulk);
        let sets = self.sets().map(|set| set.as_slice().to_vec());
        SavedScene { bodies, progress, touches, colliders, joints, pairs, sets, rest }
    }

    pub fn rewind(&mut self, saved: &SavedScene) {
        let was_translated = self.origin != saved.rest.origin;
        let mut replaced = self.take_stepper();
        let rewind_bulk = || {
            let (bodies, colliders) = self.rewind_records(saved);
            self.mend_index(&bodies, colliders);
            self.place_awake(&saved.progress);
        };
        let copy_rest = || {
            let mut rest = saved.rest.clone();
            rest.stepper.adopt_memory(&mut replaced);
            replaced.pairs.rewind(&saved.pairs);
            (rest, replaced.pairs)
        };
        let ((mut rest, pairs), ()) = crate::threads::join(copy_rest, rewind_bulk);
        self.stepper.pairs = pairs;
        rest.collision.presets.take_over_handles(&self.collision.presets, true);
        rest.gravity.fields.take_over_handles(&self.gravity.fields, true);
        rest.waters.all.take_over_handles(&self.waters.all, true);
        let mut bulk = Bulk::default();
        self.trade(&mut bulk);
        *self = rest;
        self.trade(&mut bulk);
        self.sets().into_iter().zip(&saved.sets).for_each(|(set, keys)| set.assign(keys));
        self.mark_stepped_as_moved();
        if was_translated {
            self.bodies.iter().for_each(|(key, _)| self.moved.insert(key));
        }
    }

    /// A collider's place in the index follows from its own record and from its root's.
    fn mend_index(&mut self, bodies: &[BodyKey], mut slots: Vec<u32>) {
        for &body in bodies {
            slots.extend(self.colliders_of(body).map(|(key, _)| key.slot));
            if self.moved.contains(body) {
                self.bodies[body].welded.iter().for_each(|&member| self.moved.insert(member));
            }
        }
        slots.sort_unstable();
        slots.dedup();
        for slot in slots {
            if let Some((key, collider)) = self.colliders.at(slot) {
                self.colliders.untracked_mut(key).pose =
                    self.bodies[collider.body].pose * collider.local;
            }
            match self.colliders.at(slot).filter(|(_, collider)| collider.indexed) {
                Some((key, Collider { shape, pose, .. })) => {
                    let (tags, moving) = self.tags(key);
                    self.index.update(slot, &shape.geometry, pose, tags, moving);
                }
                None => self.index.remove(slot),
            }
        }
    }

    fn place_awake(&mut self, awake: &[(BodyKey, Progress)]) {
        for (at, (key, progress)) in awake.iter().enumerate() {
            if let Some(&(later, _)) = awake.get(at + LOOK_AHEAD)
                && let Some(&collider) = self.bodies[later].colliders.first()
            {
                self.colliders.prefetch(collider, Collider::HOT);
                self.index.prefetch(collider.slot);
            }
            let body = self.bodies.untracked_mut(*key);
            super::motion::put(body, progress.placements[1], &mut self.colliders, &mut self.index);
        }
        self.index.maintain();
    }

    /// Returns the bodies and the collider slots that may have changed.
    fn rewind_records(&mut self, saved: &SavedScene) -> (Vec<BodyKey>, Vec<u32>) {
        let (mut bodies, mut colliders) = (Vec::new(), Vec::new());
        self.bodies.rewind(&saved.bodies, |_, old, new| {
            let looks = |body: &Body| (placements(body), body.rest);
            let is_same = old.as_ref().zip(new.as_ref()).is_some_and(|(old, new)| {
                old.handle == new.handle && looks(old.value) == looks(new.value)
            });
            bodies.extend(new.as_ref().map(|new| new.key));
            if !is_same {
                old.inspect(|old| self.moved.set(old.key, false));
                new.inspect(|new| self.moved.insert(new.key));
            }
        });
        let mut first_touch = 0;
        for (at, (key, progress)) in saved.progress.iter().enumerate() {
            saved.progress.get(at + LOOK_AHEAD).inspect(|it| self.bodies.prefetch(it.0, Body::HOT));
            let body = self.bodies.untracked_mut(*key);
            if placements(body) != progress.placements {
                self.moved.insert(*key);
            }
            progress.restore(body, &saved.touches[first_touch..progress.touches]);
            first_touch = progress.touches;
        }
        self.colliders.rewind(&saved.colliders, |slot, _, _| colliders.push(slot));
        self.joints.rewind(&saved.joints, |_, _, _| ());
        self.contacts.clear();
        (bodies, colliders)
    }
}
