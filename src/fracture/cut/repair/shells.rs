//! Sorts tiles into shells: surfaces that carry on from one tile to the next.

use std::f64::consts::TAU;

use super::soup::{Soup, Tile};
use crate::fracture::cut::geometry::{Sets, sides, unmatched};

/// Tiles that meet at less than this angle lie on each other.
const FLUSH: f64 = 2e-3;

pub struct Shell {
    pub tiles: Vec<Tile>,
    /// The edges that have no tile beyond them.
    pub rim: Vec<[u32; 2]>,
    /// Whether it is one face of a two-sided sheet.
    pub is_folded: bool,
}

impl Shell {
    pub fn is_open(&self) -> bool {
        !self.rim.is_empty()
    }

    pub fn turn(&mut self) {
        self.tiles.iter_mut().for_each(|tile| *tile = tile.turned());
        self.rim.iter_mut().for_each(|edge| edge.reverse());
    }
}

/// A tile, seen from one of its edges.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wing {
    /// The lower end first.
    pub edge: [u32; 2],
    pub runs_back: bool,
    pub tile: u32,
    tip: u32,
}

/// Sorted by edge.
pub fn wings(tiles: &[Tile]) -> Vec<Wing> {
    let mut wings = Vec::with_capacity(3 * tiles.len());
    for (&Tile { corners, .. }, tile) in tiles.iter().zip(0..) {
        for (side, [a, b]) in sides(corners).into_iter().enumerate() {
            let tip = corners[(side + 2) % 3];
            wings.push(Wing { edge: [a.min(b), a.max(b)], runs_back: a > b, tile, tip });
        }
    }
    wings.sort_unstable();
    wings
}

pub fn find(soup: &Soup) -> Vec<Shell> {
    let mut sets = Sets::new(soup.tiles.len());
    let mut folds = Vec::new();
    let (mut around, mut waiting) = (Vec::new(), Vec::new());
    for wings in wings(&soup.tiles).chunk_by(|a, b| a.edge == b.edge) {
        let [from, to] = wings[0].edge.map(|end| soup.at(end));
        let (u, v) = (to - from).normalize().any_orthonormal_pair();
        // Going round the edge, a tile that runs back leads into the solid and the next that runs
        // forward leads out. Where two are flush, the way out comes first.
        around.clear();
        around.extend(wings.iter().map(|wing| {
            let arm = soup.at(wing.tip) - from;
            let bias = if wing.runs_back { FLUSH } else { 0.0 };
            ((libm::atan2(arm.dot(v), arm.dot(u)) + bias + TAU) % TAU, Some(wing))
        }));
        around.sort_by(|a, b| a.0.total_cmp(&b.0));
        waiting.clear();
        for lap in [0.0, TAU] {
            for (angle, slot) in &mut around {
                let Some(wing) = *slot else { continue };
                if wing.runs_back {
                    waiting.push((*angle, wing.tile));
                    *slot = None;
                } else if let Some((entered, other)) = waiting.pop() {
                    *slot = None;
                    if *angle + lap - entered > TAU - 2.0 * FLUSH {
                        folds.push([wing.tile, other]);
                    } else {
                        sets.join(wing.tile, other);
                    }
                }
            }
        }
    }
    let mut folded_edges = vec![0; soup.tiles.len()];
    for pair in folds.into_iter().filter(|&[a, b]| sets.root(a) != sets.root(b)) {
        pair.into_iter().for_each(|tile| folded_edges[tile as usize] += 1);
    }
    let shell = |members: Vec<u32>| {
        let tiles: Vec<Tile> = members.iter().map(|&tile| soup.tiles[tile as usize]).collect();
        let rim = unmatched(tiles.iter().flat_map(|tile| sides(tile.corners)));
        let folded: usize = members.iter().map(|&tile| folded_edges[tile as usize]).sum();
        Shell { tiles, is_folded: !rim.is_empty() && 10 * folded >= 8 * rim.len(), rim }
    };
    sets.lists().into_iter().map(shell).collect()
}
