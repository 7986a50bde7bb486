//! Levels: glTF scenes that are loaded into a world and unloaded as one.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::destructible::placed::{self, Placed, Standing};
use super::destructible::saved;
use super::gltf::Document;
use super::physics::{self, Plan, Purpose};
use super::settings::Draft;
use super::state::{self, Contents, Loaded, Parts, Saved};
use super::{Source, as_bad_data};
use crate::collision::Settings;
use crate::destruction::Destruction;
use crate::error::{Error, Result};
use crate::id::{
    Arena, BodyId, BodyKey, DestructibleId, GravityKey, JointKey, LevelId, RagdollKey,
};
use crate::log;
use crate::scene::{Scene, waters};
use crate::types::files::{LevelBody, LevelDef, LevelJoint};
use crate::water::WaterKey;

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
    ragdolls: Vec<RagdollKey>,
    waters: Vec<WaterKey>,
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

/// A file, read and ready to be made in a world.
struct Template<'a> {
    plan: Plan,
    placed: Vec<Placed>,
    saved: Saved<'a>,
    collision: Settings,
    def: &'a LevelDef,
}

impl Template<'_> {
    /// Some faults show only once bodies exist, and taking those back would not undo all. So this
    /// first makes the level in a world of its own.
    fn rehearse(&self, real: &Parts) -> Result {
        let (mut destruction, mut characters, mut ragdolls, mut events, board) = Default::default();
        let parts = &mut Parts {
            def: &mut real.def.clone(),
            scene: &mut real.scene.empty_twin(),
            destruction: &mut destruction,
            characters: &mut characters,
            ragdolls: &mut ragdolls,
            vehicles: &mut Default::default(),
            events: &mut events,
            board: &board,
        };
        parts.events.cues.settings = real.events.cues.settings;
        if !(self.placed.is_empty() && self.plan.is_scenery() && self.saved.is_only_settings()) {
            self.make(parts)?;
        }
        self.apply_settings(parts)
    }

    fn apply_settings(&self, parts: &mut Parts) -> Result {
        parts.def.gravity = parts.scene.gravity.default.into();
        if self.def.keep_world_settings == 1 { Ok(()) } else { self.saved.restore_settings(parts) }
    }

    /// Also returns warnings.
    fn make(&self, parts: &mut Parts) -> Result<(Level, Vec<String>)> {
        let Self { plan, placed, saved, .. } = self;
        let origin = self.def.pose.checked("pose")?;
        let spawned = physics::spawn(parts.scene, plan, self.collision.clone())?;
        let destructibles = Standing::spawn(parts.scene, parts.destruction, placed, self.def.pose)
            .inspect_err(|_| spawned.destroy(parts.scene))?;
        let keys = placed.iter().zip(destructibles.names());
        let mut loaded = Loaded {
            plan,
            spawned: &spawned,
            destructibles: keys.filter_map(|(one, (key, _))| Some((one.node?, key))).collect(),
            origin,
            joints: plan
                .joints
                .iter()
                .map(|it| it.node as u32)
                .zip(spawned.joints.clone())
                .collect(),
            ragdolls: Vec::new(),
            waters: Vec::new(),
            warnings: Vec::new(),
        };
        let mut finish = || {
            destructibles.outfit(parts.scene, parts.destruction, placed, &spawned.fields)?;
            saved.restore(parts, &mut loaded)?;
            if placed.is_empty() {
                return Ok(());
            }
            // Raising the ruins woke what lay on them.
            parts.scene.settle();
            physics::set_going(parts.scene, plan, &spawned.bodies)
        };
        let finished = finish();
        let Loaded { mut joints, ragdolls, waters, warnings, .. } = loaded;
        joints.sort_by_key(|&(node, _)| node);
        let members = plan.bodies.iter().zip(spawned.bodies).map(|(plan, body)| Member {
            node: plan.node as u32,
            name: plan.name.clone(),
            body,
            has_motion: plan.has_motion,
        });
        let level = Level {
            members: members.collect(),
            joints,
            fields: spawned.fields,
            destructibles,
            ragdolls,
            waters,
        };
        finished.inspect_err(|_| level.destroy(parts))?;
        Ok((level, warnings))
    }
}

impl Level {
    /// Characters, vehicles and joints go with their bodies.
    fn destroy(&self, Parts { scene, destruction, ragdolls, .. }: &mut Parts) {
        self.destructibles.destroy(scene, destruction);
        self.ragdolls.iter().for_each(|&key| _ = ragdolls.0.remove(key));
        for &water in &self.waters {
            if scene.waters.all.contains(water) {
                waters::destroy(scene, water);
            }
        }
        for &field in &self.fields {
            if scene.gravity.fields.contains(field) {
                scene.destroy_field(field);
            }
        }
        for Member { body, .. } in &self.members {
            if scene.bodies.contains(*body) {
                scene.destroy_body(*body);
            }
        }
    }
}

impl Levels {
    /// Takes the place of `replaced` after a restore.
    pub fn take_over_handles(&mut self, replaced: &Self, same_world: bool) {
        self.loaded.take_over_handles(&replaced.loaded, same_world);
        self.names = replaced.names.clone();
    }

    pub fn load(&mut self, parts: &mut Parts, source: Source, def: &LevelDef) -> Result<LevelId> {
        def.validate()?;
        let (position, rotation) = def.pose.checked("pose")?;
        self.loaded.check_room(1)?;
        let (document, handedness) = (Document::load(source)?, parts.def.handedness);
        let mut draft = Draft::new(&parts.scene.collision);
        let mut load = || {
            let purpose =
                if def.keep_world_settings == 1 { Purpose::Addition } else { Purpose::WholeWorld };
            let mut plan = physics::read(&document, purpose, &mut draft)?.for_hand(handedness);
            if def.pose != LevelDef::default().pose {
                plan.place(position, rotation);
            }
            let placed = placed::read(&document, source, handedness)?;
            if plan.bodies.is_empty() && placed.is_empty() {
                let warning = "its scene has no colliders or motions, so it adds no bodies";
                draft.warnings.push(warning.into());
            }
            let saved = Saved::read(&document, handedness)?;
            saved.prepare(&mut plan)?;
            let template = Template { plan, placed, saved, collision: draft.settings.clone(), def };
            template.rehearse(parts)?;
            let made = template.make(parts)?;
            template.apply_settings(parts).map(|()| made)
        };
        let (level, warnings) = load().map_err(|error| source.blame(as_bad_data(error)))?;
        draft.warnings.into_iter().chain(warnings).for_each(|it| log::warn(source.label(it)));
        let key = self.loaded.insert(level);
        Ok(self.loaded.handle(key))
    }

    pub fn unload(&mut self, parts: &mut Parts, level: LevelId) -> Result {
        let key = self.loaded.key(level)?;
        self.loaded[key].destroy(parts);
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
        let slot = scene.bodies.own_body(body)?.slot;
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

    /// The whole world as a GLB. What came from a level keeps its name, unless the host gave one.
    pub fn save(&self, world: &Contents) -> Result<Vec<u8>> {
        let (Contents { scene, destruction, .. }, handedness) = (world, world.def.handedness);
        let levels = || self.loaded.iter().map(|(_, level)| level);
        let members = levels().flat_map(|level| &level.members);
        let given = (self.names.bodies.values())
            .filter_map(|(body, name)| Some((scene.bodies.key(*body).ok()?, name.as_str())));
        let names = members.map(|member| (member.body, member.name.as_str())).chain(given);
        let capsules = world.characters.all.iter().map(|(_, it)| it.collider).collect();
        let plan = physics::capture_world(scene, &names.collect(), &capsules).for_hand(handedness);
        let mut file = physics::body_nodes(&plan);

        let given = (self.names.destructibles.values())
            .filter_map(|(id, name)| Some((destruction.instances.key(*id).ok()?, name.as_str())));
        let names = levels().flat_map(|level| level.destructibles.names()).chain(given);
        saved::add_nodes(&mut file, scene, destruction, &names.collect(), handedness)?;
        state::capture(world, &mut file);
        let roots = Vec::from_iter(0..plan.bodies.len() + destruction.instances.len());
        physics::write_onto(file, roots, &plan, &scene.collision)
    }
}
