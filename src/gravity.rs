//! Gravity fields, and which one holds at a point.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::id::{Arena, BodyKey, GravityId, GravityKey};
use crate::math::{Isometry, Vector};
use crate::types::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct Field {
    pub def: GravityDef,
    pub source: Option<BodyKey>,
    /// Set when the source is destroyed.
    pub orphaned: bool,
    /// Where it is now, around the solver's origin.
    pub frame: Isometry,
    /// Where it was when it last woke its bodies.
    pub announced: Isometry,
    pub cube_half_extents: Vector,
    /// Its place in the order of creation, which breaks ties between volumes.
    pub age: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Gravity {
    pub default: Vector,
    pub fields: Arena<GravityId, Field>,
    pub created: u64,
}

impl Gravity {
    /// The field of the strongest volume around a point. A field does not hold its own source.
    pub fn volume_at(&self, point: Vector, asker: Option<BodyKey>) -> Option<GravityKey> {
        (self.fields.iter())
            .filter(|(_, field)| (asker.is_none() || field.source != asker) && field.holds(point))
            .max_by_key(|(_, field)| (field.def.priority, Reverse(field.age)))
            .map(|(key, _)| key)
    }

    /// What a field gives at a point. `None` is the world's own gravity.
    pub fn pull(&self, field: Option<GravityKey>, point: Vector) -> Option<Vector> {
        self.fields.get(field?)?.pull(point)
    }

    pub fn at(&self, point: Vector) -> Vector {
        self.pull(self.volume_at(point, None), point).unwrap_or(self.default)
    }
}

impl Field {
    fn holds(&self, point: Vector) -> bool {
        let local = || self.frame.inverse_transform_point(point);
        match self.def.volume {
            _ if self.orphaned => false,
            GRAVITY_VOLUME_SPHERE => local().length() <= self.def.volume_radius,
            GRAVITY_VOLUME_BOX => local().abs().cmple(self.def.volume_half_extents.into()).all(),
            volume => volume == GRAVITY_VOLUME_EVERYWHERE,
        }
    }

    fn pull(&self, point: Vector) -> Option<Vector> {
        let direction = match self.def.kind {
            _ if self.orphaned => return None,
            GRAVITY_VECTOR => self.frame.rotation * axis_vector(self.def.axis),
            GRAVITY_SPHERE => toward(self.frame.translation - point, self.def.falloff_radius),
            GRAVITY_CUBE => {
                let local = self.frame.inverse_transform_point(point) / self.cube_half_extents;
                self.frame.rotation * onto_face(local, self.def.edge_blend)
            }
            _ => return None,
        };
        Some(direction * self.def.acceleration)
    }
}

fn axis_vector(axis: Axis) -> Vector {
    Vector::AXES[axis as usize / 2] * if axis.is_multiple_of(2) { 1.0 } else { -1.0 }
}

fn toward(center: Vector, falloff_radius: f32) -> Vector {
    let distance = center.length();
    let near = if falloff_radius > 0.0 { (falloff_radius / distance).min(1.0) } else { 1.0 };
    center.normalize_or_zero() * (near * near)
}

/// For a point in a cube of half extent 1. Ties go to Y, then X, then Z.
fn onto_face(point: Vector, blend: f32) -> Vector {
    let depth = point.abs();
    let deepest = depth.max_element();
    if deepest == 0.0 {
        return Vector::ZERO;
    }
    let weights = if blend > 0.0 {
        (Vector::ONE - (Vector::ONE - depth / deepest) / blend).max(Vector::ZERO)
    } else {
        Vector::AXES[[1, 0, 2].into_iter().find(|&axis| depth[axis] == deepest).unwrap_or(1)]
    };
    -(weights * point.signum()).normalize_or_zero()
}
