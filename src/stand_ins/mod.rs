//! The bookkeeping for a host that has a physics engine of its own: copies of our pieces for that
//! engine, and the places where we need copies of its colliders. It is no part of the simulation.

pub mod hulls;
mod regions;
mod survey;
mod watch;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use self::regions::Regions;
pub use self::survey::Surveys;
use self::watch::Watch;
use crate::destruction::Destruction;
use crate::id::{BodyKey, DestructibleId, DestructibleKey};
use crate::math::{Aabb, Isometry, Rotation, Vector, WorldVector};
use crate::scene::Scene;
use crate::types::Pose;
use crate::types::stand_in::*;

#[derive(Default)]
pub struct StandIns {
    watches: BTreeMap<DestructibleId, Watch>,
    handles: BTreeMap<DestructibleKey, DestructibleId>,
    /// The destructibles whose pieces may have changed.
    stale: BTreeSet<DestructibleId>,
    table: Table,
}

/// The stand-ins as the host has them, once it has taken `changes`.
#[derive(Default)]
struct Table {
    entries: Vec<Entry>,
    free: Vec<u32>,
    /// Those that are not at rest, or may have moved.
    restless: Vec<u32>,
    changes: VecDeque<StandInChange>,
    regions: Regions,
}

struct Entry {
    /// None once it is dropped.
    body: Option<BodyKey>,
    told: StandInChange,
    is_restless: bool,
}

/// What a stand-in is compared with.
#[derive(Clone, Copy)]
pub struct Present<'a> {
    pub scene: &'a Scene,
    pub destruction: &'a Destruction,
    /// How far into the last step bodies are drawn.
    pub fraction: f32,
}

impl Present<'_> {
    fn placed(&self, key: BodyKey, change: StandInChange) -> StandInChange {
        let body = &self.scene.bodies[key];
        let Pose { position, rotation } = self.scene.interpolated_pose(body, self.fraction);
        let shift = Rotation::from(rotation) * Vector::from(change.offset);
        let position = (WorldVector::from(position) + shift.as_dvec3()).into();
        let resting = (!self.scene.is_awake(key)).into();
        StandInChange { pose: Pose { position, rotation }, resting, ..change }
    }
}

impl Table {
    fn tell(&mut self, number: u32, action: StandInAction, chunk: u32, hulls: u64) {
        let told = self.entries[number as usize].told;
        self.changes.push_back(StandInChange { action, chunk, hulls, ..told });
    }

    fn make(&mut self, body: BodyKey, change: StandInChange) -> u32 {
        let number = self.free.pop().unwrap_or(self.entries.len() as u32);
        let told = StandInChange { stand_in: number, ..change };
        match self.entries.get_mut(number as usize) {
            Some(entry) => (entry.body, entry.told) = (Some(body), told),
            None => self.entries.push(Entry { body: Some(body), told, is_restless: false }),
        }
        self.changes.push_back(StandInChange { action: STAND_IN_ACTION_MAKE, ..told });
        self.stir(number);
        number
    }

    fn stir(&mut self, number: u32) {
        if !std::mem::replace(&mut self.entries[number as usize].is_restless, true) {
            self.restless.push(number);
        }
    }

    /// Notes a change in what rests, within a box in a stand-in's frame.
    fn alter(&mut self, told: &StandInChange, bounds: Aabb) {
        if told.solid == 1 && told.resting == 1 {
            let turned =
                bounds.transform_by(&Isometry::from_parts(Vector::ZERO, told.pose.rotation.into()));
            let origin = WorldVector::from(told.pose.position);
            self.regions.add([turned.mins, turned.maxs].map(|it| origin + it.as_dvec3()));
        }
    }

    fn follow(&mut self, now: Present) {
        let mut restless = std::mem::take(&mut self.restless);
        restless.retain(|&number| {
            let Entry { body, told, .. } = self.entries[number as usize];
            let next = body.map_or(told, |body| now.placed(body, told));
            if (next.pose, next.resting) != (told.pose, told.resting) {
                let bounds = Aabb::new(told.bounds_min.into(), told.bounds_max.into());
                [told, next].iter().for_each(|it| self.alter(it, bounds));
                self.entries[number as usize].told = next;
                self.changes.push_back(StandInChange { action: STAND_IN_ACTION_MOVE, ..next });
            }
            self.entries[number as usize].is_restless = body.is_some() && next.resting == 0;
            self.entries[number as usize].is_restless
        });
        self.restless = restless;
    }
}

impl StandIns {
    pub fn is_empty(&self) -> bool {
        self.watches.is_empty()
    }

    pub fn def(&self, destructible: DestructibleId) -> StandInDef {
        let off = StandInDef { mode: STAND_IN_MODE_OFF, ..StandInDef::default() };
        self.watches.get(&destructible).map_or(off, |watch| watch.def)
    }

    pub fn set_def(&mut self, key: DestructibleKey, handle: DestructibleId, def: StandInDef) {
        self.watches.entry(handle).or_insert_with(|| Watch::new(handle)).def = def;
        self.handles.insert(key, handle);
        self.stale.insert(handle);
    }

    /// Whether a chunk's cut faces may be seen.
    pub fn is_exposed(&self, destructible: DestructibleId, chunk: u32) -> bool {
        self.watches.get(&destructible).is_none_or(|watch| watch.is_exposed(chunk))
    }

    /// Runs at the end of every call that writes, before `scene.changes` is cleared.
    pub fn notice(&mut self, scene: &Scene, destruction: &mut Destruction, stepped: bool) {
        for key in destruction.take_reshaped() {
            let Some(&handle) = self.handles.get(&key) else { continue };
            self.stale.insert(handle);
            if destruction.instance(handle).is_err() {
                self.handles.remove(&key);
                // A host that never drains the feed must not keep these for ever.
                if !self.watches.get(&handle).is_some_and(Watch::is_known_to_host) {
                    self.watches.remove(&handle);
                    self.stale.remove(&handle);
                }
            }
        }
        if self.is_empty() {
            return;
        }
        let awake = if stepped { scene.awake() } else { &[] };
        for &body in awake.iter().chain(scene.changes.iter().map(|change| &change.0)) {
            let Some(piece) = destruction.instances.piece_of(body) else { continue };
            let watch = self.watches.get(&scene.bodies[body].piece_of);
            watch.and_then(|it| it.stand_in_of(piece.number)).inspect(|&it| self.table.stir(it));
        }
    }

    /// After a restore or a translation, in which anything may have changed.
    pub fn notice_all(&mut self, destruction: &Destruction) {
        self.stale.extend(self.watches.keys());
        let known =
            |&handle: &DestructibleId| Some((destruction.instances.key(handle).ok()?, handle));
        self.handles = self.watches.keys().filter_map(known).collect();
        (0..self.table.entries.len() as u32).for_each(|number| self.table.stir(number));
    }

    /// The entries that wait, which are all as things are now if there were none.
    pub fn changes(&mut self, now: Present) -> &mut VecDeque<StandInChange> {
        if self.table.changes.is_empty() {
            for handle in std::mem::take(&mut self.stale) {
                let Some(watch) = self.watches.get_mut(&handle) else { continue };
                if !watch.update(&mut self.table, now) {
                    self.watches.remove(&handle);
                }
            }
            self.table.follow(now);
        }
        &mut self.table.changes
    }

    pub fn next_region(&mut self) -> Option<Region> {
        self.table.regions.pop()
    }
}
