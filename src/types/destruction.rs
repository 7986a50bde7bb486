//! Destructibles: their assets, settings and damage.

/// The most chunks in one asset.
pub const MAX_CHUNKS: u32 = 1_000_000;
/// The most bonds in one asset.
pub const MAX_BONDS: u32 = 8_000_000;
/// The greatest depth of a chunk. A root has depth 0.
pub const MAX_CHUNK_DEPTH: u32 = 255;
/// How many substance slots a destructible has.
pub const MAX_SUBSTANCES: u32 = 256;
