//! The corners, edges and faces of boxes, hulls and triangles, each in its own frame.

use super::piece::{Form, farthest};
use crate::math::Vector;
use crate::spatial::Plane;

/// A point this many metres outside a face's plane still counts as on the surface.
const ON_SURFACE: f32 = 1e-4;

/// Bit 0 of a box's corner is set on its +X side, bit 1 on its +Y side, and bit 2 on its +Z side.
#[inline(always)]
pub fn box_corner(half: Vector, number: usize) -> Vector {
    let side =
        |size: f32, bit: usize| f32::from_bits(size.to_bits() | (!number as u32 >> bit) << 31);
    Vector::new(side(half.x, 0), side(half.y, 1), side(half.z, 2))
}

impl Form<'_> {
    /// A box or a hull.
    #[inline(always)]
    pub fn is_polyhedron(&self) -> bool {
        matches!(self, Form::Box(_) | Form::Hull(_))
    }

    /// Of a box or a hull.
    #[inline(always)]
    pub fn corner_count(&self) -> usize {
        if let Form::Hull(hull) = self { hull.points().len() } else { 8 }
    }

    /// The number of the corner that is farthest along a direction.
    #[inline(always)]
    pub fn top(&self, direction: Vector) -> usize {
        match self {
            Form::Hull(hull) => hull.farthest(direction),
            Form::Triangle(corners, _) => farthest(corners, direction),
            _ => direction.cmpge(Vector::ZERO).bitmask() as usize,
        }
    }

    #[inline(always)]
    pub fn corner(&self, number: usize) -> Vector {
        match self {
            Form::Hull(hull) => hull.points()[number],
            Form::Triangle(corners, _) => corners[number],
            Form::Box(half) => box_corner(*half, number),
            _ => Vector::ZERO,
        }
    }

    /// Visits the corners of a polyhedron that an edge joins to one, by number and place.
    #[inline(always)]
    pub fn each_neighbour(&self, corner: usize, mut visit: impl FnMut(usize, Vector)) {
        match self {
            Form::Hull(hull) => {
                for spoke in hull.spokes(corner) {
                    visit(spoke.to as usize, hull.points()[spoke.to as usize]);
                }
            }
            Form::Box(half) => {
                for other in [corner ^ 1, corner ^ 2, corner ^ 4] {
                    visit(other, box_corner(*half, other));
                }
            }
            _ => {}
        }
    }

    /// Of a polyhedron's faces at its top corner along a direction, the one most nearly along it.
    #[inline(always)]
    pub fn face_at(&self, corner: usize, direction: Vector) -> Plane {
        match self {
            Form::Hull(hull) => hull.plane(hull.face_at(corner, direction)),
            _ => self.box_face(direction.abs(), direction),
        }
    }

    /// The face of a polyhedron whose plane a point is highest above.
    #[inline(always)]
    pub fn facing(&self, point: Vector) -> Plane {
        match self {
            Form::Hull(hull) => hull.plane(hull.facing(point)),
            _ => self.box_face(point.abs() - self.corner(7), point),
        }
    }

    #[inline(always)]
    fn box_face(&self, scores: Vector, side: Vector) -> Plane {
        let axis = scores.max_position();
        let normal = Vector::AXES[axis] * 1f32.copysign(side[axis]);
        Plane { normal, height: self.corner(7)[axis] }
    }

    /// Visits each face's normal and height.
    #[inline(always)]
    pub fn each_face(&self, mut visit: impl FnMut(Vector, f32)) {
        match self {
            Form::Box(half) => {
                for (axis, height) in Vector::AXES.into_iter().zip(half.to_array()) {
                    visit(axis, height);
                    visit(-axis, height);
                }
            }
            Form::Hull(hull) => {
                for face in 0..hull.face_count() {
                    let Plane { normal, height } = hull.plane(face);
                    visit(normal, height);
                }
            }
            Form::Triangle(corners, normal) => visit(*normal, normal.dot(corners[0])),
            Form::Plane(normal) => visit(*normal, 0.0),
            _ => {}
        }
    }

    /// For a point in the plane of one of its faces.
    #[inline]
    pub fn is_on_surface(&self, point: Vector) -> bool {
        match *self {
            Form::Triangle([a, b, c], _) => {
                let normal = (b - a).cross(c - a);
                let is_inside =
                    |from: Vector, to: Vector| (to - from).cross(point - from).dot(normal) >= 0.0;
                is_inside(a, b) & is_inside(b, c) & is_inside(c, a)
            }
            Form::Hull(hull) => hull.holds(point, ON_SURFACE),
            _ => point.abs().cmple(self.corner(7) + ON_SURFACE).all(),
        }
    }
}
