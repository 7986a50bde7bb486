//! A world with one scene in it, driven through the C ABI.
//!
//! Every pointer passed here is to a live local, with the capacity and stride of its buffer.
#![allow(clippy::undocumented_unsafe_blocks)]

use std::ffi::CString;
use std::path::Path;
use std::ptr::{null, null_mut};

use anyhow::Result;
use talus::error::STATUS_BUFFER_TOO_SMALL;
use talus::ffi::{body::*, event::*, files::levels::*, replay::*, snapshot::*, world::*};
use talus::id::{BodyId, LevelId, WorldId};
use talus::types::files::LevelBody;
use talus::types::*;

use super::report::{EVENT_KINDS, Mover, Outcome};
use crate::abi::{self, check, get};

pub const STEPS_A_SECOND: f64 = 60.0;

pub struct Simulation {
    world: WorldId,
    /// Each body of the scene, with its node's name.
    bodies: Vec<(LevelBody, String)>,
    /// By place in `EVENT_KINDS`.
    event_counts: [u64; EVENT_KINDS.len()],
    events: Vec<Event>,
}

impl Drop for Simulation {
    fn drop(&mut self) {
        talus_world_destroy(self.world);
    }
}

impl Simulation {
    pub fn load(scene: &Path, threads: u32) -> Result<Self> {
        let def = WorldDef { threads, ..WorldDef::default() };
        let world = get(|out| unsafe { talus_world_create(&def, out) })?;
        let events = vec![Event::default(); 256];
        let mut this = Self { world, bodies: Vec::new(), event_counts: Default::default(), events };
        for (kind, _) in EVENT_KINDS {
            check(talus_events_subscribe(world, kind, 1))?;
        }
        let path = abi::c_path(scene)?;
        let level: LevelId =
            get(|out| unsafe { talus_level_load(world, path.as_ptr(), null(), out) })?;
        let bodies = abi::list(|bodies, capacity, count| unsafe {
            talus_level_get_bodies(world, level, bodies, capacity, size::<LevelBody>(), count)
        })?;
        for body in bodies {
            let name = abi::text(|buffer, capacity, length| unsafe {
                talus_level_get_node_name(world, level, body.node, buffer, capacity, length)
            })?;
            if body.has_motion == 1 {
                this.ask_for_events(body.body)?;
            }
            this.bodies.push((body, name));
        }
        Ok(this)
    }

    /// Hits and sleep are off unless something asks, and most files say nothing.
    fn ask_for_events(&self, body: BodyId) -> Result<()> {
        let mut def = get(|out| unsafe { talus_body_get_def(self.world, body, out) })?;
        for setting in [&mut def.notify_hit, &mut def.notify_sleep] {
            if *setting == NOTIFY_DEFAULT {
                *setting = NOTIFY_YES;
            }
        }
        check(unsafe { talus_body_set_def(self.world, body, &def) })
    }

    pub fn record(&self) -> Result<()> {
        check(unsafe { talus_replay_start(self.world, null()) })?;
        for (body, name) in self.bodies.iter().filter(|(_, name)| !name.is_empty()) {
            let name = CString::new(name.replace('\0', " "))?;
            check(unsafe { talus_replay_name_body(self.world, body.body, name.as_ptr()) })?;
        }
        Ok(())
    }

    pub fn step(&mut self) -> Result<()> {
        check(talus_world_step(self.world, (1.0 / STEPS_A_SECOND) as f32))?;
        self.count_events()
    }

    fn count_events(&mut self) -> Result<()> {
        let (queue, room) = (EVENT_QUEUE_GAMEPLAY, self.events.len() as u32);
        loop {
            let events = self.events.as_mut_ptr();
            let count = get(|out| unsafe {
                talus_events_drain(self.world, queue, events, room, size::<Event>(), out)
            })?;
            for event in &self.events[..count as usize] {
                if let Some(place) = EVENT_KINDS.iter().position(|kind| kind.0 == event.kind) {
                    self.event_counts[place] += 1;
                }
            }
            if count < room {
                return Ok(());
            }
        }
    }

    pub fn replay(&self) -> Result<Vec<u8>> {
        let mut length = 0;
        match unsafe { talus_replay_save_bytes(self.world, null_mut(), 0, &mut length) } {
            STATUS_BUFFER_TOO_SMALL => {}
            status => check(status)?,
        }
        let mut bytes = vec![0; usize::try_from(length)?];
        get(|out| unsafe { talus_replay_save_bytes(self.world, bytes.as_mut_ptr(), length, out) })?;
        Ok(bytes)
    }

    pub fn outcome(&mut self) -> Result<Outcome> {
        self.count_events()?;
        let mover = |(body, name): &(LevelBody, String)| {
            let state = get(|out| unsafe { talus_body_get_state(self.world, body.body, out) })?;
            Ok(Mover { node: body.node, name: name.clone(), state })
        };
        let movers = self.bodies.iter().filter(|(body, _)| body.has_motion == 1).map(mover);
        Ok(Outcome {
            steps: get(|out| unsafe { talus_world_get_stats(self.world, out) })?.step,
            hash: get(|out| unsafe { talus_world_get_hash(self.world, out) })?,
            event_counts: self.event_counts,
            movers: movers.collect::<Result<_>>()?,
        })
    }
}
