//! What rapier calls during a step. It runs on solver threads, so nothing here may panic.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rapier3d::prelude::{
    ActiveHooks, ColliderHandle, ColliderSet, CollisionEvent, ContactModificationContext,
    ContactPair, EventHandler, PairFilterContext, PhysicsHooks, RigidBodySet, SoftBodySet,
    SoftBodyTearEvent, SolverFlags,
};
use serde::{Deserialize, Serialize};

use super::Collider;
use super::seams::Floors;
use crate::id::Shared;
use crate::material;
use crate::math::Vector;
use crate::platform::Mutex;
use crate::shape::Shape;
use crate::types::MaterialDef;

/// Below this speed, in m/s, static friction holds.
const SLIDING_SPEED: f32 = 0.02;

/// What a solver collider carries in its user data.
#[derive(Clone, Copy)]
pub struct Label {
    pub collider: u32,
    pub body: u32,
    /// Zero unless the body is dynamic.
    pub dominance: u8,
    pub is_twin: bool,
}

impl From<Label> for u128 {
    fn from(Label { collider, body, dominance, is_twin }: Label) -> Self {
        Self::from(collider)
            | Self::from(body) << 32
            | Self::from(dominance) << 64
            | Self::from(is_twin) << 72
    }
}

impl From<u128> for Label {
    fn from(bits: u128) -> Self {
        let (collider, body) = (bits as u32, (bits >> 32) as u32);
        Self { collider, body, dominance: (bits >> 64) as u8, is_twin: bits >> 72 != 0 }
    }
}

/// A collider whose friction and restitution rapier cannot work out alone.
#[derive(Clone, Serialize, Deserialize)]
pub struct Surface {
    shape: Shared<Shape>,
    material: MaterialDef,
}

impl Surface {
    pub fn of(collider: &Collider) -> Option<Self> {
        let material = material::properties(collider.material.as_ref());
        let special =
            collider.shape.face_materials.is_some() || material::needs_own_combining(&material);
        special.then(|| Self { shape: collider.shape.clone(), material })
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Hooks {
    /// By collider slot.
    pub surfaces: BTreeMap<u32, Surface>,
    /// The body slots of each joint between a moving and a static body that must not collide, the
    /// lower first, and then the joint's own. Rapier sees to the rest, but knows no static bodies.
    pub jointed: BTreeSet<(u32, u32, u32)>,
    pub floors: Floors,
    #[serde(skip)]
    pub ignored: Option<Arc<BTreeSet<(u32, u32)>>>,
    /// The pairs that pressed on each other in this step, where one side listens. In any order.
    #[serde(skip)]
    pub pressed: Mutex<Vec<[ColliderHandle; 2]>>,
}

impl Hooks {
    /// Returns the hooks that a collider needs. They cost time, so most have none.
    pub fn register(
        &mut self,
        label: Label,
        surface: Option<Surface>,
        ignores: bool,
    ) -> ActiveHooks {
        let mut hooks = ActiveHooks::empty();
        hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, ignores || label.dominance > 1);
        hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, surface.is_some());
        self.surfaces.extend(surface.map(|surface| (label.collider, surface)));
        hooks
    }

    fn material(&self, solved: &rapier3d::prelude::Collider, point: Vector) -> MaterialDef {
        let Some(Surface { shape, material }) = self.surfaces.get(&(solved.user_data as u32))
        else {
            return MaterialDef {
                friction: solved.friction(),
                restitution: solved.restitution(),
                friction_combine: solved.friction_combine_rule() as u32,
                restitution_combine: solved.restitution_combine_rule() as u32,
                ..MaterialDef::default()
            };
        };
        // Clustered contacts do not say which triangle they came from.
        let part = || shape.part_at(solved.position().inverse_transform_point(point));
        let of_face = shape.face_materials.as_ref().and_then(|_| shape.material(part()));
        of_face.map_or(*material, |material| **material)
    }
}

impl PhysicsHooks for Hooks {
    /// Rapier's dominance has no neutral group. So a dominant body does not meet those below it:
    /// its kinematic twin does, and meets nothing else.
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let label = |handle| context.colliders.get(handle).map(|c| Label::from(c.user_data));
        let (a, b) = (label(context.collider1)?, label(context.collider2)?);
        let dominates = |high: Label, low: Label| (1..high.dominance).contains(&low.dominance);
        let meets = match (a.is_twin, b.is_twin) {
            (false, false) => !dominates(a, b) && !dominates(b, a),
            (true, false) => dominates(a, b),
            (false, true) => dominates(b, a),
            (true, true) => false,
        };
        let ignored = self.ignored.as_ref().is_some_and(|pairs| pairs.contains(&(a.body, b.body)));
        let (low, high) = (a.body.min(b.body), a.body.max(b.body));
        let jointed = self.jointed.range((low, high, 0)..=(low, high, u32::MAX)).next().is_some();
        (meets && !ignored && !jointed).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        self.floors.level(context);
        let (bodies, colliders) = (context.bodies, context.colliders);
        let (Some(a), Some(b)) =
            (colliders.get(context.collider1), colliders.get(context.collider2))
        else {
            return;
        };
        let Some(manifold) = context.rigid_mut() else { return };
        let count = manifold.solver_contacts.len() as f32;
        let is_plain = |side| !self.surfaces.contains_key(&Label::from(side).collider);
        if count == 0.0 || (is_plain(a.user_data) && is_plain(b.user_data)) {
            return;
        }
        let point = manifold.solver_contacts.iter().map(|c| c.anchor1).sum::<Vector>() / count;
        let velocity = |side: &rapier3d::prelude::Collider| {
            let body = side.parent().and_then(|parent| bodies.get(parent));
            body.map_or(Vector::ZERO, |body| body.velocity_at_point(point))
        };
        let slip = (velocity(a) - velocity(b)).reject_from_normalized(*manifold.normal);
        let materials = [self.material(a, point), self.material(b, point)];
        (*manifold.friction, *manifold.restitution) =
            material::combined(&materials, slip.length() > SLIDING_SPEED);
    }
}

impl EventHandler for Hooks {
    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &RigidBodySet,
        _: &ColliderSet,
        pair: &ContactPair,
        _: f32,
    ) {
        self.pressed.lock().push([pair.collider1, pair.collider2]);
    }

    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
