//! Four or eight floats at once. Each operation is one that IEEE 754 defines to the bit, so every
//! width and every processor gives the same result. That rules out fused multiply-adds, estimates,
//! and Arm's own minimum and maximum.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod matrices;
mod rotations;
mod vectors;

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

use bytemuck::{Zeroable, cast};
use wide::f32x4;

#[cfg(target_arch = "x86_64")]
pub use self::avx2::Eight;
pub use self::matrices::Matrices;
pub use self::rotations::{Rotations, atan2, wrapped};
pub use self::vectors::Vectors;

pub const MOST_LANES: usize = 8;

pub type Quad = [f32; 4];

/// A comparison gives a mask, whose lanes have all bits set or none.
pub trait Lanes:
    'static
    + Copy
    + Send
    + Sync
    + Zeroable
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
{
    const WIDTH: usize;

    /// Compiles `work`, and all that is inlined into it, for these lanes.
    fn run<R>(work: impl FnOnce() -> R) -> R;
    fn splat(value: f32) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    fn above(self, other: Self) -> Self;
    /// Zero where the mask is set.
    fn unless(self, mask: Self) -> Self;
    fn select(self, set: Self, clear: Self) -> Self;
    /// A bit for each lane of a mask.
    fn bits(self) -> u32;
    fn from_lanes(values: [f32; MOST_LANES]) -> Self;
    /// Four columns, from a row for each lane.
    fn gather<'a>(row: impl Fn(usize) -> &'a Quad) -> [Self; 4];
    /// The reverse.
    fn rows(columns: [Self; 4]) -> [Quad; MOST_LANES];

    #[inline(always)]
    fn zero() -> Self {
        Self::zeroed()
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.unless(Self::splat(-0.0))
    }

    /// Zero for what has no inverse, such as the mass along a locked axis.
    #[inline(always)]
    fn inverse(self) -> Self {
        self.above(Self::splat(1e-24)) & (Self::splat(1.0) / self)
    }

    #[inline(always)]
    fn negated(self) -> Self {
        Self::zero() - self
    }

    /// Its size, with the sign of another.
    #[inline(always)]
    fn with_sign_of(self, other: Self) -> Self {
        self.abs() | (other & Self::splat(-0.0))
    }

    /// Within a distance of zero.
    #[inline(always)]
    fn within(self, most: Self) -> Self {
        self.max(most.negated()).min(most)
    }

    #[inline(always)]
    fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        let mut values = [0.0; MOST_LANES];
        values.iter_mut().take(Self::WIDTH).zip(0..).for_each(|(it, lane)| *it = value(lane));
        Self::from_lanes(values)
    }

    /// As `gather`, for rows that are not in memory.
    #[inline(always)]
    fn columns(row: impl Fn(usize) -> Quad) -> [Self; 4] {
        let mut rows = [[0.0; 4]; MOST_LANES];
        rows.iter_mut().take(Self::WIDTH).zip(0..).for_each(|(it, lane)| *it = row(lane));
        Self::gather(
            #[inline(always)]
            |lane| &rows[lane],
        )
    }

    #[inline(always)]
    fn mask(bits: u32) -> Self {
        // Each lane keeps its own bit, as part of the float 1.
        const ONE: u32 = 1f32.to_bits();
        let own = Self::from_fn(|lane| f32::from_bits(ONE | 1 << lane));
        (Self::splat(f32::from_bits(bits | ONE)) & own).above(Self::splat(1.0))
    }
}

impl Lanes for f32x4 {
    const WIDTH: usize = 4;

    #[inline(always)]
    fn run<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        match cfg!(target_arch = "x86_64") {
            true => self.fast_min(other),
            false => Lanes::select(self.simd_lt(other), self, other),
        }
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        match cfg!(target_arch = "x86_64") {
            true => self.fast_max(other),
            false => Lanes::select(self.simd_gt(other), self, other),
        }
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self::sqrt(self)
    }

    #[inline(always)]
    fn above(self, other: Self) -> Self {
        self.simd_gt(other)
    }

    #[inline(always)]
    fn unless(self, mask: Self) -> Self {
        self & !mask
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        (self & set) | (clear & !self)
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.to_bitmask()
    }

    #[inline(always)]
    fn from_lanes([a, b, c, d, ..]: [f32; MOST_LANES]) -> Self {
        Self::from([a, b, c, d])
    }

    #[inline(always)]
    fn gather<'a>(row: impl Fn(usize) -> &'a Quad) -> [Self; 4] {
        Self::transpose(cast([*row(0), *row(1), *row(2), *row(3)]))
    }

    #[inline(always)]
    fn rows(columns: [Self; 4]) -> [Quad; MOST_LANES] {
        cast([Self::transpose(columns), [Self::ZERO; 4]])
    }
}
