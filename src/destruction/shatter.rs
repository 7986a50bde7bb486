//! Fracture at run time. A hard blow waits until its chunk has been cut, and then falls on the
//! children.

use serde::{Deserialize, Serialize};

use super::replication::Recipe;
use super::splitting::Kick;
use super::{Destruction, Instance, PieceKey};
use crate::fracture::{Blow, Command, Role, cut};
use crate::id::{DestructibleKey, Shared};
use crate::scene::Scene;
use crate::types::NO_INDEX;

/// Cutting this many triangles costs about as much as making one piece.
const TRIANGLES_PER_PIECE: usize = 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Strike {
    pub instance: DestructibleKey,
    leaf: u32,
    blow: Blow,
    kick: Option<Kick>,
}

impl Instance {
    pub(super) fn can_shatter(&self, chunk: u32) -> bool {
        let settings = &self.settings.shatter;
        let is_new = |chunk: &u32| *chunk as usize >= self.pristine.chunks.len();
        let line = || [chunk].into_iter().chain(self.asset.ancestors(chunk));
        settings.enabled != 0
            && self.asset.is_leaf(chunk)
            && self.asset.chunk(chunk).bulk.volume >= settings.min_volume
            && line().take_while(is_new).count() < settings.generations as usize
    }
}

impl Destruction {
    /// Takes over a blow that is hard enough to shatter the chunk nearest to it.
    pub(super) fn divert(&mut self, key: PieceKey, blow: &Blow, kick: Option<Kick>) -> bool {
        let leaf = self.shattered_by(key, blow);
        self.shattering.extend(leaf.map(|leaf| Strike {
            instance: key.instance,
            leaf,
            blow: *blow,
            kick,
        }));
        leaf.is_some()
    }

    pub(super) fn shattered_by(&self, key: PieceKey, blow: &Blow) -> Option<u32> {
        let instance = &self.instances[key.instance];
        if instance.settings.shatter.enabled == 0 {
            return None;
        }
        let target = instance.target(key.number);
        let is_hard = |&leaf: &u32| {
            let substance = target.settings.substance(target.asset.chunk(leaf).substance);
            let damage = substance.fraction(blow.amount) * target.lone_weight(blow, leaf);
            instance.can_shatter(leaf) && damage >= target.settings.shatter.min_damage
        };
        target.nearest_chunk(blow.centre, blow.radii[1]).filter(is_hard)
    }

    pub(super) fn shatter_struck(&mut self, scene: &mut Scene) {
        let mut budget = self.settings.shatter_budget as usize;
        while budget > 0 {
            let Some(strike) = self.shattering.pop_front() else { return };
            budget = budget.saturating_sub(self.cut(scene, &strike));

            // An earlier blow may have cut the chunk already, and sent its children their ways.
            let (instance, mut numbers) = (&self.instances[strike.instance], Vec::new());
            let lister = |chunk: u32| instance.structure.lister(chunk);
            let is_end = |chunk: u32| lister(chunk) != NO_INDEX || instance.asset.is_leaf(chunk);
            instance.asset.descend(strike.leaf, &is_end, &mut |chunk| numbers.push(lister(chunk)));
            numbers.sort_unstable();
            numbers.dedup();
            for number in numbers.into_iter().filter(|&number| number != NO_INDEX) {
                let mut commands = Vec::new();
                self.instances[strike.instance].target(number).damage(&strike.blow, &mut commands);
                self.apply(strike.instance, &commands, strike.kick);
            }
        }
    }

    /// Returns the work that it took.
    fn cut(
        &mut self,
        scene: &mut Scene,
        &Strike { instance: owner, leaf, blow, kick }: &Strike,
    ) -> usize {
        let instance = &mut self.instances[owner];
        let key = PieceKey { instance: owner, number: instance.structure.lister(leaf) };
        if key.number == NO_INDEX || !instance.can_shatter(leaf) {
            return 0;
        }
        let (before, settings) = (instance.asset.clone(), &instance.settings);
        let triangles =
            before.chunk(leaf).form.mesh.as_ref().map_or(0, |mesh| mesh.triangles.len());
        let work = settings.shatter.pieces as usize + triangles / TRIANGLES_PER_PIECE;
        let seed = instance.def.seed ^ (u64::from(leaf) << 32 | before.chunks.len() as u64);
        // A chunk that is too thin to cut, or an asset that is full, just takes the blow.
        let cut = cut::shatter(&before, leaf, blow.centre, &settings.shatter, seed);
        let Some(Ok(refinement)) =
            cut.map(|(children, bonds)| before.refined(leaf, children, bonds))
        else {
            return work;
        };
        instance.structure.refine(&before, settings, &refinement);
        instance.asset = Shared::new(refinement.asset);
        instance.note_growth(|own| {
            Recipe::cut(leaf, blow.centre, &own.settings.shatter, seed, &own.asset)
        });
        let chunks = [leaf].into_iter().chain(instance.asset.children(leaf).iter().copied());
        let groups = chunks.map(|chunk| instance.asset.chunk(chunk).group);
        if before.chunk(leaf).role == Role::Support {
            let groups = groups
                .chain([before.chunk(leaf).group])
                .filter(|&group| group != NO_INDEX)
                .collect();
            self.regroup(scene, key, groups);
            self.configure(scene, key);
            self.rebuild_stress(key);
            self.crack(key);
        } else {
            // Below support there are no bonds, so all the children part.
            self.apply(owner, &[Command::Chunk { chunk: leaf, amount: 1.0 }], kick);
        }
        work
    }
}
