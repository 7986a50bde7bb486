//! What a rigid file gives the bodies that use it.

use serde::{Deserialize, Serialize};

use super::{ColliderSpec, MassSpec};
use crate::collision::{Filter, Settings};
use crate::id::{Registry, RigidId};
use crate::types::Notify;

pub static RIGIDS: Registry<RigidId, Rigid> = Registry::new();

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Rigid {
    pub colliders: Vec<ColliderSpec>,
    /// Takes the place of `colliders` on a body that simulates: default collision's hull.
    pub simulating_colliders: Option<Vec<ColliderSpec>>,
    pub mass: MassSpec,
    /// What the Default preset stands for.
    pub collision: Option<RigidCollision>,
    pub notify_hit: Notify,
    pub notify_overlap: Notify,
    pub notify_sleep: Notify,
}

/// Collision settings that belong to no world.
#[derive(Clone, Serialize, Deserialize)]
pub struct RigidCollision {
    /// Followed in a world that has a preset of this name.
    pub preset: Option<String>,
    pub otherwise: Filter,
}

impl Rigid {
    pub fn colliders(&self, simulates: bool) -> &[ColliderSpec] {
        self.simulating_colliders.as_ref().filter(|_| simulates).unwrap_or(&self.colliders)
    }
}

impl RigidCollision {
    pub fn filter(&self, settings: &Settings) -> Filter {
        let preset = self.preset.as_ref().and_then(|name| settings.find_preset(name).ok());
        preset
            .filter(|&key| key != settings.custom())
            .map_or(self.otherwise, |key| settings.presets[key].filter)
    }
}
