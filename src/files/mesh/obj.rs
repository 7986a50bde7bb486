//! Wavefront OBJ, with its material library and base colour textures.

use std::path::Path;

use glam::DAffine3;
use serde_json::json;
use tobj::{LoadError, LoadOptions, Material};

use super::Model;
use crate::error::{Error, Result};
use crate::files::gltf::Primitive;
use crate::files::{Source, text};
use crate::fracture::cut::{check_triangle_count, triangulate};
use crate::fracture::{Palette, Surface, Texture};
use crate::log;
use crate::math::Vector;

pub fn read(source: Source, bytes: &[u8]) -> Result<Model> {
    let unknown = || Error::bad_data("this is not glTF or GLB, and it has no OBJ faces");
    let text = text::decode(bytes).map_err(|_| unknown())?;
    let is_face = |line: &&str| line.split_whitespace().next() == Some("f");
    let faces = text.lines().filter(is_face).count();
    check_triangle_count(faces)?;
    if faces == 0 {
        return Err(unknown());
    }
    let text = without_comments(&text);

    let options = LoadOptions { ignore_points: true, ignore_lines: true, ..LoadOptions::default() };
    let mut unread = text.as_bytes();
    let loaded = tobj::load_obj_buf(&mut unread, &options, |name| library(source, name));
    let (objects, materials) = loaded.map_err(|cause| {
        let line = text[..text.len() - unread.len()].lines().count();
        Error::bad_data(match cause {
            // These show only when an object ends.
            LoadError::FaceVertexOutOfBounds
            | LoadError::FaceTexCoordOutOfBounds
            | LoadError::FaceNormalOutOfBounds => {
                format!("in the object that ends at line {line}: {cause}")
            }
            _ => format!("line {line}: {cause}"),
        })
    })?;

    let mut model = Model::default();
    for material in materials.unwrap_or_default() {
        add_surface(&mut model.palette, source, material);
    }
    for object in objects {
        model.add(primitive(&object.mesh), &DAffine3::IDENTITY)?;
    }
    Ok(model)
}

/// Also joins lines that end in a backslash. The lines keep their numbers.
fn without_comments(text: &str) -> String {
    let (mut kept, mut owed) = (String::with_capacity(text.len()), 0);
    for line in text.lines() {
        let is_numbers = line.trim_start().starts_with(['v', 'f']);
        let line = line.split_once('#').filter(|_| is_numbers).map_or(line, |(data, _)| data);
        let continued = line.trim_end().strip_suffix('\\').filter(|_| is_numbers || owed > 0);
        kept.push_str(continued.unwrap_or(line));
        owed += 1;
        match continued {
            Some(_) => kept.push(' '),
            None => kept.extend(std::iter::repeat_n('\n', std::mem::take(&mut owed))),
        }
    }
    kept
}

fn library(source: Source, name: &Path) -> tobj::MTLLoadResult {
    let name = name.to_string_lossy();
    let text = source.read_neighbour(&name).and_then(|bytes| text::decode(&bytes));
    let parse = |text: String| {
        tobj::load_mtl_buf(&mut text.as_bytes()).map_err(|cause| Error::bad_data(cause.to_string()))
    };
    text.and_then(parse).or_else(|error| {
        log::warn(source.label(format!("the materials of {name:?} are left out: {error}")));
        Ok(Default::default())
    })
}

fn add_surface(palette: &mut Palette, source: Source, material: Material) {
    let [red, green, blue] = material.diffuse.unwrap_or([1.0; 3]);
    let color =
        [red, green, blue, 1.0].map(|part| if part.is_nan() { 1.0 } else { part.clamp(0.0, 1.0) });
    let mut surface = Surface::plain(&material.name, color);
    match material.diffuse_texture.as_deref().map(|name| texture(source, name)) {
        Some(Ok(texture)) => {
            let look = json!({
                "baseColorTexture": { "index": palette.textures.len() },
                "metallicFactor": 0.0,
                "roughnessFactor": 0.9,
            });
            surface.gltf =
                Some(json!({ "name": material.name, "pbrMetallicRoughness": look }).to_string());
            surface.color = [1.0; 4];
            palette.textures.push(texture);
        }
        Some(Err(error)) => {
            log::warn(
                source.label(format!("the texture of {:?} is left out: {error}", material.name)),
            );
        }
        None => {}
    }
    palette.surfaces.push(surface);
}

fn texture(source: Source, statement: &str) -> Result<Texture> {
    // Options such as `-s 1 1 1` come before the name.
    let last_word = statement.split_whitespace().next_back().filter(|_| statement.starts_with('-'));
    let image = source.read_neighbour(last_word.unwrap_or(statement))?;
    let mime_type = match image[..] {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xff, 0xd8, ..] => "image/jpeg",
        _ => return Err(Error::bad_data(format!("{statement:?} is not a PNG or JPEG"))),
    };
    Ok(Texture { mime_type: mime_type.to_owned(), image, sampler: None })
}

/// With a vertex for every corner. Faces may be concave.
fn primitive(mesh: &tobj::Mesh) -> Primitive {
    fn gather<const N: usize>(values: &[f32], indices: &[u32], corners: usize) -> Vec<[f32; N]> {
        let found = indices.iter().map(|&index| values.as_chunks().0.get(index as usize).copied());
        found.collect::<Option<Vec<_>>>().filter(|all| all.len() == corners).unwrap_or_default()
    }
    let corners = mesh.indices.len();
    let positions = gather::<3>(&mesh.positions, &mesh.indices, corners);
    let uvs = gather::<2>(&mesh.texcoords, &mesh.texcoord_indices, corners);
    let colours = gather::<3>(&mesh.vertex_color, &mesh.indices, corners);

    let points: Vec<_> =
        positions.iter().map(|&position| Vector::from(position).as_dvec3()).collect();
    let (mut triangles, mut first) = (Vec::new(), 0);
    for count in mesh.face_arities.iter().copied().chain(std::iter::repeat(3)) {
        let Some(face) = points.get(first as usize..(first + count) as usize) else { break };
        if count > 3 && face.iter().all(|point| point.is_finite()) {
            let edges: Vec<_> = (0..count).map(|i| [first + i, first + (i + 1) % count]).collect();
            triangulate(&points, &edges, |triangle| triangles.push(triangle));
        } else {
            triangles.extend((2..count).map(|i| [first, first + i - 1, first + i]));
        }
        first += count;
    }
    Primitive {
        positions,
        normals: gather::<3>(&mesh.normals, &mesh.normal_indices, corners),
        uvs: uvs.into_iter().map(|[u, v]| [u, 1.0 - v]).collect(),
        colours: colours.into_iter().map(|[red, green, blue]| [red, green, blue, 1.0]).collect(),
        triangles,
        material: mesh.material_id,
    }
}
