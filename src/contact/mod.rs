//! Finds where shapes touch, and remembers it from step to step. It knows no world: colliders and
//! bodies are numbers here.

mod axis;
mod broad_phase;
mod buried;
mod clip;
mod collide;
mod corners;
mod feature;
mod flat_spot;
mod guess;
mod manifold;
mod pair;
mod pairs;
mod parts;
mod patch;
mod piece;
mod polytope;
mod sat;
mod terrain;
#[cfg(test)]
mod tests;

pub use broad_phase::{BroadPhase, Extent, Proxy};
pub use buried::Floor;
pub use collide::{Encounter, Side};
pub use pair::{Motion, Pair};
pub use pairs::{Batch, Pairs, SavedPairs};
pub use patch::{Impulses, Patch, Point, RAISED};

/// Shapes within this many metres of touching get a patch, so that the solver sees them coming.
pub const MARGIN: f32 = 0.02;
