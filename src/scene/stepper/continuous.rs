//! The last stage that may move a body.
//!
//! Patches are made for where each body is heading as the step begins. One that is struck within the
//! step goes elsewhere, and could pass through a wall that it had no patch with.

use super::Awake;
use crate::id::BodyKey;
use crate::math::{Aabb, Vector};
use crate::scene::{Collider, Scene, flags};
use crate::spatial::{Impact, Select, Solid};

/// A body is checked if it went astray by this share of its core's radius.
const ASTRAY: f32 = 0.5;
/// After sliding along this many walls, it stops at the next.
const MOST_SLIDES: usize = 3;

/// A body whose core crossed a wall is put back on the near side. It keeps its travel along the wall
/// and its velocity, so that the next step makes the contact.
pub fn stop_at_walls(scene: &Scene, awake: &mut Awake, capped: &[[u32; 2]]) {
    for ((mover, motion), entry) in awake.movers.iter_mut().zip(&awake.motions).zip(&awake.entries)
    {
        let least = (ASTRAY * entry.core_radius) * (ASTRAY * entry.core_radius);
        let is_astray = mover.moved.length_squared() > least
            && mover.moved.distance_squared(motion.travel) > least;
        if !(is_astray && mover.is_dynamic && mover.moved.is_finite()) {
            continue;
        }
        let body = &scene.bodies[entry.key];
        let arm = body.mass.core - body.mass.center;
        let from = body.pose * body.mass.core;
        let whole = mover.moved + mover.rotation * arm - motion.rotation * arm;
        let mut path = whole;
        for slides in 0..=MOST_SLIDES {
            let Some(hit) = first_wall(scene, entry.key, from, path, capped) else { break };
            let (height, sinking) = (hit.normal.dot(from - hit.point), -hit.normal.dot(path));
            let allowed = (height - ASTRAY * entry.core_radius).max(0.0);
            path = if slides < MOST_SLIDES {
                path + hit.normal * (sinking - allowed)
            } else {
                Vector::ZERO
            };
        }
        mover.moved += path - whole;
    }
}

fn first_wall(
    scene: &Scene,
    root: BodyKey,
    from: Vector,
    path: Vector,
    capped: &[[u32; 2]],
) -> Option<Impact> {
    let (direction, length, mut first) =
        (path.try_normalize()?, path.length(), None::<(Impact, u32)>);
    // The core of a hollow body is empty, and may pass over a post that the body clears.
    let is_stopped_by = |own: &Collider, wall: &Collider, solid: &Solid| {
        let sweep = || Solid::new(&own.shape.geometry, &own.pose).cast(direction, length, solid);
        scene.collide(own, wall) && (own.shape.geometry.is_convex() || sweep().is_some())
    };
    let bounds = Aabb::new(from.min(from + path), from.max(from + path));
    scene.index.visit_box(&bounds, Select::Flags(flags::WALL), |slot| {
        let (Some((_, wall)), solid) = (scene.colliders.at(slot), scene.index.solid(slot)) else {
            return;
        };
        if let Some(hit) =
            Solid::point(from).cast(direction, length, &solid).filter(|hit| !hit.inside)
            && first.is_none_or(|(first, at)| (hit.distance, slot) < (first.distance, at))
            && capped.binary_search(&[scene.root(wall.body).slot, root.slot]).is_err()
            && scene.colliders_of(root).any(|(_, own)| is_stopped_by(own, wall, &solid))
        {
            first = Some((hit, slot));
        }
    });
    first.map(|(hit, _)| hit)
}
