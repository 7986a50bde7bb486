//! Each engine behind the same few calls.

mod library;
mod peer;
mod rapier;
pub mod talus;

use crate::scenes::{Casts, Hit, Scene};

pub use self::peer::{BOX3D, JOLT, PHYSX};
pub use self::rapier::RAPIER;
pub use self::talus::{FAST, TALUS};

/// Talus, then the peers.
pub const FIELD: [Engine; 4] = [TALUS, PHYSX, JOLT, BOX3D];

#[derive(Clone, Copy)]
pub struct Engine {
    pub name: &'static str,
    pub create: fn(&Scene) -> Box<dyn World>,
}

/// Runs a prepared batch of casts. Only `run` is timed.
pub trait Caster {
    fn run(&mut self);
    fn hits(&self) -> Vec<Hit>;
}

pub trait World {
    fn step(&mut self);

    /// The height of each body of the scene, in its order.
    fn heights(&self) -> Vec<f32>;

    /// Lets an engine rebuild its trees after loading. It is never timed.
    fn optimise(&mut self) {}

    /// Copies out the pose of each body that moved, and counts them. `None` if it takes no part in
    /// the rows that need this.
    fn read_poses(&mut self) -> Option<usize> {
        None
    }

    fn caster<'a>(&'a self, _casts: &'a Casts) -> Option<Box<dyn Caster + 'a>> {
        None
    }
}
