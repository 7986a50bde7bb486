//! A constraint as a stiff, heavily damped spring, which takes up an error without a jolt.

use std::f32::consts::TAU;

#[derive(Clone, Copy)]
pub struct Softness {
    /// The speed at which each metre of error is taken up, in 1/s.
    pub rate: f32,
    /// How much an impulse gives way, as a share of the inverse mass.
    pub give: f32,
    /// 1 / (1 + give).
    pub scale: f32,
}

impl Softness {
    fn new(hertz: f32, damping_ratio: f32, substep: f32) -> Self {
        let (frequency, turn) = (TAU * hertz, TAU * hertz * substep);
        let drag = 2.0 * damping_ratio + turn;
        Self {
            rate: frequency / drag,
            give: 1.0 / (turn * drag),
            scale: turn * drag / (1.0 + turn * drag),
        }
    }

    /// With less damping, a tall stack sways as it settles.
    pub fn of_contact(substep: f32) -> Self {
        Self::new(30.0, 20.0, substep)
    }

    /// Against what cannot be moved.
    pub fn of_wall(substep: f32) -> Self {
        Self::new(60.0, 5.0, substep)
    }

    /// A net gives at every joint, so each is a little stiffer.
    pub fn of_net(substep: f32) -> Self {
        Self::new(70.0, 2.0, substep)
    }

    pub fn of_joint(substep: f32) -> Self {
        Self::new(60.0, 2.0, substep)
    }
}
