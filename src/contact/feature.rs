//! The corner, edge or face with which a piece meets another.

use std::f32::consts::FRAC_1_SQRT_2;

use smallvec::SmallVec;

use super::piece::{Form, Piece};
use crate::math::Vector;

pub type Outline = SmallVec<[Vector; 12]>;

pub struct Feature {
    /// On the surface. One for a point, two for a line, and more for a face.
    pub corners: Outline,
    /// A face's, and otherwise zero.
    pub normal: Vector,
}

impl Feature {
    /// The one that lies farthest along a unit direction. A plane's has no corners.
    #[inline(always)]
    pub fn toward(piece: &Piece, direction: Vector) -> Self {
        let toward = piece.local_vector(direction);
        let (mut corners, mut normal) = (Outline::new(), Vector::ZERO);
        match &piece.form {
            Form::Point => corners.push(Vector::ZERO),
            Form::Segment(a, b) => corners.extend([*a, *b]),
            Form::Box(half) => {
                let axis = toward.abs().max_position();
                let normal = piece.axes.col(axis) * 1f32.copysign(toward[axis]);
                let edge = |axis: usize| piece.axes.col(axis % 3) * half[axis % 3];
                let (middle, u, v) =
                    (piece.origin + normal * half[axis], edge(axis + 1), edge(axis + 2));
                corners.extend_from_slice(&[
                    middle + u + v,
                    middle - u + v,
                    middle - u - v,
                    middle + u - v,
                ]);
                return Self { corners, normal };
            }
            Form::Hull(hull) => {
                // The face that is most nearly along the direction may not hold the farthest corner.
                let face = hull.face_at(hull.farthest(toward), toward);
                for at in hull.ring(face) {
                    corners.push(piece.point(hull.points()[at as usize]));
                }
                return Self { corners, normal: piece.axes * hull.plane(face).normal };
            }
            Form::Triangle(points, front) => {
                corners.extend_from_slice(points);
                normal = *front * 1f32.copysign(front.dot(toward));
            }
            &Form::Cylinder { half_height, radius } => {
                // A cap that lies level has no lowest point, and keeps its corners where they are.
                let level = toward.with_y(0.0);
                let rim = if level.length_squared() > 1e-6 { level.normalize() } else { Vector::X };
                let (u, end) = (rim * radius, Vector::Y * half_height.copysign(toward.y));
                if toward.y.abs() < FRAC_1_SQRT_2 {
                    corners.extend([u + end, u - end]);
                } else {
                    let v = Vector::Y.cross(u);
                    let (s, t) = ((u + v) * FRAC_1_SQRT_2, (v - u) * FRAC_1_SQRT_2);
                    corners.extend([u, s, v, t, -u, -s, -v, -t].map(|spoke| end + spoke));
                    normal = end / half_height;
                }
            }
            Form::Plane(own) => normal = *own,
        }
        for corner in &mut corners {
            *corner = piece.point(*corner) + direction * piece.radius;
        }
        Self { corners, normal: piece.axes * normal }
    }
}
