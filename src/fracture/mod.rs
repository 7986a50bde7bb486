//! Chunks, bonds and damage, with no knowledge of a world.
