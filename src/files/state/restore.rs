//! `TALUS_state` into a world that has the rest of its level.

use std::collections::{BTreeMap, BTreeSet};

use super::schema::*;
use super::{Hand, Parts};
use crate::error::{Error, Result};
use crate::files::fields::overlay;
use crate::files::gltf::{Document, item};
use crate::files::physics::{self, FieldPlan, JointPlan, Plan, Spawned};
use crate::files::ragdoll::{link, with_bone_number};
use crate::id::{BodyKey, DestructibleKey, JointKey, RagdollKey, Shared};
use crate::math::{Isometry, Rotation, WorldVector};
use crate::ragdoll::{self, Part, Skeleton};
use crate::scene::{BodySpec, JointSpec, readout, waters};
use crate::types::character::CharacterDef;
use crate::types::ragdoll::{MAX_SKELETON_BONES, RagdollBoneDef};
use crate::types::vehicle::VehicleInput;
use crate::types::*;
use crate::water::{WaterKey, Waves};

/// A file's state, which is empty if it has none.
pub struct Saved<'a> {
    document: &'a Document,
    state: State,
    hand: Hand,
}

/// What the rest of the level has become.
pub struct Loaded<'a> {
    pub plan: &'a Plan,
    pub spawned: &'a Spawned,
    /// By node.
    pub destructibles: BTreeMap<usize, DestructibleKey>,
    /// Where the file's origin is.
    pub origin: (WorldVector, Rotation),
    /// What restoring adds: joints with the nodes of their destructibles, ragdolls, waters and warnings.
    pub joints: Vec<(u32, JointKey)>,
    pub ragdolls: Vec<RagdollKey>,
    pub waters: Vec<WaterKey>,
    pub warnings: Vec<String>,
}

impl Loaded<'_> {
    fn node(&self, node: usize) -> Result<BodyKey> {
        let body = self.plan.find(node).map(|at| self.spawned.bodies[at]);
        body.ok_or_else(|| Error::bad_data(format!("node {node} is not a body")))
    }

    fn destructible(&self, node: usize) -> Result<DestructibleKey> {
        let missing = || Error::bad_data(format!("node {node} is not a destructible"));
        self.destructibles.get(&node).copied().ok_or_else(missing)
    }

    /// With what takes a position in the file's frame for it into the body's own.
    fn body(
        &self,
        parts: &Parts,
        BodyName { node, chunk }: BodyName,
    ) -> Result<(BodyKey, WorldVector)> {
        let Some(chunk) = chunk else { return Ok((self.node(node)?, WorldVector::ZERO)) };
        let instance = &parts.destruction.instances[self.destructible(node)?];
        item(&instance.asset.chunks, chunk as usize, "chunk")?;
        let gone = || Error::bad_data(format!("chunk {chunk} of node {node} is in no piece"));
        let piece =
            instance.piece(instance.structure.owner(&instance.asset, chunk).ok_or_else(gone)?);
        Ok((piece.body, -piece.origin.as_dvec3()))
    }

    fn place(&self, pose: Pose) -> Pose {
        let (position, rotation) = self.origin;
        Pose {
            position: (position + rotation.as_dquat() * WorldVector::from(pose.position)).into(),
            rotation: (rotation * Rotation::from(pose.rotation)).into(),
        }
    }

    /// The same level may be loaded twice, and only the first copy can have its ids.
    fn warn_if_taken(&mut self, marked: Result) {
        self.warnings.extend(marked.err().map(|error| format!("{error}, so this one has none")));
    }
}

fn shifted(pose: Pose, shift: WorldVector) -> Pose {
    Pose { position: (WorldVector::from(pose.position) + shift).into(), ..pose }
}

impl<'a> Saved<'a> {
    pub fn read(document: &'a Document, handedness: Handedness) -> Result<Self> {
        let state = document.json.extensions.versioned(NAME, VERSION)?.unwrap_or_default();
        Ok(Self { document, state, hand: Hand(handedness) })
    }

    /// Whether it has nothing that could be refused once bodies have been made.
    pub fn is_only_settings(&self) -> bool {
        let State { ruins, bodies, characters, ragdolls, joints, ignored, gravity_sources, .. } =
            &self.state;
        let counts = [ruins.len(), bodies.len(), characters.len(), ragdolls.len(), joints.len()];
        let others = [
            ignored.len(),
            gravity_sources.len(),
            self.state.vehicles.len(),
            self.state.waters.len(),
        ];
        counts == [0; 5] && others == [0; 4]
    }

    /// Has the shapes of ragdolls report their bones, and vehicles press on their ground again.
    pub fn prepare(&self, plan: &mut Plan) -> Result {
        for vehicle in &self.state.vehicles {
            if let Some(at) = plan.find(vehicle.node) {
                plan.bodies[at].wake_if_asleep();
            }
        }
        for (number, bone) in self.state.ragdolls.iter().flat_map(|it| it.bones.iter().enumerate())
        {
            if let Some(at) = bone.node.and_then(|node| plan.find(node)) {
                with_bone_number(&mut plan.bodies[at].rigid, number)?;
            }
        }
        Ok(())
    }

    /// Lays the file's settings over the world's.
    pub fn restore_settings(&self, parts: &mut Parts) -> Result {
        let State { world, budgets, impact_cues, event_filters, .. } = &self.state;
        let mut restore = || {
            let WorldDef { threads, handedness, .. } = *parts.def;
            let def = self.hand.world(overlay(self.hand.world(*parts.def), world)?);
            *parts.def = WorldDef { threads, handedness, ..def };
            parts.destruction.settings = overlay(parts.destruction.settings, budgets)?;
            parts.events.cues.settings = overlay(parts.events.cues.settings, impact_cues)?;
            for (kind, changes) in event_filters {
                let kind = kind
                    .parse()
                    .map_err(|_| Error::bad_data(format!("{kind:?} is no kind of event")))?;
                parts.events.set_filter(kind, overlay(parts.events.filter(kind)?, changes)?)?;
            }
            parts.def.validate()?;
            parts.destruction.settings.validate()?;
            parts.events.cues.settings.validate()
        };
        restore().map_err(|error| error.at(NAME))
    }

    pub fn restore(&self, parts: &mut Parts, level: &mut Loaded) -> Result {
        let State { bodies, characters, ragdolls, joints, ignored, gravity_sources, .. } =
            &self.state;
        let mut restore = || {
            self.ruins(parts, level)?;
            characters.iter().try_for_each(|it| self.character(parts, level, it))?;
            bodies.iter().try_for_each(|it| self.body(parts, level, it))?;
            ragdolls.iter().try_for_each(|it| self.ragdoll(parts, level, it))?;
            self.state.vehicles.iter().try_for_each(|it| self.vehicle(parts, level, it))?;
            self.state.waters.iter().try_for_each(|it| self.water(parts, level, it))?;
            joints.iter().try_for_each(|it| self.joint(parts, level, it))?;
            for &[first, second] in ignored {
                let (first, second) = (level.body(parts, first)?.0, level.body(parts, second)?.0);
                parts.scene.set_ignored(first, second, true)?;
            }
            gravity_sources.iter().try_for_each(|it| self.gravity_source(parts, level, it))
        };
        restore().map_err(|error| error.at(NAME))
    }

    fn ruins(&self, parts: &mut Parts, level: &mut Loaded) -> Result {
        let read = |ruin: &Ruin| {
            let bytes = self.document.view(ruin.buffer_view)?;
            self.document.unpack(bytes.len() as u64)?;
            Ok((level.destructible(ruin.node)?, bytes))
        };
        let ruins = self.state.ruins.iter().map(read).collect::<Result<Vec<_>>>()?;
        if BTreeSet::from_iter(ruins.iter().map(|ruin| ruin.0)).len() < ruins.len() {
            return Err(Error::bad_data("a destructible has two ruins"));
        }
        parts.destruction.load_ruins(parts.scene, &ruins, self.hand.0)?;
        for (&(key, _), Ruin { network_id, .. }) in ruins.iter().zip(&self.state.ruins) {
            level.warn_if_taken(parts.destruction.set_network_id(key, network_id.unwrap_or(0)));
        }
        Ok(())
    }

    fn body(&self, parts: &mut Parts, level: &mut Loaded, saved: &BodyExtras) -> Result {
        let key = level.body(parts, saved.body)?.0;
        let parent = saved.parent.map(|parent| level.body(parts, parent)).transpose()?;
        let scene = &mut *parts.scene;
        let handle = scene.bodies.handle(key);
        if let Some((parent, _)) = parent {
            let def =
                BodyDef { parent: scene.bodies.handle(parent), ..readout::body_def(scene, key) };
            let spec = scene.resolve(def, Some(scene.bodies.own_body(handle)?))?;
            scene.set_spec(key, spec)?;
        }
        if let Some(id) = saved.network_id {
            scene.bodies.check_not_a_piece(key)?;
            level.warn_if_taken(scene.mark(key, id));
        }
        if let Some(gravity) = saved.supplied_gravity {
            check_gravity("suppliedGravity", gravity.into())?;
            scene.set_host_gravity(key, Some(level.origin.1 * self.hand.vector(gravity)));
        }
        if let Some(target) = saved.target {
            let placement = scene.place(level.place(self.hand.pose(target.into())), "target")?;
            scene.set_target(scene.bodies.kinematic_body(handle)?, placement);
        }
        parts.board.mark_skeletal(scene, handle, saved.skeletal == Some(true))
    }

    fn character(&self, parts: &mut Parts, level: &Loaded, saved: &Character) -> Result {
        let body = level.node(saved.node)?;
        let mut def = self.hand.character(overlay(CharacterDef::default(), &saved.settings)?);
        def.up = (level.origin.1 * crate::math::Vector::from(def.up)).into();
        let turn = parts.scene.bodies[body].pose.rotation;
        let speeds = [saved.momentum, saved.velocity].map(|speed| turn * self.hand.vector(speed));
        parts.characters.adopt(parts.scene, body, def, saved.crouched, speeds).map(drop)
    }

    fn vehicle(&self, parts: &mut Parts, level: &Loaded, saved: &Vehicle) -> Result {
        let def = self.hand.vehicle(overlay(Default::default(), &saved.settings)?);
        let wheel = |fields| Ok(self.hand.wheel(overlay(Default::default(), fields)?));
        let wheels = saved.wheels.iter().map(wheel).collect::<Result<_>>()?;
        let input = overlay(VehicleInput::default(), &saved.input)?;
        input.validate()?;
        let key = parts.vehicles.create(
            parts.scene,
            level.node(saved.node)?,
            (def, wheels),
            self.hand.0,
        )?;
        let vehicle = &mut parts.vehicles.all[key];
        saved.gears.iter().try_for_each(|gears| vehicle.set_gears(gears.clone()))?;
        vehicle.input = input;
        vehicle.resume(parts.scene, saved.controls, &saved.tread_speeds)
    }

    fn water(&self, parts: &mut Parts, level: &mut Loaded, saved: &Water) -> Result {
        let mut def = self.hand.water(overlay(Default::default(), &saved.settings)?);
        def.pose = level.place(def.pose);
        let waves = Waves::new(self.hand.waves(&saved.heights, saved.columns), saved.columns)?;
        let key = waters::create(parts.scene, def)?;
        waters::set_waves(parts.scene, key, waves);
        level.waters.push(key);
        Ok(())
    }

    fn near(&self, frame: Frame, name: &str) -> Result<Isometry> {
        crate::files::ragdoll::near(self.hand.pose(frame.into()), name)
    }

    /// Its skeleton is only what a ragdoll that is already made has need of.
    fn ragdoll(&self, parts: &mut Parts, level: &mut Loaded, saved: &Ragdoll) -> Result {
        if saved.bones.len() > MAX_SKELETON_BONES as usize {
            return Err(Error::limit(format!("a skeleton may have {MAX_SKELETON_BONES} bones")));
        }
        let mut skeleton = Skeleton::default();
        let (mut bodies, mut defs, mut animation) = (Vec::new(), Vec::new(), Vec::new());
        for bone in &saved.bones {
            bone.parent.map(|parent| item(&saved.bones, parent, "bone")).transpose()?;
            let offset = bone.offset.map(|offset| self.near(offset, "offset")).transpose()?;
            let part = offset.map(|offset| Part { spec: BodySpec::default(), offset });
            let (name, parent, rest) = (String::new(), bone.parent, self.near(bone.rest, "rest")?);
            skeleton.bones.push(ragdoll::Bone { name, parent, rest, part });
            bodies.push(bone.node.map(|node| level.node(node)).transpose()?);
            let def = overlay(RagdollBoneDef::default(), &bone.settings)?;
            defs.push(def.validate().map(|()| def)?);
            animation.push(self.near(bone.animation, "animation")?);
        }
        skeleton.sort()?;
        let mut joints = Vec::new();
        for Link { joint, bones, drive } in &saved.links {
            let key = *item(&level.spawned.joints, *joint, "joint")?;
            bones.iter().try_for_each(|&bone| item(&saved.bones, bone, "bone").map(drop))?;
            let drive = self.hand.drive(overlay(JointDrive::default(), drive)?);
            drive.validate()?;
            let mut spec = JointSpec { drive, ..(*parts.scene.joints[key].spec).clone() };
            spec.ends.iter_mut().for_each(|end| end.body = None);
            skeleton.links.push(link(&skeleton, spec, *bones));
            joints.push(key);
        }
        parts.ragdolls.0.check_room(1)?;
        let skeleton = Shared::new(skeleton);
        level.ragdolls.push(parts.ragdolls.0.insert(ragdoll::Ragdoll {
            skeleton,
            bodies,
            joints,
            defs,
            animation,
        }));
        Ok(())
    }

    fn joint(&self, parts: &mut Parts, level: &mut Loaded, saved: &Joint) -> Result {
        let nodes = saved.ends.map(|end| end.map(|end| end.node));
        let joint = physics::restore_joint(
            JointPlan { ends: nodes, ..JointPlan::default() },
            &saved.joint,
        )?;
        let mut plan = Plan { joints: vec![joint], ..Plan::default() }.for_hand(self.hand.0);
        plan.place(level.origin.0, level.origin.1);
        let (joint, mut bodies) = (&mut plan.joints[0], [None; 2]);
        let frames = [&mut joint.def.frame, &mut joint.def.other_frame];
        for ((frame, body), end) in frames.into_iter().zip(&mut bodies).zip(saved.ends) {
            if let Some((key, shift)) = end.map(|end| level.body(parts, end)).transpose()? {
                (*body, *frame) = (Some(key), shifted(*frame, shift));
            }
        }
        let mut spec = physics::joint_spec(parts.scene, joint)?;
        spec.ends.iter_mut().zip(bodies).for_each(|(end, body)| end.body = body);
        let key = parts.scene.create_joint(spec)?;
        parts.scene.set_broken(key, joint.broken);
        level.joints.push((nodes.into_iter().flatten().max().unwrap_or(0) as u32, key));
        Ok(())
    }

    fn gravity_source(&self, parts: &mut Parts, level: &Loaded, saved: &GravitySource) -> Result {
        let (body, shift) = level.body(parts, saved.source)?;
        let def = overlay(GravityDef::default(), &saved.settings)?;
        let plan = Plan { fields: vec![FieldPlan { def, source: None }], ..Plan::default() };
        let def = plan.for_hand(self.hand.0).fields[0].def;
        let def = GravityDef {
            source: parts.scene.bodies.handle(body),
            pose: shifted(def.pose, shift),
            ..def
        };
        parts.scene.set_field(*item(&level.spawned.fields, saved.field, "gravity field")?, def)
    }
}
