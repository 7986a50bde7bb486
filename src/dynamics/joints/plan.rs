//! A joint's settings, boiled down to what the solver must do.

use std::f32::consts::PI;

use serde::{Deserialize, Serialize};

use crate::math::{Rotation, Vector};
use crate::types::*;

/// Keeps the sums of a spring finite.
const STIFFEST: f32 = 1e20;
/// After a joint's own axes come the three of its drive.
pub(super) const FIRST_DRIVE_AXIS: JointAxis = JOINT_AXIS_COUNT;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct JointPlan {
    /// A bit for each move, and for each turn, that stays at zero.
    pub(super) locked_moves: u8,
    pub(super) locked_turns: u8,
    /// A distance that it keeps, or if it is a rope does not pass.
    pub(super) rod: Option<f32>,
    pub(super) is_rope: bool,
    pub(super) drive_target: Rotation,
    pub(super) terms: Vec<Term>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Term {
    pub axis: JointAxis,
    pub stiffness: f32,
    pub damping: f32,
    pub law: Law<f32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Law<T> {
    /// Hard, unless it has a stiffness.
    Limit { lower: T, upper: T },
    Motor {
        position: T,
        speed: T,
        max_force: T,
        /// Whether the stiffness and damping are for each kilogram.
        by_mass: bool,
        /// Whether it takes the shortest way round.
        wraps: bool,
    },
}

impl JointPlan {
    pub fn new(axes: &[JointAxisDef], drive: &JointDrive) -> Self {
        let mut plan = Self { drive_target: drive.target.into(), ..Self::default() };
        let JointDrive { motor_mode, stiffness, damping, max_torque: max_force, .. } = *drive;
        let drive =
            JointAxisDef { motor_mode, stiffness, damping, max_force, ..JointAxisDef::default() };
        // Limits come last, so that they win.
        for (axis, def) in (0..).zip(axes.iter().chain([&drive; 3])) {
            if def.has_motor() && def.freedom != FREEDOM_LOCKED {
                plan.add_motor(axis, def);
            }
        }
        for (axis, def) in (0..).zip(axes) {
            match (def.freedom, axis) {
                (FREEDOM_LOCKED, ..JOINT_AXIS_TURN_X) => plan.locked_moves |= 1 << axis,
                (FREEDOM_LOCKED, _) => plan.locked_turns |= 1 << (axis - JOINT_AXIS_TURN_X),
                (FREEDOM_LIMITED, _) => plan.add_limit(axis, def),
                _ => {}
            }
        }
        plan
    }

    fn add_motor(&mut self, axis: JointAxis, def: &JointAxisDef) {
        let law = Law::Motor {
            position: def.target_position,
            speed: def.target_velocity,
            max_force: if def.max_force > 0.0 { def.max_force } else { f32::MAX },
            by_mass: def.motor_mode == MOTOR_MODE_ACCELERATION,
            wraps: is_turn(axis) && def.freedom == FREEDOM_FREE,
        };
        self.add(axis, def.stiffness, def.damping, law);
    }

    fn add_limit(&mut self, axis: JointAxis, def: &JointAxisDef) {
        let (mut lower, mut upper, is_hard) = (def.lower, def.upper, def.limit_stiffness == 0.0);
        if axis == JOINT_AXIS_DISTANCE && is_hard && lower == upper {
            // No distance has no direction, but is the same as no move.
            match lower {
                0.0 => self.locked_moves = 7,
                _ => self.rod = Some(lower),
            }
            return;
        }
        if axis == JOINT_AXIS_DISTANCE && is_hard {
            (self.rod, self.is_rope, upper) = (Some(upper), true, f32::MAX);
            if lower == 0.0 {
                return;
            }
        }
        // These measures cannot go below zero, nor these angles above half a turn.
        if axis >= JOINT_AXIS_SWING && lower == 0.0 {
            lower = f32::MIN;
        }
        if matches!(axis, JOINT_AXIS_SWING | JOINT_AXIS_ANGLE) && upper >= PI {
            upper = f32::MAX;
        }
        self.add(axis, def.limit_stiffness, def.limit_damping, Law::Limit { lower, upper });
    }

    fn add(&mut self, axis: JointAxis, stiffness: f32, damping: f32, law: Law<f32>) {
        self.terms.push(Term {
            axis,
            stiffness: stiffness.min(STIFFEST),
            damping: damping.min(STIFFEST),
            law,
        });
    }

    /// Whether the forces that one plan found can start the other.
    pub fn has_rows_of(&self, other: &Self) -> bool {
        let locks = |plan: &Self| (plan.locked_moves, plan.locked_turns, plan.rod.is_some());
        let kind = |term: &Term| (term.axis, matches!(term.law, Law::Limit { .. }));
        locks(self) == locks(other) && self.terms.iter().map(kind).eq(other.terms.iter().map(kind))
    }

    /// Numbers that are the same for two plans if only their sizes and strengths differ.
    pub(super) fn kinds(&self) -> impl Iterator<Item = u32> {
        let rod = u8::from(self.rod.is_some()) + 2 * u8::from(self.is_rope);
        let own = [self.locked_moves, self.locked_turns, rod, self.terms.len() as u8];
        let terms = self.terms.iter().map(|term| {
            let law = match term.law {
                Law::Limit { .. } => 0,
                Law::Motor { by_mass, wraps, .. } => 1 + u32::from(by_mass) + 2 * u32::from(wraps),
            };
            term.axis << 4 | law << 1 | u32::from(term.stiffness > 0.0)
        });
        std::iter::once(u32::from_le_bytes(own)).chain(terms)
    }

    pub(super) fn has_drive(&self) -> bool {
        self.terms.iter().any(|term| term.axis >= FIRST_DRIVE_AXIS)
    }

    /// Where the count of each turn starts: at zero, or at the middle of limits that leave zero out.
    pub(super) fn middle_turns(&self) -> Vector {
        let mut turns = Vector::ZERO;
        for term in self.terms.iter().filter(|term| is_turn(term.axis)) {
            if let Law::Limit { lower, upper } = term.law {
                // With more than a whole turn between them, the middle may be nearer to another lap.
                let half = ((upper - lower) / 2.0).min(3.0);
                turns[(term.axis - JOINT_AXIS_TURN_X) as usize] =
                    0f32.max(lower + half).min(upper - half);
            }
        }
        turns
    }

    pub fn is_plain_ball(&self) -> bool {
        (self.locked_moves, self.locked_turns) == (7, 0)
            && self.rod.is_none()
            && self.terms.is_empty()
    }

    /// The blocks that it has, by their places in `JointMemory`: turns, moves and the rod.
    pub(super) fn blocks(&self) -> impl Iterator<Item = usize> + use<> {
        let has = [self.locked_turns != 0, self.locked_moves != 0, self.rod.is_some()];
        (0..3).filter(move |&kind| has[kind])
    }
}

pub(super) fn is_turn(axis: JointAxis) -> bool {
    (JOINT_AXIS_TURN_X..=JOINT_AXIS_TURN_Z).contains(&axis)
}
