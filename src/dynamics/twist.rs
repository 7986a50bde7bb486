//! A linear and an angular vector, each in a register.

use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use wide::f32x4;

use crate::math::Vector;

#[inline(always)]
pub fn packed(vector: Vector) -> f32x4 {
    f32x4::from([vector.x, vector.y, vector.z, 0.0])
}

#[inline(always)]
pub fn unpacked(lanes: f32x4) -> Vector {
    let [x, y, z, _] = lanes.to_array();
    Vector::new(x, y, z)
}

/// A velocity, or a change of pose. The angular part is scaled: see `Basis`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Twist {
    pub linear: f32x4,
    pub angular: f32x4,
}

impl Twist {
    #[inline(always)]
    pub fn new(linear: Vector, angular: Vector) -> Self {
        Self { linear: packed(linear), angular: packed(angular) }
    }
}

impl Add for Twist {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Sub for Twist {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Mul<f32> for Twist {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}
