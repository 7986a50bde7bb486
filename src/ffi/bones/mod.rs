//! Bone chains.
