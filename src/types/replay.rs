//! Replays.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::{check, size};
use crate::error::Result;

/// How a world is recorded.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct ReplayDef {
    /// The size of this struct in bytes.
    pub size: u32,
    /// Frames for each second of simulation, and at most one a step. Default: 30.
    pub frame_rate: f32,
    /// Recording ends, with a warning, once this many poses are kept. Only what moves adds any, at
    /// 32 bytes each. Default: 8,000,000.
    pub max_poses: u32,
}

impl Default for ReplayDef {
    fn default() -> Self {
        Self { size: size::<Self>(), frame_rate: 30.0, max_poses: 8_000_000 }
    }
}

impl ReplayDef {
    pub fn validate(&self) -> Result {
        check::between("frame_rate", self.frame_rate, 0.01, 1000.0)?;
        check::range("max_poses", self.max_poses, 1, 50_000_000)
    }
}
