//! Rough cuts. The solid is bent, cut with planes, and bent back.
//!
//! The bend is three shears, each linear between evenly spaced planes. So it keeps volumes and is
//! undone exactly: chunks still fit together, never cross themselves, and keep their outside.

use super::knife::{Crossing, close_faces};
use super::polyhedron::Edge;
use super::{Bounds, Face, Point, Polyhedron};
use crate::math::Random;

/// A fragment's number holds its slab in each shear, in this many bits.
const SLAB_BITS: u32 = 10;
/// A point within this share of a slab's width from a crease lies on it.
const ON_CREASE: f64 = 1e-7;

pub struct Warp([Shear; 3]);

struct Shear {
    /// `gradient · p + base` counts slabs.
    gradient: Point,
    base: f64,
    /// How far each crease slides, square to the gradient.
    slides: Vec<Point>,
    shift: u32,
}

impl Warp {
    /// `spacing` is at least a hundredth of the bounds' size, and `amplitude` at most `spacing`.
    pub fn new(bounds: &Bounds, amplitude: f64, spacing: f64, random: &mut Random) -> Self {
        let first = random.direction().as_dvec3().normalize();
        let (second, third) = first.any_orthonormal_pair();
        let slabs = (bounds.extents().length() / spacing).ceil() as usize + 8;
        Self([(first, 0), (second, 1), (third, 2)].map(|(axis, index)| {
            // Three slides add up, and about two of them cross any one cut.
            let slide = |_| random.direction().as_dvec3().reject_from(axis) * amplitude * 0.7;
            let (slides, gradient) = ((0..=slabs).map(slide).collect(), axis / spacing);
            let base =
                slabs as f64 / 2.0 + f64::from(random.unit()) - gradient.dot(bounds.centre());
            Shear { gradient, base, slides, shift: index * SLAB_BITS }
        }))
    }

    pub fn bend(&self, shape: &mut Polyhedron) {
        self.0.iter().for_each(|shear| shear.apply(shape, 1.0));
    }

    pub fn unbend(&self, shape: &mut Polyhedron) {
        self.0.iter().rev().for_each(|shear| shear.apply(shape, -1.0));
        for face in shape.edges.iter_mut().flat_map(|edge| &mut edge.faces) {
            if face.triangle().is_some() {
                face.fragment = 0;
            }
        }
        shape.edges.retain(|edge| edge.faces[0] != edge.faces[1]);
        straighten(shape);
    }

    pub fn unbend_point(&self, point: Point) -> Point {
        self.0.iter().rev().fold(point, |point, shear| point - shear.slide(point))
    }
}

impl Shear {
    fn level(&self, point: Point) -> f64 {
        (self.gradient.dot(point) + self.base).clamp(0.0, self.slides.len() as f64 - 1.5)
    }

    fn slide(&self, point: Point) -> Point {
        let level = self.level(point);
        self.slides[level as usize].lerp(self.slides[level as usize + 1], level.fract())
    }

    fn in_slab(&self, mut face: Face, slab: u32) -> Face {
        face.fragment =
            face.fragment & !(((1 << SLAB_BITS) - 1) << self.shift) | slab << self.shift;
        face
    }

    /// Creases every face where it passes from one slab to the next, and then slides the points.
    fn apply(&self, Polyhedron { points, edges }: &mut Polyhedron, sign: f64) {
        let levels: Vec<f64> = points.iter().map(|&point| self.level(point)).collect();
        let mut crossings = vec![Vec::new(); self.slides.len()];
        for Edge { mut ends, mut faces } in std::mem::take(edges) {
            if levels[ends[0] as usize] > levels[ends[1] as usize] {
                ends.reverse();
                faces.reverse();
            }
            let [low, high] = ends.map(|end| levels[end as usize]);
            let [first, last] = [low, high].map(|level| (level + ON_CREASE) as u32);
            let mut start = ends[0];
            for slab in first..=last {
                let crease = f64::from(slab + 1);
                let point = if crease >= high - ON_CREASE {
                    ends[1]
                } else {
                    let [from, to] = ends.map(|end| points[end as usize]);
                    points.push(from.lerp(to, (crease - low) / (high - low)));
                    points.len() as u32 - 1
                };
                let faces = faces.map(|face| self.in_slab(face, slab));
                if point != start && faces[0] != faces[1] {
                    edges.push(Edge { ends: [start, point], faces });
                }
                if slab < last {
                    let both = [(faces[0], false), (faces[1], true)];
                    let both = both.map(|(face, returns)| Crossing { face, returns, point });
                    crossings[slab as usize].extend(both);
                }
                start = point;
            }
        }
        for (crossings, slab) in crossings.iter_mut().zip(0..) {
            close_faces(crossings, points, |face, ends| {
                edges.push(Edge { ends, faces: [face, self.in_slab(face, slab + 1)] });
            });
        }
        points.iter_mut().for_each(|point| *point += self.slide(*point) * sign);
    }
}

/// Joins the edges that creases left in a row along an edge of the source.
fn straighten(shape: &mut Polyhedron) {
    let mut meeting = vec![Vec::new(); shape.points.len()];
    for (index, edge) in shape.edges.iter().enumerate() {
        edge.ends.iter().for_each(|&end| meeting[end as usize].push(index));
    }
    for point in 0..meeting.len() {
        let [kept, gone] = meeting[point][..] else { continue };
        let near = |edge: usize| usize::from(shape.edges[edge].ends[1] as usize == point);
        let far = |edge: usize| shape.edges[edge].ends[1 - near(edge)];
        let way =
            |edge| (shape.points[far(edge) as usize] - shape.points[point]).normalize_or_zero();
        let is_outer = shape.edges[kept].faces.iter().all(|face| face.triangle().is_some());
        if is_outer && way(kept).dot(way(gone)) < -1.0 + 1e-9 {
            let (end, beyond) = (near(kept), far(gone));
            shape.edges[kept].ends[end] = beyond;
            shape.edges[gone].ends = [beyond; 2];
            let at_beyond = meeting[beyond as usize].iter_mut();
            at_beyond.filter(|edge| **edge == gone).for_each(|edge| *edge = kept);
        }
    }
    shape.edges.retain(|edge| edge.ends[0] != edge.ends[1]);
    shape.drop_unused_points();
}
