//! What the solver is given and what it returns, all in one frame of the caller's choice.

use std::ops::{Add, AddAssign};

use serde::{Deserialize, Serialize};

use super::Section;
use crate::math::{Matrix, Vector};

/// The far end of a bond that anchors a node.
pub const WORLD: u32 = u32::MAX;

/// A rigid chunk.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub mass: f32,
    pub centroid: Vector,
    /// About the centroid.
    pub inertia: Matrix,
}

impl Node {
    pub fn weight(&self, gravity: Vector) -> Load {
        Load { force: gravity * self.mass, torque: Vector::ZERO }
    }

    /// The centrifugal and gyroscopic load of turning about `centre`.
    pub fn spin(&self, omega: Vector, centre: Vector) -> Load {
        Load {
            force: omega.cross(omega.cross(centre - self.centroid)) * self.mass,
            torque: (self.inertia * omega).cross(omega),
        }
    }

    pub fn push(&self, point: Vector, force: Vector) -> Load {
        Load { force, torque: (point - self.centroid).cross(force) }
    }
}

/// An elastic joint between two nodes, or a node and the [`WORLD`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bond {
    pub nodes: [u32; 2],
    pub centroid: Vector,
    pub section: Section,
    /// Young's modulus, Pa. Only its ratio to the other moduli matters.
    pub young: f32,
    /// The shear modulus, Pa.
    pub shear: f32,
}

/// A force on a node, and a torque about its centroid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Load {
    pub force: Vector,
    pub torque: Vector,
}

impl Add for Load {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { force: self.force + other.force, torque: self.torque + other.torque }
    }
}

impl AddAssign for Load {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// What a bond's second node exerts on its first, about the bond's centroid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BondForce {
    pub force: Vector,
    pub moment: Vector,
}
