//! Keeps gravity fields with their sources, and wakes the sleepers whose gravity changes.

use super::{Scene, flags};
use crate::id::{BodyKey, GravityKey};
use crate::log;
use crate::math::{Aabb, BoundingVolume, Isometry, Rotation, Vector, WorldVector};
use crate::spatial::Select;
use crate::types::{GRAVITY_CUBE, GRAVITY_SPHERE, GRAVITY_VOLUME_EVERYWHERE, GravityDef};

/// A source that shifts or turns by less than this, in metres or radians, wakes nothing.
const UNNOTICED_MOVE: f32 = 2e-3;

impl Scene {
    pub(super) fn wake_bodies_of(&mut self, field: GravityKey) {
        let mut bodies: Vec<BodyKey> = self.gravity.users_of(field).collect();
        if self.gravity.fields[field].def.volume == GRAVITY_VOLUME_EVERYWHERE {
            bodies.extend(self.sleepers.as_slice());
        } else if let Some(bounds) = self.gravity.volume_bounds(field) {
            bodies.extend(self.hollow_sleepers.as_slice());
            self.index.maintain();
            self.index.visit_box(&bounds, Select::Flags(flags::RESTING), |slot| {
                bodies.extend(self.colliders.at(slot).map(|(_, it)| self.root(it.body)));
            });
        }
        bodies.retain(|&key| {
            self.sleepers.contains(key)
                && !self.host_gravity.contains_key(&key)
                && self.field_of(key, self.bodies[key].center_of_mass()) == Some(field)
        });
        bodies.sort_unstable();
        bodies.into_iter().for_each(|key| self.wake(key));
    }

    /// Notes whether a search of the index at a sleeper's centre of mass would miss it.
    pub(super) fn note_hollow(&mut self, root: BodyKey) {
        if self.sleepers.contains(root) {
            let center = self.bodies[root].center_of_mass();
            let mut solid = self.colliders_of(root).filter(|(_, collider)| collider.is_solid());
            let is_held =
                solid.any(|(key, _)| self.index.bounds(key.slot).contains_local_point(center));
            drop(solid);
            self.hollow_sleepers.set(root, !is_held);
        }
    }

    /// For the bodies that calls have changed since this last ran.
    pub(super) fn follow_changed_sources(&mut self) {
        if self.gravity.has_sources() {
            for at in self.changes_followed..self.changes.len() {
                self.follow_source(self.changes[at].0);
            }
        }
        self.changes_followed = self.changes.len();
    }

    pub(super) fn follow_stepped_sources(&mut self) {
        if self.gravity.has_sources() {
            (0..self.stepped.len()).for_each(|at| self.follow_source(self.stepped[at]));
        }
    }

    fn follow_source(&mut self, body: BodyKey) {
        let fields: smallvec::SmallVec<[_; 2]> = self.gravity.carried_by(body).collect();
        fields.into_iter().for_each(|key| self.follow_field(key));
    }

    pub(super) fn follow_field(&mut self, key: GravityKey) {
        let mut field = self.gravity.fields[key].clone();
        if field.orphaned {
            return;
        }
        if field.source.is_some_and(|source| !self.bodies.contains(source)) {
            log::warn("a gravity field lost its source, and now gives the world's gravity");
            self.wake_bodies_of(key);
            field.orphaned = true;
            return self.gravity.replace(key, field);
        }
        let (frame, half_extents) = self.field_frame(&field.def, field.source);
        let turned = !frame.rotation.abs_diff_eq(field.announced.rotation, UNNOTICED_MOVE / 2.0);
        let noticed = frame.translation.distance(field.announced.translation) > UNNOTICED_MOVE
            || (turned && field.def.kind != GRAVITY_SPHERE)
            || half_extents != field.cube_half_extents;
        (field.frame, field.cube_half_extents) = (frame, half_extents);
        if noticed {
            self.wake_bodies_of(key);
            field.announced = frame;
        }
        self.gravity.replace(key, field);
        if noticed {
            self.wake_bodies_of(key);
        }
    }

    pub(super) fn field_frame(
        &self,
        def: &GravityDef,
        source: Option<BodyKey>,
    ) -> (Isometry, Vector) {
        let origin = if source.is_some() { WorldVector::ZERO } else { self.origin };
        let position = (WorldVector::from(def.pose.position) - origin).as_vec3();
        let rotation = Rotation::from(def.pose.rotation).normalize();
        let mut frame = Isometry::from_parts(position, rotation);
        let mut half_extents = Vector::from(def.cube_half_extents);
        if half_extents == Vector::ZERO {
            let bounds = source.filter(|_| def.kind == GRAVITY_CUBE).and_then(|s| self.extent(s));
            half_extents =
                bounds.map_or(Vector::ONE, |b| b.half_extents().max(Vector::splat(1e-3)));
            frame.translation += bounds.map_or(Vector::ZERO, |bounds| bounds.center());
        }
        (source.map_or(frame, |source| self.bodies[source].pose * frame), half_extents)
    }

    /// The bounds of a body's colliders, in its own frame.
    fn extent(&self, key: BodyKey) -> Option<Aabb> {
        (self.bodies[key].colliders.iter().map(|&collider| &self.colliders[collider]))
            .filter(|collider| collider.shape.kind() != crate::types::SHAPE_PLANE)
            .map(|collider| collider.shape.bounds().transform_by(&collider.local))
            .reduce(|a, b| a.merged(&b))
    }
}
