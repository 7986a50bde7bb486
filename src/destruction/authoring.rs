//! Between the ABI's descriptions and assets.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::error::{Error, Result};
use crate::fracture::{self, Anchor, Asset, Bond, Convex, Palette, Role, Section, WORLD, voronoi};
use crate::id::ShapeId;
use crate::math::{Aabb, Isometry, Vector};
use crate::shape::{self, SHAPES};
use crate::spatial::Geometry;
use crate::types::destruction::*;
use crate::types::{Quat, Vec3, check};

pub fn check_counts(chunks: u64, bonds: u32) -> Result {
    if chunks > MAX_CHUNKS.into() {
        return Err(Error::limit(format!("{chunks} chunks, but the limit is {MAX_CHUNKS}")));
    }
    if bonds > MAX_BONDS {
        return Err(Error::limit(format!("{bonds} bonds, but the limit is {MAX_BONDS}")));
    }
    Ok(())
}

/// Shapes as convex solids. Many chunks often use one shape.
#[derive(Default)]
pub struct Solids(BTreeMap<ShapeId, Convex>);

impl Solids {
    fn placed(&mut self, shape: ShapeId, offset: Vec3, rotation: Quat) -> Result<Convex> {
        check::each("offset", offset, check::offset)?;
        let pose = Isometry::from_parts(offset.into(), rotation.checked("rotation")?);
        let solid = match self.0.entry(shape) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(solid(shape)?),
        };
        Ok(solid.clone().moved(&pose))
    }

    pub fn hull(&mut self, def: &HullDef, chunks: u32) -> Result<(u32, Convex)> {
        check::reserved(def.reserved)?;
        if def.chunk >= chunks {
            return Err(Error::invalid(format!(
                "chunk {} is missing: there are {chunks}",
                def.chunk
            )));
        }
        Ok((def.chunk, self.placed(def.shape, def.offset, def.rotation)?))
    }

    pub fn part(&mut self, def: &PartDef) -> Result<voronoi::Part> {
        check::range("cells", def.cells, 1, MAX_CHUNKS)?;
        check::range("subcells", def.subcells, 0, MAX_CHUNKS)?;
        check::range("substance", def.substance, 0, MAX_SUBSTANCES - 1)?;
        check::reserved(def.reserved)?;
        let solid = self.placed(def.shape, def.offset, def.rotation)?;
        Ok(voronoi::Part {
            solid,
            cells: def.cells,
            subcells: def.subcells,
            substance: def.substance,
        })
    }
}

fn solid(shape: ShapeId) -> Result<Convex> {
    let geometry = &SHAPES.get(shape)?.geometry;
    match geometry {
        Geometry::Box(_) => Ok(Convex::cuboid(&geometry.bounds(), Palette::OUTSIDE)),
        _ if geometry.is_convex() => {
            Convex::hull_of(&shape::triangles(geometry).0, Palette::OUTSIDE)
        }
        _ => Err(Error::invalid("shape must be a box, sphere, capsule, cylinder or hull")),
    }
}

pub fn chunk(def: ChunkDef) -> Result<fracture::ChunkDef> {
    check::flag("support", def.support)?;
    let ChunkDef { parent, substance, .. } = def;
    Ok(fracture::ChunkDef { parent, support: def.support != 0, substance, ..Default::default() })
}

pub fn asset(
    def: &AssetDef,
    mut chunks: Vec<fracture::ChunkDef>,
    hulls: Vec<(u32, Convex)>,
    bonds: &[BondDef],
) -> Result<Asset> {
    check::flag("find_bonds", def.find_bonds)?;
    check::between("gap", def.gap, 0.0, 1e6)?;
    hulls.into_iter().for_each(|(chunk, hull)| chunks[chunk as usize].hulls.push(hull));
    let asset = fracture::AssetDef { chunks, ..Default::default() }.build()?;
    let gap = if def.gap > 0.0 { def.gap } else { asset.default_gap() };
    let given =
        |(def, at)| bond(&asset, def, gap).map_err(|error| error.at(format_args!("bond {at}")));
    let given = bonds.iter().zip(0..).map(given).collect::<Result<_>>()?;
    let asset = asset.with_bonds(given)?;
    let found =
        if def.find_bonds != 0 { asset.touching_bonds(gap, |_, _| true) } else { Vec::new() };
    asset.with_bonds(found)
}

fn bond(asset: &Asset, def: &BondDef, gap: f32) -> Result<Bond> {
    check::flag("unbreakable", def.unbreakable)?;
    check::not_negative("area", def.area)?;
    let chunks = [def.first, def.second];
    asset.check_ends(chunks).map_err(Error::invalid)?;
    let section = if def.area > 0.0 {
        section(def)?
    } else if chunks.contains(&WORLD) {
        return Err(Error::invalid("area is 0, but a bond to the world needs its section given"));
    } else {
        let found = fracture::find_bonds(&chunks.map(|chunk| asset.skin(chunk)), gap, |_, _| true);
        let apart = || Error::invalid("area is 0, but its chunks do not touch: give its section");
        found.first().ok_or_else(apart)?.section
    };
    Ok(Bond { chunks, section, substance: def.substance, unbreakable: def.unbreakable != 0 })
}

fn section(def: &BondDef) -> Result<Section> {
    let normal = def.normal.checked_direction("normal")?;
    let axis = def.axis.checked("axis")?.try_normalize();
    let given_or = |given: f32, otherwise: f32| if given == 0.0 { otherwise } else { given };
    let extents = [def.extent_u, def.extent_v].map(|half| given_or(half, def.area.sqrt() / 2.0));
    let moments = [def.second_moment_u, def.second_moment_v];
    Ok(Section {
        centroid: def.centroid.checked("centroid")?,
        normal,
        axis: axis.unwrap_or_else(|| normal.any_orthonormal_vector()),
        area: def.area,
        second_moments: [0, 1]
            .map(|at| given_or(moments[at], def.area * extents[at] * extents[at] / 3.0)),
        extents,
    })
}

pub fn anchored(asset: &Asset, def: &AnchorDef) -> Result<Asset> {
    check::range("kind", def.kind, ANCHOR_SIDE, ANCHOR_BOX)?;
    check::flag("unbreakable", def.unbreakable)?;
    check::not_negative("depth", def.depth)?;
    let anchor = if def.kind == ANCHOR_SIDE {
        Anchor::Side { direction: def.direction.checked_direction("direction")?, depth: def.depth }
    } else {
        let (min, max): (Vector, Vector) =
            (def.box_min.checked("box_min")?, def.box_max.checked("box_max")?);
        if min.cmpge(max).any() {
            return Err(Error::invalid(format!(
                "box_min is {min}, but must be under box_max, {max}"
            )));
        }
        Anchor::Volume(Aabb::new(min, max))
    };
    let mut bonds = asset.anchor_bonds(anchor);
    if bonds.is_empty() {
        return Err(Error::invalid("the anchor reaches no chunk"));
    }
    for bond in &mut bonds {
        (bond.substance, bond.unbreakable) = (def.substance, def.unbreakable != 0);
    }
    asset.clone().with_bonds(bonds)
}

pub fn info(asset: &Asset) -> AssetInfo {
    let bounds = asset.bounds();
    AssetInfo {
        chunks: asset.chunks.len() as u32,
        support_chunks: asset.supports().count() as u32,
        leaf_chunks: asset.leaves().count() as u32,
        bonds: asset.bonds.len() as u32,
        anchors: asset.bonds.iter().filter(|bond| bond.is_anchor()).count() as u32,
        volume: asset.volume(),
        bounds_min: bounds.mins.into(),
        bounds_max: bounds.maxs.into(),
        ..AssetInfo::default()
    }
}

pub fn chunk_infos(asset: &Asset) -> Vec<ChunkInfo> {
    let info = |(chunk, index): (&fracture::Chunk, u32)| ChunkInfo {
        parent: chunk.parent,
        depth: chunk.depth,
        children: asset.children(index).len() as u32,
        support: (chunk.role == Role::Support).into(),
        substance: chunk.substance,
        volume: chunk.bulk.volume,
        centroid: chunk.bulk.centroid.into(),
        bounds_min: chunk.bounds.mins.into(),
        bounds_max: chunk.bounds.maxs.into(),
        ..ChunkInfo::default()
    };
    asset.chunks.iter().zip(0..).map(info).collect()
}

pub fn bond_def(&Bond { chunks, section, substance, unbreakable }: &Bond) -> BondDef {
    BondDef {
        first: chunks[0],
        second: chunks[1],
        substance,
        unbreakable: unbreakable.into(),
        area: section.area,
        centroid: section.centroid.into(),
        normal: section.normal.into(),
        axis: section.axis.into(),
        extent_u: section.extents[0],
        extent_v: section.extents[1],
        second_moment_u: section.second_moments[0],
        second_moment_v: section.second_moments[1],
        ..BondDef::default()
    }
}
