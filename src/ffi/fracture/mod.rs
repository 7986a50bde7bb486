//! Shims for fracture.
