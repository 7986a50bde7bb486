//! Cutting triangle meshes into chunks.
