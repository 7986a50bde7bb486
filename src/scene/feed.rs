//! The host's feed of moved bodies.

use std::mem::offset_of;

use super::{Bodies, Body};
use crate::id::{BodyId, KeySet};
use crate::math::WorldVector;
use crate::types::MovedBody;

/// How many bodies ahead the cache is asked for.
const LOOK_AHEAD: usize = 12;
const USER_DATA: usize = offset_of!(Body, spec.user_data);

/// Hands over up to `most` entries, `fraction` of the way through the last step.
pub fn drain_moved(
    moved: &mut KeySet<BodyId>,
    bodies: &Bodies,
    origin: WorldVector,
    most: usize,
    fraction: f32,
    mut take: impl FnMut(usize, &MovedBody),
) -> usize {
    let kept = moved.len().saturating_sub(most);
    let drained = &moved.as_slice()[kept..];
    let mut entry = MovedBody::default();
    for (at, &key) in drained.iter().enumerate() {
        if let Some(&soon) = drained.get(at + LOOK_AHEAD) {
            bodies.prefetch(soon, 0..offset_of!(Body, seen));
            bodies.prefetch(soon, USER_DATA..USER_DATA + 1);
        }
        let body = &bodies[key];
        entry.asleep = bodies.is_asleep(key).into();
        entry.body = bodies.handle(key);
        entry.user_data = body.user_data();
        entry.pose = body.interpolated(fraction).in_world(origin);
        take(at, &entry);
    }
    let count = drained.len();
    moved.truncate(kept);
    count
}
