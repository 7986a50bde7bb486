//! Copies a step's results into the records.

use super::origin::RANGE;
use super::stepper::Awake;
use super::{Body, Collider, Placement, Rest, Scene, Velocity};
use crate::dynamics::{Memory, Mover};
use crate::id::BodyKey;
use crate::math::{Rotation, Vector};

/// How many bodies ahead the cache is asked for.
const LOOK_AHEAD: usize = 8;
/// A kinematic body that has stood still for this many seconds leaves the step.
const KINEMATIC_REST: f32 = 0.5;

impl Scene {
    pub(super) fn read_back(&mut self, dt: f32) {
        let mut awake = std::mem::take(&mut self.stepper.results.awake);
        let last_stepped = std::mem::take(&mut self.stepped);
        self.stepped.reserve(last_stepped.len());
        self.quarantined.clear();
        for entry in awake.entries.iter().skip(awake.first_woken) {
            self.set_rest(entry.key, Rest::Awake);
        }
        self.arrivals.clear();
        self.frame_forces.loaded.clear();
        let sleepers = self.copy_movers(&awake, dt);
        awake.clear();
        self.stepper.results.awake = awake;

        for &key in &sleepers {
            self.bodies[key].velocity = Velocity::default();
            self.set_rest(key, Rest::Asleep);
            if self.bodies[key].is_dynamic() {
                self.moved.insert(key);
            }
        }
        self.fell_asleep = sleepers;
        // What has just fallen asleep has its pairs already.
        self.newly_still = None;
        // Those that moved last time and not now end their interpolation.
        if last_stepped != self.stepped {
            for key in last_stepped {
                if self.bodies.get(key).is_some_and(|body| body.seen != self.tick) {
                    let body = self.progressing(key);
                    (body.previous, body.previous_residual) = (body.pose, body.residual);
                    self.moved.insert(key);
                }
            }
        }
        self.index.maintain();
        self.quarantined.sort_unstable();
        for key in self.quarantined.clone() {
            (self.bodies[key].velocity, self.bodies[key].memory) = Default::default();
            self.edit_def(key, |def| def.enabled = 0);
        }
    }

    /// Returns those that have come to rest.
    fn copy_movers(&mut self, awake: &Awake, dt: f32) -> Vec<BodyKey> {
        let mut sleepers = Vec::new();
        for (at, (entry, mover)) in awake.entries.iter().zip(&awake.movers).enumerate().skip(1) {
            if let Some(later) = awake.entries.get(at + 2 * LOOK_AHEAD) {
                self.bodies.prefetch(later.key, Body::HOT);
                if let Some(&soon) =
                    self.bodies[awake.entries[at + LOOK_AHEAD].key].colliders.first()
                {
                    self.colliders.prefetch(soon, Collider::HOT);
                    self.index.prefetch(soon.slot);
                }
            }
            // A checkpoint saves the `Progress` of all that is awake.
            let key = entry.key;
            let body = match mover.is_dynamic {
                true => self.bodies.untracked_mut(key),
                false => &mut self.bodies[key],
            };
            body.age = body.age.wrapping_add(1);
            let (placement, rests) = match mover.is_dynamic {
                true => (take_result(body, mover), mover.falls_asleep),
                false => move_kinematic(body, dt),
            };
            if !mover.is_dynamic && body.target.is_none() {
                self.kinematics.driven.remove(key);
            }
            let is_in_range = placement.pose.translation.abs().cmple(Vector::splat(RANGE)).all();
            let sum =
                body.velocity.linear.length_squared() + body.velocity.angular.length_squared();
            if !(is_in_range && (sum + placement.pose.rotation.w).is_finite()) {
                self.quarantined.push(key);
                continue;
            }
            sleepers.extend(rests.then_some(key));
            if placement == body.placement() {
                continue;
            }
            body.leave(self.tick);
            super::motion::put(body, placement, &mut self.colliders, &mut self.index);
            self.moved.insert(key);
            self.stepped.push(key);
            if body.has_members {
                self.carry_members(key);
            }
        }
        sleepers
    }

    fn carry_members(&mut self, root: BodyKey) {
        for at in 0..self.bodies[root].welded.len() {
            let member = self.bodies[root].welded[at];
            let placement = self.bodies[root].placement().then(&self.bodies.offset(member));
            self.bodies[member].leave(self.tick);
            self.put(member, placement);
            self.stepped.push(member);
        }
    }
}

impl Body {
    /// Notes where a step found it.
    #[inline]
    fn leave(&mut self, tick: u32) {
        (self.previous, self.previous_residual, self.seen) = (self.pose, self.residual, tick);
    }

    /// After its centre has moved, and it has turned about that.
    #[inline(always)]
    fn displaced(&self, moved: Vector, rotation: Rotation) -> Placement {
        let swing = self.pose.rotation * self.mass.center - rotation * self.mass.center;
        let mut placement = self.placement();
        placement.pose.rotation = rotation;
        if moved + swing == Vector::ZERO {
            placement
        } else {
            placement.shifted((moved + swing).as_dvec3())
        }
    }
}

#[inline(always)]
fn take_result(body: &mut Body, mover: &Mover) -> Placement {
    body.velocity = Velocity { linear: mover.velocity, angular: mover.spin };
    (body.force, body.torque) = Default::default();
    body.memory = mover.memory;
    if mover.falls_asleep {
        body.memory = mover.memory.rested();
    }
    body.displaced(mover.moved, mover.rotation)
}

/// Also says whether it has come to rest.
#[inline(always)]
fn move_kinematic(body: &mut Body, dt: f32) -> (Placement, bool) {
    let Velocity { linear, angular } = body.velocity;
    let is_still = body.velocity == Velocity::default() && body.target.is_none();
    body.memory.slow_for = if is_still { body.memory.slow_for + dt } else { 0.0 };
    if let Some(placement) = body.follow_target(dt) {
        return (placement, false);
    }
    let rotation = match angular == Vector::ZERO {
        true => body.pose.rotation,
        false => (Rotation::from_scaled_axis(angular * dt) * body.pose.rotation).normalize(),
    };
    let rests = body.memory.slow_for >= KINEMATIC_REST;
    if rests {
        body.memory = Memory::default();
    }
    (body.displaced(linear * dt, rotation), rests)
}
