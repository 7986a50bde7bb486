//! An axis-aligned box in SIMD registers.

use wide::f32x4;

use crate::math::{Aabb, Vector};

/// The fourth lane is unused.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: f32x4,
    pub max: f32x4,
}

#[inline(always)]
pub fn lanes(vector: Vector) -> f32x4 {
    f32x4::from_array([vector.x, vector.y, vector.z, 0.0])
}

/// Each of x, y and z in all four lanes.
#[inline(always)]
pub fn by_axis(lanes: f32x4) -> [f32x4; 3] {
    let [x, y, z, _] = lanes.to_array();
    [f32x4::splat(x), f32x4::splat(y), f32x4::splat(z)]
}

#[inline(always)]
fn vector(lanes: f32x4) -> Vector {
    let [x, y, z, _] = lanes.to_array();
    Vector::new(x, y, z)
}

impl Bounds {
    pub const EMPTY: Self = Self { min: f32x4::splat(f32::MAX), max: f32x4::splat(f32::MIN) };

    #[inline(always)]
    pub fn around(centre: Vector, half: Vector) -> Self {
        Self { min: lanes(centre) - lanes(half), max: lanes(centre) + lanes(half) }
    }

    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.fast_min(other.min), max: self.max.fast_max(other.max) }
    }

    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        (self.min.simd_le(other.min) & other.max.simd_le(self.max)).to_bitmask() & 7 == 7
    }

    #[inline(always)]
    pub fn touches(&self, other: &Self) -> bool {
        (self.min.simd_le(other.max) & other.min.simd_le(self.max)).to_bitmask() & 7 == 7
    }

    /// Half the surface area, which is how likely a ray is to meet the box.
    #[inline(always)]
    pub fn area(&self) -> f32 {
        let [x, y, z, _] = (self.max - self.min).to_array();
        x * y + y * z + z * x
    }

    #[inline(always)]
    pub fn centre(&self) -> f32x4 {
        (self.min + self.max) * 0.5
    }

    /// Grown by `margin`, and by more than rounding can move a point of this size.
    #[inline(always)]
    pub fn padded(&self, margin: f32) -> Self {
        let pad = vector(self.min.abs().fast_max(self.max.abs())).max_element() * 1e-6 + margin;
        Self { min: self.min - pad, max: self.max + pad }
    }
}

impl From<&Aabb> for Bounds {
    #[inline(always)]
    fn from(aabb: &Aabb) -> Self {
        Self { min: lanes(aabb.mins), max: lanes(aabb.maxs) }
    }
}

impl From<Bounds> for Aabb {
    #[inline(always)]
    fn from(bounds: Bounds) -> Self {
        Self::new(vector(bounds.min), vector(bounds.max))
    }
}
