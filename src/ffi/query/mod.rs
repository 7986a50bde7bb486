//! Shims for query.
