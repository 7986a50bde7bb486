//! Snapshots and the state hash. A snapshot is a message within one version, not storage.

use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable, bytes_of};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{Clock, World};
use crate::character::Characters;
use crate::destruction::Destruction;
use crate::error::{Error, Result, STATUS_VERSION};
use crate::files::Levels;
use crate::id::interning;
use crate::overlap::Overlaps;
use crate::query::History;
use crate::ragdoll::Ragdolls;
use crate::scene::Scene;
use crate::types::water::WaterDef;
use crate::types::{WorldDef, version_id};
use crate::vehicle::Vehicles;

const MAGIC: [u8; 8] = *b"TALUSNAP";

/// Tells this process's snapshots, whose handles still mean something, from those of others.
static PROCESS: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(std::process::id()));

pub fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u64,
    /// Of everything after this field.
    checksum: u64,
    length: u64,
    process: u64,
    world: u64,
}

const CHECKED_FROM: usize = std::mem::offset_of!(Header, length);

type State =
    (WorldDef, Clock, Scene, Overlaps, Destruction, Characters, Ragdolls, Vehicles, Levels);

impl World {
    pub fn snapshot(&self) -> Vec<u8> {
        let Self {
            def,
            clock,
            scene,
            overlaps,
            destruction,
            characters,
            ragdolls,
            vehicles,
            levels,
            ..
        } = self;
        let state = (
            def,
            clock,
            &**scene,
            overlaps,
            &**destruction,
            characters,
            ragdolls,
            vehicles,
            levels,
        );
        let bytes = interning(true, || postcard::to_extend(&state, vec![0; size_of::<Header>()]));
        let mut bytes = bytes.expect("all state can be serialised");
        let (length, process, world) = (bytes.len() as u64, *PROCESS, self.serial);
        let mut header =
            Header { magic: MAGIC, version: version_id(), checksum: 0, length, process, world };
        bytes[..size_of::<Header>()].copy_from_slice(bytes_of(&header));
        header.checksum = xxh3_64(&bytes[CHECKED_FROM..]);
        bytes[..size_of::<Header>()].copy_from_slice(bytes_of(&header));
        bytes
    }

    pub fn restore(&mut self, bytes: &[u8]) -> Result {
        let header = check_header(bytes)?;
        // Forged state can make anything panic, but the world is not touched until that is over.
        let read = || self.read_state(&header, &bytes[size_of::<Header>()..]);
        let state = catch_unwind(AssertUnwindSafe(read))
            .unwrap_or_else(|_| Err(Error::bad_data("its parts do not fit together")))
            .map_err(|cause| Error::bad_data(format!("the snapshot is corrupt: {cause}")))?;
        let (def, clock, scene, overlaps, destruction, characters, ragdolls, vehicles, levels) =
            state;
        if def.handedness != self.def.handedness {
            return Err(Error::invalid("the snapshot is of a world of the other handedness"));
        }
        (*self.scene, *self.destruction) = (scene, destruction);
        self.overlaps.restore(overlaps, self.has_made(&header), &self.scene, &mut self.events);
        (self.characters, self.ragdolls, self.vehicles) = (characters, ragdolls, vehicles);
        (self.levels, self.clock) = (levels, clock);
        self.events.start_at(clock.step, clock.time);
        self.destruction.notice_restore(&self.scene);
        self.stand_ins.notice_all(&self.destruction);
        self.network.notice_restore(clock.step);
        self.history = History::default();
        self.set_def(WorldDef { threads: self.def.threads, ..def })
    }

    fn has_made(&self, header: &Header) -> bool {
        (header.process, header.world) == (*PROCESS, self.serial)
    }

    /// The state in a snapshot, ready to take the place of this world's.
    fn read_state(&self, header: &Header, bytes: &[u8]) -> Result<State> {
        let same_process = header.process == *PROCESS;
        let same_world = self.has_made(header);
        let mut state: State = interning(same_process, || postcard::from_bytes(bytes))
            .map_err(|cause| Error::bad_data(cause.to_string()))?;
        let (def, _, scene, overlaps, destruction, characters, ragdolls, vehicles, levels) =
            &mut state;
        def.validate()?;
        scene.vet()?;
        destruction.instances.vet()?;
        scene.take_over_handles(&self.scene, same_world);
        destruction.take_over_handles(&self.destruction, scene, same_world);
        overlaps.find_handles(scene);
        characters.take_over_handles(&self.characters, same_world);
        ragdolls.take_over_handles(&self.ragdolls, same_world);
        vehicles.take_over_handles(&self.vehicles, same_world);
        levels.take_over_handles(&self.levels, same_world);
        Ok(state)
    }

    /// Leaves out handles, user data and owners, which differ between machines.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        hasher.update(bytes_of(&[self.clock.step, self.clock.time.to_bits()]));
        hasher.update(bytes_of(&self.def.gravity));
        for (key, body) in self.scene.bodies.iter() {
            let velocity = self.scene.bodies.velocity(key);
            let filter = body.filter;
            let asleep = self.scene.bodies.is_asleep(key).into();
            hasher.update(bytes_of(&key.stable_id()));
            hasher.update(bytes_of(&self.scene.world_pose(body)));
            hasher.update(bytes_of(&[velocity.linear.to_array(), velocity.angular.to_array()]));
            hasher.update(bytes_of(&[body.motion, asleep, body.mass.mass.to_bits()]));
            hasher.update(bytes_of(&[
                filter.enabled,
                filter.channel,
                filter.blocks,
                filter.overlaps,
            ]));
            hasher.update(bytes_of(&*body.spec.def));
        }
        for (key, joint) in self.scene.joints.iter() {
            hasher.update(bytes_of(&[key.stable_id(), joint.broken.into()]));
            hasher.update(bytes_of(&joint.spec.axes));
        }
        self.overlaps.hash_into(&mut hasher);
        self.characters.hash_into(&mut hasher);
        self.vehicles.hash_into(&self.scene, &mut hasher);
        for (_, water) in self.scene.waters.all.iter() {
            hasher.update(bytes_of(&WaterDef { user_data: 0, ..water.def }));
            water
                .waves
                .iter()
                .for_each(|waves| hasher.update(bytemuck::cast_slice(&waves.heights)));
        }
        self.destruction.instances.hash_into(&mut hasher);
        hasher.digest()
    }
}

fn check_header(bytes: &[u8]) -> Result<Header> {
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(Error::bad_data("the bytes are not a snapshot"));
    }
    let truncated =
        || Error::bad_data(format!("the snapshot is truncated at {} bytes", bytes.len()));
    let header: Header =
        bytemuck::pod_read_unaligned(bytes.get(..size_of::<Header>()).ok_or_else(truncated)?);
    if header.version != version_id() {
        let cause = "the snapshot is from another version of Talus";
        return Err(Error::new(STATUS_VERSION, cause));
    }
    if header.length > bytes.len() as u64 {
        return Err(truncated());
    }
    // The host's buffer may be longer than the snapshot in it.
    if bytes.get(CHECKED_FROM..header.length as usize).map(xxh3_64) != Some(header.checksum) {
        return Err(Error::bad_data("the snapshot is corrupt: its checksum is wrong"));
    }
    Ok(header)
}
