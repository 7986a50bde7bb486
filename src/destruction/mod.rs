//! Destructibles in a world. Each piece is a body, and all work hangs off queues of pieces, so one
//! that is intact or at rest costs a step nothing.

pub mod authoring;
mod bodies;
mod breaker;
mod damage;
mod debris;
mod dust;
mod explosion;
mod feed;
mod impacts;
mod instance;
mod instances;
mod lifecycle;
mod readout;
mod replication;
mod reports;
mod rewind;
mod shatter;
mod splitting;
mod stress;
mod thrown;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use breaker::Breaker;
pub use explosion::{Reached, explode};
pub use impacts::{contact_cap, take_foreign_hit};
pub use instance::{Instance, PieceBody};
pub use instances::Instances;
pub use replication::{
    Kind, Link, News, Opening, PACKET, RECEIPT, Reporter, Site, Update, apply_correction,
    make_correction,
};
pub use rewind::SavedDestruction;

use self::debris::freeze;
use self::impacts::{take_energetic_impacts, take_severe_impacts};
use self::reports::report_trails;
use crate::error::Result;
use crate::events::Events;
use crate::fracture::{Asset, Search};
use crate::id::{AssetId, DestructibleId, DestructibleKey, Registry};
use crate::scene::Scene;
use crate::types::destruction::{ChunkState, DestructionSettings};

pub static ASSETS: Registry<AssetId, Asset> = Registry::new();

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PieceKey {
    pub instance: DestructibleKey,
    pub number: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Destruction {
    pub instances: Instances,
    pub settings: DestructionSettings,
    by_network_id: BTreeMap<u64, DestructibleKey>,
    backlog: breaker::Backlog,
    debris: debris::Debris,
    stress: stress::Stress,
    emerging: thrown::Emerging,
    strays: replication::Strays,
    time: f64,
    #[serde(skip)]
    feed: feed::Feed,
    #[serde(skip)]
    scratch: Scratch,
}

/// Memory that holds nothing between calls.
#[derive(Clone, Default)]
struct Scratch {
    search: Search,
    /// What the servers that a restore has replaced had handed out.
    issued: Vec<(DestructibleId, replication::Issued)>,
    /// By body slot: its group among a step's impacts, or `NO_INDEX`.
    group_of: Vec<u32>,
}

impl Destruction {
    /// Runs after the solver, while the scene holds the step's contacts.
    pub fn step(&mut self, scene: &mut Scene, events: &mut Events, dt: f32) {
        if self.instances.is_empty() {
            return;
        }
        self.time += f64::from(dt);
        let moving: Vec<PieceKey> =
            scene.awake().iter().filter_map(|&body| self.instances.piece_of(body)).collect();
        self.stress.gather_loads(&mut self.instances, scene, &moving, dt, self.time);
        take_severe_impacts(&mut self.breaker(), scene);
        take_energetic_impacts(self, scene, dt);
        report_trails(&self.instances, &self.settings, scene, events, &moving, dt, self.time);
        self.strays.put_back(&self.instances, scene, &moving, self.time);
        for piece in moving {
            self.debris.judge_place(&mut self.instances, scene, piece, self.time);
        }
        let rested = self.debris.judge_rested(&mut self.instances, scene, self.time);
        self.shatter_struck(scene);
        scene.settle();
        self.emerging.follow(&self.instances, &mut self.backlog, scene, dt);

        // Stress is solved for the pieces that the damage has made, and may then break them further.
        let mut budget = self.settings.max_splits_per_step;
        self.split_cracked(scene, events, &mut budget);
        self.stress.solve(&mut self.instances, &mut self.backlog, scene, self.time);
        self.split_cracked(scene, events, &mut budget);
        freeze(&self.instances, scene, rested);
        while let Some(key) = self.debris.next_to_go(self.settings.max_debris as usize, self.time) {
            self.remove_piece(scene, events, key);
        }
    }

    /// Whether a step would have next to nothing to do, given that nothing is awake.
    pub fn is_idle(&self) -> bool {
        self.backlog.is_empty() && self.emerging.is_empty() && self.stress.is_idle()
    }

    pub fn breaker(&mut self) -> Breaker<'_> {
        Breaker {
            instances: &mut self.instances,
            stress: &mut self.stress,
            backlog: &mut self.backlog,
        }
    }

    pub fn notice(&mut self, scene: &mut Scene) {
        self.stress.notice(&mut self.instances, scene);
    }

    pub fn solve_stress_ahead(&self) {
        self.stress.solve_ahead(&self.instances);
    }

    pub fn instance(&self, handle: DestructibleId) -> Result<&Instance> {
        Ok(&self.instances[self.instances.key(handle)?])
    }

    /// The destructibles whose pieces have changed since this was last called.
    pub fn take_reshaped(&mut self) -> BTreeSet<DestructibleKey> {
        std::mem::take(&mut self.feed.reshaped)
    }

    /// Takes the next chunk from the feed, in the state that it has now.
    pub fn next_change(&mut self, scene: &Scene) -> Option<ChunkState> {
        let (instance, chunk) = self.feed.pop()?;
        Some(self.instances.chunk_state(scene, instance, chunk))
    }
}
