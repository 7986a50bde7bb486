//! Closed forms for a capsule that meets a triangle or a box with one of its caps, as a character
//! mostly does. A cap's answer is the capsule's if the shaft leans away from what the cap touches.

use glam::DVec3;

use super::{Approach, Convex, Core, Frame, Meeting, gjk, ray};

pub struct Cap {
    centre: DVec3,
    /// Toward the other cap.
    shaft: DVec3,
    pub gap: Meeting,
}

/// Beside a wall, the shaft is square to the normal but for rounding.
fn leans_away(shaft: DVec3, normal: DVec3) -> bool {
    shaft.dot(normal) >= -gjk::TOLERANCE
}

#[inline]
pub fn nearest_cap(capsule: &Convex, other: &Convex) -> Option<Cap> {
    let (Core::Segment(a, b), Core::Triangle(_) | Core::Box(_)) = (capsule.core, other.core) else {
        return None;
    };
    let cap = |centre: DVec3, end: DVec3| {
        let ball = Convex { core: Core::Point, radius: capsule.radius, frame: Frame::at(centre) };
        let gap = ball.closed_form_gap(other)?;
        let is_outside = gap.distance + capsule.radius + other.radius > gjk::TOLERANCE;
        let shaft = end - centre;
        (is_outside && leans_away(shaft, gap.normal)).then_some(Cap { centre, shaft, gap })
    };
    let [a, b] = [a, b].map(|end| capsule.frame.point(end.as_dvec3()));
    cap(a, b).or_else(|| cap(b, a))
}

/// None where there is no closed form.
pub(super) fn cast(
    capsule: &Convex,
    direction: DVec3,
    limit: f64,
    other: &Convex,
) -> Option<Approach> {
    let Cap { centre, shaft, gap } = nearest_cap(capsule, other)?;
    if gap.distance <= gjk::TOLERANCE {
        return Some(Approach::Already(Some(gap)));
    } else if gap.distance > -gap.normal.dot(direction) * limit {
        return Some(Approach::Miss);
    }
    // Moving end on, the shaft goes only where the cap has been.
    let is_end_on =
        || shaft.dot(direction) < 0.0 && shaft.cross(direction).length_squared() < 1e-12;
    match ray::cast(centre, capsule.radius, direction, limit, other)? {
        Approach::Hit(hit) if leans_away(shaft, hit.normal) => Some(Approach::Hit(hit)),
        Approach::Miss if is_end_on() => Some(Approach::Miss),
        _ => None,
    }
}
