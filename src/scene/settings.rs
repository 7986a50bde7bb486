//! A body's plain settings. Most bodies have the same as many others, and share one copy.

use std::ops::{Deref, DerefMut};

use bytemuck::{Zeroable, bytes_of};
use serde::{Deserialize, Serialize};

use crate::id::Shared;
use crate::types::{BodyDef, MOBILITY_MOVABLE};

/// A def without its handles, owner and user data, which `BodySpec` holds.
#[derive(Clone, Serialize, Deserialize)]
pub struct BodySettings(Shared<BodyDef>);

impl BodySettings {
    /// Shares one of `known` if it can.
    pub(super) fn like(def: BodyDef, known: &[Self]) -> Self {
        let BodyDef { shape, rigid, material, preset, gravity, parent, owner, user_data, .. } =
            BodyDef::zeroed();
        let mobility = if def.simulate == 1 { MOBILITY_MOVABLE } else { def.mobility };
        let def = BodyDef {
            shape,
            rigid,
            material,
            preset,
            gravity,
            parent,
            owner,
            user_data,
            mobility,
            ..def
        };
        let same = known.iter().find(|known| bytes_of(&***known) == bytes_of(&def));
        same.cloned().unwrap_or_else(|| Self(Shared::new(def)))
    }

    /// Takes another's copy if it is the same, and returns whether it is.
    #[inline]
    pub fn share(&mut self, other: &Self) -> bool {
        if !self.0.same(&other.0) && bytes_of(&**self) == bytes_of(&**other) {
            self.clone_from(other);
        }
        self.0.same(&other.0)
    }
}

impl Default for BodySettings {
    fn default() -> Self {
        Self::like(BodyDef::default(), &[])
    }
}

impl Deref for BodySettings {
    type Target = BodyDef;

    #[inline]
    fn deref(&self) -> &BodyDef {
        &self.0
    }
}

impl DerefMut for BodySettings {
    fn deref_mut(&mut self) -> &mut BodyDef {
        self.0.make_mut()
    }
}
