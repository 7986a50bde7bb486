//! Queries, overlaps and debugging.

pub mod batch;
mod common;
pub mod debug;
pub mod overlap;
pub mod single;
