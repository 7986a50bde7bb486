//! Queries, overlaps and debugging.

pub mod batch;
mod common;
pub mod debug;
mod many;
pub mod overlap;
pub mod single;
