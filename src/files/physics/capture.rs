//! A scene's bodies into a plan.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::{BodyPlan, FieldPlan, JointPlan, Plan};
use super::schema::Rest;
use crate::id::{BodyKey, ColliderKey, GravityKey, Handle, JointKey};
use crate::scene::{self, Collider, ColliderSpec, Rigid, RigidCollision, Scene, Velocity};
use crate::types::*;

/// Of every body but the pieces of destructibles.
pub fn node_numbers(scene: &Scene) -> BTreeMap<BodyKey, usize> {
    let own = scene.bodies.iter().filter(|(_, body)| body.piece_of.is_null());
    own.map(|(key, _)| key).zip(0..).collect()
}

pub fn is_between_nodes(scene: &Scene, joint: JointKey) -> bool {
    let mut bodies = scene.joints[joint].spec.ends.iter().filter_map(|end| end.body);
    bodies.all(|body| scene.bodies[body].piece_of.is_null())
}

/// The bodies that have nodes, with gravity and all that ties them together. `capsules` are left
/// out, since their characters make them again.
pub fn capture_world(
    scene: &Scene,
    names: &BTreeMap<BodyKey, &str>,
    capsules: &BTreeSet<ColliderKey>,
) -> Plan {
    let nodes = node_numbers(scene);
    let fields = fields_by_age(scene);
    let node_of = |key: BodyKey| nodes.get(&key).copied();
    let bodies = nodes.iter().map(|(&key, &node)| {
        let (spec, mut body) = (&scene.bodies[key].spec, placed_body(scene, key));
        let mut colliders = scene.bodies[key].colliders.iter();
        body.rigid.colliders.retain(|_| colliders.next().is_some_and(|it| !capsules.contains(it)));
        BodyPlan {
            node,
            name: names.get(&key).copied().unwrap_or("").to_owned(),
            parent: spec.parent.and_then(node_of),
            field: fields.iter().position(|&field| Some(field) == spec.gravity),
            ignores: scene
                .ignored_by(key)
                .filter_map(node_of)
                .filter(|&other| other > node)
                .collect(),
            ..body
        }
    });
    let field = |&key: &GravityKey| {
        let (mut def, carrier) = (scene.field_def(key), scene.gravity.fields[key].source);
        let source = carrier.and_then(node_of);
        if carrier.is_some() && source.is_none() {
            (def.kind, def.volume) = (GRAVITY_DEFAULT, GRAVITY_VOLUME_NONE);
        }
        FieldPlan { def, source }
    };
    let joints = scene.joints.iter().filter(|&(key, _)| is_between_nodes(scene, key));
    let joints = joints.map(|(key, joint)| {
        let scene::JointSpec { ends, axes, drive, .. } = *joint.spec;
        let (ends, def) = (ends.map(|end| end.body.and_then(node_of)), scene.joint_def(key));
        JointPlan { node: 0, ends, def, axes, drive, broken: joint.broken }
    });
    Plan {
        bodies: bodies.collect(),
        joints: joints.collect(),
        fields: fields.iter().map(field).collect(),
        gravity: Some(scene.gravity.default),
    }
}

/// Age breaks ties between volumes, so the fields are made again in that order.
pub fn fields_by_age(scene: &Scene) -> Vec<GravityKey> {
    let mut fields = scene.gravity.fields.keys();
    fields.sort_by_key(|&key| scene.gravity.fields[key].age);
    fields
}

/// One body, still and at the origin, as a rigid file holds it.
pub fn capture_body(scene: &Scene, key: BodyKey) -> Plan {
    Plan { bodies: vec![body(scene, key)], ..Plan::default() }
}

fn placed_body(scene: &Scene, key: BodyKey) -> BodyPlan {
    let record = &scene.bodies[key];
    let pose = scene.world_pose(record);
    // A kinematic body that follows targets has a velocity only while the host drives it.
    let keeps_moving = record.weld.is_none() && (record.is_dynamic() || record.coasts);
    let rest = match record.rest {
        _ if !record.is_dynamic() || record.weld.is_some() => None,
        scene::Rest::Awake => Some(Rest::Awake).filter(|_| record.spec.def.start_awake == 0),
        scene::Rest::Asleep | scene::Rest::Parked => Some(Rest::Asleep),
        scene::Rest::Pinned => Some(Rest::Pinned),
    };
    BodyPlan {
        position: pose.position.into(),
        rotation: pose.rotation.into(),
        velocity: if keeps_moving { record.velocity } else { Velocity::default() },
        rest,
        ..body(scene, key)
    }
}

fn body(scene: &Scene, key: BodyKey) -> BodyPlan {
    let record = &scene.bodies[key];
    let (mut def, file) = (record.spec.plain_def(), record.spec.rigid.as_deref());
    if let Some(file) = file {
        let settings = [&mut def.notify_hit, &mut def.notify_overlap, &mut def.notify_sleep];
        let from_file = [file.notify_hit, file.notify_overlap, file.notify_sleep];
        for (setting, from_file) in settings.into_iter().zip(from_file) {
            *setting = if *setting == NOTIFY_DEFAULT { from_file } else { *setting };
        }
    }
    let preset = match record.spec.preset {
        Some(preset) => Some(preset_name(scene, preset)),
        None => file.and_then(|file| file.collision.as_ref()).map(|own| own.preset.clone()),
    };
    let colliders = record.colliders.iter().map(|&key| collider(scene, &scene.colliders[key]));
    let rigid = Rigid {
        colliders: colliders.collect(),
        mass: scene.bodies[key].mass_spec().cloned().unwrap_or_default(),
        collision: preset.map(|preset| RigidCollision { preset, otherwise: record.filter }),
        ..Rigid::default()
    };
    BodyPlan { has_motion: def.mobility == MOBILITY_MOVABLE, def, rigid, ..BodyPlan::default() }
}

/// With the material and collision settings that it has in the end, whoever gave them.
fn collider(scene: &Scene, collider: &Collider) -> ColliderSpec {
    let is_overridden = collider.from_def && scene.bodies[collider.body].spec.preset.is_some();
    let preset = match (collider.spec.preset, &collider.spec.collision) {
        (Some(preset), _) => Some(preset_name(scene, preset)),
        (None, Some(own)) if !is_overridden => Some(own.preset.clone()),
        _ => None,
    };
    ColliderSpec {
        material: collider.material.clone(),
        preset: None,
        collision: preset
            .map(|preset| Box::new(RigidCollision { preset, otherwise: collider.filter })),
        ..collider.spec.clone()
    }
}

/// `None` for Custom.
pub fn preset_name(scene: &Scene, preset: crate::id::PresetKey) -> Option<String> {
    (preset != scene.collision.custom()).then(|| scene.collision.presets[preset].name.clone())
}
