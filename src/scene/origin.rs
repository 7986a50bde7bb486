//! Between the host's doubles and the solver's floats.

use serde::{Deserialize, Serialize};

use super::{Body, Scene};
use crate::error::{Error, Result};
use crate::math::{Isometry, Vector, WorldVector};
use crate::types::{Pose, Position};

/// The farthest that anything may be from the solver's origin, in metres.
pub(super) const RANGE: f32 = crate::types::MAX_DISTANCE_FROM_ORIGIN as f32;

/// A pose around the origin, with what floats lost of its position.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub pose: Isometry,
    pub(super) residual: Vector,
}

impl From<Isometry> for Placement {
    fn from(pose: Isometry) -> Self {
        Self { pose, residual: Vector::ZERO }
    }
}

impl Placement {
    #[inline]
    pub(super) fn position(&self) -> WorldVector {
        self.pose.translation.as_dvec3() + self.residual.as_dvec3()
    }

    /// Where a pose within this one is.
    pub fn then(mut self, inner: &Isometry) -> Self {
        let offset = self.pose.rotation * inner.translation;
        self.pose.rotation *= inner.rotation;
        self.shifted(offset.as_dvec3())
    }

    /// A share of the way to another.
    #[inline]
    pub(super) fn blended(mut self, other: &Self, share: f32) -> Self {
        self.pose.rotation = self.pose.rotation.slerp(other.pose.rotation, share);
        self.shifted((other.position() - self.position()) * f64::from(share))
    }

    #[inline(always)]
    pub(super) fn shifted(mut self, shift: WorldVector) -> Self {
        let exact = self.position() + shift;
        self.pose.translation = exact.as_vec3();
        self.residual = (exact - self.pose.translation.as_dvec3()).as_vec3();
        self
    }

    #[inline]
    pub(super) fn in_world(&self, origin: WorldVector) -> Pose {
        Pose { position: (origin + self.position()).into(), rotation: self.pose.rotation.into() }
    }
}

impl Scene {
    /// Checks a host's point, and brings it around the origin.
    #[inline]
    pub fn local_point(&self, point: Position, name: &str) -> Result<Vector> {
        in_range(point.checked(name)? - self.origin, name).map(|offset| offset.as_vec3())
    }

    pub fn place(&self, pose: Pose, name: &str) -> Result<Placement> {
        let (position, rotation) = pose.checked(name)?;
        let offset = in_range(position - self.origin, name)?;
        Ok(Placement::from(Isometry::from_parts(Vector::ZERO, rotation)).shifted(offset))
    }

    #[inline]
    pub fn world_point(&self, point: Vector) -> Position {
        (self.origin + point.as_dvec3()).into()
    }

    #[inline]
    pub fn world_pose(&self, body: &Body) -> Pose {
        body.placement().in_world(self.origin)
    }

    /// A body's pose `fraction` of the way through the last step.
    #[inline]
    pub fn interpolated_pose(&self, body: &Body, fraction: f32) -> Pose {
        body.interpolated(fraction).in_world(self.origin)
    }

    /// Moves the origin, and returns what that added to everything around it. Sleepers sleep on.
    pub fn recenter(&mut self, origin: Position) -> Result<WorldVector> {
        let origin = origin.checked("origin")?;
        let shift = self.origin - origin;
        for (_, body) in self.bodies.iter() {
            in_range(body.pose.translation.as_dvec3() + shift, "a body")?;
        }
        self.origin = origin;
        self.joints.shift(&mut self.loose_joints, shift);
        self.stepper.pairs.shift(shift);
        self.stepper.broad_phase = Default::default();
        self.newly_still = None;
        for (_, body) in self.bodies.iter_mut() {
            let before = Placement { pose: body.previous, residual: body.previous_residual };
            Placement { pose: body.previous, residual: body.previous_residual } =
                before.shifted(shift);
            Placement { pose: body.pose, residual: body.residual } =
                body.placement().shifted(shift);
            if let Some(target) = &mut body.target {
                target.placement = target.placement.shifted(shift);
            }
        }
        for (_, collider) in self.colliders.iter_mut() {
            collider.pose = self.bodies[collider.body].pose * collider.local;
        }
        self.rebuild_index();
        self.arrivals = self.awake.clone();
        for key in self.gravity.fields.keys() {
            self.gravity.fields[key].announced.translation += shift.as_vec3();
            self.follow_field(key);
        }
        self.waters.all.iter_mut().for_each(|(_, water)| water.centre += shift);
        self.waters.rebuild_index();
        Ok(shift)
    }

    /// Adds an offset to every coordinate that the host sees. The solver notices nothing.
    pub fn translate(&mut self, offset: WorldVector) -> Result {
        self.origin = Position::from(self.origin + offset).checked("the new origin")?;
        self.translation += offset;
        for (_, field) in self.gravity.fields.iter_mut() {
            if field.source.is_none() {
                let position = &mut field.def.pose.position;
                *position = (WorldVector::from(*position) + offset).into();
            }
        }
        for (_, water) in self.waters.all.iter_mut() {
            let position = &mut water.def.pose.position;
            *position = (WorldVector::from(*position) + offset).into();
        }
        for (key, _) in self.bodies.iter() {
            self.moved.insert(key);
        }
        Ok(())
    }
}

#[inline]
fn in_range(offset: WorldVector, name: &str) -> Result<WorldVector> {
    if offset.abs().max_element() <= f64::from(RANGE) {
        return Ok(offset);
    }
    Err(Error::limit(format!("{name} would be {offset} from the origin; the limit is {RANGE:e} m")))
}
