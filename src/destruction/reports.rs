//! Break, crumble, dust, removal and trailing events.

use super::bodies::Launch;
use super::{Instances, PieceKey};
use crate::events::Events;
use crate::scene::Scene;
use crate::types::destruction::DestructionSettings;
use crate::types::*;

impl Instances {
    /// Raises an event in each stream that the destructible has joined and the host drains.
    fn report(
        &self,
        events: &mut Events,
        key: PieceKey,
        kind: EventKind,
        event: impl Fn() -> Event,
    ) {
        let def = &self[key.instance].def;
        let streams = match kind {
            EVENT_BREAK => [(kind, def.notify_break), (EVENT_WORLD_BREAK, def.notify_world_break)],
            EVENT_CRUMBLE => {
                [(kind, def.notify_crumble), (EVENT_WORLD_CRUMBLE, def.notify_world_crumble)]
            }
            EVENT_REMOVAL => {
                [(kind, def.notify_removal), (EVENT_WORLD_REMOVAL, def.notify_world_removal)]
            }
            EVENT_DUST => [(kind, 1), (kind, 0)],
            _ => [(kind, def.notify_trailing), (kind, 0)],
        };
        for (kind, is_joined) in streams {
            if is_joined != 0 && events.wants(kind) {
                let destructible = self.handle(key.instance);
                events.raise(Event { kind, destructible, user_data: def.user_data, ..event() });
            }
        }
    }

    /// Its item is the lowest of the chunks that show the piece.
    pub(super) fn report_piece(
        &self,
        scene: &Scene,
        events: &mut Events,
        key: PieceKey,
        kind: EventKind,
    ) {
        self.report(events, key, kind, || {
            let instance = &self[key.instance];
            let (piece, own) = (instance.structure.piece(key.number), instance.piece(key.number));
            let item = instance.visible_chunks(key.number).min().unwrap_or(NO_INDEX);
            Event {
                body: scene.bodies.handle(own.body),
                point: scene.world_point(own.frame(scene) * piece.moments.centre().as_vec3()),
                velocity: scene.bodies[own.body].velocity.linear.into(),
                mass: piece.moments.mass as f32,
                volume: piece.volume as f32,
                item,
                substance: piece
                    .chunks
                    .iter()
                    .min()
                    .map_or(NO_INDEX, |&it| instance.asset.chunk(it).substance),
                ..Event::default()
            }
        });
    }

    pub(super) fn report_chunk(
        &self,
        scene: &Scene,
        events: &mut Events,
        key: PieceKey,
        (kind, chunk): (EventKind, u32),
        launch: &Launch,
    ) {
        self.report(events, key, kind, || {
            let instance = &self[key.instance];
            let moments = instance.asset.moments(chunk, &instance.settings);
            let substance = instance.asset.chunk(chunk).substance;
            let centre = launch.frame * moments.centre().as_vec3();
            Event {
                body: scene.bodies.handle(instance.piece(key.number).body),
                point: scene.world_point(centre),
                velocity: launch.velocity_at(centre).linear.into(),
                mass: moments.mass as f32,
                volume: instance.asset.chunk(chunk).bulk.volume,
                item: chunk,
                substance,
                surface_type: instance.settings.substance(substance).surface_type,
                ..Event::default()
            }
        });
    }
}

pub(super) fn report_trails(
    instances: &Instances,
    settings: &DestructionSettings,
    scene: &Scene,
    events: &mut Events,
    moving: &[PieceKey],
    dt: f32,
    now: f64,
) {
    // The slack keeps an interval that is a whole number of steps from slipping by one.
    let period = |time: f64| (time / f64::from(settings.trailing_interval) + 1e-3) as u64;
    if !events.wants(EVENT_TRAILING) || period(now) == period(now - f64::from(dt)) {
        return;
    }
    for &key in moving {
        if scene.bodies[instances.piece(key).body].velocity.linear.length()
            >= settings.trailing_speed
        {
            instances.report_piece(scene, events, key, EVENT_TRAILING);
        }
    }
}
