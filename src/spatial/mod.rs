//! Geometry without a world: an index of shapes, and exact tests between them.
//!
//! The tests work in doubles, so that a small shape meets a kilometre-wide one where it should.

mod convex;
mod index;
mod solid;

pub use convex::{Convex, Core, Frame};
pub use index::{Index, Select, Tags};
pub use solid::{Gap, Impact, Solid, VOXEL_SIDES};
