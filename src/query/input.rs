//! A host's rays and probes, checked and brought into the scene's coordinates.

use smallvec::SmallVec;

use super::Query;
use crate::error::{Error, Result};
use crate::id::{BodyKey, Shared};
use crate::math::{Isometry, Vector};
use crate::scene::Scene;
use crate::shape::{SHAPES, Shape};
use crate::spatial::Solid;
use crate::types::query::*;
use crate::types::{COLLIDER_ROLE_COMPLEX, Vec3};

/// In metres: more than lies between any two things in a scene.
pub(super) const FARTHEST: f32 = 1e10;

/// The way that a ray or sweep goes.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// Of length 1.
    pub direction: Vector,
    pub length: f32,
}

/// Checks a query's `distance`.
#[inline]
pub fn reach(distance: f32) -> Result<f32> {
    match distance {
        0.0.. => Ok(distance.min(FARTHEST)),
        _ => Err(Error::invalid(format!("distance is {distance:?}, but must be 0 or more"))),
    }
}

impl Line {
    #[inline]
    pub fn checked(direction: Vec3, distance: f32) -> Result<Self> {
        let unit = Vector::from(direction).try_normalize();
        let direction = unit.map_or_else(|| direction.checked_direction("direction"), Ok)?;
        Ok(Self { direction, length: reach(distance)? })
    }
}

/// Keeps a probe's shape alive, even if another thread releases it.
pub enum ProbeShape {
    Primitive(Solid<'static>),
    Shape(Shared<Shape>, Isometry),
    Body(BodyKey, Isometry),
}

impl ProbeShape {
    #[inline]
    pub fn new(scene: &Scene, probe: &Probe) -> Result<Self> {
        probe.validate()?;
        let pose = scene.place(probe.pose, "pose")?.pose;
        Ok(match probe.kind {
            PROBE_SPHERE => Self::Primitive(Solid::sphere(pose.translation, probe.radius)),
            PROBE_CAPSULE => {
                Self::Primitive(Solid::capsule(&pose, probe.half_height, probe.radius))
            }
            PROBE_BOX => Self::Primitive(Solid::cuboid(&pose, probe.half_extents.into())),
            PROBE_SHAPE => Self::Shape(SHAPES.get(probe.shape).map_err(|e| e.at("shape"))?, pose),
            _ => Self::Body(scene.bodies.key(probe.body).map_err(|e| e.at("body"))?, pose),
        })
    }

    /// Calls `search` with the probe's solids, and with a query that skips the probe's own body.
    #[inline]
    pub fn with<R>(&self, query: &Query, search: impl FnOnce(&Query, &[Solid]) -> R) -> R {
        match self {
            Self::Primitive(solid) => search(query, std::slice::from_ref(solid)),
            Self::Shape(shape, pose) => search(query, &[Solid::new(&shape.geometry, pose)]),
            Self::Body(key, pose) => {
                let (scene, mut query) = (query.scene, query.clone());
                let members = scene.bodies.members(scene.root(*key));
                members.for_each(|member| query.ignored.add_body(member));
                let solids: SmallVec<[Solid; 2]> = (scene.colliders_of(*key))
                    .filter(|(_, collider)| collider.spec.role != COLLIDER_ROLE_COMPLEX)
                    .map(|(_, collider)| {
                        let weld = scene.bodies[collider.body]
                            .weld
                            .as_ref()
                            .filter(|_| collider.body != *key);
                        let local =
                            weld.map_or(collider.local, |weld| weld.offset * collider.local);
                        Solid::new(&collider.shape.geometry, &(pose * local))
                    })
                    .collect();
                search(&query, &solids)
            }
        }
    }
}
