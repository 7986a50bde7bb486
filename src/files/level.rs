//! Levels: glTF scenes that are loaded into a world and unloaded as one.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::destructible::placed::{self, Standing};
use super::destructible::saved;
use super::gltf::Document;
use super::physics::{self, Purpose};
use super::settings::Draft;
use super::{Source, as_bad_data};
use crate::destruction::Destruction;
use crate::error::{Error, Result};
use crate::id::{Arena, BodyId, BodyKey, DestructibleId, GravityKey, JointKey, LevelId};
use crate::log;
use crate::scene::Scene;
use crate::types::Handedness;
use crate::types::files::{LevelBody, LevelDef, LevelJoint};

#[derive(Clone, Serialize, Deserialize)]
struct Member {
    node: u32,
    name: String,
    body: BodyKey,
    has_motion: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Level {
    /// In the order of their nodes. The host may have destroyed any of them since.
    members: Vec<Member>,
    /// Each with its node.
    joints: Vec<(u32, JointKey)>,
    fields: Vec<GravityKey>,
    destructibles: Standing,
}

/// The glTF scenes that have been loaded into a world.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Levels {
    loaded: Arena<LevelId, Level>,
    /// No part of the simulation, so they outlast a restore.
    #[serde(skip)]
    names: Arc<Names>,
}

/// What the host has named for saving. There is one entry for each slot, so they cannot pile up.
#[derive(Clone, Default)]
struct Names {
    bodies: BTreeMap<u32, (BodyId, String)>,
    destructibles: BTreeMap<u32, (DestructibleId, String)>,
}

impl Levels {
    /// Takes the place of `replaced` after a restore.
    pub fn succeed(&mut self, replaced: &Self, same_world: bool) {
        self.loaded.succeed(&replaced.loaded, same_world);
        self.names = replaced.names.clone();
    }

    /// A level may change the scene's gravity.
    pub fn load(
        &mut self,
        scene: &mut Scene,
        destruction: &mut Destruction,
        handedness: Handedness,
        source: Source,
        def: &LevelDef,
    ) -> Result<LevelId> {
        def.validate()?;
        let (position, rotation) = def.pose.checked("pose")?;
        self.loaded.check_room(1)?;
        let document = Document::load(source)?;
        let blame = |error| source.blame(as_bad_data(error));
        let purpose =
            if def.keep_world_settings == 1 { Purpose::Addition } else { Purpose::WholeWorld };
        let mut draft = Draft::new(&scene.collision);
        let mut plan =
            physics::read(&document, purpose, &mut draft).map_err(blame)?.for_hand(handedness);
        if def.pose != LevelDef::default().pose {
            plan.place(position, rotation);
        }
        let placed = placed::read(&document, source, handedness).map_err(blame)?;
        if plan.bodies.is_empty() && placed.is_empty() {
            draft
                .warnings
                .push("its scene has no colliders or motions, so it adds no bodies".into());
        }
        let spawn = |scene: &mut Scene, destruction: &mut Destruction| -> Result<_> {
            let spawned = physics::spawn(scene, &plan, draft.settings.clone())?;
            let destructibles = Standing::spawn(scene, destruction, &placed, def.pose)
                .inspect_err(|_| spawned.destroy(scene))?;
            Ok((spawned, destructibles))
        };
        // Some faults show only once bodies exist, and taking those back would not undo all.
        if !(placed.is_empty() && plan.is_scenery()) {
            spawn(&mut scene.empty_twin(), &mut Destruction::default()).map_err(blame)?;
        }
        let (spawned, destructibles) = spawn(scene, destruction).map_err(blame)?;
        draft.warnings.into_iter().for_each(|warning| log::warn(source.label(warning)));
        let joints =
            plan.joints.iter().map(|joint| joint.node as u32).zip(spawned.joints).collect();
        let members = plan.bodies.into_iter().zip(spawned.bodies).map(|(plan, body)| Member {
            node: plan.node as u32,
            name: plan.name,
            body,
            has_motion: plan.has_motion,
        });
        let outfitted = destructibles.outfit(scene, destruction, &placed, &spawned.fields);
        let key = self.loaded.insert(Level {
            members: members.collect(),
            joints,
            fields: spawned.fields,
            destructibles,
        });
        let level = self.loaded.handle(key);
        if let Err(error) = outfitted {
            self.unload(scene, destruction, level)?;
            return Err(blame(error));
        }
        Ok(level)
    }

    pub fn unload(
        &mut self,
        scene: &mut Scene,
        destruction: &mut Destruction,
        level: LevelId,
    ) -> Result {
        let key = self.loaded.key(level)?;
        self.loaded[key].destructibles.destroy(scene, destruction);
        for &field in &self.loaded[key].fields {
            if scene.gravity.fields.contains(field) {
                scene.destroy_field(field);
            }
        }
        for Member { body, .. } in &self.loaded[key].members {
            if scene.bodies.contains(*body) {
                scene.destroy_body(*body);
            }
        }
        self.loaded.remove(key);
        Ok(())
    }

    pub fn list(&self) -> Vec<LevelId> {
        self.loaded.iter().map(|(key, _)| self.loaded.handle(key)).collect()
    }

    pub fn destructibles(&self, level: LevelId) -> Result<&Standing> {
        Ok(&self.loaded[self.loaded.key(level)?].destructibles)
    }

    fn members(&self, level: LevelId) -> Result<&[Member]> {
        Ok(&self.loaded[self.loaded.key(level)?].members)
    }

    pub fn bodies(&self, scene: &Scene, level: LevelId) -> Result<Vec<LevelBody>> {
        let living =
            self.members(level)?.iter().filter(|member| scene.bodies.contains(member.body));
        let entries = living.map(|member| LevelBody {
            node: member.node,
            body: scene.bodies.handle(member.body),
            has_motion: member.has_motion.into(),
            ..LevelBody::default()
        });
        Ok(entries.collect())
    }

    pub fn joints(&self, scene: &Scene, level: LevelId) -> Result<Vec<LevelJoint>> {
        let living = self.loaded[self.loaded.key(level)?]
            .joints
            .iter()
            .filter(|(_, key)| scene.joints.contains(*key));
        let entry = |&(node, key): &_| LevelJoint {
            node,
            joint: scene.joints.handle(key),
            ..LevelJoint::default()
        };
        Ok(living.map(entry).collect())
    }

    pub fn node_name(&self, level: LevelId, node: u32) -> Result<&str> {
        let members = self.members(level)?;
        let at = members.binary_search_by_key(&node, |member| member.node);
        at.map(|at| members[at].name.as_str())
            .map_err(|_| Error::not_found(format!("node {node} is not a body of the level")))
    }

    pub fn find_body(&self, scene: &Scene, level: LevelId, name: &str) -> Result<BodyId> {
        let mut members = self.members(level)?.iter();
        let found =
            members.find(|member| member.name == name && scene.bodies.contains(member.body));
        found
            .map(|member| scene.bodies.handle(member.body))
            .ok_or_else(|| Error::not_found(format!("no body of the level is named \"{name}\"")))
    }

    pub fn name_body(&mut self, scene: &Scene, body: BodyId, name: &str) -> Result {
        let slot = scene.own_body(body)?.slot;
        Arc::make_mut(&mut self.names).bodies.insert(slot, (body, name.to_owned()));
        Ok(())
    }

    pub fn name_destructible(
        &mut self,
        destruction: &Destruction,
        destructible: DestructibleId,
        name: &str,
    ) -> Result {
        let slot = destruction.instances.key(destructible)?.slot;
        Arc::make_mut(&mut self.names).destructibles.insert(slot, (destructible, name.to_owned()));
        Ok(())
    }

    /// The whole scene as a GLB. What came from a level keeps its name, unless the host gave one.
    pub fn save(
        &self,
        scene: &Scene,
        destruction: &Destruction,
        handedness: Handedness,
    ) -> Result<Vec<u8>> {
        let levels = || self.loaded.iter().map(|(_, level)| level);
        let members = levels().flat_map(|level| &level.members);
        let given = (self.names.bodies.values())
            .filter_map(|(body, name)| Some((scene.bodies.key(*body).ok()?, name.as_str())));
        let names = members.map(|member| (member.body, member.name.as_str())).chain(given);
        let plan = physics::capture_world(scene, &names.collect()).for_hand(handedness);
        let mut file = physics::body_nodes(&plan);

        let given = (self.names.destructibles.values())
            .filter_map(|(id, name)| Some((destruction.instances.key(*id).ok()?, name.as_str())));
        let names = levels().flat_map(|level| level.destructibles.names()).chain(given);
        saved::add_nodes(&mut file, scene, destruction, &names.collect(), handedness)?;
        let roots = Vec::from_iter(0..plan.bodies.len() + destruction.instances.len());
        physics::write_onto(file, roots, &plan, &scene.collision)
    }
}
