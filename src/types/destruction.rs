//! Structs for destruction.
