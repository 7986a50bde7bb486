//! A 3×3 matrix in each lane.

use bytemuck::Zeroable;

use super::{Lanes, Vectors};

/// By columns.
#[derive(Clone, Copy, Zeroable)]
pub struct Matrices<F>(pub [Vectors<F>; 3]);

impl<F: Lanes> Matrices<F> {
    #[inline(always)]
    pub fn times(&self, vector: Vectors<F>) -> Vectors<F> {
        vector.combine(&self.0)
    }

    #[inline(always)]
    pub fn transposed_times(&self, vector: Vectors<F>) -> Vectors<F> {
        let [a, b, c] = &self.0;
        Vectors { x: a.dot(vector), y: b.dot(vector), z: c.dot(vector) }
    }

    #[inline(always)]
    pub fn product(&self, Self([a, b, c]): &Self) -> Self {
        Self([self.times(*a), self.times(*b), self.times(*c)])
    }

    #[inline(always)]
    pub fn transposed(&self) -> Self {
        let [a, b, c] = &self.0;
        Self([
            Vectors { x: a.x, y: b.x, z: c.x },
            Vectors { x: a.y, y: b.y, z: c.y },
            Vectors { x: a.z, y: b.z, z: c.z },
        ])
    }

    #[inline(always)]
    pub fn subtract(&mut self, other: &Self) {
        for at in 0..3 {
            self.0[at] -= other.0[at];
        }
    }

    /// What it makes of the moments that an arm gives a push along X, Y and Z.
    #[inline(always)]
    pub fn of_moments(&self, arm: Vectors<F>) -> Self {
        let [x, y, z] = self.0;
        Self([y * arm.z - z * arm.y, z * arm.x - x * arm.z, x * arm.y - y * arm.x])
    }

    /// From its diagonal, and its xy, xz and yz.
    #[inline(always)]
    pub fn symmetric(own: Vectors<F>, [xy, xz, yz]: [F; 3]) -> Self {
        Self([
            Vectors { x: own.x, y: xy, z: xz },
            Vectors { x: xy, y: own.y, z: yz },
            Vectors { x: xz, y: yz, z: own.z },
        ])
    }

    #[inline(always)]
    pub fn diagonal(&self) -> Vectors<F> {
        Vectors { x: self.0[0].x, y: self.0[1].y, z: self.0[2].z }
    }

    #[inline(always)]
    pub fn plus_diagonal(&self, added: Vectors<F>) -> Self {
        let [a, b, _] = self.0;
        Self::symmetric(self.diagonal() + added, [a.y, a.z, b.z])
    }

    /// Of a symmetric matrix, through its factors. A direction with no give gets no impulse.
    #[inline(always)]
    pub fn inverse(&self) -> Self {
        let [a, b, c] = self.0;
        let first = pivot(a.x, a.x);
        let (yx, zx) = (a.y * first, a.z * first);
        let second = pivot(b.y - yx * a.y, b.y);
        let rest = b.z - zx * a.y;
        let zy = rest * second;
        let third = pivot(c.z - zx * a.z - zy * rest, c.z);
        let far = yx * zy - zx;
        let (xz, yz) = (far * third, (zy * third).negated());
        let own = Vectors { x: first + yx * yx * second + far * xz, y: second - zy * yz, z: third };
        Self::symmetric(own, [far * yz - yx * second, xz, yz])
    }
}

/// The inverse of what is left of a diagonal, unless that is only its rounding.
#[inline(always)]
fn pivot<F: Lanes>(left: F, whole: F) -> F {
    left.above(whole.abs() * F::splat(1e-7) + F::splat(1e-24)) & (F::splat(1.0) / left)
}
