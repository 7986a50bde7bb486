//! The contacts of a step, as features and hosts see them.

use super::{Body, Footprint, Scene, readout};
use crate::contact::{Impulses, Pair, Patch};
use crate::id::{BodyKey, ColliderKey};
use crate::math::{Vector, WorldVector};
use crate::types::{EVENT_SPLASH, Event};
use crate::water::{View, WaterKey};

/// A pair that lets go for no more than this many steps is still in the same contact.
const GRACE_STEPS: u32 = 2;
/// Two bodies that have pressed on each other are in contact while they stay this near, in metres.
const GRAZING_GAP: f32 = 0.001;
/// A kinematic body this near to a static one, in metres, touches it.
const KINEMATIC_GAP: f32 = 0.005;

/// One patch of contact between two colliders. The first is of the body with the lower key.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub bodies: [BodyKey; 2],
    pub colliders: [ColliderKey; 2],
    /// The middle of the load, in each collider's own frame. `Shape::part_at` finds the part.
    pub local_points: [Vector; 2],
    pub point: Vector,
    /// From the first toward the second.
    pub normal: Vector,
    /// Along the normal. Zero between a kinematic and a static body.
    pub impulse: f32,
    /// The friction impulse on the second.
    pub friction: Vector,
    /// The moment of all its friction about the point, as an impulse on the second.
    pub couple: Vector,
    /// The second's velocity less the first's, at the point, before the solve.
    pub relative_velocity: Vector,
    /// Whether this is the first step in which the two bodies press on each other.
    pub is_new: bool,
}

impl Scene {
    /// Sorts the step's contacts, and notes which are new.
    pub(super) fn take_contacts(&mut self) {
        let mut contacts = std::mem::take(&mut self.stepper.results.contacts);
        // The sort is stable, and the patches of one pair arrive together and in order.
        contacts.sort_by_key(|contact| (contact.bodies, contact.colliders));
        for group in contacts.chunk_by_mut(|a, b| a.bodies == b.bodies) {
            let is_new = self.note_touch(group[0].bodies);
            group.iter_mut().for_each(|contact| contact.is_new = is_new);
        }
        while let Some(pair) = self.stepper.results.grazes.pop() {
            let body = self.keeper_of(pair);
            let recent = |(known, then): &&mut (_, u32)| {
                *known == pair && body.age.wrapping_sub(*then) <= GRACE_STEPS + 1
            };
            body.touches.iter_mut().filter(recent).for_each(|(_, then)| *then = body.age);
        }
        self.contacts.clear();
        self.stepper.results.contacts = std::mem::replace(&mut self.contacts, contacts);
    }

    /// All that presses on a body now. The impulses are those of the forces with which
    /// its last step ended.
    pub fn contacts_of(&self, root: BodyKey) -> Vec<Contact> {
        let (pairs, mut contacts) = (&self.stepper.pairs, Vec::new());
        for (number, _) in self.colliders_of(root).flat_map(|(key, _)| pairs.of(key.slot)) {
            self.read_pair(&pairs[number], &mut contacts, |patch| {
                patch.steady_impulses(self.last_dt)
            });
        }
        let chassis = self.wheels.standing_on(root).chain([root]);
        let is_its = |it: &Contact| it.bodies.iter().any(|&body| self.root(body) == root);
        contacts.extend(chassis.flat_map(|chassis| self.wheel_contacts(chassis)).filter(is_its));
        contacts.sort_by_key(|contact| (contact.bodies, contact.colliders));
        contacts
    }

    /// `impulses` is asked once for each patch, if the pair is one that is solved.
    pub(super) fn read_pair(
        &self,
        pair: &Pair,
        contacts: &mut Vec<Contact>,
        mut impulses: impl FnMut(&Patch) -> Impulses,
    ) {
        let is_solved = self.bodies.at(pair.roots[1]).is_some_and(|(_, root)| root.is_dynamic());
        for patch in &pair.patches {
            let Impulses { points, friction } =
                if is_solved { impulses(patch) } else { Impulses::default() };
            let weight = |at: usize| match is_solved {
                true => points[at],
                false => f32::from(patch.gap(&patch.points[at]) <= KINEMATIC_GAP),
            };
            if let Some(contact) = self.contact(pair, patch, weight) {
                let couple = patch.couple(&Impulses { points, friction });
                let contact = Contact { impulse: points.iter().sum(), friction, couple, ..contact };
                contacts.push(if contact.bodies[0] < contact.bodies[1] {
                    contact
                } else {
                    contact.flipped()
                });
            }
        }
    }

    /// The two bodies of a pair, in order, if they touch.
    pub(super) fn graze(&self, pair: &Pair) -> Option<[BodyKey; 2]> {
        let touches =
            |patch: &Patch| patch.points().iter().any(|point| patch.gap(point) <= GRAZING_GAP);
        let [a, b] =
            pair.colliders.map(|slot| self.colliders.at(slot).map(|(_, collider)| collider.body));
        Some([a.min(b)?, a.max(b)?]).filter(|_| pair.patches.iter().any(touches))
    }

    /// At the weighted middle of a patch's points, with the sides in the pair's order and no impulse.
    pub(super) fn contact(
        &self,
        pair: &Pair,
        patch: &Patch,
        weight: impl Fn(usize) -> f32,
    ) -> Option<Contact> {
        let (mut arm, mut total) = (Vector::ZERO, 0.0);
        for (at, point) in patch.points().iter().enumerate() {
            (arm, total) = (arm + point.arm * weight(at), total + weight(at));
        }
        let arm = (total > 0.0).then(|| arm / total)?;
        let sides = [self.colliders.at(pair.colliders[0])?, self.colliders.at(pair.colliders[1])?];
        let roots = [self.bodies.at(pair.roots[0])?.1, self.bodies.at(pair.roots[1])?.1];
        let center = if pair.is_static { WorldVector::ZERO } else { roots[0].exact_center() };
        // They differ if the two met within the step.
        let points =
            [(center + (arm + patch.offset).as_dvec3()).as_vec3(), roots[1].center_of_mass() + arm];
        Some(Contact {
            bodies: sides.map(|(_, collider)| collider.body),
            colliders: sides.map(|(key, _)| key),
            local_points: [0, 1]
                .map(|side| sides[side].1.pose.inverse_transform_point(points[side])),
            point: points[0],
            normal: patch.normal,
            impulse: 0.0,
            friction: Vector::ZERO,
            couple: Vector::ZERO,
            relative_velocity: roots[1].velocity_at(points[1]) - roots[0].velocity_at(points[0]),
            is_new: false,
        })
    }

    /// The root that remembers a contact, which is never static.
    fn keeper_of(&mut self, pair: [BodyKey; 2]) -> &mut Body {
        let [a, b] = pair.map(|key| self.root(key));
        self.progressing(if self.bodies[a].motion >= self.bodies[b].motion { a } else { b })
    }

    /// Returns whether the contact is new. Age counts only steps awake, so sleep does not end one.
    fn note_touch(&mut self, pair: [BodyKey; 2]) -> bool {
        let body = self.keeper_of(pair);
        let age = body.age;
        let mut is_new = true;
        body.touches.retain(|&(known, then)| {
            let recent = age.wrapping_sub(then) <= GRACE_STEPS + 1;
            is_new &= !(recent && known == pair);
            recent && known != pair
        });
        body.touches.push((pair, age));
        is_new
    }

    /// The weight that the last step's wheels put on bodies that a feature watches.
    pub fn wheel_loads(&self) -> impl Iterator<Item = Contact> {
        let contacts = self.wheels.solved.iter().flat_map(|&chassis| self.wheel_contacts(chassis));
        contacts.filter(|contact| contact.bodies.iter().any(|&body| self.bodies[body].watched))
    }

    /// Whether a body's wheels can reach the ground.
    pub fn can_roll(&self, chassis: BodyKey) -> bool {
        let body = self.bodies.get(chassis);
        body.is_some_and(|body| {
            body.weld.is_none() && self.bodies.takes_part(chassis, &self.colliders)
        })
    }

    pub fn bears(&self, footprint: &Footprint) -> bool {
        footprint.is_borne(&self.bodies, &self.colliders)
    }

    fn wheel_contacts(&self, chassis: BodyKey) -> impl Iterator<Item = Contact> {
        self.wheels.contacts(chassis, &self.bodies, &self.colliders, self.last_dt)
    }

    #[inline]
    pub(super) fn belt_between(&self, slots: [u32; 2]) -> Vector {
        self.conveyors.between(&self.bodies, &self.colliders, slots)
    }

    /// The event of a body that has come into a water, at the surface over or under a point.
    pub fn splash(&self, body: BodyKey, water: WaterKey, point: WorldVector) -> Event {
        let view = View::new(&self.waters.all[water], point);
        Event {
            water: self.waters.all.handle(water),
            other_user_data: view.water.def.user_data,
            point: (self.origin + point + (view.up() * view.surface()).as_dvec3()).into(),
            normal: view.up().into(),
            volume: self.colliders_of(body).map(|(_, it)| it.shape.unit_mass().mass).sum(),
            ..readout::event(self, EVENT_SPLASH, body)
        }
    }
}

impl Contact {
    /// The same contact, seen from the other side.
    pub fn flipped(mut self) -> Self {
        self.bodies.reverse();
        self.colliders.reverse();
        self.local_points.reverse();
        (self.normal, self.friction, self.couple) = (-self.normal, -self.friction, -self.couple);
        Self { relative_velocity: -self.relative_velocity, ..self }
    }
}
