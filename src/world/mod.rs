//! A world: it owns the parts, and runs them in order.

mod checkpoint;
mod chunk_joints;
mod levels;
mod reports;
mod snapshot;
mod step;
mod stopwatch;
mod workers;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::character::Characters;
use crate::destruction::{Destruction, explode};
use crate::error::{Error, Result};
use crate::events::Events;
use crate::files::Levels;
use crate::id::{Arena, CheckpointId, StreamId};
use crate::lendable::Lendable;
use crate::math::WorldVector;
use crate::network::{Network, Parts};
use crate::overlap::Overlaps;
use crate::query::History;
use crate::ragdoll::Ragdolls;
use crate::replay::Recorder;
use crate::rigs::Board;
use crate::scene::{Scene, feed};
use crate::stand_ins::{StandIns, Surveys};
use crate::types::destruction::Explosion;
use crate::types::network::StreamDef;
use crate::types::stand_in::Region;
use crate::types::{MovedBody, Position, WorldDef, WorldStats};
use crate::vehicle::Vehicles;
use checkpoint::Checkpoint;
use step::Background;
use stopwatch::Timings;
use workers::Workers;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Clock {
    step: u64,
    time: f64,
    /// Time given to `advance` that is less than a step.
    unspent: f64,
    /// How far into the last step bodies are drawn.
    fraction: f32,
}

pub struct World {
    def: WorldDef,
    clock: Clock,
    /// A background step reads this, and `destruction`, while queries do too.
    pub scene: Lendable<Scene>,
    pub overlaps: Overlaps,
    pub destruction: Lendable<Destruction>,
    pub characters: Characters,
    pub ragdolls: Ragdolls,
    pub vehicles: Vehicles,
    pub levels: Levels,

    // What follows is no part of the simulation.
    pub events: Events,
    pub recorder: Recorder,
    pub board: Board,
    pub network: Network,
    pub history: History,
    pub stand_ins: StandIns,
    surveys: Surveys,
    checkpoints: Arena<CheckpointId, Checkpoint>,
    timings: Timings,
    /// Tells this world's snapshots from those of others in the process.
    serial: u64,
    background: Option<Arc<Background>>,
    workers: Workers,
}

impl World {
    pub fn new(def: WorldDef) -> Result<Self> {
        def.validate()?;
        let mut world = Self {
            def,
            clock: Clock { step: 0, time: 0.0, unspent: 0.0, fraction: 1.0 },
            scene: Scene::default().into(),
            overlaps: Overlaps::default(),
            destruction: Destruction::default().into(),
            characters: Characters::default(),
            ragdolls: Ragdolls::default(),
            vehicles: Vehicles::default(),
            levels: Levels::default(),
            events: Events::default(),
            recorder: Recorder::default(),
            board: Board::default(),
            network: Network::default(),
            history: History::default(),
            stand_ins: StandIns::default(),
            surveys: Surveys::default(),
            checkpoints: Arena::new(),
            timings: Timings::default(),
            serial: snapshot::next_serial(),
            background: None,
            workers: Workers::start(def.threads as usize)?,
        };
        world.set_def(def)?;
        world.settle();
        Ok(world)
    }

    pub fn def(&self) -> WorldDef {
        self.def
    }

    pub fn set_def(&mut self, def: WorldDef) -> Result {
        def.validate()?;
        if (def.threads, def.handedness) != (self.def.threads, self.def.handedness) {
            return Err(Error::invalid("threads and handedness are fixed when a world is created"));
        }
        if def.history != self.history.length {
            self.history = History::new(&self.scene, def.history, self.clock.time);
        }
        self.def = def;
        self.scene.set_default_gravity(def.gravity.into());
        self.events.mutual = def.mutual_events == 1;
        Ok(())
    }

    /// Runs work where all the world's threads can share it. Waking a lone thread would gain nothing.
    pub fn on_workers<R: Send>(&mut self, work: impl FnOnce(&mut Self) -> R + Send) -> R {
        if self.def.threads == 1 { work(self) } else { self.workers.pool().install(|| work(self)) }
    }

    /// Ends every call that writes, so that the next one, or a query, finds all in order.
    pub fn settle(&mut self) {
        if !self.is_busy() {
            self.publish(false);
        }
    }

    fn publish(&mut self, stepped: bool) {
        self.destruction.notice(&mut self.scene);
        chunk_joints::follow(&mut self.scene, &self.destruction);
        self.characters.notice(&mut self.scene, stepped);
        self.vehicles.notice(&mut self.scene);
        self.scene.settle();
        self.overlaps.update(&self.scene, &mut self.events, stepped);
        self.history.record(&self.scene, self.clock.time, stepped);
        self.stand_ins.notice(&self.scene, &mut self.destruction, stepped);
        self.scene.clear_changes();
        reports::sleep(&mut self.scene, &mut self.events);
        self.events.publish(self.def.cosmetic_capacity as usize);
    }

    /// Whether it is between `step_begin` and `step_end`.
    pub fn is_busy(&self) -> bool {
        self.background.is_some()
    }

    /// The background step, so that a caller can wait for it without a lock.
    pub fn background(&self) -> Option<Arc<Background>> {
        self.background.clone()
    }

    /// How far into the last step bodies are drawn.
    pub fn fraction(&self) -> f32 {
        self.clock.fraction
    }

    /// Hands over up to `most` entries of the feed, and returns how many.
    pub fn drain_moved(&mut self, most: usize, take: impl FnMut(usize, &MovedBody)) -> usize {
        let Scene { moved, bodies, origin, .. } = &mut *self.scene;
        feed::drain_moved(moved, bodies, *origin, most, self.clock.fraction, take)
    }

    pub fn take_surveys(&mut self, most: usize) -> Vec<Region> {
        self.surveys.take(&self.scene, self.clock.time, most)
    }

    pub fn networked(&mut self) -> (&mut Network, Parts<'_>) {
        let Self { network, scene, destruction, events, def, clock, .. } = self;
        let (handedness, Clock { step, time, .. }) = (def.handedness, *clock);
        (network, Parts { scene, destruction, events, handedness, step, time })
    }

    pub fn create_stream(&mut self, def: StreamDef) -> Result<StreamId> {
        let (network, parts) = self.networked();
        network.create(&parts, def)
    }

    pub fn explode(&mut self, explosion: &Explosion) -> Result {
        let characters = self.on_workers(|world| {
            explode(&mut world.destruction, &mut world.scene, &mut world.events, explosion)
        })?;
        characters.iter().for_each(|reached| self.characters.take_blast(reached));
        Ok(())
    }

    pub fn recenter(&mut self, origin: Position) -> Result {
        let shift = self.scene.recenter(origin)?;
        self.destruction.instances.shift(shift);
        self.characters.shift(shift);
        self.history.follow_origin(&self.scene);
        Ok(())
    }

    pub fn translate(&mut self, offset: Position) -> Result {
        let offset = offset.checked("offset")?;
        let moved = |corner: Position| Position::from(WorldVector::from(corner) + offset);
        let (bounds_min, bounds_max) = (moved(self.def.bounds_min), moved(self.def.bounds_max));
        let def = WorldDef { bounds_min, bounds_max, ..self.def };
        def.validate()?;
        self.scene.translate(offset)?;
        self.def = def;
        self.events.translate(offset);
        self.recorder.translate(offset);
        self.stand_ins.notice_all(&self.destruction);
        Ok(())
    }

    pub fn stats(&self) -> WorldStats {
        let (solver_bodies, solver_colliders) = self.scene.solver_counts();
        let (gameplay_events, cosmetic_events) = self.events.waiting();
        let Timings { prepare, solve, contacts, destruction, events } = self.timings;
        WorldStats {
            bodies: self.scene.bodies.len() as u32,
            step: self.clock.step,
            time: self.clock.time,
            origin: self.scene.origin.into(),
            dropped_events: self.events.dropped,
            awake_bodies: self.scene.awake().len() as u32,
            colliders: self.scene.indexed_colliders() as u32,
            solver_bodies: solver_bodies as u32,
            solver_colliders: solver_colliders as u32,
            gameplay_events: gameplay_events as u32,
            cosmetic_events: cosmetic_events as u32,
            interpolation: self.clock.fraction,
            prepare_ms: prepare,
            solve_ms: solve,
            contacts_ms: contacts,
            destruction_ms: destruction,
            events_ms: events,
            ..WorldStats::default()
        }
    }
}
