//! Colliders: adding and removing them, and keeping the query index true to them.

use serde::{Deserialize, Serialize};

use super::{BodySpec, Change, Rest, RigidCollision, Scene};
use crate::collision::Filter;
use crate::error::{Error, Result};
use crate::id::{Arena, BodyKey, ColliderId, ColliderKey, PresetKey, Shared};
use crate::material::{MATERIALS, Material};
use crate::math::{BoundingVolume, Isometry, Matrix, Vector};
use crate::shape::{SHAPES, Shape, stretched};
use crate::spatial::{Index, Tags};
use crate::types::*;

/// The bits of `Tags::flags`. `responds` and `object` are zero on what queries cannot see.
pub mod flags {
    /// Solid and movable, but not awake.
    pub const RESTING: u32 = 1;
    /// Solid, and frozen or asleep with no contacts to say what it rests on.
    pub const PARKED: u32 = 2;
    pub const DYNAMIC: u32 = 4;
    /// Solid and static.
    pub const WALL: u32 = 8;
    /// Seen by queries, and answers Overlap to some channel.
    pub const OVERLAPS: u32 = 16;
    /// On every collider.
    pub const ANY: u32 = 32;
    pub const CHARACTER: u32 = 64;
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ColliderSpec {
    pub shape: Shared<Shape>,
    /// In the body's frame, before the body's scale.
    pub offset: Isometry,
    pub scale: Vector,
    pub role: ColliderRole,
    pub material: Option<Material>,
    /// Its own collision settings are the preset's, else `collision`. With neither it has its body's.
    pub preset: Option<PresetKey>,
    pub collision: Option<Box<RigidCollision>>,
    pub user_data: u64,
    /// In the body's frame.
    pub surface_velocity: Vector,
}

#[derive(Clone, Serialize, Deserialize)]
#[repr(C)]
pub struct Collider {
    /// In the scene.
    pub pose: Isometry,
    /// In its body's frame.
    pub local: Isometry,
    /// False while it is disabled or has No Collision.
    pub indexed: bool,
    /// Whether it came with its body's def, rather than being added.
    pub from_def: bool,
    /// The body's, for queries.
    pub mask_filter: u8,
    pub body: BodyKey,
    /// With all scales applied.
    pub shape: Shared<Shape>,
    pub filter: Filter,
    /// After the body's override. Faces may still have their own: see `material_at`.
    pub material: Option<Material>,
    /// Set on this collider alone, over those of its spec and its body.
    applied_material: Option<Material>,
    pub spec: ColliderSpec,
}

pub type Colliders = Arena<ColliderId, Collider>;

/// A collider whose geometry has been scaled and checked, so that adding it cannot fail.
#[derive(Clone)]
pub(super) struct Fitted {
    pub spec: ColliderSpec,
    pub shape: Shared<Shape>,
    pub local: Isometry,
    pub from_def: bool,
}

impl ColliderSpec {
    pub fn new(shape: Shared<Shape>) -> Self {
        Self {
            shape,
            offset: Isometry::IDENTITY,
            scale: Vector::ONE,
            role: COLLIDER_ROLE_BOTH,
            material: None,
            preset: None,
            collision: None,
            user_data: 0,
            surface_velocity: Vector::ZERO,
        }
    }

    pub fn has_own_collision(&self) -> bool {
        self.preset.is_some() || self.collision.is_some()
    }

    pub(super) fn check_motion(&self, body: &BodySpec) -> Result {
        if self.shape.kind() == SHAPE_PLANE && body.motion() != MOTION_STATIC {
            return Err(Error::invalid("a plane has no end, so only a static body can have one"));
        }
        Ok(())
    }

    pub(super) fn fit(self, body: &BodySpec, from_def: bool) -> Result<Fitted> {
        self.check_motion(body)?;
        let outer = Vector::from(body.def.scale);
        let mut map = Matrix::from_diagonal(self.scale);
        if outer != Vector::ONE {
            let turn = Matrix::from_quat(self.offset.rotation);
            map = turn.transpose() * Matrix::from_diagonal(outer) * turn * map;
        }
        let shape = stretched(&self.shape, &map)?;
        let local = Isometry::from_parts(self.offset.translation * outer, self.offset.rotation);
        check::each("the scaled offset", local.translation.into(), check::offset)?;
        Ok(Fitted { spec: self, shape, local, from_def })
    }
}

impl Collider {
    /// The bytes that a step reads and writes.
    pub(super) const HOT: std::ops::Range<usize> = 0..std::mem::offset_of!(Self, body);

    #[inline]
    pub fn material_at(&self, part: u32) -> Option<&Material> {
        self.shape.material(part).or(self.material.as_ref())
    }

    /// Whether it can make contacts.
    pub fn is_solid(&self) -> bool {
        self.indexed && self.filter.is_solid() && self.spec.role != COLLIDER_ROLE_COMPLEX
    }
}

impl Scene {
    pub fn resolve_collider(&self, def: &ColliderDef) -> Result<ColliderSpec> {
        def.validate()?;
        let preset = self.collision.presets.optional_key(def.preset).map_err(|e| e.at("preset"))?;
        Ok(ColliderSpec {
            shape: SHAPES.get(def.shape).map_err(|error| error.at("shape"))?,
            offset: Isometry::from_parts(def.offset.into(), def.rotation.checked("rotation")?),
            scale: def.scale.into(),
            role: def.role,
            material: MATERIALS.optional(def.material).map_err(|error| error.at("material"))?,
            preset: preset.filter(|&key| key != self.collision.custom()),
            collision: None,
            user_data: def.user_data,
            surface_velocity: def.surface_velocity.into(),
        })
    }

    pub fn collider_def(&self, key: ColliderKey) -> ColliderDef {
        let Collider { spec, applied_material, .. } = &self.colliders[key];
        let material = applied_material.as_ref().or(spec.material.as_ref());
        let custom = spec.collision.as_ref().map(|_| self.collision.custom());
        ColliderDef {
            role: spec.role,
            shape: spec.shape.handle(),
            material: material.map(Shared::handle).unwrap_or_default(),
            preset: self.collision.presets.handle_or_null(spec.preset.or(custom)),
            user_data: spec.user_data,
            offset: spec.offset.translation.into(),
            rotation: spec.offset.rotation.into(),
            scale: spec.scale.into(),
            surface_velocity: spec.surface_velocity.into(),
            ..ColliderDef::default()
        }
    }

    /// Whether a character must give way to it. The solver moves the others out of its way.
    pub fn is_firm(&self, key: ColliderKey) -> bool {
        let collider = &self.colliders[key];
        !(self.bodies[collider.body].is_dynamic() && collider.is_solid())
    }

    /// The collider's place among its body's.
    pub fn shape_index(&self, key: ColliderKey) -> u32 {
        let siblings = &self.bodies[self.colliders[key].body].colliders;
        siblings.iter().position(|&other| other == key).map_or(NO_INDEX, |at| at as u32)
    }

    pub fn add_collider(&mut self, body: BodyKey, spec: ColliderSpec) -> Result<ColliderKey> {
        self.colliders.check_room(1)?;
        let fitted = spec.fit(&self.bodies[body].spec, false)?;
        if fitted.shape.kind() == SHAPE_PLANE && self.bodies[body].weld.is_some() {
            return Err(Error::invalid("a plane has no end, so a welded body cannot have one"));
        }
        self.begin_collider_edit(body);
        let key = self.attach(body, fitted);
        self.reindex_collider(key);
        Ok(key)
    }

    pub fn apply_material(&mut self, key: ColliderKey, material: Option<Material>) {
        self.begin_collider_edit(self.colliders[key].body);
        self.unindex(key);
        self.colliders[key].applied_material = material;
        self.inherit(key);
        self.reindex_collider(key);
    }

    pub fn remove_collider(&mut self, key: ColliderKey) {
        self.begin_collider_edit(self.colliders[key].body);
        self.detach(key);
    }

    /// A static body's colliders come and go one by one; any other's pairs are made afresh.
    fn begin_collider_edit(&mut self, body: BodyKey) {
        let root = self.root(body);
        if self.has_been_stepped(root) {
            self.withdraw(root);
            self.enlist(root);
        }
        self.stale_mass.insert(root);
        self.changes.push((body, Change::Edited));
    }

    #[inline(always)]
    pub(super) fn attach(&mut self, owner: BodyKey, fitted: Fitted) -> ColliderKey {
        let Fitted { spec, shape, local, from_def } = fitted;
        let body = &self.bodies[owner];
        let key = self.colliders.insert_with(|_| Collider {
            pose: body.pose * local,
            local,
            indexed: false,
            from_def,
            mask_filter: 0,
            body: owner,
            shape,
            filter: body.filter,
            material: None,
            applied_material: None,
            spec,
        });
        self.bodies[owner].colliders.push(key);
        self.inherit(key);
        self.conveyors.list(&self.colliders, key);
        key
    }

    pub(super) fn detach(&mut self, key: ColliderKey) {
        self.unindex(key);
        if let Some(collider) = self.colliders.remove(key) {
            self.bodies[collider.body].colliders.retain(|other| *other != key);
            self.conveyors.list(&self.colliders, key);
        }
    }

    /// Works out what a collider takes from its body and its preset.
    pub(super) fn inherit(&mut self, key: ColliderKey) {
        let collider = &mut self.colliders[key];
        let body = &self.bodies[collider.body];
        let (own, overriding) = (&collider.spec.material, &body.spec.material);
        let (first, second) = if collider.from_def { (overriding, own) } else { (own, overriding) };
        let applied = collider.applied_material.as_ref();
        collider.material = applied.or(first.as_ref()).or(second.as_ref()).cloned();
        collider.mask_filter = body.spec.def.mask_filter as u8;
        // A preset chosen for the body overrides all that its rigid file says.
        let overridden = collider.from_def && body.spec.preset.is_some();
        collider.filter = match (collider.spec.preset, &collider.spec.collision) {
            (Some(preset), _) => self.collision.presets[preset].filter,
            (None, Some(own)) if !overridden => own.filter(&self.collision),
            _ => body.filter,
        };
    }

    /// Takes a collider out of the index and its pairs, and wakes what rested on it.
    pub(super) fn unindex(&mut self, key: ColliderKey) {
        self.drop_pairs(key);
        if self.colliders[key].indexed {
            self.wake_parked_near(key);
            self.colliders[key].indexed = false;
            self.index.remove(key.slot);
            self.indexed -= 1;
        }
    }

    pub(super) fn reindex_collider(&mut self, key: ColliderKey) {
        let collider = &self.colliders[key];
        let always = self.bodies[collider.body].spec.def.always_create_physics_state == 1;
        if !self.bodies.is_enabled(collider.body) || (collider.filter.is_off() && !always) {
            return self.unindex(key);
        }
        let was_indexed = std::mem::replace(&mut self.colliders[key].indexed, true);
        let (tags, moving) = self.tags(key);
        if was_indexed {
            self.index.set_tags(key.slot, tags);
            self.index.set_moving(key.slot, moving);
        } else {
            let Collider { shape, pose, .. } = &self.colliders[key];
            self.index.insert(key.slot, &shape.geometry, pose, tags, moving);
            self.indexed += 1;
        }
        if tags.flags & (flags::WALL | flags::RESTING) != 0 && !self.awake.is_empty() {
            let bounds = self.index.bounds(key.slot);
            self.newly_still = Some(self.newly_still.map_or(bounds, |all| all.merged(&bounds)));
        }
    }

    pub(super) fn reindex(&mut self, root: BodyKey) {
        self.each_collider(root, Self::reindex_collider);
    }

    pub(super) fn rebuild_index(&mut self) {
        let mut index = Index::default();
        for (key, collider) in self.colliders.iter().filter(|(_, collider)| collider.indexed) {
            let (tags, moving) = self.tags(key);
            index.insert(key.slot, &collider.shape.geometry, &collider.pose, tags, moving);
        }
        index.maintain();
        self.index = index;
    }

    /// Also says whether the collider is on the move.
    pub(super) fn tags(&self, key: ColliderKey) -> (Tags, bool) {
        let collider = &self.colliders[key];
        let (filter, root) = (&collider.filter, &self.bodies[self.root(collider.body)]);
        let when = |condition: bool, bits: u32| if condition { bits } else { 0 };
        let wall = collider.is_solid() && root.is_static();
        let rests = collider.is_solid() && !root.is_static() && root.rest != Rest::Awake;
        let tags = Tags {
            responds: when(filter.in_queries(), filter.blocks | filter.overlaps),
            object: when(filter.in_queries(), 1 << filter.channel),
            flags: flags::ANY
                | when(root.is_character, flags::CHARACTER)
                | when(wall, flags::WALL)
                | when(rests, flags::RESTING)
                | when(root.is_dynamic(), flags::DYNAMIC)
                | when(
                    (rests && root.rest == Rest::Parked) || (wall && root.is_frozen),
                    flags::PARKED,
                )
                | when(filter.in_queries() && filter.overlaps != 0, flags::OVERLAPS),
        };
        (tags, !root.is_static() && root.rest == Rest::Awake)
    }

    /// Visits the colliders of a body and of all that is welded into it.
    pub(super) fn each_collider(
        &mut self,
        root: BodyKey,
        mut visit: impl FnMut(&mut Self, ColliderKey),
    ) {
        for member in 0..=self.bodies[root].welded.len() {
            let body = member.checked_sub(1).map_or(root, |at| self.bodies[root].welded[at]);
            for at in 0..self.bodies[body].colliders.len() {
                visit(self, self.bodies[body].colliders[at]);
            }
        }
    }

    pub fn set_surface_velocity(&mut self, key: ColliderKey, velocity: Vector) {
        let collider = &mut self.colliders[key];
        if std::mem::replace(&mut collider.spec.surface_velocity, velocity) == velocity {
            return;
        }
        let (body, is_indexed) = (collider.body, collider.indexed);
        self.conveyors.list(&self.colliders, key);
        if is_indexed {
            self.disturb_within(&self.index.bounds(key.slot), flags::DYNAMIC | flags::PARKED);
        }
        for chassis in Vec::from_iter(self.wheels.standing_on(self.root(body))) {
            self.disturb(chassis);
        }
    }
}
