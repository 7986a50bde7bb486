//! How bodies were moving before the last step's contacts, and which of them pressed on each other.

use super::{Bodies, Colliders, Contact, Stepper, Velocity};
use crate::id::{BodyKey, ColliderKey};

#[derive(Clone, Copy, Default)]
pub struct Approach {
    /// As the step began.
    pub velocity: Velocity,
    /// As it would have ended, with no contacts or joints.
    pub unhindered: Velocity,
    /// What gravity and the host's forces did in the step, in joules.
    pub work: f32,
    /// The slot of the next dynamic root of its island, in a ring.
    next: u32,
    /// Tells those of the last step from older ones, also across a restore.
    stamp: u64,
}

/// Call before the step's results are copied.
pub(super) fn note_approaches(
    stepper: &mut Stepper,
    bodies: &Bodies,
    contacts: &[Contact],
    dt: f32,
) {
    stepper.results.stamp += 1;
    let is_piece = |body: BodyKey| bodies[body].watched && !bodies[body].is_character;
    if !contacts.iter().flat_map(|contact| contact.bodies).any(is_piece) {
        return;
    }
    let results = &mut stepper.results;
    results.approaches.resize(bodies.slots() as usize, Approach::default());
    let mut firsts = vec![None; results.awake.movers.len()];
    let awake = results.awake.entries.iter().zip(&results.awake.movers);
    for (place, (entry, mover)) in awake.enumerate().skip(1) {
        let mut next = entry.key.slot;
        if mover.is_dynamic {
            let first = *firsts[stepper.solver.island_of(place)].get_or_insert(next);
            if first != next {
                std::mem::swap(&mut results.approaches[first as usize].next, &mut next);
            }
        }
        let (velocity, acceleration) = (bodies[entry.key].velocity, mover.acceleration());
        let work = mover.mass * acceleration.dot(mover.moved);
        results.approaches[entry.key.slot as usize] = Approach {
            velocity,
            unhindered: Velocity { linear: velocity.linear + acceleration * dt, ..velocity },
            work: if work.is_finite() { work } else { 0.0 },
            next,
            stamp: results.stamp,
        };
    }
}

/// What the stepper still knows of the step that it has just taken.
pub struct LastStep<'a> {
    pub(super) stepper: &'a Stepper,
    pub(super) bodies: &'a Bodies,
    pub(super) colliders: &'a Colliders,
}

impl LastStep<'_> {
    /// Whether the last step solved a root as dynamic. A sleeper that only dominates was not.
    pub fn was_solved(&self, root: BodyKey) -> bool {
        self.bodies[root].is_dynamic() && self.approach(root).stamp == self.stepper.results.stamp
    }

    /// For a root that was solved, if a watched body had a contact in it.
    pub fn approach(&self, root: BodyKey) -> Approach {
        self.stepper.results.approaches.get(root.slot as usize).copied().unwrap_or_default()
    }

    /// The dynamic roots that the solver coupled with one, by contacts or joints, starting with it.
    pub fn island_with(&self, root: BodyKey) -> impl Iterator<Item = BodyKey> {
        let approaches = &self.stepper.results.approaches;
        let next =
            move |&slot: &u32| Some(approaches[slot as usize].next).filter(|&it| it != root.slot);
        let slots = std::iter::successors(Some(root.slot), next);
        slots.filter_map(|slot| Some(self.bodies.at(slot)?.0))
    }

    /// The colliders of two roots that are near enough to be paired, with the first root's first.
    pub fn near_colliders(&self, roots: [BodyKey; 2]) -> Vec<[ColliderKey; 2]> {
        let pairs = &self.stepper.pairs;
        let count = |root: BodyKey| -> u32 {
            let body = &self.bodies[root];
            let own = self.bodies.colliders_of(root, self.colliders);
            let own = own.map(|(key, _)| 1 + pairs.count_of(key.slot));
            if body.is_static() { u32::MAX } else { own.sum() }
        };
        let side = usize::from(count(roots[1]) < count(roots[0]));
        let mut found = Vec::new();
        for (own, _) in self.bodies.colliders_of(roots[side], self.colliders) {
            for (other, collider) in pairs.of(own.slot).filter_map(|(_, it)| self.colliders.at(it))
            {
                if self.bodies.root(collider.body) == roots[1 - side] {
                    found.push(if side == 0 { [own, other] } else { [other, own] });
                }
            }
        }
        found
    }
}
