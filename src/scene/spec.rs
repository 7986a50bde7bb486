//! A body's settings: checking a host's def, the colliders that it gives, and what a change affects.

use serde::{Deserialize, Serialize};

use super::collider::Fitted;
use super::{Bodies, BodySettings, ColliderSpec, RIGIDS, Rigid};
use crate::collision::{Filter, Settings};
use crate::error::{Error, Result};
use crate::gravity::Gravity;
use crate::id::{BodyKey, GravityKey, Handle, PresetKey, Registry, Shared};
use crate::material::{MATERIALS, Material};
use crate::math::{Isometry, Vector};
use crate::shape::{SHAPES, Shape};
use crate::types::*;

/// A def with its handles looked up. `readout::body_def` puts it together again.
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

    /// It shares its settings with one of `known` if it can.
    pub(super) fn resolve(
        def: BodyDef,
        replaces: Option<BodyKey>,
        known: &[BodySettings],
        bodies: &Bodies,
        collision: &Settings,
        gravity: &Gravity,
    ) -> Result<Self> {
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
        let old = replaces.map(|key| &bodies[key].spec);
        let shape =
            held(&SHAPES, def.shape, old.map(|old| &old.shape)).map_err(|e| e.at("shape"))?;
        let rigid =
            held(&RIGIDS, def.rigid, old.map(|old| &old.rigid)).map_err(|e| e.at("rigid"))?;
        let material = held(&MATERIALS, def.material, old.map(|old| &old.material))
            .map_err(|e| e.at("material"))?;
        let preset = collision.presets.optional_key(def.preset).map_err(|e| e.at("preset"))?;
        let gravity = gravity.fields.optional_key(def.gravity).map_err(|e| e.at("gravity"))?;
        let parent = bodies.optional_key(def.parent).map_err(|error| error.at("parent"))?;
        if let Some(new) = parent.filter(|_| parent != old.and_then(|old| old.parent)) {
            bodies.check_depth(replaces, new)?;
        }
        if let Some(parent) = parent.filter(|_| def.auto_weld == 1) {
            bodies.check_not_a_piece(parent).map_err(|error| error.at("parent"))?;
        }
        let (user_data, owner) = (def.user_data, def.owner);
        let def = BodySettings::like(def, known);
        Ok(Self { def, user_data, owner, shape, rigid, material, preset, gravity, parent })
    }

    /// `current` is what the Custom preset keeps.
    pub(super) fn filter(&self, settings: &Settings, current: Option<Filter>) -> Filter {
        let by_default = || match self.rigid.as_ref().and_then(|rigid| rigid.collision.as_ref()) {
            Some(collision) => collision.filter(settings),
            None => settings.fallback(self.motion() == MOTION_STATIC),
        };
        match self.preset {
            Some(preset) if preset == settings.custom() => current.unwrap_or_else(by_default),
            Some(preset) => settings.presets[preset].filter,
            None => by_default(),
        }
    }
}

/// The colliders that a spec gives, scaled and checked. Most give only their own shape as it is,
/// which takes no room here.
pub(super) struct Fittings(pub Option<Box<[Fitted]>>);

impl Fittings {
    pub fn of(spec: &mut BodySpec) -> Result<Self> {
        make_movable_to_simulate(spec);
        let is_plane = spec.shape.as_ref().is_some_and(|shape| shape.kind() == SHAPE_PLANE);
        if spec.rigid.is_none() && Vector::from(spec.def.scale) == Vector::ONE && !is_plane {
            return Ok(Self(None));
        }
        let from_file = spec.rigid.iter().flat_map(|rigid| rigid.colliders(spec.def.simulate == 1));
        let specs = spec.shape.clone().map(ColliderSpec::new).into_iter().chain(from_file.cloned());
        let colliders: Box<[Fitted]> =
            specs.map(|collider| collider.fit(spec, true)).collect::<Result<_>>()?;
        check_weldable(spec, colliders.iter().map(|fitted| fitted.shape.kind()))?;
        Ok(Self(Some(colliders)))
    }

    pub fn len(&self, spec: &BodySpec) -> usize {
        self.0.as_ref().map_or(spec.shape.iter().len(), |colliders| colliders.len())
    }

    /// The first one's shape, and its pose in the body's frame.
    pub fn first<'a>(&'a self, spec: &'a BodySpec) -> Option<(&'a Shape, Isometry)> {
        match &self.0 {
            Some(colliders) => colliders.first().map(|first| (&*first.shape, first.local)),
            None => spec.shape.as_deref().map(|shape| (shape, Isometry::IDENTITY)),
        }
    }
}

pub(super) fn make_movable_to_simulate(spec: &mut BodySpec) {
    if spec.def.simulate == 1 && spec.def.mobility != MOBILITY_MOVABLE {
        spec.def.mobility = MOBILITY_MOVABLE;
    }
}

pub(super) fn check_weldable(
    spec: &BodySpec,
    mut kinds: impl Iterator<Item = ShapeKind>,
) -> Result {
    if spec.def.auto_weld == 1 && kinds.any(|kind| kind == SHAPE_PLANE) {
        return Err(Error::invalid("a plane has no end, so a welded body cannot have one"));
    }
    Ok(())
}

fn differ<T>(a: &Option<Shared<T>>, b: &Option<Shared<T>>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => !a.same(b),
        _ => a.is_some() != b.is_some(),
    }
}

pub(super) fn gives_other_colliders(old: &BodySpec, new: &BodySpec) -> bool {
    let swaps = new.rigid.as_ref().is_some_and(|rigid| rigid.simulating_colliders.is_some());
    differ(&old.shape, &new.shape)
        || differ(&old.rigid, &new.rigid)
        || (swaps && old.def.simulate != new.def.simulate)
}

/// Whether its pairs would differ.
pub(super) fn changes_structure(old: &BodySpec, new: &BodySpec) -> bool {
    let structure = |spec: &BodySpec| {
        let def = &spec.def;
        let switches = [def.enabled, def.always_create_physics_state];
        let weld = spec.parent.filter(|_| def.auto_weld == 1);
        (spec.motion(), spec.preset, weld, def.dominance, switches)
    };
    structure(old) != structure(new) || differ(&old.material, &new.material)
}

/// Whether the body would move differently, so that it must wake.
pub(super) fn changes_physics(old: &BodySpec, new: &BodySpec) -> bool {
    let physics = |BodySpec { def, gravity, .. }: &BodySpec| {
        let mass = (def.mass_mode, def.mass, def.center_of_mass_offset, def.inertia_scale);
        let weight = (*gravity, def.enable_gravity, def.gravity_scale);
        let drag = (def.linear_damping, def.angular_damping, def.max_angular_speed);
        let rest = (def.sleep_threshold, def.wake_counter, def.stable_threshold);
        let solver = (def.position_iterations, def.velocity_iterations, def.ccd, def.locked_axes);
        (mass, weight, drag, rest, solver)
    };
    physics(old) != physics(new)
}
