//! Bodies and colliders, and the solver behind them.
//!
//! The records here are the truth that hosts and queries read. Rapier is handed a body only while
//! it is awake, and a static collider only once something awake comes near.

mod bearing_points;
mod body;
mod collider;
mod contacts;
mod crowd;
mod dispatch;
mod face;
mod false_depths;
mod feed;
mod filtering;
mod flat_spots;
mod forces;
mod hooks;
mod joint;
mod lifecycle;
mod mass;
mod motion;
mod origin;
mod pushes;
mod readback;
mod residency;
mod rewind;
mod rigid;
mod rolling;
mod seams;
mod sleep;
mod solver;
mod tunnelling;
mod vetting;
mod weld;
mod whole_faces;
mod wide_faces;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use body::{Body, BodySpec, Rest, Velocity, Weld};
pub use collider::{Collider, ColliderSpec, flags};
pub use contacts::Contact;
pub use joint::{ChunkHold, Joint, JointBreak, JointEnd, JointSpec};
pub use mass::{BodyMass, MassSpec};
pub use origin::Placement;
pub use rewind::SavedScene;
pub use rigid::{RIGIDS, Rigid, RigidCollision};
pub use solver::Solver;

use crate::collision::Settings;
use crate::gravity::Gravity;
use crate::id::{Arena, BodyId, BodyKey, ColliderId, JointId, KeySet};
use crate::math::{Vector, WorldVector};
use crate::spatial::Index;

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
    pub bodies: Arena<BodyId, Body>,
    pub colliders: Arena<ColliderId, Collider>,
    pub joints: Arena<JointId, Joint>,
    /// Change it through `edit_collision`.
    pub collision: Settings,
    pub gravity: Gravity,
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
    /// The host's feed.
    #[serde(skip)]
    pub moved: KeySet<BodyId>,
    /// Bodies that ask for sleep events, and whether they fell asleep or woke.
    #[serde(skip)]
    pub sleep_changes: Vec<(BodyKey, bool)>,
    /// Bodies that the last step stopped and disabled.
    #[serde(skip)]
    pub quarantined: Vec<BodyKey>,

    /// Joints that broke in the last step.
    #[serde(skip)]
    pub joint_breaks: Vec<JointBreak>,
    /// The joints with an end on a piece of a destructible.
    pub chunk_joints: KeySet<JointId>,

    solver: Box<Solver>,
    /// How many colliders the index holds.
    indexed: usize,
    /// Solver steps taken.
    tick: u32,
    // The sets below hold the roots of welds, and only those that are enabled.
    awake: KeySet<BodyId>,
    /// Dynamic and asleep, but not pinned.
    sleepers: KeySet<BodyId>,
    /// Awake, and to enter the solver at the next step.
    arrivals: KeySet<BodyId>,
    /// With a force to apply, or one to take back.
    forced: KeySet<BodyId>,
    /// With a kinematic target.
    driven: KeySet<BodyId>,
    /// Kinematic and awake.
    kinematics: KeySet<BodyId>,
    /// With a twin, unless they have since left the solver.
    twinned: KeySet<BodyId>,
    #[serde(skip)]
    stale_mass: KeySet<BodyId>,
    /// Outside the solver, with an end that is awake.
    loose_joints: KeySet<JointId>,
    /// In the solver and awake, with a stop to set or a strength to test in every step.
    tended_joints: KeySet<JointId>,
    /// Static colliders that the solver holds.
    guests: KeySet<ColliderId>,
    /// Changes whenever an awake body may have gained a neighbour that it does not know of.
    neighbourhood: u32,
    host_gravity: BTreeMap<BodyKey, Vector>,
    /// Pairs of body slots, in both orders. A background step reads them too.
    ignored: Arc<BTreeSet<(u32, u32)>>,
    #[serde(skip)]
    scratch: Vec<u32>,
    #[serde(skip)]
    results: Vec<readback::Solved>,
}

impl Scene {
    /// Finishes the work that edits put off. Queries are right only after it.
    pub fn settle(&mut self) {
        self.refresh_masses();
        self.refresh_gravity();
        self.index.maintain();
    }

    /// A scene with the same origin and collision settings, and nothing in it.
    pub fn empty_twin(&self) -> Self {
        Self { origin: self.origin, collision: self.collision.clone(), ..Self::default() }
    }

    /// The roots that are in motion, dynamic or kinematic.
    pub fn awake(&self) -> &[BodyKey] {
        self.awake.as_slice()
    }

    /// Whether a step would have nothing to solve.
    pub fn is_idle(&self) -> bool {
        self.awake.is_empty() && !self.solver.has_edits()
    }

    /// Everything before the solver. Kinematic targets are reached in `steps_left` steps.
    pub fn prepare(&mut self, dt: f32, steps_left: u32) {
        self.admit_arrivals();
        self.drive_kinematics(dt, steps_left);
        self.bind_joints();
        self.admit_neighbours(dt);
        // A touch may wake a body, its joints others, and those touch more.
        while self.bind_joints() {
            self.admit_neighbours(dt);
        }
        self.set_stops(dt);
        self.apply_forces();
        self.sync_twins();
        self.solver.set_step(dt, self.gravity.default, self.ignored.clone());
    }

    pub fn solve(&mut self) {
        self.solver.solve();
    }

    /// Lends the solver to a background step. Until it is back, only queries may run.
    pub fn lend_solver(&mut self) -> Box<Solver> {
        std::mem::take(&mut self.solver)
    }

    pub fn return_solver(&mut self, solver: Box<Solver>) {
        self.solver = solver;
    }

    /// Everything after the solver.
    pub fn finish(&mut self, dt: f32) {
        self.tick = self.tick.wrapping_add(1);
        // Contacts come first, while the records still hold the velocities from before the solve.
        self.gather_contacts();
        self.find_breaks(dt);
        self.read_back(dt);
        self.break_joints();
    }

    pub fn indexed_colliders(&self) -> usize {
        self.indexed
    }

    /// How many bodies and colliders the solver holds.
    pub fn solver_counts(&self) -> (usize, usize) {
        (self.solver.world.bodies.len(), self.solver.world.colliders.len())
    }

    /// Makes a restored scene take the place of `replaced`.
    pub fn succeed(&mut self, replaced: &Self, same_world: bool) {
        self.bodies.succeed(&replaced.bodies, same_world);
        self.colliders.succeed(&replaced.colliders, same_world);
        self.joints.succeed(&replaced.joints, same_world);
        self.collision.presets.succeed(&replaced.collision.presets, same_world);
        self.gravity.fields.succeed(&replaced.gravity.fields, same_world);
        self.solver.revive();
        self.rebuild_index();
        for (key, _) in self.bodies.iter() {
            self.moved.insert(key);
        }
    }
}
