//! Hits by the bodies of another engine, which took our pieces for immovable.

use super::IMPACT_DURATION;
use super::bullet::{Bullet, take_bullet};
use super::plugs::{LEAST_SPEED, PLUG_DEPTH};
use super::severity::{Knock, blow_of};
use crate::destruction::breaker::loosening_for;
use crate::destruction::{Breaker, Destruction, PieceKey};
use crate::error::Result;
use crate::events::Events;
use crate::id::DestructibleKey;
use crate::math::{Isometry, Vector};
use crate::scene::Scene;
use crate::spatial::{Geometry, Solid};
use crate::types::destruction::{CONTACT_CAP_ALWAYS, CONTACT_CAP_WHEN_BROKEN};
use crate::types::stand_in::ForeignHit;

/// The engine's collider may stray from the chunks by this many metres.
const REACH: f32 = 0.5;
/// A plug leaves faster than what pushed it, by this share of their closing speed, to be out of its way.
const RESTITUTION: f32 = 0.2;
/// A free piece that a hit gives less than this share of its speed is left to the engine's bounce.
const LEAST_GIVE: f32 = 0.1;

/// Directions are in the scene's axes.
struct Striker {
    point: Vector,
    /// Into the piece.
    push: Vector,
    speed: f32,
    /// What it presents at the point, which is less than all if it turns.
    mass: f32,
    pose: Isometry,
    half_extents: Vector,
}

impl Striker {
    /// The chunks of a piece that its box would reach, with the one that it touches.
    fn plug(&self, scene: &Scene, body: crate::id::BodyKey, touched: u32) -> Vec<u32> {
        let (half, back) =
            ((self.half_extents * 0.95).max(Vector::splat(1e-3)), self.pose.rotation.inverse());
        let lead = (self.pose.translation - self.point).dot(self.push)
            + (back * self.push).abs().dot(half);
        let start = self.pose.translation - self.push * (lead + PLUG_DEPTH[0]);
        let (shape, pose) = (Geometry::Box(half), Isometry::from_parts(start, self.pose.rotation));
        let (solid, depth, mut plug) = (
            Solid::new(&shape, &pose),
            PLUG_DEPTH[0] + (self.speed / 60.0).clamp(PLUG_DEPTH[0], PLUG_DEPTH[1]),
            vec![touched],
        );
        for (key, collider) in scene.colliders_of(body).filter(|it| it.1.indexed) {
            solid.cast_parts(self.push, depth, &scene.index.solid(key.slot), |impact| {
                let is_in_way = !impact.inside && impact.normal.dot(self.push) < -0.2;
                plug.extend(is_in_way.then(|| collider.shape.item(impact.part)));
                depth
            });
        }
        plug.sort_unstable();
        plug.dedup();
        plug
    }
}

/// Returns the velocity that the body should go on with.
pub fn take_foreign_hit(
    destruction: &mut Destruction,
    scene: &mut Scene,
    events: &mut Events,
    instance: DestructibleKey,
    hit: &ForeignHit,
) -> Result<Vector> {
    hit.validate()?;
    let (point, pose) =
        (scene.local_point(hit.point, "point")?, scene.place(hit.pose, "pose")?.pose);
    let (velocity, (normal, impulse)) =
        (Vector::from(hit.velocity), Vector::from(hit.impulse).normalize_and_length());
    let Some((key, chunk, _)) = destruction.instances.chunk_at(scene, Some(instance), point, REACH)
    else {
        return Ok(velocity);
    };
    scene.refresh_masses();
    let (piece, frame) =
        (destruction.instances.piece(key).body, destruction.instances.piece(key).frame(scene));
    let centroid = frame * destruction.instances[instance].asset.chunk(chunk).bulk.centroid;
    // A contact may be deeper than a pane is thick, but the middle of the body is outside it.
    let outside = if hit.half_extents == Vector::ZERO.into() { point } else { pose.translation };
    let (push, body) = (normal * (centroid - outside).dot(normal).signum(), &scene.bodies[piece]);
    let before = velocity + push * (impulse / hit.mass);
    let speed = (before - body.velocity_at(point)).dot(push);
    if impulse == 0.0 || speed <= 0.0 {
        // A piece that has just broken free is on its way, though its stand-in has not moved yet.
        return Ok(if body.is_dynamic() { before } else { velocity });
    }
    let lever = (point - body.center_of_mass()).cross(push);
    let give = if body.is_dynamic() {
        1.0 / body.mass.mass + lever.dot(body.spin_from(lever))
    } else {
        0.0
    };
    let mass = if hit.mass.is_finite() { hit.mass.min(impulse / speed) } else { hit.mass };
    let reduced = (1.0 / (1.0 / mass + give)).min(impulse / speed);
    let striker =
        Striker { point, push, speed, mass: reduced, pose, half_extents: hit.half_extents.into() };

    let onward = match destruction.instances[instance].settings.impact.is_by_energy() {
        true => pay_for_plug(destruction, scene, key, chunk, &striker),
        false => deal_blow(&mut destruction.breaker(), scene, key, chunk, &striker),
    };
    let passed = reduced * (speed - onward.unwrap_or(0.0));
    if scene.bodies[piece].is_dynamic() {
        _ = scene.apply_impulse(piece, push * passed, Some(point));
    }
    // Its pieces must move in the very next step, or their stand-ins would stop the body again.
    let mut budget = destruction.settings.max_splits_per_step;
    destruction.split_cracked(scene, events, &mut budget);
    let gives_way = onward.is_some() || reduced * give > LEAST_GIVE;
    Ok(if gives_way { before - push * (passed / hit.mass) } else { velocity })
}

/// Returns the speed at which the striker still closes on the rest of the piece, if it gets through.
fn pay_for_plug(
    destruction: &mut Destruction,
    scene: &mut Scene,
    key: PieceKey,
    mut chunk: u32,
    striker: &Striker,
) -> Option<f32> {
    let &Striker { push, speed, mass, .. } = Some(striker).filter(|it| it.speed >= LEAST_SPEED)?;
    let (frame, energy) =
        (destruction.instances.piece(key).frame(scene), 0.5 * mass * speed * speed);
    let (point, direction) =
        (frame.inverse_transform_point(striker.point), frame.rotation.inverse() * push);
    let (instance, bullet) =
        (&destruction.instances[key.instance], Bullet { chunk, point, direction, energy });
    if bullet.is_small_and_hard(
        instance.target(key.number),
        (mass, striker.half_extents.max_element()),
        speed,
    ) {
        take_bullet(destruction, scene, key, bullet);
        return None;
    }
    let mut budget = destruction.settings.shatter_budget as usize;
    if instance.shatters_under(key.number, chunk, energy)
        && destruction.shatter_at(scene, key.instance, chunk, point, &mut budget)
    {
        scene.settle();
        chunk =
            destruction.instances[key.instance].target(key.number).nearest_chunk(point, REACH)?;
    }
    let (target, plug) = (
        destruction.instances[key.instance].target(key.number),
        striker.plug(scene, destruction.instances.piece(key).body, chunk),
    );
    let way =
        target.cheapest_breakage(&plug, (direction, mass * speed / IMPACT_DURATION), f32::MAX)?;
    if way.cost >= energy {
        destruction.breaker().wear(key, &way, energy);
        return None;
    }
    let left = plug.iter().filter(|it| !way.crushed.contains(it));
    let plug_mass: f32 =
        left.map(|&it| target.asset.moments(it, target.settings).mass as f32).sum();
    let loosening = loosening_for(target, &plug, energy - way.cost);
    let through = (2.0 * (energy - way.cost - loosening.cost) / mass).sqrt();
    let thrown = (1.0 + RESTITUTION) * through * mass / (mass + plug_mass);
    let mut breaker = destruction.breaker();
    breaker.inflict(key, &loosening);
    breaker.inflict(key, &way);
    breaker.throw(key, plug.iter().map(|&it| (it, direction * thrown)));
    Some(thrown - RESTITUTION * through)
}

/// Likewise by Blast's model, in which only a capped contact lets anything through.
fn deal_blow(
    breaker: &mut Breaker,
    scene: &Scene,
    key: PieceKey,
    chunk: u32,
    striker: &Striker,
) -> Option<f32> {
    let (&Striker { point, push, speed, mass, .. }, mut commands) = (striker, Vec::new());
    let knock = Knock { chunk, point, push, speed, mass };
    let blow = blow_of(breaker.instances, scene, key, knock, &mut Vec::new(), &mut commands);
    let is_cut = blow.is_some_and(|(blow, kick)| breaker.divert(key, &blow, Some(kick)));
    let instance = &breaker.instances[key.instance];
    if let Some((blow, _)) = blow.filter(|_| !is_cut) {
        instance.target(key.number).damage(&blow, &mut commands);
    }
    let breaks =
        is_cut || commands.iter().any(|&it| instance.structure.would_break(&instance.asset, it));
    let impact = instance.settings.impact;
    breaker.apply(key.instance, &commands, blow.map(|(_, kick)| kick));
    let is_capped = impact.contact_cap == CONTACT_CAP_ALWAYS
        || (breaks && impact.contact_cap == CONTACT_CAP_WHEN_BROKEN);
    is_capped.then(|| (speed - impact.max_contact_impulse / mass).max(0.0))
}
