//! Immutable geometry: building, checking, scaling and weighing it.

mod build;
mod mass;
mod outline;
mod scale;
mod trees;
mod voxels;

use std::sync::OnceLock;

use parry3d::query::PointQuery;
use parry3d::shape::{SharedShape, TypedShape};
use serde::{Deserialize, Serialize};

pub use build::HeightGrid;
pub use mass::{Mass, principal_axes};
pub use outline::{Mesh, triangles};
pub use scale::stretched;
pub use trees::{has_loop, has_looped_tree};

use crate::id::{Registry, ShapeId, Shared};
use crate::material::Material;
use crate::math::{Aabb, Matrix, Vector};
use crate::platform::Mutex;
use crate::types::{self, NO_INDEX, ShapeInfo, ShapeKind};

pub static SHAPES: Registry<ShapeId, Shape> = Registry::new();

/// A *part* is what parry calls a sub-shape: a triangle, a voxel or one hull of a compound.
#[derive(Serialize, Deserialize)]
pub struct Shape {
    pub geometry: SharedShape,
    /// The chunk that each part belongs to. Empty unless the shape is made of chunks.
    pub items: Vec<u32>,
    /// The host's number for each part, where degenerate triangles were dropped. Else empty.
    pub faces: Vec<u32>,
    pub face_materials: Option<FaceMaterials>,
    #[serde(skip)]
    unit_mass: OnceLock<Mass>,
    #[serde(skip)]
    bounds: OnceLock<Aabb>,
    #[serde(skip)]
    radius: OnceLock<f32>,
    #[serde(skip)]
    boxes: OnceLock<SharedShape>,
    /// Scaled copies, so that instances at one scale share one.
    #[serde(skip)]
    stretched: Mutex<Vec<(Matrix, Shared<Shape>)>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FaceMaterials {
    /// `None` leaves a face with its collider's material.
    pub palette: Vec<Option<Material>>,
    /// A place in the palette for each face, in the host's numbering.
    pub choices: Vec<u32>,
}

impl Shape {
    /// The geometry must already be sound: the named constructors check theirs.
    pub fn new(geometry: SharedShape) -> Self {
        Self {
            geometry,
            items: Vec::new(),
            faces: Vec::new(),
            face_materials: None,
            unit_mass: OnceLock::new(),
            bounds: OnceLock::new(),
            radius: OnceLock::new(),
            boxes: OnceLock::new(),
            stretched: Mutex::default(),
        }
    }

    /// One convex shape or a compound of them, with the chunk of each part.
    pub fn of_chunks(geometry: SharedShape, items: Vec<u32>) -> Self {
        Self { items, ..Self::new(geometry) }
    }

    pub fn kind(&self) -> ShapeKind {
        match self.geometry.as_typed_shape() {
            _ if !self.items.is_empty() => types::SHAPE_CHUNKS,
            TypedShape::Cuboid(_) => types::SHAPE_BOX,
            TypedShape::Ball(_) => types::SHAPE_SPHERE,
            TypedShape::Capsule(_) => types::SHAPE_CAPSULE,
            TypedShape::Cylinder(_) => types::SHAPE_CYLINDER,
            TypedShape::HalfSpace(_) => types::SHAPE_PLANE,
            TypedShape::TriMesh(_) => types::SHAPE_MESH,
            TypedShape::HeightField(_) => types::SHAPE_HEIGHT_FIELD,
            TypedShape::Voxels(_) => types::SHAPE_VOXELS,
            _ => types::SHAPE_HULL,
        }
    }

    pub fn info(&self) -> ShapeInfo {
        let bounds = self.bounds();
        ShapeInfo {
            kind: self.kind(),
            bounds_min: bounds.mins.into(),
            bounds_max: bounds.maxs.into(),
            volume: self.unit_mass().mass,
            ..ShapeInfo::default()
        }
    }

    pub fn bounds(&self) -> &Aabb {
        self.bounds.get_or_init(|| {
            let geometry = &self.geometry;
            geometry.as_voxels().map_or_else(|| geometry.compute_local_aabb(), voxels::bounds)
        })
    }

    /// Of a ball around the middle of its bounds that holds it.
    pub fn radius(&self) -> f32 {
        let (bounds, middle) = (self.bounds(), self.bounds().center());
        *self.radius.get_or_init(|| match self.geometry.as_typed_shape() {
            TypedShape::ConvexPolyhedron(hull) => {
                hull.points().iter().fold(0.0, |most, point| point.distance(middle).max(most))
            }
            TypedShape::Ball(_) | TypedShape::Capsule(_) => bounds.half_extents().y,
            _ => bounds.half_extents().min(Vector::splat(1e18)).length(),
        })
    }

    /// The geometry for the contacts of a body that moves. Voxels make far fewer as boxes.
    pub fn dynamic_geometry(&self) -> &SharedShape {
        let as_boxes = |cells| self.boxes.get_or_init(|| voxels::as_boxes(cells));
        self.geometry.as_voxels().map_or(&self.geometry, as_boxes)
    }

    /// At a density of 1, so that its mass is its volume.
    pub fn unit_mass(&self) -> &Mass {
        self.unit_mass.get_or_init(|| mass::of(&self.geometry))
    }

    /// The chunk that a part belongs to, or `NO_INDEX`.
    #[inline]
    pub fn item(&self, part: u32) -> u32 {
        match self.items[..] {
            [only] => only,
            _ => self.items.get(part as usize).copied().unwrap_or(NO_INDEX),
        }
    }

    /// The host's number for a triangle, or `NO_INDEX` if the shape has none.
    #[inline]
    pub fn face(&self, part: u32) -> u32 {
        match self.geometry.as_typed_shape() {
            TypedShape::TriMesh(_) => self.faces.get(part as usize).copied().unwrap_or(part),
            TypedShape::HeightField(field) => build::height_field_face(field, part),
            _ => NO_INDEX,
        }
    }

    #[inline]
    pub fn material(&self, part: u32) -> Option<&Material> {
        let FaceMaterials { palette, choices } = self.face_materials.as_ref()?;
        palette[*choices.get(self.face(part) as usize)? as usize].as_ref()
    }

    /// The part nearest to a point on or close to the surface, in the shape's frame.
    pub fn part_at(&self, point: Vector) -> u32 {
        match self.geometry.as_typed_shape() {
            TypedShape::HeightField(field) => {
                let reach = Vector::new(0.1, field.root_aabb().extents().y + 1.0, 0.1);
                let mut nearest = (f32::MAX, 0);
                let around = Aabb::from_half_extents(point, reach);
                field.map_elements_in_local_aabb(&around, &mut |part, triangle| {
                    let distance = triangle.distance_to_local_point(point, true);
                    if distance < nearest.0 {
                        nearest = (distance, part);
                    }
                });
                nearest.1
            }
            TypedShape::TriMesh(_) | TypedShape::Compound(_) => {
                self.geometry.project_local_point(point, true).subshape
            }
            _ => 0,
        }
    }
}
