//! Recording a world as an animated glTF.

use crate::destruction::Destruction;
use crate::scene::Scene;

/// No part of the simulation: it is in no snapshot or hash.
#[derive(Default)]
pub struct Recorder {}

impl Recorder {
    /// Runs at the end of every step.
    pub fn capture(&mut self, _scene: &Scene, _destruction: &Destruction, _dt: f32) {}
}
