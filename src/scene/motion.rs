//! Teleports, velocities and kinematic targets.

use super::{Body, Change, Collider, Placement, Scene, Velocity};
use crate::error::{Error, Result};
use crate::id::{Arena, BodyId, BodyKey, ColliderId};
use crate::math::{Isometry, Vector};
use crate::spatial::Index;
use crate::types::{MAX_SPEED, MOTION_KINEMATIC};

impl Body {
    /// A velocity without what the body's locks and top spin forbid.
    pub(super) fn allowed(&self, velocity: Velocity) -> Velocity {
        if !self.is_dynamic() {
            return velocity;
        }
        let (moves, turns) = self.free_axes();
        let angular = (velocity.angular * turns).clamp_length_max(self.max_spin);
        Velocity { linear: velocity.linear * moves, angular }
    }

    /// 1 for each axis that it can move along and turn about, and 0 for each that is locked.
    pub(super) fn free_axes(&self) -> (Vector, Vector) {
        let locks = self.spec.def.locked_axes;
        let free =
            |first: u32| Vector::from([0, 1, 2].map(|at| (!locks >> (first + at) & 1) as f32));
        (free(0), free(3))
    }
}

#[inline(always)]
pub(super) fn put(
    body: &mut Body,
    pose: Isometry,
    colliders: &mut Arena<ColliderId, Collider>,
    index: &mut Index,
) {
    (body.pose, body.residual) = (pose, Vector::ZERO);
    for &key in &body.colliders {
        let collider = &mut colliders[key];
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
        if key == root && self.is_crowding(key) {
            self.check_crowd(key, &placement.pose)?;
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
        for member in self.welded_through(key) {
            let body = &mut self.bodies[member];
            let pose = match body.weld {
                _ if member == key => placement.pose,
                Some(weld) if key == root => placement.pose * weld.offset,
                _ => placement.pose * old.inv_mul(&body.pose),
            };
            if let Some(weld) = body.weld.as_mut().filter(|_| key != root) {
                weld.offset = root_pose.inv_mul(&pose);
            }
            (body.previous, body.target) = (pose, None);
            self.put(member, pose);
            self.changes.push((member, Change::Teleported));
        }
        self.bodies[key].residual = placement.residual;
        self.driven.remove(key);
        if rebuilds {
            self.stale_mass.insert(root);
            self.enlist(root);
        } else if self.bodies[root].solver.is_some() {
            self.solver.set_pose(&self.bodies[root]);
        } else {
            self.reindex(root);
        }
        self.disturb(root);
        Ok(())
    }

    /// Moves one body's record, colliders and index entries.
    pub(super) fn put(&mut self, key: BodyKey, pose: Isometry) {
        put(&mut self.bodies[key], pose, &mut self.colliders, &mut self.index);
        self.moved.insert(key);
    }

    /// Moves a root and its members within the step just taken, as a correction to it.
    pub fn correct_pose(&mut self, root: BodyKey, pose: Isometry) {
        self.put(root, pose);
        for at in 0..self.bodies[root].welded.len() {
            let member = self.bodies[root].welded[at];
            self.put(member, pose * self.offset(member));
        }
        self.solver.set_pose(&self.bodies[root]);
    }

    /// A welded body has the velocity of its root.
    pub fn velocity(&self, key: BodyKey) -> Velocity {
        self.bodies[self.root(key)].velocity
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
        let body = &mut self.bodies[root];
        (body.velocity, body.target, body.coasts) = (velocity, None, !body.is_dynamic());
        self.driven.remove(root);
        self.solver.set_velocity(body);
        if velocity != Velocity::default() {
            self.wake(root);
        }
        Ok(())
    }

    /// Checks the handle of a body that can be given a target.
    pub fn kinematic_body(&self, body: BodyId) -> Result<BodyKey> {
        let key = self.bodies.key(body)?;
        match &self.bodies[key] {
            Body { weld: Some(_), .. } => Err(Error::invalid("a welded body follows its root")),
            Body { motion: MOTION_KINEMATIC, .. } => Ok(key),
            _ => Err(Error::invalid("only a kinematic body can be given a target")),
        }
    }

    /// The body gets there during the next step or advance, pushing what is in its way.
    pub fn set_target(&mut self, key: BodyKey, target: Placement) {
        let body = &mut self.bodies[key];
        if target.pose == body.pose && !body.coasts {
            body.target = None;
            self.driven.remove(key);
            return;
        }
        (body.target, body.coasts) = (Some(Box::new(target)), false);
        self.wake(key);
        if self.awake.contains(key) {
            self.driven.insert(key);
        }
    }

    pub(super) fn drive_kinematics(&mut self, dt: f32, steps_left: u32) {
        for &key in self.driven.as_slice() {
            let body = &mut self.bodies[key];
            let Some(target) = body.target.as_deref().map(|target| target.pose) else { continue };
            let share = 1.0 / steps_left as f32;
            let next = match steps_left {
                1 => target,
                _ => Isometry::from_parts(
                    body.pose.translation.lerp(target.translation, share),
                    body.pose.rotation.slerp(target.rotation, share),
                ),
            };
            let turn = next.rotation * body.pose.rotation.inverse();
            body.velocity = Velocity {
                linear: (next * body.mass.center - body.center_of_mass()) / dt,
                angular: if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis() / dt,
            };
            self.solver.drive(body, next);
        }
    }

    pub(super) fn finish_targets(&mut self) {
        for at in (0..self.driven.len()).rev() {
            let key = self.driven.as_slice()[at];
            let body = &mut self.bodies[key];
            if let Some(target) = body.target.take_if(|target| target.pose == body.pose) {
                body.residual = target.residual;
                self.driven.remove(key);
            }
        }
    }
}
