//! Channels, responses and collision settings.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::{check, size};
use crate::error::{Error, Result};

/// An object type or a trace channel. 9 to 13 are spare, and 14 to 31 are for the project.
pub type Channel = u32;
/// Things that never move.
pub const CHANNEL_WORLD_STATIC: Channel = 0;
/// Things that move.
pub const CHANNEL_WORLD_DYNAMIC: Channel = 1;
/// Characters.
pub const CHANNEL_PAWN: Channel = 2;
/// Traces for line of sight.
pub const CHANNEL_VISIBILITY: Channel = 3;
/// Traces for the camera.
pub const CHANNEL_CAMERA: Channel = 4;
/// Simulated props and ragdolls.
pub const CHANNEL_PHYSICS_BODY: Channel = 5;
/// Vehicles.
pub const CHANNEL_VEHICLE: Channel = 6;
/// Destructibles and their pieces.
pub const CHANNEL_DESTRUCTIBLE: Channel = 7;
/// Triggers.
pub const CHANNEL_TRIGGER: Channel = 8;
/// The first of the project's own channels.
pub const CHANNEL_FIRST_CUSTOM: Channel = 14;

/// How many channels there are.
pub const CHANNEL_COUNT: u32 = 32;
/// A mask of every channel. Channel `c` is bit `1 << c`.
pub const ALL_CHANNELS: u64 = 0xffff_ffff;

/// What a channel is for.
pub type ChannelKind = u32;
/// A type that objects can have.
pub const CHANNEL_KIND_OBJECT: ChannelKind = 0;
/// Only for queries.
pub const CHANNEL_KIND_TRACE: ChannelKind = 1;

/// How an object treats a channel. A pair's result is the lesser of its two responses.
pub type Response = u32;
/// They pass through each other unnoticed.
pub const RESPONSE_IGNORE: Response = 0;
/// They pass through each other, and that can be reported.
pub const RESPONSE_OVERLAP: Response = 1;
/// They collide.
pub const RESPONSE_BLOCK: Response = 2;

/// What a collider takes part in.
pub type CollisionEnabled = u32;
/// Nothing.
pub const COLLISION_NONE: CollisionEnabled = 0;
/// Queries and overlaps, but no contacts.
pub const COLLISION_QUERY_ONLY: CollisionEnabled = 1;
/// Contacts, but queries do not see it.
pub const COLLISION_PHYSICS_ONLY: CollisionEnabled = 2;
/// Everything.
pub const COLLISION_QUERY_AND_PHYSICS: CollisionEnabled = 3;

/// A channel's settings.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct ChannelDef {
    /// The size of this struct in bytes.
    pub size: u32,
    /// Default: an object type.
    pub kind: ChannelKind,
    /// What presets and custom settings start with for a new channel. Default: block.
    pub default_response: Response,
}

impl Default for ChannelDef {
    fn default() -> Self {
        Self { size: size::<Self>(), default_response: RESPONSE_BLOCK, ..Self::zeroed() }
    }
}

impl ChannelDef {
    pub fn validate(&self) -> Result {
        check::range("kind", self.kind, 0, CHANNEL_KIND_TRACE)?;
        check::range("default_response", self.default_response, 0, RESPONSE_BLOCK)
    }
}

/// The collision settings of a preset or a body. A channel in neither mask is ignored.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Collision {
    /// The size of this struct in bytes.
    pub size: u32,
    /// Default: query and physics.
    pub enabled: CollisionEnabled,
    /// Its own object type. Default: WorldStatic.
    pub channel: Channel,
    /// Zero.
    pub reserved: u32,
    /// The channels that it blocks. Default: all.
    pub blocks: u64,
    /// The channels that it overlaps. None may be in `blocks` too. Default: none.
    pub overlaps: u64,
}

impl Default for Collision {
    fn default() -> Self {
        Self {
            size: size::<Self>(),
            enabled: COLLISION_QUERY_AND_PHYSICS,
            blocks: ALL_CHANNELS,
            ..Self::zeroed()
        }
    }
}

impl Collision {
    pub fn validate(&self) -> Result {
        check::range("enabled", self.enabled, 0, COLLISION_QUERY_AND_PHYSICS)?;
        check::range("channel", self.channel, 0, CHANNEL_COUNT - 1)?;
        check::reserved(self.reserved)?;
        check::bits("blocks", self.blocks, ALL_CHANNELS)?;
        check::bits("overlaps", self.overlaps, ALL_CHANNELS)?;
        match self.blocks & self.overlaps {
            0 => Ok(()),
            both => Err(Error::invalid(format!(
                "channel {} is in both blocks and overlaps",
                both.trailing_zeros()
            ))),
        }
    }
}
