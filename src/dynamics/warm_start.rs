//! The last step's forces are where this one starts, but only while they still balance.
//!
//! A body that was squeezed may lose the contact on one side, and with it its extra mass. The friction
//! that is left on the other would throw it at the speed of a bullet.

use super::islands::Islands;
use super::{Link, Mover};
use crate::math::Vector;

/// The most that the old forces may change a body's speed in a step, in m/s.
const MOST_CHANGE: f32 = 4.0;

pub fn limit(movers: &[Mover], links: &mut [Link], islands: &Islands, dt: f32) {
    let most = MOST_CHANGE / dt;
    let mut shares = Vec::new();
    for (at, (mover, pressure)) in movers.iter().zip(&islands.pressures).enumerate() {
        // Joints bear a share of the load, which is not counted here.
        if pressure.is_jointed || !mover.is_dynamic || pressure.net == Vector::ZERO {
            continue;
        }
        let net = pressure.net + mover.force + mover.gravity * mover.mass;
        let square = (net / mover.memory.firm_mass).length_squared();
        if square > most * most {
            shares.resize(movers.len(), 1.0);
            shares[at] = most / square.sqrt();
        }
    }
    if shares.is_empty() {
        return;
    }
    for Link { patch, bodies, kind, .. } in links {
        let [first, second] = bodies.map(|body| shares[body as usize]);
        let share = if kind.is_one_way { second } else { second.min(first) };
        if share < 1.0 {
            patch.weaken(share);
        }
    }
}
