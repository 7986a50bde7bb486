//! Extra mass for squeezed bodies. Impulses pass slowly through a light body between heavy ones, so
//! a stack would sink and sway. Its weight is still that of its true mass.

use super::Mover;
use super::islands::Islands;
use crate::math::Vector;

/// Turns a force into the mass that would press so hard, in m/s².
const USUAL_GRAVITY: f32 = 9.8;

/// A jointed body is given at least this share of the mass that its contacts bear. Less serves than
/// between two contacts, since joints are solved at once, and more would make a wheel slow to spin.
const JOINTED_SHARE: f32 = 1.0 / 16.0;

/// Each axis has its own mass, or a squeezed body would lose momentum sideways. The bounds by what
/// the island weighs and rests on keep a collision in mid-air from gaining any.
pub fn add_mass(movers: &mut [Mover], islands: &Islands, is_on: bool) {
    for ((mover, pressure), at) in movers.iter_mut().zip(&islands.pressures).zip(0..) {
        let own = Vector::splat(mover.mass + mover.memory.added_mass);
        if !(is_on && mover.is_pressed) {
            mover.memory.firm_mass = own;
            continue;
        }
        let island = islands.of(at);
        if pressure.is_jointed {
            let load =
                (pressure.sizes.min(island.borne) / USUAL_GRAVITY).min(Vector::splat(island.mass));
            let need = load * JOINTED_SHARE;
            mover.memory.firm_mass = own.max(need).max(mover.memory.firm_mass.min(need * 2.0));
            continue;
        }
        let load = (pressure.sizes - pressure.net.abs()) / (2.0 * USUAL_GRAVITY);
        let most = (island.mass / 4.0).max(island.mass.min(32.0 * mover.mass));
        let need = load.min(island.borne / USUAL_GRAVITY).min(Vector::splat(most)) / 4.0;
        // A mass that fell by degrees would keep the stack awake.
        mover.memory.firm_mass = own.max(need).max(mover.memory.firm_mass.min(need * 16.0));
    }
}
