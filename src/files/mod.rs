//! Reading and writing glTF, TOML and engine projects.

pub mod destructible;
pub mod disk;
pub mod gltf;
mod source;
pub mod text;

pub use source::Source;
