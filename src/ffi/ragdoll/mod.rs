//! Ragdolls.
