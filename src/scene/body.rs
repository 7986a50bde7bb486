//! The record of one body.

use std::mem::offset_of;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::targets::Target;
use super::{BodyMass, BodySettings, MassSpec, Placement, RIGIDS, Rigid, Scene};
use crate::collision::Filter;
use crate::dynamics::{Memory, Tuning, spin_from};
use crate::error::{Error, Result};
use crate::id::{
    BodyKey, ColliderKey, DestructibleId, GravityKey, Handle, JointKey, PresetKey, Registry, Shared,
};
use crate::material::{MATERIALS, Material};
use crate::math::{Isometry, Vector, WorldVector};
use crate::shape::{SHAPES, Shape};
use crate::types::*;

/// A def with its handles looked up. `Scene::def` puts it together again.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BodySpec {
    pub def: BodySettings,
    pub user_data: u64,
    pub owner: u64,
    pub shape: Option<Shared<Shape>>,
    pub rigid: Option<Shared<Rigid>>,
    pub material: Option<Material>,
    pub preset: Option<PresetKey>,
    pub gravity: Option<GravityKey>,
    pub parent: Option<BodyKey>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Velocity {
    /// Of the centre of mass.
    pub linear: Vector,
    pub angular: Vector,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rest {
    Awake,
    /// Fell asleep by itself, and wakes with all that it touched then.
    Asleep,
    /// Asleep with no contacts. It wakes when touched, or when what it rests on goes.
    Parked,
    /// Made asleep. Only a touch or a call wakes it.
    Pinned,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Weld {
    pub root: BodyKey,
    /// In the root's frame.
    pub offset: Isometry,
}

/// Two bodies that have lately pressed on each other, with the age of their keeper at the time.
pub(super) type Touch = ([BodyKey; 2], u32);

/// The fields that every step touches come first, to share cache lines.
#[derive(Clone, Serialize, Deserialize)]
#[repr(C)]
pub struct Body {
    pub pose: Isometry,
    /// Where the last step began.
    pub previous: Isometry,
    /// A welded body's is unused: see `Scene::velocity`.
    pub velocity: Velocity,
    /// What floats lose of its position, now and in `previous`.
    pub(super) residual: Vector,
    pub(super) previous_residual: Vector,
    pub rest: Rest,
    /// Whether `weld` is set, where a walk over many bodies finds it sooner.
    pub(super) is_welded: bool,
    /// Whether `welded` has any, likewise.
    pub(super) has_members: bool,
    /// Whether the host or a feature wants its contacts.
    pub(super) listens: bool,
    pub(super) dominance: u8,
    /// A welded body has its root's.
    pub motion: Motion,
    /// The last step that moved it.
    pub(super) seen: u32,
    /// Steps spent awake.
    pub(super) age: u32,
    pub(super) tuning: Tuning,
    pub(super) memory: Memory,
    /// For the next step.
    pub(super) force: Vector,
    pub(super) torque: Vector,
    pub colliders: SmallVec<[ColliderKey; 2]>,
    /// On a root, that of the whole weld. Not kept up on a static body.
    pub mass: BodyMass,

    pub spec: BodySpec,
    /// For the colliders that have none of their own.
    pub filter: Filter,
    /// Set by destruction. Hosts may push a piece, but not edit or destroy it.
    pub piece_of: DestructibleId,
    /// Whether a feature wants its contacts, whatever the host asks for.
    pub(super) watched: bool,
    pub is_character: bool,
    /// A piece that passes through the anchored pieces of its own destructible.
    pub is_emerging: bool,
    /// A piece that, while it is dynamic, only this machine has here. It pushes only its own kind.
    pub is_cosmetic: bool,
    /// Static for now, but dynamic again when it is disturbed.
    pub is_frozen: bool,
    pub(super) mass_spec: Option<Box<MassSpec>>,
    pub weld: Option<Box<Weld>>,
    /// On a root, all that is welded into it.
    pub welded: ThinVec<BodyKey>,
    pub children: ThinVec<BodyKey>,
    pub joints: ThinVec<JointKey>,
    pub(super) target: Option<Box<Target>>,
    /// A kinematic body that keeps its velocity, rather than following targets.
    pub coasts: bool,
    pub(super) touches: ThinVec<Touch>,
    pub out_of_bounds: bool,
}

/// Leaves out the def's handles.
impl From<BodyDef> for BodySpec {
    fn from(def: BodyDef) -> Self {
        let (user_data, owner) = (def.user_data, def.owner);
        let (shape, rigid, material, preset, gravity, parent) = Default::default();
        Self {
            def: BodySettings::like(def, &[]),
            user_data,
            owner,
            shape,
            rigid,
            material,
            preset,
            gravity,
            parent,
        }
    }
}

impl BodySpec {
    /// Its def, with every handle null.
    pub fn plain_def(&self) -> BodyDef {
        BodyDef { user_data: self.user_data, owner: self.owner, ..*self.def }
    }

    /// The motion that these settings ask for, welds aside.
    pub fn motion(&self) -> Motion {
        match *self.def {
            BodyDef { simulate: 1, start_active_dynamic: 1, .. } => MOTION_DYNAMIC,
            BodyDef { simulate: 0, mobility: MOBILITY_STATIC, .. } => MOTION_STATIC,
            _ => MOTION_KINEMATIC,
        }
    }

    fn asks(&self, setting: Notify, from_file: fn(&Rigid) -> Notify, otherwise: bool) -> bool {
        let from_file = || self.rigid.as_deref().map_or(NOTIFY_DEFAULT, from_file);
        match if setting == NOTIFY_DEFAULT { from_file() } else { setting } {
            NOTIFY_DEFAULT => otherwise,
            setting => setting == NOTIFY_YES,
        }
    }

    pub fn asks_for_hits(&self) -> bool {
        self.asks(self.def.notify_hit, |rigid| rigid.notify_hit, false)
    }

    pub fn asks_for_overlaps(&self) -> bool {
        self.asks(self.def.notify_overlap, |rigid| rigid.notify_overlap, true)
    }

    pub fn asks_for_sleep(&self) -> bool {
        self.asks(self.def.notify_sleep, |rigid| rigid.notify_sleep, false)
    }
}

impl Body {
    /// The bytes that a step reads and writes.
    pub(super) const HOT: Range<usize> = 0..offset_of!(Self, spec);

    #[inline]
    pub(super) fn new(spec: BodySpec, placement: Placement, filter: Filter) -> Self {
        let motion = spec.motion();
        let pinned = motion == MOTION_DYNAMIC && spec.def.start_awake == 0;
        Self {
            pose: placement.pose,
            previous: placement.pose,
            velocity: Velocity::default(),
            residual: placement.residual,
            rest: if pinned { Rest::Pinned } else { Rest::Awake },
            previous_residual: placement.residual,
            has_members: false,
            listens: false,
            dominance: 0,
            is_welded: false,
            motion,
            seen: 0,
            age: 0,
            tuning: Tuning::from(&*spec.def),
            memory: Memory::default(),
            colliders: SmallVec::new(),
            mass: BodyMass::default(),
            spec,
            filter,
            piece_of: DestructibleId::default(),
            watched: false,
            is_character: false,
            is_emerging: false,
            is_cosmetic: false,
            is_frozen: false,
            mass_spec: None,
            weld: None,
            welded: ThinVec::new(),
            children: ThinVec::new(),
            joints: ThinVec::new(),
            force: Vector::ZERO,
            torque: Vector::ZERO,
            target: None,
            coasts: false,
            touches: ThinVec::new(),
            out_of_bounds: false,
        }
    }

    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.motion == MOTION_DYNAMIC
    }

    #[inline]
    pub fn is_static(&self) -> bool {
        self.motion == MOTION_STATIC
    }

    pub fn is_harmless(&self) -> bool {
        self.spec.def.harmless == 1
    }

    #[inline]
    pub fn is_only_for_show(&self) -> bool {
        self.is_cosmetic && self.is_dynamic()
    }

    #[inline]
    pub fn emerges_from(&self, other: &Self) -> bool {
        self.is_emerging && other.is_static() && !other.is_frozen && self.piece_of == other.piece_of
    }

    #[inline]
    pub fn user_data(&self) -> u64 {
        self.spec.user_data
    }

    #[inline]
    pub fn center_of_mass(&self) -> Vector {
        self.pose * self.mass.center
    }

    /// Right only for the root of a weld.
    pub fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity.linear + self.velocity.angular.cross(point - self.center_of_mass())
    }

    #[inline]
    pub fn placement(&self) -> Placement {
        Placement { pose: self.pose, residual: self.residual }
    }

    pub fn has_forces(&self) -> bool {
        [self.force, self.torque] != [Vector::ZERO; 2]
    }

    /// The change of spin that an angular impulse gives it.
    pub fn spin_from(&self, impulse: Vector) -> Vector {
        let axes = self.pose.rotation * self.mass.axes;
        spin_from(axes, self.mass.inertia, self.tuning.free_axes().1, impulse)
    }

    /// Has it drawn and swept as if the last step had brought it from a pose.
    pub fn come_from(&mut self, pose: Isometry) {
        (self.previous, self.previous_residual) = (pose, Vector::ZERO);
    }

    /// A point of its own frame, as exactly as its position is known.
    #[inline]
    pub(super) fn exact_point(&self, local: Vector) -> WorldVector {
        self.pose.translation.as_dvec3() + (self.residual + self.pose.rotation * local).as_dvec3()
    }

    #[inline]
    pub(super) fn exact_center(&self) -> WorldVector {
        self.exact_point(self.mass.center)
    }

    /// Copies what a step needs of its settings to where the step reads them.
    pub(super) fn retune(&mut self) {
        let def = &*self.spec.def;
        (self.tuning, self.dominance) = (Tuning::from(def), def.dominance as u8);
        self.has_members = !self.welded.is_empty();
        self.listens = self.watched || self.spec.asks_for_hits() || def.notify_world_hit == 1;
    }
}

impl Scene {
    /// Checks a host's def. When it replaces a body's, only the handles that differ are looked up,
    /// since the host may have released the others.
    #[inline]
    pub fn resolve(&self, def: BodyDef, replaces: Option<BodyKey>) -> Result<BodySpec> {
        self.resolve_among(def, replaces, &self.recent_settings)
    }

    /// For the defs of a batch, in turn. Each shares its settings with the last if it can.
    pub fn resolver(&self) -> impl FnMut(BodyDef) -> Result<BodySpec> {
        let mut last = [BodySettings::default()];
        move |def| {
            let spec = self.resolve_among(def, None, &last)?;
            if !std::ptr::eq(&*spec.def, &*last[0]) {
                last = [spec.def.clone()];
            }
            Ok(spec)
        }
    }

    fn resolve_among(
        &self,
        def: BodyDef,
        replaces: Option<BodyKey>,
        known: &[BodySettings],
    ) -> Result<BodySpec> {
        fn held<H: Handle, T>(
            table: &Registry<H, T>,
            handle: H,
            old: Option<&Option<Shared<T>>>,
        ) -> Result<Option<Shared<T>>> {
            let old_bits =
                |old: &Option<Shared<T>>| old.as_ref().map_or(0, |it| it.handle::<H>().bits());
            let kept = old.filter(|old| old_bits(old) == handle.bits());
            kept.map_or_else(|| table.optional(handle), |old| Ok(old.clone()))
        }
        def.validate()?;
        let old = replaces.map(|key| &self.bodies[key].spec);
        let shape =
            held(&SHAPES, def.shape, old.map(|old| &old.shape)).map_err(|e| e.at("shape"))?;
        let rigid =
            held(&RIGIDS, def.rigid, old.map(|old| &old.rigid)).map_err(|e| e.at("rigid"))?;
        let material = held(&MATERIALS, def.material, old.map(|old| &old.material))
            .map_err(|e| e.at("material"))?;
        let preset = self.collision.presets.optional_key(def.preset).map_err(|e| e.at("preset"))?;
        let gravity = self.gravity.fields.optional_key(def.gravity).map_err(|e| e.at("gravity"))?;
        let parent = self.bodies.optional_key(def.parent).map_err(|error| error.at("parent"))?;
        if let Some(new) = parent.filter(|_| parent != old.and_then(|old| old.parent)) {
            self.check_depth(replaces, new)?;
        }
        if let Some(parent) = parent.filter(|_| def.auto_weld == 1) {
            self.check_not_a_piece(parent).map_err(|error| error.at("parent"))?;
        }
        let (user_data, owner) = (def.user_data, def.owner);
        let def = BodySettings::like(def, known);
        Ok(BodySpec { def, user_data, owner, shape, rigid, material, preset, gravity, parent })
    }

    /// A body's settings as its host sees them.
    pub fn def(&self, key: BodyKey) -> BodyDef {
        fn handle<T, H: Handle + Default>(shared: &Option<Shared<T>>) -> H {
            shared.as_ref().map(Shared::handle).unwrap_or_default()
        }
        let spec = &self.bodies[key].spec;
        BodyDef {
            shape: handle(&spec.shape),
            rigid: handle(&spec.rigid),
            material: handle(&spec.material),
            preset: self.collision.presets.handle_or_null(spec.preset),
            gravity: self.gravity.fields.handle_or_null(spec.gravity),
            parent: self.bodies.handle_or_null(spec.parent),
            ..spec.plain_def()
        }
    }

    pub fn state(&self, key: BodyKey) -> BodyState {
        let (body, root) = (&self.bodies[key], &self.bodies[self.root(key)]);
        let (velocity, mass) = (self.velocity(key), self.mass_of(self.root(key)));
        BodyState {
            motion: body.motion,
            pose: self.world_pose(body),
            linear_velocity: velocity.linear.into(),
            angular_velocity: velocity.angular.into(),
            center_of_mass: self.world_point(root.pose * mass.center),
            mass: mass.mass,
            inertia: mass.inertia.into(),
            inertia_rotation: match &body.weld {
                Some(weld) => (weld.offset.rotation.inverse() * mass.axes).into(),
                None => mass.axes.into(),
            },
            stable_id: key.stable_id(),
            weld_root: self.bodies.handle_or_null(body.weld.as_ref().map(|weld| weld.root)),
            destructible: body.piece_of,
            asleep: self.is_asleep(key).into(),
            can_step_up: self.can_step_up(key).into(),
            ..BodyState::default()
        }
    }

    /// An event about one body, where it is now.
    pub fn event(&self, kind: EventKind, key: BodyKey) -> Event {
        let (body, root) = (&self.bodies[key], &self.bodies[self.root(key)]);
        Event {
            kind,
            body: self.bodies.handle(key),
            user_data: body.user_data(),
            destructible: body.piece_of,
            point: self.world_pose(body).position,
            velocity: root.velocity.linear.into(),
            mass: root.mass.mass,
            ..Event::default()
        }
    }

    pub fn can_step_up(&self, key: BodyKey) -> bool {
        match self.bodies[key].spec.def.step_up {
            STEP_UP_OWNER => self.bodies[self.family(key)].spec.def.can_be_base == 1,
            step_up => step_up == STEP_UP_ALLOW,
        }
    }

    /// Whether both it and the root of its weld are enabled.
    pub fn is_enabled(&self, key: BodyKey) -> bool {
        [key, self.root(key)].iter().all(|&key| self.bodies[key].spec.def.enabled == 1)
    }

    pub fn check_not_a_piece(&self, key: BodyKey) -> Result {
        if self.bodies[key].piece_of.is_null() {
            return Ok(());
        }
        Err(Error::invalid("the body is a piece of a destructible, which looks after it"))
    }

    /// Checks the handle of a body that the host may edit or destroy.
    pub fn own_body(&self, body: crate::id::BodyId) -> Result<BodyKey> {
        let key = self.bodies.key(body)?;
        self.check_not_a_piece(key)?;
        Ok(key)
    }
}
