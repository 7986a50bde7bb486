//! Giving a leaf children after the asset was made, as fracture at run time does.

use super::{Asset, Bond, ChunkDef, Role, WORLD};
use crate::error::Result;
use crate::fracture::{Plane, find_bonds};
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
