//! A pull along a link resists its turning, and a pull along a rope its bending, as a spring would.
//! Under a heavy load that spring is far too stiff for a substep, and the chain explodes. So each link
//! gets the inertia, and each bead the mass, that makes it stable.

use serde::{Deserialize, Serialize};

use super::Mover;
use super::states::moments;
use crate::math::Vector;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Stiffening {
    /// For each moment.
    pub inertia: f32,
    pub mass: f32,
}

impl Stiffening {
    #[inline]
    pub fn times(self, factor: f32) -> Self {
        Self { inertia: self.inertia * factor, mass: self.mass * factor }
    }
}

/// A body's own mass and inertia count toward what it needs. It keeps its momentum as it gains more.
#[inline]
pub fn stiffen(mover: &mut Mover, needed: Stiffening) {
    if !mover.is_dynamic {
        return;
    }
    let (inertia, mass) =
        (needed.inertia - mover.inertia.min_element() / 2.0, needed.mass - mover.mass / 2.0);
    let held = mover.memory.stiffening;
    if mass > held.mass {
        mover.velocity *= (mover.mass + held.mass) / (mover.mass + mass);
        mover.memory.stiffening.mass = mass;
    }
    mover.memory.firm_mass =
        mover.memory.firm_mass.max(Vector::splat(mover.mass + mover.memory.stiffening.mass));
    if inertia > held.inertia {
        let (axes, before) = (mover.rotation * mover.axes, moments(mover));
        mover.memory.stiffening.inertia = inertia;
        let kept = axes * (axes.inverse() * mover.spin * (before / moments(mover)));
        mover.spin = kept * mover.tuning.free_axes().1;
    }
}
