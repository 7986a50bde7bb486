//! The separating-axis test between boxes, hulls and triangles.

use smallvec::SmallVec;
use wide::f32x4;

use super::axis::{Axis, nearest_on_segments};
use super::corners::{Corners, MOST_CORNERS};
use super::manifold::Approach;
use super::piece::{Form, Piece};
use super::polytope::box_corner;
use crate::math::{Matrix, Vector};

/// Another axis must beat the first shape's face by this many metres, or rounding would choose.
pub const PREFERENCE: f32 = 2e-4;
/// Deeper than this, in metres, a face may no longer be the shortest way out.
pub const SHALLOW: f32 = 0.005;
/// Edges whose cross product is shorter than this, squared, are parallel.
pub const PARALLEL: f32 = 1e-6;

/// An edge, with the normals of the faces that meet there and a direction out between them.
#[derive(Clone, Copy)]
struct Edge {
    start: Vector,
    span: Vector,
    normals: [Vector; 2],
    outward: Vector,
}

type Edges = SmallVec<[Edge; 24]>;

/// The best face of one shape against the other, in its own frame.
#[derive(Clone, Copy)]
struct Face {
    normal: Vector,
    height: f32,
    gap: f32,
}

#[inline]
pub fn is_polytope(piece: &Piece) -> bool {
    match piece.form {
        Form::Hull(hull) => hull.points().len() <= MOST_CORNERS,
        form => matches!(form, Form::Box(_) | Form::Triangle(..)),
    }
}

/// The edges with an end whose bit is set in `near`.
fn edges_near(form: &Form, near: u64, edges: &mut Edges) {
    let is_near = |a: usize, b: usize| (near >> a | near >> b) & 1 == 1;
    let mut add = |start: Vector, end: Vector, normals: [Vector; 2], outward: Vector| {
        edges.push(Edge { start, span: end - start, normals, outward });
    };
    match form {
        &Form::Box(half) => {
            for axis in 0..3 {
                for low in (0..8).filter(|low| low >> axis & 1 == 0) {
                    if is_near(low, low | 1 << axis) {
                        let signs = box_corner(Vector::ONE, low);
                        let [a, b] = [1, 2].map(|next| Vector::AXES[(axis + next) % 3] * signs);
                        add(half * signs, box_corner(half, low | 1 << axis), [a, b], a + b);
                    }
                }
            }
        }
        Form::Hull(hull) => {
            let (points, mut left) =
                (hull.points(), near & (u64::MAX >> (64 - hull.points().len())));
            while left != 0 {
                let from = left.trailing_zeros() as usize;
                // An edge between two near corners is added from the last of them.
                for spoke in hull.spokes(from).filter(|spoke| left >> spoke.to & 1 == 0) {
                    let to = spoke.to as usize;
                    if let Some(twin) = hull.spokes(to).find(|it| it.to as usize == from) {
                        let [a, b] = [spoke, twin].map(|it| hull.plane(it.face as usize).normal);
                        add(points[from], points[to], [a, b], a + b);
                    }
                }
                left &= left - 1;
            }
        }
        &Form::Triangle(corners, normal) => {
            for from in (0..3).filter(|&from| is_near(from, (from + 1) % 3)) {
                let [start, end, apex] = [0, 1, 2].map(|next| corners[(from + next) % 3]);
                let across = (end - start).cross(normal);
                let outward = if across.dot(apex - start) > 0.0 { -across } else { across };
                add(start, end, [normal, -normal], outward);
            }
        }
        _ => {}
    }
}

impl Corners {
    /// A bit for each corner that is no more than `reach` above a face.
    #[inline(always)]
    fn near(&self, face: &Face, reach: f32) -> u64 {
        self.below(face.normal, face.height + reach)
    }

    /// Whether the lowest corner lies over the face itself, so that no other axis can do better.
    #[inline(always)]
    fn rests_on(&self, face: &Face, form: &Form) -> bool {
        let corner = self.get(self.near(face, face.gap + 1e-5).trailing_zeros() as usize);
        let height = face.normal.dot(corner) - face.height;
        face.gap > -SHALLOW
            && height < face.gap + 1e-4
            && form.is_on_surface(corner - face.normal * height)
    }

    #[inline(always)]
    fn best_face_of(&self, form: &Form) -> Face {
        let mut best = Face { normal: Vector::Y, height: 0.0, gap: f32::MIN };
        let first = self.get(0);
        form.each_face(
            #[inline(always)]
            |normal, height| {
                if normal.dot(first) - height > best.gap {
                    let gap = self.lowest(normal) - height;
                    if gap > best.gap {
                        best = Face { normal, height, gap };
                    }
                }
            },
        );
        best
    }
}

/// The axis on which two polytopes are farthest apart, or any on which they stay clear.
pub fn separate(a: &Piece, b: &Piece, approach: &Approach) -> Axis {
    let (turn, shift) = (a.axes.transpose() * b.axes, a.local_vector(b.origin - a.origin));
    if let (Form::Box(first), Form::Box(second)) = (a.form, b.form) {
        return separate_boxes(a, [first, second], &turn, shift, approach);
    }
    let of_b = Corners::of(&b.form, &turn, shift);
    let face_a = of_b.best_face_of(&a.form);
    let mut best = Axis { normal: a.axes * face_a.normal, gap: face_a.gap, witness: None };
    if best.is_clear(approach) || of_b.rests_on(&face_a, &a.form) {
        return best;
    }
    let of_a = Corners::of(&a.form, &turn.transpose(), b.local_vector(a.origin - b.origin));
    let face_b = of_a.best_face_of(&b.form);
    if face_b.gap > best.gap + PREFERENCE {
        best = Axis { normal: -(b.axes * face_b.normal), gap: face_b.gap, witness: None };
        if best.is_clear(approach) || of_a.rests_on(&face_b, &b.form) {
            return best;
        }
    }

    // Edges that cross do so near the other shape, and so not far above any face of it.
    let (reach, mut edges_a, mut edges_b) =
        (best.gap.abs() + 2.0 * SHALLOW, Edges::new(), Edges::new());
    edges_near(&a.form, of_a.near(&face_b, reach), &mut edges_a);
    edges_near(&b.form, of_b.near(&face_a, reach), &mut edges_b);
    for edge in &mut edges_b {
        let normals = [turn * edge.normals[0], turn * edge.normals[1]];
        *edge = Edge {
            start: turn * edge.start + shift,
            span: turn * edge.span,
            normals,
            outward: turn * edge.outward,
        };
    }
    let crossing = best_crossing(&edges_a, &edges_b, best.gap + PREFERENCE);
    let Some((normal, [own_start, own_span, start, span])) = crossing else { return best };
    // A hull's merged faces are not quite flat, so its edges can promise more than is there.
    let gap = of_b.lowest(normal) - normal.dot(a.form.corner(a.form.top(normal)));
    if gap <= best.gap {
        return best;
    }
    let witness = a.point(nearest_on_segments([own_start, own_span], [start, span])[1]);
    Axis { normal: a.axes * normal, gap, witness: Some(witness) }
}

/// The two edges that are farthest apart, if that is by more than `least`: their normal, and the
/// start and span of each.
#[inline(always)]
fn best_crossing(first: &[Edge], second: &[Edge], mut least: f32) -> Option<(Vector, [Vector; 4])> {
    let mut best = None;
    for four in first.chunks(4) {
        let last = four.len() - 1;
        let edges = [&four[0], &four[1.min(last)], &four[2.min(last)], &four[last]];
        let lanes = |[a, b, c, d]: [Vector; 4]| {
            [[a.x, b.x, c.x, d.x], [a.y, b.y, c.y, d.y], [a.z, b.z, c.z, d.z]].map(f32x4::from)
        };
        let dot = |[x, y, z]: &[f32x4; 3], with: Vector| *x * with.x + *y * with.y + *z * with.z;
        let spans = lanes(edges.map(|edge| edge.span));
        let normals =
            [lanes(edges.map(|edge| edge.normals[0])), lanes(edges.map(|edge| edge.normals[1]))];
        for edge in second {
            // Each must be on the outline of its shape, as seen along the other.
            let sides = dot(&normals[0], edge.span) * dot(&normals[1], edge.span);
            let other_sides = dot(&spans, edge.normals[0]) * dot(&spans, edge.normals[1]);
            let mut found = (sides.simd_lt(0.0) & other_sides.simd_lt(0.0)).to_bitmask();
            while found != 0 {
                let own = edges[found.trailing_zeros() as usize];
                found &= found - 1;
                let across = own.span.cross(edge.span);
                let (size, facing) = (across.length_squared(), across.dot(own.outward));
                let normal = across * (1f32.copysign(facing) / size.sqrt());
                let gap = normal.dot(edge.start - own.start);
                let is_skew =
                    size > PARALLEL * own.span.length_squared() * edge.span.length_squared();
                if (gap > least) & is_skew & (normal.dot(edge.outward) < 0.0) {
                    (least, best) =
                        (gap, Some((normal, [own.start, own.span, edge.start, edge.span])));
                }
            }
        }
    }
    best
}

fn separate_boxes(
    a: &Piece,
    [first, second]: [Vector; 2],
    turn: &Matrix,
    shift: Vector,
    approach: &Approach,
) -> Axis {
    let sizes = turn.abs();
    let gaps = shift.abs() - first - sizes * second;
    let at = gaps.max_position();
    let (mut normal, mut gap) = (Vector::AXES[at], gaps[at]);
    let gaps = turn.mul_transpose_vec3(shift).abs() - second - sizes.mul_transpose_vec3(first);
    let at = gaps.max_position();
    if gaps[at] > gap + PREFERENCE {
        (normal, gap) = (turn.col(at), gaps[at]);
    }
    let (mut least, mut edges) = (gap + PREFERENCE, None);
    if gap <= approach.margin(a.axes * normal * 1f32.copysign(normal.dot(shift))) {
        let rows = turn.transpose();
        for own in 0..3 {
            let (next, last) = ((own + 1) % 3, (own + 2) % 3);
            let (u, v, w) = (rows.col(own).abs(), rows.col(next), rows.col(last));
            // Along this box's axis crossed with each of the other's.
            let spans = (v * shift[last] - w * shift[next]).abs()
                - (w.abs() * first[next] + v.abs() * first[last])
                - Vector::new(
                    second.y * u.z + second.z * u.y,
                    second.z * u.x + second.x * u.z,
                    second.x * u.y + second.y * u.x,
                );
            let sizes = v * v + w * w;
            for other in (0..3).filter(|&other| sizes[other] > 100.0 * PARALLEL) {
                let length = sizes[other].sqrt();
                if spans[other] > least * length {
                    (least, edges) = (spans[other] / length, Some((own, other, length)));
                }
            }
        }
    }
    if let Some((own, other, length)) = edges {
        (normal, gap) = (Vector::AXES[own].cross(turn.col(other)) / length, least);
    }
    normal *= 1f32.copysign(normal.dot(shift));
    let witness = edges.map(|(own, other, _)| {
        let edge = |corner: Vector, axis: usize| [corner, Vector::AXES[axis] * corner * -2.0];
        let [start, span] = edge(second.copysign(turn.mul_transpose_vec3(-normal)), other);
        let of_b = [*turn * start + shift, *turn * span];
        a.point(nearest_on_segments(edge(first.copysign(normal), own), of_b)[1])
    });
    Axis { normal: a.axes * normal, gap, witness }
}
