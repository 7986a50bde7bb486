//! Checkpoints, for rollback.

use super::args::*;
use super::guard::write;
use crate::error::Status;
use crate::id::{CheckpointId, WorldId};

/// Saves the state of the simulation in memory. Checkpoints share the bodies and destructibles that
/// have not changed between them, so one for each step is affordable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_checkpoint_create(
    world: WorldId,
    checkpoint: *mut CheckpointId,
) -> Status {
    write(world, |w| out(checkpoint, "checkpoint")?.put(w.create_checkpoint()?))
}

/// Takes the world to a checkpoint, which stays usable, as do all others. Handles to what it holds
/// work again, and the rest are stale. The feeds report what differs, and waiting events stay.
/// Events of steps that are taken again have `TALUS_EVENT_FLAG_RERUN`.
#[unsafe(no_mangle)]
pub extern "C" fn talus_checkpoint_restore(world: WorldId, checkpoint: CheckpointId) -> Status {
    write(world, |w| w.restore_checkpoint(checkpoint))
}

/// Frees a checkpoint. Destroying a world frees all of its own.
#[unsafe(no_mangle)]
pub extern "C" fn talus_checkpoint_destroy(world: WorldId, checkpoint: CheckpointId) -> Status {
    write(world, |w| w.destroy_checkpoint(checkpoint))
}
