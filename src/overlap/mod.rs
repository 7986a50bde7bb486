//! Which bodies overlap, and the events when that changes.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::events::Events;
use crate::scene::Scene;

#[derive(Default, Serialize, Deserialize)]
pub struct Overlaps {}

impl Overlaps {
    /// Runs at the end of every call that writes, for `scene.changes`. In a step `stepped` is true,
    /// and `scene.stepped` has moved too.
    pub fn update(&mut self, _scene: &Scene, _events: &mut Events, _stepped: bool) {}

    /// Takes the place of `replaced` after a restore.
    pub fn succeed(&mut self, _replaced: &Self, _scene: &Scene) {}

    pub fn hash(&self, _hasher: &mut Xxh3) {}
}
