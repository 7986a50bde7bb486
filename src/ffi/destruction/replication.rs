//! Replication and saved games. The host carries the bytes.

use crate::destruction::{apply_correction, make_correction};
use crate::error::Status;
use crate::ffi::args::{self, Nullable, put_bytes};
use crate::ffi::guard::{call, read, write};
use crate::id::{DestructibleId, WorldId};
use crate::types::destruction::{CorrectionDef, Replication};
use crate::types::{Bool, check};

/// Makes a destructible a server, a client or neither, at any time. Make every copy from the same
/// asset, at the same scale and in the same place. A client that is not intact needs a full state.
#[unsafe(no_mangle)]
pub extern "C" fn talus_destructible_set_replication(
    world: WorldId,
    destructible: DestructibleId,
    replication: Replication,
) -> Status {
    write(world, |w| {
        let (key, handedness) = (w.destruction.instances.key(destructible)?, w.def().handedness);
        w.destruction.set_replication(&mut w.scene, key, replication, handedness)
    })
}

/// Lists the servers that have changed since their deltas were drained. A change may be too slight
/// for a delta.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_get_changed_destructibles(
    world: WorldId,
    destructibles: *mut DestructibleId,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        args::array(destructibles, capacity, stride, "destructibles")?
            .fill(&w.destruction.instances.changed(&w.scene), args::out(count, "count")?)
    })
}

/// Takes a server's next delta. Call it until `length` is 0, and get each to every client in order.
/// A delta passes between platforms, but only this version of the library reads it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_drain_delta(
    world: WorldId,
    destructible: DestructibleId,
    buffer: *mut u8,
    capacity: u64,
    length: *mut u64,
) -> Status {
    write(world, |w| {
        let key = w.destruction.instances.key(destructible)?;
        w.destruction
            .instances
            .drain_delta(&w.scene, key, |delta| put_bytes(delta, buffer, capacity, length))
    })
}

/// Applies a delta to a client at once, with its break, crumble and removal events. One that the
/// client has had does nothing, and one that comes too soon gives `STATUS_GAP`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_apply_delta(
    world: WorldId,
    destructible: DestructibleId,
    delta: *const u8,
    length: u64,
) -> Status {
    write(world, |w| {
        let (key, delta) =
            (w.destruction.instances.key(destructible)?, args::bytes(delta, length, "delta")?);
        w.destruction.apply_delta(&mut w.scene, &mut w.events, key, delta)
    })
}

/// Writes all that has happened to a destructible: its health, its cuts, and its pieces with their
/// motion. Later versions of the library read it too. Set `exact` for a saved game. Without it,
/// health and motion are rounded as in deltas, which is enough for a late joiner. A server first
/// queues a delta of what has changed, so that the state has an exact place among the deltas.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_save_full_state(
    world: WorldId,
    destructible: DestructibleId,
    exact: Bool,
    buffer: *mut u8,
    capacity: u64,
    length: *mut u64,
) -> Status {
    write(world, |w| {
        check::flag("exact", exact)?;
        let (key, handedness) = (w.destruction.instances.key(destructible)?, w.def().handedness);
        w.destruction.save_full_state(&w.scene, key, handedness, exact == 1, |state| {
            put_bytes(state, buffer, capacity, length)
        })
    })
}

/// Gives a destructible a full state, with new bodies and no break, crumble or removal events. It
/// keeps its own settings. A client goes on from the next delta; a server makes one of the state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_load_full_state(
    world: WorldId,
    destructible: DestructibleId,
    state: *const u8,
    length: u64,
) -> Status {
    write(world, |w| {
        let (key, handedness) = (w.destruction.instances.key(destructible)?, w.def().handedness);
        let state = args::bytes(state, length, "state")?;
        w.destruction.load_full_state(&mut w.scene, key, handedness, state)
    })
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_correction_def_init(value: *mut CorrectionDef, size: u32) -> Status {
    call(|| args::init(value, "value", size))
}

/// Writes the poses and velocities of as many of a server's moving pieces as fit. The rest come
/// first in the next. `length` is 0 if nothing moves. `def` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_make_correction(
    world: WorldId,
    destructible: DestructibleId,
    def: Nullable<CorrectionDef>,
    buffer: *mut u8,
    capacity: u64,
    length: *mut u64,
) -> Status {
    write(world, |w| {
        let (key, def) =
            (w.destruction.instances.key(destructible)?, args::optional_record(def, "def")?);
        let put = |correction: &[u8]| put_bytes(correction, buffer, capacity, length);
        make_correction(&mut w.destruction.instances, &w.scene, key, &def, put)
    })
}

/// Gives a client's pieces the server's velocities, and moves them a `share` of the way to its
/// poses, from 0 to 1. The move damages nothing. Corrections may be lost or repeated, and one that
/// is out of date does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_apply_correction(
    world: WorldId,
    destructible: DestructibleId,
    correction: *const u8,
    length: u64,
    share: f32,
) -> Status {
    write(world, |w| {
        let key = w.destruction.instances.key(destructible)?;
        let correction = args::bytes(correction, length, "correction")?;
        apply_correction(&mut w.destruction.instances, &mut w.scene, key, correction, share)
    })
}
