//! One object's collision settings.

use serde::{Deserialize, Serialize};

use crate::types::{
    COLLISION_NONE, COLLISION_PHYSICS_ONLY, COLLISION_QUERY_ONLY, Channel, Collision,
    CollisionEnabled, RESPONSE_BLOCK, RESPONSE_IGNORE, RESPONSE_OVERLAP, Response,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    pub enabled: CollisionEnabled,
    pub channel: Channel,
    pub blocks: u32,
    pub overlaps: u32,
}

impl Filter {
    /// Gives one response to every channel.
    pub fn uniform(enabled: CollisionEnabled, channel: Channel, response: Response) -> Self {
        let all = |wanted: Response| if response == wanted { u32::MAX } else { 0 };
        Self { enabled, channel, blocks: all(RESPONSE_BLOCK), overlaps: all(RESPONSE_OVERLAP) }
    }

    #[inline]
    pub fn response(&self, channel: Channel) -> Response {
        if self.blocks >> channel & 1 != 0 {
            RESPONSE_BLOCK
        } else if self.overlaps >> channel & 1 != 0 {
            RESPONSE_OVERLAP
        } else {
            RESPONSE_IGNORE
        }
    }

    pub fn set_response(&mut self, channel: Channel, response: Response) {
        let bit = |wanted: Response| u32::from(response == wanted) << channel;
        self.blocks = self.blocks & !(1 << channel) | bit(RESPONSE_BLOCK);
        self.overlaps = self.overlaps & !(1 << channel) | bit(RESPONSE_OVERLAP);
    }

    /// The weaker of the two responses, whatever is enabled.
    #[inline]
    pub fn meet(&self, other: &Self) -> Response {
        self.response(other.channel).min(other.response(self.channel))
    }

    pub fn is_off(&self) -> bool {
        self.enabled == COLLISION_NONE
    }

    #[inline]
    pub fn in_queries(&self) -> bool {
        self.enabled & COLLISION_QUERY_ONLY != 0
    }

    #[inline]
    pub fn in_physics(&self) -> bool {
        self.enabled & COLLISION_PHYSICS_ONLY != 0
    }

    /// Whether anything at all could be stopped by it.
    pub fn is_solid(&self) -> bool {
        self.in_physics() && self.blocks != 0
    }

    pub fn makes_contact(&self, other: &Self) -> bool {
        self.in_physics() && other.in_physics() && self.meet(other) == RESPONSE_BLOCK
    }
}

impl From<Collision> for Filter {
    fn from(Collision { enabled, channel, blocks, overlaps, .. }: Collision) -> Self {
        Self { enabled, channel, blocks: blocks as u32, overlaps: overlaps as u32 }
    }
}

impl From<Filter> for Collision {
    fn from(Filter { enabled, channel, blocks, overlaps }: Filter) -> Self {
        let (blocks, overlaps) = (blocks.into(), overlaps.into());
        Self { enabled, channel, blocks, overlaps, ..Self::default() }
    }
}
