//! Structs for fracture.
