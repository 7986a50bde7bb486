//! Structs for bones.
