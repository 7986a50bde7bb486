//! From where a joint stands to the directions of its rows.

use bytemuck::Zeroable;

use super::block::{Block, Row};
use super::measure::{Stance, length_and_direction};
use super::plan::JointPlan;
use crate::lanes::{Lanes, Matrices, Rotations, Vectors, atan2};
use crate::math::Vector;
use crate::types::JOINT_AXIS_DISTANCE;

/// Where a joint is now, in world axes.
pub struct Posture<'a, F> {
    /// Each body's `Basis::inverse`.
    pub bases: [&'a Matrices<F>; 2],
    /// From each body's centre to its frame.
    pub arms: [Vectors<F>; 2],
    /// From the first frame to the second.
    pub offset: Vectors<F>,
    /// Of the first frame.
    pub axes: Matrices<F>,
    pub stance: Stance<F>,
}

impl<F: Lanes> Posture<'_, F> {
    /// Along an axis of the first frame, which turns with the first body.
    #[inline(always)]
    pub fn along(&self, direction: Vectors<F>) -> Row<F> {
        let angular = [
            self.bases[0].times((self.arms[0] + self.offset).cross(direction)),
            self.bases[1].times(self.arms[1].cross(direction)),
        ];
        Row { linear: direction, angular, torque: Vectors::zero() }
    }

    #[inline(always)]
    pub fn about(&self, axis: Vectors<F>) -> Row<F> {
        let angular = [self.bases[0].times(axis), self.bases[1].times(axis)];
        Row { linear: Vectors::zero(), angular, torque: axis }
    }

    /// `kind` is the block's place in `JointMemory`, and `rod` each lane's length.
    #[inline(always)]
    pub fn fill(&self, block: &mut Block<F>, kind: usize, plan: &JointPlan, rod: F) {
        if kind == 1 && plan.locked_moves == 7 {
            let first = self.bases[0].of_moments(self.arms[0]).0;
            let second = self.bases[1].of_moments(self.arms[1]).0;
            for (at, row) in block.rows.iter_mut().enumerate() {
                let (linear, angular) = (Vectors::splat(Vector::AXES[at]), [first[at], second[at]]);
                *row = Row { linear, angular, torque: Vectors::zero() };
            }
            block.error = self.offset;
            return;
        }
        (block.rows, block.error) = (Zeroable::zeroed(), Vectors::zero());
        if kind == 2 {
            let (distance, direction) = self.stance.measure(JOINT_AXIS_DISTANCE);
            (block.rows[0], block.error.x) =
                (self.along(self.axes.times(direction)), distance - rod);
            return;
        }
        let Stance { mut offset, turn: Rotations { mut part, w } } = self.stance;
        for at in 0..3 {
            if kind == 0 && plan.locked_turns >> at & 1 == 1 {
                let unit = Vectors::splat(Vector::AXES[at]);
                block.rows[at] = self.about(self.axes.times(unit * w + part.cross(unit)));
                *block.error.part(at) = *part.part(at) * F::splat(2.0);
            } else if kind == 1 && plan.locked_moves >> at & 1 == 1 {
                block.rows[at] = self.along(self.axes.0[at]);
                *block.error.part(at) = *offset.part(at);
            }
        }
    }

    /// How far the second frame is turned from a drive's target, and the axes of that target.
    #[inline(always)]
    pub fn drive(&self, target: &Rotations<F>) -> (Vectors<F>, Matrices<F>) {
        let error = target.inverse().times(&self.stance.turn).shortest();
        let (sine, about) = length_and_direction(error.part);
        (about * (F::splat(2.0) * atan2(sine, error.w)), self.axes.product(&target.axes()))
    }
}
