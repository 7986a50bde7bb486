//! A quaternion or an angle in each lane.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};

use bytemuck::Zeroable;

use super::{Lanes, Matrices, Vectors};
use crate::math::Rotation;

#[derive(Clone, Copy, Zeroable)]
pub struct Rotations<F> {
    pub part: Vectors<F>,
    pub w: F,
}

impl<F: Lanes> Rotations<F> {
    #[inline(always)]
    pub fn split(columns: [F; 4]) -> Self {
        let (part, w) = Vectors::split(columns);
        Self { part, w }
    }

    #[inline(always)]
    pub fn from_fn(rotation: impl Fn(usize) -> Rotation) -> Self {
        Self::split(F::columns(|lane| rotation(lane).to_array()))
    }

    #[inline(always)]
    pub fn turn(&self, vector: Vectors<F>) -> Vectors<F> {
        let twice = self.part.cross(vector) * F::splat(2.0);
        vector + twice * self.w + self.part.cross(twice)
    }

    /// The other first, and then this.
    #[inline(always)]
    pub fn times(&self, other: &Self) -> Self {
        Self {
            part: other.part * self.w + self.part * other.w + self.part.cross(other.part),
            w: self.w * other.w - self.part.dot(other.part),
        }
    }

    #[inline(always)]
    pub fn inverse(&self) -> Self {
        Self { part: Vectors::zero() - self.part, w: self.w }
    }

    /// The same rotation, by half a turn at most.
    #[inline(always)]
    pub fn shortest(&self) -> Self {
        let sign = F::zero().above(self.w).select(F::splat(-1.0), F::splat(1.0));
        Self { part: self.part * sign, w: self.w * sign }
    }

    #[inline(always)]
    pub fn axes(&self) -> Matrices<F> {
        let (Vectors { x, y, z }, twice, one) = (self.part, self.part + self.part, F::splat(1.0));
        let (squares, skew) = (self.part.times(twice), twice * self.w);
        let (xy, xz, yz) = (x * twice.y, z * twice.x, y * twice.z);
        Matrices([
            Vectors { x: one - (squares.y + squares.z), y: xy + skew.z, z: xz - skew.y },
            Vectors { x: xy - skew.z, y: one - (squares.x + squares.z), z: yz + skew.x },
            Vectors { x: xz + skew.y, y: yz - skew.x, z: one - (squares.x + squares.y) },
        ])
    }
}

/// Folds the angle to within 22.5° of an axis or a diagonal, where eight terms of its series serve.
#[inline(always)]
pub fn atan2<F: Lanes>(y: F, x: F) -> F {
    let (rise, run) = (y.abs().min(x.abs()), y.abs().max(x.abs()));
    let is_steep = rise.above(run * F::splat(SQRT_2 - 1.0));
    let slope = (rise - (run & is_steep)) / (run + (rise & is_steep)).max(F::splat(1e-37));
    let mut series = F::zero();
    for odd in [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = F::splat(1.0 / odd) - series * (slope * slope);
    }
    let angle = slope * series + (F::splat(FRAC_PI_4) & is_steep);
    let angle = y.abs().above(x.abs()).select(F::splat(FRAC_PI_2) - angle, angle);
    let angle = F::zero().above(x).select(F::splat(PI) - angle, angle);
    F::zero().above(y).select(angle.negated(), angle)
}

/// The same angle, within half a turn of zero.
#[inline(always)]
pub fn wrapped<F: Lanes>(angle: F) -> F {
    // A float of this size has no fraction, so adding it rounds.
    let whole = F::splat(1.5 * (1 << 23) as f32);
    angle - F::splat(TAU) * ((angle * F::splat(1.0 / TAU) + whole) - whole)
}
