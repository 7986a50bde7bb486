//! An axis-aligned box in SIMD registers.

use bytemuck::{Pod, Zeroable};
use wide::{f32x4, i32x4};

use crate::math::{Aabb, Vector};

/// The fourth lane is unused.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: f32x4,
    pub max: f32x4,
}

/// Four boxes side by side: the low x, y and z of each, then the high ones.
pub type Sides = [f32x4; 6];

/// A side of a packed box is a whole number of steps from a corner, up to this many.
pub const STEPS: i32 = 1023;

/// Four boxes in half the room.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PackedSides {
    /// The lowest x, y and z of all, and then the length of a step.
    pub grid: f32x4,
    /// Each one's low corner and high one, in ten bits to an axis.
    pub corners: [i32x4; 2],
}

impl PackedSides {
    #[inline(always)]
    pub fn steps(corners: i32x4, axis: usize) -> f32x4 {
        ((corners >> (10 * axis as i32)) & i32x4::splat(STEPS)).round_float()
    }

    #[inline(always)]
    pub fn unpacked(&self) -> Sides {
        let (origin, step) = (by_axis(self.grid), f32x4::splat(self.grid.as_array()[3]));
        let side = |end: usize, axis| origin[axis] + Self::steps(self.corners[end], axis) * step;
        [side(0, 0), side(0, 1), side(0, 2), side(1, 0), side(1, 1), side(1, 2)]
    }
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
    pub fn of_triangle(&[a, b, c]: &[Vector; 3]) -> Self {
        let (a, b, c) = (lanes(a), lanes(b), lanes(c));
        Self { min: a.fast_min(b).fast_min(c), max: a.fast_max(b).fast_max(c) }
    }

    /// Around all four.
    #[inline(always)]
    pub fn of_sides(sides: &Sides) -> Self {
        let [x, y, z, high_x, high_y, high_z] = *sides;
        let [a, b, c, d] = f32x4::transpose([x, y, z, f32x4::ZERO]);
        let [e, f, g, h] = f32x4::transpose([high_x, high_y, high_z, f32x4::ZERO]);
        Self {
            min: a.fast_min(b).fast_min(c.fast_min(d)),
            max: e.fast_max(f).fast_max(g.fast_max(h)),
        }
    }

    #[inline(always)]
    pub fn side_by_side([a, b, c, d]: [Self; 4]) -> Sides {
        let [x, y, z, _] = f32x4::transpose([a.min, b.min, c.min, d.min]);
        let [high_x, high_y, high_z, _] = f32x4::transpose([a.max, b.max, c.max, d.max]);
        [x, y, z, high_x, high_y, high_z]
    }

    #[inline(always)]
    pub fn with_centre_of(&self, other: &Self) -> Self {
        self.union(&Self { min: other.centre(), max: other.centre() })
    }

    #[inline(always)]
    pub fn shifted(&self, offset: Vector) -> Self {
        Self { min: self.min + lanes(offset), max: self.max + lanes(offset) }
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
