//! Destructibles: copies of an asset in a world, and the feed that says how to draw them.

use crate::destruction::ASSETS;
use crate::error::Status;
use crate::ffi::args::{self, Nullable};
use crate::ffi::guard::{read, write};
use crate::id::{BodyId, DestructibleId, WorldId};
use crate::types::destruction::*;
use crate::types::query::DebugLine;
use crate::types::{BodyDef, Pose};

/// Puts a copy of an asset in a world, with one body for each island of it: static while it is
/// bonded to the world, and dynamic otherwise. `body` may be null. It gives every piece's preset
/// (by default Destructible), material, gravity, damping and events, but not its motion or user
/// data, and may not set a shape, rigid file, parent, scale or mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_create(
    world: WorldId,
    def: *const DestructibleDef,
    body: Nullable<BodyDef>,
    destructible: *mut DestructibleId,
) -> Status {
    write(world, |w| {
        let (out, def) = (
            args::out(destructible, "destructible")?,
            args::record(def, "def", DestructibleDef::default())?,
        );
        let asset = ASSETS.get(def.asset).map_err(|error| error.at("asset"))?;
        let key =
            w.destruction.create(&mut w.scene, asset, def, args::optional_record(body, "body")?)?;
        out.put(w.destruction.instances.handle(key))
    })
}

/// Destroys a destructible and all its pieces. The chunk feed says no more of it.
#[unsafe(no_mangle)]
pub extern "C" fn talus_destructible_destroy(
    world: WorldId,
    destructible: DestructibleId,
) -> Status {
    write(world, |w| {
        w.destruction
            .instances
            .key(destructible)
            .map(|key| w.destruction.destroy(&mut w.scene, key))
    })
}

/// Makes a destructible whole again, with new bodies and the settings that it has now. A null
/// `pose` puts it where it was made or last reset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_reset(
    world: WorldId,
    destructible: DestructibleId,
    pose: Nullable<Pose>,
) -> Status {
    write(world, |w| {
        let pose = (!pose.is_null()).then(|| pose.read_unaligned());
        let key = w.destruction.instances.key(destructible)?;
        w.destruction.reset(&mut w.scene, key, pose)
    })
}

/// Gives a share of full health back to each chunk and bond, also to a broken bond whose two sides
/// are still one piece. What has come off stays off.
#[unsafe(no_mangle)]
pub extern "C" fn talus_destructible_repair(
    world: WorldId,
    destructible: DestructibleId,
    amount: f32,
) -> Status {
    write(world, |w| {
        let key = w.destruction.instances.key(destructible)?;
        w.destruction.repair(&w.scene, key, amount)
    })
}

/// Reads what a destructible was made with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_get_def(
    world: WorldId,
    destructible: DestructibleId,
    def: *mut DestructibleDef,
) -> Status {
    read(world, |w| {
        args::record_out(def, "def")?.put(w.destruction.instance(destructible)?.host_def(&w.scene))
    })
}

/// Reads a destructible's counts and mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_get_state(
    world: WorldId,
    destructible: DestructibleId,
    state: *mut DestructibleState,
) -> Status {
    read(world, |w| {
        args::record_out(state, "state")?
            .put(w.destruction.instances.state(w.destruction.instances.key(destructible)?))
    })
}

/// Lists a destructible's pieces, by number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_get_pieces(
    world: WorldId,
    destructible: DestructibleId,
    pieces: *mut PieceState,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        let list = w.destruction.instance(destructible)?.piece_states(&w.scene);
        args::records(pieces, capacity, stride, "pieces")?.fill(&list, args::out(count, "count")?)
    })
}

/// Finds the body of the piece that has a number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_find_piece(
    world: WorldId,
    destructible: DestructibleId,
    number: u32,
    body: *mut BodyId,
) -> Status {
    read(world, |w| {
        let key = w.destruction.instance(destructible)?.find_piece(number)?;
        args::out(body, "body")?.put(w.scene.bodies.handle(key))
    })
}

/// Gets the piece that a body is. For any other body the status is `STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_get_piece(
    world: WorldId,
    body: BodyId,
    piece: *mut PieceState,
) -> Status {
    read(world, |w| {
        args::record_out(piece, "piece")?
            .put(w.destruction.instances.piece_state(&w.scene, w.scene.bodies.key(body)?)?)
    })
}

/// Lists all of a destructible's chunks, by index. To draw them, drain the feed instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_get_chunks(
    world: WorldId,
    destructible: DestructibleId,
    chunks: *mut ChunkState,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        let instances = &w.destruction.instances;
        let list = instances.chunk_states(&w.scene, instances.key(destructible)?);
        args::records(chunks, capacity, stride, "chunks")?.fill(&list, args::out(count, "count")?)
    })
}

/// Lists the health and stress of a destructible's bonds, by index. The stresses are final only
/// while its state is not `solving`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_get_bonds(
    world: WorldId,
    destructible: DestructibleId,
    bonds: *mut BondState,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        let list = w.destruction.instance(destructible)?.bond_states(&w.scene);
        args::records(bonds, capacity, stride, "bonds")?.fill(&list, args::out(count, "count")?)
    })
}

/// Lists debug lines for the bonds that hold: one from each chunk's centroid to the bond's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_get_debug_lines(
    world: WorldId,
    destructible: DestructibleId,
    color: BondColor,
    lines: *mut DebugLine,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        let list = w.destruction.instance(destructible)?.debug_lines(&w.scene, color)?;
        args::records(lines, capacity, stride, "lines")?.fill(&list, args::out(count, "count")?)
    })
}

/// Moves what is anchored of a destructible, or all of it while it is intact, and keeps its damage.
/// Rubble stays where it is. No stream carries the move, so make it on every machine.
#[unsafe(no_mangle)]
pub extern "C" fn talus_destructible_teleport(
    world: WorldId,
    destructible: DestructibleId,
    pose: Pose,
) -> Status {
    write(world, |w| {
        let key = w.destruction.instances.key(destructible)?;
        w.destruction.teleport(&mut w.scene, key, pose)
    })
}

/// Takes up to `capacity` chunks that have been shown, hidden or moved to another body, each as it
/// is now. The rest stay for the next call. A chunk that has never been fed is hidden.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_drain_chunks(
    world: WorldId,
    chunks: *mut ChunkState,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    write(world, |w| {
        let (mut chunks, count) =
            (args::records(chunks, capacity, stride, "chunks")?, args::out(count, "count")?);
        let changes =
            (0..chunks.len()).zip(std::iter::from_fn(|| w.destruction.next_change(&w.scene)));
        count.put(changes.map(|(at, state)| chunks.set(at, &state)).count() as u32)
    })
}

/// Lists a world's destructibles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_get_destructibles(
    world: WorldId,
    destructibles: *mut DestructibleId,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        let all = &w.destruction.instances;
        args::array(destructibles, capacity, stride, "destructibles")?
            .fill(&all.handles(), args::out(count, "count")?)
    })
}
