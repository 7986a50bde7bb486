//! Levels, rigid files, material files and collision settings.

mod gltf_layer;
