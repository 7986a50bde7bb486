//! Gravity fields in a scene.

use super::Scene;
use crate::error::Result;
use crate::gravity::Field;
use crate::id::{BodyKey, GravityKey};
use crate::log;
use crate::math::{Aabb, BoundingVolume, Isometry, Vector, WorldVector};
use crate::types::{GRAVITY_CUBE, GRAVITY_DEFAULT, GRAVITY_SPHERE, GravityDef};

/// A source that shifts or turns by less than this, in metres or radians, wakes nothing.
const UNNOTICED_MOVE: f32 = 2e-3;

impl Scene {
    pub fn create_field(&mut self, def: GravityDef) -> Result<GravityKey> {
        self.gravity.fields.check_room(1)?;
        let field = self.field_from(def, self.gravity.created)?;
        self.gravity.created += 1;
        let key = self.gravity.fields.insert(field);
        self.wake_bodies_of(key);
        Ok(key)
    }

    pub fn set_field(&mut self, key: GravityKey, def: GravityDef) -> Result {
        let field = self.field_from(def, self.gravity.fields[key].age)?;
        if def != self.field_def(key) {
            self.wake_bodies_of(key);
            self.gravity.fields[key] = field;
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
        self.gravity.fields.remove(key);
        for (_, body) in self.bodies.iter_mut() {
            body.spec.gravity.take_if(|field| *field == key);
        }
    }

    pub fn set_default_gravity(&mut self, gravity: Vector) {
        if std::mem::replace(&mut self.gravity.default, gravity) != gravity {
            self.wake_sleepers(|scene, key| scene.special_gravity(key).is_none());
        }
    }

    /// The host's acceleration takes the place of every field, until it is replaced or taken away.
    pub fn set_host_gravity(&mut self, key: BodyKey, acceleration: Option<Vector>) {
        let old = match acceleration {
            Some(acceleration) => self.host_gravity.insert(key, acceleration),
            None => self.host_gravity.remove(&key),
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

    pub(super) fn has_special_gravity(&self) -> bool {
        !self.gravity.fields.is_empty() || !self.host_gravity.is_empty()
    }

    /// The field that a body feels at a point, if its pull changes from place to place.
    pub(super) fn varying_field(&self, key: BodyKey, point: Vector) -> Option<GravityKey> {
        let varies = |field: &Field| {
            !field.orphaned && matches!(field.def.kind, GRAVITY_SPHERE | GRAVITY_CUBE)
        };
        let field = self.field_of(key, point).filter(|_| !self.host_gravity.contains_key(&key));
        field.filter(|&field| self.gravity.fields.get(field).is_some_and(varies))
    }

    fn field_of(&self, key: BodyKey, point: Vector) -> Option<GravityKey> {
        self.bodies[key].spec.gravity.or_else(|| self.gravity.volume_at(point, Some(key)))
    }

    /// `None` is the world's gravity.
    fn special_gravity_at(&self, key: BodyKey, point: Vector) -> Option<Vector> {
        let from_field = || self.gravity.pull(self.field_of(key, point), point);
        self.host_gravity.get(&key).copied().or_else(from_field)
    }

    fn special_gravity(&self, key: BodyKey) -> Option<Vector> {
        self.special_gravity_at(key, self.bodies[key].center_of_mass())
    }

    fn wake_bodies_of(&mut self, field: GravityKey) {
        self.wake_sleepers(|scene, key| {
            !scene.host_gravity.contains_key(&key)
                && scene.field_of(key, scene.bodies[key].center_of_mass()) == Some(field)
        });
    }

    fn wake_sleepers(&mut self, chosen: impl Fn(&Self, BodyKey) -> bool) {
        let sleepers = self.sleepers.as_slice().iter().copied();
        let chosen: Vec<BodyKey> = sleepers.filter(|&key| chosen(self, key)).collect();
        chosen.into_iter().for_each(|key| self.wake(key));
    }

    fn field_from(&self, def: GravityDef, age: u64) -> Result<Field> {
        def.validate()?;
        let source = self.bodies.optional_key(def.source).map_err(|error| error.at("source"))?;
        if source.is_none() {
            self.place(def.pose, "pose")?;
        }
        let (frame, cube_half_extents) = self.field_frame(&def, source);
        Ok(Field { def, source, orphaned: false, frame, announced: frame, cube_half_extents, age })
    }

    fn field_frame(&self, def: &GravityDef, source: Option<BodyKey>) -> (Isometry, Vector) {
        let origin = if source.is_some() { WorldVector::ZERO } else { self.origin };
        let position = (WorldVector::from(def.pose.position) - origin).as_vec3();
        let rotation = crate::math::Rotation::from(def.pose.rotation).normalize();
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

    /// Lets fields follow their sources.
    pub(super) fn refresh_gravity(&mut self) {
        for slot in 0..self.gravity.fields.slots() {
            let Some((key, field)) = self.gravity.fields.at(slot) else { continue };
            if field.orphaned {
                continue;
            }
            if field.source.is_some_and(|source| !self.bodies.contains(source)) {
                log::warn("a gravity field lost its source, and now gives the world's gravity");
                self.wake_bodies_of(key);
                self.gravity.fields[key].orphaned = true;
                continue;
            }
            let (frame, half_extents) = self.field_frame(&field.def, field.source);
            let turned =
                !frame.rotation.abs_diff_eq(field.announced.rotation, UNNOTICED_MOVE / 2.0);
            let noticed = frame.translation.distance(field.announced.translation) > UNNOTICED_MOVE
                || (turned && field.def.kind != GRAVITY_SPHERE)
                || half_extents != field.cube_half_extents;
            if noticed {
                self.wake_bodies_of(key);
            }
            let field = &mut self.gravity.fields[key];
            (field.frame, field.cube_half_extents) = (frame, half_extents);
            if noticed {
                field.announced = frame;
                self.wake_bodies_of(key);
            }
        }
    }
}
