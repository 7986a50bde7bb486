//! Putting back the pieces that sleep on the server, but that something has moved on a client.
//!
//! They are left free for a while, since the server may be about to say that they have woken.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::motion::{Goal, reach};
use crate::destruction::{Instance, Instances, PieceKey};
use crate::id::BodyKey;
use crate::scene::Scene;

/// Longer than a round trip, in seconds.
const PATIENCE: f64 = 1.0;
/// A piece that has settled this near, in metres or radians, is left alone, so that it can sleep.
const NEAR: f32 = 0.01;

/// When each was first seen awake.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Strays(BTreeMap<PieceKey, f64>);

impl Instance {
    /// Where the server has a client's piece asleep.
    fn rest_pose(&self, scene: &Scene, number: u32) -> Option<(BodyKey, Goal)> {
        let (motion, piece) = (self.client()?.rest_poses.get(&number)?, self.piece(number));
        Some((piece.body, self.site().goal(scene, motion, piece.origin).ok()?))
    }
}

impl Strays {
    pub(in crate::destruction) fn put_back(
        &mut self,
        instances: &Instances,
        scene: &mut Scene,
        moving: &[PieceKey],
        now: f64,
    ) {
        let has_rest_pose = |key: &PieceKey| {
            let client = instances.get(key.instance).and_then(Instance::client);
            client.is_some_and(|client| client.rest_poses.contains_key(&key.number))
        };
        let (Self(strays), mut due) = (self, Vec::new());
        for &key in moving.iter().filter(|key| has_rest_pose(key)) {
            strays.entry(key).or_insert(now);
        }
        strays.retain(|key, since| {
            let is_due = now - *since >= PATIENCE;
            due.extend((is_due && has_rest_pose(key)).then_some(*key));
            !is_due && has_rest_pose(key)
        });
        for key in due {
            let instance = &instances[key.instance];
            let is_out = instance.rest_pose(scene, key.number).is_some_and(|(body, rest_pose)| {
                let offset = rest_pose.pose.inv_mul(&scene.bodies[body].pose);
                offset.translation.length().max(2.0 * offset.rotation.xyz().length()) > NEAR
            });
            // One at a time, each would land in another stray and be knocked out again.
            if is_out {
                let rest_poses =
                    instance.pieces().filter_map(|(number, _)| instance.rest_pose(scene, number));
                let rest_poses: Vec<_> = rest_poses.collect();
                reach(scene, &rest_poses);
            }
        }
    }
}
