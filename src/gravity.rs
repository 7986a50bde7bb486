//! Gravity fields, and which one holds at a point.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::id::{Arena, BodyKey, GravityId, GravityKey, Handle, Key};
use crate::math::{Aabb, Isometry, Vector};
use crate::spatial::{Geometry, Index, Select, Tags};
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
    /// Change it through `insert`, `replace` and `remove`.
    pub fields: Arena<GravityId, Field>,
    pub created: u64,
    /// The host's accelerations, which take the place of every field.
    pub from_host: BTreeMap<BodyKey, Vector>,
    /// Each body with the fields that it is the source of.
    sources: BTreeSet<(BodyKey, GravityKey)>,
    /// Each field with the bodies that name it.
    users: BTreeSet<(GravityKey, BodyKey)>,
    /// The fields whose volume has no end. The other volumes are in the index, by slot.
    everywhere: BTreeSet<GravityKey>,
    #[serde(skip)]
    volumes: Index,
}

const TAGS: Tags = Tags { responds: 0, object: 0, flags: 1 };

fn paired_with<A: Handle, B: Handle>(
    pairs: &BTreeSet<(Key<A>, Key<B>)>,
    first: Key<A>,
) -> impl Iterator<Item = Key<B>> {
    let from = pairs.range((first, Key::from_stable_id(0))..);
    from.take_while(move |pair| pair.0 == first).map(|pair| pair.1)
}

impl Gravity {
    pub fn insert(&mut self, field: Field) -> GravityKey {
        let key = self.fields.insert(field);
        self.list(key);
        key
    }

    pub fn replace(&mut self, key: GravityKey, field: Field) {
        let old = std::mem::replace(&mut self.fields[key], field);
        self.unlist(key, &old);
        self.list(key);
    }

    pub fn remove(&mut self, key: GravityKey) {
        if let Some(field) = self.fields.remove(key) {
            self.unlist(key, &field);
            self.volumes.remove(key.slot);
        }
    }

    /// After a restore, which brings no index.
    pub fn rebuild_index(&mut self) {
        self.fields.keys().into_iter().for_each(|key| self.list(key));
    }

    fn unlist(&mut self, key: GravityKey, field: &Field) {
        self.everywhere.remove(&key);
        if let Some(source) = field.source {
            self.sources.remove(&(source, key));
        }
    }

    fn list(&mut self, key: GravityKey) {
        let field = &self.fields[key];
        if !field.orphaned {
            self.sources.extend(field.source.map(|source| (source, key)));
            self.everywhere.extend((field.def.volume == GRAVITY_VOLUME_EVERYWHERE).then_some(key));
        }
        match field.volume() {
            Some(volume) => {
                self.volumes.update(key.slot, &volume, &field.frame, TAGS, field.source.is_some());
            }
            None => self.volumes.remove(key.slot),
        }
        self.volumes.maintain();
    }

    pub fn has_sources(&self) -> bool {
        !self.sources.is_empty()
    }

    pub fn carried_by(&self, source: BodyKey) -> impl Iterator<Item = GravityKey> {
        paired_with(&self.sources, source)
    }

    pub fn users_of(&self, field: GravityKey) -> impl Iterator<Item = BodyKey> {
        paired_with(&self.users, field)
    }

    /// Call it whenever the field that a body names changes.
    #[inline]
    pub fn change_user(&mut self, body: BodyKey, old: Option<GravityKey>, new: Option<GravityKey>) {
        if let Some(field) = old {
            self.users.remove(&(field, body));
        }
        if let Some(field) = new {
            self.users.insert((field, body));
        }
    }

    /// `None` unless it has a volume with an end.
    pub fn volume_bounds(&self, key: GravityKey) -> Option<Aabb> {
        self.fields[key].volume().map(|_| self.volumes.bounds(key.slot))
    }

    /// The field of the strongest volume around a point. A field does not hold its own source.
    pub fn volume_at(&self, point: Vector, asker: Option<BodyKey>) -> Option<GravityKey> {
        let mut near = smallvec::SmallVec::<[_; 4]>::new();
        self.volumes.visit_box(&Aabb::new(point, point), Select::Flags(TAGS.flags), |slot| {
            near.extend(self.fields.at(slot));
        });
        (self.everywhere.iter().map(|&key| (key, &self.fields[key])).chain(near))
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
    /// A little more than what it holds, if that has an end.
    fn volume(&self) -> Option<Geometry> {
        let half = match self.def.volume {
            _ if self.orphaned => return None,
            GRAVITY_VOLUME_SPHERE => Vector::splat(self.def.volume_radius),
            GRAVITY_VOLUME_BOX => self.def.volume_half_extents.into(),
            _ => return None,
        };
        let half = half.min(Vector::splat(1e15)) * 1.001 + 0.1;
        let is_round = self.def.volume == GRAVITY_VOLUME_SPHERE;
        Some(if is_round { Geometry::Sphere(half.x) } else { Geometry::Box(half) })
    }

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
