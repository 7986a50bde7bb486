//! The library's only clock. It feeds the statistics, and never the simulation.
#![allow(clippy::disallowed_types)]

use std::time::Instant;

/// Of the last step, in milliseconds.
#[derive(Clone, Copy, Default)]
pub struct Timings {
    pub prepare: f32,
    pub solve: f32,
    pub contacts: f32,
    pub destruction: f32,
    pub events: f32,
}

pub struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    /// Milliseconds since the start or the last lap.
    pub fn lap(&mut self) -> f32 {
        let start = std::mem::replace(&mut self.0, Instant::now());
        (self.0 - start).as_secs_f32() * 1e3
    }
}
