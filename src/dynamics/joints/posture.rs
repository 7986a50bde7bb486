//! From where a joint stands to the directions of its rows.

use wide::f32x4;

use super::block::{Block, Row};
use super::measure::Stance;
use super::plan::{FIRST_DRIVE_AXIS, JointPlan, Law, is_turn};
use crate::dynamics::states::Inertia;
use crate::dynamics::twist::packed;
use crate::math::{Matrix, Vector};
use crate::types::*;

/// Where a joint is now, in world axes.
pub struct Posture<'a> {
    pub inertias: [&'a Inertia; 2],
    /// From each body's centre to its frame.
    pub arms: [Vector; 2],
    /// From the first frame to the second.
    pub offset: Vector,
}

impl Posture<'_> {
    /// Along an axis of the first frame, which turns with the first body.
    #[inline(always)]
    pub fn along(&self, direction: Vector) -> Row {
        self.between([self.arms[0] + self.offset, self.arms[1]], direction)
    }

    #[inline(always)]
    fn between(&self, arms: [Vector; 2], direction: Vector) -> Row {
        let angular = [
            self.inertias[0].row_of(arms[0].cross(direction)),
            self.inertias[1].row_of(arms[1].cross(direction)),
        ];
        Row { linear: packed(direction), angular, torque: f32x4::ZERO }
    }

    #[inline(always)]
    pub fn about(&self, axis: Vector) -> Row {
        let angular = [self.inertias[0].row_of(axis), self.inertias[1].row_of(axis)];
        Row { linear: f32x4::ZERO, angular, torque: packed(axis) }
    }

    /// `axes` are the first frame's.
    #[inline(always)]
    pub fn fill(
        &self,
        block: &mut Block,
        kind: usize,
        plan: &JointPlan,
        axes: &Matrix,
        stance: &Stance,
    ) {
        if kind == 1 && plan.locked_moves == 7 {
            let row = |axis: Vector| self.between(self.arms, axis);
            (block.rows, block.error) =
                ([row(Vector::X), row(Vector::Y), row(Vector::Z)], self.offset);
            return;
        }
        (block.rows, block.error) = ([Row::default(); 3], Vector::ZERO);
        if let Some(length) = plan.rod.filter(|_| kind == 2) {
            let (distance, direction) = stance.measure(JOINT_AXIS_DISTANCE);
            (block.rows[0], block.error.x) = (self.along(*axes * direction), distance - length);
            return;
        }
        let (locked, part) = ([plan.locked_turns, plan.locked_moves][kind], stance.turn.xyz());
        for (at, unit) in
            Vector::AXES.into_iter().enumerate().filter(|(at, _)| locked >> at & 1 == 1)
        {
            (block.rows[at], block.error[at]) = match kind {
                0 => {
                    (self.about(*axes * (unit * stance.turn.w + part.cross(unit))), 2.0 * part[at])
                }
                _ => (self.along(axes.col(at)), stance.offset[at]),
            };
        }
    }
}

/// Where the count of each turn starts: at zero, or at the middle of limits that leave zero out.
pub fn middle_turns(plan: &JointPlan) -> Vector {
    let mut turns = Vector::ZERO;
    for term in plan.terms.iter().filter(|term| is_turn(term.axis)) {
        if let Law::Limit { lower, upper } = term.law {
            // With more than a whole turn between them, the middle may be nearer to another lap.
            let half = ((upper - lower) / 2.0).min(3.0);
            turns[(term.axis - JOINT_AXIS_TURN_X) as usize] =
                0f32.max(lower + half).min(upper - half);
        }
    }
    turns
}

/// How far the second frame is turned from the drive's target, and the axes of that target.
#[inline]
pub fn drive_of(plan: &JointPlan, axes: &Matrix, stance: &Stance) -> (Vector, Matrix) {
    if plan.terms.iter().all(|term| term.axis < FIRST_DRIVE_AXIS) {
        return (Vector::ZERO, Matrix::ZERO);
    }
    let error = plan.drive_target.conjugate() * stance.turn;
    let error = if error.w < 0.0 { -error } else { error };
    (error.to_scaled_axis(), *axes * Matrix::from_quat(plan.drive_target))
}
