//! Geometry without a world: its kinds, an index of shapes, and exact tests between them.
//!
//! Trees are searched in floats. The tests work in doubles, so that a small shape meets a
//! kilometre-wide one where it should.

mod bounds;
mod convex;
mod geometry;
mod index;
mod slabs;
mod solid;
mod split;
mod triangles;
mod walk;

pub use bounds::Bounds;
pub use convex::{Convex, Core, Frame};
pub use geometry::{Compound, Face, Geometry, HeightField, HeightGrid, Hull, Plane, TriangleMesh};
pub use index::{BoxTree, Index, Select, Tags};
pub use slabs::Slabs;
pub use solid::{Gap, Impact, Solid, Span, VOXEL_SIDES};
pub use walk::Beam;
