//! A ray or a moving sphere against a mesh or height field, which is the commonest trace in a level.

use std::cell::Cell;

use glam::DVec3;
use wide::f32x4;

use crate::math::Vector;
use crate::spatial::Geometry;
use crate::spatial::bounds::{PackedSides, Sides};
use crate::spatial::convex::{Convex, Core, Frame, Meeting, Ray, starts_inside};
use crate::spatial::triangles::{Vectors, bounds_of, corner_lanes};
use crate::spatial::walk::{Beam, Reach};

/// A beam, whose triangles are then looked at along it.
struct Tube {
    beam: Beam,
    origin: Vector,
    /// Two directions across it.
    across: (Vector, Vector),
    radius: f32,
}

impl Reach for Tube {
    #[inline(always)]
    fn measure(&self, sides: &Sides, limit: f32) -> (f32x4, u32) {
        self.beam.measure(sides, limit)
    }

    #[inline(always)]
    fn measure_packed(&self, sides: &PackedSides, limit: f32) -> (f32x4, u32) {
        self.beam.measure_packed(sides, limit)
    }

    #[inline(always)]
    fn measure_triangles(&self, triangles: &[[Vector; 3]; 4], limit: f32) -> (f32x4, u32) {
        let corners @ [a, b, c] = corner_lanes(triangles);
        let sides = bounds_of(&corners);
        let (near, lanes) = self.beam.measure(&sides, limit);
        if lanes == 0 {
            return (near, lanes);
        }
        let extent = sides.iter().fold(f32x4::ZERO, |most, side| most.fast_max(side.abs()));
        let rounding = (extent + self.origin.abs().max_element()) * 4e-6;
        let seen = |corner: Vectors| {
            let offset = corner - Vectors::splat(self.origin);
            [offset.dot(Vectors::splat(self.across.0)), offset.dot(Vectors::splat(self.across.1))]
        };
        let (a, b, c) = (seen(a), seen(b), seen(c));
        // It misses if it passes clear to the left of one edge and to the right of another.
        let (mut left, mut right) = (f32x4::ZERO, f32x4::ZERO);
        for ([x, y], [to_x, to_y]) in [(a, b), (b, c), (c, a)] {
            let (run, rise) = (to_x - x, to_y - y);
            let (side, length) = (x * rise - y * run, (run * run + rise * rise).sqrt());
            let room = length * self.radius + (length + x.abs() + y.abs()) * rounding;
            (left, right) = (left | side.simd_gt(room), right | side.simd_lt(-room));
        }
        (near, lanes & !(left & right).to_bitmask())
    }
}

/// The first meeting and its face, as `Solid::least` would find them. The outer `None` leaves the
/// cast to that, for other shapes and for a sphere that starts on or in a triangle.
#[inline]
pub fn cast(
    ball: &Convex,
    direction: DVec3,
    limit: f64,
    (geometry, frame): (&Geometry, &Frame),
) -> Option<Option<(Meeting, u32)>> {
    let has_triangles = matches!(geometry, Geometry::Mesh(_) | Geometry::HeightField(_));
    if !(has_triangles && matches!(ball.core, Core::Point)) || geometry.front().is_some() {
        return None;
    }
    let (start, radius) = (ball.frame.origin, ball.radius);
    let ray = Ray { origin: frame.local_point(start), direction: frame.local_vector(direction) };
    let (origin, way) = (ray.origin.as_vec3(), ray.direction.as_vec3());
    let half = radius as f32 * 1.000_001 + 1e-7;
    let beam = Beam::new(origin, way, Vector::splat(half));
    let tube = Tube { beam, origin, across: way.any_orthonormal_pair(), radius: half };
    let (bound, mut best, mut is_inside) = (Cell::new(limit), None, false);
    let reach = || bound.get() as f32 * 1.000_001;
    let mut visit = |corners: &[Vector; 3], face: u32| {
        match ray.meets_triangle(*corners, radius, bound.get()) {
            Some((distance, _)) if starts_inside(distance, radius) => {
                is_inside = true;
                bound.set(-1.0);
            }
            Some((distance, normal)) if distance <= bound.get() => {
                let distance = distance.max(0.0) + 0.0;
                if best.is_none_or(|(least, at, _)| (distance, face) < (least, at)) {
                    best = Some((distance, face, normal));
                    bound.set(limit.min(distance + 1e-9));
                }
            }
            _ => {}
        }
        reach()
    };
    match geometry {
        Geometry::Mesh(mesh) => mesh.visit(&tube, reach(), &mut visit),
        Geometry::HeightField(field) => field.visit(&tube, reach(), &mut visit),
        _ => {}
    }
    let meeting = |(distance, face, normal): (f64, u32, DVec3)| {
        let normal = frame.axes * normal;
        (Meeting { distance, point: start + direction * distance - normal * radius, normal }, face)
    };
    (!is_inside).then(|| best.map(meeting))
}
