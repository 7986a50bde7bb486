//! A vector in each lane.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use bytemuck::Zeroable;

use super::{Lanes, MOST_LANES};
use crate::math::Vector;

#[derive(Clone, Copy, Debug, Default, Zeroable)]
pub struct Vectors<F> {
    pub x: F,
    pub y: F,
    pub z: F,
}

impl<F: Lanes> Vectors<F> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self::zeroed()
    }

    /// Gathered columns, as a vector and the float after it.
    #[inline(always)]
    pub fn split([x, y, z, rest]: [F; 4]) -> (Self, F) {
        (Self { x, y, z }, rest)
    }

    #[inline(always)]
    pub fn splat(vector: Vector) -> Self {
        Self { x: F::splat(vector.x), y: F::splat(vector.y), z: F::splat(vector.z) }
    }

    #[inline(always)]
    pub fn from_fn(vector: impl Fn(usize) -> Vector) -> Self {
        Self::split(F::columns(|lane| vector(lane).extend(0.0).to_array())).0
    }

    /// Each lane's, with the sign of a zero cleared: that can depend on the other lanes.
    #[inline(always)]
    pub fn by_lane(self) -> [Vector; MOST_LANES] {
        F::rows((self + Self::zero()).and(F::zero())).map(|row| Vector::from_slice(&row))
    }

    #[inline(always)]
    pub fn part(&mut self, axis: usize) -> &mut F {
        match axis {
            0 => &mut self.x,
            1 => &mut self.y,
            _ => &mut self.z,
        }
    }

    /// Zero where the mask is clear.
    #[inline(always)]
    pub fn masked(self, mask: F) -> Self {
        Self { x: self.x & mask, y: self.y & mask, z: self.z & mask }
    }

    #[inline(always)]
    pub fn select(mask: F, set: Self, clear: Self) -> Self {
        Self {
            x: mask.select(set.x, clear.x),
            y: mask.select(set.y, clear.y),
            z: mask.select(set.z, clear.z),
        }
    }

    /// Of each part.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        let one = F::splat(1.0);
        Self { x: one / self.x, y: one / self.y, z: one / self.z }
    }

    #[inline(always)]
    pub fn length(self) -> F {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn and(self, rest: F) -> [F; 4] {
        [self.x, self.y, self.z, rest]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// The sum of three vectors, with its own parts as their weights.
    #[inline(always)]
    pub fn combine(self, columns: &[Self; 3]) -> Self {
        columns[0] * self.x + columns[1] * self.y + columns[2] * self.z
    }

    /// Axis by axis.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z }
    }
}

impl<F: Lanes> Add for Vectors<F> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<F: Lanes> Sub for Vectors<F> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<F: Lanes> Mul<F> for Vectors<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: F) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

impl<F: Lanes> AddAssign for Vectors<F> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<F: Lanes> SubAssign for Vectors<F> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
