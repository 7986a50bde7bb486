//! How far a body can go in a straight line.

use crate::id::BodyKey;
use crate::math::Isometry;
use crate::query::{Found, Line, Query};
use crate::scene::{Placement, Scene};
use crate::types::COLLIDER_ROLE_COMPLEX;
use crate::types::query::QUERY_MODE_FIRST_BLOCK;

/// In metres: the gap left before a blocker, so that the next move does not start inside it.
const SKIN: f32 = 0.001;

/// Where a root stops on its way to `target`, and what stops it.
pub fn plan(scene: &Scene, root: BodyKey, target: Placement) -> (Placement, Option<Found>) {
    let start = scene.bodies[root].pose;
    let (direction, length) = (target.pose.translation - start.translation).normalize_and_length();
    let moves = scene.colliders_of(root).filter(|(_, collider)| {
        length > 0.0
            && collider.indexed
            && !collider.filter.is_off()
            && collider.spec.role != COLLIDER_ROLE_COMPLEX
    });
    let blockers = moves.filter_map(|(key, collider)| {
        let mut query = Query::by_filter(scene, QUERY_MODE_FIRST_BLOCK, collider.filter);
        let passed = scene.bodies.members(root).chain(scene.ignored_by(collider.body));
        passed.for_each(|body| query.ignored.add_body(body));
        query.slide(&scene.index.solid(key.slot), Line { direction, length }, None)
    });
    let Some(blocker) = blockers.min_by(Found::order) else { return (target, None) };
    let closing = -blocker.impact.normal.dot(direction);
    let travel = (blocker.impact.distance - SKIN / closing.max(0.05)).max(0.0);
    let end = Isometry::from_parts(start.translation + direction * travel, start.rotation);
    (end.into(), Some(blocker))
}
