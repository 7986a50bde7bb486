//! The record of one body, and what follows from the bodies' records alone.

use std::mem::offset_of;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::targets::Target;
use super::{BodyMass, BodySpec, Collider, Colliders, MassSpec, Placement};
use crate::collision::Filter;
use crate::dynamics::{Memory, Tuning, spin_from};
use crate::error::{Error, Result};
use crate::id::{Arena, BodyId, BodyKey, ColliderKey, DestructibleId, Handle, JointKey};
use crate::math::{Isometry, Vector, WorldVector};
use crate::types::*;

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

pub type Bodies = Arena<BodyId, Body>;

/// Two bodies that have lately pressed on each other, with the age of their keeper at the time.
pub(super) type Touch = ([BodyKey; 2], u32);

/// The fields that every step touches come first, to share cache lines.
#[derive(Clone, Serialize, Deserialize)]
#[repr(C)]
pub struct Body {
    pub pose: Isometry,
    /// Where the last step began.
    pub previous: Isometry,
    /// A welded body's is unused: see `Bodies::velocity`.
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

impl Body {
    /// The bytes that a step reads and writes.
    pub(super) const HOT: Range<usize> = 0..offset_of!(Self, spec);
    /// Those that a query reports.
    pub const IDENTITY: Range<usize> = offset_of!(Self, colliders)..offset_of!(Self, watched);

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

    /// A velocity without what the body's locks and top spin forbid.
    pub(super) fn allowed(&self, velocity: Velocity) -> Velocity {
        if !self.is_dynamic() {
            return velocity;
        }
        let (moves, turns) = self.tuning.free_axes();
        let angular = (velocity.angular * turns).clamp_length_max(self.tuning.max_spin);
        Velocity { linear: velocity.linear * moves, angular }
    }

    /// Its velocity after an impulse and an angular one.
    pub(super) fn kicked(&self, linear: Vector, angular: Vector) -> Velocity {
        Velocity {
            linear: self.velocity.linear + linear / self.mass.mass,
            angular: self.velocity.angular + self.spin_from(angular),
        }
    }

    /// What its feature or rigid file says of its mass.
    pub fn mass_spec(&self) -> Option<&MassSpec> {
        self.mass_spec.as_deref().or(self.spec.rigid.as_ref().map(|rigid| &rigid.mass))
    }

    /// Where it was `fraction` of the way through the last step.
    #[inline]
    pub(super) fn interpolated(&self, fraction: f32) -> Placement {
        let from = Placement { pose: self.previous, residual: self.previous_residual };
        if fraction == 1.0 || from == self.placement() {
            return self.placement();
        }
        from.blended(&self.placement(), fraction)
    }
}

impl Bodies {
    pub fn can_step_up(&self, key: BodyKey) -> bool {
        match self[key].spec.def.step_up {
            STEP_UP_OWNER => self[self.family(key)].spec.def.can_be_base == 1,
            step_up => step_up == STEP_UP_ALLOW,
        }
    }

    /// Whether both it and the root of its weld are enabled.
    pub fn is_enabled(&self, key: BodyKey) -> bool {
        [key, self.root(key)].iter().all(|&key| self[key].spec.def.enabled == 1)
    }

    pub fn check_not_a_piece(&self, key: BodyKey) -> Result {
        if self[key].piece_of.is_null() {
            return Ok(());
        }
        Err(Error::invalid("the body is a piece of a destructible, which looks after it"))
    }

    /// Checks the handle of a body that the host may edit or destroy.
    pub fn own_body(&self, body: BodyId) -> Result<BodyKey> {
        let key = self.key(body)?;
        self.check_not_a_piece(key)?;
        Ok(key)
    }

    /// Checks the handle of a body that can be given a target.
    pub fn kinematic_body(&self, body: BodyId) -> Result<BodyKey> {
        let key = self.key(body)?;
        match &self[key] {
            Body { weld: Some(_), .. } => Err(Error::invalid("a welded body follows its root")),
            Body { motion: MOTION_KINEMATIC, .. } => Ok(key),
            _ => Err(Error::invalid("only a kinematic body can be given a target")),
        }
    }

    /// Checks the handle of a body that can follow another engine's.
    pub fn follower(&self, body: BodyId) -> Result<BodyKey> {
        let key = self.key(body)?;
        match &self[key] {
            Body { weld: Some(_), .. } => Err(Error::invalid("a welded body follows its root")),
            body if body.is_static() => Err(Error::invalid("a static body cannot follow anything")),
            _ => Ok(key),
        }
    }

    #[inline]
    pub fn is_asleep(&self, key: BodyKey) -> bool {
        let root = &self[self.root(key)];
        root.is_dynamic() && root.rest != Rest::Awake
    }

    /// A welded body has the velocity of its root.
    pub fn velocity(&self, key: BodyKey) -> Velocity {
        self[self.root(key)].velocity
    }

    /// Whether a body already counts toward crowds.
    pub(super) fn is_crowding(&self, key: BodyKey) -> bool {
        self[key].is_dynamic() && self.is_enabled(key)
    }

    pub fn joints_of(&self, root: BodyKey) -> impl Iterator<Item = JointKey> {
        self.members(root).flat_map(|member| self[member].joints.iter().copied())
    }

    /// The colliders of a body and of all that is welded into it.
    pub fn colliders_of<'a>(
        &self,
        root: BodyKey,
        colliders: &'a Colliders,
    ) -> impl Iterator<Item = (ColliderKey, &'a Collider)> {
        (self.members(root).flat_map(|member| &self[member].colliders))
            .map(|&key| (key, &colliders[key]))
    }

    /// Whether a root is enabled and has physics state. No Collision has none unless it asks.
    pub(super) fn takes_part(&self, root: BodyKey, colliders: &Colliders) -> bool {
        let body = &self[root];
        let has_state = || {
            !body.filter.is_off()
                || body.spec.def.always_create_physics_state == 1
                || self.colliders_of(root, colliders).any(|(_, collider)| !collider.filter.is_off())
        };
        body.spec.def.enabled == 1 && (!body.is_dynamic() || has_state())
    }

    /// Gives a root and its members the motion that its settings ask for.
    pub(super) fn adopt_motion(&mut self, root: BodyKey) {
        let body = &mut self[root];
        let motion = body.spec.motion();
        if std::mem::replace(&mut body.motion, motion) != motion {
            let pinned = motion == MOTION_DYNAMIC && body.spec.def.start_awake == 0;
            body.rest = if pinned { Rest::Pinned } else { Rest::Awake };
            (body.target, body.coasts) = (None, false);
            (body.force, body.torque, body.memory) = Default::default();
            if motion != MOTION_DYNAMIC || pinned {
                body.velocity = Default::default();
            }
        }
        for at in 0..self[root].welded.len() {
            let member = self[root].welded[at];
            self[member].motion = motion;
        }
    }
}
