//! Eight lanes, for processors with AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

use bytemuck::{Zeroable, cast};

use super::{Lanes, MOST_LANES, Quad};
use crate::platform::with_avx2;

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
