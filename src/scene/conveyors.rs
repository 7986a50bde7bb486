//! Colliders whose surfaces move while they stay where they are.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Bodies, Collider, Colliders};
use crate::id::ColliderKey;
use crate::math::Vector;

/// Their slots.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Conveyors(BTreeSet<u32>);

impl Collider {
    /// In the scene's axes.
    #[inline]
    pub fn surface_velocity(&self, bodies: &Bodies) -> Vector {
        match self.spec.surface_velocity {
            Vector::ZERO => Vector::ZERO,
            velocity => bodies[self.body].pose.rotation * velocity,
        }
    }
}

impl Conveyors {
    /// After a collider has come, gone or changed.
    #[inline]
    pub fn list(&mut self, colliders: &Colliders, key: ColliderKey) {
        if colliders.get(key).is_some_and(|it| it.spec.surface_velocity != Vector::ZERO) {
            self.0.insert(key.slot);
        } else if !self.0.is_empty() {
            self.0.remove(&key.slot);
        }
    }

    /// The surface velocity of the second of two collider slots, less the first's.
    #[inline]
    pub fn between(&self, bodies: &Bodies, colliders: &Colliders, slots: [u32; 2]) -> Vector {
        if self.0.is_empty() {
            return Vector::ZERO;
        }
        let [first, second] = slots.map(|slot| {
            let collider = self.0.contains(&slot).then(|| colliders.at(slot)).flatten();
            collider.map_or(Vector::ZERO, |(_, collider)| collider.surface_velocity(bodies))
        });
        second - first
    }
}
