//! Skeletons and ragdolls.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::{Bool, NO_INDEX, Pose, check, size};
use crate::error::Result;
use crate::id::{PresetId, SkeletonId};

/// The most bones in a skeleton.
pub const MAX_SKELETON_BONES: u32 = 1024;

/// One bone of a skeleton. A file's bones are numbered as the joints of its skin.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct SkeletonBone {
    /// The size of this struct in bytes.
    pub size: u32,
    /// Its parent. Default: `NO_INDEX`, for a root.
    pub parent: u32,
    /// In the model's space. Default: at the origin.
    pub rest_pose: Pose,
    /// Whether it has a body. A bone without one follows its parent. Not read going in.
    pub has_body: Bool,
    /// Zero.
    pub reserved: u32,
}

impl Default for SkeletonBone {
    fn default() -> Self {
        Self {
            size: size::<Self>(),
            parent: NO_INDEX,
            rest_pose: Pose::default(),
            ..Self::zeroed()
        }
    }
}

/// What moves a ragdoll's bone.
pub type RagdollMode = u32;
/// Physics alone.
pub const RAGDOLL_SIMULATED: RagdollMode = 0;
/// The animation. Its body is kinematic.
pub const RAGDOLL_ANIMATED: RagdollMode = 1;
/// Physics, while its joint turns it toward the animation.
pub const RAGDOLL_POWERED: RagdollMode = 2;

/// A new ragdoll, which starts in its rest pose.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct RagdollDef {
    /// The size of this struct in bytes.
    pub size: u32,
    /// Of every bone. Default: simulated.
    pub mode: RagdollMode,
    /// Required.
    pub skeleton: SkeletonId,
    /// Where the model's space is in the world.
    pub pose: Pose,
    /// Of every body. Null takes the file's collision settings, or else Ragdoll.
    pub preset: PresetId,
    /// Of every body: the host's actor, for ignore lists.
    pub owner: u64,
    /// Of every body.
    pub user_data: u64,
}

impl Default for RagdollDef {
    fn default() -> Self {
        Self { size: size::<Self>(), pose: Pose::default(), ..Self::zeroed() }
    }
}

/// How one bone of a ragdoll moves.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct RagdollBoneDef {
    /// The size of this struct in bytes.
    pub size: u32,
    /// Default: simulated.
    pub mode: RagdollMode,
    /// The pose read back is the animation's at 0, and the body's at 1. Default: 1.
    pub blend: f32,
    /// 1/s², when powered. Default: 1,000.
    pub stiffness: f32,
    /// 1/s, when powered. Default: 100.
    pub damping: f32,
    /// N·m, when powered. Default: 0, no limit.
    pub max_torque: f32,
}

impl Default for RagdollBoneDef {
    fn default() -> Self {
        Self {
            size: size::<Self>(),
            blend: 1.0,
            stiffness: 1000.0,
            damping: 100.0,
            ..Self::zeroed()
        }
    }
}

impl RagdollBoneDef {
    pub fn validate(&self) -> Result {
        check::range("mode", self.mode, 0, RAGDOLL_POWERED)?;
        check::between("blend", self.blend, 0.0, 1.0)?;
        check::not_negative("stiffness", self.stiffness)?;
        check::not_negative("damping", self.damping)?;
        check::not_negative("max_torque", self.max_torque)
    }
}
