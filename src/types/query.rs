//! Structs for query.
