//! The layout of `TALUS_destructible`. `docs/destruction.md` describes it for other programs.

use serde::{Deserialize, Serialize};

use crate::fracture::{Bulk, Section, Settings};
use crate::math::{Matrix, Vector};

pub const EXTENSION: &str = "TALUS_destructible";
pub const VERSION: u64 = 1;

/// Each number but the version is an accessor.
#[derive(Serialize, Deserialize)]
pub struct Tables {
    pub version: u64,
    /// Parent, flags, substance, mesh.
    pub chunks: usize,
    /// `BULK_FLOATS` for each chunk.
    pub bulks: usize,
    /// Chunk, number of vertices, number of faces.
    pub hulls: usize,
    pub vertices: usize,
    /// Number of corners, material.
    pub faces: usize,
    pub planes: usize,
    pub corners: usize,
    /// First chunk, second chunk, substance, flags.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bonds: Option<usize>,
    /// `SECTION_FLOATS` for each bond.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sections: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// The materials of cut faces.
    #[serde(default)]
    pub interior: Vec<usize>,
    #[serde(default)]
    pub settings: Settings,
}

pub const CHUNK_SUPPORT: u32 = 1;
pub const BOND_UNBREAKABLE: u32 = 1;
pub const BULK_FLOATS: usize = 13;
pub const SECTION_FLOATS: usize = 14;

pub fn bulk_floats(bulk: &Bulk) -> impl Iterator<Item = f32> {
    [bulk.volume].into_iter().chain(bulk.centroid.to_array()).chain(bulk.spread.to_cols_array())
}

pub fn bulk(floats: &[f32]) -> Bulk {
    let (centroid, spread) =
        (Vector::from_slice(&floats[1..]), Matrix::from_cols_slice(&floats[4..]));
    Bulk { volume: floats[0], centroid, spread }
}

pub fn section_floats(section: &Section) -> impl Iterator<Item = f32> {
    let vectors = [section.centroid, section.normal, section.axis];
    let vectors = vectors.into_iter().flat_map(|vector| vector.to_array());
    vectors.chain([section.area]).chain(section.second_moments).chain(section.extents)
}

pub fn section(floats: &[f32]) -> Section {
    let [centroid, normal, axis] = [0, 3, 6].map(|at| Vector::from_slice(&floats[at..]));
    let (second_moments, extents) = ([floats[10], floats[11]], [floats[12], floats[13]]);
    Section { centroid, normal, axis, area: floats[9], second_moments, extents }
}
