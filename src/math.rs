//! The maths types of the core, and its only source of random numbers.

use serde::{Deserialize, Serialize};

pub use glam::{DVec3 as WorldVector, Mat3 as Matrix, Quat as Rotation, Vec3 as Vector};
pub use parry3d::bounding_volume::{Aabb, BoundingVolume};
pub use parry3d::math::Pose as Isometry;

/// A SplitMix64 generator: the same sequence from the same seed on every platform.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// Uniform in [0, 1).
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Uniform in 0..count.
    pub fn below(&mut self, count: u32) -> u32 {
        (((self.bits() >> 32) * u64::from(count)) >> 32) as u32
    }

    /// A unit vector, uniform over the sphere.
    pub fn direction(&mut self) -> Vector {
        loop {
            let point = Vector::new(self.unit(), self.unit(), self.unit()) * 2.0 - Vector::ONE;
            if (1e-4..=1.0).contains(&point.length_squared()) {
                return point.normalize();
            }
        }
    }
}

/// The places of a word's ones, lowest first.
#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
