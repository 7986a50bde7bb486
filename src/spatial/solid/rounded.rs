//! A quick way to pass over triangles that a capsule cannot reach. Its bounds hold many
//! of those, and an exact test of each would be most of a character's move.

use wide::f32x4;

use super::Solid;
use super::pieces::Search;
use crate::math::Vector;
use crate::spatial::bounds::{PackedSides, Sides};
use crate::spatial::convex::{Convex, Core, Frame};
use crate::spatial::triangles::{Vectors, corner_lanes};
use crate::spatial::walk::Reach;

/// In the frame of what is searched.
pub struct Rounded {
    ends: [Vector; 2],
    /// With room for rounding.
    radius: f32,
    direction: Option<Vector>,
}

/// A search by bounds, whose triangles are then tried against the capsule, if it is one.
pub struct Sifted<'a, R>(pub R, pub Option<&'a Rounded>);

impl<R: Reach> Reach for Sifted<'_, R> {
    #[inline(always)]
    fn measure(&self, sides: &Sides, limit: f32) -> (f32x4, u32) {
        self.0.measure(sides, limit)
    }

    #[inline(always)]
    fn measure_packed(&self, sides: &PackedSides, limit: f32) -> (f32x4, u32) {
        self.0.measure_packed(sides, limit)
    }

    #[inline(always)]
    fn measure_triangles(&self, triangles: &[[Vector; 3]; 4], limit: f32) -> (f32x4, u32) {
        let (near, lanes) = self.0.measure_triangles(triangles, limit);
        let rounded = self.1.filter(|_| lanes != 0);
        (near, lanes & !rounded.map_or(0, |rounded| rounded.misses(triangles, limit)))
    }
}

impl Rounded {
    #[inline]
    pub fn of(seeker: &Solid, search: &Search, frame: &Frame) -> Option<Self> {
        let Solid::Convex(Convex { core: Core::Segment(a, b), radius, frame: own }) = seeker else {
            return None;
        };
        let ends = [a, b].map(|end| frame.local_point(own.point(end.as_dvec3())).as_vec3());
        let rounding = 1e-4 + 1e-6 * ends[0].abs().max(ends[1].abs()).max_element();
        let direction = search.direction.map(|way| way.as_vec3());
        Some(Self { ends, radius: *radius as f32 + rounding, direction })
    }

    /// A bit for each of four triangles that it cannot reach.
    ///
    /// Seen along an edge, that edge is a point. The line to it from the nearest point of the core
    /// may part the two.
    fn misses(&self, triangles: &[[Vector; 3]; 4], limit: f32) -> u32 {
        let (travel, radius) = match self.direction {
            Some(direction) => (direction * limit, self.radius + 1e-5 * limit),
            None => (Vector::ZERO, self.radius + limit),
        };
        let (low, travel) = (Vectors::splat(self.ends[0]), Vectors::splat(travel));
        let shaft = Vectors::splat(self.ends[1] - self.ends[0]);
        let [a, b, c] = corner_lanes(triangles);
        let spans = [b - a, c - b, a - c];
        let front = spans[0].cross(spans[1]);
        let (area, sizes) = (front.dot(front), spans[0].dot(spans[0]) + spans[1].dot(spans[1]));
        let normal = front * (f32x4::ONE / area.sqrt());
        // Of the first end, and what the shaft and the travel add to that.
        let along =
            |way: Vectors, from: Vectors| [way.dot(low - from), way.dot(shaft), way.dot(travel)];
        let least = |[end, shaft, travel]: [f32x4; 3]| {
            end + shaft.fast_min(f32x4::ZERO) + travel.fast_min(f32x4::ZERO)
        };
        let up = along(normal, a);
        let mut misses =
            least(up).simd_gt(radius) | least([-up[0], -up[1], -up[2]]).simd_gt(radius);
        for (from, span) in [(a, spans[0]), (b, spans[1]), (c, spans[2])] {
            let (out, scale) = (along(span.cross(normal), from), f32x4::ONE / span.length());
            let out = [out[0] * scale, out[1] * scale, out[2] * scale];
            let toward = -(out[0] * out[1] + up[0] * up[1]);
            let share = toward / (out[1] * out[1] + up[1] * up[1] + 1e-20);
            let share = share.fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
            let (x, y) = (out[0] + out[1] * share, up[0] + up[1] * share);
            let apart =
                least([out[0] * x + up[0] * y, out[1] * x + up[1] * y, out[2] * x + up[2] * y]);
            misses |= x.simd_gt(0.0) & apart.simd_gt((x * x + y * y).sqrt() * radius);
        }
        // Rounding tilts the normal of a sliver or a vast triangle by too much.
        (misses & area.simd_gt(sizes * sizes * 1e-3) & sizes.simd_lt(100.0)).to_bitmask()
    }
}
