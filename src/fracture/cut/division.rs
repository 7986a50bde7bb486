//! Cuts a solid level by level into pieces, and groups slivers with their neighbours.

use super::contacts::{self, Contact};
use super::geometry::{Bounds, Knife, Piece, Sets, Warp};
use super::pattern::{self, Cuts};
use crate::error::{Error, Result};
use crate::math::{Random, Vector};
use crate::types::NO_INDEX;
use crate::types::destruction::MAX_CHUNKS;
use crate::types::fracture::*;

/// A piece that is cut no further.
pub struct Leaf {
    pub piece: Piece,
    /// The piece that it came from, as a place in `Division::parents`.
    pub parent: u32,
    /// Its cell of the first level.
    pub cell: u32,
    /// Under this volume it is a sliver.
    least: f64,
}

pub struct Division {
    pub leaves: Vec<Leaf>,
    /// The parent of each piece that was cut again. Parents come first; the whole solid is 0.
    pub parents: Vec<u32>,
    pub contacts: Vec<Contact>,
    pub cuts: Cuts,
    pub is_rough: bool,
}

/// How near a point must be to a blade to lie on it.
pub fn tolerance(bounds: &Bounds) -> f64 {
    (1e-6 * bounds.size()).max(2e-7 * bounds.reach())
}

impl Division {
    pub fn new(whole: &Piece, def: &FractureDef, sites: &[Vector]) -> Result<Self> {
        let (bounds, mut random) = (whole.bounds(), Random::new(def.seed));
        let warp = warp(whole, def, &mut random)?;
        let piece = warp.as_ref().map_or_else(
            || whole.clone(),
            |warp| {
                let mut shape = whole.shape.clone();
                warp.bend(&mut shape);
                Piece::new(shape)
            },
        );
        let mut division = Self {
            leaves: vec![Leaf { piece, parent: NO_INDEX, cell: NO_INDEX, least: 0.0 }],
            parents: Vec::new(),
            contacts: Vec::new(),
            cuts: Cuts::default(),
            is_rough: warp.is_some(),
        };
        let (mut knife, mut level) = (Knife::new(tolerance(&bounds)), *def);
        for _ in 0..def.levels {
            for leaf in std::mem::take(&mut division.leaves) {
                division.divide(leaf, &level, sites, &mut knife, &mut random)?;
            }
            level = deeper(def);
        }

        let pieces = division.leaves.iter().map(|leaf| &leaf.piece);
        division.contacts = contacts::find(pieces, &division.cuts.0, tolerance(&bounds));
        if let Some(warp) = warp {
            for Leaf { piece, .. } in &mut division.leaves {
                warp.unbend(&mut piece.shape);
                *piece = Piece::new(std::mem::take(&mut piece.shape));
            }
            // A bond keeps the shape of the flat cut, and moves with its middle.
            for Contact { triangles, .. } in &mut division.contacts {
                let middle = Bounds::of(triangles.iter().flatten().copied()).centre();
                let shift = warp.unbend_point(middle) - middle;
                triangles.iter_mut().flatten().for_each(|corner| *corner += shift);
            }
        }
        Ok(division)
    }

    fn divide(
        &mut self,
        leaf: Leaf,
        def: &FractureDef,
        sites: &[Vector],
        knife: &mut Knife,
        random: &mut Random,
    ) -> Result {
        if leaf.piece.volume < leaf.least {
            self.leaves.push(leaf);
            return Ok(());
        }
        let parent = self.parents.len() as u32;
        self.parents.push(leaf.parent);
        let cells = pattern::cells(&leaf.piece, def, sites, &mut self.cuts, random)?;
        let mut contents = pattern::carve(&leaf.piece.shape, &cells, knife);
        contents.retain(|content| !content.edges.is_empty());
        let mean = leaf.piece.volume / contents.len() as f64;
        let sliver = f64::from(def.sliver);
        for (content, index) in contents.into_iter().zip(0..) {
            let pieces = Piece::new(content).apart(1e-9 * mean);
            let largest = pieces.iter().map(|piece| piece.volume).fold(0.0, f64::max);
            // A site asks for a chunk, however small. The edge of a grid leaves slivers by chance.
            let has_site = def.pattern < PATTERN_SLICES;
            let least = sliver * if has_site { largest.clamp(1e-3 * mean, mean) } else { mean };
            let cell = if leaf.cell == NO_INDEX { index } else { leaf.cell };
            self.leaves.extend(pieces.into_iter().map(|piece| Leaf { piece, parent, cell, least }));
        }
        if self.leaves.len() + self.parents.len() > MAX_CHUNKS as usize {
            return Err(Error::limit(format!(
                "the cells hold more than {MAX_CHUNKS} separate parts"
            )));
        }
        Ok(())
    }

    /// The leaves of each chunk, the largest first. Those thinner than `thinnest` are slivers too.
    pub fn groups(&self, thinnest: f64) -> Vec<Vec<u32>> {
        let volume = |leaf: u32| self.leaves[leaf as usize].piece.volume;
        let is_sliver = |Leaf { piece, least, .. }: &Leaf| {
            piece.volume < *least || piece.thickness() <= thinnest
        };
        let mut unattached: Vec<bool> = self.leaves.iter().map(is_sliver).collect();
        let mut joins: Vec<&Contact> = self
            .contacts
            .iter()
            .filter(|c| c.pieces.iter().any(|&leaf| unattached[leaf as usize]))
            .collect();
        joins.sort_by(|a, b| b.area.total_cmp(&a.area));

        let mut sets = Sets::new(self.leaves.len());
        let mut volumes: Vec<f64> = (0..self.leaves.len() as u32).map(volume).collect();
        for contact in joins {
            let [a, b] = contact.pieces.map(|leaf| sets.root(leaf) as usize);
            if (unattached[a] || unattached[b]) && sets.join(a as u32, b as u32) {
                let (root, total) = (a.min(b), volumes[a] + volumes[b]);
                let least = self.leaves[a].least.max(self.leaves[b].least);
                // Slivers that are large enough together need no host, unless they are all flat.
                let is_flat = contact
                    .pieces
                    .iter()
                    .all(|&l| self.leaves[l as usize].piece.thickness() <= thinnest);
                unattached[root] = unattached[a] && unattached[b] && (total < least || is_flat);
                volumes[root] = total;
            }
        }
        let mut groups = sets.lists();
        groups.iter_mut().for_each(|group| group.sort_by(|&a, &b| volume(b).total_cmp(&volume(a))));
        groups
    }
}

/// Only some patterns make sense inside one of their own cells.
fn deeper(def: &FractureDef) -> FractureDef {
    let repeats = [PATTERN_STRETCHED, PATTERN_SLICES].contains(&def.pattern);
    let pattern = if repeats { def.pattern } else { PATTERN_UNIFORM };
    FractureDef { pattern, cells: def.subcells, cell_size: Default::default(), ..*def }
}

fn warp(whole: &Piece, def: &FractureDef, random: &mut Random) -> Result<Option<Warp>> {
    if def.noise == 0.0 {
        return Ok(None);
    }
    let (bounds, noise) = (whole.bounds(), f64::from(def.noise));
    let (least, mut spacing) = (0.01 * bounds.size(), f64::from(def.noise_spacing));
    if spacing == 0.0 {
        // In a thin wall a cell is much wider than it is deep.
        let share = whole.volume / f64::from(def.cells);
        let cell = libm::cbrt(share).max((share / whole.thickness() / 2.0).sqrt());
        spacing = (4.0 * noise).max(cell / 2.0).max(least);
    }
    if spacing < least {
        let cause = format!(
            "noise_spacing is {}, but must be 0, or at least {least:.4} for this solid",
            def.noise_spacing
        );
        return Err(Error::limit(cause));
    }
    if noise > 0.25 * bounds.size() {
        let cause =
            format!("noise is {}, but must be under a quarter of the solid's size", def.noise);
        return Err(Error::invalid(cause));
    }
    Ok(Some(Warp::new(&bounds, noise, spacing, random)))
}
