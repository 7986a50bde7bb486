//! Names for the things that explanations mention.

use crate::collision::Filter;
use crate::scene::{Collider, Scene};
use crate::types::*;

pub fn channel(scene: &Scene, channel: Channel) -> String {
    let entry = scene.collision.channel(channel);
    entry.map_or_else(|_| format!("channel {channel}"), |entry| entry.name.clone())
}

pub fn response(response: Response) -> &'static str {
    ["Ignore", "Overlap", "Block"][response as usize]
}

pub fn enabled(filter: &Filter) -> &'static str {
    ["No Collision", "Query Only", "Physics Only", "Query and Physics"][filter.enabled as usize]
}

/// "Pawn" or "Pawn (preset Ragdoll)".
pub fn object_type(scene: &Scene, collider: &Collider) -> String {
    let of_body = scene.bodies[collider.body].spec.preset;
    let preset = collider.spec.preset.or(of_body).map(|key| &scene.collision.presets[key]);
    let name = channel(scene, collider.filter.channel);
    preset.map_or(name.clone(), |preset| format!("{name} (preset {})", preset.name))
}

pub fn metres(length: f32) -> String {
    format!("{length:.3} m")
}

/// Gives each distinct verdict once. If they differ, each says which colliders it is about.
pub fn merged(verdicts: impl Iterator<Item = (String, String)>) -> String {
    const MOST_NAMED: usize = 4;
    let mut groups: Vec<(Vec<String>, String)> = Vec::new();
    for (subject, verdict) in verdicts {
        match groups.iter_mut().find(|(_, known)| *known == verdict) {
            Some((subjects, _)) => subjects.push(subject),
            None => groups.push((vec![subject], verdict)),
        }
    }
    if let [(_, only)] = &groups[..] {
        return only.clone();
    }
    let lines =
        groups.iter().map(|(subjects, verdict)| match subjects.split_at_checked(MOST_NAMED) {
            Some((named, rest @ [_, ..])) => {
                format!("{} and {} more: {verdict}", named.join(", "), rest.len())
            }
            _ => format!("{}: {verdict}", subjects.join(", ")),
        });
    lines.collect::<Vec<_>>().join("\n")
}
