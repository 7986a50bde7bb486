//! A rig's settings, and what a host tells it each frame.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::parts::bounded;
use crate::error::Result;
use crate::id::{BodyId, RigId};
use crate::types::{Bool, Pose, Vec3, check, size};

/// Where a rig gets the shapes around it.
pub type GatherSource = u32;
/// It gathers them itself.
pub const GATHER_SOURCE_LOCAL: GatherSource = 0;
/// From the publisher of its tag in its owner's family. Without one it has none.
pub const GATHER_SOURCE_SHARED: GatherSource = 1;
/// Shared while there is a publisher, and local while there is not.
pub const GATHER_SOURCE_AUTO: GatherSource = 2;

/// The settings of a whole rig.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct RigDef {
    /// The size of this struct in bytes.
    pub size: u32,
    /// Whether bones are pushed out of the simple shapes around them. Default: 0.
    pub simple_world_collision: Bool,
    /// The character's body. It gives the rig its gravity, object type, ground and family, and the
    /// rig never meets that family. A destroyed one counts as none. Default: none.
    pub owner: BodyId,
    /// The tag of the publisher to share. Default: 0.
    pub tag: u64,
    /// The same seed gives the same gusts. Default: 0.
    pub wind_seed: u64,
    /// Default: local.
    pub source: GatherSource,
    /// Whether each bone's path is swept against all that blocks the rig's object type, meshes and
    /// height fields included. It costs a query for each bone. Default: 0.
    pub swept_world_collision: Bool,
    /// Whether `gravity` holds in a world too, in place of the local gravity. Default: 0.
    pub override_gravity: Bool,
    /// m/s², when there is no world. Default: (0, -9.8, 0).
    pub gravity: Vec3,
    /// How much the wind varies, as a share of its speed. Default: 0.5.
    pub gust_strength: f32,
    /// Hz, how often it varies. Default: 1.
    pub gust_frequency: f32,
    /// Hz, of the fixed substeps, from 15 to 1000. Default: 60.
    pub substep_rate: f32,
    /// The most substeps in one update. Time beyond them is dropped. Default: 8.
    pub max_substeps: u32,
    /// m/s, times the character's scale. Faster travel is a teleport. Default: 50.
    pub teleport_speed: f32,
    /// rad/s. Faster turning is a teleport. Default: 60.
    pub teleport_turn_speed: f32,
    /// s, up to 10, simulated at once in the first update and after a reset. Default: 0.
    pub warm_up: f32,
    /// Zero.
    pub reserved: u32,
}

impl Default for RigDef {
    fn default() -> Self {
        Self {
            size: size::<Self>(),
            gravity: Vec3::new(0.0, -9.8, 0.0),
            gust_strength: 0.5,
            gust_frequency: 1.0,
            substep_rate: 60.0,
            max_substeps: 8,
            teleport_speed: 50.0,
            teleport_turn_speed: 60.0,
            ..Self::zeroed()
        }
    }
}

impl RigDef {
    pub fn validate(&self) -> Result {
        check::flag("simple_world_collision", self.simple_world_collision)?;
        check::range("source", self.source, 0, GATHER_SOURCE_AUTO)?;
        check::flag("swept_world_collision", self.swept_world_collision)?;
        check::flag("override_gravity", self.override_gravity)?;
        check::each("gravity", self.gravity, bounded)?;
        check::between("gust_strength", self.gust_strength, 0.0, 10.0)?;
        check::between("gust_frequency", self.gust_frequency, 0.0, 100.0)?;
        check::between("substep_rate", self.substep_rate, 15.0, 1000.0)?;
        check::range("max_substeps", self.max_substeps, 1, 1000)?;
        check::between("teleport_speed", self.teleport_speed, 1e-3, 1e6)?;
        check::between("teleport_turn_speed", self.teleport_turn_speed, 1e-3, 1e6)?;
        check::between("warm_up", self.warm_up, 0.0, 10.0)?;
        check::reserved(self.reserved)
    }
}

/// One rig's part in an update.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct RigFrame {
    /// The size of this struct in bytes.
    pub size: u32,
    /// Where the rig's bones start in the arrays of poses and results. Default: 0.
    pub first_bone: u32,
    /// Required.
    pub rig: RigId,
    /// Where the character is. Default: at the origin.
    pub pose: Pose,
    /// The character's scale, from 0.001 to 1000. Default: 1.
    pub scale: f32,
    /// Whether it got here by a jump, which its bones should not feel. Default: 0.
    pub teleported: Bool,
    /// m/s, in the world's axes. It drags each bone by that bone's damping. Default: 0.
    pub wind: Vec3,
    /// Zero.
    pub reserved: u32,
}

impl Default for RigFrame {
    fn default() -> Self {
        Self { size: size::<Self>(), pose: Pose::default(), scale: 1.0, ..Self::zeroed() }
    }
}

impl RigFrame {
    pub fn validate(&self) -> Result {
        self.pose.checked("pose")?;
        check::between("scale", self.scale, 1e-3, 1e3)?;
        check::flag("teleported", self.teleported)?;
        check::each("wind", self.wind, bounded)?;
        check::reserved(self.reserved)
    }
}
