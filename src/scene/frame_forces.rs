//! Forces for a host that advances by frames. Each lasts for its frame, so that a steady one is as
//! strong at any frame rate.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Bodies;
use crate::id::{BodyId, BodyKey, KeySet};
use crate::math::Vector;

/// A force and a torque, or their impulses.
type Wrench = [Vector; 2];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FrameForces {
    /// The roots that the host has put a force on since the last step or frame.
    pub(super) loaded: Vec<BodyKey>,
    /// From the frames' time that no step has covered yet.
    impulses: BTreeMap<BodyKey, Wrench>,
}

/// The forces of one frame.
pub struct Frame(Vec<(BodyKey, Wrench)>);

impl FrameForces {
    /// Takes the host's forces off the bodies.
    pub fn begin_frame(&mut self, bodies: &mut Bodies) -> Frame {
        let take = |key: BodyKey| {
            let body = bodies.get_mut(key)?;
            Some((key, [&mut body.force, &mut body.torque].map(std::mem::take)))
        };
        Frame(self.loaded.drain(..).filter_map(take).collect())
    }

    /// Counts some of the frame's time toward the next step.
    pub fn spend_frame(&mut self, Frame(forces): &Frame, seconds: f32) {
        for &(key, [force, torque]) in forces {
            let [linear, angular] = self.impulses.entry(key).or_default();
            (*linear, *angular) = (*linear + force * seconds, *angular + torque * seconds);
        }
    }

    /// Spreads what has been counted over the step that is about to be taken.
    pub(super) fn apply(&mut self, bodies: &mut Bodies, awake: &KeySet<BodyId>, dt: f32) {
        for (key, [linear, angular]) in std::mem::take(&mut self.impulses) {
            let is_awake = bodies.contains(key) && awake.contains(key);
            if let Some(body) = bodies.get_mut(key).filter(|it| is_awake && it.is_dynamic()) {
                (body.force, body.torque) = (body.force + linear / dt, body.torque + angular / dt);
            }
        }
    }
}
