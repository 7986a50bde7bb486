//! Boxes in double precision, since a replay may be far from the origin.

use glam::{BVec3, DAffine3, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn diagonal(&self) -> f64 {
        if self.is_empty() { 0.0 } else { self.min.distance(self.max) }
    }

    pub fn corners(self) -> impl Iterator<Item = DVec3> {
        let count = if self.is_empty() { 0 } else { 8 };
        (0..count).map(move |bits| {
            let high = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            DVec3::select(high, self.max, self.min)
        })
    }

    pub fn moved(&self, transform: &DAffine3) -> Self {
        self.corners().map(|corner| transform.transform_point3(corner)).collect()
    }

    pub fn joined(self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Zero if they touch.
    pub fn distance(&self, other: &Self) -> f64 {
        (self.min - other.max).max(other.min - self.max).max(DVec3::ZERO).length()
    }
}

impl FromIterator<DVec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = DVec3>>(points: I) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, at| all.joined(&Self { min: at, max: at }))
    }
}
