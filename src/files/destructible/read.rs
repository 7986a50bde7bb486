//! Reading `TALUS_destructible`.

use super::format::{self, BOND_UNBREAKABLE, BULK_FLOATS, CHUNK_SUPPORT, SECTION_FLOATS, Tables};
use super::{palette, precut};
use crate::error::{Error, Result, STATUS_INVALID_ARGUMENT};
use crate::files::gltf::Document;
use crate::fracture::{Asset, AssetDef, Bond, ChunkDef, Convex, Plane};
use crate::math::Vector;
use crate::types::NO_INDEX;

/// `None` if the file lacks the extension.
pub fn asset(document: &Document) -> Result<Option<Asset>> {
    let tables = document.json.extensions.versioned(format::EXTENSION, format::VERSION)?;
    let built = tables.map(|tables| def(document, tables)?.build()).transpose();
    built.map_err(|error| match error.status {
        STATUS_INVALID_ARGUMENT => Error::bad_data(error.message).at(format::EXTENSION),
        _ => error.at(format::EXTENSION),
    })
}

/// Takes the next `count` rows of a table.
fn take<'a, T>(rows: &mut &'a [T], count: usize, name: &str) -> Result<&'a [T]> {
    rows.split_off(..count).ok_or_else(|| Error::bad_data(format!("{name} is too short")))
}

fn def(document: &Document, tables: Tables) -> Result<AssetDef> {
    let mut def = AssetDef { palette: palette::read(document), ..AssetDef::default() };
    for (at, surface) in def.palette.surfaces.iter_mut().enumerate() {
        surface.interior = tables.interior.contains(&at);
    }
    let bulks = document.floats::<1>(tables.bulks)?;
    let mut bulks = bulks.as_flattened();
    let mut names = tables.names.iter().cloned();
    for [parent, flags, substance, mesh] in document.integers(tables.chunks)? {
        let primitives = (mesh != NO_INDEX).then(|| document.mesh(mesh as usize)).transpose()?;
        def.chunks.push(ChunkDef {
            name: names.next().unwrap_or_default(),
            parent,
            support: flags & CHUNK_SUPPORT != 0,
            substance,
            hulls: Vec::new(),
            mesh: primitives.map(|parts| precut::mesh(parts, &mut def.palette)),
            bulk: Some(format::bulk(take(&mut bulks, BULK_FLOATS, "bulks")?)),
        });
    }
    add_hulls(document, &tables, &mut def)?;
    if let Some(bonds) = tables.bonds {
        let sections = tables.sections.map_or(Ok(Vec::new()), |at| document.floats::<1>(at))?;
        let mut sections = sections.as_flattened();
        for [first, second, substance, flags] in document.integers(bonds)? {
            let section = format::section(take(&mut sections, SECTION_FLOATS, "sections")?);
            let unbreakable = flags & BOND_UNBREAKABLE != 0;
            def.bonds.push(Bond { chunks: [first, second], section, substance, unbreakable });
        }
    }
    Ok(AssetDef { settings: tables.settings, ..def })
}

fn add_hulls(document: &Document, tables: &Tables, def: &mut AssetDef) -> Result {
    let (vertices, planes) = (document.floats(tables.vertices)?, document.floats(tables.planes)?);
    let (faces, corners) =
        (document.integers(tables.faces)?, document.integers::<1>(tables.corners)?);
    let (mut vertices, mut planes) = (&vertices[..], &planes[..]);
    let (mut faces, mut corners) = (&faces[..], corners.as_flattened());
    let surfaces = def.palette.surfaces.len() as u32;
    for (hull, [chunk, vertex_count, face_count]) in
        document.integers(tables.hulls)?.into_iter().enumerate()
    {
        let fault = |cause: &str| Error::bad_data(format!("hull {hull}: {cause}"));
        let points = take(&mut vertices, vertex_count as usize, "vertices")?;
        let points: Vec<Vector> = points.iter().map(|&point| Vector::from_array(point)).collect();
        let mut sides = Vec::new();
        let own_planes = take(&mut planes, face_count as usize, "planes")?;
        for (&[count, tag], &[x, y, z, offset]) in
            take(&mut faces, face_count as usize, "faces")?.iter().zip(own_planes)
        {
            let (polygon, normal) =
                (take(&mut corners, count as usize, "corners")?, Vector::new(x, y, z));
            if count == 0 || polygon.iter().any(|&corner| corner >= vertex_count) {
                return Err(fault("a face names a missing vertex"));
            }
            if !normal.is_normalized() {
                return Err(fault("a face's normal does not have length 1"));
            }
            let tag = if tag < surfaces { tag } else { 0 };
            sides.push((Plane { normal, offset }, tag, polygon.iter().copied()));
        }
        let convex = Convex::from_faces(points, sides);
        if !convex.vertices.iter().all(|point| point.abs().max_element() < 1e9) {
            return Err(fault("a vertex is beyond 1e9 m"));
        }
        let owner = def.chunks.get_mut(chunk as usize);
        owner.ok_or_else(|| fault(&format!("chunk {chunk} is missing")))?.hulls.push(convex);
    }
    Ok(())
}
