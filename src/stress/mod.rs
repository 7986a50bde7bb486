//! Statics of bonded chunks.
