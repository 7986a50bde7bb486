//! Destructibles in a world.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::events::Events;
use crate::math::WorldVector;
use crate::scene::Scene;

#[derive(Default, Serialize, Deserialize)]
pub struct Destruction {}

impl Destruction {
    /// Whether a step would have nothing to do, given that nothing in the scene is awake.
    pub fn is_idle(&self) -> bool {
        true
    }

    /// Runs after the solver, with `scene.contacts` filled.
    pub fn step(&mut self, _scene: &mut Scene, _events: &mut Events, _dt: f32) {}

    /// Runs at the end of every call that writes, before `scene.changes` is cleared.
    pub fn notice(&mut self, _scene: &mut Scene) {}

    /// After recentring, which added `shift` to every position around the origin.
    pub fn shift(&mut self, _shift: WorldVector) {}

    /// Takes the place of `replaced` after a restore. `Body::piece_of` may need new handles.
    pub fn succeed(&mut self, _replaced: &Self, _scene: &mut Scene, _same_world: bool) {}

    pub fn hash(&self, _hasher: &mut Xxh3) {}
}
