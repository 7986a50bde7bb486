//! Creating, changing, resetting and destroying destructibles.

use std::collections::VecDeque;

use super::bodies::Launch;
use super::replication::Site;
use super::{Destruction, Instance, PieceKey};
use crate::error::{Error, Result};
use crate::fracture::{Asset, Moments, Settings, Structure};
use crate::id::{DestructibleId, DestructibleKey, PresetKey, Shared};
use crate::math::{Isometry, Vector, WorldVector};
use crate::scene::{BodySpec, Scene, Velocity};
use crate::types::destruction::DestructibleDef;
use crate::types::{BodyDef, Pose, check};

impl Destruction {
    /// `def.asset` is not read.
    pub fn create(
        &mut self,
        scene: &mut Scene,
        source: Shared<Asset>,
        def: DestructibleDef,
        body: BodyDef,
    ) -> Result<DestructibleKey> {
        def.validate()?;
        let frame = scene.place(def.pose, "pose")?.pose;
        let template = template(scene, body, def.user_data).map_err(|error| error.at("body"))?;
        let presets = &scene.collision.presets;
        let loose_preset =
            presets.optional_key(def.loose_preset).map_err(|e| e.at("loose_preset"))?;
        let asset = self.instances.scaled(&source, def.scale.into());
        let bounds = asset.bounds();
        let centroids = asset.chunks.iter().map(|chunk| chunk.bulk.centroid.abs());
        let reach = centroids.fold(bounds.mins.abs().max(bounds.maxs.abs()), Vector::max) * 2.0;
        check::each("twice the scaled asset's reach", reach.into(), check::offset)?;
        if let Some(leaf) = asset.leaves().find(|&leaf| !asset.chunk(leaf).bulk.volume.is_normal())
        {
            return Err(Error::invalid(format!(
                "at this scale, {} has no volume",
                asset.describe(leaf)
            )));
        }
        self.instances.check_room(1)?;
        check_room(scene, &asset)?;
        let home = WorldVector::from(def.pose.position) - scene.origin;
        let key = self.instances.insert(Instance {
            structure: Structure::new(&asset, &asset.settings, &mut self.scratch.search),
            settings: asset.settings.clone(),
            volume: asset.volume(),
            pristine: asset.clone(),
            asset,
            source,
            def: DestructibleDef {
                asset: Default::default(),
                loose_preset: Default::default(),
                ..def
            },
            home,
            first_site: Site::new(home, def.pose.rotation),
            template,
            loose_preset,
            bodies: Vec::new(),
            unsolved: VecDeque::new(),
            intact_reaches: None,
            shedding_ends: 0.0,
            replica: None,
            chronicle: Default::default(),
            network_id: 0,
        });
        warn_of_double_impacts(&Settings::default(), &self.instances[key].settings);
        self.raise(scene, key, frame);
        Ok(key)
    }

    /// Gives bodies to an undamaged structure.
    fn raise(&mut self, scene: &mut Scene, key: DestructibleKey, frame: Isometry) {
        let Instance { def, structure, .. } = &self.instances[key];
        let mut whole = Moments::ZERO;
        structure.pieces.iter().for_each(|piece| whole += piece.moments);
        let launch = Launch {
            frame,
            centre: frame * whole.centre().as_vec3(),
            velocity: Velocity {
                linear: def.linear_velocity.into(),
                angular: def.angular_velocity.into(),
            },
            parent: None,
        };
        for number in 0..structure.pieces.len() as u32 {
            let piece = PieceKey { instance: key, number };
            self.embody(scene, piece, &launch);
            self.stress.weigh_sleepers(&mut self.instances, scene, piece, self.time);
        }
    }

    /// Takes away all its bodies.
    pub(super) fn raze(&mut self, scene: &mut Scene, key: DestructibleKey) {
        self.backlog.forget(key);
        self.instances[key].unsolved.clear();
        self.instances[key].shedding_ends = 0.0;
        self.instances[key].chronicle.begin_again();
        for piece in self.instances.piece_keys(key) {
            scene.destroy_body(self.release(piece).body);
        }
    }

    pub fn destroy(&mut self, scene: &mut Scene, key: DestructibleKey) {
        self.raze(scene, key);
        self.feed.forget(key);
        self.by_network_id.remove(&self.instances[key].network_id);
        self.instances.remove(key);
    }

    /// Makes it whole again, at a new pose or where it was made. Its settings stay.
    pub fn reset(&mut self, scene: &mut Scene, key: DestructibleKey, pose: Option<Pose>) -> Result {
        self.instances[key].check_not_a_client()?;
        let pose = pose.unwrap_or_else(|| self.instances[key].host_def(scene).pose);
        let frame = scene.place(pose, "pose")?.pose;
        check_room(scene, &self.instances[key].pristine)?;
        self.raze(scene, key);
        let instance = &mut self.instances[key];
        self.feed.mark(key, 0..instance.asset.chunks.len() as u32);
        instance.asset = instance.pristine.clone();
        instance.structure =
            Structure::new(&instance.asset, &instance.settings, &mut self.scratch.search);
        instance.bodies.clear();
        (instance.def.pose, instance.home) =
            (pose, WorldVector::from(pose.position) - scene.origin);
        self.raise(scene, key, frame);
        self.instances[key].restart_deltas(scene, false);
        Ok(())
    }

    /// Moves what is anchored, or all of it while it is intact.
    pub fn teleport(&mut self, scene: &mut Scene, key: DestructibleKey, pose: Pose) -> Result {
        let (frame, instance) = (scene.place(pose, "pose")?, &self.instances[key]);
        let is_intact = instance.is_intact();
        for (number, piece) in instance.pieces() {
            if is_intact || instance.structure.piece(number).is_anchored() {
                scene
                    .teleport(piece.body, frame.then(&Isometry::from_translation(piece.origin)))?;
                scene.moved.insert(piece.body);
            }
        }
        let instance = &mut self.instances[key];
        (instance.def.pose, instance.home) =
            (pose, WorldVector::from(pose.position) - scene.origin);
        Ok(())
    }

    /// What each of its pieces' bodies is made from.
    pub fn template(&self, key: DestructibleKey) -> &BodySpec {
        &self.instances[key].template
    }

    /// Makes it afresh with other body settings, which must be valid.
    pub fn outfit(
        &mut self,
        scene: &mut Scene,
        key: DestructibleKey,
        template: BodySpec,
        loose_preset: Option<PresetKey>,
    ) -> Result {
        let instance = &mut self.instances[key];
        (instance.template, instance.loose_preset) = (template, loose_preset);
        self.reset(scene, key, None)
    }

    pub fn repair(&mut self, scene: &Scene, key: DestructibleKey, amount: f32) -> Result {
        check::positive("amount", amount)?;
        let instance = &mut self.instances[key];
        instance.check_not_a_client()?;
        instance.structure.repair(&instance.asset, amount);
        instance.note_health();
        for piece in self.instances.piece_keys(key) {
            self.stress.restart(&mut self.instances, scene, piece, self.time);
        }
        Ok(())
    }

    /// Changes nothing if the settings that `edit` leaves are not valid.
    pub fn edit(
        &mut self,
        scene: &mut Scene,
        handle: DestructibleId,
        edit: impl FnOnce(&mut Settings) -> Result,
    ) -> Result {
        let key = self.instances.key(handle)?;
        let instance = &mut self.instances[key];
        let mut settings = instance.settings.clone();
        edit(&mut settings)?;
        settings.validate()?;
        if settings == instance.settings {
            return Ok(());
        }
        warn_of_double_impacts(&instance.settings, &settings);
        let old = std::mem::replace(&mut instance.settings, settings);
        let new = &instance.settings;
        let is_remade =
            (&old.substance, &old.other_substances) != (&new.substance, &new.other_substances);
        let (is_restressed, is_refiltered) =
            (old.stress != new.stress, old.debris_filters != new.debris_filters);
        let is_resurfaced = old.surfaces().ne(new.surfaces());
        if is_remade {
            instance.structure.weigh(&instance.asset, new);
        }
        for piece in self.instances.piece_keys(key) {
            if is_resurfaced {
                let groups =
                    self.instances.piece(piece).colliders.iter().map(|&(group, _)| group).collect();
                self.regroup(scene, piece, groups);
            }
            self.configure(scene, piece);
            if is_remade || is_restressed {
                self.stress.restart(&mut self.instances, scene, piece, self.time);
            }
            if is_refiltered {
                scene.thaw(self.instances.piece(piece).body);
                self.debris.clear_fate(&mut self.instances, piece);
                self.debris.judge(&mut self.instances, scene, piece, self.time);
            }
        }
        Ok(())
    }
}

/// Whether the scene could take every chunk as a body.
pub(super) fn check_room(scene: &Scene, asset: &Asset) -> Result {
    scene.bodies.check_room(asset.chunks.len())?;
    scene.colliders.check_room(asset.chunks.len())
}

/// The host's body settings, without those that a piece decides for itself.
fn template(scene: &Scene, body: BodyDef, user_data: u64) -> Result<BodySpec> {
    let plain = BodyDef::default();
    let own = [
        ("shape", body.shape != plain.shape),
        ("rigid", body.rigid != plain.rigid),
        ("parent", body.parent != plain.parent),
        ("scale", body.scale != plain.scale),
        ("mass_mode", body.mass_mode != plain.mass_mode),
        ("center_of_mass_offset", body.center_of_mass_offset != plain.center_of_mass_offset),
        ("enabled", body.enabled != plain.enabled),
        ("start_active_dynamic", body.start_active_dynamic != plain.start_active_dynamic),
    ];
    if let Some((name, _)) = own.iter().find(|(_, is_set)| *is_set) {
        return Err(Error::invalid(format!("{name} is set, but a piece decides that for itself")));
    }
    let mut spec = scene.resolve(body, None)?;
    spec.preset = spec.preset.or(scene.collision.find_preset("Destructible").ok());
    spec.user_data = user_data;
    Ok(spec)
}

fn warn_of_double_impacts(old: &Settings, new: &Settings) {
    let is_double = |Settings { impact, stress, .. }: &Settings| {
        impact.enabled & stress.enabled & stress.impact_impulses != 0
    };
    if is_double(new) && !is_double(old) {
        crate::log::warn(
            "a destructible has both impact damage and stress from impacts on, so each hit counts twice",
        );
    }
}
