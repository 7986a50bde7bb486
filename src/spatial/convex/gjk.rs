//! Distance and casts for any two bounded convex shapes, by the method of Gilbert, Johnson and
//! Keerthi. It runs on the cores, and adds the radii afterwards.

use glam::DVec3;

use super::simplex::{Simplex, Vertex};
use super::{Approach, Convex, Meeting, epa};

/// In metres: far below what a float can show, and far above a double's noise.
pub const TOLERANCE: f64 = 1e-8;

/// Only curved cores come near this.
const MAX_ROUNDS: usize = 100;

fn start(first: &Convex, second: &Convex) -> (Simplex, DVec3) {
    let mut simplex = Simplex::default();
    simplex.add(Vertex::farthest(first, second, first.frame.origin - second.frame.origin));
    let away = simplex.reduce(DVec3::ZERO);
    (simplex, away)
}

/// Returns the way from the second core to the first. It stops early once the distance is known to
/// be at most `near` or more than `far`.
fn nearest(first: &Convex, second: &Convex, near: f64, far: f64) -> (Simplex, DVec3) {
    let (mut simplex, mut away) = start(first, second);
    for _ in 0..MAX_ROUNDS {
        let most = away.length();
        if most <= near {
            break;
        }
        let vertex = Vertex::farthest(first, second, away);
        let least = -vertex.difference.dot(away) / most;
        if least > far || most - least <= TOLERANCE || !simplex.add(vertex) {
            break;
        }
        away = simplex.reduce(DVec3::ZERO);
    }
    (simplex, away)
}

pub fn overlaps(first: &Convex, second: &Convex) -> bool {
    let reach = first.radius + second.radius + TOLERANCE;
    nearest(first, second, reach, reach).1.length() <= reach
}

pub fn gap(first: &Convex, second: &Convex) -> Meeting {
    let (simplex, away) = nearest(first, second, TOLERANCE, f64::MAX);
    let cores = match away.length() {
        ..=TOLERANCE => epa::way_out(first, second, &simplex),
        distance => Meeting { distance, point: simplex.on_second(), normal: away / distance },
    };
    Meeting {
        distance: cores.distance - first.radius - second.radius,
        point: cores.point + cores.normal * second.radius,
        normal: cores.normal,
    }
}

/// Advances to each plane that is found to lie between the two, until none does.
pub(super) fn cast(first: &Convex, direction: DVec3, limit: f64, second: &Convex) -> Approach {
    let reach = first.radius + second.radius;
    let (mut simplex, mut away) = start(first, second);
    let (mut distance, mut normal) = (0.0, DVec3::ZERO);
    for _ in 0..MAX_ROUNDS {
        let length = away.length();
        if length <= reach + TOLERANCE {
            if length > 100.0 * TOLERANCE {
                normal = away / length;
            }
            break;
        }
        let axis = away / length;
        let vertex = Vertex::farthest(first, second, axis);
        let clearance = axis.dot(direction * distance - vertex.difference) - reach;
        let clear = clearance > TOLERANCE * 0.1;
        if clear {
            let closing = -axis.dot(direction);
            if clearance > closing * (limit - distance) {
                return Approach::Miss;
            }
            (distance, normal) = (distance + clearance / closing, axis);
        }
        if !simplex.add(vertex) && !clear {
            break;
        }
        away = simplex.reduce(direction * distance);
    }
    if distance == 0.0 {
        return Approach::Already(None);
    }
    Approach::Hit(Meeting { distance, point: simplex.on_second() + normal * second.radius, normal })
}
