//! Destructible files: a `.glb` with the `TALUS_destructible` extension, or meshes already cut.

mod format;
pub mod palette;
mod precut;
mod read;
mod write;

pub use write::{primitives, save};

use super::Source;
use super::gltf::Document;
use crate::error::Result;
use crate::fracture::Asset;

/// Takes either kind of file.
pub fn load(source: Source) -> Result<Asset> {
    let document = Document::load(source)?;
    let precut = || precut::asset(&document, document.scene(), &glam::DAffine3::IDENTITY);
    read::asset(&document).transpose().unwrap_or_else(precut).map_err(|error| source.blame(error))
}
