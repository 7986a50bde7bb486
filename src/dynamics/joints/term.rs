//! The row of a limit or a motor.

use bytemuck::Zeroable;

use super::block::{End, Row};
use super::plan::{Law, Term};
use crate::dynamics::rows::Pass;
use crate::dynamics::softness::Softness;
use crate::lanes::{Lanes, wrapped};
use crate::types::JointAxis;

/// The fastest that a joint's error is taken up, in m/s or rad/s.
pub const MOST_CORRECTION: f32 = 200.0;
/// A motor that moves its axis more slowly than this, in m/s or rad/s, is stalled or has arrived.
const HEADWAY: f32 = 0.005;
/// A limit that is farther than this, in metres or radians, and than its speed can take it, is idle.
const FAR_LIMIT: f32 = 0.5;

/// The speed along the row, plus `bias`, plus `give` times its impulse, is to be zero.
#[derive(Clone, Copy)]
struct Aim<F> {
    bias: F,
    give: F,
}

#[derive(Clone, Copy)]
pub struct TermRow<F> {
    pub ends: [usize; 2],
    pub axis: JointAxis,
    pub law: Law<F>,
    is_springy: bool,
    stiffness: F,
    damping: F,
    pub row: Row<F>,
    /// The speed from a unit impulse. Zero if the row is idle in this substep.
    pub response: F,
    /// As the substep began, and after the move.
    pub values: [F; 2],
    pub impulse: F,
}

impl<F: Lanes> TermRow<F> {
    /// The terms of all lanes are of one `kind`.
    #[inline(always)]
    pub fn new<'a>(ends: [usize; 2], term: impl Fn(usize) -> &'a Term, impulse: F) -> Self {
        let [first, second, max_force, _] = F::columns(|lane| match term(lane).law {
            Law::Limit { lower, upper } => [lower, upper, 0.0, 0.0],
            Law::Motor { position, speed, max_force, .. } => [position, speed, max_force, 0.0],
        });
        let law = match term(0).law {
            Law::Limit { .. } => Law::Limit { lower: first, upper: second },
            Law::Motor { by_mass, wraps, .. } => {
                Law::Motor { position: first, speed: second, max_force, by_mass, wraps }
            }
        };
        Self {
            ends,
            axis: term(0).axis,
            law,
            is_springy: term(0).stiffness > 0.0,
            stiffness: F::from_fn(|lane| term(lane).stiffness),
            damping: F::from_fn(|lane| term(lane).damping),
            row: Row::zeroed(),
            response: F::zero(),
            values: [F::zero(); 2],
            impulse,
        }
    }

    #[inline(always)]
    pub fn speed(&self, bodies: &[End<F>]) -> F {
        self.row.speed(bodies, self.ends)
    }

    /// A mask of the lanes in which it can do nothing in this substep.
    #[inline(always)]
    pub fn is_far(&self, bodies: &[End<F>], substep: f32) -> F {
        let Law::Limit { lower, upper } = self.law else { return F::zero() };
        let reach = F::splat(FAR_LIMIT) + F::splat(4.0 * substep) * self.speed(bodies).abs();
        (self.values[0] - lower).min(upper - self.values[0]).above(reach)
    }

    /// Returns how much it changed the speed.
    #[inline(always)]
    pub fn solve(
        &mut self,
        bodies: &mut [End<F>],
        active: F,
        (pass, softness, substep): (Pass, &Softness, f32),
    ) -> F {
        let (active, zero) = (active & self.response.above(F::zero()), F::zero());
        if active.bits() == 0 {
            return zero;
        }
        let free = self.impulse * self.response - self.speed(bodies);
        let next = match self.law {
            Law::Motor { max_force, .. } => self
                .impulse_for(free, self.motor_aim(substep))
                .within(max_force * F::splat(substep)),
            Law::Limit { lower, upper } => {
                let [before, after] = self.values;
                let low = self.limit_aim([before - lower, after - lower], pass, softness, substep);
                let high = self.limit_aim([upper - before, upper - after], pass, softness, substep);
                let (up, down) =
                    (self.impulse_for(free, low), self.impulse_for(free.negated(), high));
                (up & up.above(zero)) - (down & down.above(zero))
            }
        };
        let next = active.select(next, self.impulse);
        let change = next - std::mem::replace(&mut self.impulse, next);
        if change.abs().above(zero).bits() != 0 {
            self.row.times(change).apply(bodies, self.ends);
        }
        (change * self.response).abs()
    }

    #[inline(always)]
    fn impulse_for(&self, free: F, aim: Aim<F>) -> F {
        (free - aim.bias) / (self.response + aim.give)
    }

    /// An implicit spring, which is stable at any stiffness.
    #[inline(always)]
    fn spring_aim(&self, damping: F, error: F, speed: F, substep: f32) -> Aim<F> {
        let substep = F::splat(substep);
        let drag = (self.stiffness * substep + damping).max(F::splat(1e-25));
        Aim {
            bias: (self.stiffness / drag) * error - (damping / drag) * speed,
            give: F::splat(1.0) / (substep * drag),
        }
    }

    /// Both passes solve the same spring, from where the substep began.
    #[inline(always)]
    fn motor_aim(&self, substep: f32) -> Aim<F> {
        let Law::Motor { position, speed, by_mass, wraps, .. } = self.law else {
            return Aim { bias: F::zero(), give: F::zero() };
        };
        let error = self.values[0] - position;
        let error = if wraps { wrapped(error) } else { error };
        let aim = self.spring_aim(self.damping, error, speed, substep);
        Aim { give: if by_mass { aim.give * self.response } else { aim.give }, ..aim }
    }

    #[inline(always)]
    fn limit_aim(
        &self,
        [before, after]: [F; 2],
        pass: Pass,
        softness: &Softness,
        substep: f32,
    ) -> Aim<F> {
        let (zero, rate) = (F::zero(), F::splat(1.0 / substep));
        if self.is_springy {
            return self.spring_aim(self.damping & zero.above(before), before, zero, substep);
        }
        if pass == Pass::Relax {
            return Aim { bias: after.max(zero) * rate, give: zero };
        }
        let is_open = before.above(zero);
        let correction = (before * F::splat(softness.rate)).max(F::splat(-MOST_CORRECTION));
        Aim {
            bias: is_open.select(before * rate, correction),
            give: (F::splat(softness.give) * self.response).unless(is_open),
        }
    }

    /// The most energy that it can have given in this substep.
    #[inline(always)]
    pub fn work(&self, bodies: &[End<F>]) -> F {
        let is_active = self.is_springy || matches!(self.law, Law::Motor { .. });
        if is_active { (self.impulse * self.speed(bodies)).max(F::zero()) } else { F::zero() }
    }

    #[inline(always)]
    pub fn is_making_headway(&self, bodies: &[End<F>], substep: f32) -> F {
        let zero = F::zero();
        let Law::Motor { speed: target, .. } = self.law else { return zero };
        let (speed, wanted) = (self.speed(bodies), self.motor_aim(substep).bias.negated());
        let only_spins = if self.is_springy { zero } else { target.abs().above(zero) };
        let crawl = (target.abs() * F::splat(0.1)).min(F::splat(1e-5));
        let least = only_spins.select(crawl, F::splat(HEADWAY));
        self.response.above(zero)
            & (speed * wanted).above(zero)
            & speed.abs().min(wanted.abs()).above(least)
    }
}
