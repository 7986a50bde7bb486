//! Shims for files.
