//! What tests between solids find.

use serde::{Deserialize, Serialize};

use crate::math::Vector;
use crate::types::NO_INDEX;

/// Where a cast stops.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Impact {
    pub distance: f32,
    /// On the target.
    pub point: Vector,
    /// Out of the target. From inside, it is a shape's way out, and against a ray.
    pub normal: Vector,
    /// The target's sub-shape if it is a compound, else `NO_INDEX`.
    pub part: u32,
    /// The host's number for the triangle of a mesh or height field, else `NO_INDEX`.
    pub face: u32,
    pub inside: bool,
    /// How deep a shape starts inside.
    pub depth: f32,
}

/// The nearest points of two shapes, or their deepest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    /// Negative if they overlap.
    pub distance: f32,
    /// On the target.
    pub point: Vector,
    /// Out of the target.
    pub normal: Vector,
    pub part: u32,
    pub face: u32,
}

impl Impact {
    /// Says no more than that something at `point` overlaps a part.
    pub fn within(point: Vector, part: u32) -> Self {
        let (normal, face) = (Vector::ZERO, NO_INDEX);
        Self { distance: 0.0, point, normal, part, face, inside: true, depth: 0.0 }
    }
}

impl From<Gap> for Impact {
    fn from(Gap { distance, point, normal, part, face }: Gap) -> Self {
        let (inside, depth) = (distance < 0.0, (-distance).max(0.0) + 0.0);
        Self { distance: distance.max(0.0) + 0.0, point, normal, part, face, inside, depth }
    }
}
