//! The ways in which a call moves a body: teleports, velocities, targets, impulses and forces.

use super::crowd::Crowd;
use super::targets::Target;
use super::{Body, Change, Colliders, Placement, Scene, Velocity};
use crate::error::{Error, Result};
use crate::id::BodyKey;
use crate::math::Vector;
use crate::spatial::Index;
use crate::types::MAX_SPEED;

#[inline(always)]
pub(super) fn put(
    body: &mut Body,
    Placement { pose, residual }: Placement,
    colliders: &mut Colliders,
    index: &mut Index,
) {
    (body.pose, body.residual) = (pose, residual);
    for &key in &body.colliders {
        let collider = colliders.untracked_mut(key);
        collider.pose = pose * collider.local;
        if collider.indexed {
            index.set_pose(key.slot, &collider.pose);
        }
    }
}

impl Scene {
    /// Jumps to a pose, with no contacts on the way. A welded body moves within its weld.
    pub fn teleport(&mut self, key: BodyKey, placement: Placement) -> Result {
        let root = self.root(key);
        if key == root && self.bodies.is_crowding(key) {
            Crowd::of(self).check(key, &placement.pose)?;
        }
        let rebuilds = key != root || self.bodies[root].is_static();
        if rebuilds {
            self.withdraw(root);
        }
        self.each_collider(root, |scene, collider| {
            if scene.colliders[collider].indexed {
                scene.wake_parked_near(collider);
            }
        });
        let (old, root_pose) = (self.bodies[key].pose, self.bodies[root].pose);
        for member in self.bodies.welded_through(key) {
            let body = &mut self.bodies[member];
            let new = match &body.weld {
                _ if member == key => placement,
                Some(weld) if key == root => placement.then(&weld.offset),
                _ => placement.then(&old.inv_mul(&body.pose)),
            };
            if let Some(weld) = body.weld.as_mut().filter(|_| key != root) {
                weld.offset = root_pose.inv_mul(&new.pose);
            }
            (body.previous, body.previous_residual, body.target) = (new.pose, new.residual, None);
            self.put(member, new);
            self.changes.push((member, Change::Teleported));
        }
        self.kinematics.driven.remove(key);
        if rebuilds {
            self.stale_mass.insert(root);
            self.enlist(root);
        } else if !self.awake.contains(root) {
            self.reindex(root);
        }
        if old != placement.pose {
            self.disturb_partners(root);
        }
        self.disturb(root);
        Ok(())
    }

    /// Moves one body's record, colliders and index entries.
    pub(super) fn put(&mut self, key: BodyKey, placement: Placement) {
        put(&mut self.bodies[key], placement, &mut self.colliders, &mut self.index);
        self.moved.insert(key);
    }

    /// A kinematic body keeps the velocity until it is given another, or a target.
    pub fn set_velocity(&mut self, key: BodyKey, velocity: Velocity) -> Result {
        let root = self.root(key);
        if self.bodies[root].is_static() {
            return Err(Error::invalid("a static body cannot be given a velocity"));
        }
        let velocity = self.bodies[root].allowed(velocity);
        for (name, part) in [("linear", velocity.linear), ("angular", velocity.angular)] {
            if !(0.0..=MAX_SPEED).contains(&part.length()) {
                let cause =
                    format!("the {name} velocity would be {part}; the limit is {MAX_SPEED:e}");
                return Err(Error::limit(cause));
            }
        }
        self.refresh_masses();
        self.progressing(root).velocity = velocity;
        if !self.bodies[root].is_dynamic() {
            (self.bodies[root].target, self.bodies[root].coasts) = (None, true);
            self.kinematics.driven.remove(root);
        }
        if velocity != Velocity::default() {
            self.wake(root);
        }
        Ok(())
    }

    /// The body goes there evenly, pushing what is in its way.
    pub fn set_target(&mut self, key: BodyKey, placement: Placement) {
        let body = &mut self.bodies[key];
        if placement == body.placement() && !body.coasts {
            body.target = None;
            self.kinematics.driven.remove(key);
            return;
        }
        // One that is given again keeps its time, or the body would never quite arrive.
        if body.target.as_ref().is_none_or(|target| target.placement != placement) {
            (body.target, body.coasts) = (Some(Box::new(Target::new(placement))), false);
        }
        self.wake(key);
        if self.awake.contains(key) {
            self.kinematics.driven.insert(key);
        }
    }

    /// At the centre of mass, or at `point`.
    pub fn apply_impulse(
        &mut self,
        key: BodyKey,
        impulse: Vector,
        point: Option<Vector>,
    ) -> Result {
        let (root, turn) = self.lever(key, impulse, point)?;
        self.kick(root, impulse, turn)
    }

    pub fn apply_angular_impulse(&mut self, key: BodyKey, impulse: Vector) -> Result {
        let root = self.pushable(key)?;
        self.kick(root, Vector::ZERO, impulse)
    }

    /// For the next step: at the centre of mass, or at `point`.
    pub fn apply_force(&mut self, key: BodyKey, force: Vector, point: Option<Vector>) -> Result {
        let (root, torque) = self.lever(key, force, point)?;
        self.load(root, force, torque);
        Ok(())
    }

    /// A force for the next step that lets a dynamic root fall asleep under it, and then sleep on.
    pub fn apply_weight(&mut self, root: BodyKey, force: Vector, point: Vector) {
        if self.awake.contains(root) {
            let body = &mut self.bodies[root];
            body.force += force;
            body.torque += (point - body.center_of_mass()).cross(force);
        }
    }

    pub fn apply_torque(&mut self, key: BodyKey, torque: Vector) -> Result {
        let root = self.pushable(key)?;
        self.load(root, Vector::ZERO, torque);
        Ok(())
    }

    fn pushable(&mut self, key: BodyKey) -> Result<BodyKey> {
        let root = self.root(key);
        if !self.bodies[root].is_dynamic() {
            return Err(Error::invalid("only a dynamic body can be pushed"));
        }
        self.refresh_masses();
        Ok(root)
    }

    /// The root that takes a push, and the push's moment about its centre of mass.
    fn lever(
        &mut self,
        key: BodyKey,
        push: Vector,
        at: Option<Vector>,
    ) -> Result<(BodyKey, Vector)> {
        let root = self.pushable(key)?;
        let arm = at.map_or(Vector::ZERO, |point| point - self.bodies[root].center_of_mass());
        Ok((root, arm.cross(push)))
    }

    pub(super) fn kick(&mut self, root: BodyKey, linear: Vector, angular: Vector) -> Result {
        self.set_velocity(root, self.bodies[root].kicked(linear, angular))
    }

    /// A body that cannot move in the next step does not save the force for later.
    pub(super) fn load(&mut self, root: BodyKey, force: Vector, torque: Vector) {
        if self.bodies.takes_part(root, &self.colliders) && (force, torque) != Default::default() {
            self.wake(root);
            let body = &mut self.bodies[root];
            self.frame_forces.loaded.extend((!body.has_forces()).then_some(root));
            body.force += force;
            body.torque += torque;
        }
    }
}
