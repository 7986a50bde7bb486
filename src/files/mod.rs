//! Reading and writing glTF, TOML and engine projects.

pub mod destructible;
pub mod disk;
pub mod gltf;
mod source;
pub mod text;

pub use source::Source;

/// The glTF scenes that have been loaded into a world.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Levels {}

impl Levels {
    /// Takes the place of `replaced` after a restore.
    pub fn succeed(&mut self, _replaced: &Self, _same_world: bool) {}
}
