//! One push on all the bodies around a point.

use super::{Scene, flags};
use crate::error::{Error, Result};
use crate::id::BodyKey;
use crate::math::{Aabb, Vector};
use crate::spatial::Select;
use crate::types::*;

/// Returns how many bodies it pushed.
pub fn push_radially(scene: &mut Scene, push: &RadialPush) -> Result<u32> {
    push.validate()?;
    let center = scene.local_point(push.center, "center")?;
    let around = Aabb::from_half_extents(center, Vector::splat(push.radius));
    let mut roots = Vec::new();
    scene.index.visit_box(&around, Select::Flags(flags::DYNAMIC), |slot| {
        let Some((_, collider)) = scene.colliders.at(slot) else { return };
        if push.object_types >> collider.filter.channel & 1 != 0 {
            roots.push(scene.root(collider.body));
        }
    });
    roots.sort_unstable();
    roots.dedup();
    let mut pushes = Vec::new();
    for root in roots {
        let body = &scene.bodies[root];
        let away = body.center_of_mass() - center;
        let nearness = 1.0 - away.length() / push.radius;
        if nearness >= 0.0 && body.mass.mass.is_finite() {
            let by_mass = matches!(push.mode, PUSH_VELOCITY | PUSH_ACCELERATION);
            let size = push.strength
                * if push.falloff == 1 { nearness } else { 1.0 }
                * if by_mass { body.mass.mass } else { 1.0 };
            pushes.push((root, away.normalize_or_zero() * size));
        }
    }
    let at_once = matches!(push.mode, PUSH_IMPULSE | PUSH_VELOCITY);
    let too_fast = |&(root, impulse): &(BodyKey, Vector)| {
        scene.bodies[root].kicked(impulse, Vector::ZERO).linear.length() > MAX_SPEED
    };
    if at_once && pushes.iter().any(too_fast) {
        return Err(Error::limit(format!("a body would pass the limit of {MAX_SPEED:e} m/s")));
    }
    for &(root, amount) in &pushes {
        match at_once {
            true => scene.kick(root, amount, Vector::ZERO)?,
            false => scene.load(root, amount, Vector::ZERO),
        }
    }
    Ok(pushes.len() as u32)
}
