//! Keeps a rolling ball from hopping at the seams between the chunks of a floor.
//!
//! The ball is in contact with the edge of the next chunk before it gets there. That contact leans
//! back, and the solver takes it for a ramp. But a ball that moves along a plane can strike nothing
//! that lies under the plane, so such contacts are dropped.

use std::collections::BTreeMap;

use parry3d::shape::Ball;
use rapier3d::prelude::{ActiveHooks, ColliderHandle, ContactModificationContext};
use serde::{Deserialize, Serialize};

use super::hooks::Label;
use super::{Scene, Solver};
use crate::math::Vector;

/// Chunks that are meant to be flush differ by less than this, in metres.
const FLUSH: f32 = 1e-3;
/// Rapier merges contacts whose normals are within this angle, in radians, under any one of them.
const MERGED: f32 = 0.1;
/// A ball that sinks into its floor faster than this, in m/s, has been knocked off its course.
const SINKING: f32 = 0.2;

/// The plane that a ball rolled on in the last step.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Floor {
    ball: ColliderHandle,
    point: Vector,
    /// Toward the ball.
    normal: Vector,
}

/// By the ball's collider slot.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Floors(BTreeMap<u32, Floor>);

impl Floor {
    fn height(&self, point: Vector) -> f32 {
        (point - self.point).dot(self.normal)
    }
}

impl Floors {
    /// Runs on solver threads, so it may not panic.
    pub fn level(&self, context: &mut ContactModificationContext) {
        let (bodies, colliders) = (context.bodies, context.colliders);
        for (handle, is_second) in [(context.collider1, false), (context.collider2, true)] {
            let Some(ball) = colliders.get(handle) else { continue };
            let floor = self.0.get(&Label::from(ball.user_data).collider);
            let Some(floor) = floor.filter(|floor| floor.ball == handle) else { continue };
            let Some(&Ball { radius }) = ball.shape().as_ball() else { continue };
            let other = if is_second { context.rigid_body1 } else { context.rigid_body2 };
            let is_static = other.and_then(|other| bodies.get(other)).is_none_or(|b| b.is_fixed());
            let body = ball.parent().and_then(|body| bodies.get(body)).filter(|_| is_static);
            let (Some(body), Some(manifold)) = (body, context.rigid_mut()) else { continue };
            let sign = if is_second { 1.0 } else { -1.0 };
            let (normal, velocity) = (*manifold.normal * sign, body.linvel());
            let is_under = manifold.solver_contacts.iter().all(|contact| {
                floor.height(if is_second { contact.anchor1 } else { contact.anchor2 }) < FLUSH
            });
            let is_above = floor.height(ball.translation()) > 0.0;
            if !is_under || !is_above || velocity.dot(floor.normal) < -SINKING {
                continue;
            }
            if normal.distance(floor.normal) < MERGED {
                *manifold.normal = floor.normal * sign;
                // A point ahead of a rolling ball's foot is on its way down, and would be struck.
                let foot = ball.translation() - floor.normal * radius;
                for contact in manifold.solver_contacts.iter_mut() {
                    (contact.anchor1, contact.anchor2) = (foot, foot);
                }
            } else if velocity.dot(normal) < 0.0 {
                manifold.solver_contacts.clear();
            }
        }
    }
}

impl Scene {
    /// The plane of the nearest static surface, as it was when the step began.
    pub(super) fn floor_under(&self, ball: ColliderHandle) -> Option<Floor> {
        let pairs = self.solver.world.narrow_phase.contact_pairs_with(ball);
        let manifolds = pairs.flat_map(|pair| pair.manifolds().iter().map(move |own| (pair, own)));
        let floors = manifolds.filter_map(|(pair, manifold)| {
            let contact = manifold.points.first()?;
            let (side, part, point, normal) = match pair.collider2 == ball {
                true => {
                    (pair.collider1, manifold.subshape_pos1(), contact.local_p1, manifold.local_n1)
                }
                false => {
                    (pair.collider2, manifold.subshape_pos2(), contact.local_p2, manifold.local_n2)
                }
            };
            let ground = &self.colliders[self.collider_of(side)?];
            let pose = part.map_or(ground.pose, |part| ground.pose * *part);
            let floor = Floor { ball, point: pose * point, normal: pose.rotation * normal };
            self.bodies[self.root(ground.body)].is_static().then_some((contact.dist, floor))
        });
        floors.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, floor)| floor)
    }
}

impl Solver {
    /// Gives the floors for the next step. Hooks cost time, so only these balls get one.
    pub(super) fn set_floors(&mut self, floors: Vec<(u32, Floor)>) {
        let Floors(old) = std::mem::take(&mut self.hooks.floors);
        for (slot, floor) in floors {
            // One contact gives a poor normal, so a plane is kept for as long as it fits.
            let fits = |old: &&Floor| {
                old.ball == floor.ball
                    && old.height(floor.point).abs() < FLUSH / 2.0
                    && old.normal.distance(floor.normal) < MERGED
            };
            self.hooks.floors.0.insert(slot, *old.get(&slot).filter(fits).unwrap_or(&floor));
        }
        for (slot, floor) in old.iter().chain(&self.hooks.floors.0) {
            let Some(mut hooks) = self.world.colliders.get(floor.ball).map(|it| it.active_hooks())
            else {
                continue;
            };
            let before = hooks;
            let is_needed =
                self.hooks.floors.0.contains_key(slot) || self.hooks.surfaces.contains_key(slot);
            hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, is_needed);
            if hooks != before {
                self.world.colliders[floor.ball].set_active_hooks(hooks);
            }
        }
    }
}
