//! The immutable description of a destructible: a forest of chunks, and the bonds between them.

mod build;
mod groups;
mod lists;
mod refine;

use std::borrow::Cow;
use std::sync::Arc;

use once_cell::race::OnceBox;
use serde::{Deserialize, Serialize};

pub use build::{AssetDef, ChunkDef};
use lists::Lists;
pub use refine::Refinement;

use super::{Bulk, Convex, Mesh, Moments, Palette, Section, Settings};
use crate::math::{Aabb, BoundingVolume, Isometry, Vector};
use crate::prefetch::prefetch_all;
use crate::spatial::Geometry;
use crate::types::NO_INDEX;
use crate::types::destruction::{MAX_CHUNK_DEPTH, Substance};

/// Stands in for the second chunk of a bond that anchors the first.
pub const WORLD: u32 = NO_INDEX;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bond {
    /// Support chunks. The section's normal points from the first to the second.
    pub chunks: [u32; 2],
    pub section: Section,
    /// A substance slot, or `NO_INDEX` for that of the chunk that is weaker in tension.
    pub substance: u32,
    pub unbreakable: bool,
}

impl Bond {
    pub fn new(chunks: [u32; 2], section: Section) -> Self {
        Self { chunks, section, substance: NO_INDEX, unbreakable: false }
    }

    pub fn is_anchor(&self) -> bool {
        self.chunks[1] == WORLD
    }
}

/// Where a chunk lies in relation to the one support chunk on each path through it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Above,
    Support,
    Below,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Chunk {
    /// `NO_INDEX` for a root.
    pub parent: u32,
    pub depth: u32,
    pub role: Role,
    /// How many support chunks are this one or under it.
    pub supports: u32,
    /// Nearby support chunks share a group, and so a collider. `NO_INDEX` above support.
    pub group: u32,
    pub substance: u32,
    /// A parent's is the sum of its children's.
    pub bulk: Bulk,
    pub bounds: Aabb,
    pub form: Arc<Form>,
}

/// The heavy part of a chunk, which copies of an asset share.
#[derive(Serialize, Deserialize)]
pub struct Form {
    pub name: String,
    /// A parent with none collides as its children do.
    pub hulls: Vec<Convex>,
    pub mesh: Option<Box<Mesh>>,
    #[serde(skip)]
    shapes: OnceBox<Vec<(Isometry, Geometry)>>,
}

impl Form {
    fn new(name: String, mut hulls: Vec<Convex>, mesh: Option<Mesh>) -> Arc<Self> {
        hulls.shrink_to_fit();
        Arc::new(Self { name, hulls, mesh: mesh.map(Box::new), shapes: OnceBox::new() })
    }

    pub fn collision_shapes(&self) -> &[(Isometry, Geometry)] {
        let shapes = self.hulls.iter().map(Convex::collision_shape);
        self.shapes.get_or_init(|| Box::new(shapes.collect())).as_slice()
    }
}

/// One end's view of a bond.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Link {
    pub bond: u32,
    /// A support chunk, or `WORLD`.
    pub other: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Asset {
    pub chunks: Vec<Chunk>,
    /// Only one between two different slots has no substance of its own.
    pub bonds: Vec<Bond>,
    pub palette: Arc<Palette>,
    /// What its instances start with.
    pub settings: Settings,
    children: Lists<u32>,
    links: Lists<Link>,
    members: Lists<u32>,
    /// Around each group's chunks and the centroids of their bonds.
    group_bounds: Vec<Aabb>,
}

impl Asset {
    #[inline]
    pub fn chunk(&self, chunk: u32) -> &Chunk {
        &self.chunks[chunk as usize]
    }

    #[inline]
    pub fn bond(&self, bond: u32) -> &Bond {
        &self.bonds[bond as usize]
    }

    #[inline]
    pub fn bond_substance<'a>(&self, bond: u32, settings: &'a Settings) -> &'a Substance {
        let bond = self.bond(bond);
        if bond.substance != NO_INDEX {
            return settings.substance(bond.substance);
        }
        let [first, second] = bond.chunks.map(|end| settings.substance(self.chunk(end).substance));
        if first.tensile_strength <= second.tensile_strength { first } else { second }
    }

    #[inline]
    pub fn children(&self, chunk: u32) -> &[u32] {
        self.children.of(chunk)
    }

    #[inline]
    pub fn links(&self, chunk: u32) -> &[Link] {
        self.links.of(chunk)
    }

    /// Asks the cache for some chunks and their bonds.
    pub fn prefetch(&self, chunks: &[u32]) {
        for &chunk in chunks {
            prefetch_all(std::slice::from_ref(self.chunk(chunk)));
            prefetch_all(self.links(chunk));
        }
        for link in chunks.iter().filter_map(|&chunk| self.links(chunk).first()) {
            prefetch_all(std::slice::from_ref(self.bond(link.bond)));
        }
    }

    /// Whether its chunks form trees of a legal depth, as all do but those of a forged snapshot.
    pub fn is_sound(&self) -> bool {
        (0..self.chunks.len() as u32).all(|chunk| {
            let children = self.children(chunk);
            self.ancestors(chunk).nth(MAX_CHUNK_DEPTH as usize).is_none()
                && children.is_sorted_by(|a, b| a < b)
                && children.iter().all(|&child| self.chunk(child).parent == chunk)
        })
    }

    pub fn is_leaf(&self, chunk: u32) -> bool {
        self.children(chunk).is_empty()
    }

    /// Its parent, and so on up to its root.
    pub fn ancestors(&self, chunk: u32) -> impl Iterator<Item = u32> {
        let parent = |&chunk: &u32| Some(self.chunk(chunk).parent).filter(|&at| at != NO_INDEX);
        std::iter::successors(parent(&chunk), parent)
    }

    pub fn roots(&self) -> impl Iterator<Item = u32> {
        (0..self.chunks.len() as u32).filter(|&chunk| self.chunk(chunk).parent == NO_INDEX)
    }

    pub fn leaves(&self) -> impl Iterator<Item = u32> {
        (0..self.chunks.len() as u32).filter(|&chunk| self.is_leaf(chunk))
    }

    pub fn supports(&self) -> impl Iterator<Item = u32> {
        (0..self.chunks.len() as u32).filter(|&chunk| self.chunk(chunk).role == Role::Support)
    }

    /// Visits the highest chunks, from `chunk` down, that `wanted` accepts.
    pub fn descend(&self, chunk: u32, wanted: &impl Fn(u32) -> bool, visit: &mut impl FnMut(u32)) {
        if wanted(chunk) {
            visit(chunk);
        } else {
            self.children(chunk).iter().for_each(|&child| self.descend(child, wanted, visit));
        }
    }

    /// Visits the forms whose hulls a chunk collides with.
    pub fn solid_forms<'a>(&'a self, chunk: u32, mut visit: impl FnMut(&'a Form)) {
        let has_hulls = |at: u32| !self.chunk(at).form.hulls.is_empty();
        self.descend(chunk, &has_hulls, &mut |at| visit(&self.chunk(at).form));
    }

    /// How far a point is outside a chunk's hulls, as `Convex::height` measures it.
    pub fn height(&self, chunk: u32, point: Vector) -> f32 {
        let mut least = f32::MAX;
        self.solid_forms(chunk, |form| {
            least = form.hulls.iter().map(|hull| hull.height(point)).fold(least, f32::min);
        });
        least
    }

    /// Each leaf weighs what its own substance does.
    pub fn moments(&self, chunk: u32, settings: &Settings) -> Moments {
        let mut sum = Moments::ZERO;
        self.descend(chunk, &|at| self.is_leaf(at), &mut |leaf| {
            let leaf = self.chunk(leaf);
            sum += leaf.bulk.moments(settings.substance(leaf.substance).density);
        });
        sum
    }

    pub fn mass(&self, chunk: u32, settings: &Settings) -> f32 {
        let mut sum = 0.0;
        self.descend(chunk, &|at| self.is_leaf(at), &mut |leaf| {
            let leaf = self.chunk(leaf);
            sum += leaf.bulk.volume * settings.substance(leaf.substance).density;
        });
        sum
    }

    /// The bonds that lead out of a chunk, from the support chunks that it is or holds.
    pub fn outer_bonds(&self, chunk: u32) -> Vec<u32> {
        let is_outside = |other: u32| other == WORLD || self.ancestors(other).all(|at| at != chunk);
        let mut bonds = Vec::new();
        self.descend(chunk, &|at| self.chunk(at).role != Role::Above, &mut |support| {
            let links = self.links(support).iter().filter(|link| is_outside(link.other));
            bonds.extend(links.map(|link| link.bond));
        });
        bonds
    }

    /// The depth of the lowest cluster that holds both ends of a bond, or 0 if none does. For an
    /// anchor, that is its chunk's parent.
    pub fn level(&self, bond: u32) -> u32 {
        let [first, second] = self.bond(bond).chunks;
        let holds_second = |&at: &u32| second == WORLD || self.ancestors(second).any(|up| up == at);
        self.ancestors(first).find(holds_second).map_or(0, |cluster| self.chunk(cluster).depth)
    }

    /// The support chunks of a group.
    pub fn members(&self, group: u32) -> &[u32] {
        self.members.of(group)
    }

    /// Visits at least the support chunks that reach into `bounds`, or have a bond there.
    pub fn supports_near(&self, bounds: &Aabb) -> impl Iterator<Item = u32> {
        let groups = self.group_bounds.iter().zip(0..).filter(|(own, _)| own.intersects(bounds));
        groups.flat_map(|(_, group)| self.members(group)).copied()
    }

    pub fn bounds(&self) -> Aabb {
        self.roots().fold(Aabb::new_invalid(), |all, root| all.merged(&self.chunk(root).bounds))
    }

    pub fn volume(&self) -> f32 {
        self.roots().map(|root| f64::from(self.chunk(root).bulk.volume)).sum::<f64>() as f32
    }

    /// Its own mesh, else that of its hulls, else its children's together.
    pub fn mesh(&self, chunk: u32) -> Cow<'_, Mesh> {
        let form = &self.chunk(chunk).form;
        if let Some(mesh) = &form.mesh {
            return Cow::Borrowed(mesh);
        }
        let mut mesh = Mesh::of_hulls(&form.hulls);
        if form.hulls.is_empty() {
            self.children(chunk).iter().for_each(|&child| mesh.append(&self.mesh(child)));
        }
        Cow::Owned(mesh)
    }

    /// No part of `scale` is zero. A negative part mirrors.
    pub fn scaled(&self, scale: Vector) -> Self {
        let scale_bounds = |b: &Aabb| Aabb::from_points([b.mins * scale, b.maxs * scale]);
        let mut scaled = self.clone();
        for chunk in &mut scaled.chunks {
            let Form { name, hulls, mesh, .. } = &*chunk.form;
            let hulls = hulls.iter().map(|hull| hull.clone().scaled(scale)).collect();
            chunk.form = Form::new(name.clone(), hulls, mesh.clone().map(|m| m.scaled(scale)));
            chunk.bulk = chunk.bulk.scaled(scale);
            chunk.bounds = scale_bounds(&chunk.bounds);
        }
        scaled.bonds.iter_mut().for_each(|bond| bond.section = bond.section.scaled(scale));
        scaled.group_bounds.iter_mut().for_each(|bounds| *bounds = scale_bounds(bounds));
        scaled
    }
}
