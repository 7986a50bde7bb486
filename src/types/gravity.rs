//! Gravity fields.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::{Pose, Vec3, check, size};
use crate::error::Result;
use crate::id::BodyId;

/// The strongest gravity, in m/s².
pub const MAX_GRAVITY: f32 = 1e6;

/// The shape of a gravity field.
pub type GravityKind = u32;
/// The world's own gravity.
pub const GRAVITY_DEFAULT: GravityKind = 0;
/// Along one axis of the field's frame.
pub const GRAVITY_VECTOR: GravityKind = 1;
/// Toward the field's centre, and zero there.
pub const GRAVITY_SPHERE: GravityKind = 2;
/// Straight down onto the nearest face of a box.
pub const GRAVITY_CUBE: GravityKind = 3;

/// A signed axis.
pub type Axis = u32;
/// Positive X.
pub const AXIS_POSITIVE_X: Axis = 0;
/// Negative X.
pub const AXIS_NEGATIVE_X: Axis = 1;
/// Positive Y.
pub const AXIS_POSITIVE_Y: Axis = 2;
/// Negative Y.
pub const AXIS_NEGATIVE_Y: Axis = 3;
/// Positive Z.
pub const AXIS_POSITIVE_Z: Axis = 4;
/// Negative Z.
pub const AXIS_NEGATIVE_Z: Axis = 5;

/// Where a field takes hold of bodies that name no field.
pub type GravityVolume = u32;
/// Nowhere: only bodies that name it feel it.
pub const GRAVITY_VOLUME_NONE: GravityVolume = 0;
/// Within `volume_radius` of its centre.
pub const GRAVITY_VOLUME_SPHERE: GravityVolume = 1;
/// Within `volume_half_extents`, in its frame.
pub const GRAVITY_VOLUME_BOX: GravityVolume = 2;
/// In the whole world.
pub const GRAVITY_VOLUME_EVERYWHERE: GravityVolume = 3;

/// A gravity field.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct GravityDef {
    /// The size of this struct in bytes.
    pub size: u32,
    /// Default: vector.
    pub kind: GravityKind,
    /// A body that carries the field. If it is destroyed, the field gives the world's gravity.
    /// Default: none.
    pub source: BodyId,
    /// The field's frame: relative to the source if there is one, or else in the world.
    pub pose: Pose,
    /// m/s². Negative repels. Default: 9.8.
    pub acceleration: f32,
    /// The way that a vector field pulls. Default: negative Y.
    pub axis: Axis,
    /// m. Beyond it a sphere field weakens with the square of the distance. Default: 0, no falloff.
    pub falloff_radius: f32,
    /// m, a cube field's box. All zero takes the bounds of the source, such as voxel terrain, or
    /// with no source an even cube.
    pub cube_half_extents: Vec3,
    /// From 0 to 1: the share of each face of a cube field over which the pull turns toward the
    /// next face. Default: 0.
    pub edge_blend: f32,
    /// Default: none.
    pub volume: GravityVolume,
    /// m. Default: 1.
    pub volume_radius: f32,
    /// m. Default: 1.
    pub volume_half_extents: Vec3,
    /// Where volumes overlap the highest wins, and then the oldest. Default: 0.
    pub priority: i32,
    /// Zero.
    pub reserved: u32,
}

impl Default for GravityDef {
    fn default() -> Self {
        Self {
            size: size::<Self>(),
            kind: GRAVITY_VECTOR,
            pose: Pose::default(),
            acceleration: 9.8,
            axis: AXIS_NEGATIVE_Y,
            volume_radius: 1.0,
            volume_half_extents: Vec3::new(1.0, 1.0, 1.0),
            ..Self::zeroed()
        }
    }
}

impl GravityDef {
    pub fn validate(&self) -> Result {
        check::range("kind", self.kind, 0, GRAVITY_CUBE)?;
        self.pose.checked("pose")?;
        check::between("acceleration", self.acceleration, -MAX_GRAVITY, MAX_GRAVITY)?;
        check::range("axis", self.axis, 0, AXIS_NEGATIVE_Z)?;
        check::not_negative("falloff_radius", self.falloff_radius)?;
        if self.cube_half_extents != Vec3::default() {
            check::each("cube_half_extents", self.cube_half_extents, check::length)?;
        }
        check::between("edge_blend", self.edge_blend, 0.0, 1.0)?;
        check::range("volume", self.volume, 0, GRAVITY_VOLUME_EVERYWHERE)?;
        check::positive("volume_radius", self.volume_radius)?;
        check::each("volume_half_extents", self.volume_half_extents, check::positive)?;
        check::reserved(self.reserved)
    }
}

pub fn check_gravity(name: &str, gravity: Vec3) -> Result {
    check::each(name, gravity, |name, value| check::between(name, value, -MAX_GRAVITY, MAX_GRAVITY))
}
