//! Gravity in a scene: fields follow their sources, and sleepers wake when their gravity changes.

use super::{Bodies, Body, Colliders, Scene, flags};
use crate::error::Result;
use crate::gravity::Field;
use crate::id::{BodyKey, GravityKey};
use crate::log;
use crate::math::{Aabb, BoundingVolume, Isometry, Rotation, Vector, WorldVector};
use crate::spatial::Select;
use crate::types::{
    GRAVITY_CUBE, GRAVITY_DEFAULT, GRAVITY_SPHERE, GRAVITY_VOLUME_EVERYWHERE, GravityDef,
};

/// A source that shifts or turns by less than this, in metres or radians, wakes nothing.
const UNNOTICED_MOVE: f32 = 2e-3;

impl Scene {
    pub fn create_field(&mut self, def: GravityDef) -> Result<GravityKey> {
        self.gravity.fields.check_room(1)?;
        let field = self.field_from(def, self.gravity.created)?;
        self.gravity.created += 1;
        let key = self.gravity.insert(field);
        self.wake_bodies_of(key);
        Ok(key)
    }

    pub fn set_field(&mut self, key: GravityKey, def: GravityDef) -> Result {
        let field = self.field_from(def, self.gravity.fields[key].age)?;
        if def != self.field_def(key) {
            self.wake_bodies_of(key);
            self.gravity.replace(key, field);
            self.wake_bodies_of(key);
        }
        Ok(())
    }

    pub fn field_def(&self, key: GravityKey) -> GravityDef {
        let field = &self.gravity.fields[key];
        let kind = if field.orphaned { GRAVITY_DEFAULT } else { field.def.kind };
        GravityDef { kind, source: self.bodies.handle_or_null(field.source), ..field.def }
    }

    pub fn destroy_field(&mut self, key: GravityKey) {
        self.wake_bodies_of(key);
        for body in self.gravity.users_of(key).collect::<Vec<_>>() {
            self.gravity.change_user(body, self.bodies[body].spec.gravity.take(), None);
        }
        self.gravity.remove(key);
    }

    pub fn set_default_gravity(&mut self, gravity: Vector) {
        if std::mem::replace(&mut self.gravity.default, gravity) != gravity {
            let mut sleepers = self.sleepers.as_slice().to_vec();
            sleepers.retain(|&key| self.special_gravity(key).is_none());
            sleepers.into_iter().for_each(|key| self.wake(key));
        }
    }

    /// The host's acceleration takes the place of every field, until it is replaced or taken away.
    pub fn set_host_gravity(&mut self, key: BodyKey, acceleration: Option<Vector>) {
        let old = match acceleration {
            Some(acceleration) => self.gravity.from_host.insert(key, acceleration),
            None => self.gravity.from_host.remove(&key),
        };
        // A host that pushes the same gravity every frame still lets its bodies sleep.
        let alike = old.zip(acceleration).is_some_and(|(a, b)| a.distance(b) <= 0.01 * a.length());
        if !alike && old != acceleration && self.bodies[key].is_dynamic() {
            self.disturb(key);
        }
    }

    /// The acceleration that a body would feel at a point, with its own field, switch and scale.
    pub fn gravity_on(&self, key: BodyKey, point: Vector) -> Vector {
        let root = self.root(key);
        let gravity = self.special_gravity_at(root, point).unwrap_or(self.gravity.default);
        gravity * self.bodies[root].tuning.gravity_scale
    }

    pub fn has_special_gravity(&self) -> bool {
        !self.gravity.fields.is_empty() || !self.gravity.from_host.is_empty()
    }

    /// The field that a body feels at a point, if its pull changes from place to place.
    pub(super) fn varying_field(&self, key: BodyKey, point: Vector) -> Option<GravityKey> {
        let varies = |field: &Field| {
            !field.orphaned && matches!(field.def.kind, GRAVITY_SPHERE | GRAVITY_CUBE)
        };
        let field =
            self.field_of(key, point).filter(|_| !self.gravity.from_host.contains_key(&key));
        field.filter(|&field| self.gravity.fields.get(field).is_some_and(varies))
    }

    fn field_of(&self, key: BodyKey, point: Vector) -> Option<GravityKey> {
        self.bodies[key].spec.gravity.or_else(|| self.gravity.volume_at(point, Some(key)))
    }

    /// `None` is the world's gravity.
    fn special_gravity_at(&self, key: BodyKey, point: Vector) -> Option<Vector> {
        let from_field = || self.gravity.pull(self.field_of(key, point), point);
        self.gravity.from_host.get(&key).copied().or_else(from_field)
    }

    fn special_gravity(&self, key: BodyKey) -> Option<Vector> {
        self.special_gravity_at(key, self.bodies[key].center_of_mass())
    }

    fn field_from(&self, def: GravityDef, age: u64) -> Result<Field> {
        def.validate()?;
        let source = self.bodies.optional_key(def.source).map_err(|error| error.at("source"))?;
        if source.is_none() {
            self.place(def.pose, "pose")?;
        }
        let (frame, cube_half_extents) =
            field_frame(&self.bodies, &self.colliders, self.origin, &def, source);
        Ok(Field { def, source, orphaned: false, frame, announced: frame, cube_half_extents, age })
    }

    fn wake_bodies_of(&mut self, field: GravityKey) {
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
                && !self.gravity.from_host.contains_key(&key)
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
        let (frame, half_extents) =
            field_frame(&self.bodies, &self.colliders, self.origin, &field.def, field.source);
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
}

/// With the half extents of its cube.
fn field_frame(
    bodies: &Bodies,
    colliders: &Colliders,
    origin: WorldVector,
    def: &GravityDef,
    source: Option<BodyKey>,
) -> (Isometry, Vector) {
    let origin = if source.is_some() { WorldVector::ZERO } else { origin };
    let position = (WorldVector::from(def.pose.position) - origin).as_vec3();
    let rotation = Rotation::from(def.pose.rotation).normalize();
    let mut frame = Isometry::from_parts(position, rotation);
    let mut half_extents = Vector::from(def.cube_half_extents);
    if half_extents == Vector::ZERO {
        let bounds =
            source.filter(|_| def.kind == GRAVITY_CUBE).and_then(|s| extent(&bodies[s], colliders));
        half_extents = bounds.map_or(Vector::ONE, |b| b.half_extents().max(Vector::splat(1e-3)));
        frame.translation += bounds.map_or(Vector::ZERO, |bounds| bounds.center());
    }
    (source.map_or(frame, |source| bodies[source].pose * frame), half_extents)
}

/// The bounds of a body's colliders, in its own frame.
fn extent(body: &Body, colliders: &Colliders) -> Option<Aabb> {
    (body.colliders.iter().map(|&collider| &colliders[collider]))
        .filter(|collider| collider.shape.kind() != crate::types::SHAPE_PLANE)
        .map(|collider| collider.shape.bounds().transform_by(&collider.local))
        .reduce(|a, b| a.merged(&b))
}
