//! The direction in which two convex pieces are farthest apart, or least deep in each other.

use super::MARGIN;
use super::guess::Guess;
use super::manifold::Approach;
use super::piece::{Form, Piece};
use super::sat::{self, SHALLOW, is_polytope};
use crate::math::Vector;

#[derive(Clone, Copy, Debug)]
pub struct Axis {
    /// From the first toward the second.
    pub normal: Vector,
    /// Negative in an overlap.
    pub gap: f32,
    /// The point of the second that is nearest to the first, where it is known.
    pub witness: Option<Vector>,
}

impl Axis {
    /// Along a direction that is given, from a surface of this height.
    pub fn from_plane(normal: Vector, height: f32, second: &Piece) -> Self {
        let lowest = second.support(-normal);
        Self { normal, gap: normal.dot(lowest) - height, witness: Some(lowest) }
    }

    #[inline]
    pub fn is_clear(&self, approach: &Approach) -> bool {
        self.gap > approach.margin(self.normal)
    }

    fn reversed(self) -> Self {
        let witness = self.witness.map(|point| point - self.normal * self.gap);
        Self { normal: -self.normal, gap: self.gap, witness }
    }
}

/// Any axis will do on which they cannot come near in the step.
#[inline]
pub fn separate(a: &Piece, b: &Piece, guess: &Guess, approach: &Approach) -> Axis {
    let axis = match guess {
        Guess::Exact(axis) => *axis,
        _ if is_polytope(a) && is_polytope(b) => sat::separate(a, b, approach),
        _ => separate_curved(a, b, approach),
    };
    match a.form {
        // Something thin that has sunk into a triangle leaves by the side that it came from.
        Form::Triangle(corners, front) if axis.gap < MARGIN && axis.normal.dot(front) < -0.5 => {
            // One that lies in the plane may have an end right through, which then overlaps nothing.
            if axis.gap >= 0.0 && front.dot(b.ball().0 - a.point(corners[0])) > MARGIN {
                return axis;
            }
            let mut back = Axis::from_plane(front, front.dot(a.point(corners[0])), b);
            back.witness.take_if(|lowest| !a.form.is_on_surface(*lowest - a.origin));
            if back.gap > -3.0 * MARGIN { back } else { axis }
        }
        _ => axis,
    }
}

fn separate_curved(a: &Piece, b: &Piece, approach: &Approach) -> Axis {
    let core = |piece: &Piece| match piece.form {
        Form::Point => Some([piece.origin, Vector::ZERO]),
        Form::Segment(from, to) => Some([piece.point(from), piece.axes * (to - from)]),
        _ => None,
    };
    if let Form::Plane(normal) = a.form {
        let normal = a.axes * normal;
        return Axis::from_plane(normal, normal.dot(a.origin), b);
    }
    if let Some((first, second)) = core(a).zip(core(b)) {
        let [from, to] = nearest_on_segments(first, second);
        let across = || first[1].cross(second[1]).try_normalize().unwrap_or(Vector::Y);
        let normal = (to - from).try_normalize().unwrap_or_else(across);
        let gap = normal.dot(to - from) - a.radius - b.radius;
        return Axis { normal, gap, witness: Some(to - normal * b.radius) };
    }
    let by_face = match (is_polytope(a), is_polytope(b)) {
        (true, _) => over_a_face(a, b, approach),
        (_, true) => over_a_face(b, a, &Approach { travel: -approach.travel, ..*approach })
            // A moving mesh's triangle may face away from a ball, which is then not inside it.
            .filter(|axis| b.form.is_polyhedron() || axis.gap > -a.radius - SHALLOW)
            .map(Axis::reversed),
        _ => None,
    };
    by_face.unwrap_or_else(|| separate_any(a, b))
}

/// Slow, but it serves for all shapes, and always has a witness.
pub fn separate_any(a: &Piece, b: &Piece) -> Axis {
    let found = a.convex().gap(&b.convex());
    let witness = Some(found.point.as_vec3());
    Axis { normal: -found.normal.as_vec3(), gap: found.distance as f32, witness }
}

/// The usual case, in which the other's lowest point lies over a face.
fn over_a_face(polytope: &Piece, other: &Piece, approach: &Approach) -> Option<Axis> {
    let mut best = Axis { normal: Vector::Y, gap: f32::MIN, witness: None };
    polytope.form.each_face(|normal, height| {
        let normal = polytope.axes * normal;
        let axis = Axis::from_plane(normal, height + normal.dot(polytope.origin), other);
        if axis.gap > best.gap {
            best = axis;
        }
    });
    if best.is_clear(approach) {
        return Some(best);
    }
    let foot = polytope.local_vector(best.witness? - best.normal * best.gap - polytope.origin);
    let is_exact = best.gap > -SHALLOW || matches!(other.form, Form::Point);
    (is_exact && polytope.form.is_on_surface(foot)).then_some(best)
}

/// Each segment is a start and a span.
pub fn nearest_on_segments([a, along_a]: [Vector; 2], [b, along_b]: [Vector; 2]) -> [Vector; 2] {
    let share = |point: Vector, start: Vector, span: Vector| match span.length_squared() {
        0.0 => 0.0,
        size => (span.dot(point - start) / size).clamp(0.0, 1.0),
    };
    let across = along_a.cross(along_b);
    let guess = match across.length_squared() {
        0.0 => 0.0,
        size => ((b - a).cross(along_b).dot(across) / size).clamp(0.0, 1.0),
    };
    let on_b = b + along_b * share(a + along_a * guess, b, along_b);
    [a + along_a * share(on_b, a, along_a), on_b]
}
