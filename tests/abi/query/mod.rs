//! Queries, overlaps and debugging.

mod bad_input;
mod chunks;
mod debug;
mod filters;
pub mod helpers;
mod moves;
mod overlaps;
mod random;
mod shapes;
