//! What a character does to dynamic bodies and structures, and they to it.
//!
//! Its body is kinematic, so the solver would let nothing move it and feel nothing of its weight.

use super::floor::Footing;
use super::{Character, Characters};
use crate::destruction::{Destruction, Reached};
use crate::id::BodyKey;
use crate::math::Vector;
use crate::query::Found;
use crate::scene::{Contact, Scene};

/// The solver cannot hold a body steady under much more than this many times its own weight.
const MOST_LOAD: f32 = 10.0;
/// In m/s: anything slower only leans on a character.
const LEAST_KNOCK: f32 = 0.25;
/// In m/s: what only trembles is not pushed, so that it can sleep.
const LEAST_PUSH: f32 = 0.02;
/// The most speed that one blast gives it, in m/s.
const FASTEST_THROW: f32 = 50.0;

/// The mass that a dynamic root seems to have, when pushed at a point along a unit direction.
fn felt_mass(scene: &Scene, root: BodyKey, point: Vector, direction: Vector) -> f32 {
    let body = &scene.bodies[root];
    let lever = (point - body.center_of_mass()).cross(direction);
    1.0 / (1.0 / body.mass.mass + lever.dot(body.spin_from(lever)))
}

impl Character {
    /// Brings what it walked into up to its own speed, as far as its strength allows.
    pub(super) fn push(&self, scene: &mut Scene, obstacles: &[Found], velocity: Vector, dt: f32) {
        let up = scene.bodies[self.body].pose.rotation * Vector::Y;
        let mut strength = self.def.push_force * dt;
        for Found { collider, impact, .. } in obstacles {
            let root = scene.root(scene.colliders[*collider].body);
            let direction = -impact.normal.reject_from_normalized(up).normalize_or_zero();
            let lag = (velocity - scene.bodies[root].velocity_at(impact.point)).dot(direction);
            if scene.bodies[root].is_dynamic() && lag > LEAST_PUSH && strength > 0.0 {
                let impulse = strength.min(lag * felt_mass(scene, root, impact.point, direction));
                strength -= impulse;
                // It is refused only if the body is already at the limit of speed.
                let _ = scene.apply_impulse(root, direction * impulse, Some(impact.point));
            }
        }
    }

    /// Puts its weight on a dynamic floor for one step.
    pub(super) fn press_floor(&self, scene: &mut Scene) {
        let Some(Footing { body, point }) = self.floor(scene).map(|floor| floor.footing) else {
            return;
        };
        let root = scene.root(body);
        if scene.bodies[root].is_dynamic() {
            let mass = self.def.mass.min(MOST_LOAD * scene.bodies[root].mass.mass);
            scene.apply_weight(root, scene.gravity_on(self.body, point) * mass, point);
        }
    }

    pub(super) fn load_structure(&self, scene: &Scene, destruction: &mut Destruction) {
        let Some(floor) = self.floor(scene) else { return };
        let Footing { body, point } = floor.footing;
        if let Some(piece) = destruction.instances.piece_of(body) {
            let weight = scene.gravity_on(self.body, point) * self.def.mass;
            let _ =
                destruction.add_load(scene, piece.instance, floor.found.item(scene), point, weight);
        }
    }

    /// The solver stopped a body dead against the character. Shares that body's momentum instead.
    /// The character is the contact's first side.
    pub(super) fn take_knock(&mut self, scene: &mut Scene, contact: &Contact) {
        let root = scene.root(contact.bodies[1]);
        let up = scene.bodies[self.body].pose.rotation * Vector::Y;
        let floor = self.floor.map(|floor| floor.footing);
        let direction = match floor {
            Some(_) if contact.normal.dot(up).abs() > 0.9 => return,
            Some(_) => -contact.normal.reject_from_normalized(up).normalize(),
            None => -contact.normal,
        };
        let base = floor.map_or(Vector::ZERO, |floor| floor.velocity(scene));
        let (theirs, own) =
            (contact.relative_velocity.dot(direction), (self.momentum + base).dot(direction));
        let can_knock = scene.bodies[root].is_dynamic() && !scene.bodies[root].is_cosmetic;
        if !can_knock || theirs < base.dot(direction) + LEAST_KNOCK {
            return;
        }
        let mass = felt_mass(scene, root, contact.point, direction);
        let gain = (theirs - own).max(0.0) / (1.0 + self.def.mass / mass);
        self.momentum += direction * gain;
        // Its other contacts may have given that speed back already.
        let lag =
            theirs.min(own + gain) - scene.bodies[root].velocity_at(contact.point).dot(direction);
        let owed = (mass * lag).min(contact.impulse);
        if owed > 0.0 {
            let _ = scene.apply_impulse(root, direction * owed, Some(contact.point));
        }
    }
}

impl Characters {
    pub fn take_blast(&mut self, reached: &Reached) {
        if let Some(&key) = self.by_body.get(&reached.body) {
            let character = &mut self.all[key];
            character.momentum +=
                (reached.impulse / character.def.mass).clamp_length_max(FASTEST_THROW);
        }
    }
}
