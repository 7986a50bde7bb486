//! Keeps fast-rolling bodies on the ground.
//!
//! Rapier's contact points turn with their body through a step. On a wheel they soon rise off the
//! ground, so it falls for most of each step, sinks, and catches on the edges of triangles. This
//! finishes the contact against the plane that the step began with.

use parry3d::shape::TypedShape;

use super::seams::Floor;
use super::{Body, Collider, Scene};
use crate::id::{BodyKey, Handle};
use crate::math::Vector;

/// Below this turn in one step, in radians, the contact point stays near enough to the ground.
pub(super) const LEAST_TURN: f32 = 0.04;
/// The cosine within which a cylinder's spin counts as about its own axis.
const ON_AXIS: f32 = 0.99;

/// What a rolling body rests on.
struct Ground {
    point: Vector,
    /// Toward the body.
    normal: Vector,
    velocity: Vector,
    friction: f32,
    is_chunk: bool,
}

impl Scene {
    /// For a ball on chunks, returns its collider's slot and its floor.
    pub(super) fn keep_rolling(&mut self, root: BodyKey, dt: f32) -> Option<(u32, Floor)> {
        let body = &self.bodies[root];
        let [key] = body.colliders[..] else { return None };
        let wheel = &self.colliders[key];
        let (radius, axle) = roundness(wheel, body).filter(|_| body.welded.is_empty())?;
        let mut is_on_chunks = false;
        // Anything faster is an impact, which the solver must bounce.
        let settling = 2.0 * self.gravity_on(root, wheel.pose.translation).length() * dt;
        let began = body.previous * wheel.local.translation;
        let (mut center, mut velocity) = (wheel.pose.translation, body.velocity);
        for ground in self.grounds(wheel).filter(|g| g.normal.dot(axle).abs() < 1.0 - ON_AXIS) {
            is_on_chunks |= ground.is_chunk;
            let height = |center: Vector| (center - ground.point).dot(ground.normal) - radius;
            let level = height(began + ground.velocity * dt).min(0.0);
            let sinking = (ground.velocity - velocity.linear).dot(ground.normal);
            if height(center) > 0.0 || !(0.0..=settling).contains(&sinking) {
                continue;
            }
            center += ground.normal * (level - height(center)).max(0.0);
            velocity.linear += ground.normal * sinking;

            let arm = ground.normal * -radius;
            let slip = velocity.linear + velocity.angular.cross(arm) - ground.velocity;
            let (along, speed) = slip.reject_from_normalized(ground.normal).normalize_and_length();
            let spin = body.mass.spin_from(body.pose.rotation, arm.cross(along) * body.mass.mass);
            let grip = (speed / (1.0 + spin.cross(arm).dot(along))).min(ground.friction * sinking);
            velocity.linear -= along * grip;
            velocity.angular -= spin * grip;
        }
        if velocity != body.velocity && velocity.angular.is_finite() {
            let (mut pose, velocity) = (body.pose, body.allowed(velocity));
            pose.translation += (center - wheel.pose.translation) * body.free_axes().0;
            self.bodies[root].velocity = velocity;
            self.solver.set_velocity(&self.bodies[root]);
            self.correct_pose(root, pose);
        }
        let ball = self.colliders[key].solver.filter(|_| is_on_chunks && axle == Vector::ZERO)?;
        Some((key.slot, self.floor_under(ball)?))
    }

    /// The static and kinematic surfaces that a collider was near when the step began.
    fn grounds(&self, wheel: &Collider) -> impl Iterator<Item = Ground> {
        let narrow_phase = &self.solver.world.narrow_phase;
        let pairs = wheel.solver.into_iter().flat_map(|own| narrow_phase.contact_pairs_with(own));
        let manifolds =
            pairs.flat_map(|pair| pair.solver_manifolds().iter().map(move |m| (pair, m)));
        manifolds.filter_map(move |(pair, manifold)| {
            let is_first = Some(pair.collider2) == wheel.solver;
            let side = if is_first { pair.collider1 } else { pair.collider2 };
            let ground = &self.colliders[self.collider_of(side)?];
            let owner = &self.bodies[self.root(ground.body)];
            if owner.is_dynamic() || manifold.data.solver_contacts.is_empty() {
                return None;
            }
            let deepest = manifold.find_deepest_contact()?;
            let (part, point, normal) = match is_first {
                true => (manifold.subshape_pos1(), deepest.local_p1, manifold.data.normal),
                false => (manifold.subshape_pos2(), deepest.local_p2, -manifold.data.normal),
            };
            let point = ground.pose * part.map_or(point, |part| part * point);
            let (friction, is_chunk) = (manifold.data.friction, !owner.piece_of.is_null());
            Some(Ground { point, normal, velocity: owner.velocity_at(point), friction, is_chunk })
        })
    }
}

/// The radius on which a collider rolls, and its axle, which is zero for a sphere.
fn roundness(wheel: &Collider, body: &Body) -> Option<(f32, Vector)> {
    let axle = wheel.pose.rotation * Vector::Y;
    let on_axis = body.velocity.angular.normalize_or_zero().dot(axle).abs() > ON_AXIS;
    let round = match wheel.shape.geometry.as_typed_shape() {
        TypedShape::Ball(ball) => (ball.radius, Vector::ZERO),
        TypedShape::Capsule(capsule) if on_axis => (capsule.radius, axle),
        TypedShape::Cylinder(cylinder) if on_axis => (cylinder.radius, axle),
        _ => return None,
    };
    let balanced = body.mass.center.distance(wheel.local.translation) < 0.01 * round.0;
    balanced.then_some(round)
}
