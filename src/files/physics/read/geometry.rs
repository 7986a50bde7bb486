//! The shapes that colliders name, each built once.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DMat3};

use super::super::schema::*;
use super::frame::{Frame, LEAST_SCALE};
use super::implicit;
use crate::error::{Error, Result};
use crate::files::gltf::{Document, Primitive, item};
use crate::id::Shared;
use crate::material::Material;
use crate::math::Vector;
use crate::scene::ColliderSpec;
use crate::shape::{FaceMaterials, Mesh, Shape, stretched};
use crate::spatial::{self, HeightGrid, TriangleMesh};
use crate::types::*;

/// The vertices and triangles that one file may ask for, counting each scale of a mesh.
const MAX_ELEMENTS: usize = 1 << 26;
/// Scales that differ by less than this share leave a round shape round.
const UNNOTICED_STRETCH: f32 = 1e-3;
/// Half the thickness in metres that a solid keeps when one axis is scaled to zero.
const FLATTENED: f32 = 1e-3;

/// A shape, or `None` for geometry with nothing in it, and what a scaled copy costs.
type Built = (Option<Shared<Shape>>, usize);

pub struct Geometries<'a> {
    document: &'a Document,
    implicit: Vec<ImplicitShape>,
    pub materials: Vec<Material>,
    /// Implicit shapes are also keyed by whether their body is static.
    built: BTreeMap<(Geometry, bool), Built>,
    scales: BTreeSet<(Geometry, [u64; 9])>,
    elements: usize,
}

impl<'a> Geometries<'a> {
    pub fn new(document: &'a Document, materials: Vec<Material>) -> Result<Self> {
        let Shapes { shapes } = document.json.extensions.get(IMPLICIT_SHAPES)?.unwrap_or_default();
        let (built, scales) = Default::default();
        Ok(Self { document, implicit: shapes, materials, built, scales, elements: 0 })
    }

    pub fn material(&self, index: Option<usize>) -> Result<Option<Material>> {
        index.map(|index| item(&self.materials, index, "physics material").cloned()).transpose()
    }

    /// `frame` is relative to the body. `None` if the geometry is empty.
    pub fn collider(
        &mut self,
        geometry: Geometry,
        frame: &Frame,
        is_static: bool,
    ) -> Result<Option<ColliderSpec>> {
        let key = (self.simplest(geometry)?, is_static && geometry.shape.is_some());
        if !self.built.contains_key(&key) {
            let before = self.elements;
            let shape = self.build(key.0, is_static)?.map(Shared::new);
            self.built.insert(key, (shape, self.elements - before));
        }
        let (Some(shape), cost) = self.built[&key].clone() else { return Ok(None) };
        let mut frame = *frame;
        if geometry.shape.is_some() {
            // An implicit shape takes the size of a negative scale, and is not mirrored.
            frame.stretch *= DMat3::from_diagonal(frame.signs());
        }
        let scale_key = (key.0, frame.stretch.to_cols_array().map(f64::to_bits));
        if frame.stretch != DMat3::IDENTITY && self.scales.insert(scale_key) {
            spend(&mut self.elements, cost)?;
        }
        let spec = match frame.scale() {
            Some(scale) => {
                ColliderSpec { scale: usable(&shape, scale), ..ColliderSpec::new(shape) }
            }
            None => ColliderSpec::new(stretched(&shape, &frame.stretch.as_mat3())?),
        };
        check::each("its scale", spec.scale.into(), check::finite)?;
        Ok(Some(ColliderSpec { offset: frame.offset(), ..spec }))
    }

    /// Exporters make a node for each use of a mesh. Naming the mesh lets those share one shape.
    fn simplest(&self, mut geometry: Geometry) -> Result<Geometry> {
        let Geometry { shape, node, mesh, convex_hull } = geometry;
        if [shape, node, mesh].iter().flatten().count() != 1 {
            return Err(Error::bad_data("its geometry must name one shape or one node"));
        }
        geometry.convex_hull = convex_hull.filter(|&hull| hull);
        let json = node.map(|node| item(&self.document.json.nodes, node, "geometry node"));
        if let Some(json) = json.transpose()? {
            let is_deformed = json.skin.is_some() || json.weights.is_some();
            let has_more = !json.children.is_empty() || json.extensions.raw(SHAPE).is_some();
            if json.mesh.is_some() && !is_deformed && !has_more {
                (geometry.node, geometry.mesh) = (None, json.mesh);
            }
        }
        Ok(geometry)
    }

    fn build(&mut self, geometry: Geometry, is_static: bool) -> Result<Option<Shape>> {
        if let Some(index) = geometry.shape {
            let shape = implicit::shape(item(&self.implicit, index, "shape")?, is_static);
            return shape.map(Some).map_err(|error| error.at(format_args!("shape {index}")));
        }
        let ours = geometry
            .node
            .map(|node| self.document.json.nodes[node].extensions.versioned(SHAPE, VERSION));
        let ours: ShapeRecord = ours.transpose()?.flatten().unwrap_or_default();
        let shape = match (&ours.height_field, &ours.voxels) {
            (Some(field), _) => Some(self.height_field(field)?),
            (_, Some(voxels)) => Some(self.voxels(voxels)?),
            _ => self.triangles(geometry)?,
        };
        shape.map(|shape| self.with_faces(shape, &ours)).transpose()
    }

    fn triangles(&mut self, geometry: Geometry) -> Result<Option<Shape>> {
        let mut mesh = Mesh::default();
        if let Some(index) = geometry.mesh {
            append(&mut mesh, self.document.mesh(index)?, &DAffine3::IDENTITY, &mut self.elements)?;
        }
        // The node's own transform does not count: its geometry lies in the collider's space.
        let mut waiting = Vec::from_iter(geometry.node.map(|node| (node, DAffine3::IDENTITY)));
        while let Some((node, transform)) = waiting.pop() {
            append(&mut mesh, self.document.primitives(node)?, &transform, &mut self.elements)?;
            let nodes = &self.document.json.nodes;
            let children = nodes[node].children.iter().rev();
            waiting.extend(children.map(|&child| (child, transform * nodes[child].local())));
        }
        let (vertices, triangles) = mesh;
        match geometry.convex_hull.filter(|_| !vertices.is_empty()).map(|_| Shape::hull(&vertices))
        {
            Some(hull) if hull.is_ok() || triangles.is_empty() => hull.map(Some),
            // Flat geometry has no solid hull, so its triangles stand for one.
            _ => (!triangles.is_empty()).then(|| Shape::mesh(vertices, &triangles)).transpose(),
        }
    }

    fn height_field(&mut self, json: &HeightRecord) -> Result<Shape> {
        let heights = self.document.floats::<1>(json.heights)?.into_flattened();
        spend(&mut self.elements, heights.len())?;
        let holes = json.holes.map(|holes| self.document.integers::<1>(holes)).transpose()?;
        Shape::height_field(HeightGrid {
            columns: json.columns as usize,
            rows: json.rows as usize,
            heights,
            holes: holes.iter().flatten().map(|&[hole]| hole != 0).collect(),
            spacing: json.spacing.into(),
            mirrored: json.mirrored,
        })
    }

    fn voxels(&mut self, json: &VoxelRecord) -> Result<Shape> {
        let cells = self.document.floats::<3>(json.cells)?;
        spend(&mut self.elements, cells.len())?;
        let cells: Vec<[i32; 3]> = cells.iter().map(|cell| cell.map(|part| part as i32)).collect();
        Shape::voxels(json.size.into(), &cells)
    }

    fn with_faces(&self, mut shape: Shape, json: &ShapeRecord) -> Result<Shape> {
        let numbers = |accessor| self.document.integers::<1>(accessor).map(Vec::into_flattened);
        if let (Some(accessor), spatial::Geometry::Mesh(mesh)) = (json.faces, &shape.geometry) {
            let (numbers, (vertices, mut faces)) = (numbers(accessor)?, mesh.indexed());
            if numbers.len() != faces.len() || !numbers.is_sorted_by(|a, b| a < b) {
                return Err(Error::bad_data(format!(
                    "{SHAPE}: faces must number each triangle in order"
                )));
            }
            faces.iter_mut().zip(numbers).for_each(|(face, number)| face.number = number);
            let numbered = TriangleMesh::new(vertices, faces);
            shape = Shape::new(spatial::Geometry::Mesh(numbered.into()));
        }
        let Some(choices) = json.face_materials else { return Ok(shape) };
        let palette =
            json.palette.iter().map(|&index| self.material(index)).collect::<Result<_>>()?;
        shape.with_face_materials(FaceMaterials { palette, choices: numbers(choices)? })
    }
}

/// Every mesh of the scene, in the file's own frame.
pub fn model_mesh(document: &Document) -> Result<Mesh> {
    let (mut mesh, mut elements) = (Mesh::default(), 0);
    for &node in document.scene() {
        append(&mut mesh, document.primitives(node)?, &document.world(node), &mut elements)?;
    }
    Ok(mesh)
}

fn spend(elements: &mut usize, more: usize) -> Result {
    *elements += more;
    if *elements > MAX_ELEMENTS {
        return Err(Error::limit(format!(
            "a file's collision may have {MAX_ELEMENTS} vertices and triangles"
        )));
    }
    Ok(())
}

fn append(
    (vertices, faces): &mut Mesh,
    primitives: Vec<Primitive>,
    transform: &DAffine3,
    elements: &mut usize,
) -> Result {
    spend(elements, 1)?;
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    for Primitive { positions, triangles, .. } in primitives {
        spend(elements, positions.len() + triangles.len())?;
        let first = vertices.len() as u32;
        let place = |point| transform.transform_point3(Vector::from(point).as_dvec3()).as_vec3();
        vertices.extend(positions.into_iter().map(place));
        let wind = |[a, b, c]: [u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
        faces.extend(triangles.into_iter().map(|face| wind(face).map(|corner| corner + first)));
    }
    Ok(())
}

/// Keeps an exporter's rounding from making a round shape a hull, and a zero from flattening it.
fn usable(shape: &Shape, scale: Vector) -> Vector {
    let snap = |part: f32| {
        if (part - scale.x).abs() <= UNNOTICED_STRETCH * scale.x { scale.x } else { part }
    };
    let scale = match shape.kind() {
        SHAPE_SPHERE | SHAPE_CAPSULE => scale.map(snap),
        SHAPE_CYLINDER => scale.with_z(snap(scale.z)),
        SHAPE_BOX | SHAPE_HULL => scale,
        _ => return scale,
    };
    let is_flat = scale.abs().cmple(Vector::splat(10.0 * LEAST_SCALE as f32));
    let least = FLATTENED / shape.geometry.bounds().half_extents();
    Vector::select(is_flat & scale.abs().cmplt(least), least.copysign(scale), scale)
}
