//! Warnings about the parts of a file that are not simulated.

use super::super::schema::*;
use crate::error::{Error, Result};
use crate::files::gltf::Document;

/// Physics that is written another way: earlier drafts, and other groups' extensions.
const OTHER_PHYSICS: [&str; 7] = [
    "KHR_collision_shapes",
    "KHR_rigid_bodies",
    "MSFT_rigid_bodies",
    "MSFT_collision_primitives",
    "OMI_physics_body",
    "OMI_physics_shape",
    "OMI_collider",
];

/// Extensions that start with one of these change nothing that a simulation needs.
const HARMLESS: [&str; 10] = [
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_mesh_quantization",
    "KHR_draco_",
    "EXT_meshopt_",
    "KHR_meshopt_",
    "TALUS_",
];

/// Refuses a file whose physics would otherwise be dropped without a word.
pub fn check_dialect(document: &Document) -> Result {
    let json = &document.json;
    let uses = |name: &str| {
        json.extensions_used.iter().any(|used| used == name) || json.extensions.raw(name).is_some()
    };
    let is_current = uses(IMPLICIT_SHAPES) || (uses(RIGID_BODIES) && !uses(OTHER_PHYSICS[0]));
    match OTHER_PHYSICS.into_iter().find(|name| uses(name)).filter(|_| !is_current) {
        Some(name) => Err(Error::bad_data(format!(
            "its physics is in {name}: export it again with {RIGID_BODIES} and {IMPLICIT_SHAPES}"
        ))),
        None => Ok(()),
    }
}

/// `carries_physics` marks the nodes that have a body or collider on or below them.
pub fn list(document: &Document, carries_physics: &[bool]) -> Vec<String> {
    let json = &document.json;
    let is_known = |name: &str| {
        [RIGID_BODIES, IMPLICIT_SHAPES].contains(&name)
            || HARMLESS.iter().any(|start| name.starts_with(start))
    };
    let mut notices: Vec<String> = (json.extensions_required.iter().filter(|name| !is_known(name)))
        .map(|name| format!("it requires {name}, which is not read"))
        .collect();
    let channels = json.animations.iter().flat_map(|animation| &animation.channels);
    let mut animated = channels
        .filter(|channel| channel.target.path != "weights")
        .filter_map(|channel| channel.target.node);
    if let Some(node) = animated.find(|&node| carries_physics.get(node) == Some(&true)) {
        notices.push(format!(
            "animations are not played: the host must move {}",
            document.describe(node)
        ));
    }
    notices
}
