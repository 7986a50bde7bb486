//! Destructible files: a `.glb` with the `TALUS_destructible` extension, or meshes already cut.

mod extras;
mod format;
pub mod palette;
pub mod placed;
mod precut;
mod read;
pub mod saved;
mod write;

use std::path::Path;

use glam::DAffine3;

pub use write::{primitives, save};

use super::gltf::Document;
use super::rigid::candidates;
use super::{Source, as_bad_data};
use crate::error::{Error, Result};
use crate::fracture::Asset;
use crate::log;
use crate::math::Vector;
use crate::types::{HANDEDNESS_LEFT, Handedness};

const MIRROR: Vector = Vector::new(-1.0, 1.0, 1.0);

/// Takes either kind of file.
pub fn load(source: Source) -> Result<Asset> {
    of_document(&Document::load(source)?).map_err(|error| source.blame(error))
}

fn of_document(document: &Document) -> Result<Asset> {
    let precut = || precut::asset(document, document.scene(), &DAffine3::IDENTITY);
    read::asset(document).transpose().unwrap_or_else(precut).map_err(as_bad_data)
}

/// The override, else the file beside the model, else the model's own chunks, and else its meshes.
pub fn find(model: &Path, overriding: Option<&Path>, allow_outside: bool) -> Result<Asset> {
    let mut cause = overriding.map(|_| "the override names no file".to_owned());
    if let Some(path) = candidates(model, overriding, "destructible").first() {
        match load(Source::Path { path, allow_outside }) {
            Ok(asset) => return Ok(asset),
            Err(error) => cause = Some(error.message),
        }
    }
    let missing = || format!("there is no {}", model.with_extension("destructible.glb").display());
    let source = Source::Path { path: model, allow_outside };
    let as_for_model = |error: Error| {
        error.at(format!("{}; as for the model", cause.clone().unwrap_or_else(missing)))
    };
    let document = Document::load(source).map_err(as_for_model)?;
    let asset = of_document(&document).map_err(|error| as_for_model(source.blame(error)))?;
    if cause.is_some() || document.json.extensions.raw(format::EXTENSION).is_none() {
        log::warn(
            source.label(format!(
                "its own meshes become the chunks: {}",
                cause.unwrap_or_else(missing)
            )),
        );
    }
    Ok(asset)
}

/// Between the file's hand and a world's, in either direction. `None` if they are the same.
pub fn for_hand(asset: &Asset, handedness: Handedness) -> Option<Asset> {
    let mut mirrored = (handedness == HANDEDNESS_LEFT).then(|| asset.scaled(MIRROR))?;
    for filter in &mut mirrored.settings.debris_filters {
        (filter.bounds_min.x, filter.bounds_max.x) = (-filter.bounds_max.x, -filter.bounds_min.x);
    }
    Some(mirrored)
}
