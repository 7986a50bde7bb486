//! Destructibles in a world. Each piece is a body, and all work hangs off queues of pieces, so one
//! that is intact or at rest costs a step nothing.

pub mod authoring;
mod bodies;
mod damage;
mod debris;
mod feed;
mod impacts;
mod instance;
mod lifecycle;
mod loads;
mod readout;
mod replication;
mod reports;
mod rewind;
mod shatter;
mod splitting;
mod stress;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

pub use instance::{Instance, PieceBody};
pub use rewind::SavedDestruction;

use crate::error::Result;
use crate::events::Events;
use crate::fracture::{Asset, Search};
use crate::id::{Arena, AssetId, BodyKey, DestructibleId, DestructibleKey, Registry};
use crate::math::WorldVector;
use crate::scene::Scene;
use crate::types::destruction::DestructionSettings;

pub static ASSETS: Registry<AssetId, Asset> = Registry::new();

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PieceKey {
    pub instance: DestructibleKey,
    pub number: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Destruction {
    pub instances: Arena<DestructibleId, Instance, 1>,
    pub settings: DestructionSettings,
    /// By body slot.
    homes: Vec<Option<(BodyKey, PieceKey)>>,
    /// The pieces that await a split, oldest first.
    cracked: VecDeque<PieceKey>,
    /// The blows that await a cut, oldest first.
    shattering: VecDeque<shatter::Strike>,
    debris: debris::Debris,
    stress: stress::Stress,
    strays: replication::Strays,
    time: f64,
    #[serde(skip)]
    feed: feed::Feed,
    #[serde(skip)]
    search: Search,
}

impl Destruction {
    /// Runs after the solver, while the scene holds the step's contacts.
    pub fn step(&mut self, scene: &mut Scene, events: &mut Events, dt: f32) {
        if self.instances.is_empty() {
            return;
        }
        self.time += f64::from(dt);
        let moving: Vec<PieceKey> =
            scene.awake().iter().filter_map(|&body| self.piece_of(body)).collect();
        self.gather_loads(scene, &moving, dt);
        self.take_impacts(scene);
        self.shatter_struck(scene);
        self.solve_stress(scene);
        self.report_trails(scene, events, &moving, dt);
        self.return_strays(scene, &moving);
        moving.into_iter().for_each(|piece| self.judge_place(scene, piece));
        self.split_cracked(scene, events);
        self.remove_debris(scene, events);
    }

    /// Whether a step would have next to nothing to do, given that nothing is awake.
    pub fn is_idle(&self) -> bool {
        self.cracked.is_empty() && self.shattering.is_empty() && self.stress.is_idle()
    }

    /// Keeps up with what calls have done to bodies.
    pub fn notice(&mut self, scene: &mut Scene) {
        if self.stress.weights.is_empty() {
            return;
        }
        for &(key, _) in &scene.changes {
            match scene.bodies.get(key) {
                None => self.lift_weights_of(key),
                Some(_) if scene.is_enabled(key) => {}
                Some(_) => scene.members(key).for_each(|member| self.lift_weights_of(member)),
            }
        }
    }

    pub fn instance(&self, handle: DestructibleId) -> Result<&Instance> {
        Ok(&self.instances[self.instances.key(handle)?])
    }

    #[inline]
    pub fn piece_of(&self, body: BodyKey) -> Option<PieceKey> {
        let (known, piece) = (*self.homes.get(body.slot as usize)?)?;
        (known == body).then_some(piece)
    }

    /// Whether a body is a piece that only a server may remove.
    pub fn is_on_client(&self, body: BodyKey) -> bool {
        self.piece_of(body).is_some_and(|piece| self.instances[piece.instance].is_client())
    }

    fn piece(&self, key: PieceKey) -> &PieceBody {
        self.instances[key.instance].piece(key.number)
    }

    fn piece_mut(&mut self, key: PieceKey) -> &mut PieceBody {
        self.instances[key.instance].piece_mut(key.number)
    }

    /// After recentring, which added `shift` to every position around the origin.
    pub fn shift(&mut self, shift: WorldVector) {
        for (_, instance) in self.instances.iter_mut() {
            instance.home += shift;
            instance.first_site.position += shift;
        }
    }

    pub fn hash_into(&self, hasher: &mut Xxh3) {
        for (key, Instance { structure, .. }) in self.instances.iter() {
            hasher.update(bytemuck::bytes_of(&key.stable_id()));
            hasher.update(bytemuck::cast_slice(&structure.bond_health));
            hasher.update(bytemuck::cast_slice(&structure.chunk_health));
            for piece in &structure.pieces {
                hasher.update(bytemuck::bytes_of(&(piece.chunks.len() as u32)));
                hasher.update(bytemuck::cast_slice(&piece.chunks));
            }
        }
    }

    /// Makes a restored state take the place of `replaced`, and feeds the host all of it.
    pub fn succeed(&mut self, replaced: &Self, scene: &mut Scene, same_world: bool) {
        self.instances.succeed(&replaced.instances, same_world);
        for (key, instance) in self.instances.iter() {
            let handle = self.instances.handle(key);
            instance.pieces().for_each(|(_, piece)| scene.bodies[piece.body].piece_of = handle);
            self.feed.mark(key, 0..instance.asset.chunks.len() as u32);
            // The host may still be drawing chunks that the restored one does not have.
            if let Ok(old) = replaced.instances.key(handle) {
                let had = 0..replaced.instances[old].asset.chunks.len() as u32;
                self.feed.mark(key, had.chain(replaced.feed.marked(old)));
            }
        }
    }
}
