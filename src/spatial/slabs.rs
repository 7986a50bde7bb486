//! A turned box as what a tree is searched with. The bounds of a long box that lies aslant, such as
//! a car or a beam, hold many triangles that it is nowhere near.

use wide::f32x4;

use super::bounds::{Bounds, Sides};
use super::triangles::{Vectors, bounds_of, corner_lanes};
use super::walk::Reach;
use crate::math::{Matrix, Vector};

#[derive(Clone, Copy)]
pub struct Slabs {
    /// What lies outside these is out of reach too.
    pub bounds: Bounds,
    pub centre: Vector,
    pub axes: Matrix,
    pub half: Vector,
}

impl Slabs {
    /// With room for the rounding of that shift.
    #[inline(always)]
    pub fn shifted(&self, offset: Vector) -> Self {
        let centre = self.centre + offset;
        let half = self.half + (centre.abs().max_element() + self.half.max_element()) * 4e-6;
        Self { bounds: self.bounds.shifted(offset).padded(0.0), centre, half, ..*self }
    }

    pub fn may_reach_segment(&self, [start, end]: [Vector; 2]) -> bool {
        self.measure_triangles(&[[start, end, end]; 4], 0.0).1 != 0
    }
}

impl Reach for Slabs {
    #[inline(always)]
    fn measure(&self, sides: &Sides, limit: f32) -> (f32x4, u32) {
        self.bounds.measure(sides, limit)
    }

    #[inline(always)]
    fn measure_triangles(&self, triangles: &[[Vector; 3]; 4], limit: f32) -> (f32x4, u32) {
        let corners @ [a, b, c] = corner_lanes(triangles);
        let (near, lanes) = self.measure(&bounds_of(&corners), limit);
        if lanes == 0 {
            return (near, lanes);
        }
        let offset = |corner: Vectors| corner - Vectors::splat(self.centre);
        let (a, b, c) = (offset(a), offset(b), offset(c));
        // Rounding can move the corners of a vast triangle by much.
        let size = |Vectors { x, y, z }| x.abs() + y.abs() + z.abs();
        let rounding = size(a).fast_max(size(b)).fast_max(size(c)) * 1e-6;
        let misses = |axis: Vector, half: f32| {
            let (axis, half) = (Vectors::splat(axis), rounding + half);
            let (a, b, c) = (a.dot(axis), b.dot(axis), c.dot(axis));
            a.fast_min(b).fast_min(c).simd_gt(half) | a.fast_max(b).fast_max(c).simd_lt(-half)
        };
        let (Matrix { x_axis, y_axis, z_axis }, Vector { x, y, z }) = (self.axes, self.half);
        (near, lanes & !(misses(x_axis, x) | misses(y_axis, y) | misses(z_axis, z)).to_bitmask())
    }
}
