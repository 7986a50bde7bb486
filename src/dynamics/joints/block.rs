//! A joint's rows, alone and in threes.

use bytemuck::Zeroable;

use super::term::MOST_CORRECTION;
use crate::dynamics::rows::Pass;
use crate::dynamics::softness::Softness;
use crate::dynamics::states::Twists;
use crate::lanes::{Lanes, Matrices, Vectors};
use crate::math::Vector;

/// Added to each diagonal, as a share of it, so that rows which repeat each other can be factored.
const PADDING: f32 = 1e-6;
/// The give of a slack rope.
const SLACK: f32 = 1e30;

/// A body, while its group works on it.
#[derive(Clone, Copy, Zeroable)]
pub struct End<F> {
    pub velocity: Twists<F>,
    pub inverse_mass: Vectors<F>,
}

#[derive(Clone, Copy, Zeroable)]
pub struct Row<F> {
    pub linear: Vectors<F>,
    /// For each body, in its scaled terms.
    pub angular: [Vectors<F>; 2],
    /// The torque about the second frame's origin, for reporting.
    pub torque: Vectors<F>,
}

impl<F: Lanes> Row<F> {
    #[inline(always)]
    pub fn speed(&self, bodies: &[End<F>], [a, b]: [usize; 2]) -> F {
        let (a, b) = (&bodies[a].velocity, &bodies[b].velocity);
        self.linear.dot(b.linear - a.linear) + self.angular[1].dot(b.angular)
            - self.angular[0].dot(a.angular)
    }

    /// The speed along this row from a unit impulse along the other.
    #[inline(always)]
    pub fn coupling(&self, other: &Self, inverse_masses: Vectors<F>) -> F {
        self.linear.dot(other.linear.times(inverse_masses))
            + self.angular[0].dot(other.angular[0])
            + self.angular[1].dot(other.angular[1])
    }

    #[inline(always)]
    pub fn times(&self, factor: F) -> Self {
        let angular = [self.angular[0] * factor, self.angular[1] * factor];
        Self { linear: self.linear * factor, angular, torque: self.torque * factor }
    }

    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        let angular = [self.angular[0] + other.angular[0], self.angular[1] + other.angular[1]];
        Self { linear: self.linear + other.linear, angular, torque: self.torque + other.torque }
    }

    /// Applies it as an impulse.
    #[inline(always)]
    pub fn apply(&self, bodies: &mut [End<F>], [a, b]: [usize; 2]) {
        let first = &mut bodies[a];
        first.velocity.linear -= self.linear.times(first.inverse_mass);
        first.velocity.angular -= self.angular[0];
        let second = &mut bodies[b];
        second.velocity.linear += self.linear.times(second.inverse_mass);
        second.velocity.angular += self.angular[1];
    }
}

/// Rows that it does not use are zero.
#[derive(Clone, Copy, Zeroable)]
pub struct Block<F> {
    pub ends: [usize; 2],
    /// Whether it only pulls.
    pub is_rope: bool,
    pub is_slack: F,
    pub rows: [Row<F>; 3],
    pub error: Vectors<F>,
    pub impulse: Vectors<F>,
    /// Of its own matrix, where that is needed.
    pub inverse: Matrices<F>,
    /// How much each row gives in a direct solve, and how much it would if floats were exact.
    pub give: Vectors<F>,
    pub exact_give: F,
}

impl<F: Lanes> Block<F> {
    #[inline(always)]
    pub fn speeds(&self, bodies: &[End<F>]) -> Vectors<F> {
        let ([x, y, z], ends) = (&self.rows, self.ends);
        Vectors { x: x.speed(bodies, ends), y: y.speed(bodies, ends), z: z.speed(bodies, ends) }
    }

    /// How much faster its ends part than they should.
    #[inline(always)]
    pub fn excess(
        &self,
        bodies: &[End<F>],
        pass: Pass,
        softness: &Softness,
        substep: f32,
    ) -> Vectors<F> {
        let mut bias = Vectors::zero();
        if pass == Pass::Push {
            bias = self.error * F::splat(softness.rate);
            for axis in 0..3 {
                *bias.part(axis) = bias.part(axis).within(F::splat(MOST_CORRECTION));
            }
        }
        if self.is_rope {
            let closing = self.error * F::splat(1.0 / substep);
            bias = Vectors::select(F::zero().above(self.error.x), closing, bias);
        }
        self.speeds(bodies) + bias
    }

    #[inline(always)]
    pub fn combined(&self, weights: Vectors<F>) -> Row<F> {
        let [x, y, z] = &self.rows;
        x.times(weights.x).plus(&y.times(weights.y)).plus(&z.times(weights.z))
    }

    #[inline(always)]
    pub fn add_impulse(&mut self, bodies: &mut [End<F>], change: Vectors<F>) {
        self.impulse += change;
        self.combined(change).apply(bodies, self.ends);
    }

    #[inline(always)]
    pub fn matrix(&self, both: Vectors<F>) -> Matrices<F> {
        let [x, y, z] = &self.rows;
        let own =
            Vectors { x: x.coupling(x, both), y: y.coupling(y, both), z: z.coupling(z, both) };
        let mixed = [x.coupling(y, both), x.coupling(z, both), y.coupling(z, both)];
        Matrices::symmetric(own * F::splat(1.0 + PADDING), mixed)
    }

    /// As the direct solve has it.
    #[inline(always)]
    pub fn softened(&self, matrix: &Matrices<F>) -> Matrices<F> {
        let slack = Vectors::splat(Vector::splat(SLACK));
        matrix.plus_diagonal(Vectors::select(self.is_slack, slack, self.give))
    }

    /// Takes out of a row all that this block would undo, so that the two can be solved apart.
    /// Returns how much of the block's error that takes with it.
    #[inline(always)]
    pub fn clear_from(&self, row: &mut Row<F>, both: Vectors<F>) -> F {
        let [x, y, z] = &self.rows;
        let couplings = Vectors {
            x: x.coupling(row, both),
            y: y.coupling(row, both),
            z: z.coupling(row, both),
        };
        let shares = self.inverse.times(couplings);
        *row = row.plus(&self.combined(Vectors::zero() - shares));
        shares.dot(self.error)
    }
}
