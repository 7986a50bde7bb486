//! Checking an authored description, and deriving an asset from it.

use std::sync::Arc;

use super::{Asset, Bond, Chunk, Form, Lists, Role, WORLD};
use crate::error::{Error, Result};
use crate::fracture::{Bulk, Convex, Mesh, Palette, Settings};
use crate::math::{Aabb, BoundingVolume};
use crate::types::NO_INDEX;
use crate::types::destruction::{MAX_BONDS, MAX_CHUNK_DEPTH, MAX_CHUNKS, MAX_SUBSTANCES};

/// A cube of a tenth of a millimetre, in m³.
const LEAST_VOLUME: f32 = 1e-12;

#[derive(Clone, Debug)]
pub struct ChunkDef {
    /// For errors and files. May be empty.
    pub name: String,
    /// Any other chunk, or `NO_INDEX`.
    pub parent: u32,
    /// A leaf with no support chunk above it is one anyway.
    pub support: bool,
    pub substance: u32,
    /// A leaf needs at least one.
    pub hulls: Vec<Convex>,
    pub mesh: Option<Mesh>,
    /// A leaf's true mass data, where that is not its hulls'.
    pub bulk: Option<Bulk>,
}

impl Default for ChunkDef {
    fn default() -> Self {
        Self {
            name: String::new(),
            parent: NO_INDEX,
            support: false,
            substance: 0,
            hulls: Vec::new(),
            mesh: None,
            bulk: None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct AssetDef {
    pub chunks: Vec<ChunkDef>,
    pub bonds: Vec<Bond>,
    /// An empty one stands for `Palette::plain`.
    pub palette: Palette,
    pub settings: Settings,
}

impl AssetDef {
    /// Chunks and bonds keep their places.
    pub fn build(self) -> Result<Asset> {
        let (chunks, bonds) = (self.chunks.len(), self.bonds.len());
        if chunks == 0 {
            return Err(Error::invalid("an asset needs at least one chunk"));
        }
        self.settings.validate()?;
        let plain = self.palette.surfaces.is_empty();
        let mut asset = Asset {
            chunks: Vec::with_capacity(chunks),
            bonds: Vec::with_capacity(bonds),
            palette: Arc::new(if plain { Palette::plain() } else { self.palette }),
            settings: self.settings,
            children: Lists::default(),
            links: Lists::default(),
            members: Lists::default(),
            group_bounds: Vec::new(),
        };
        asset.add_chunks(self.chunks)?;
        asset.add_bonds(self.bonds)?;
        Ok(asset)
    }
}

impl Asset {
    /// A copy with more bonds, such as those of `touching_bonds` and `anchor_bonds`.
    pub fn with_bonds(mut self, bonds: Vec<Bond>) -> Result<Self> {
        self.add_bonds(bonds)?;
        Ok(self)
    }

    /// A copy with no bonds to the world. The other bonds close up.
    pub fn without_anchors(mut self) -> Self {
        self.bonds.retain(|bond| !bond.is_anchor());
        self.connect();
        self
    }

    /// Names a chunk in an error.
    pub fn describe(&self, chunk: u32) -> String {
        match self.chunk(chunk).form.name.as_str() {
            "" => format!("chunk {chunk}"),
            name => format!("chunk {chunk} ({name:?})"),
        }
    }

    fn refuse(&self, chunk: u32, cause: impl std::fmt::Display) -> Error {
        Error::invalid(format!("{}: {cause}", self.describe(chunk)))
    }

    pub(super) fn add_chunks(&mut self, defs: Vec<ChunkDef>) -> Result {
        let (first, count) = (self.chunks.len() as u32, self.chunks.len() + defs.len());
        if count > MAX_CHUNKS as usize {
            return Err(Error::limit(format!("{count} chunks, but the limit is {MAX_CHUNKS}")));
        }
        for (def, index) in defs.into_iter().zip(first..) {
            let fault = def.mesh.as_ref().and_then(Mesh::fault).or_else(|| {
                def.hulls.iter().any(Convex::is_empty).then_some("one of its hulls has no volume")
            });
            let hull_bounds = def.hulls.iter().filter(|hull| !hull.is_empty()).map(Convex::bounds);
            self.chunks.push(Chunk {
                parent: def.parent,
                depth: NO_INDEX,
                role: if def.support { Role::Support } else { Role::Above },
                supports: 0,
                group: NO_INDEX,
                substance: def.substance,
                bulk: def.bulk.unwrap_or_else(|| Bulk::sum(def.hulls.iter().map(Convex::bulk))),
                bounds: hull_bounds.fold(Aabb::new_invalid(), |all, one| all.merged(&one)),
                form: Form::new(def.name, def.hulls, def.mesh),
            });
            if let Some(fault) = fault {
                return Err(self.refuse(index, fault));
            }
            if def.parent != NO_INDEX && def.parent as usize >= count {
                return Err(self.refuse(index, format!("its parent {} is missing", def.parent)));
            }
            check_substance(def.substance).map_err(|cause| self.refuse(index, cause))?;
        }
        let parents = self.chunks.iter().zip(0..).map(|(chunk, index)| (chunk.parent, index));
        self.children = Lists::new(count, parents.filter(|&(parent, _)| parent != NO_INDEX));
        let tops =
            (first..count as u32).filter(|&at| !(first..NO_INDEX).contains(&self.chunk(at).parent));
        for top in tops.collect::<Vec<_>>() {
            self.derive(top)?;
        }
        if let Some(lost) = (first..count as u32).find(|&at| self.chunk(at).depth == NO_INDEX) {
            let on_cycle = self.ancestors(lost).nth(count).unwrap_or(lost);
            return Err(self.refuse(on_cycle, "it is its own ancestor: the hierarchy has a cycle"));
        }
        let mut supports: Vec<u32> = self.supports().filter(|&chunk| chunk >= first).collect();
        self.group(&mut supports);
        Ok(())
    }

    /// Fills in depths and roles on the way down, and sums on the way back.
    fn derive(&mut self, index: u32) -> Result {
        let parent = self.chunks.get(self.chunk(index).parent as usize);
        let depth = parent.map_or(0, |parent| parent.depth + 1);
        let is_under_support = parent.is_some_and(|parent| parent.role != Role::Above);
        let is_marked = self.chunk(index).role == Role::Support;
        if depth > MAX_CHUNK_DEPTH {
            let cause = format!("its depth is over the limit of {MAX_CHUNK_DEPTH}");
            return Err(Error::limit(cause).at(self.describe(index)));
        }
        let children = self.children(index).to_vec();
        let role = match (is_under_support, is_marked || children.is_empty()) {
            (true, _) if is_marked => {
                return Err(self.refuse(index, "it is a support chunk, and so is one above it"));
            }
            (true, _) => Role::Below,
            (false, true) => Role::Support,
            (false, false) => Role::Above,
        };
        let chunk = &mut self.chunks[index as usize];
        (chunk.depth, chunk.role) = (depth, role);
        chunk.supports = u32::from(role == Role::Support);
        if children.is_empty() {
            let Bulk { volume, centroid, spread } = chunk.bulk;
            let is_solid = volume >= LEAST_VOLUME && centroid.is_finite() && spread.is_finite();
            if chunk.form.hulls.is_empty() || !is_solid || !volume.is_finite() {
                return Err(self.refuse(index, "it has no volume"));
            }
            // Hulls may have been trimmed, so this only catches nonsense.
            let slack = 1.0 + chunk.bounds.extents().length();
            if !chunk.bounds.loosened(slack).contains_local_point(centroid) {
                return Err(
                    self.refuse(index, format!("its centroid {centroid} is far outside it"))
                );
            }
            return Ok(());
        }
        for &child in &children {
            self.derive(child)?;
            let (supports, bounds) = (self.chunk(child).supports, self.chunk(child).bounds);
            self.chunks[index as usize].supports += supports;
            self.chunks[index as usize].bounds.merge(&bounds);
        }
        self.chunks[index as usize].bulk = Bulk::sum(children.iter().map(|&c| self.chunk(c).bulk));
        Ok(())
    }

    pub(super) fn add_bonds(&mut self, bonds: Vec<Bond>) -> Result {
        self.add_bonds_between(bonds, &[Role::Support])
    }

    /// Also takes those of chunks that have since been cut, and so handed them on.
    pub(super) fn add_past_bonds(&mut self, bonds: Vec<Bond>) -> Result {
        self.add_bonds_between(bonds, &[Role::Support, Role::Above])
    }

    fn add_bonds_between(&mut self, bonds: Vec<Bond>, roles: &[Role]) -> Result {
        let count = self.bonds.len() + bonds.len();
        if count > MAX_BONDS as usize {
            return Err(Error::limit(format!("{count} bonds, but the limit is {MAX_BONDS}")));
        }
        self.bonds.reserve_exact(bonds.len());
        for mut bond in bonds {
            if bond.chunks[0] == WORLD {
                bond.chunks.reverse();
                bond.section = bond.section.flipped();
            }
            let place = self.bonds.len();
            self.check_bond(&bond, roles)
                .map_err(|why| Error::invalid(format!("bond {place}: {why}")))?;
            let slot = self.chunk(bond.chunks[0]).substance;
            let other = self.chunks.get(bond.chunks[1] as usize);
            if bond.substance == NO_INDEX && other.is_none_or(|other| other.substance == slot) {
                bond.substance = slot;
            }
            self.bonds.push(bond);
        }
        self.connect();
        Ok(())
    }

    pub fn check_ends(&self, ends: [u32; 2]) -> std::result::Result<(), String> {
        self.check_roles(ends, &[Role::Support])
    }

    fn check_roles(&self, ends: [u32; 2], roles: &[Role]) -> std::result::Result<(), String> {
        if ends[0] == ends[1] {
            return Err("its two ends are the same".into());
        }
        for end in ends.into_iter().filter(|&end| end != WORLD) {
            let chunk = self.chunks.get(end as usize).ok_or_else(|| {
                format!("chunk {end} is missing: the asset has {} chunks", self.chunks.len())
            })?;
            if !roles.contains(&chunk.role) {
                return Err(format!("{} is not a support chunk", self.describe(end)));
            }
        }
        Ok(())
    }

    fn check_bond(&self, bond: &Bond, roles: &[Role]) -> std::result::Result<(), String> {
        self.check_roles(bond.chunks, roles)?;
        if bond.substance != NO_INDEX {
            check_substance(bond.substance)?;
        }
        bond.section.fault().map_or(Ok(()), |fault| Err(fault.into()))
    }
}

fn check_substance(slot: u32) -> std::result::Result<(), String> {
    if slot < MAX_SUBSTANCES {
        return Ok(());
    }
    Err(format!("its substance is {slot}, but must be under {MAX_SUBSTANCES}"))
}
