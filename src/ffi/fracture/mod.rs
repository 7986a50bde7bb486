//! Fracture: meshes into solids, solids into assets, and chunks back into meshes.

pub mod drawing;
pub mod shatter;
pub mod solid;
