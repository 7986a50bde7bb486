//! Closed surfaces of any shape, and cutting them with planes.

mod knife;
mod piece;
mod polygon;
mod polyhedron;
mod sets;
mod warp;

pub use glam::DVec3 as Point;
pub use knife::{Blade, Knife};
pub use piece::{Facet, Piece};
pub use polygon::{area_vector, loops, triangulate};
pub use polyhedron::{Face, Polyhedron};
pub use sets::Sets;
pub use warp::Warp;

use crate::math::Aabb;

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: Point::MAX, high: Point::MIN };

    pub fn of(points: impl IntoIterator<Item = Point>) -> Self {
        let grow = |all: Self, point| Self { low: all.low.min(point), high: all.high.max(point) };
        points.into_iter().fold(Self::EMPTY, grow)
    }

    pub fn extents(&self) -> Point {
        self.high - self.low
    }

    pub fn centre(&self) -> Point {
        (self.low + self.high) / 2.0
    }

    /// The longest side.
    pub fn size(&self) -> f64 {
        self.extents().max_element()
    }

    /// The largest coordinate, which sets how finely floats can place a point.
    pub fn reach(&self) -> f64 {
        self.low.abs().max(self.high.abs()).max_element()
    }

    pub fn grown(&self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub fn contains(&self, point: Point) -> bool {
        self.low.cmple(point).all() && point.cmple(self.high).all()
    }

    pub fn touches(&self, other: &Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    pub fn corners(&self) -> [Point; 8] {
        std::array::from_fn(|i| {
            Point::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.high, self.low)
        })
    }

    pub fn aabb(&self) -> Aabb {
        Aabb::new(self.low.as_vec3(), self.high.as_vec3())
    }
}

/// Twice a triangle's area, along its normal.
#[inline]
pub fn facing([a, b, c]: [Point; 3]) -> Point {
    (b - a).cross(c - a)
}

pub fn area(triangle: [Point; 3]) -> f64 {
    facing(triangle).length() / 2.0
}

/// The signed volume inside closed triangles.
pub fn volume(mut triangles: impl Iterator<Item = [Point; 3]>) -> f64 {
    let Some([apex, ..]) = triangles.next() else { return 0.0 };
    triangles.map(|triangle| facing(triangle).dot(triangle[0] - apex)).sum::<f64>() / 6.0
}

/// How many times the triangles wrap round a point. An open surface gives a fraction.
pub fn winding(triangles: impl Iterator<Item = [Point; 3]>, point: Point) -> f64 {
    let angle = |triangle: [Point; 3]| {
        let [a, b, c] = triangle.map(|corner| (corner - point).normalize_or_zero());
        libm::atan2(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.map(angle).sum::<f64>() / std::f64::consts::TAU
}

/// A triangle's edges, each as from and to.
pub fn sides([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// The edges that are left when each is cancelled against one that runs the other way.
pub fn unmatched(edges: impl Iterator<Item = [u32; 2]>) -> Vec<[u32; 2]> {
    let mut edges: Vec<_> = edges.map(|[a, b]| ([a.min(b), a.max(b)], a > b)).collect();
    edges.sort_unstable();
    let mut left = Vec::new();
    for run in edges.chunk_by(|a, b| a.0 == b.0) {
        let ([a, b], forward) = (run[0].0, run.partition_point(|edge| !edge.1));
        let edge = if 2 * forward > run.len() { [a, b] } else { [b, a] };
        left.extend(std::iter::repeat_n(edge, forward.abs_diff(run.len() - forward)));
    }
    left
}

/// Numbers the distinct keys in order of first appearance. Returns each key's number, and for each
/// number the first place that has it.
pub fn number<K: Ord + Copy>(keys: impl Iterator<Item = K>) -> (Vec<u32>, Vec<u32>) {
    let mut sorted: Vec<(K, u32)> = keys.zip(0..).collect();
    sorted.sort_unstable();
    let mut numbers = vec![0; sorted.len()];
    for run in sorted.chunk_by(|a, b| a.0 == b.0) {
        run.iter().for_each(|&(_, place)| numbers[place as usize] = run[0].1);
    }
    let mut firsts = Vec::new();
    for place in 0..numbers.len() {
        numbers[place] = if numbers[place] as usize == place {
            firsts.push(place as u32);
            firsts.len() as u32 - 1
        } else {
            numbers[numbers[place] as usize]
        };
    }
    (numbers, firsts)
}

/// Makes one point of those that are equal. Returns the points left, and where each went.
pub fn weld(points: &[Point]) -> (Vec<Point>, Vec<u32>) {
    // Adding zero makes -0 into 0.
    let (places, firsts) = number(points.iter().map(|&p| (p + 0.0).to_array().map(f64::to_bits)));
    (firsts.into_iter().map(|first| points[first as usize]).collect(), places)
}
