//! Taking health from pieces. This changes no body: what follows from it waits in the backlog.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::shatter::Strike;
use super::splitting::Kick;
use super::stress::Stress;
use super::thrown::Throw;
use super::{Instance, Instances, PieceKey};
use crate::fracture::breakage::{Breakage, LEAST_WEAR, WEAR_EFFICIENCY};
use crate::fracture::{Blow, Command, Target};
use crate::id::DestructibleKey;
use crate::math::Vector;

/// A brittle plug also falls to bits, if that takes at most this share of the energy that is left.
const LOOSENING_SHARE: f32 = 0.25;

/// The damage that bodies and colliders have yet to show.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Backlog {
    /// The pieces that await a split, oldest first.
    pub cracked: VecDeque<PieceKey>,
    /// The blows that await a cut, oldest first.
    pub shattering: VecDeque<Strike>,
    /// The chunks for the next `sweep_dust`. There are none between calls.
    #[serde(skip)]
    pub crushed: Vec<(DestructibleKey, u32)>,
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.cracked.is_empty() && self.shattering.is_empty()
    }

    pub fn forget(&mut self, key: DestructibleKey) {
        self.cracked.retain(|piece| piece.instance != key);
        self.shattering.retain(|strike| strike.instance != key);
    }
}

/// The parts that damage touches.
pub struct Breaker<'a> {
    pub(super) instances: &'a mut Instances,
    pub(super) stress: &'a mut Stress,
    pub(super) backlog: &'a mut Backlog,
}

impl Breaker<'_> {
    /// The one way in which health is lost. The commands are all for one piece. Returns whether
    /// anything broke.
    pub(super) fn apply(
        &mut self,
        instance: DestructibleKey,
        commands: &[Command],
        kick: Option<Kick>,
    ) -> bool {
        if self.instances[instance].is_client() {
            return false;
        }
        let Instance { asset, structure, .. } = &mut self.instances[instance];
        let (mut changed, mut has_broken) = (None, false);
        for &command in commands {
            let Some(number) = structure.apply(asset, command) else { continue };
            changed = Some(PieceKey { instance, number });
            has_broken |= match command {
                Command::Bond { bond, .. } => !structure.holds(bond),
                Command::Chunk { .. } => structure.piece(number).awaits_split(),
            };
        }
        let Some(key) = changed else { return false };
        self.instances[instance].note_health();
        if has_broken {
            self.instances.piece_mut(key).kicks.extend(kick.filter(|kick| kick.speed > 0.0));
            self.crack(key);
        }
        self.stress.recheck(self.instances, key);
        has_broken
    }

    /// Has the next step bring a piece's body up to date with its bonds.
    pub(super) fn crack(&mut self, key: PieceKey) {
        if !std::mem::replace(&mut self.instances.piece_mut(key).is_cracked, true) {
            self.backlog.cracked.push_back(key);
        }
    }

    /// Has the next step look for pieces in damage that may not have been followed up.
    pub(super) fn reopen(&mut self, key: PieceKey) {
        let Instance { asset, structure, .. } = &mut self.instances[key.instance];
        structure.reopen(asset, key.number);
        if structure.piece(key.number).awaits_split() {
            self.crack(key);
        }
    }

    /// Takes over a blow that is hard enough to shatter the chunk nearest to it.
    pub(super) fn divert(&mut self, key: PieceKey, blow: &Blow, kick: Option<Kick>) -> bool {
        let leaf = self.instances[key.instance].shattered_by(key.number, blow);
        self.backlog.shattering.extend(leaf.map(|leaf| Strike {
            instance: key.instance,
            leaf,
            blow: *blow,
            kick,
        }));
        leaf.is_some()
    }

    /// Opens its bonds and spends its chunks. The leaves among those go at the next `sweep_dust`.
    pub(super) fn inflict(&mut self, key: PieceKey, breakage: &Breakage) {
        let instance = &self.instances[key.instance];
        let leaves = breakage.crushed.iter().filter(|&&chunk| instance.asset.is_leaf(chunk));
        self.backlog.crushed.extend(leaves.map(|&chunk| (key.instance, chunk)));
        let commands = breakage.commands(instance.target(key.number), 1.0);
        self.apply(key.instance, &commands, None);
    }

    /// For chunks that the next split frees.
    pub(super) fn throw(&mut self, key: PieceKey, throws: impl Iterator<Item = Throw>) {
        self.instances.piece_mut(key).throws.extend(throws);
        self.crack(key);
    }

    /// Weakens what a hit cannot pay to break, and returns the energy that that took.
    pub(super) fn wear(&mut self, key: PieceKey, way: &Breakage, energy: f32) -> f32 {
        if energy < LEAST_WEAR * way.cost || way.cost <= 0.0 {
            return 0.0;
        }
        let target = self.instances[key.instance].target(key.number);
        let commands = way.commands(target, WEAR_EFFICIENCY * (energy / way.cost).min(1.0));
        self.apply(key.instance, &commands, None);
        WEAR_EFFICIENCY * energy
    }

    /// Breaks a plug out, with a velocity in the asset's frame. Returns the energy that that took.
    pub(super) fn knock_out(
        &mut self,
        key: PieceKey,
        plug: &[u32],
        way: &Breakage,
        spare: f32,
        velocity: Vector,
    ) -> f32 {
        let loosening = loosening_for(self.instances[key.instance].target(key.number), plug, spare);
        self.inflict(key, &loosening);
        self.inflict(key, way);
        self.throw(key, plug.iter().map(|&chunk| (chunk, velocity)));
        way.cost + loosening.cost
    }
}

/// What else falls apart when a plug is broken out with energy to spare.
pub(super) fn loosening_for(target: Target, plug: &[u32], spare: f32) -> Breakage {
    let (most, is_in_plug) = (LOOSENING_SHARE * spare, |chunk| plug.binary_search(&chunk).is_ok());
    target
        .falling_to_bits(most)
        .or_else(|| target.loosening(plug, is_in_plug, most))
        .unwrap_or_default()
}
