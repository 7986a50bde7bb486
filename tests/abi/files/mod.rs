//! Levels, rigid files, material files and collision settings.

#[macro_use]
pub mod helpers;

mod bad_files;
mod gltf_layer;
mod joints;
mod khronos_scenes;
mod levels;
mod material_files;
mod projects;
mod rigid_files;
pub mod saving;
mod settings;
mod shapes;
