//! What bones need of four vectors side by side.

use wide::f32x4;

use crate::math::{Matrix, Vector};

pub const LANES: usize = 4;
/// Lengths below this have no direction.
pub const TINY: f32 = 1e-7;

pub type Vectors = crate::lanes::Vectors<f32x4>;

#[inline(always)]
pub fn all(value: f32) -> f32x4 {
    f32x4::splat(value)
}

#[inline(always)]
pub fn each(value: impl Fn(usize) -> f32) -> f32x4 {
    f32x4::from_array([value(0), value(1), value(2), value(3)])
}

/// A mask of the lanes for which `holds` is true.
#[inline(always)]
pub fn mask(holds: impl Fn(usize) -> bool) -> f32x4 {
    each(|lane| f32::from_bits(if holds(lane) { u32::MAX } else { 0 }))
}

#[inline(always)]
pub fn clamp(value: f32x4, low: f32x4, high: f32x4) -> f32x4 {
    value.fast_max(low).fast_min(high)
}

/// The square root of what rounding may have made negative.
#[inline(always)]
pub fn root(value: f32x4) -> f32x4 {
    value.fast_max(f32x4::ZERO).sqrt()
}

/// Four of the eight values in a row, after the first `BY`.
#[inline(always)]
fn shifted<const BY: usize>(low: f32x4, high: f32x4) -> f32x4 {
    let both = [low.to_array(), high.to_array()];
    each(|lane| both.as_flattened()[BY + lane])
}

impl Vectors {
    #[inline(always)]
    pub fn each(value: impl Fn(usize) -> Vector) -> Self {
        let four = [value(0), value(1), value(2), value(3)];
        Self { x: each(|at| four[at].x), y: each(|at| four[at].y), z: each(|at| four[at].z) }
    }

    /// A slot is a packet's number times `LANES`, plus a lane.
    #[inline(always)]
    pub fn at(packets: &[Self], slot: u32) -> Vector {
        packets[slot as usize / LANES].lane(slot as usize % LANES)
    }

    #[inline(always)]
    pub fn gather(packets: &[Self], slots: &[u32; LANES]) -> Self {
        // Chains of one length have their parents in a row, which takes a few shuffles.
        let [first, ..] = *slots;
        if *slots == [first, first + 1, first + 2, first + 3] {
            let at = first as usize / LANES;
            return match first as usize % LANES {
                0 => packets[at],
                1 => packets[at].zip(packets[at + 1], shifted::<1>),
                2 => packets[at].zip(packets[at + 1], shifted::<2>),
                _ => packets[at].zip(packets[at + 1], shifted::<3>),
            };
        }
        Self::each(
            #[inline(always)]
            |lane| Self::at(packets, slots[lane]),
        )
    }

    #[inline(always)]
    pub fn scatter(self, packets: &mut [Self], slots: &[u32; LANES]) {
        for (lane, &slot) in slots.iter().enumerate() {
            packets[slot as usize / LANES].set_lane(slot as usize % LANES, self.lane(lane));
        }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vector {
        Vector::new(self.x.as_array()[lane], self.y.as_array()[lane], self.z.as_array()[lane])
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, value: Vector) {
        self.x.as_mut_array()[lane] = value.x;
        self.y.as_mut_array()[lane] = value.y;
        self.z.as_mut_array()[lane] = value.z;
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(f32x4) -> f32x4) -> Self {
        Self { x: change(self.x), y: change(self.y), z: change(self.z) }
    }

    #[inline(always)]
    pub fn zip(self, other: Self, join: impl Fn(f32x4, f32x4) -> f32x4) -> Self {
        Self { x: join(self.x, other.x), y: join(self.y, other.y), z: join(self.z, other.z) }
    }

    /// `self` where the mask is set, and `other` elsewhere.
    #[inline(always)]
    pub fn or(self, other: Self, mask: f32x4) -> Self {
        self.zip(other, |own, other| mask.select(own, other))
    }

    /// With no length, the direction is what `otherwise` gives.
    #[inline(always)]
    pub fn length_and_direction(self, otherwise: impl FnOnce() -> Self) -> (f32x4, Self) {
        let length = self.length();
        let direction = self * (f32x4::ONE / length.fast_max(all(TINY)));
        let is_lost = length.simd_lt(all(TINY));
        (length, if is_lost.any() { otherwise().or(direction, is_lost) } else { direction })
    }

    #[inline(always)]
    pub fn direction_or(self, otherwise: impl FnOnce() -> Self) -> Self {
        self.length_and_direction(otherwise).1
    }

    /// Some unit vector at right angles to this unit vector.
    pub fn perpendicular(self) -> Self {
        let is_upright = self.y.abs().simd_gt(all(0.7));
        let other = Self::splat(Vector::X).or(Self::splat(Vector::Y), is_upright);
        let across = self.cross(other);
        across * (f32x4::ONE / across.length().fast_max(all(TINY)))
    }

    #[inline(always)]
    pub fn turned(self, matrix: &Matrix) -> Self {
        Self::splat(matrix.x_axis) * self.x
            + Self::splat(matrix.y_axis) * self.y
            + Self::splat(matrix.z_axis) * self.z
    }

    #[inline(always)]
    pub fn turned_back(self, matrix: &Matrix) -> Self {
        let along = |axis| self.dot(Self::splat(axis));
        Self { x: along(matrix.x_axis), y: along(matrix.y_axis), z: along(matrix.z_axis) }
    }
}
