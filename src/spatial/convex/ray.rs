//! Closed forms for a ray or a moving sphere, in the target's own frame.

use glam::{BVec3, DVec3};

use super::{Approach, CONTACT_TOLERANCE, Convex, Core, Meeting};
use crate::math::Vector;
use crate::spatial::{Hull, Plane};

/// A distance along the ray and the normal there. A distance of 0 or less means that it starts
/// inside.
type Entry = Option<(f64, DVec3)>;

const INSIDE: Entry = Some((f64::MIN, DVec3::ZERO));

/// None where there is no closed form.
#[inline(always)]
pub fn cast(
    start: DVec3,
    radius: f64,
    direction: DVec3,
    limit: f64,
    target: &Convex,
) -> Option<Approach> {
    let frame = &target.frame;
    let ray = Ray { origin: frame.local_point(start), direction: frame.local_vector(direction) };
    let reach = radius + target.radius;
    let entry = match target.core {
        Core::Box(half) if reach == 0.0 => ray.cuboid(half.as_dvec3()),
        Core::Box(half) => ray.rounded_cuboid(half.as_dvec3(), reach, limit),
        Core::Point => ray.sphere(DVec3::ZERO, reach),
        Core::Segment(a, b) => ray.capsule(a.as_dvec3(), b.as_dvec3(), reach),
        Core::Triangle(corners) => ray.meets_triangle(corners, reach, limit),
        Core::Cylinder { half_height, radius } if reach == 0.0 => {
            ray.cylinder(half_height.into(), radius.into())
        }
        Core::Hull(hull) if reach == 0.0 && hull.has_exact_planes => ray.hull(hull),
        _ => return None,
    };
    Some(match entry {
        Some((distance, _)) if starts_inside(distance, radius) => Approach::Already(None),
        Some((distance, normal)) if distance <= limit => {
            let (distance, normal) = (distance.max(0.0) + 0.0, frame.axes * normal);
            let point = start + direction * distance - normal * radius;
            Approach::Hit(Meeting { distance, point, normal })
        }
        _ => Approach::Miss,
    })
}

/// A ray that starts on the surface and heads in needs no closer look.
#[inline(always)]
pub fn starts_inside(distance: f64, radius: f64) -> bool {
    distance <= if radius == 0.0 { -CONTACT_TOLERANCE } else { 0.0 }
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

#[inline(always)]
pub fn widen([a, b, c]: [Vector; 3]) -> [DVec3; 3] {
    [a.as_dvec3(), b.as_dvec3(), c.as_dvec3()]
}

fn nearer(a: Entry, b: Entry) -> Entry {
    match (a, b) {
        (Some(first), Some(second)) if second.0 < first.0 => b,
        _ => a.or(b),
    }
}

/// When a line is within `radius` of zero. Measured from its nearest point, which keeps the digits
/// that the usual quadratic loses far away.
#[inline(always)]
fn within(origin: DVec3, direction: DVec3, radius: f64) -> Option<(f64, f64)> {
    let speed = direction.length_squared();
    if speed < 1e-24 {
        return (origin.length_squared() <= radius * radius).then_some((f64::MIN, f64::MAX));
    }
    let nearest = -origin.dot(direction) / speed;
    let room = radius * radius - (origin + direction * nearest).length_squared();
    (room >= 0.0).then(|| {
        let half = (room / speed).sqrt();
        (nearest - half, nearest + half)
    })
}

/// When a coordinate is within `half` of zero.
#[inline(always)]
fn slab(origin: f64, direction: f64, half: f64) -> (f64, f64) {
    if direction == 0.0 {
        return if origin.abs() <= half { (f64::MIN, f64::MAX) } else { (f64::MAX, f64::MIN) };
    }
    let (inverse, side) = (1.0 / direction, half.copysign(direction));
    ((-side - origin) * inverse, (side - origin) * inverse)
}

impl Ray {
    #[inline(always)]
    pub fn meets_triangle(&self, corners: [Vector; 3], radius: f64, limit: f64) -> Entry {
        match radius {
            0.0 => self.triangle(widen(corners)),
            _ => self.rounded_triangle(widen(corners), radius, limit),
        }
    }

    #[inline(always)]
    fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    #[inline(always)]
    fn sphere(&self, centre: DVec3, radius: f64) -> Entry {
        let (enter, leave) = within(self.origin - centre, self.direction, radius)?;
        (leave >= 0.0).then(|| (enter, (self.at(enter) - centre).normalize_or(-self.direction)))
    }

    fn capsule(&self, a: DVec3, b: DVec3, radius: f64) -> Entry {
        let length = a.distance(b);
        if length == 0.0 {
            return self.sphere(a, radius);
        }
        let axis = (b - a) / length;
        let across = |vector: DVec3| vector - axis * axis.dot(vector);
        let (enter, leave) = within(across(self.origin - a), across(self.direction), radius)?;
        if leave < 0.0 {
            return None;
        }
        let offset = self.at(enter.max(0.0)) - a;
        match offset.dot(axis) {
            ..0.0 => self.sphere(a, radius),
            along if along > length => self.sphere(b, radius),
            _ => Some((enter, across(offset).normalize_or(-self.direction))),
        }
    }

    fn cylinder(&self, half_height: f64, radius: f64) -> Entry {
        let side = within(self.origin.with_y(0.0), self.direction.with_y(0.0), radius)?;
        let caps = slab(self.origin.y, self.direction.y, half_height);
        let enter = side.0.max(caps.0);
        (enter.max(0.0) <= side.1.min(caps.1)).then(|| match side.0 > caps.0 {
            true => (enter, self.at(enter).with_y(0.0).normalize_or(-self.direction)),
            false => (enter, DVec3::Y * -self.direction.y.signum()),
        })
    }

    #[inline(always)]
    fn cuboid(&self, half: DVec3) -> Entry {
        let x = slab(self.origin.x, self.direction.x, half.x);
        let y = slab(self.origin.y, self.direction.y, half.y);
        let z = slab(self.origin.z, self.direction.z, half.z);
        let (enters, leave) = (DVec3::new(x.0, y.0, z.0), DVec3::new(x.1, y.1, z.1).min_element());
        let enter = enters.max_element();
        if enter > leave || leave < 0.0 {
            return None;
        }
        let (x, y) = (enters.x == enter, enters.y == enter);
        let axis = DVec3::from(BVec3::new(x, y & !x, !(x | y)));
        Some((enter, axis.copysign(-self.direction) + 0.0))
    }

    fn hull(&self, hull: &Hull) -> Entry {
        // Rounding lets the planes of a sliver meet well beyond its tip.
        let (centre, radius) = (hull.middle.as_dvec3(), f64::from(hull.radius) * 1.000_01);
        let (first, last) = within(self.origin - centre, self.direction, radius)?;
        let (mut enter, mut leave, mut face) = (f64::MIN, last, 0);
        for at in 0..hull.face_count() {
            let Plane { normal, height } = hull.plane(at);
            let depth = f64::from(height) - normal.as_dvec3().dot(self.origin);
            let rate = normal.as_dvec3().dot(self.direction);
            if (rate == 0.0) & (depth < 0.0) {
                return None;
            }
            let time = depth / rate;
            (enter, face) = if (rate < 0.0) & (time > enter) { (time, at) } else { (enter, face) };
            leave = if (rate > 0.0) & (time < leave) { time } else { leave };
        }
        let enter = enter.max(first);
        (enter.max(0.0) <= leave).then(|| (enter, hull.plane(face).normal.as_dvec3().normalize()))
    }

    #[inline]
    fn rounded_cuboid(&self, half: DVec3, radius: f64, limit: f64) -> Entry {
        let (enter, normal) = self.cuboid(half + radius).filter(|entry| entry.0 <= limit)?;
        let point = self.at(enter.max(0.0));
        let beyond = point.abs().cmpgt(half).bitmask();
        if beyond.count_ones() <= 1 {
            return Some((enter, normal));
        }
        // It is beside one edge, or past the corner of three.
        let corner = half.copysign(point);
        let edges = (0..3).filter(|axis| beyond | 1 << axis == 7);
        edges.fold(None, |best, axis| {
            let mut other = corner;
            other[axis] = -other[axis];
            nearer(best, self.capsule(corner, other, radius))
        })
    }

    /// Two-sided. An edge is judged by the same sum from both its triangles, so no ray slips between.
    fn triangle(&self, [a, b, c]: [DVec3; 3]) -> Entry {
        let (a, b, c) = (a - self.origin, b - self.origin, c - self.origin);
        let side = |from: DVec3, to: DVec3| from.cross(to).dot(self.direction);
        let sides = DVec3::new(side(a, b), side(b, c), side(c, a));
        if sides.cmplt(DVec3::ZERO).any() & sides.cmpgt(DVec3::ZERO).any() {
            return None;
        }
        let front = (b - a).cross(c - a);
        let slope = front.dot(self.direction);
        if slope * slope <= 1e-24 * front.length_squared() {
            return None;
        }
        // From the surface itself, a ray is stopped going in at the front and free going out.
        let distance = front.dot(a) / slope;
        let least = if slope < 0.0 { -CONTACT_TOLERANCE } else { CONTACT_TOLERANCE };
        (distance > least).then(|| (distance, front.normalize() * -slope.signum()))
    }

    fn rounded_triangle(&self, [a, b, c]: [DVec3; 3], radius: f64, limit: f64) -> Entry {
        let (edges, mut may_touch) = ([(a, b), (b, c), (c, a)], [true; 3]);
        if let Some(front) = (b - a).cross(c - a).try_normalize() {
            let (height, slope) = (front.dot(self.origin - a), front.dot(self.direction));
            let (enter, leave) = slab(height, slope, radius);
            let times = [enter.max(0.0), leave.min(limit)];
            if times[0] > times[1] {
                return None;
            }
            // The sphere cuts a disc out of the plane. It must be over the triangle at some time.
            let heights = times.map(|time| height + slope * time);
            let least = (heights[0] * heights[1]).max(0.0).min(heights[1] * heights[1]);
            let disc = radius * radius - least.min(heights[0] * heights[0]) + 1e-9;
            let mut is_over = true;
            for ((from, to), may_touch) in edges.into_iter().zip(&mut may_touch) {
                let outward = (to - from).cross(front);
                let (start, rate) = (outward.dot(self.origin - from), outward.dot(self.direction));
                let [first, last] = times.map(|time| start + rate * time);
                let beyond = first.min(last);
                if beyond > 0.0 && beyond * beyond > disc * outward.length_squared() {
                    return None;
                }
                is_over &= first <= 0.0;
                *may_touch = first > 0.0 || last > 0.0;
            }
            if is_over {
                return if enter > 0.0 { Some((enter, front * height.signum())) } else { INSIDE };
            }
        }
        let edges = edges.into_iter().zip(may_touch).filter(|(_, may_touch)| *may_touch);
        edges.fold(None, |best, ((from, to), _)| nearer(best, self.capsule(from, to, radius)))
    }
}
