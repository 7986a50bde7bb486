//! A joint's rows, alone and in threes.

use wide::f32x4;

use crate::dynamics::twist::{Twist, unpacked};
use crate::math::{Matrix, Vector};

/// Added to each diagonal, as a share of it, so that rows which repeat each other can be factored.
const PADDING: f32 = 1e-6;

/// A body, while its group works on it.
#[derive(Clone, Copy, Default)]
pub struct End {
    pub velocity: Twist,
    pub inverse_mass: f32x4,
}

#[derive(Clone, Copy, Default)]
pub struct Row {
    pub linear: f32x4,
    /// For each body, in its scaled terms.
    pub angular: [f32x4; 2],
    /// The torque about the second frame's origin, for reporting.
    pub torque: f32x4,
}

#[inline(always)]
pub fn sum(lanes: f32x4) -> f32 {
    let [x, y, z, _] = lanes.to_array();
    x + y + z
}

#[inline(always)]
pub fn sums([a, b, c]: [f32x4; 3]) -> Vector {
    let [x, y, z, _] = f32x4::transpose([a, b, c, f32x4::ZERO]);
    unpacked(x + y + z)
}

impl Row {
    /// To be summed.
    #[inline(always)]
    pub fn speed(&self, a: &Twist, b: &Twist) -> f32x4 {
        self.linear * (b.linear - a.linear) + self.angular[1] * b.angular
            - self.angular[0] * a.angular
    }

    /// The speed along this row from a unit impulse along the other, to be summed.
    #[inline(always)]
    pub fn coupling(&self, other: &Self, inverse_masses: f32x4) -> f32x4 {
        self.linear * other.linear * inverse_masses
            + self.angular[0] * other.angular[0]
            + self.angular[1] * other.angular[1]
    }

    #[inline(always)]
    pub fn times(&self, factor: f32) -> Self {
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
    pub fn apply(&self, bodies: &mut [End], [a, b]: [u32; 2]) {
        let first = &mut bodies[a as usize];
        first.velocity.linear -= self.linear * first.inverse_mass;
        first.velocity.angular -= self.angular[0];
        let second = &mut bodies[b as usize];
        second.velocity.linear += self.linear * second.inverse_mass;
        second.velocity.angular += self.angular[1];
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    Both,
    /// A rope, which only pulls.
    Taut,
    Slack,
}

/// Rows that it does not use are zero.
#[derive(Clone, Copy)]
pub struct Block {
    pub ends: [u32; 2],
    pub rows: [Row; 3],
    pub error: Vector,
    pub impulse: Vector,
    /// Of its own matrix, where that is needed.
    pub inverse: Matrix,
    /// How much each row gives in a direct solve.
    pub give: Vector,
    pub hold: Hold,
}

impl Block {
    #[inline(always)]
    pub fn speeds(&self, bodies: &[End]) -> Vector {
        let (a, b) =
            (&bodies[self.ends[0] as usize].velocity, &bodies[self.ends[1] as usize].velocity);
        sums([self.rows[0].speed(a, b), self.rows[1].speed(a, b), self.rows[2].speed(a, b)])
    }

    #[inline(always)]
    pub fn combined(&self, weights: Vector) -> Row {
        self.rows[0]
            .times(weights.x)
            .plus(&self.rows[1].times(weights.y))
            .plus(&self.rows[2].times(weights.z))
    }

    #[inline(always)]
    pub fn add_impulse(&mut self, bodies: &mut [End], change: Vector) {
        self.impulse += change;
        self.combined(change).apply(bodies, self.ends);
    }

    #[inline(always)]
    pub fn matrix(&self, inverse_masses: f32x4) -> Matrix {
        let couple = |a: usize, b: usize| self.rows[a].coupling(&self.rows[b], inverse_masses);
        let own = sums([couple(0, 0), couple(1, 1), couple(2, 2)]) * (1.0 + PADDING);
        let Vector { x: xy, y: xz, z: yz } = sums([couple(0, 1), couple(0, 2), couple(1, 2)]);
        Matrix::from_cols(
            Vector::new(own.x, xy, xz),
            Vector::new(xy, own.y, yz),
            Vector::new(xz, yz, own.z),
        )
    }

    /// Takes out of a row all that this block would undo, so that the two can be solved apart.
    /// Returns how much of the block's error that takes with it.
    #[inline(always)]
    pub fn clear_from(&self, row: &mut Row, inverse_masses: f32x4) -> f32 {
        let couple = |at: usize| self.rows[at].coupling(row, inverse_masses);
        let shares = self.inverse * sums([couple(0), couple(1), couple(2)]);
        *row = row.plus(&self.combined(-shares));
        shares.dot(self.error)
    }
}

/// Of a symmetric matrix, through its factors. A direction with no give gets no impulse.
#[inline(always)]
pub fn inverse(matrix: &Matrix) -> Matrix {
    let Matrix { x_axis: a, y_axis: b, z_axis: c } = *matrix;
    let pivot =
        |value: f32, whole: f32| if value > 1e-7 * whole.abs() + 1e-24 { 1.0 / value } else { 0.0 };
    let first = pivot(a.x, a.x);
    let (yx, zx) = (a.y * first, a.z * first);
    let second = pivot(b.y - yx * a.y, b.y);
    let rest = b.z - zx * a.y;
    let zy = rest * second;
    let third = pivot(c.z - zx * a.z - zy * rest, c.z);
    let far = yx * zy - zx;
    let (xz, yz) = (far * third, -zy * third);
    let xy = far * yz - yx * second;
    Matrix::from_cols(
        Vector::new(first + yx * yx * second + far * xz, xy, xz),
        Vector::new(xy, second - zy * yz, yz),
        Vector::new(xz, yz, third),
    )
}
