//! Collisions as damage: by energy and substance, or by Blast's severity.

mod bullet;
mod energy;
mod foreign;
mod plugs;
mod severity;

pub(super) use bullet::{Bullet, take_bullet};
pub use foreign::take_foreign_hit;
pub(super) use plugs::take_energetic_impacts;
pub use severity::contact_cap;
pub(super) use severity::take_severe_impacts;

use super::{Instances, PieceKey};
use crate::scene::{Contact, Scene};

/// Bodies that close more slowly than this, in m/s, are resting on each other.
pub(super) const RESTING_SPEED: f32 = 0.1;
/// A hit becomes a force that lasts this long, in seconds, whatever the step.
pub(super) const IMPACT_DURATION: f32 = 0.01;

/// What follows takes contacts whose first side is the piece.
pub(super) fn closing_speed(contact: &Contact) -> f32 {
    -contact.relative_velocity.dot(contact.normal)
}

pub(super) fn struck_chunk(scene: &Scene, contact: &Contact) -> u32 {
    let shape = &scene.colliders[contact.colliders[0]].shape;
    match shape.items[..] {
        [only] => only,
        _ => shape.item(shape.part_at(contact.local_points[0])),
    }
}

/// Infinite if neither side can be moved.
pub(super) fn reduced_mass(scene: &Scene, contact: &Contact) -> f32 {
    let roots = contact.bodies.map(|body| &scene.bodies[scene.root(body)]);
    1.0 / roots
        .iter()
        .filter(|root| root.is_dynamic())
        .fold(0.0, |sum, root| sum + 1.0 / root.mass.mass)
}

impl Instances {
    /// Visits each piece's contacts with each other body, turned so that the piece is first. A
    /// client's pieces jump when they are corrected, so they neither strike nor load anything.
    pub(super) fn each_touch(
        &mut self,
        contacts: &[Contact],
        mut visit: impl FnMut(&mut Self, PieceKey, &mut [Contact]),
    ) {
        let mut turned = Vec::new();
        for pair in contacts.chunk_by(|a, b| a.bodies == b.bodies) {
            for side in 0..2 {
                if let Some(piece) = self.piece_of(pair[0].bodies[side])
                    && !self.is_on_client(pair[0].bodies[1 - side])
                {
                    turned.clear();
                    turned.extend(pair.iter().map(|&c| if side == 0 { c } else { c.flipped() }));
                    visit(self, piece, &mut turned);
                }
            }
        }
    }
}
