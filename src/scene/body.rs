//! The record of one body.

use std::mem::offset_of;
use std::ops::Range;

use rapier3d::dynamics::RigidBodyHandle;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{BodyMass, MassSpec, Placement, RIGIDS, Rigid, Scene};
use crate::collision::Filter;
use crate::error::{Error, Result};
use crate::id::{
    BodyKey, ColliderKey, DestructibleId, GravityKey, Handle, JointKey, PresetKey, Registry, Shared,
};
use crate::material::{MATERIALS, Material};
use crate::math::{Aabb, Isometry, Vector};
use crate::shape::{SHAPES, Shape};
use crate::types::*;

/// A def with its handles looked up. The handles inside `def` mean nothing: see `Scene::def`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BodySpec {
    pub def: BodyDef,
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
    /// Asleep inside the solver, which will wake it.
    Asleep,
    /// Asleep outside the solver. It wakes when touched, or when what it rests on goes.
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

/// The region around an awake body whose colliders the solver already holds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Watch {
    pub bounds: Aabb,
    pub neighbourhood: u32,
    pub has_dormant: bool,
}

/// The fields that every step touches come first, to share cache lines.
#[derive(Clone, Serialize, Deserialize)]
#[repr(C)]
pub struct Body {
    pub pose: Isometry,
    /// Where the last step began.
    pub previous: Isometry,
    /// A welded body's is unused: see `Scene::velocity`.
    pub velocity: Velocity,
    /// What floats lost of the position that the host gave.
    pub(super) residual: Vector,
    pub rest: Rest,
    /// Whether it has welded members, calming or CCD to see to after each step.
    pub(super) needs_care: bool,
    /// Whether `weld` is set, where a walk over many bodies finds it sooner.
    pub(super) is_welded: bool,
    /// A welded body has its root's.
    pub motion: Motion,
    /// The last solver step that moved it.
    pub(super) seen: u32,
    /// The last solver step in which it was awake.
    pub(super) active: u32,
    /// Steps spent awake.
    pub(super) age: u32,
    pub(super) max_spin: f32,
    pub colliders: SmallVec<[ColliderKey; 2]>,
    /// On a root, that of the whole weld. Not kept up on a static body.
    pub mass: BodyMass,
    pub(super) watch: Option<Watch>,
    pub(super) solver: Option<RigidBodyHandle>,
    /// A kinematic copy, which meets the bodies that this one dominates.
    pub(super) twin: Option<RigidBodyHandle>,

    pub spec: BodySpec,
    /// For the colliders that have none of their own.
    pub filter: Filter,
    /// Set by destruction. Hosts may push a piece, but not edit or destroy it.
    pub piece_of: DestructibleId,
    /// Whether a feature wants its contacts, whatever the host asks for.
    pub(super) watched: bool,
    pub(super) mass_spec: Option<Box<MassSpec>>,
    pub weld: Option<Weld>,
    /// On a root, all that is welded into it.
    pub welded: Vec<BodyKey>,
    pub children: Vec<BodyKey>,
    pub joints: Vec<JointKey>,
    pub(super) force: Vector,
    pub(super) torque: Vector,
    /// Whether the solver holds a force for it.
    pub(super) has_solver_force: bool,
    pub(super) target: Option<Box<Placement>>,
    /// A kinematic body that keeps its velocity, rather than following targets.
    pub coasts: bool,
    /// The pairs of bodies that it has lately pressed on, with its age at the time.
    pub(super) touches: Vec<([BodyKey; 2], u32)>,
    pub out_of_bounds: bool,
}

impl BodySpec {
    /// The motion that these settings ask for, welds aside.
    pub fn motion(&self) -> Motion {
        match self.def {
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
    pub(super) const HOT: Range<usize> = 0..offset_of!(Self, mass.core);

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
            needs_care: false,
            is_welded: false,
            motion,
            seen: 0,
            active: 0,
            age: 0,
            max_spin: spec.def.max_angular_speed,
            colliders: SmallVec::new(),
            mass: BodyMass::default(),
            watch: None,
            solver: None,
            twin: None,
            spec,
            filter,
            piece_of: DestructibleId::default(),
            watched: false,
            mass_spec: None,
            weld: None,
            welded: Vec::new(),
            children: Vec::new(),
            joints: Vec::new(),
            force: Vector::ZERO,
            torque: Vector::ZERO,
            has_solver_force: false,
            target: None,
            coasts: false,
            touches: Vec::new(),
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

    #[inline]
    pub fn user_data(&self) -> u64 {
        self.spec.def.user_data
    }

    #[inline]
    pub fn center_of_mass(&self) -> Vector {
        self.pose * self.mass.center
    }

    /// Right only for the root of a weld.
    pub fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity.linear + self.velocity.angular.cross(point - self.center_of_mass())
    }

    pub(super) fn listens(&self) -> bool {
        self.watched || self.spec.asks_for_hits() || self.spec.def.notify_world_hit == 1
    }
}

impl Scene {
    /// Checks a host's def. When it replaces a body's, only the handles that differ are looked up,
    /// since the host may have released the others.
    #[inline]
    pub fn resolve(&self, def: BodyDef, replaces: Option<BodyKey>) -> Result<BodySpec> {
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
        Ok(BodySpec { def, shape, rigid, material, preset, gravity, parent })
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
            ..spec.def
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
            inertia_rotation: match body.weld {
                Some(weld) => (weld.offset.rotation.inverse() * mass.axes).into(),
                None => mass.axes.into(),
            },
            stable_id: key.stable_id(),
            weld_root: self.bodies.handle_or_null(body.weld.map(|weld| weld.root)),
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
