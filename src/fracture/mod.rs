//! Chunks, bonds and how they come apart. Pure geometry and bookkeeping: no world and no solver.

pub mod asset;
mod bulk;
mod convex;
pub mod cut;
mod damage;
mod mesh;
mod section;
mod settings;
mod statics;
mod structure;
#[cfg(test)]
mod tests;
mod touching;
pub mod voronoi;

pub use asset::{Asset, AssetDef, Bond, Chunk, ChunkDef, Refinement, Role, WORLD};
pub use bulk::{Bulk, Moments};
pub use convex::{Clipper, Convex, Face, Plane};
pub use damage::{Blow, Target};
pub use mesh::{Mesh, Palette, Surface, Texture};
pub use section::Section;
pub use settings::Settings;
pub use statics::Statics;
pub use structure::{Command, LEAST_HEALTH, Piece, Search, Split, Structure};
pub use touching::{Anchor, Skin, find_bonds};
