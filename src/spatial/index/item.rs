//! What the index knows of one shape, in one cache line.

use crate::math::{Isometry, Matrix, Rotation, Vector};
use crate::spatial::{Bounds, Geometry};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    /// A box of `half`.
    Box,
    /// A sphere of `radius`.
    Sphere,
    /// Everything behind the plane whose normal is `half`.
    Plane,
    /// Only the shape itself can say. It lies within `radius` of the box of `half` at `centre`.
    #[default]
    Other,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Item {
    pub rotation: Rotation,
    pub translation: Vector,
    pub radius: f32,
    pub half: Vector,
    centre: Vector,
    pub kind: Kind,
}

impl Item {
    #[inline]
    pub fn new(shape: &Geometry, pose: &Isometry) -> Self {
        let zero = Vector::ZERO;
        let (kind, centre, half, radius) = match *shape {
            Geometry::Box(half) => (Kind::Box, zero, half, 0.0),
            Geometry::Sphere(radius) => (Kind::Sphere, zero, zero, radius),
            Geometry::Plane(normal) => (Kind::Plane, zero, normal, 0.0),
            Geometry::Capsule { half_height, radius } => {
                (Kind::Other, zero, Vector::Y * half_height, radius)
            }
            _ => {
                let bounds = shape.bounds();
                (Kind::Other, bounds.center(), bounds.half_extents().abs(), 0.0)
            }
        };
        Self { rotation: pose.rotation, translation: pose.translation, radius, half, centre, kind }
    }

    #[inline]
    pub fn pose(&self) -> Isometry {
        Isometry::from_parts(self.translation, self.rotation)
    }

    /// The middle of its own box.
    #[inline(always)]
    pub fn middle(&self) -> Vector {
        self.translation + self.rotation * self.centre
    }

    /// The centre and half-extents of the bounds. Not for planes.
    #[inline(always)]
    pub fn extent(&self) -> (Vector, Vector) {
        if self.kind == Kind::Sphere {
            return (self.translation, Vector::splat(self.radius));
        }
        let axes = Matrix::from_quat(self.rotation);
        (self.translation + axes * self.centre, axes.abs() * self.half + self.radius)
    }

    #[inline(always)]
    pub(super) fn bounds(&self) -> Bounds {
        let (centre, half) = self.extent();
        Bounds::around(centre, half)
    }

    /// How far a moving shape may stray before its tree must hear of it.
    pub(super) fn margin(&self) -> f32 {
        (0.2 * (self.half.max_element() + self.radius)).clamp(0.02, 0.25)
    }
}
