//! Finds the axis between two polytopes from a good guess at it, without trying every face and edge.
//!
//! The guess is the last axis, or a triangle's normal. An answer is exact if the two do come that
//! near each other along it, for then no other axis can show more room.

use glam::Vec2;

use super::axis::{Axis, nearest_on_segments};
use super::manifold::Approach;
use super::piece::{Form, Piece};
use super::sat::{PARALLEL, PREFERENCE, SHALLOW};
use crate::math::Vector;
use crate::spatial::Plane;

/// A face is tried if it is within this cosine of the guess.
const ALIGNED: f32 = 0.997;
/// In metres: more than rounding puts between two ways of measuring one gap.
const ROUNDING: f32 = 1e-4;
const MOST_EDGES_WALKED: usize = 8;

#[derive(Clone, Copy)]
pub enum Guess {
    /// The best axis, or one on which the two stay clear.
    Exact(Axis),
    /// A face. It is right if the points that clipping finds are as near as it says.
    Face(Axis),
    Failed,
}

#[inline]
pub fn guess(a: &Piece, b: &Piece, last: Vector, approach: &Approach) -> Guess {
    match (&a.form, &b.form) {
        (&Form::Triangle(corners, front), second) if second.is_polyhedron() => {
            over_triangle(&corners, front, b, approach)
        }
        // Trying every axis of two boxes is as quick.
        (Form::Box(_), Form::Box(_)) => Guess::Failed,
        (first, second)
            if first.is_polyhedron() && second.is_polyhedron() && last != Vector::ZERO =>
        {
            near_axis(a, b, last, approach)
        }
        _ => Guess::Failed,
    }
}

fn near_axis(a: &Piece, b: &Piece, last: Vector, approach: &Approach) -> Guess {
    let (along_a, along_b) = (a.local_vector(last), b.local_vector(-last));
    let (top_a, top_b) = (a.form.top(along_a), b.form.top(along_b));
    let mut best = None::<Axis>;
    let face = a.form.face_at(top_a, along_a);
    if face.normal.dot(along_a) > ALIGNED {
        let (normal, gap, is_exact) = over_face(a, &face, b);
        let axis = Axis { normal, gap, witness: None };
        if is_exact || axis.is_clear(approach) {
            return Guess::Exact(axis);
        }
        best = Some(axis);
    }
    let face = b.form.face_at(top_b, along_b);
    if face.normal.dot(along_b) > ALIGNED {
        let (normal, gap, is_exact) = over_face(b, &face, a);
        let axis = Axis { normal: -normal, gap, witness: None };
        if best.is_none_or(|best| gap > best.gap + PREFERENCE) {
            if is_exact || axis.is_clear(approach) {
                return Guess::Exact(axis);
            }
            best = Some(axis);
        }
    }
    if let Some(axis) = best {
        return Guess::Face(axis);
    }
    let edges = [ridge(a, top_a, along_a), ridge(b, top_b, along_b)];
    across_edges(a, b, edges, last, approach).map_or(Guess::Failed, Guess::Exact)
}

/// The face's normal, the gap over it, and whether the other's lowest corner is on the face itself.
#[inline(always)]
fn over_face(own: &Piece, face: &Plane, other: &Piece) -> (Vector, f32, bool) {
    let normal = own.axes * face.normal;
    let lowest = own.local_vector(other.top_point(-normal) - own.origin);
    let gap = face.normal.dot(lowest) - face.height;
    (normal, gap, gap > -SHALLOW && own.form.is_on_surface(lowest - face.normal * gap))
}

/// The start and span of the edge that falls least steeply from the top corner along a direction.
#[inline(always)]
fn ridge(piece: &Piece, top: usize, direction: Vector) -> [Vector; 2] {
    let (start, mut best, mut least) = (piece.form.corner(top), Vector::ZERO, f32::MAX);
    piece.form.each_neighbour(top, |_, end| {
        let (span, fall) = (end - start, direction.dot(end - start));
        let steepness = fall * fall / span.length_squared();
        if steepness < least {
            (best, least) = (span, steepness);
        }
    });
    [piece.point(start), piece.axes * best]
}

#[inline(always)]
fn across_edges(
    a: &Piece,
    b: &Piece,
    [[start_a, span_a], [start_b, span_b]]: [[Vector; 2]; 2],
    last: Vector,
    approach: &Approach,
) -> Option<Axis> {
    let (across, apart) = (span_a.cross(span_b), start_b - start_a);
    let size = across.length_squared();
    if size <= PARALLEL * span_a.length_squared() * span_b.length_squared() {
        return None;
    }
    let shares = [span_b, span_a].map(|other| apart.cross(other).dot(across) / size);
    let normal = across * (1f32.copysign(across.dot(last)) / size.sqrt());
    let gap = normal.dot(b.top_point(-normal) - a.top_point(normal));
    let axis = Axis { normal, gap, witness: Some(start_b + span_b * shares[1]) };
    let is_exact = shares.iter().all(|share| (0.0..=1.0).contains(share))
        && gap > normal.dot(apart) - ROUNDING
        && gap > -SHALLOW;
    (is_exact || axis.is_clear(approach)).then_some(axis)
}

/// The triangle's corners are in world axes.
fn over_triangle(corners: &[Vector; 3], front: Vector, b: &Piece, approach: &Approach) -> Guess {
    let up = b.local_vector(front);
    let bottom = b.form.top(-up);
    let lowest = b.point(b.form.corner(bottom));
    let face = Axis { normal: front, gap: front.dot(lowest - corners[0]), witness: None };
    if face.is_clear(approach) {
        return Guess::Exact(face);
    }
    let winding = (corners[1] - corners[0]).cross(corners[2] - corners[0]).dot(front);
    let inward = front * 1f32.copysign(winding);
    let (mut is_over, mut most, mut nearest_end) = (true, face.gap, None);
    for (start, end) in
        [(corners[0], corners[1]), (corners[1], corners[2]), (corners[2], corners[0])]
    {
        let outward = (end - start).cross(inward);
        if outward.dot(lowest - start) <= 0.0 {
            continue;
        }
        is_over = false;
        let outward = outward * outward.length_recip();
        let view =
            View { origin: b.local_vector(start - b.origin), outward: b.local_vector(outward), up };
        let Outlook { slope, sight, edge } = view.walk(&b.form, bottom, face.gap);
        let along = |slope: Vec2| {
            let normal = outward * slope.x + front * slope.y;
            Axis { normal, gap: normal.dot(b.top_point(-normal) - start), witness: None }
        };
        let mut axis = along(sight);
        if axis.is_clear(approach) {
            return Guess::Exact(axis);
        }
        if slope != sight {
            axis = along(slope);
        }
        let edge = [b.point(edge[0]), b.axes * edge[1]];
        let [foot, witness] = nearest_on_segments([start, end - start], edge);
        let is_at = |corner: Vector| foot.distance_squared(corner) < ROUNDING * ROUNDING;
        if is_at(start) || is_at(end) {
            (most, nearest_end) = (most.max(axis.gap), Some((foot, witness)));
        } else if axis.gap <= face.gap + PREFERENCE {
            // Its underside is level with the triangle, or its corner is beside it.
        } else if axis.gap > -SHALLOW
            && (witness - foot).distance(axis.normal * axis.gap) < 10.0 * ROUNDING
        {
            return Guess::Exact(Axis { witness: Some(witness), ..axis });
        } else {
            most = most.max(axis.gap);
        }
    }
    match nearest_end {
        _ if face.gap > -SHALLOW && is_over => Guess::Exact(face),
        _ if face.gap > -SHALLOW && most <= face.gap + PREFERENCE => Guess::Face(face),
        Some((corner, witness)) => over_corner(corners, [corner, witness], b, approach),
        None => Guess::Failed,
    }
}

/// For a polyhedron that has a point near one of the triangle's corners.
fn over_corner(
    corners: &[Vector; 3],
    [corner, near]: [Vector; 2],
    b: &Piece,
    approach: &Approach,
) -> Guess {
    let top = |normal: Vector| corners.iter().fold(f32::MIN, |top, at| top.max(normal.dot(*at)));
    let local = b.local_vector(corner - b.origin);
    let face = b.form.facing(local);
    let (normal, height) = (-(b.axes * face.normal), face.normal.dot(local) - face.height);
    let axis = Axis { normal, gap: height + normal.dot(corner) - top(normal), witness: None };
    let is_exact = || {
        axis.gap > (height - ROUNDING).max(-SHALLOW)
            && b.form.is_on_surface(local - face.normal * height)
    };
    if axis.is_clear(approach) || is_exact() {
        return Guess::Exact(axis);
    }
    let straight = (near - corner).try_normalize().map(|normal| Axis {
        normal,
        gap: normal.dot(b.top_point(-normal)) - top(normal),
        witness: None,
    });
    straight.filter(|axis| axis.is_clear(approach)).map_or(Guess::Failed, Guess::Exact)
}

/// A look along one of a triangle's edges, in a polyhedron's frame. The edge is then a point, at the
/// origin, and the polyhedron a polygon.
struct View {
    origin: Vector,
    outward: Vector,
    up: Vector,
}

/// Directions are outward and up.
struct Outlook {
    /// The normal of the side of the polygon that the origin is farthest outside.
    slope: Vec2,
    /// Toward the polygon's nearest point.
    sight: Vec2,
    /// The start and span of that side, in the polyhedron's frame.
    edge: [Vector; 2],
}

impl View {
    #[inline(always)]
    fn of(&self, vector: Vector) -> Vec2 {
        Vec2::new(self.outward.dot(vector), self.up.dot(vector))
    }

    /// Follows the polygon's underside from its lowest corner, which is `height` up, toward the origin.
    #[inline(always)]
    fn walk(&self, form: &Form, mut corner: usize, height: f32) -> Outlook {
        let mut start = form.corner(corner);
        let mut best = Outlook { slope: Vec2::Y, sight: Vec2::Y, edge: [start, Vector::ZERO] };
        let mut most = height;
        for _ in 0..MOST_EDGES_WALKED {
            let here = self.of(start - self.origin);
            let (mut next, mut end, mut way) = (corner, start, Vec2::Y);
            form.each_neighbour(corner, |number, point| {
                let step = self.of(point - start);
                if (step.x < -1e-6) & (way.perp_dot(step) > 0.0) {
                    (next, end, way) = (number, point, step);
                }
            });
            let slope = Vec2::new(way.y, -way.x) * way.length_recip();
            if slope.dot(here) > most {
                most = slope.dot(here);
                best = Outlook { slope, sight: slope, edge: [start, end - start] };
            }
            let ahead = -here.dot(way);
            if ahead <= 0.0 && here.min_element() > 0.0 {
                best.sight = here * here.length_recip();
            }
            if next == corner || ahead < way.length_squared() {
                break;
            }
            (corner, start) = (next, end);
        }
        best
    }
}
