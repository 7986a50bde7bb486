//! Ragdoll files, and the ragdolls made from them.

pub mod ragdolls;
pub mod skeletons;
