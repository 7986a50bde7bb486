//! Explosions. Chunks are visited from the nearest outward, so that what the blast destroys lets
//! some of it through. Bodies are then pushed as wholes.

mod bodies;
mod chunks;
mod wave;

pub use bodies::Reached;
use chunks::{Effect, Exposure};
use wave::{Part, Wave};

use super::{Breaker, Destruction, Instances, PieceKey};
use crate::error::Result;
use crate::events::Events;
use crate::fracture::breakage::Breakage;
use crate::id::{BodyKey, ColliderKey, Handle};
use crate::math::{Aabb, Vector};
use crate::scene::{Scene, flags, readout};
use crate::spatial::Select;
use crate::types::destruction::Explosion;
use crate::types::{EVENT_BLAST, Event};

const TASK_COLLIDERS: usize = 16;

/// Crushes and pushes at once, and the next step makes the pieces. Returns the characters'
/// bodies that it reached, which only their controllers can move.
pub fn explode(
    destruction: &mut Destruction,
    scene: &mut Scene,
    events: &mut Events,
    explosion: &Explosion,
) -> Result<Vec<Reached>> {
    explosion.validate()?;
    let position = scene.local_point(explosion.position, "position")?;
    if explosion.charge == 0.0 {
        return Ok(Vec::new());
    }
    let mut wave = Wave::new(scene, position, explosion.charge);
    let mut near = colliders_near(scene, &wave);
    let mut chunks = exposed_chunks(&destruction.instances, scene, &wave, &near);
    if shatter_exposed(destruction, scene, &wave, &chunks) {
        scene.settle();
        wave = Wave::new(scene, position, explosion.charge);
        near = colliders_near(scene, &wave);
        chunks = exposed_chunks(&destruction.instances, scene, &wave, &near);
    }
    blast_chunks(&mut destruction.breaker(), scene, &mut wave, &chunks);

    let is_heard = events.wants(EVENT_BLAST);
    let matters = |key: BodyKey| {
        let (body, root) = (&scene.bodies[key], &scene.bodies[scene.root(key)]);
        match root.is_dynamic() || root.is_frozen {
            true => is_heard || bodies::could_move(scene, &wave, scene.root(key)),
            false if root.is_static() => {
                is_heard && (!body.piece_of.is_null() || body.spec.asks_for_hits())
            }
            false => is_heard || body.is_character,
        }
    };
    let mut reached = Vec::new();
    for run in near.chunk_by(|a, b| a.0 == b.0).filter(|run| matters(run[0].0)) {
        let colliders: Vec<ColliderKey> = run.iter().map(|&(_, collider)| collider).collect();
        reached.extend(bodies::reach(scene, &wave, &colliders));
    }
    for it in &reached {
        if is_heard {
            events.raise(event(scene, &wave, it));
        }
        if !destruction.instances.is_on_client(it.body) || scene.bodies[it.body].is_only_for_show()
        {
            it.push(scene);
        }
    }
    reached.retain(|it| scene.bodies[it.body].is_character);
    destruction.sweep_dust(scene, events);
    Ok(reached)
}

/// Those that the blast could harm, nearest first.
fn exposed_chunks(
    instances: &Instances,
    scene: &Scene,
    wave: &Wave,
    near: &[(BodyKey, ColliderKey)],
) -> Vec<(PieceKey, Part)> {
    let search = |colliders: &[(BodyKey, ColliderKey)]| {
        let mut found = Vec::new();
        for &(body, collider) in colliders {
            let Some(key) = instances.piece_of(body).filter(|_| !instances.is_on_client(body))
            else {
                continue;
            };
            let mut exposure = expose(instances, scene, wave, key, (collider, 0));
            let chunks = &scene.colliders[collider].shape.items;
            exposure.target.asset.prefetch(chunks);
            for run in chunks.chunk_by(|a, b| a == b) {
                exposure.part.1 = run[0];
                if exposure.may_suffer(wave) {
                    found.push((exposure.distance(), key, exposure.part));
                }
            }
        }
        found
    };
    let mut found = crate::threads::concatenate(near.chunks(TASK_COLLIDERS), search);
    found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2.1).cmp(&(b.1, b.2.1))));
    found.into_iter().map(|(_, key, part)| (key, part)).collect()
}

fn expose<'a>(
    instances: &'a Instances,
    scene: &Scene,
    wave: &Wave,
    key: PieceKey,
    part: Part,
) -> Exposure<'a> {
    let centre = instances.piece(key).frame(scene).inverse_transform_point(wave.centre);
    Exposure { target: instances[key.instance].target(key.number), part, centre }
}

/// Cuts the chunks that would be destroyed, where their settings ask. Returns whether any was.
fn shatter_exposed(
    destruction: &mut Destruction,
    scene: &mut Scene,
    wave: &Wave,
    chunks: &[(PieceKey, Part)],
) -> bool {
    let mut doomed = Vec::new();
    for &(key, part) in
        chunks.iter().filter(|(key, part)| destruction.instances[key.instance].can_shatter(part.1))
    {
        let exposure = expose(&destruction.instances, scene, wave, key, part);
        let effect = exposure.effect(scene, wave, &destruction.instances.piece(key).frame(scene));
        if let Some(Effect::Crushed(_) | Effect::Freed(..)) = effect {
            doomed.push((key.instance, part.1, exposure.centre));
        }
    }
    let (mut budget, mut is_cut) = (destruction.settings.shatter_budget as usize, false);
    for (instance, leaf, point) in doomed {
        is_cut |= destruction.shatter_at(scene, instance, leaf, point, &mut budget);
    }
    is_cut
}

fn blast_chunks(
    breaker: &mut Breaker,
    scene: &Scene,
    wave: &mut Wave,
    chunks: &[(PieceKey, Part)],
) {
    let mut worn = Vec::new();
    for &(key, part) in chunks {
        let exposure = expose(breaker.instances, scene, wave, key, part);
        let (breakage, velocity) =
            match exposure.effect(scene, wave, &breaker.instances.piece(key).frame(scene)) {
                None => continue,
                Some(Effect::Worn(breakage, energy)) => {
                    worn.push((key, breakage, energy));
                    continue;
                }
                Some(Effect::Freed(breakage, velocity)) => (breakage, velocity),
                Some(Effect::Crushed(velocity)) => {
                    (Breakage { crushed: vec![part.1], ..Breakage::default() }, velocity)
                }
            };
        wave.destroyed.insert(part);
        breaker.inflict(key, &breakage);
        breaker.throw(key, [(part.1, velocity)].into_iter());
    }
    // Last, so that it does not widen this blast's own hole.
    worn.into_iter().for_each(|(key, breakage, energy)| _ = breaker.wear(key, &breakage, energy));
}

/// Sorted by body.
fn colliders_near(scene: &Scene, wave: &Wave) -> Vec<(BodyKey, ColliderKey)> {
    let (mut near, bounds) =
        (Vec::new(), Aabb::from_half_extents(wave.centre, Vector::splat(wave.range())));
    scene.index.visit_box(&bounds, Select::Flags(flags::ANY), |slot| {
        let Some((key, collider)) = scene.colliders.at(slot) else { return };
        let body = &scene.bodies[collider.body];
        if !body.is_static() || !body.piece_of.is_null() || body.spec.asks_for_hits() {
            near.push((collider.body, key));
        }
    });
    near.sort_unstable();
    near
}

fn event(scene: &Scene, wave: &Wave, reached: &Reached) -> Event {
    let collider = &scene.colliders[reached.collider];
    let away = (reached.point - wave.centre).normalize_or(Vector::Y);
    Event {
        collider: scene.colliders.handle(reached.collider),
        collider_user_data: collider.spec.user_data,
        shape_index: scene.shape_index(reached.collider),
        point: scene.world_point(reached.point),
        normal: reached.impulse.normalize_or(away).into(),
        impulse: reached.impulse.length(),
        intensity: reached.intensity,
        ..readout::event(scene, EVENT_BLAST, reached.body)
    }
}
