//! The row of a limit or a motor.

use std::f32::consts::{PI, TAU};

use super::block::{End, Row, sum};
use super::plan::{Law, Term};
use crate::dynamics::rows::Pass;
use crate::dynamics::softness::Softness;

/// The fastest that a joint's error is taken up, in m/s or rad/s.
pub const MOST_CORRECTION: f32 = 200.0;
/// A motor that moves its axis more slowly than this, in m/s or rad/s, is stalled or has arrived.
const HEADWAY: f32 = 0.005;

/// The speed along the row, plus `bias`, plus `give` times its impulse, is to be zero.
#[derive(Clone, Copy, Default)]
struct Aim {
    bias: f32,
    give: f32,
}

impl Aim {
    /// An implicit spring, which is stable at any stiffness.
    fn of_spring(stiffness: f32, damping: f32, error: f32, speed: f32, substep: f32) -> Self {
        let drag = (stiffness * substep + damping).max(1e-25);
        Self {
            bias: (stiffness / drag) * error - (damping / drag) * speed,
            give: 1.0 / (substep * drag),
        }
    }
}

#[derive(Clone, Copy)]
pub struct TermRow {
    pub ends: [u32; 2],
    pub term: Term,
    pub row: Row,
    /// The speed from a unit impulse. Zero if the row is idle in this substep.
    pub response: f32,
    /// As the substep began, and after the move.
    pub values: [f32; 2],
    pub impulse: f32,
}

/// The same angle, within half a turn of zero.
pub fn wrapped(angle: f32) -> f32 {
    if angle.abs() < PI { angle } else { angle - TAU * libm::roundf(angle / TAU) }
}

impl TermRow {
    #[inline]
    pub fn speed(&self, bodies: &[End]) -> f32 {
        sum(self.row.speed(
            &bodies[self.ends[0] as usize].velocity,
            &bodies[self.ends[1] as usize].velocity,
        ))
    }

    /// Returns how much it changed the speed.
    #[inline]
    pub fn solve(
        &mut self,
        bodies: &mut [End],
        pass: Pass,
        softness: &Softness,
        substep: f32,
    ) -> f32 {
        if self.response == 0.0 {
            return 0.0;
        }
        let free = self.impulse * self.response - self.speed(bodies);
        let impulse = |aim: Aim, sign: f32| (free * sign - aim.bias) / (self.response + aim.give);
        let next = match self.term.law {
            Law::Motor { max_force, .. } => impulse(self.motor_aim(substep), 1.0)
                .clamp(-max_force * substep, max_force * substep),
            Law::Limit { lower, upper } => {
                let push = |gaps: [f32; 2], sign: f32| {
                    let push = impulse(self.limit_aim(gaps, pass, softness, substep), sign);
                    if push > 0.0 { push } else { 0.0 }
                };
                push(self.values.map(|value| value - lower), 1.0)
                    - push(self.values.map(|value| upper - value), -1.0)
            }
        };
        let change = next - std::mem::replace(&mut self.impulse, next);
        self.row.times(change).apply(bodies, self.ends);
        (change * self.response).abs()
    }

    /// Both passes solve the same spring, from where the substep began.
    #[inline]
    fn motor_aim(&self, substep: f32) -> Aim {
        let Term {
            stiffness,
            damping,
            law: Law::Motor { position, speed, by_mass, wraps, .. },
            ..
        } = self.term
        else {
            return Aim::default();
        };
        let error = self.values[0] - position;
        let aim = Aim::of_spring(
            stiffness,
            damping,
            if wraps { wrapped(error) } else { error },
            speed,
            substep,
        );
        Aim { give: if by_mass { aim.give * self.response } else { aim.give }, ..aim }
    }

    #[inline]
    fn limit_aim(
        &self,
        [before, after]: [f32; 2],
        pass: Pass,
        softness: &Softness,
        substep: f32,
    ) -> Aim {
        let Term { stiffness, damping, .. } = self.term;
        match pass {
            _ if stiffness > 0.0 => Aim::of_spring(
                stiffness,
                if before < 0.0 { damping } else { 0.0 },
                before,
                0.0,
                substep,
            ),
            Pass::Relax => Aim { bias: after.max(0.0) / substep, give: 0.0 },
            Pass::Push if before > 0.0 => Aim { bias: before / substep, give: 0.0 },
            Pass::Push => Aim {
                bias: (before * softness.rate).max(-MOST_CORRECTION),
                give: softness.give * self.response,
            },
        }
    }

    /// The most energy that it can have given in this substep.
    pub fn work(&self, bodies: &[End]) -> f32 {
        let is_active = self.term.stiffness > 0.0 || matches!(self.term.law, Law::Motor { .. });
        if is_active { (self.impulse * self.speed(bodies)).max(0.0) } else { 0.0 }
    }

    pub fn is_making_headway(&self, bodies: &[End], substep: f32) -> bool {
        let Law::Motor { speed: target, .. } = self.term.law else { return false };
        let (speed, wanted) = (self.speed(bodies), -self.motor_aim(substep).bias);
        let is_steered = self.term.stiffness > 0.0 || target == 0.0;
        let least = if is_steered { HEADWAY } else { (0.1 * target.abs()).min(1e-5) };
        self.response > 0.0 && speed * wanted > 0.0 && speed.abs().min(wanted.abs()) > least
    }
}
