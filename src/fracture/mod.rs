//! Chunks, bonds and how they come apart. Pure geometry and bookkeeping: no world and no solver.

pub mod asset;
mod bulk;
mod convex;
pub mod cut;
mod mesh;
mod section;
#[cfg(test)]
mod tests;
mod touching;
pub mod voronoi;

pub use asset::{Asset, AssetDef, Bond, Chunk, ChunkDef, Role, WORLD};
pub use bulk::{Bulk, Moments};
pub use convex::{Clipper, Convex, Face, Plane};
pub use mesh::{Mesh, Palette, Surface, Texture};
pub use section::Section;
pub use touching::{Anchor, Skin, find_bonds};
