//! Snapshots and the state hash.

use super::args::*;
use super::guard::{read, write};
use crate::error::Status;
use crate::id::WorldId;

/// Writes the whole state of the simulation. A snapshot is a message, not storage: it passes
/// between platforms, but only this version of the library reads it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_snapshot(
    world: WorldId,
    buffer: *mut u8,
    capacity: u64,
    length: *mut u64,
) -> Status {
    read(world, |w| put_bytes(&w.snapshot(), buffer, capacity, length))
}

/// Goes back to a snapshot. In the world that made it, handles to what it holds work again and
/// later ones are stale. In another world everything gets new handles: see `talus_body_find`.
/// Waiting events and subscriptions stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_restore(
    world: WorldId,
    snapshot: *const u8,
    length: u64,
) -> Status {
    write(world, |w| w.restore(bytes(snapshot, length, "snapshot")?))
}

/// A hash of the state, for finding where two simulations part. Handles, user data and owners are
/// left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_get_hash(world: WorldId, hash: *mut u64) -> Status {
    read(world, |w| out(hash, "hash")?.put(w.hash()))
}
