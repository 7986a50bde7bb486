//! What is remembered of an overlap, so that its end makes sense after its bodies are gone.

use serde::{Deserialize, Serialize};

use super::rules::bar;
use super::search::Touch;
use crate::id::{BodyId, BodyKey, ColliderId, ColliderKey, DestructibleId};
use crate::math::Vector;
use crate::scene::Scene;
use crate::types::*;

#[derive(Clone, Serialize, Deserialize)]
struct Side {
    body: BodyKey,
    /// The one that began the overlap.
    collider: ColliderKey,
    item: u32,
    shape_index: u32,
    user_data: u64,
    collider_user_data: u64,
    asked: bool,
    #[serde(skip)]
    handles: (BodyId, ColliderId, DestructibleId),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pair {
    /// The event's `body`, then its `other_body`.
    sides: [Side; 2],
    /// Two colliders that overlapped when last seen.
    pub latest: [ColliderKey; 2],
}

impl Pair {
    pub fn new(scene: &Scene, touch: &Touch) -> Self {
        let mut sides = [0, 1].map(|side| Side {
            body: touch.bodies[side],
            collider: touch.colliders[side],
            item: scene.colliders[touch.colliders[side]].shape.item(touch.parts[side]),
            shape_index: scene.shape_index(touch.colliders[side]),
            user_data: 0,
            collider_user_data: 0,
            asked: scene.bodies[touch.bodies[side]].spec.asks_for_overlaps(),
            handles: Default::default(),
        });
        // It happens to one that asked: the trigger if there is one, else the one that said Overlap.
        let claim = |side: usize| {
            let [own, other] =
                [side, 1 - side].map(|at| scene.colliders[touch.colliders[at]].filter);
            let overlaps = own.response(other.channel) == RESPONSE_OVERLAP;
            (sides[side].asked, own.channel == CHANNEL_TRIGGER, overlaps)
        };
        if claim(1) > claim(0) {
            sides.reverse();
        }
        let mut pair = Self { sides, latest: touch.colliders };
        pair.refresh(scene);
        pair
    }

    pub fn refresh(&mut self, scene: &Scene) {
        for side in &mut self.sides {
            let Some(body) = scene.bodies.get(side.body) else { continue };
            let collider = scene.colliders.handle(side.collider);
            side.handles = (scene.bodies.handle(side.body), collider, body.piece_of);
            side.user_data = body.user_data();
            if let Some(collider) = scene.colliders.get(side.collider) {
                side.collider_user_data = collider.spec.user_data;
            }
        }
    }

    /// Whether the host would take their events for those of one overlap.
    pub fn is_same(&self, other: &Self) -> bool {
        let names = |pair: &Self| pair.sides.each_ref().map(|side| (side.handles.0, side.collider));
        names(self) == names(other)
    }

    pub fn end_reason(&self, scene: &Scene, mutual: bool) -> EndReason {
        let bodies = self.sides.each_ref().map(|side| side.body);
        let barred = match self.latest.map(|key| scene.colliders.get(key)) {
            [Some(a), Some(b)] => bar(scene, [a, b], mutual).is_some(),
            _ => false,
        };
        if !bodies.iter().all(|&key| scene.bodies.contains(key)) {
            END_REASON_DESTROYED
        } else if !bodies.iter().all(|&key| scene.bodies.is_enabled(key)) {
            END_REASON_DISABLED
        } else if barred || !bodies.iter().any(|&key| scene.bodies[key].spec.asks_for_overlaps()) {
            END_REASON_FILTERED
        } else {
            END_REASON_SEPARATED
        }
    }

    pub fn event(&self, scene: &Scene, kind: EventKind, reason: EndReason) -> Event {
        let [own, other] = &self.sides;
        let body = scene.bodies.get(own.body).or(scene.bodies.get(other.body));
        Event {
            kind,
            reason,
            body: own.handles.0,
            other_body: other.handles.0,
            collider: own.handles.1,
            other_collider: other.handles.1,
            destructible: own.handles.2,
            other_destructible: other.handles.2,
            user_data: own.user_data,
            other_user_data: other.user_data,
            collider_user_data: own.collider_user_data,
            other_collider_user_data: other.collider_user_data,
            shape_index: own.shape_index,
            other_shape_index: other.shape_index,
            item: own.item,
            other_item: other.item,
            point: scene.world_point(body.map_or(Vector::ZERO, |body| body.pose.translation)),
            flags: (u32::from(own.asked) * EVENT_FLAG_BODY_ASKED)
                | (u32::from(other.asked) * EVENT_FLAG_OTHER_ASKED),
            ..Event::default()
        }
    }
}
