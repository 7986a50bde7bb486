//! Structs for files.
