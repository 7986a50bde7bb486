//! Keeping each piece's body, colliders and mass true to its chunks.

use smallvec::SmallVec;

use super::{Destruction, Instance, PieceBody, PieceKey};
use crate::collision::Filter;
use crate::events::Events;
use crate::fracture::{Asset, Settings};
use crate::id::{BodyKey, ColliderKey, Shared};
use crate::material::{self, Material};
use crate::math::{Isometry, Vector};
use crate::scene::{BodySpec, ColliderSpec, Scene, Velocity};
use crate::shape::{FaceMaterials, Mass, Shape};
use crate::spatial::Geometry;
use crate::types::destruction::CONTACT_CAP_OFF;
use crate::types::{
    EVENT_REMOVAL, MAX_SPEED, MOBILITY_MOVABLE, MOBILITY_STATIC, MaterialDef, NO_INDEX, NOTIFY_NO,
};

const ROOM_CHECKED: &str = "there was room for every chunk, and the asset's reach is in range";

/// The place and motion that new pieces start with.
pub struct Launch {
    /// Takes the asset's frame into the scene's.
    pub frame: Isometry,
    /// The point whose velocity is given.
    pub centre: Vector,
    pub velocity: Velocity,
    /// None for the pieces that a destructible starts with.
    pub parent: Option<Heritage>,
}

/// What pieces take from the one that they broke from.
pub struct Heritage {
    filter: Filter,
    ignored: Vec<BodyKey>,
}

impl Launch {
    pub fn from_piece(scene: &Scene, piece: &PieceBody) -> Self {
        let body = &scene.bodies[piece.body];
        let parent =
            Heritage { filter: body.filter, ignored: scene.ignored_by(piece.body).collect() };
        let (centre, velocity) = (body.center_of_mass(), body.velocity);
        Self { frame: piece.frame(scene), centre, velocity, parent: Some(parent) }
    }

    pub fn velocity_at(&self, point: Vector) -> Velocity {
        let Velocity { linear, angular } = self.velocity;
        Velocity { linear: linear + angular.cross(point - self.centre), angular }
    }
}

impl Instance {
    pub(super) fn counts_as_loose(&self, number: u32) -> bool {
        let piece = self.structure.piece(number);
        !piece.is_anchored() && piece.volume <= 0.5001 * f64::from(self.volume)
    }

    /// Sets what a piece's chunks decide of its settings.
    fn adapt(&self, scene: &Scene, number: u32, is_loose: bool, spec: &mut BodySpec) {
        let loose_preset = self.loose_preset.filter(|&key| scene.collision.presets.contains(key));
        spec.preset = loose_preset.filter(|_| is_loose).or(spec.preset);
        let is_muted = self.template.asks_for_hits()
            && self.def.leaf_hit_events == 0
            && self.visible_chunks(number).all(|chunk| self.asset.is_leaf(chunk));
        spec.def.notify_hit = if is_muted { NOTIFY_NO } else { self.template.def.notify_hit };
    }

    /// Whether anything could come of a piece's contacts.
    pub(super) fn needs_contacts(&self, number: u32) -> bool {
        let (piece, settings) = (self.structure.piece(number), &self.settings);
        let is_final = !piece.is_anchored()
            && matches!(piece.chunks[..], [only] if self.asset.is_leaf(only) && !self.can_shatter(only));
        let switches =
            [settings.impact.enabled, settings.stress.enabled, settings.impact.contact_cap];
        !is_final && (switches != [0, 0, CONTACT_CAP_OFF] || !settings.strain_limits.is_empty())
    }

    /// Tells the scene what a piece needs of its body's contacts.
    fn attend(&self, scene: &mut Scene, number: u32, body: BodyKey) {
        scene.watch_contacts(body, self.needs_contacts(number));
        let is_anchored = self.structure.piece(number).is_anchored();
        scene
            .cap_contacts(body, is_anchored && self.settings.impact.contact_cap != CONTACT_CAP_OFF);
    }
}

impl Destruction {
    pub(super) fn embody(&mut self, scene: &mut Scene, key: PieceKey, launch: &Launch) {
        let instance = &self.instances[key.instance];
        let centre = instance.structure.piece(key.number).moments.centre().as_vec3();
        let is_loose = launch.parent.is_some() && instance.counts_as_loose(key.number);
        // A piece that turns about a far origin would wobble when its poses are interpolated.
        let is_intact = launch.parent.is_none() && instance.structure.pieces.len() == 1;
        let origin = if is_intact { Vector::ZERO } else { centre };
        let pose = launch.frame * Isometry::from_translation(origin);
        self.embody_at(scene, key, launch, (pose, origin), is_loose);
    }

    /// The one way in which a piece gets a body, with `origin` of the asset at `pose`.
    pub(super) fn embody_at(
        &mut self,
        scene: &mut Scene,
        key: PieceKey,
        launch: &Launch,
        (pose, origin): (Isometry, Vector),
        is_loose: bool,
    ) {
        let (handle, instance) =
            (self.instances.handle(key.instance), &self.instances[key.instance]);
        let piece = instance.structure.piece(key.number);
        let (centre, is_free) = (piece.moments.centre().as_vec3(), !piece.is_anchored());
        let mut spec = instance.template.clone();
        spec.gravity.take_if(|field| !scene.gravity.fields.contains(*field));
        spec.def.simulate = is_free.into();
        spec.def.mobility = if is_free { MOBILITY_MOVABLE } else { MOBILITY_STATIC };
        spec.def.start_awake |= u32::from(launch.parent.is_some());
        instance.adapt(scene, key.number, is_loose, &mut spec);
        let lost_preset = spec.preset.take_if(|preset| !scene.collision.presets.contains(*preset));
        let body = scene.create_body(spec, pose.into()).expect(ROOM_CHECKED);
        if let Some(parent) = &launch.parent {
            if lost_preset.is_some() {
                _ = scene.set_filter(body, parent.filter);
            }
            parent.ignored.iter().for_each(|&other| _ = scene.set_ignored(body, other, true));
        }
        scene.bodies[body].piece_of = handle;
        scene.bodies[body].is_cosmetic = instance.is_streamed();
        scene.moved.insert(body);
        instance.attend(scene, key.number, body);

        let group = |chunk: &u32| instance.asset.chunk(*chunk).group;
        let mut chunks: SmallVec<[u32; 8]> = piece.chunks[..].into();
        chunks.sort_unstable_by_key(|chunk| (group(chunk), *chunk));
        let colliders = (chunks.chunk_by(|a, b| group(a) == group(b)))
            .map(|chunks| {
                (
                    group(&chunks[0]),
                    add_collider(
                        scene,
                        body,
                        origin,
                        (&instance.asset, &instance.settings),
                        chunks,
                    ),
                )
            })
            .collect();
        weigh(scene, instance, key.number, body, origin);
        if is_free {
            set_velocity(scene, body, launch.velocity_at(launch.frame * centre));
        }
        self.feed.mark(key.instance, instance.visible_chunks(key.number));

        let instance = &mut self.instances[key.instance];
        instance.chronicle.revise();
        instance.bodies.resize_with(instance.structure.pieces.len(), || None);
        instance.bodies[key.number as usize] = Some(PieceBody {
            body,
            origin,
            colliders,
            is_loose,
            is_cracked: false,
            kicks: Vec::new(),
            throws: Vec::new(),
            fate: None,
            loading: None,
        });
        self.instances.homes.grow_to(body.slot as usize + 1);
        self.instances.homes[body.slot as usize] = Some((body, key));
        self.stress.rebuild(&mut self.instances, key);
        self.debris.judge(&mut self.instances, scene, key, self.time);
    }

    /// The one way in which a piece gives up its body, which the caller then destroys.
    pub(super) fn release(&mut self, key: PieceKey) -> PieceBody {
        self.feed.note_reshaped(key.instance);
        self.debris.clear_fate(&mut self.instances, key);
        self.stress.forget(&mut self.instances, key);
        self.emerging.remove(key);
        self.instances[key.instance].chronicle.revise();
        let piece = self.instances[key.instance].bodies[key.number as usize].take();
        let piece = piece.expect("a key outlived its piece");
        self.instances.homes[piece.body.slot as usize] = None;
        if piece.is_cracked {
            self.backlog.cracked.retain(|&other| other != key);
        }
        piece
    }

    /// Makes new colliders for the groups in which a piece's support chunks have changed.
    pub(super) fn regroup(&mut self, scene: &mut Scene, key: PieceKey, mut groups: Vec<u32>) {
        self.feed.note_reshaped(key.instance);
        let Instance { asset, structure, settings, bodies, .. } = &mut self.instances[key.instance];
        let piece = bodies[key.number as usize].as_mut().expect("a key outlived its piece");
        groups.sort_unstable();
        groups.dedup();
        for group in groups {
            let place = piece.colliders.binary_search_by_key(&group, |&(group, _)| group);
            if let Ok(place) = place {
                scene.remove_collider(piece.colliders.remove(place).1);
            }
            // A chunk from below support is in no group, and is a piece by itself.
            let members = if group == NO_INDEX {
                &structure.piece(key.number).chunks
            } else {
                asset.members(group)
            };
            let is_own =
                |&at: &u32| structure.piece_of(at) == key.number && asset.chunk(at).group == group;
            let chunks: Vec<u32> = members.iter().copied().filter(is_own).collect();
            if !chunks.is_empty() {
                let collider =
                    add_collider(scene, piece.body, piece.origin, (asset, settings), &chunks);
                piece.colliders.insert(place.unwrap_or_else(|place| place), (group, collider));
            }
        }
    }

    /// After a piece has lost or gained support chunks in some groups.
    pub(super) fn reshape(&mut self, scene: &mut Scene, key: PieceKey, groups: Vec<u32>) {
        scene.thaw(self.instances.piece(key).body);
        self.instances[key.instance].chronicle.revise();
        self.regroup(scene, key, groups);
        self.configure(scene, key);
        self.stress.rebuild(&mut self.instances, key);
    }

    /// Brings a body's mass and settings up to date.
    pub(super) fn configure(&mut self, scene: &mut Scene, key: PieceKey) {
        let instance = &self.instances[key.instance];
        let &PieceBody { body, origin, is_loose, .. } = instance.piece(key.number);
        weigh(scene, instance, key.number, body, origin);
        instance.attend(scene, key.number, body);
        let old = &scene.bodies[body].spec;
        let mut spec = old.clone();
        instance.adapt(scene, key.number, is_loose, &mut spec);
        if (spec.preset, spec.def.notify_hit) != (old.preset, old.def.notify_hit) {
            _ = scene.set_spec(body, spec);
        }
    }

    /// Deletes a piece and its body.
    pub fn remove_piece(&mut self, scene: &mut Scene, events: &mut Events, key: PieceKey) {
        self.instances[key.instance].announce(scene, key.number);
        self.instances.report_piece(scene, events, key, EVENT_REMOVAL);
        self.feed.mark(key.instance, self.instances[key.instance].visible_chunks(key.number));
        scene.destroy_body(self.release(key).body);
        let Instance { asset, structure, .. } = &mut self.instances[key.instance];
        structure.remove(asset, key.number);
    }
}

fn weigh(scene: &mut Scene, instance: &Instance, number: u32, body: BodyKey, origin: Vector) {
    let moments = &instance.structure.piece(number).moments;
    let center = (moments.centre() - origin.as_dvec3()).as_vec3();
    scene.set_mass(
        body,
        Mass { mass: moments.mass as f32, center, inertia: moments.inertia() }.into(),
    );
}

/// For a dynamic body.
pub(super) fn set_velocity(scene: &mut Scene, body: BodyKey, velocity: Velocity) {
    let [linear, angular] =
        [velocity.linear, velocity.angular].map(|v| v.clamp_length_max(0.99 * MAX_SPEED));
    _ = scene.set_velocity(body, Velocity { linear, angular });
}

fn add_collider(
    scene: &mut Scene,
    body: BodyKey,
    origin: Vector,
    (asset, settings): (&Asset, &Settings),
    chunks: &[u32],
) -> ColliderKey {
    let (mut parts, mut items) =
        (Vec::with_capacity(chunks.len()), Vec::with_capacity(chunks.len()));
    for &chunk in chunks {
        asset.solid_forms(chunk, |form| parts.extend_from_slice(form.collision_shapes()));
        items.resize(parts.len(), chunk);
    }
    let (mut offset, geometry) = match parts.len() {
        1 => parts.swap_remove(0),
        _ => (Isometry::IDENTITY, Geometry::compound(parts)),
    };
    offset.translation -= origin;
    let slots: Vec<u32> = items.iter().map(|&chunk| asset.chunk(chunk).substance).collect();
    let mut faces = surfaces(scene.bodies[body].spec.material.as_ref(), settings, slots);
    let mut shape = Shape::of_chunks(geometry, items);
    let material = if faces.palette.len() == 1 { faces.palette.remove(0) } else { None };
    shape.face_materials = faces.palette.iter().any(Option::is_some).then(|| Shared::new(faces));
    let spec = ColliderSpec { offset, material, ..ColliderSpec::new(Shared::new(shape)) };
    scene.add_collider(body, spec).expect(ROOM_CHECKED)
}

/// The material of each substance slot in turn, where that differs from the body's.
fn surfaces(base: Option<&Material>, settings: &Settings, mut slots: Vec<u32>) -> FaceMaterials {
    let base = material::properties(base);
    let mut defs: SmallVec<[MaterialDef; 2]> = SmallVec::new();
    for slot in &mut slots {
        let def = settings.substance(*slot).material(base);
        *slot = defs.iter().position(|known| *known == def).unwrap_or(defs.len()) as u32;
        defs.extend((*slot as usize == defs.len()).then_some(def));
    }
    let palette = defs.into_iter().map(|def| (def != base).then(|| Shared::new(def))).collect();
    FaceMaterials { palette, choices: slots }
}
