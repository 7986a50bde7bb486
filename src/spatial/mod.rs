//! Geometry without a world: an index of shapes, and exact tests between them.

mod index;

pub use index::{Index, Item, Kind, Select, Tags};
