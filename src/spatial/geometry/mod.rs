//! Every kind of geometry, in its own frame.

mod compound;
mod height_field;
mod hull;
mod lists;
mod mesh;
mod saved_voxels;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use parry3d::shape::Voxels;
use serde::{Deserialize, Serialize};

pub use self::compound::Compound;
pub use self::height_field::{HeightField, HeightGrid};
pub use self::hull::{Hull, Plane};
pub use self::mesh::{Face, TriangleMesh};
use crate::math::{Aabb, BoundingVolume, Isometry, Matrix, Vector};

/// A compound with more parts is bounded as the box around them.
const MOST_PARTS_MEASURED: usize = 8;

/// Capsules and cylinders lie along Y. Meshes and height fields are two-sided surfaces, and the rest
/// are filled.
#[derive(Clone, Serialize, Deserialize)]
pub enum Geometry {
    /// By its half-extents.
    Box(Vector),
    Sphere(f32),
    /// `half_height` reaches to the centre of each cap.
    Capsule {
        half_height: f32,
        radius: f32,
    },
    Cylinder {
        half_height: f32,
        radius: f32,
    },
    /// Everything behind the plane with this normal.
    Plane(Vector),
    Hull(Arc<Hull>),
    Mesh(Arc<TriangleMesh>),
    HeightField(Arc<HeightField>),
    Voxels(#[serde(with = "saved_voxels")] Arc<Voxels>),
    Compound(Arc<Compound>),
}

impl Geometry {
    /// The side from which alone it can be met, if it is one-sided.
    #[inline]
    pub fn front(&self) -> Option<Vector> {
        if let Self::Mesh(mesh) = self { mesh.front() } else { None }
    }

    /// Each part is convex.
    pub fn compound(parts: Vec<(Isometry, Geometry)>) -> Self {
        Self::Compound(Arc::new(parts.into()))
    }

    /// A plane does not count.
    pub fn is_convex(&self) -> bool {
        use Geometry::*;
        matches!(self, Box(_) | Sphere(_) | Capsule { .. } | Cylinder { .. } | Hull(_))
    }

    /// Those of voxels are rounded up to whole blocks.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let around = |half: Vector| Aabb::new(-half, half);
        match self {
            Self::Box(half) => around(*half),
            Self::Sphere(radius) => around(Vector::splat(*radius)),
            Self::Capsule { half_height, radius } => around(Vector::Y * half_height + radius),
            &Self::Cylinder { half_height, radius } => {
                around(Vector::new(radius, half_height, radius))
            }
            Self::Plane(_) => around(Vector::splat(f32::MAX / 2.0)),
            Self::Hull(hull) => hull.bounds,
            Self::Mesh(mesh) => mesh.bounds(),
            Self::HeightField(field) => field.bounds,
            Self::Voxels(voxels) => voxels.local_aabb(),
            Self::Compound(compound) => compound.bounds(),
        }
    }

    /// Its bounds once it is turned. A hull's own box, turned, may have three times their volume.
    pub fn turned_bounds(&self, axes: &Matrix) -> Aabb {
        let around = |half: Vector| Aabb::new(-half, half);
        match self {
            Self::Sphere(_) => self.bounds(),
            Self::Capsule { half_height, radius } => {
                around(axes.y_axis.abs() * half_height + radius)
            }
            Self::Hull(hull) => hull.extent([axes.row(0), axes.row(1), axes.row(2)]),
            Self::Compound(compound) if compound.parts().len() <= MOST_PARTS_MEASURED => {
                compound.parts().iter().fold(Aabb::new_invalid(), |all, (pose, part)| {
                    let bounds = part.turned_bounds(&(*axes * Matrix::from_quat(pose.rotation)));
                    all.merged(&bounds.translated(*axes * pose.translation))
                })
            }
            _ => {
                let bounds = self.bounds();
                around(axes.abs() * bounds.half_extents().abs()).translated(*axes * bounds.center())
            }
        }
    }

    /// The centre and radius of a ball that holds it. If it is convex, it holds the centre.
    pub fn ball(&self) -> (Vector, f32) {
        match self {
            Self::Sphere(radius) => (Vector::ZERO, *radius),
            Self::Capsule { half_height, radius } => (Vector::ZERO, half_height + radius),
            Self::Cylinder { half_height, radius } => {
                (Vector::ZERO, (half_height * half_height + radius * radius).sqrt())
            }
            Self::Hull(hull) => (hull.middle, hull.radius),
            _ => (self.bounds().center(), self.bounds().half_extents().length()),
        }
    }

    /// May be false of two that were made apart.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Hull(a), Self::Hull(b)) => Arc::ptr_eq(a, b),
            (Self::Mesh(a), Self::Mesh(b)) => Arc::ptr_eq(a, b),
            (Self::HeightField(a), Self::HeightField(b)) => Arc::ptr_eq(a, b),
            (Self::Voxels(a), Self::Voxels(b)) => Arc::ptr_eq(a, b),
            (Self::Compound(a), Self::Compound(b)) => Arc::ptr_eq(a, b),
            (Self::Box(a), Self::Box(b)) | (Self::Plane(a), Self::Plane(b)) => a == b,
            (Self::Sphere(_), Self::Sphere(_))
            | (Self::Capsule { .. }, Self::Capsule { .. })
            | (Self::Cylinder { .. }, Self::Cylinder { .. }) => self.bounds() == other.bounds(),
            _ => false,
        }
    }
}

impl From<Hull> for Geometry {
    fn from(hull: Hull) -> Self {
        Self::Hull(Arc::new(hull))
    }
}
