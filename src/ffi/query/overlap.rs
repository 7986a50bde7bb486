//! What a body overlaps, and the move that raises overlaps on its way.

use crate::error::Status;
use crate::ffi::args;
use crate::ffi::guard::{query, write};
use crate::id::{BodyId, WorldId};
use crate::overlap;
use crate::types::query::Hit;
use crate::types::{Pose, Position};

/// Lists the bodies that a body overlaps now, each once, whether or not they ask for events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_get_overlaps(
    world: WorldId,
    body: BodyId,
    hits: *mut Hit,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    query(world, |w| {
        let found = overlap::current(&w.scene, w.scene.bodies.key(body)?, w.events.mutual);
        let list: Vec<Hit> = found.iter().map(|found| found.describe(&w.scene)).collect();
        args::records(hits, capacity, stride, "hits")?.fill(&list, args::out(count, "count")?)
    })
}

/// Moves a body straight toward `target`, without turning it, and stops it 1 mm short of the first
/// thing that blocks it. Overlaps begin and end along the way. It pushes nothing, and keeps its
/// velocity. `hit` says what stopped it, with `found` 0 if nothing did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_move(
    world: WorldId,
    body: BodyId,
    target: Position,
    hit: *mut Hit,
) -> Status {
    write(world, |w| {
        let (hit, body) = (args::record_out(hit, "hit")?, w.scene.bodies.own_body(body)?);
        let rotation = w.scene.bodies[body].pose.rotation.into();
        let target = w.scene.place(Pose { position: target, rotation }, "target")?;
        let blocker = w.overlaps.move_body(&mut w.scene, &mut w.events, body, target)?;
        hit.put(blocker.map(|found| found.describe(&w.scene)).unwrap_or_default())
    })
}
