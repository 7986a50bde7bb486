//! Finding what has come apart, at a cost that follows the small side and not the whole.

use std::collections::VecDeque;

use super::Structure;
use crate::fracture::{Asset, WORLD};

/// Buffers that are all zero between calls, and so no part of the simulation's state.
#[derive(Clone, Default)]
pub struct Search {
    /// For each chunk: one more than the front that reached it, or a count of its support chunks.
    pub(super) marks: Vec<u32>,
}

/// A flood that spreads from one crack.
struct Front {
    /// Itself, until it runs into another.
    joined: u32,
    open: VecDeque<u32>,
    closed: Vec<u32>,
}

impl Search {
    fn neighbours(asset: &Asset, structure: &Structure, chunk: u32) -> impl Iterator<Item = u32> {
        let links = asset.links(chunk).iter();
        links
            .filter(|link| link.other != WORLD && structure.holds(link.bond))
            .map(|link| link.other)
    }

    pub(super) fn fit(&mut self, asset: &Asset) {
        self.marks.resize(self.marks.len().max(asset.chunks.len()), 0);
    }

    /// The islands of all the support chunks, but for the one with the first of them.
    pub(super) fn all_but_first(&mut self, asset: &Asset, structure: &Structure) -> Vec<Vec<u32>> {
        self.fit(asset);
        let mut islands = Vec::new();
        for start in asset.supports() {
            let mut island = Vec::new();
            let mut reach = |island: &mut Vec<u32>, chunk: u32| {
                if std::mem::replace(&mut self.marks[chunk as usize], 1) == 0 {
                    island.push(chunk);
                }
            };
            reach(&mut island, start);
            let mut next = 0;
            while let Some(&chunk) = island.get(next) {
                Self::neighbours(asset, structure, chunk).for_each(|at| reach(&mut island, at));
                next += 1;
            }
            islands.extend((next > 0).then_some(island));
        }
        self.marks[..asset.chunks.len()].fill(0);
        islands.split_off(1)
    }

    /// Floods from all the cracks of one piece in turn. A front that runs out has found an island,
    /// and the last one left is the remainder, which is never walked. Stops at `most` islands, and
    /// says whether it had finished.
    pub(super) fn islands(
        &mut self,
        asset: &Asset,
        structure: &Structure,
        cracks: &[u32],
        most: usize,
    ) -> (Vec<Vec<u32>>, bool) {
        self.fit(asset);
        let mut fronts: Vec<Front> = Vec::new();
        for &crack in cracks {
            if self.marks[crack as usize] == 0 {
                let joined = fronts.len() as u32;
                self.marks[crack as usize] = joined + 1;
                fronts.push(Front { joined, open: [crack].into(), closed: Vec::new() });
            }
        }
        let mut turns: VecDeque<u32> = (0..fronts.len() as u32).collect();
        let (mut live, mut found) = (fronts.len(), Vec::new());
        while live > 1 && found.len() < most {
            let turn = turns.pop_front().expect("each live front has a turn");
            if fronts[turn as usize].joined != turn {
                continue;
            }
            let Some(chunk) = fronts[turn as usize].open.pop_front() else {
                found.push(turn);
                live -= 1;
                continue;
            };
            turns.push_back(turn);
            fronts[turn as usize].closed.push(chunk);
            let mut own = turn;
            for neighbour in Self::neighbours(asset, structure, chunk) {
                let Some(other) = self.marks[neighbour as usize].checked_sub(1) else {
                    self.marks[neighbour as usize] = own + 1;
                    fronts[own as usize].open.push_back(neighbour);
                    continue;
                };
                let other = leader(&fronts, other);
                if other != own {
                    own = join(&mut fronts, own, other);
                    live -= 1;
                }
            }
        }
        for &chunk in fronts.iter().flat_map(|front| front.open.iter().chain(&front.closed)) {
            self.marks[chunk as usize] = 0;
        }
        let island = |front: u32| std::mem::take(&mut fronts[front as usize].closed);
        (found.into_iter().map(island).collect(), live <= 1)
    }
}

fn leader(fronts: &[Front], mut front: u32) -> u32 {
    while fronts[front as usize].joined != front {
        front = fronts[front as usize].joined;
    }
    front
}

/// The smaller goes into the larger, which keeps both the copying and the chains short.
fn join(fronts: &mut [Front], a: u32, b: u32) -> u32 {
    let size = |at: u32| fronts[at as usize].open.len() + fronts[at as usize].closed.len();
    let (large, small) = if size(a) >= size(b) { (a, b) } else { (b, a) };
    let [into, from] =
        fronts.get_disjoint_mut([large as usize, small as usize]).expect("two fronts");
    into.open.append(&mut from.open);
    into.closed.append(&mut from.closed);
    from.joined = large;
    large
}
