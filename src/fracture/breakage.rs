//! The ways in which a piece can give way to a hit, and the energy that each takes.
//!
//! The *plug* is the chunks that are in the hit's way.

use super::{Asset, Command, Settings, Target, WORLD};
use crate::math::Vector;

/// A hit presses a bond shut if the cosine between them is over this.
const PRESSED_SHUT: f32 = 0.8;
/// Such a bond crushes a chunk if it covers this share of a side. A smaller one only spalls.
const LEAST_CRUSHED: f32 = 0.5;
/// A loose chunk is hemmed in by the rest, or slips aside, and so bears this many times the force.
const RUBBLE_STRENGTH: f32 = 3.0;
/// A free brittle piece of at most this many chunks may fall to bits all at once.
const SMALL_PIECE: usize = 64;
/// A hit with less than this share of the energy needed leaves no mark, however often it comes.
pub const LEAST_WEAR: f32 = 0.1;
/// The share of its energy with which a hit that breaks nothing weakens what it struck.
pub const WEAR_EFFICIENCY: f32 = 0.5;

#[derive(Default)]
pub struct Breakage {
    /// In joules.
    pub cost: f32,
    pub bonds: Vec<u32>,
    /// One that has children lets go of them instead.
    pub crushed: Vec<u32>,
}

impl Breakage {
    /// Takes a share of the health that is left. All of it breaks the bonds and spends the chunks.
    pub fn commands(&self, target: Target, share: f32) -> Vec<Command> {
        let structure = target.structure;
        let bond = |&bond: &u32| Command::Bond {
            bond,
            amount: structure.bond_health[bond as usize] * share,
        };
        let chunk = |&chunk: &u32| {
            let amount = (structure.chunk_health[chunk as usize] * share).max(f32::MIN_POSITIVE);
            Command::Chunk { chunk, amount }
        };
        self.bonds.iter().map(bond).chain(self.crushed.iter().map(chunk)).collect()
    }
}

impl Asset {
    /// Whether no unbreakable bond holds it.
    pub fn is_crushable(&self, chunk: u32) -> bool {
        self.links(chunk).iter().all(|link| !self.bond(link.bond).unbreakable)
    }

    /// The one of a bond's chunks that takes less to crush.
    pub fn weaker_end(&self, bond: u32, settings: &Settings) -> Option<u32> {
        let cost = |&chunk: &u32| {
            let chunk = self.chunk(chunk);
            settings.substance(chunk.substance).crushing_energy() * chunk.bulk.volume
        };
        let ends = self.bond(bond).chunks.into_iter();
        let crushable = ends.filter(|&end| end != WORLD && self.is_crushable(end));
        crushable.min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// From one side of a chunk to the other, along a unit direction.
    pub fn thickness(&self, chunk: u32, direction: Vector) -> f32 {
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        self.solid_forms(chunk, |form| {
            for vertex in form.hulls.iter().flat_map(|hull| &hull.vertices) {
                (low, high) = (low.min(vertex.dot(direction)), high.max(vertex.dot(direction)));
            }
        });
        high - low
    }
}

impl Target<'_> {
    /// Infinite for one that is unbreakable.
    #[inline]
    pub fn opening_cost(&self, bond: u32) -> f32 {
        let (own, health) = (self.asset.bond(bond), self.structure.bond_health[bond as usize]);
        if own.unbreakable && health > 0.0 {
            return f32::INFINITY;
        }
        self.asset.bond_substance(bond, self.settings).fracture_energy() * own.section.area * health
    }

    /// In J/m³, as damage has left it.
    fn crushing_energy(&self, chunk: u32) -> f32 {
        let substance = self.settings.substance(self.asset.chunk(chunk).substance);
        substance.crushing_energy() * self.structure.chunk_health[chunk as usize]
    }

    /// The cheapest way to give way to a force along a unit direction, if it costs at most `most`.
    /// `plug` is sorted.
    pub fn cheapest_breakage(
        &self,
        plug: &[u32],
        (direction, force): (Vector, f32),
        most: f32,
    ) -> Option<Breakage> {
        let ways = [
            self.cutting_out(plug, direction, most),
            self.crushing(plug, (direction, force), most),
            self.falling_to_bits(most),
        ];
        let ways =
            ways.into_iter().flatten().filter(|way| way.cost.is_finite() && way.cost <= most);
        ways.min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    fn cutting_out(&self, plug: &[u32], direction: Vector, most: f32) -> Option<Breakage> {
        let mut way = Breakage::default();
        for &chunk in plug {
            for link in self.asset.links(chunk) {
                if !self.structure.holds(link.bond) || plug.binary_search(&link.other).is_ok() {
                    continue;
                }
                if way.cost > most {
                    return None;
                }
                let bond = self.asset.bond(link.bond);
                let sign = if bond.chunks[0] == chunk { 1.0 } else { -1.0 };
                way.bonds.push(link.bond);
                if sign * bond.section.normal.dot(direction) <= PRESSED_SHUT {
                    way.cost += self.opening_cost(link.bond);
                    continue;
                }
                let weaker = self.asset.weaker_end(link.bond, self.settings)?;
                let depth = libm::cbrtf(self.asset.chunk(weaker).bulk.volume);
                way.cost += self.crushing_energy(weaker) * bond.section.area * depth;
                way.crushed
                    .extend((bond.section.area > LEAST_CRUSHED * depth * depth).then_some(weaker));
            }
        }
        way.crushed.sort_unstable();
        way.crushed.dedup();
        Some(way).filter(|way| !way.bonds.is_empty())
    }

    fn crushing(
        &self,
        plug: &[u32],
        (direction, force): (Vector, f32),
        most: f32,
    ) -> Option<Breakage> {
        let cost_of =
            |&chunk: &u32| self.crushing_energy(chunk) * self.asset.chunk(chunk).bulk.volume;
        let cost = Some(plug.iter().map(cost_of).sum()).filter(|&cost: &f32| cost <= most)?;
        let mut strength = 0.0;
        let piece = self.structure.piece(self.piece);
        let factor =
            if piece.chunks.len() == 1 && !piece.is_anchored() { RUBBLE_STRENGTH } else { 1.0 };
        for &chunk in plug {
            let (own, depth) = (self.asset.chunk(chunk), self.asset.thickness(chunk, direction));
            strength += self.settings.substance(own.substance).compressive_strength()
                * own.bulk.volume
                / depth;
            if factor * strength >= force || !self.asset.is_crushable(chunk) {
                return None;
            }
        }
        Some(Breakage { cost, bonds: Vec::new(), crushed: plug.to_vec() })
    }

    /// A bottle has no plug that it could lose, and a lone chunk has no bonds.
    pub fn falling_to_bits(&self, most: f32) -> Option<Breakage> {
        let piece = self.structure.piece(self.piece);
        match piece.chunks[..] {
            _ if piece.is_anchored() || piece.chunks.len() > SMALL_PIECE => None,
            [only] if self.asset.is_leaf(only) => None,
            [only] => {
                let cost = self.cutting_cost(only, self.asset.children(only).len() as u32);
                let health = self.structure.chunk_health[only as usize];
                (cost * health <= most).then(|| Breakage {
                    cost: cost * health,
                    bonds: Vec::new(),
                    crushed: vec![only],
                })
            }
            ref chunks => self.loosening(chunks, |_| true, most),
        }
    }

    /// Opening all the bonds among some chunks, if they are all brittle and it costs at most `most`.
    pub fn loosening(
        &self,
        chunks: &[u32],
        is_among: impl Fn(u32) -> bool,
        most: f32,
    ) -> Option<Breakage> {
        let mut way = Breakage::default();
        for &chunk in chunks {
            for link in self.asset.links(chunk).iter().filter(|link| link.other > chunk) {
                if link.other != WORLD && self.structure.holds(link.bond) && is_among(link.other) {
                    self.asset
                        .bond_substance(link.bond, self.settings)
                        .is_brittle()
                        .then_some(())?;
                    way.cost += self.opening_cost(link.bond);
                    (way.cost <= most).then_some(())?;
                    way.bonds.push(link.bond);
                }
            }
        }
        Some(way).filter(|way| !way.bonds.is_empty())
    }

    /// About what it takes to free one of so many even parts of a chunk.
    pub fn chipping_cost(&self, chunk: u32, parts: u32) -> f32 {
        let own = self.asset.chunk(chunk);
        let (volume, thinnest) =
            (own.bulk.volume / parts as f32, own.bounds.extents().min_element());
        let side = libm::cbrtf(volume).max((volume / thinnest).sqrt());
        self.settings.substance(own.substance).fracture_energy() * 4.0 * side * side.min(thinnest)
    }

    /// Likewise to free them all. Each cut is shared, and some faces were free already.
    fn cutting_cost(&self, chunk: u32, parts: u32) -> f32 {
        self.chipping_cost(chunk, parts) * (parts - 1) as f32 / 2.0
    }
}
