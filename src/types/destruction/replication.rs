//! Keeping copies of a destructible alike on several machines.

use bytemuck::{Pod, Zeroable};

use crate::error::Result;
use crate::types::{check, size};

/// A destructible's part in a networked game.
pub type Replication = u32;
/// It breaks by itself, and tells nobody. The default.
pub const REPLICATION_OFF: Replication = 0;
/// It breaks by itself, and makes deltas, which the host must drain.
pub const REPLICATION_SERVER: Replication = 1;
/// It changes only by deltas and full states. Damage, fields, impacts, stress, debris filters and
/// the world's bounds do nothing to it, and a repair or a reset is refused. Its pieces still move,
/// but do not damage other destructibles.
pub const REPLICATION_CLIENT: Replication = 2;

/// What goes into a correction.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct CorrectionDef {
    pub size: u32,
    /// Its greatest length, 128 or more. A piece takes about 30. Default 1200, to fit one packet.
    pub max_bytes: u32,
}

impl Default for CorrectionDef {
    fn default() -> Self {
        Self { size: size::<Self>(), max_bytes: 1200 }
    }
}

impl CorrectionDef {
    pub fn validate(&self) -> Result {
        check::range("max_bytes", self.max_bytes, 128, u32::MAX)
    }
}
