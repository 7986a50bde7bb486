//! A world into `TALUS_state`.

use std::collections::BTreeMap;

use super::schema::*;
use super::{Contents, Hand};
use crate::files::fields::changes;
use crate::files::gltf::{Builder, Use};
use crate::files::physics::{self, FieldPlan, JointPlan, Plan};
use crate::id::{BodyKey, DestructibleKey, Handle, JointKey};
use crate::math::{Vector, WorldVector};
use crate::ragdoll::{self, as_pose};
use crate::scene::readout;
use crate::types::character::CharacterDef;
use crate::types::ragdoll::RagdollBoneDef;
use crate::types::*;
use crate::vehicle;
use crate::water;

struct Capture<'a> {
    world: &'a Contents<'a>,
    hand: Hand,
    nodes: BTreeMap<BodyKey, usize>,
    ruins: BTreeMap<DestructibleKey, usize>,
}

/// The file has a node for each body that is no piece, and then one for each destructible.
pub fn capture(world: &Contents, file: &mut Builder) {
    let nodes = physics::node_numbers(world.scene);
    let ruins = world.destruction.instances.keys().into_iter().zip(nodes.len()..).collect();
    let capture = Capture { world, hand: Hand(world.def.handedness), nodes, ruins };
    let (plain, own): (Vec<JointKey>, _) = world
        .scene
        .joints
        .keys()
        .into_iter()
        .partition(|&key| physics::is_between_nodes(world.scene, key));
    let plain = plain.into_iter().zip(0..).collect();
    let state = State {
        ruins: capture.ruins.iter().map(|(&key, &node)| capture.ruin(key, node, file)).collect(),
        bodies: world.scene.bodies.iter().filter_map(|(key, _)| capture.body(key)).collect(),
        characters: capture.characters(),
        ragdolls: world.ragdolls.0.iter().map(|(_, it)| capture.ragdoll(it, &plain)).collect(),
        vehicles: world.vehicles.all.iter().map(|(_, it)| capture.vehicle(it)).collect(),
        waters: world.scene.waters.all.iter().map(|(_, it)| capture.water(it)).collect(),
        joints: own.into_iter().map(|key| capture.joint(key)).collect(),
        ignored: capture.ignored(),
        gravity_sources: capture.gravity_sources(),
        ..capture.settings()
    };
    let mut json = physics::compact(&state);
    json["version"] = VERSION.into();
    file.extension(NAME, json);
}

impl Capture<'_> {
    fn settings(&self) -> State {
        let Contents { def, destruction, events, .. } = self.world;
        let plain =
            WorldDef { threads: def.threads, handedness: def.handedness, ..WorldDef::default() };
        let filters = (0..EVENT_KIND_COUNT).filter_map(|kind| {
            let changed = changes(&events.filter(kind).ok()?, &EventFilter::default());
            (!changed.is_empty()).then(|| (kind.to_string(), changed))
        });
        State {
            world: changes(&self.hand.world(*def), &plain),
            budgets: changes(&destruction.settings, &Default::default()),
            impact_cues: changes(&events.cues.settings, &ImpactCues::default()),
            event_filters: filters.collect(),
            ..State::default()
        }
    }

    fn name(&self, body: BodyKey) -> BodyName {
        match self.world.destruction.instances.piece_of(body) {
            Some(piece) => {
                let chunks = &self.world.destruction.instances[piece.instance]
                    .structure
                    .piece(piece.number)
                    .chunks;
                BodyName { node: self.ruins[&piece.instance], chunk: chunks.first().copied() }
            }
            None => BodyName { node: self.nodes[&body], chunk: None },
        }
    }

    fn is_piece(&self, body: BodyKey) -> bool {
        self.world.scene.bodies.get(body).is_some_and(|body| !body.piece_of.is_null())
    }

    /// A frame on a piece, in its asset's frame.
    fn in_asset(&self, body: Option<BodyKey>, mut frame: Pose) -> Pose {
        let destruction = self.world.destruction;
        if let Some(piece) = body.and_then(|body| destruction.instances.piece_of(body)) {
            let origin = destruction.instances[piece.instance].piece(piece.number).origin;
            frame.position = (WorldVector::from(frame.position) + origin.as_dvec3()).into();
        }
        frame
    }

    fn ruin(&self, key: DestructibleKey, node: usize, file: &mut Builder) -> Ruin {
        let Contents { scene, destruction, .. } = self.world;
        let bytes = destruction.saved_ruin(scene, key, self.hand.0);
        let network_id = Some(destruction.instances[key].network_id).filter(|&id| id != 0);
        Ruin { node, buffer_view: file.view(bytes.into_iter(), Use::Data), network_id }
    }

    fn body(&self, key: BodyKey) -> Option<BodyExtras> {
        let Contents { scene, board, .. } = self.world;
        let parent = scene.bodies[key].spec.parent.filter(|&parent| self.is_piece(parent));
        let network_id = Some(scene.marks.of(key)).filter(|&id| id != 0);
        let supplied_gravity =
            scene.gravity.from_host.get(&key).map(|&gravity| self.hand.vector(gravity));
        let target = readout::target(scene, key).map(|pose| self.hand.pose(pose).into());
        let skeletal = board.is_skeletal(scene.bodies.handle(key)).then_some(true);
        let has_any = [parent.is_some(), network_id.is_some(), supplied_gravity.is_some()];
        (has_any.contains(&true) || target.is_some() || skeletal.is_some()).then(|| BodyExtras {
            body: self.name(key),
            parent: parent.map(|parent| self.name(parent)),
            network_id,
            supplied_gravity,
            target,
            skeletal,
        })
    }

    fn characters(&self) -> Vec<Character> {
        let Contents { scene, characters, .. } = self.world;
        let each = characters.all.iter().map(|(_, character)| {
            let (state, back) =
                (character.state(scene), scene.bodies[character.body].pose.rotation.inverse());
            let [momentum, velocity] = [state.momentum, state.velocity]
                .map(|it| self.hand.vector(back * Vector::from(it)));
            Character {
                node: self.nodes[&character.body],
                settings: changes(&self.hand.character(character.def), &CharacterDef::default()),
                crouched: state.crouched == 1,
                momentum,
                velocity,
            }
        });
        each.collect()
    }

    fn vehicle(&self, own: &vehicle::Vehicle) -> Vehicle {
        let wheel = |&wheel| changes(&self.hand.wheel(wheel), &Default::default());
        let hubs = &own.running_gear(self.world.scene).rows.hubs;
        Vehicle {
            node: self.nodes[&own.chassis],
            settings: changes(&self.hand.vehicle(own.def), &Default::default()),
            wheels: own.wheels.iter().map(wheel).collect(),
            input: changes(&own.input, &Default::default()),
            gears: Some(own.gears.clone()),
            controls: own.controls,
            tread_speeds: hubs.iter().map(|hub| hub.speed).collect(),
        }
    }

    fn water(&self, own: &water::Water) -> Water {
        let waves =
            own.waves.as_ref().map(|it| (it.columns, self.hand.waves(&it.heights, it.columns)));
        let (columns, heights) = waves.unwrap_or_default();
        Water {
            settings: changes(&self.hand.water(own.def), &Default::default()),
            columns,
            heights,
        }
    }

    /// `places` are those of the joints that have nodes.
    fn ragdoll(&self, own: &ragdoll::Ragdoll, places: &BTreeMap<JointKey, usize>) -> Ragdoll {
        let frame = |pose| self.hand.pose(as_pose(pose)).into();
        let bodies = own.bodies(self.world.scene);
        let bones = own.skeleton.bones.iter().enumerate().map(|(at, bone)| Bone {
            parent: bone.parent,
            rest: frame(&bone.rest),
            animation: frame(&own.animation[at]),
            settings: changes(&own.defs[at], &RagdollBoneDef::default()),
            offset: bone.part.as_ref().map(|part| frame(&part.offset)),
            node: bodies[at].map(|body| self.nodes[&body]),
        });
        let links = own.skeleton.links.iter().zip(&own.joints).filter_map(|(link, joint)| {
            let drive = changes(&self.hand.drive(link.spec.drive), &JointDrive::default());
            Some(Link { joint: *places.get(joint)?, bones: link.bones, drive })
        });
        Ragdoll { bones: bones.collect(), links: links.collect() }
    }

    fn joint(&self, key: JointKey) -> Joint {
        let (own, mut def) = (&self.world.scene.joints[key], self.world.scene.joint_def(key));
        let bodies = own.spec.ends.map(|end| end.body);
        def.frame = self.in_asset(bodies[0], def.frame);
        def.other_frame = self.in_asset(bodies[1], def.other_frame);
        let (axes, drive, broken) = (own.spec.axes, own.spec.drive, own.broken);
        let joints = vec![JointPlan { def, axes, drive, broken, ..JointPlan::default() }];
        let plan = Plan { joints, ..Plan::default() }.for_hand(self.hand.0);
        let ends = bodies.map(|body| body.map(|body| self.name(body)));
        Joint { ends, joint: physics::joint_record(&plan.joints[0]) }
    }

    fn ignored(&self) -> Vec<[BodyName; 2]> {
        let scene = self.world.scene;
        let pieces = scene.bodies.iter().map(|(key, _)| key).filter(|&key| self.is_piece(key));
        let pairs =
            pieces.flat_map(|piece| scene.ignored_by(piece).map(move |other| [piece, other]));
        let once = pairs.filter(|&[piece, other]| !self.is_piece(other) || piece < other);
        once.map(|pair| pair.map(|body| self.name(body))).collect()
    }

    fn gravity_sources(&self) -> Vec<GravitySource> {
        let scene = self.world.scene;
        let each =
            physics::fields_by_age(scene).into_iter().enumerate().filter_map(|(field, key)| {
                let source =
                    scene.gravity.fields[key].source.filter(|&body| self.is_piece(body))?;
                let mut def = scene.field_def(key);
                def.pose = self.in_asset(Some(source), def.pose);
                let fields = vec![FieldPlan { def, source: None }];
                let plan = Plan { fields, ..Plan::default() }.for_hand(self.hand.0);
                let settings = changes(&plan.fields[0].def, &GravityDef::default());
                Some(GravitySource { field, source: self.name(source), settings })
            });
        each.collect()
    }
}
