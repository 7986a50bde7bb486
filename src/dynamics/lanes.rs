//! Four or eight floats at once. Each operation is one that IEEE 754 defines to the bit, so every
//! width and every processor gives the same result. That rules out fused multiply-adds, estimates,
//! and Arm's own minimum and maximum.
#![allow(unsafe_code)]

use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, Sub, SubAssign};

use bytemuck::{Zeroable, cast};
use wide::f32x4;

pub const MOST_LANES: usize = 8;

pub type Quad = [f32; 4];

/// A comparison gives a mask, whose lanes have all bits set or none.
pub trait Lanes:
    Copy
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
    fn mask(bits: u32) -> Self {
        let mut values = [0.0; MOST_LANES];
        for (lane, value) in values.iter_mut().enumerate() {
            *value = f32::from_bits((bits >> lane & 1).wrapping_neg());
        }
        Self::from_lanes(values)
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

#[cfg(target_arch = "x86_64")]
pub use avx2::Eight;

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::*;

    /// Only for use once `is_available` has said yes.
    #[derive(Clone, Copy, Zeroable)]
    #[repr(transparent)]
    pub struct Eight(__m256);

    macro_rules! avx {
        ($work:expr) => {
            // SAFETY: these lanes are chosen only where there is AVX2, and all that is read is a
            // whole `Quad`.
            unsafe { $work }
        };
    }

    macro_rules! operators {
        ($($name:ident $method:ident $instruction:ident;)*) => {
            $(impl $name for Eight {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    Self(avx!($instruction(self.0, other.0)))
                }
            })*
        };
    }

    operators! {
        Add add _mm256_add_ps;
        Sub sub _mm256_sub_ps;
        Mul mul _mm256_mul_ps;
        Div div _mm256_div_ps;
        BitAnd bitand _mm256_and_ps;
        BitOr bitor _mm256_or_ps;
    }

    impl Eight {
        pub fn is_available() -> bool {
            is_x86_feature_detected!("avx2")
        }

        /// Each half by itself.
        #[inline(always)]
        fn transpose([a, b, c, d]: [__m256; 4]) -> [Self; 4] {
            avx!({
                let (e, f) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
                let (g, h) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
                [
                    Self(_mm256_shuffle_ps::<0x44>(e, g)),
                    Self(_mm256_shuffle_ps::<0xee>(e, g)),
                    Self(_mm256_shuffle_ps::<0x44>(f, h)),
                    Self(_mm256_shuffle_ps::<0xee>(f, h)),
                ]
            })
        }
    }

    impl Lanes for Eight {
        const WIDTH: usize = 8;

        #[inline(always)]
        fn run<R>(work: impl FnOnce() -> R) -> R {
            #[target_feature(enable = "avx2")]
            fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            avx!(with_avx2(work))
        }

        #[inline(always)]
        fn splat(value: f32) -> Self {
            Self(avx!(_mm256_set1_ps(value)))
        }

        #[inline(always)]
        fn min(self, other: Self) -> Self {
            Self(avx!(_mm256_min_ps(self.0, other.0)))
        }

        #[inline(always)]
        fn max(self, other: Self) -> Self {
            Self(avx!(_mm256_max_ps(self.0, other.0)))
        }

        #[inline(always)]
        fn sqrt(self) -> Self {
            Self(avx!(_mm256_sqrt_ps(self.0)))
        }

        #[inline(always)]
        fn above(self, other: Self) -> Self {
            Self(avx!(_mm256_cmp_ps::<_CMP_GT_OQ>(self.0, other.0)))
        }

        #[inline(always)]
        fn unless(self, mask: Self) -> Self {
            Self(avx!(_mm256_andnot_ps(mask.0, self.0)))
        }

        #[inline(always)]
        fn select(self, set: Self, clear: Self) -> Self {
            Self(avx!(_mm256_blendv_ps(clear.0, set.0, self.0)))
        }

        #[inline(always)]
        fn bits(self) -> u32 {
            avx!(_mm256_movemask_ps(self.0)) as u32
        }

        #[inline(always)]
        fn from_lanes(values: [f32; MOST_LANES]) -> Self {
            Self(cast(values))
        }

        #[inline(always)]
        fn gather<'a>(row: impl Fn(usize) -> &'a Quad) -> [Self; 4] {
            Self::transpose(avx!([
                _mm256_loadu2_m128(row(4).as_ptr(), row(0).as_ptr()),
                _mm256_loadu2_m128(row(5).as_ptr(), row(1).as_ptr()),
                _mm256_loadu2_m128(row(6).as_ptr(), row(2).as_ptr()),
                _mm256_loadu2_m128(row(7).as_ptr(), row(3).as_ptr()),
            ]))
        }

        #[inline(always)]
        fn rows([a, b, c, d]: [Self; 4]) -> [Quad; MOST_LANES] {
            let [a, b, c, d] = Self::transpose([a.0, b.0, c.0, d.0]);
            cast(avx!([
                _mm256_castps256_ps128(a.0),
                _mm256_castps256_ps128(b.0),
                _mm256_castps256_ps128(c.0),
                _mm256_castps256_ps128(d.0),
                _mm256_extractf128_ps::<1>(a.0),
                _mm256_extractf128_ps::<1>(b.0),
                _mm256_extractf128_ps::<1>(c.0),
                _mm256_extractf128_ps::<1>(d.0),
            ]))
        }
    }
}

/// A vector in each lane.
#[derive(Clone, Copy, Zeroable)]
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
