//! Tests of ragdolls.
