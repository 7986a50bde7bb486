//! Turns what happened in the scene into events.

use crate::destruction::Destruction;
use crate::events::Events;
use crate::id::{BodyKey, Shared};
use crate::material;
use crate::math::{Vector, WorldVector};
use crate::scene::{BodySpec, Contact, JointBreak, Scene, readout};
use crate::types::*;

pub fn hits(scene: &Scene, events: &mut Events) {
    if ![EVENT_HIT, EVENT_WORLD_HIT, EVENT_IMPACT_CUE].into_iter().any(|kind| events.wants(kind)) {
        return;
    }
    events.cool_cues();
    for patches in scene.contacts.chunk_by(|a, b| a.bodies == b.bodies) {
        let Contact { bodies, is_new, .. } = patches[0];
        let specs = bodies.map(|key| &scene.bodies[scene.root(key)].spec);
        let asked = |asks: fn(&BodySpec) -> bool| {
            specs.map(|spec| asks(spec) && (is_new || spec.def.notify_lasting_contact == 1))
        };
        let own = asked(BodySpec::asks_for_hits);
        let world_wide = asked(|spec| spec.def.notify_world_hit == 1);
        let agreed = !events.mutual || specs.iter().all(|spec| spec.asks_for_hits());
        if agreed && events.wants(EVENT_HIT) {
            hit(scene, EVENT_HIT, patches, own).into_iter().for_each(|hit| events.raise(hit));
        }
        if events.wants(EVENT_WORLD_HIT) {
            let hit = hit(scene, EVENT_WORLD_HIT, patches, world_wide);
            hit.into_iter().for_each(|hit| events.raise(hit));
        }
        if is_new && events.wants(EVENT_IMPACT_CUE) {
            let either = [own[0] || world_wide[0], own[1] || world_wide[1]];
            if let Some(hit) = hit(scene, EVENT_IMPACT_CUE, patches, either) {
                events.raise_cue(&hit, scene.bodies.handle(lighter(scene, bodies)));
            }
        }
    }
}

/// The root of the lighter dynamic body.
fn lighter(scene: &Scene, pair: [BodyKey; 2]) -> BodyKey {
    let [a, b] = pair.map(|key| scene.root(key));
    let weight = |key: BodyKey| (!scene.bodies[key].is_dynamic(), scene.bodies[key].mass.mass);
    if weight(a) <= weight(b) { a } else { b }
}

/// One event for all the patches between two bodies, placed at the strongest.
fn hit(scene: &Scene, kind: EventKind, patches: &[Contact], asked: [bool; 2]) -> Option<Event> {
    let strongest = *patches.iter().max_by(|a, b| a.impulse.total_cmp(&b.impulse))?;
    let contact = match asked {
        [true, _] => strongest,
        [false, true] => strongest.flipped(),
        [false, false] => return None,
    };
    let [own, other] = [0, 1].map(|side| {
        let (key, collider) = (contact.colliders[side], &scene.colliders[contact.colliders[side]]);
        let has_parts = collider.shape.items.len() > 1 || collider.shape.face_materials.is_some();
        let part = if has_parts { collider.shape.part_at(contact.local_points[side]) } else { 0 };
        let material = collider.material_at(part);
        Event {
            collider: scene.colliders.handle(key),
            collider_user_data: collider.spec.user_data,
            material: material.map(Shared::handle).unwrap_or_default(),
            surface_type: material::properties(material).surface_type,
            shape_index: scene.shape_index(key),
            item: collider.shape.item(part),
            ..readout::event(scene, kind, contact.bodies[side])
        }
    });
    Some(Event {
        other_body: other.body,
        other_user_data: other.user_data,
        other_collider: other.collider,
        other_collider_user_data: other.collider_user_data,
        other_material: other.material,
        other_destructible: other.destructible,
        other_shape_index: other.shape_index,
        other_item: other.item,
        other_surface_type: other.surface_type,
        point: scene.world_point(contact.point),
        normal: (-contact.normal).into(),
        velocity: (-contact.relative_velocity).into(),
        impulse: patches.iter().map(|patch| patch.impulse).sum(),
        mass: scene.bodies[lighter(scene, contact.bodies)].mass.mass,
        flags: EVENT_FLAG_BODY_ASKED
            | if asked == [true; 2] { EVENT_FLAG_OTHER_ASKED } else { 0 }
            | if contact.is_new { 0 } else { EVENT_FLAG_LASTING },
        ..own
    })
}

pub fn sleep(scene: &mut Scene, events: &mut Events) {
    for &(key, asleep) in scene.sleep_changes.iter().filter(|(key, _)| scene.bodies.contains(*key))
    {
        let event = readout::event(scene, if asleep { EVENT_SLEEP } else { EVENT_WAKE }, key);
        events.raise(Event { flags: EVENT_FLAG_BODY_ASKED, ..event });
    }
    scene.sleep_changes.clear();
}

pub fn joint_breaks(scene: &Scene, events: &mut Events) {
    for &JointBreak { joint, point, force, torque } in &scene.joint_breaks {
        let spec = &scene.joints[joint].spec;
        let [own, other] = spec.ends.map(|end| {
            end.body
                .map_or_else(Event::default, |body| readout::event(scene, EVENT_JOINT_BREAK, body))
        });
        events.raise(Event {
            kind: EVENT_JOINT_BREAK,
            other_body: other.body,
            other_user_data: other.user_data,
            other_destructible: other.destructible,
            joint: scene.joints.handle(joint),
            joint_user_data: spec.def.user_data,
            point: scene.world_point(point),
            force,
            torque,
            ..own
        });
    }
}

pub fn quarantine(scene: &Scene, events: &mut Events) {
    for &key in &scene.quarantined {
        let id = key.stable_id();
        crate::log::warn(format!("the body with id {id} left all range, and was disabled"));
        events.raise(readout::event(scene, EVENT_QUARANTINE, key));
    }
}

/// Reports the bodies that have left the world's bounds, and deals with them.
pub fn bounds(
    scene: &mut Scene,
    destruction: &mut Destruction,
    events: &mut Events,
    def: &WorldDef,
) {
    if def.bounds_action == BOUNDS_ACTION_NONE {
        return;
    }
    let local = |corner: Position| (WorldVector::from(corner) - scene.origin).as_vec3();
    let (min, max) = (local(def.bounds_min), local(def.bounds_max));
    let is_outside = |point: Vector| point.cmplt(min).any() || point.cmpgt(max).any();
    let has_crossed = |key: &BodyKey| {
        is_outside(scene.bodies[*key].pose.translation) != scene.bodies[*key].out_of_bounds
    };
    let mut crossed: Vec<BodyKey> = scene.awake().iter().copied().filter(has_crossed).collect();
    crossed.sort_unstable();
    for key in crossed {
        if std::mem::take(&mut scene.bodies[key].out_of_bounds) {
            continue;
        }
        events.raise(readout::event(scene, EVENT_OUT_OF_BOUNDS, key));
        match (def.bounds_action, destruction.instances.piece_of(key)) {
            (BOUNDS_ACTION_REPORT, _) => scene.bodies[key].out_of_bounds = true,
            _ if destruction.instances.is_on_client(key) => scene.bodies[key].out_of_bounds = true,
            (BOUNDS_ACTION_DESTROY, Some(piece)) => destruction.remove_piece(scene, events, piece),
            (BOUNDS_ACTION_DESTROY, None) => {
                let members: Vec<BodyKey> = scene.bodies.members(key).collect();
                members.into_iter().rev().for_each(|member| scene.destroy_body(member));
            }
            _ => scene.edit_def(key, |def| def.enabled = 0),
        }
    }
}
