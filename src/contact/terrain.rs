//! A box or hull on gently curved triangles, which is how most rubble lies on a level.
//!
//! There it can touch in only three ways: a corner on a triangle, an edge across a ridge, and a face on
//! a peak. Looking for just those is several times as quick as finding each triangle's own axis.
//! Anything else that is near, such as a sharp edge or a rim, leaves the pair to the general way.

use bytemuck::{Pod, Zeroable, cast_ref};
use smallvec::SmallVec;
use wide::{f32x4, i32x4};

use super::MARGIN;
use super::corners::Corners;
use super::manifold::Approach;
use super::parts::Placed;
use super::patch::Point;
use super::piece::{Form, Piece};
use super::sat::{SHALLOW, is_polytope};
use crate::lanes::{Lanes, Vectors};
use crate::math::{Matrix, Vector, set_bits};
use crate::spatial::{Geometry, Slabs};

/// The cosine, and the tangent, of the greatest angle between neighbouring triangles.
const GENTLE: f32 = 0.97;
const GENTLE_SLOPE: f32 = 0.251;
/// Neighbours that part by less than this slope are one plane.
const FLAT: f32 = 1e-4;
/// What is within this slope of touching may touch once the shapes have settled.
const SETTLING: f32 = 0.04;
/// A deeper overlap, in metres, may have a shorter way out.
const DEEP: f32 = 2.0 * SHALLOW;
/// The ground may curve away from what travels farther along it than this many metres, or than half
/// its own radius.
const SHORT_TRAVEL: f32 = 0.1;
/// A triangle within this cosine of the last step's support is taken to face the same way.
const VOUCHED: f32 = 0.9;
/// Neighbours are found by looking through all the triangles.
const MOST_TRIANGLES: usize = 256;

pub struct Touch {
    pub normal: Vector,
    pub point: Point,
    pub triangle: u32,
    /// Whether the normal is the triangle's own.
    pub is_on_face: bool,
}

pub type Touches = SmallVec<[Touch; 16]>;

/// In the ground's axes, around the middle of the polyhedron, as is all that follows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Triangle {
    corners: [Vector; 3],
    number: u32,
    /// For the edge from each corner to the next, a hash that does not depend on its direction.
    edges: [i32; 4],
    /// Toward the polyhedron. Zero if the triangle is out of reach.
    normal: Vector,
    /// A bit for each edge that is in reach.
    near_edges: u32,
}

/// An edge between two triangles, from which the second falls away.
struct Ridge {
    ends: [Vector; 2],
    normal: Vector,
    /// Across the edge, in the plane of the first triangle.
    outward: Vector,
    /// How steeply the second falls.
    fall: f32,
    triangles: [u32; 2],
}

struct Survey<'a> {
    piece: &'a Piece<'a>,
    corners: Corners,
    /// A bit for each corner.
    all: u64,
    /// Takes the piece's frame into this one.
    turn: Matrix,
    shift: Vector,
    radius: f32,
    approach: Approach,
    support: Vector,
    clearance: f32,
    touches: &'a mut Touches,
}

/// Returns the clearance, or `None` if the pair is not of this kind. `support` is the direction in
/// which the ground last pushed, or zero.
pub fn collide(
    ground: &Placed,
    piece: &Piece,
    approach: &Approach,
    support: Vector,
    touches: &mut Touches,
) -> Option<f32> {
    #[cfg(target_arch = "x86_64")]
    if crate::lanes::Eight::is_available() {
        return collide_in::<crate::lanes::Eight>(ground, piece, approach, support, touches);
    }
    collide_in::<f32x4>(ground, piece, approach, support, touches)
}

fn collide_in<F: Lanes>(
    ground: &Placed,
    piece: &Piece,
    approach: &Approach,
    support: Vector,
    touches: &mut Touches,
) -> Option<f32> {
    F::run(
        #[inline(always)]
        || {
            let has_triangles =
                matches!(ground.geometry, Geometry::Mesh(_) | Geometry::HeightField(_));
            if !(has_triangles && piece.form.is_polyhedron() && is_polytope(piece)) {
                return None;
            }
            let (middle, radius) = piece.ball();
            let travel = ground.axes.mul_transpose_vec3(approach.travel);
            let reach = approach.reach();
            let turn = ground.axes.transpose() * piece.axes;
            let shift = ground.axes.mul_transpose_vec3(piece.origin - middle);
            let mut survey = Survey {
                piece,
                corners: Corners::of(&piece.form, &turn, shift),
                all: u64::MAX >> (64 - piece.form.corner_count()),
                turn,
                shift,
                radius,
                approach: Approach { travel, ..*approach },
                support: ground.axes.mul_transpose_vec3(support),
                clearance: reach,
                touches,
            };
            if let Form::Hull(hull) = piece.form {
                hull.prefetch_faces();
            }
            let region = survey.region();
            let mut triangles = SmallVec::<[Triangle; 24]>::new();
            gather(ground, middle, &region, &mut triangles)?;
            for run in triangles.chunks_mut(F::WIDTH) {
                survey.corners_on::<F>(run)?;
            }
            survey.edges_on(&mut triangles, &region)?;
            let clearance = survey.clearance;
            for Touch { normal, point, .. } in touches.iter_mut() {
                (*normal, point.arm) = (ground.axes * *normal, middle + ground.axes * point.arm);
            }
            (clearance > -DEEP || !touches.is_empty()).then_some(clearance)
        },
    )
}

#[inline(always)]
fn gather(
    ground: &Placed,
    middle: Vector,
    region: &Slabs,
    triangles: &mut SmallVec<[Triangle; 24]>,
) -> Option<()> {
    let exact = ground.axes.as_dmat3().transpose() * (middle.as_dvec3() - ground.origin);
    let origin = exact.as_vec3();
    let rest = (exact - origin.as_dvec3()).as_vec3();
    let mut add = |&[a, b, c]: &[Vector; 3], number: u32| {
        let [a, b, c] = [a - origin - rest, b - origin - rest, c - origin - rest];
        let hash = |at: Vector| (at.x + 0.37 * at.z + 0.71 * at.y).to_bits().cast_signed();
        let edges = [hash(a) ^ hash(b), hash(b) ^ hash(c), hash(c) ^ hash(a), -1];
        let (corners, normal) = ([a, b, c], Vector::ZERO);
        triangles.push(Triangle { corners, number, edges, normal, near_edges: 0 });
        if triangles.len() > MOST_TRIANGLES { -1.0 } else { 0.0 }
    };
    let region = region.shifted(origin);
    match ground.geometry {
        Geometry::Mesh(mesh) => mesh.visit(&region, 0.0, &mut add),
        Geometry::HeightField(field) => field.visit(&region, 0.0, &mut add),
        _ => {}
    }
    (triangles.len() <= MOST_TRIANGLES).then_some(())
}

/// The lanes past the last triangle repeat it.
#[inline(always)]
fn corner_lanes<F: Lanes>(triangles: &[Triangle]) -> [Vectors<F>; 3] {
    let mut corners = [Vectors::zero(); 3];
    for (at, corner) in corners.iter_mut().enumerate() {
        let columns = F::gather(
            #[inline(always)]
            |lane| {
                let floats: &[f32; size_of::<Triangle>() / 4] =
                    cast_ref(&triangles[lane.min(triangles.len() - 1)]);
                floats[3 * at..].first_chunk().expect("more follows the corners")
            },
        );
        *corner = Vectors::split(columns).0;
    }
    corners
}

/// Finite even for zero.
#[inline(always)]
fn inverse_root<F: Lanes>(square: F) -> F {
    F::splat(1.0) / (square + F::splat(1e-37)).sqrt()
}

/// The outward normal of each of a triangle's edges, and then its own, side by side.
struct Planes {
    normals: [f32x4; 3],
    /// How far the polyhedron's middle is above each.
    middle: f32x4,
}

impl Planes {
    #[inline(always)]
    fn normal(&self, lane: usize) -> Vector {
        let [x, y, z] = &self.normals;
        Vector::new(x.as_array()[lane], y.as_array()[lane], z.as_array()[lane])
    }

    #[inline(always)]
    fn along(&self, vector: Vector) -> f32x4 {
        self.normals[0] * vector.x + self.normals[1] * vector.y + self.normals[2] * vector.z
    }
}

impl Survey<'_> {
    /// All that the polyhedron may come near in this step.
    #[inline(always)]
    fn region(&self) -> Slabs {
        let (travel, reach, bounds) =
            (self.approach.travel, self.approach.reach(), self.corners.bounds());
        let (centre, half) = match self.piece.form {
            Form::Hull(hull) => (hull.bounds.center(), hull.bounds.half_extents()),
            ref form => (Vector::ZERO, form.corner(7)),
        };
        Slabs {
            bounds: bounds.union(&bounds.shifted(travel)).padded(reach),
            centre: self.turn * centre + self.shift + travel / 2.0,
            axes: self.turn,
            half: half + self.turn.mul_transpose_vec3(travel).abs() / 2.0 + reach,
        }
    }

    #[inline(always)]
    fn add(&mut self, normal: Vector, point: Point, triangle: u32, is_on_face: bool) -> Option<()> {
        self.touches.push(Touch { normal, point, triangle, is_on_face });
        (point.gap > -DEEP || normal.dot(self.support) > VOUCHED).then_some(())
    }

    /// The unit normals of triangles, toward the polyhedron. One whose middle is almost in the plane
    /// may have sunk through it, and so keeps to the side of its support.
    #[inline(always)]
    fn facing<F: Lanes>(&self, front: Vectors<F>, corner: Vectors<F>) -> Vectors<F> {
        let (size, height) = (front.dot(front), front.dot(corner).negated());
        let facing = front.dot(Vectors::splat(self.support));
        let has_sunk = (size * F::splat(MARGIN * MARGIN)).above(height * height)
            & (facing * facing).above(size * F::splat(VOUCHED * VOUCHED));
        front * inverse_root(size).with_sign_of(has_sunk.select(facing, height))
    }

    /// As `Approach::margin`.
    #[inline(always)]
    fn margins<F: Lanes>(&self, normals: Vectors<F>) -> F {
        let closing = normals.dot(Vectors::splat(-self.approach.travel));
        closing.max(F::zero()) + F::splat(MARGIN + self.approach.turning)
    }

    /// Finds what is in reach of a triangle in each lane, and then the corners that touch those parts.
    #[inline(always)]
    fn corners_on<F: Lanes>(&mut self, triangles: &mut [Triangle]) -> Option<()> {
        let [a, b, c] = corner_lanes::<F>(triangles);
        let front = (b - a).cross(c - a);
        let normal = self.facing(front, a);
        let height = normal.dot(a).negated();
        let mut gap = self.corners.lowest_of_each(normal) + height;
        let is_above = gap.above(self.margins(normal));
        let (mut is_clear, all) = (is_above, (1 << triangles.len()) - 1);
        let (mut outwards, mut besides, mut near_edges) = ([normal; 3], [height; 3], 0);
        if !is_above.bits() & all != 0 {
            for (edge, (from, to)) in [(a, b), (b, c), (c, a)].into_iter().enumerate() {
                let across = (to - from).cross(front);
                let outward = across * inverse_root(across.dot(across));
                // Each edge is measured along the line from it to the middle.
                let beside = outward.dot(from).negated();
                let square = beside * beside + height * height;
                let scale = inverse_root(square);
                let toward = (outward * beside + normal * height) * scale;
                let own_gap = self.corners.lowest_of_each(toward) + square * scale;
                let (clears, is_outside) =
                    (own_gap.above(self.margins(toward)), beside.above(F::zero()));
                is_clear = is_clear | (clears & is_outside);
                gap = (is_outside & own_gap.above(gap)).unless(is_above).select(own_gap, gap);
                near_edges |= (!clears.bits() & all) << (8 * edge);
                (outwards[edge], besides[edge]) = (outward, beside);
            }
        }
        for [gap, ..] in &F::rows([gap; 4])[..F::WIDTH] {
            self.clearance = if *gap < self.clearance { *gap } else { self.clearance };
        }
        let reached = !is_clear.bits() & all;
        if reached == 0 {
            return Some(());
        }
        let [first, second, third] = outwards;
        let x = F::rows([first.x, second.x, third.x, normal.x]);
        let y = F::rows([first.y, second.y, third.y, normal.y]);
        let z = F::rows([first.z, second.z, third.z, normal.z]);
        let middles = F::rows([besides[0], besides[1], besides[2], height]);
        for lane in set_bits(reached.into()).map(|lane| lane % F::WIDTH) {
            let (triangle, bits) = (&mut triangles[lane], near_edges >> lane);
            triangle.near_edges = bits & 1 | bits >> 7 & 2 | bits >> 14 & 4;
            let normals = [x[lane].into(), y[lane].into(), z[lane].into()];
            self.corners_over(triangle, &Planes { normals, middle: middles[lane].into() })?;
        }
        Some(())
    }

    /// Finds the corners that are over a triangle in reach, or will land on it.
    #[inline(always)]
    fn corners_over(&mut self, triangle: &mut Triangle, planes: &Planes) -> Option<()> {
        let (normal, height) = (planes.normal(3), planes.middle.as_array()[3]);
        let (travel, margin) = (planes.along(self.approach.travel), self.approach.margin(normal));
        let closing = -travel.as_array()[3];
        let sideways = self.approach.travel.length_squared() - closing * closing;
        let most_travel = (0.5 * self.radius).max(SHORT_TRAVEL);
        let is_unsure = height < MARGIN && normal.dot(self.support) <= VOUCHED;
        if is_unsure || sideways > most_travel * most_travel {
            return None;
        }
        triangle.normal = normal;
        for corner in set_bits(self.corners.below(normal, margin - height) & self.all) {
            let arm = self.corners.get(corner);
            let now = planes.along(arm) + planes.middle;
            let gap = now.as_array()[3];
            let landing =
                now + travel * if gap < closing { gap.max(0.0) / closing.max(1e-9) } else { 0.0 };
            // Above a ridge there is a wedge that is over neither triangle.
            let slack = f32x4::splat(1e-3 + gap.abs() * (GENTLE_SLOPE / 2.0));
            let is_over = |heights: f32x4| heights.simd_gt(slack).to_bitmask() & 7 == 0;
            if is_over(now) | is_over(landing) {
                self.add(normal, Point { arm, gap }, triangle.number, true)?;
            }
        }
        Some(())
    }

    /// Looks at each edge in reach, and gives up unless it joins two triangles gently.
    #[inline(always)]
    fn edges_on(&mut self, triangles: &mut [Triangle], region: &Slabs) -> Option<()> {
        let mut peaks = SmallVec::<[Vector; 16]>::new();
        for own in 0..triangles.len() {
            for edge in set_bits(triangles[own].near_edges.into()) {
                let found = neighbour(triangles, own, edge);
                if let Some((other, its_edge, _)) = found {
                    triangles[other].near_edges &= !(1 << its_edge);
                }
                let triangle = &triangles[own];
                let ends @ [start, end] =
                    [triangle.corners[edge], triangle.corners[(edge + 1) % 3]];
                let Some((other, _, apex)) = found else {
                    if region.may_reach_segment(ends) {
                        return None;
                    }
                    continue;
                };
                let (normal, beyond) = (triangle.normal, triangles[other].normal);
                if beyond == Vector::ZERO {
                    continue;
                }
                let across = (end - start).cross(normal);
                let inward = across.dot(triangle.corners[(edge + 2) % 3] - start);
                if normal.dot(beyond) < GENTLE || across.dot(apex - start) * inward >= 0.0 {
                    return None;
                }
                let outward = across * across.length_recip().copysign(-inward);
                let fall = beyond.dot(outward) / beyond.dot(normal);
                if fall > FLAT {
                    let numbers = [triangle.number, triangles[other].number];
                    self.edges_across(&Ridge { ends, normal, outward, fall, triangles: numbers })?;
                    for peak in ends {
                        let reach = self.radius + self.approach.margin(normal);
                        if peak.length_squared() < reach * reach && !peaks.contains(&peak) {
                            peaks.push(peak);
                            self.face_over(peak, triangle, triangles)?;
                        }
                    }
                }
            }
        }
        Some(())
    }

    /// How far the slope of an edge or face may change in the step.
    #[inline(always)]
    fn tilting(&self) -> f32 {
        SETTLING + self.approach.turning / self.radius
    }

    #[inline(always)]
    fn edges_across(&mut self, ridge: &Ridge) -> Option<()> {
        let &Ridge { ends: [start, end], normal, outward, fall, triangles } = ridge;
        let (margin, tilting) = (self.approach.margin(normal), self.tilting());
        let inside = self.corners.below(outward, outward.dot(start));
        let low = self.corners.below(normal, normal.dot(start) + margin) & self.all;
        // An edge that crosses has an end on each side, and if it is to touch, neither end is high.
        let ceiling = margin + 2.0 * self.radius * (fall + tilting);
        let ends = self.corners.below(normal, normal.dot(start) + ceiling) & self.all;
        let on_side = |side: u64| if ends & !side == 0 { 0 } else { low & side };
        for corner in set_bits(on_side(inside) | on_side(!inside)) {
            let mut others = 0u64;
            self.piece.form.each_neighbour(corner, |other, _| others |= 1 << other);
            let far_side = if inside >> corner & 1 == 1 { !inside } else { inside };
            // An edge between two low corners is taken from the first.
            for other in set_bits(others & ends & far_side & !(low & ((1 << corner) - 1))) {
                let from = self.corners.get(corner);
                let span = self.corners.get(other) - from;
                let (run, drop) = (outward.dot(span), -normal.dot(span));
                // A steeper edge touches with its end first.
                let slope = (drop / run).clamp(0.0, fall);
                let arm = from + span * (outward.dot(start - from) / run);
                let (height, along) = (normal.dot(arm - start), (arm - start).dot(end - start));
                let is_on_ridge = (along >= 0.0) & (along <= start.distance_squared(end));
                if ((drop / run - slope).abs() < tilting) & (height <= margin) & is_on_ridge {
                    let cosine = 1.0 / (1.0 + slope * slope).sqrt();
                    let point = Point { arm, gap: height * cosine };
                    let triangle = triangles[usize::from(slope == fall)];
                    self.add((normal + outward * slope) * cosine, point, triangle, false)?;
                }
            }
        }
        Some(())
    }

    #[inline(always)]
    fn face_over(&mut self, peak: Vector, own: &Triangle, triangles: &[Triangle]) -> Option<()> {
        let (form, local) = (&self.piece.form, self.turn.mul_transpose_vec3(peak - self.shift));
        let face = form.facing(local);
        let (normal, gap) = (-(self.turn * face.normal), face.normal.dot(local) - face.height);
        if gap > self.approach.margin(normal) || !form.is_on_surface(local - face.normal * gap) {
            return Some(());
        }
        // How steeply the ground rises toward the face, from the peak.
        let mut rise = f32::MIN;
        for triangle in triangles.iter().filter(|triangle| triangle.corners.contains(&peak)) {
            for &corner in triangle.corners.iter().filter(|&&corner| corner != peak) {
                rise = rise.max(normal.dot(corner - peak) / corner.distance(peak));
            }
        }
        let point = Point { arm: peak + normal * gap, gap };
        match rise {
            ..=FLAT => self.add(normal, point, own.number, false),
            _ if rise < self.tilting() => self.add(own.normal, point, own.number, false),
            _ => (gap > -DEEP).then_some(()),
        }
    }
}

/// The one other triangle that has an edge, which of its edges that is, and its third corner.
#[inline(always)]
fn neighbour(triangles: &[Triangle], own: usize, edge: usize) -> Option<(usize, usize, Vector)> {
    let Triangle { corners, edges, .. } = &triangles[own];
    let (hash, ends) = (i32x4::splat(edges[edge]), [corners[edge], corners[(edge + 1) % 3]]);
    let (mut found, mut count) = ((0, 0), 0);
    for (other, triangle) in triangles.iter().enumerate() {
        let same = i32x4::from(triangle.edges).simd_eq(hash).to_bitmask() & 7;
        let is_match = (same != 0) & (other != own);
        found = std::hint::select_unpredictable(is_match, (other, same), found);
        count += u32::from(is_match);
    }
    let (other, at) = (found.0, found.1.trailing_zeros() as usize % 3);
    let theirs = &triangles[other].corners;
    let (from, to, apex) = (theirs[at], theirs[[1, 2, 0][at]], theirs[[2, 0, 1][at]]);
    (count == 1 && ([to, from] == ends || [from, to] == ends)).then_some((other, at, apex))
}
