//! Structs for replay.
