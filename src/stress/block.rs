//! Six-vectors and 6×6 matrices.
//!
//! Every motion (translation, rotation) and wrench (force, moment) is taken about one origin. Two
//! nodes that move as one body then have the same motion, and a spring's wrench is its stiffness
//! times the difference of its ends.

use std::array::from_fn;
use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use wide::f64x2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(align(16))]
pub struct Six(pub [f64; 6]);

impl Six {
    pub const ZERO: Self = Self([0.0; 6]);

    #[inline]
    pub fn new(linear: DVec3, angular: DVec3) -> Self {
        Self([linear.x, linear.y, linear.z, angular.x, angular.y, angular.z])
    }

    /// The wrench of a force through `point`.
    #[inline]
    pub fn force_at(point: DVec3, force: DVec3) -> Self {
        Self::new(force, point.cross(force))
    }

    #[inline]
    pub fn linear(&self) -> DVec3 {
        DVec3::from_slice(&self.0)
    }

    #[inline]
    pub fn angular(&self) -> DVec3 {
        DVec3::from_slice(&self.0[3..])
    }

    /// How far this motion carries `point`.
    #[inline]
    pub fn at(&self, point: DVec3) -> DVec3 {
        self.linear() + self.angular().cross(point)
    }

    #[inline]
    pub fn dot(&self, other: &Self) -> f64 {
        let (a, b) = (&self.0, &other.0);
        (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5])
    }
}

impl Add for Six {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self([a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4], a[5] + b[5]])
    }
}

impl Sub for Six {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self([a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3], a[4] - b[4], a[5] - b[5]])
    }
}

impl Mul<f64> for Six {
    type Output = Self;

    #[inline]
    fn mul(self, k: f64) -> Self {
        let a = self.0;
        Self([a[0] * k, a[1] * k, a[2] * k, a[3] * k, a[4] * k, a[5] * k])
    }
}

impl AddAssign for Six {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Six {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

pub fn dot(a: &[Six], b: &[Six]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.dot(b)).sum()
}

/// `sum += terms × factor`.
pub fn add_scaled(sum: &mut [Six], terms: &[Six], factor: f64) {
    for (sum, term) in sum.iter_mut().zip(terms) {
        *sum += *term * factor;
    }
}

/// A matrix, by columns.
#[derive(Clone, Copy, Debug)]
pub struct Block(pub [Six; 6]);

impl Block {
    pub const ZERO: Self = Self([Six::ZERO; 6]);

    #[inline(always)]
    pub fn times(&self, vector: &Six) -> Six {
        let (c, v) = (&self.0, &vector.0);
        (c[0] * v[0] + c[1] * v[1]) + (c[2] * v[2] + c[3] * v[3]) + (c[4] * v[4] + c[5] * v[5])
    }

    #[inline(always)]
    pub fn transposed_times(&self, v: &Six) -> Six {
        let c = &self.0;
        Six([c[0].dot(v), c[1].dot(v), c[2].dot(v), c[3].dot(v), c[4].dot(v), c[5].dot(v)])
    }

    pub fn transposed(&self) -> Self {
        Self(from_fn(|column| Six(from_fn(|row| self.0[row].0[column]))))
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        for (sum, column) in self.0.iter_mut().zip(&other.0) {
            *sum += *column;
        }
    }

    /// `self += left × right`.
    #[inline]
    pub fn add_product(&mut self, left: &Self, right: &Self) {
        for (sum, column) in self.0.iter_mut().zip(&right.0) {
            *sum += left.times(column);
        }
    }

    /// The inverse of a symmetric positive matrix. A pivot lost to rounding is kept positive.
    pub fn inverse(&self) -> Self {
        let mut inverse = *self;
        inverse.sweep::<0>(self);
        inverse.sweep::<1>(self);
        inverse.sweep::<2>(self);
        inverse.sweep::<3>(self);
        inverse.sweep::<4>(self);
        inverse.sweep::<5>(self);
        inverse
    }

    /// One Gauss-Jordan step. A constant `K` lets the columns stay in vector registers.
    #[inline(always)]
    fn sweep<const K: usize>(&mut self, original: &Self) {
        let least = (original.0[K].0[K].abs() * 1e-14).max(1e-150);
        let mut pivot = self.0[K];
        let scale = 1.0 / std::mem::replace(&mut pivot.0[K], 1.0).max(least);
        pivot = pivot * scale;
        for column in &mut self.0 {
            let mut rest = *column;
            let factor = std::mem::take(&mut rest.0[K]);
            *column = rest - pivot * factor;
        }
        self.0[K] = pivot;
    }
}

/// A symmetric matrix in two thirds of the memory: of each column, the pairs of rows down to the
/// diagonal. The solver's time goes on fetching these.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Symmetric([f64; 24]);

impl Symmetric {
    pub const ZERO: Self = Self([0.0; 24]);

    #[inline(always)]
    pub fn of(Block([Six(a), Six(b), Six(c), Six(d), Six(e), Six(f)]): &Block) -> Self {
        Self([
            a[0], a[1], b[0], b[1], c[0], c[1], c[2], c[3], d[0], d[1], d[2], d[3], e[0], e[1],
            e[2], e[3], e[4], e[5], f[0], f[1], f[2], f[3], f[4], f[5],
        ])
    }

    #[inline(always)]
    pub fn block(&self) -> Block {
        let m = &self.0;
        Block([
            Six([m[0], m[1], m[4], m[8], m[12], m[18]]),
            Six([m[2], m[3], m[5], m[9], m[13], m[19]]),
            Six([m[4], m[5], m[6], m[7], m[14], m[20]]),
            Six([m[8], m[9], m[10], m[11], m[15], m[21]]),
            Six([m[12], m[13], m[14], m[15], m[16], m[17]]),
            Six([m[18], m[19], m[20], m[21], m[22], m[23]]),
        ])
    }

    #[inline(always)]
    pub fn times(&self, vector: &Six) -> Six {
        // The pairs below the diagonal are those above it, read across.
        let m: &[f64x2; 12] = bytemuck::cast_ref(self);
        let [top, middle, _]: [f64x2; 3] = bytemuck::cast(vector.0);
        let [a, b, c, d, e, f] = vector.0;
        let across = |left: f64x2, right: f64x2| {
            let ([p, q], [r, s]) = (left.to_array(), right.to_array());
            f64x2::from([p, r]) + f64x2::from([q, s])
        };
        Six(bytemuck::cast([
            (m[0] * a + m[1] * b) + (m[2] * c + m[4] * d) + (m[6] * e + m[9] * f),
            across(m[2] * top, m[4] * top) + (m[3] * c + m[5] * d) + (m[7] * e + m[10] * f),
            across(m[6] * top + m[7] * middle, m[9] * top + m[10] * middle)
                + (m[8] * e + m[11] * f),
        ]))
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, term)| *sum += term);
    }

    /// Adds a spring that resists only the motion which `wrench` does work on.
    #[inline(always)]
    pub fn add_spring(&mut self, wrench: &Six, stiffness: f64) {
        let (w, Six([a, b, c, d, e, f])) = (*wrench, *wrench * stiffness);
        self.add(&Self::of(&Block([w * a, w * b, w * c, w * d, w * e, w * f])));
    }

    /// The resistance to translation, which is the same about any origin.
    pub fn strength(&self) -> f64 {
        self.0[0] + self.0[3] + self.0[6]
    }
}
