//! The host's feed of moved bodies.

use std::mem::offset_of;

use super::{Body, Scene};
use crate::types::MovedBody;

/// How many bodies ahead the cache is asked for.
const LOOK_AHEAD: usize = 12;
const USER_DATA: usize = offset_of!(Body, spec.user_data);

impl Scene {
    /// Their interpolated poses change with every frame, whether or not it takes a step.
    pub fn mark_stepped_as_moved(&mut self) {
        for &key in self.stepped.iter().filter(|&&key| self.bodies.contains(key)) {
            self.moved.insert(key);
        }
    }

    /// Hands over up to `most` entries, `fraction` of the way through the last step.
    pub fn drain_moved(
        &mut self,
        most: usize,
        fraction: f32,
        mut take: impl FnMut(usize, &MovedBody),
    ) -> usize {
        let kept = self.moved.len().saturating_sub(most);
        let drained = &self.moved.as_slice()[kept..];
        let mut entry = MovedBody::default();
        for (at, &key) in drained.iter().enumerate() {
            if let Some(&soon) = drained.get(at + LOOK_AHEAD) {
                self.bodies.prefetch(soon, 0..offset_of!(Body, seen));
                self.bodies.prefetch(soon, USER_DATA..USER_DATA + 1);
            }
            let body = &self.bodies[key];
            entry.asleep = self.is_asleep(key).into();
            entry.body = self.bodies.handle(key);
            entry.user_data = body.user_data();
            entry.pose = self.interpolated_pose(body, fraction);
            take(at, &entry);
        }
        let count = drained.len();
        self.moved.truncate(kept);
        count
    }
}
