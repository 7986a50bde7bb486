//! Streams: all of a world's destruction and its marked bodies, over any transport.

use super::args::{self, Nullable, put_bytes};
use super::guard::{call, read, write};
use crate::error::Status;
use crate::id::{BodyId, DestructibleId, StreamId, WorldId};
use crate::types::network::{StreamDef, StreamState};

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_stream_def_init(value: *mut StreamDef, size: u32) -> Status {
    call(|| args::init(value, "value", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_stream_state_init(value: *mut StreamState, size: u32) -> Status {
    call(|| args::init(value, "value", size))
}

/// Makes one end of a stream. A server makes one for each client, at any time, and a client makes
/// one for its server. `def` may be null. A stream is no part of the simulation, so it is in no
/// snapshot and is not rolled back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_stream_create(
    world: WorldId,
    def: Nullable<StreamDef>,
    stream: *mut StreamId,
) -> Status {
    write(world, |w| {
        let (def, stream) = (args::optional_record(def, "def")?, args::out(stream, "stream")?);
        stream.put(w.create_stream(def)?)
    })
}

/// A client then simulates and breaks everything itself, and so can take over as the server.
#[unsafe(no_mangle)]
pub extern "C" fn talus_stream_destroy(world: WorldId, stream: StreamId) -> Status {
    write(world, |w| {
        let (network, mut parts) = w.networked();
        network.destroy(&mut parts, stream)
    })
}

/// Reads a stream's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_stream_get_def(
    world: WorldId,
    stream: StreamId,
    def: *mut StreamDef,
) -> Status {
    read(world, |w| args::record_out(def, "def")?.put(w.network.def(stream)?))
}

/// Changes its viewpoint, its rate or its delay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_stream_set_def(
    world: WorldId,
    stream: StreamId,
    def: *const StreamDef,
) -> Status {
    write(world, |w| {
        let def = args::record(def, "def", w.network.def(stream)?)?;
        w.network.set_def(stream, def)
    })
}

/// Reads a stream's clock and counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_stream_get_state(
    world: WorldId,
    stream: StreamId,
    state: *mut StreamState,
) -> Status {
    read(world, |w| args::record_out(state, "state")?.put(w.network.state(stream)?))
}

/// Takes the next packet for the other end, of at most `MAX_PACKET_BYTES`. On both ends, call it
/// after each frame's steps until `length` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_stream_drain_packet(
    world: WorldId,
    stream: StreamId,
    buffer: *mut u8,
    capacity: u64,
    length: *mut u64,
) -> Status {
    write(world, |w| {
        let (network, parts) = w.networked();
        network.drain(&parts, stream, |packet| put_bytes(packet, buffer, capacity, length))
    })
}

/// Hands over a packet from the other end. Packets may be lost, repeated or out of order. A client
/// acts on them in its steps. One that is corrupt or from another connection gives
/// `STATUS_BAD_DATA`, which needs no answer: the stream recovers by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_stream_apply_packet(
    world: WorldId,
    stream: StreamId,
    packet: *const u8,
    length: u64,
) -> Status {
    write(world, |w| {
        let (packet, handedness) = (args::bytes(packet, length, "packet")?, w.def().handedness);
        w.network.receive(stream, packet, handedness)
    })
}

/// Marks a body, or with 0 unmarks it. Streams send a marked body's motion, and a client's body with
/// the same number follows it as a kinematic one. The world's `history` covers it too.
#[unsafe(no_mangle)]
pub extern "C" fn talus_body_set_network_id(
    world: WorldId,
    body: BodyId,
    network_id: u64,
) -> Status {
    write(world, |w| {
        let key = w.scene.bodies.own_body(body)?;
        w.scene.mark(key, network_id)
    })
}

/// 0 if it is not marked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_get_network_id(
    world: WorldId,
    body: BodyId,
    network_id: *mut u64,
) -> Status {
    read(world, |w| {
        args::out(network_id, "network_id")?.put(w.scene.marks.of(w.scene.bodies.key(body)?))
    })
}

/// Gives a destructible the number that its copies on other machines have. With 0, the default,
/// streams match copies by the order in which each world created and destroyed its destructibles.
#[unsafe(no_mangle)]
pub extern "C" fn talus_destructible_set_network_id(
    world: WorldId,
    destructible: DestructibleId,
    network_id: u64,
) -> Status {
    write(world, |w| {
        let key = w.destruction.instances.key(destructible)?;
        w.destruction.set_network_id(key, network_id)
    })
}

/// 0 if it has been given none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_get_network_id(
    world: WorldId,
    destructible: DestructibleId,
    network_id: *mut u64,
) -> Status {
    read(world, |w| {
        args::out(network_id, "network_id")?.put(w.destruction.instance(destructible)?.network_id)
    })
}
