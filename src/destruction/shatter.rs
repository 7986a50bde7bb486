//! Fracture at run time. A hard blow waits until its chunk has been cut, and then falls on the
//! children.

use serde::{Deserialize, Serialize};

use super::replication::Recipe;
use super::splitting::Kick;
use super::{Destruction, Instance, PieceKey};
use crate::fracture::cut::{self, Cut};
use crate::fracture::{Blow, Command, Role};
use crate::id::{DestructibleKey, Shared};
use crate::math::Vector;
use crate::scene::Scene;
use crate::types::NO_INDEX;
use crate::types::fracture::ShatterSettings;

/// Cutting this many triangles costs about as much as making one piece.
const TRIANGLES_PER_PIECE: usize = 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Strike {
    pub instance: DestructibleKey,
    pub leaf: u32,
    pub blow: Blow,
    pub kick: Option<Kick>,
}

impl Instance {
    /// How many cuts at run time it took to make a chunk.
    pub(super) fn generation(&self, chunk: u32) -> usize {
        let line = [chunk].into_iter().chain(self.asset.ancestors(chunk));
        line.take_while(|&chunk| chunk as usize >= self.pristine.chunks.len()).count()
    }

    pub(super) fn seed_for(&self, leaf: u32) -> u64 {
        self.def.seed ^ (u64::from(leaf) << 32 | self.asset.chunks.len() as u64)
    }

    pub(super) fn can_shatter(&self, chunk: u32) -> bool {
        let settings = &self.settings.shatter;
        settings.enabled != 0
            && self.asset.is_leaf(chunk)
            && self.asset.chunk(chunk).bulk.volume >= settings.min_volume
            && self.generation(chunk) < settings.generations as usize
    }

    /// Whether a hit of so many joules is hard enough to cut a chunk of a piece.
    pub(super) fn shatters_under(&self, number: u32, chunk: u32, energy: f32) -> bool {
        let ShatterSettings { min_damage, pieces, .. } = self.settings.shatter;
        self.can_shatter(chunk)
            && energy >= min_damage * self.target(number).chipping_cost(chunk, pieces)
    }

    pub(super) fn shattered_by(&self, number: u32, blow: &Blow) -> Option<u32> {
        if self.settings.shatter.enabled == 0 {
            return None;
        }
        let target = self.target(number);
        let is_hard = |&leaf: &u32| {
            let substance = target.settings.substance(target.asset.chunk(leaf).substance);
            let damage = substance.fraction(blow.amount, target.lone_weight(blow, leaf));
            self.can_shatter(leaf) && damage >= target.settings.shatter.min_damage
        };
        target.nearest_chunk(blow.centre, blow.radii[1]).filter(is_hard)
    }
}

impl Destruction {
    pub(super) fn shatter_struck(&mut self, scene: &mut Scene) {
        let mut budget = self.settings.shatter_budget as usize;
        while budget > 0 {
            let Some(Strike { instance: owner, leaf, blow, kick }) =
                self.backlog.shattering.pop_front()
            else {
                return;
            };
            let number = self.instances[owner].structure.piece_of(leaf);
            let is_cut = self.shatter_at(scene, owner, leaf, blow.centre, &mut budget);
            if is_cut && self.instances[owner].asset.chunk(leaf).role == Role::Below {
                let kick = kick.filter(|kick| kick.speed > 0.0);
                self.instances.piece_mut(PieceKey { instance: owner, number }).kicks.extend(kick);
            }

            // An earlier blow may have cut the chunk already, and sent its children their ways.
            let (instance, mut numbers) = (&self.instances[owner], Vec::new());
            instance.structure.each_heir(&instance.asset, leaf, |number, _| numbers.push(number));
            numbers.sort_unstable();
            numbers.dedup();
            for number in numbers {
                let mut commands = Vec::new();
                self.instances[owner].target(number).damage(&blow, &mut commands);
                self.breaker().apply(owner, &commands, kick);
            }
        }
    }

    /// Cuts a leaf round a point as its settings say, if they allow it and any budget is left.
    pub(super) fn shatter_at(
        &mut self,
        scene: &mut Scene,
        owner: DestructibleKey,
        leaf: u32,
        point: Vector,
        budget: &mut usize,
    ) -> bool {
        let instance = &self.instances[owner];
        let ShatterSettings { pieces, pattern, .. } = instance.settings.shatter;
        let cut = Cut::Around { point, pieces, pattern, seed: instance.seed_for(leaf) };
        *budget > 0 && instance.can_shatter(leaf) && self.cut(scene, owner, leaf, cut, budget)
    }

    /// Takes the work from `budget`, and returns whether the leaf has children now.
    pub(super) fn cut(
        &mut self,
        scene: &mut Scene,
        owner: DestructibleKey,
        leaf: u32,
        cut: Cut,
        budget: &mut usize,
    ) -> bool {
        let instance = &mut self.instances[owner];
        let key = PieceKey { instance: owner, number: instance.structure.piece_of(leaf) };
        if key.number == NO_INDEX {
            return false;
        }
        let before = instance.asset.clone();
        let triangles =
            before.chunk(leaf).form.mesh.as_ref().map_or(0, |mesh| mesh.triangles.len());
        *budget = budget.saturating_sub(cut.pieces() + triangles / TRIANGLES_PER_PIECE);
        // A chunk that is too thin to cut, or an asset that is full, just takes the blow.
        let parts = cut::shatter(&before, leaf, &cut);
        let Some(Ok(refinement)) =
            parts.map(|(children, bonds)| before.refined(leaf, children, bonds))
        else {
            return false;
        };
        instance.structure.refine(&before, &instance.settings, &refinement);
        instance.asset = Shared::new(refinement.asset);
        instance.note_growth(|own| Recipe::cut(leaf, cut, &own.asset));
        if before.chunk(leaf).role == Role::Support {
            let children = instance.asset.children(leaf).iter();
            let groups = children.map(|&child| instance.asset.chunk(child).group);
            let groups = groups.chain([before.chunk(leaf).group]).collect();
            self.reshape(scene, key, groups);
            self.stress.seek_ground(&mut self.instances, key);
            self.breaker().crack(key);
        } else {
            // Below support there are no bonds, so all the children part.
            self.breaker().apply(owner, &[Command::Chunk { chunk: leaf, amount: 1.0 }], None);
        }
        true
    }
}
