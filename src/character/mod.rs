//! Character controllers.

use serde::{Deserialize, Serialize};

use crate::scene::Scene;

#[derive(Default, Serialize, Deserialize)]
pub struct Characters {}

impl Characters {
    /// Runs before the solver of every step.
    pub fn prepare(&mut self, _scene: &mut Scene, _dt: f32) {}

    /// Runs at the end of every call that writes, before `scene.changes` is cleared. In a step
    /// `stepped` is true.
    pub fn notice(&mut self, _scene: &mut Scene, _stepped: bool) {}

    /// After recentring, which added `shift` to every position around the origin.
    pub fn shift(&mut self, _shift: crate::math::WorldVector) {}

    /// Takes the place of `replaced` after a restore.
    pub fn succeed(&mut self, _replaced: &Self, _same_world: bool) {}
}
