//! Structs for ragdoll.
