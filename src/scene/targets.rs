//! Kinematic targets, and the time by which each is to be reached.

use serde::{Deserialize, Serialize};

use super::{Bodies, Body, Placement, Scene, Velocity};
use crate::id::{BodyId, BodyKey, KeySet};

/// A target that is due within this share of a step after its end is reached in that step.
const ROUNDING: f32 = 1e-4;
/// A follower that would have to go faster than this, in m/s, has been teleported.
const FOLLOWING_SPEED: f32 = 150.0;
/// One that is at rest and this near to its place, in metres, is left to sleep.
const FOLLOWING_SLACK: f32 = 0.01;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Target {
    pub placement: Placement,
    /// In seconds from the start of the next step. `None` is its end.
    due: Option<f32>,
}

/// The kinematic roots that a step moves.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Kinematics {
    pub(super) awake: KeySet<BodyId>,
    /// Those that have a target.
    pub(super) driven: KeySet<BodyId>,
}

impl Target {
    pub fn new(placement: Placement) -> Self {
        Self { placement, due: None }
    }
}

impl Body {
    /// Where its target has it after a step, and the time that is left then.
    fn toward_target(&self, dt: f32) -> Option<(Placement, Option<f32>)> {
        let &Target { placement, due } = self.target.as_deref()?;
        Some(match due.filter(|&due| due > dt * (1.0 + ROUNDING)) {
            Some(due) => (self.placement().blended(&placement, dt / due), Some(due - dt)),
            None => (placement, None),
        })
    }

    pub(super) fn follow_target(&mut self, dt: f32) -> Option<Placement> {
        let (placement, due) = self.toward_target(dt)?;
        self.target.as_mut()?.due = due;
        self.target.take_if(|_| due.is_none());
        Some(placement)
    }
}

impl Kinematics {
    /// New targets are for the host's present, which is `ahead` of the simulation's.
    pub fn schedule_targets(&self, bodies: &mut Bodies, ahead: f32) {
        for &key in self.driven.as_slice() {
            if let Some(target) = &mut bodies[key].target {
                target.due.get_or_insert(ahead);
            }
        }
    }

    /// Has the next step reach every target.
    pub fn hasten_targets(&self, bodies: &mut Bodies) {
        for &key in self.driven.as_slice() {
            if let Some(target) = &mut bodies[key].target {
                target.due = None;
            }
        }
    }

    /// Gives each kinematic body the velocity with which the solver is to see it move.
    pub(super) fn drive(&self, bodies: &mut Bodies, dt: f32) {
        for &key in self.awake.as_slice() {
            let body = &mut bodies[key];
            if let Some((next, _)) = body.toward_target(dt) {
                let turn = next.pose.rotation * body.pose.rotation.inverse();
                let center = next.position() + (next.pose.rotation * body.mass.center).as_dvec3();
                body.velocity = Velocity {
                    linear: (center - body.exact_center()).as_vec3() / dt,
                    angular: if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis() / dt,
                };
            } else if !body.coasts {
                body.velocity = Velocity::default();
            }
        }
    }
}

/// Brings a body to where another engine has it, within `dt`.
pub fn follow(scene: &mut Scene, key: BodyKey, placement: Placement, dt: f32) {
    scene.refresh_masses();
    let body = &scene.bodies[key];
    let shift = placement.pose * body.mass.center - body.center_of_mass();
    let turn = placement.pose.rotation * body.pose.rotation.inverse();
    let turn = (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis();
    let is_there = shift.length() + turn.length() * body.mass.reach < FOLLOWING_SLACK;
    if shift.length() > FOLLOWING_SPEED * dt {
        // A teleport into a crowd is refused, and tried again next time.
        _ = scene.teleport(key, placement);
        _ = scene.set_velocity(key, Velocity::default());
    } else if !body.is_dynamic() {
        scene.set_target(key, placement);
    } else if !is_there || body.velocity.linear.length() * dt > FOLLOWING_SLACK {
        _ = scene.set_velocity(key, Velocity { linear: shift / dt, angular: turn / dt });
    }
}
