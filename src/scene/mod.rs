//! Bodies, colliders and joints: one record for each, which calls, queries and the step all read.

mod approach;
mod body;
mod collider;
mod contacts;
mod conveyors;
mod crowd;
pub mod feed;
mod fields;
mod filtering;
mod frame_forces;
mod joint;
mod lifecycle;
mod marks;
mod mass;
mod motion;
mod origin;
mod radial;
mod readback;
pub mod readout;
mod rewind;
mod rigid;
mod settings;
mod sleep;
mod spec;
mod stepper;
mod targets;
pub mod waters;
mod weld;
mod wheels;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use body::{Bodies, Body, Rest, Velocity, Weld};
pub use collider::{Collider, ColliderSpec, Colliders, flags};
pub use contacts::Contact;
pub use joint::{ChunkHold, Joint, JointBreak, JointEnd, JointSpec, Joints, joint_load};
pub use mass::{BodyMass, MassSpec};
pub use origin::Placement;
pub use radial::push_radially;
pub use rewind::SavedScene;
pub use rigid::{RIGIDS, Rigid, RigidCollision};
pub use settings::BodySettings;
pub use spec::BodySpec;
pub use stepper::{Caps, StepSettings, Stepper};
pub use targets::follow;
pub use wheels::{Footprint, RunningGear};

use crate::collision::Settings;
use crate::error::{Error, Result};
use crate::gravity::Gravity;
use crate::id::{BodyId, BodyKey, ColliderKey, JointId, JointKey, KeySet};
use crate::math::{Aabb, WorldVector};
use crate::spatial::Index;
use crate::types::Event;
use crate::water::Waters;

/// What a call, rather than a step, did to a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Created,
    Teleported,
    /// Its settings, colliders or collision changed, or it was enabled or disabled.
    Edited,
    Destroyed,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scene {
    /// Every `Vector` and `Isometry` in the scene is relative to this point of the world.
    pub origin: WorldVector,
    /// The sum of what `translate` has added to the host's coordinates.
    pub translation: WorldVector,
    pub marks: marks::Marks,
    pub bodies: Bodies,
    pub colliders: Colliders,
    pub joints: Joints,
    /// Change what bodies may be using through `edit_collision`.
    pub collision: Settings,
    pub gravity: Gravity,
    pub waters: Waters,
    pub wheels: wheels::Wheels,
    /// By collider slot.
    #[serde(skip)]
    pub index: Index,
    /// The bodies that the last step moved, from `previous` to `pose`. Welded ones are included.
    pub stepped: Vec<BodyKey>,
    /// The last step's contacts of bodies that listen, sorted by body and then collider.
    #[serde(skip)]
    pub contacts: Vec<Contact>,
    /// Since the world last cleared it, which it does at the end of every call.
    #[serde(skip)]
    pub changes: Vec<(BodyKey, Change)>,
    /// How many of those the gravity fields have followed.
    #[serde(skip)]
    changes_followed: usize,
    /// The host's feed.
    #[serde(skip)]
    pub moved: KeySet<BodyId>,
    /// Bodies that ask for sleep events, and whether they fell asleep or woke.
    #[serde(skip)]
    pub sleep_changes: Vec<(BodyKey, bool)>,
    /// The roots that the last step put to sleep.
    #[serde(skip)]
    pub fell_asleep: Vec<BodyKey>,
    /// Frozen bodies that have been disturbed in this call.
    #[serde(skip)]
    thawing: Vec<BodyKey>,
    /// Bodies that the last step stopped and disabled.
    #[serde(skip)]
    pub quarantined: Vec<BodyKey>,
    /// Of the bodies that the last step found to have come into water.
    #[serde(skip)]
    pub splashes: Vec<Event>,

    /// Joints that broke in the last step.
    #[serde(skip)]
    pub joint_breaks: Vec<JointBreak>,
    /// The joints with an end on a piece of a destructible.
    pub chunk_joints: KeySet<JointId>,
    /// Those of them whose piece has gone in this call.
    #[serde(skip)]
    pub stranded_joints: Vec<JointKey>,

    stepper: Stepper,
    /// How many colliders the index holds.
    indexed: usize,
    /// Whether any body has ever been frozen.
    has_frozen: bool,
    /// Steps taken, and the length of the last.
    pub tick: u32,
    last_dt: f32,
    /// The settings of the last few bodies that were made, for the next to share.
    recent_settings: SmallVec<[BodySettings; 4]>,
    // The sets below hold the roots of welds, and only those that are enabled.
    awake: KeySet<BodyId>,
    /// Dynamic and asleep, but not pinned.
    sleepers: KeySet<BodyId>,
    /// The sleepers whose centre of mass is outside the bounds of each of their solid colliders.
    hollow_sleepers: KeySet<BodyId>,
    /// Awake, and to enter the broad phase at the next step.
    arrivals: KeySet<BodyId>,
    pub kinematics: targets::Kinematics,
    /// With a cap on the impulse of their contacts.
    capped: KeySet<BodyId>,
    #[serde(skip)]
    stale_mass: KeySet<BodyId>,
    /// Roots that have gained or lost members in this call, and so have no pairs.
    #[serde(skip)]
    rewelded: KeySet<BodyId>,
    /// To be bound at the next step.
    loose_joints: KeySet<JointId>,
    /// Around all that has become static or asleep since the last step, other than by itself.
    newly_still: Option<Aabb>,
    pub frame_forces: frame_forces::FrameForces,
    /// Pairs of body slots, in both orders.
    ignored: BTreeSet<(u32, u32)>,
    conveyors: conveyors::Conveyors,
}

impl Scene {
    #[inline]
    pub fn root(&self, key: BodyKey) -> BodyKey {
        self.bodies.root(key)
    }

    pub fn colliders_of(&self, root: BodyKey) -> impl Iterator<Item = (ColliderKey, &Collider)> {
        self.bodies.colliders_of(root, &self.colliders)
    }

    pub fn joints_of(&self, root: BodyKey) -> impl Iterator<Item = JointKey> {
        self.bodies.joints_of(root)
    }

    /// Finishes the work that edits put off. Queries are right only after it.
    pub fn settle(&mut self) {
        self.thaw_disturbed();
        self.finish_welds();
        self.refresh_masses();
        self.follow_changed_sources();
        self.index.maintain();
    }

    /// When all that follows the changes has seen them.
    pub fn clear_changes(&mut self) {
        self.changes.clear();
        self.changes_followed = 0;
    }

    /// A scene with the same origin and collision settings, and nothing in it.
    pub fn empty_twin(&self) -> Self {
        Self { origin: self.origin, collision: self.collision.clone(), ..Self::default() }
    }

    /// The roots that are in motion, dynamic or kinematic.
    pub fn awake(&self) -> &[BodyKey] {
        self.awake.as_slice()
    }

    pub fn is_awake(&self, root: BodyKey) -> bool {
        self.awake.contains(root)
    }

    /// Whether a step would have nothing to solve.
    pub fn is_idle(&self) -> bool {
        self.awake.is_empty()
    }

    pub fn apply_frame_forces(&mut self, dt: f32) {
        self.frame_forces.apply(&mut self.bodies, &self.awake, dt);
    }

    /// Everything before the stepper.
    pub fn prepare(&mut self, dt: f32) {
        self.kinematics.drive(&mut self.bodies, dt);
        self.joints.bind(&mut self.loose_joints, &self.bodies, &self.colliders);
    }

    /// The stepper works apart from the scene, which it only reads. Give it back to `finish`.
    pub fn take_stepper(&mut self) -> Stepper {
        std::mem::take(&mut self.stepper)
    }

    /// Everything after the stepper.
    pub fn finish(&mut self, stepper: Stepper, dt: f32) {
        (self.stepper, self.tick, self.last_dt) = (stepper, self.tick.wrapping_add(1), dt);
        self.take_contacts();
        approach::note_approaches(&mut self.stepper, &self.bodies, &self.contacts, dt);
        let results = &mut self.stepper.results;
        self.joints.take_loads(&self.bodies, &mut results.joints, &mut self.joint_breaks);
        self.wheels.take_results(&mut results.wheels);
        self.splashes = std::mem::take(&mut results.awake.splashes);
        self.read_back(dt);
        self.follow_stepped_sources();
        self.break_joints();
    }

    pub fn last_step(&self) -> approach::LastStep<'_> {
        approach::LastStep {
            stepper: &self.stepper,
            bodies: &self.bodies,
            colliders: &self.colliders,
        }
    }

    /// Their interpolated poses change with every frame, whether or not it takes a step.
    pub fn mark_stepped_as_moved(&mut self) {
        for &key in self.stepped.iter().filter(|&&key| self.bodies.contains(key)) {
            self.moved.insert(key);
        }
    }

    pub fn indexed_colliders(&self) -> usize {
        self.indexed
    }

    /// How many bodies and colliders are in the solver and the broad phase.
    pub fn solver_counts(&self) -> (usize, usize) {
        (self.awake.len() - self.arrivals.len(), self.stepper.broad_phase.proxies().len())
    }

    /// Refuses a restored scene on which a call would never return, or would take all memory. Only
    /// a forged snapshot gives one. Other nonsense ends in a panic, which the guard contains.
    pub fn vet(&self) -> Result {
        for (key, body) in self.bodies.iter() {
            body.spec.def.validate()?;
            if !self.bodies.is_in_tree(key) {
                return Err(Error::bad_data("parents and children do not form trees"));
            }
        }
        match self.stepper.pairs.is_sound() && self.stepper.broad_phase.is_sound() {
            true => Ok(()),
            false => Err(Error::bad_data("a list of pairs is broken")),
        }
    }

    /// Makes a restored scene take the place of `replaced`.
    pub fn take_over_handles(&mut self, replaced: &Self, same_world: bool) {
        self.bodies.take_over_handles(&replaced.bodies, same_world);
        self.colliders.take_over_handles(&replaced.colliders, same_world);
        self.joints.take_over_handles(&replaced.joints, same_world);
        self.collision.presets.take_over_handles(&replaced.collision.presets, same_world);
        self.gravity.fields.take_over_handles(&replaced.gravity.fields, same_world);
        self.gravity.rebuild_index();
        self.waters.all.take_over_handles(&replaced.waters.all, same_world);
        self.waters.rebuild_index();
        self.rebuild_index();
        for (key, _) in self.bodies.iter() {
            self.moved.insert(key);
        }
    }
}
