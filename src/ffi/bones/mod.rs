//! Shims for bone chains.

pub mod defaults;
pub mod file;
pub mod gatherer;
pub mod rig;
pub mod update;

use crate::rigs::View;
use crate::world::World;

fn view(world: &World) -> View<'_> {
    let World { scene, board, characters, ragdolls, .. } = world;
    View { scene, board, characters, ragdolls }
}
