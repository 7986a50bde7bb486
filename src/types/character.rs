//! Structs for character.
