//! Running a batch with as little waiting for memory as can be.

use bytemuck::Pod;

use super::common::List;
use crate::error::Result;
use crate::ffi::args;
use crate::math::WorldVector;
use crate::query::{Hits, Query, neighbours_together};
use crate::types::query::Hit;
use crate::types::{Position, check};

/// This many searches run before their hits are written.
const BLOCK: usize = 16;
/// How many turns ahead an input is asked for.
const LEAD: usize = 4;
/// A smaller batch gains nothing from being sorted.
const LEAST_SORTED: usize = 2048;

/// Asks for one element of a list to be brought into the cache.
#[inline(always)]
fn prefetch<T>((start, _, stride): List<T>, index: usize) {
    let element = start.cast::<u8>().wrapping_add(index * stride as usize);
    crate::prefetch::prefetch(element, size_of::<T>());
}

/// Runs many searches. `hits` has the number of places for each in place of a count.
#[inline]
pub unsafe fn run<T: Pod + Default>(
    query: &Query,
    (source, name): (List<T>, &str),
    start_of: impl Fn(&T) -> Position,
    hits: List<Hit>,
    search: impl Fn(&Query, &T, &mut Hits) -> Result,
) -> Result {
    let inputs = args::records(source.0, source.1, source.2, name)?;
    check::range("hits_per_query", hits.1, 1, u32::MAX / source.1.max(1))?;
    let mut list = args::records(hits.0, hits.1 * source.1, hits.2, "hits")?;
    let (scene, count, room) = (query.scene, inputs.len(), hits.1 as usize);
    let mut order = Vec::new();
    if count >= LEAST_SORTED {
        let mut starts = Vec::with_capacity(count);
        for at in 0..count {
            prefetch(source, at + 8 * LEAD);
            starts.push((WorldVector::from(start_of(&inputs.get(at)?)) - scene.origin).as_vec3());
        }
        order = neighbours_together(&starts);
    }
    let index = |turn: usize| order.get(turn).map_or(turn, |&at| at as usize);
    let mut block: [Hits; BLOCK] = Default::default();
    for first in (0..count).step_by(BLOCK) {
        let block = &mut block[..BLOCK.min(count - first)];
        for (found, turn) in block.iter_mut().zip(first..) {
            let at = index(turn);
            prefetch(source, index(turn + LEAD));
            prefetch(hits, at * room);
            search(query, &inputs.get(at)?, found).map_err(|error| inputs.blame(at, error))?;
        }
        block.iter().for_each(|found| found.preload(scene));
        for (found, turn) in block.iter().zip(first..) {
            let start = index(turn) * room;
            let used = found.describe(scene, room, |place, hit| list.set(start + place, hit));
            (used..room).for_each(|place| list.set(start + place, &Hit::default()));
        }
    }
    Ok(())
}
