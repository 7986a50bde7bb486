//! The chunks and bonds that an asset gains at run time: as recipes in deltas, and as shapes in
//! full states.

use super::envelope::topology;
use super::format::{self, Recipe};
use crate::error::{Error, Result};
use crate::fracture::cut::Cut;
use crate::fracture::{Asset, Bond, Bulk, Chunk, ChunkDef, Convex, Mesh, Plane, Section, cut};
use crate::math::{Aabb, BoundingVolume, Matrix, Vector};
use crate::types::check;

impl Recipe {
    pub fn cut(leaf: u32, cut: Cut, to: &Asset) -> Self {
        Self::Cut { leaf, cut, outcome: topology(to) }
    }

    pub(super) fn follow(&self, asset: &Asset) -> Result<Asset> {
        match *self {
            Self::Anchors(ref chunks) => asset.pinned(chunks),
            Self::Cut { leaf, ref cut, outcome } => {
                cut.validate()?;
                if leaf as usize >= asset.chunks.len() || !asset.is_leaf(leaf) {
                    return Err(Error::bad_data(format!("it cuts chunk {leaf}, which is no leaf")));
                }
                let cut = cut::shatter(asset, leaf, cut);
                let refined = cut.and_then(|(parts, bonds)| asset.refined(leaf, parts, bonds).ok());
                let cause = || format!("chunk {leaf} cuts otherwise here, so its shape differs");
                let grown = refined.map(|refinement| refinement.asset);
                grown.filter(|to| topology(to) == outcome).ok_or_else(|| Error::bad_data(cause()))
            }
        }
    }
}

/// What `grown` has past the end of `pristine`.
pub fn write(pristine: &Asset, grown: &Asset) -> (Vec<format::Chunk>, Vec<format::Bond>) {
    let chunks = grown.chunks[pristine.chunks.len()..].iter().map(write_chunk);
    let bonds = grown.bonds[pristine.bonds.len()..].iter().map(|bond| {
        let &Bond { chunks, section, substance, unbreakable } = bond;
        let Section { centroid, normal, axis, area, second_moments, extents } = section;
        let vectors = [centroid, normal, axis].map(Vector::into);
        format::Bond { chunks, substance, unbreakable, vectors, area, second_moments, extents }
    });
    (chunks.collect(), bonds.collect())
}

pub fn write_looks(pristine: &Asset, grown: &Asset) -> Vec<format::Look> {
    let meshes =
        grown.chunks[pristine.chunks.len()..].iter().map(|chunk| chunk.form.mesh.as_deref());
    if meshes.clone().flatten().all(|mesh| mesh.second_uvs.is_empty() && mesh.tangents.is_empty()) {
        return Vec::new();
    }
    let look = |mesh: &Mesh| format::Look {
        second_uvs: mesh.second_uvs.clone(),
        tangents: mesh.tangents.clone(),
    };
    meshes.map(|mesh| mesh.map(look).unwrap_or_default()).collect()
}

fn write_chunk(&Chunk { parent, bulk, ref form, .. }: &Chunk) -> format::Chunk {
    let arrays = |vectors: &[Vector]| vectors.iter().map(Vector::to_array).collect();
    let hull = |hull: &Convex| {
        let faces = hull.faces.iter().map(|face| {
            let Plane { normal, offset } = face.plane;
            (normal.extend(offset).into(), face.tag, hull.corners(face).to_vec())
        });
        format::Hull { vertices: arrays(&hull.vertices), faces: faces.collect() }
    };
    let mesh = |Mesh { positions, normals, uvs, colors, triangles, surfaces, .. }| {
        let (positions, normals) = (arrays(&positions), arrays(&normals));
        format::Mesh { positions, normals, uvs, colors, triangles, surfaces }
    };
    format::Chunk {
        parent,
        volume: bulk.volume,
        centroid: bulk.centroid.into(),
        spread: bulk.spread.to_cols_array(),
        hulls: form.hulls.iter().map(hull).collect(),
        mesh: form.mesh.as_deref().cloned().map(mesh),
    }
}

/// `mirror` is the scale to give them, if they come from a world of the other hand.
pub fn read(
    pristine: &Asset,
    chunks: Vec<format::Chunk>,
    bonds: Vec<format::Bond>,
    looks: Vec<format::Look>,
    mirror: Option<Vector>,
) -> Result<Asset> {
    // A child lies in its parent, give or take what a mesh has outside its hulls.
    let bounds = pristine.bounds();
    let bounds = bounds.loosened(bounds.extents().max_element());
    let mut looks = looks.into_iter();
    let chunks = chunks.into_iter().zip(pristine.chunks.len()..).map(|(chunk, index)| {
        let def = read_chunk(chunk, looks.next().unwrap_or_default(), mirror);
        let fault = |cause| Error::bad_data(format!("chunk {index}: {cause}"));
        def.and_then(|def| check_chunk(&def, pristine, &bounds).map(|()| def)).map_err(fault)
    });
    let bonds = bonds.into_iter().map(|bond| {
        let format::Bond { chunks, substance, unbreakable, area, second_moments, extents, .. } =
            bond;
        let [centroid, normal, axis] = bond.vectors.map(Vector::from);
        let section = Section { centroid, normal, axis, area, second_moments, extents };
        let section = mirror.map_or(section, |scale| section.scaled(scale));
        if !bounds.contains_local_point(section.centroid) {
            return Err(Error::bad_data("a bond lies outside the asset"));
        }
        Ok(Bond { chunks, section, substance, unbreakable })
    });
    pristine.extended(chunks.collect::<Result<_>>()?, bonds.collect::<Result<_>>()?)
}

fn read_chunk(
    chunk: format::Chunk,
    look: format::Look,
    mirror: Option<Vector>,
) -> Result<ChunkDef> {
    let vectors = |arrays: Vec<[f32; 3]>| arrays.into_iter().map(Vector::from).collect();
    let hull = |format::Hull { vertices, faces }| {
        let is_missing = |corner: &u32| *corner as usize >= vertices.len();
        if faces.iter().any(|(.., corners)| corners.is_empty() || corners.iter().any(is_missing)) {
            return Err(Error::bad_data("a face names a missing vertex"));
        }
        let faces = faces.into_iter().map(|([x, y, z, offset], tag, corners)| {
            (Plane { normal: Vector::new(x, y, z), offset }, tag, corners)
        });
        let hull = Convex::from_faces(vectors(vertices), faces);
        Ok(mirror.into_iter().fold(hull, Convex::scaled))
    };
    let mesh = |format::Mesh { positions, normals, uvs, colors, triangles, surfaces }| {
        let (positions, normals) = (vectors(positions), vectors(normals));
        let format::Look { second_uvs, tangents } = look;
        let mesh =
            Mesh { positions, normals, uvs, second_uvs, tangents, colors, triangles, surfaces };
        mirror.into_iter().fold(mesh, Mesh::scaled)
    };
    let (centroid, spread) = (chunk.centroid.into(), Matrix::from_cols_array(&chunk.spread));
    let bulk = Bulk { volume: chunk.volume, centroid, spread };
    Ok(ChunkDef {
        parent: chunk.parent,
        hulls: chunk.hulls.into_iter().map(hull).collect::<Result<_>>()?,
        mesh: chunk.mesh.map(mesh),
        bulk: Some(mirror.map_or(bulk, |scale| bulk.scaled(scale))),
        ..ChunkDef::default()
    })
}

/// What building the asset does not check.
fn check_chunk(def: &ChunkDef, pristine: &Asset, bounds: &Aabb) -> Result {
    let Bulk { volume, centroid, spread } = def.bulk.expect("a saved chunk has its bulk");
    let (most, reach) = (2.0 * pristine.volume(), bounds.extents().length());
    check::between("volume", volume, 0.0, most)?;
    let spread_limit = volume * reach * reach;
    (spread.to_cols_array().into_iter())
        .try_for_each(|part| check::between("spread", part, -spread_limit, spread_limit))?;

    let (mesh, mut faces) = (def.mesh.iter(), def.hulls.iter().flat_map(|hull| &hull.faces));
    let vertices = def.hulls.iter().flat_map(|hull| &hull.vertices);
    let mut points = vertices.chain(mesh.clone().flat_map(|mesh| &mesh.positions));
    let is_inside = |point: &Vector| point.is_finite() && bounds.contains_local_point(*point);
    if !is_inside(&centroid) || !points.all(is_inside) {
        return Err(Error::bad_data("it lies outside the asset"));
    }
    let surfaces = mesh.flat_map(|mesh| &mesh.surfaces);
    let last = faces.clone().map(|face| &face.tag).chain(surfaces).max().copied().unwrap_or(0);
    if last as usize >= pristine.palette.surfaces.len() {
        return Err(Error::bad_data(format!("it has surface {last}, which the asset lacks")));
    }
    if !faces.all(|face| face.plane.normal.is_normalized() && face.plane.offset.is_finite()) {
        return Err(Error::bad_data("a face has no plane"));
    }
    Ok(())
}
