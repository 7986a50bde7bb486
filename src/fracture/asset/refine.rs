//! Adding to an asset after it was made, as fracture at run time and anchor fields do.

use super::{Asset, Bond, ChunkDef, Role, WORLD};
use crate::error::{Error, Result};
use crate::fracture::{Plane, Section, find_bonds};
use crate::math::Vector;
use crate::types::NO_INDEX;

/// A copy of an asset in which a leaf has children. All chunks and bonds keep their numbers.
pub struct Refinement {
    pub asset: Asset,
    pub leaf: u32,
    /// For each new bond, the old one that it is a part of, or `NO_INDEX`.
    pub origins: Vec<u32>,
}

impl Asset {
    /// `between` joins the children by their places in `children`. The children of a support chunk
    /// become support chunks, and share out its bonds. Other children have no bonds.
    pub fn refined(
        &self,
        leaf: u32,
        mut children: Vec<ChunkDef>,
        between: Vec<Bond>,
    ) -> Result<Refinement> {
        let (mut asset, first) = (self.clone(), self.chunks.len() as u32);
        let is_support = self.chunk(leaf).role == Role::Support;
        for child in &mut children {
            (child.parent, child.support, child.substance) =
                (leaf, false, self.chunk(leaf).substance);
        }
        if is_support {
            asset.chunks[leaf as usize].role = Role::Above;
            for cluster in self.ancestors(leaf).chain([leaf]) {
                asset.chunks[cluster as usize].supports += children.len() as u32 - 1;
            }
        }
        asset.add_chunks(children)?;
        let (mut bonds, mut origins) = (Vec::new(), Vec::new());
        if is_support {
            let renumber = |bond: Bond| Bond { chunks: bond.chunks.map(|at| first + at), ..bond };
            bonds.extend(between.into_iter().map(renumber));
            origins.resize(bonds.len(), NO_INDEX);
            let gap = self.default_gap();
            for link in self.links(leaf) {
                bonds.extend(asset.share_out(leaf, self.bond(link.bond), link.other, gap));
                origins.resize(bonds.len(), link.bond);
            }
        }
        asset.add_bonds(bonds)?;
        Ok(Refinement { asset, leaf, origins })
    }

    /// A copy with the chunks and bonds of any number of refinements and anchors. Each chunk's
    /// parent is a leaf of this asset, or an earlier one of the new chunks.
    pub fn extended(&self, mut chunks: Vec<ChunkDef>, bonds: Vec<Bond>) -> Result<Self> {
        let (mut asset, first) = (self.clone(), self.chunks.len());
        let mut cut = Vec::new();
        for at in 0..chunks.len() {
            let (index, parent) = (first + at, chunks[at].parent);
            let is_old = (parent as usize) < first;
            if parent as usize >= index || (is_old && !self.is_leaf(parent)) {
                return Err(Error::invalid(format!("chunk {index} cannot be a child of {parent}")));
            }
            chunks[at].substance = match is_old {
                true => self.chunk(parent).substance,
                false => chunks[parent as usize - first].substance,
            };
            if is_old && asset.chunk(parent).role == Role::Support {
                asset.chunks[parent as usize].role = Role::Above;
                cut.push(parent);
            }
        }
        asset.add_chunks(chunks)?;
        for leaf in cut {
            let supports = asset.children(leaf).iter().map(|&child| asset.chunk(child).supports);
            let gained = supports.sum::<u32>() - 1;
            for cluster in self.ancestors(leaf).chain([leaf]) {
                asset.chunks[cluster as usize].supports += gained;
            }
        }
        asset.add_past_bonds(bonds)?;
        Ok(asset)
    }

    /// A copy in which some support chunks have an unbreakable bond to the world.
    pub fn pinned(&self, chunks: &[u32]) -> Result<Self> {
        let anchor = |&chunk: &u32| {
            self.check_ends([chunk, WORLD]).map_err(Error::invalid)?;
            let bulk = &self.chunk(chunk).bulk;
            let size = [libm::cbrtf(bulk.volume); 2];
            let section = Section::rectangle(bulk.centroid, Vector::NEG_Y, Vector::X, size);
            Ok(Bond { unbreakable: true, ..Bond::new([chunk, WORLD], section) })
        };
        self.clone().with_bonds(chunks.iter().map(anchor).collect::<Result<_>>()?)
    }

    /// The parts of a bond that the children touch. If none does, the nearest takes all of it.
    fn share_out(&self, leaf: u32, bond: &Bond, other: u32, gap: f32) -> Vec<Bond> {
        let children = self.children(leaf).iter().copied();
        let section = if bond.chunks[0] == leaf { bond.section } else { bond.section.flipped() };
        let mut parts: Vec<Bond> = if other == WORLD {
            let beyond = Plane::through(section.centroid, -section.normal).raised(gap);
            let part = |child| Some(Bond::new([child, WORLD], self.skin(child).footprint(beyond)?));
            children.clone().filter_map(part).collect()
        } else {
            let skins: Vec<_> = children.clone().chain([other]).map(|at| self.skin(at)).collect();
            find_bonds(&skins, gap, |_, second| second == other)
        };
        if parts.is_empty() {
            let height = |&child: &u32| self.height(child, section.centroid);
            let nearest = children.min_by(|a, b| height(a).total_cmp(&height(b)));
            parts.extend(nearest.map(|child| Bond::new([child, other], section)));
        }
        parts
            .into_iter()
            .map(|part| Bond { chunks: part.chunks, section: part.section, ..*bond })
            .collect()
    }
}
