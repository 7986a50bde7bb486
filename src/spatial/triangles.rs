//! Four triangles at a time.

use wide::f32x4;

use super::bounds::Sides;
use crate::math::Vector;

pub type Vectors = crate::lanes::Vectors<f32x4>;

/// The first corner of each, then the second and the third.
#[inline(always)]
pub fn corner_lanes([a, b, c, d]: &[[Vector; 3]; 4]) -> [Vectors; 3] {
    let corner = |at: usize| {
        let (a, b, c, d) = (a[at], b[at], c[at], d[at]);
        let (x, y, z) = ([a.x, b.x, c.x, d.x], [a.y, b.y, c.y, d.y], [a.z, b.z, c.z, d.z]);
        Vectors { x: x.into(), y: y.into(), z: z.into() }
    };
    [corner(0), corner(1), corner(2)]
}

#[inline(always)]
pub fn bounds_of([a, b, c]: &[Vectors; 3]) -> Sides {
    let low = |a: f32x4, b: f32x4, c: f32x4| a.fast_min(b).fast_min(c);
    let high = |a: f32x4, b: f32x4, c: f32x4| a.fast_max(b).fast_max(c);
    let (x, y, z) = (low(a.x, b.x, c.x), low(a.y, b.y, c.y), low(a.z, b.z, c.z));
    [x, y, z, high(a.x, b.x, c.x), high(a.y, b.y, c.y), high(a.z, b.z, c.z)]
}
