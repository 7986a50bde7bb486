//! Shims for destruction.
