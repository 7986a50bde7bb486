//! Sharing work among a world's threads. A world of one thread works on its caller's, where rayon
//! would start its global pool, so all that a step shares goes through here.

use rayon::prelude::*;

/// How many threads can share the work of this one.
#[inline]
pub fn count() -> usize {
    if rayon::current_thread_index().is_some() { rayon::current_num_threads() } else { 1 }
}

pub fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if count() > 1 { rayon::join(first, second) } else { (first(), second()) }
}

/// Does `work`, and `extra` too if there is another thread for it.
pub fn alongside(work: impl FnOnce() + Send, extra: impl FnOnce() + Send) {
    if count() > 1 { rayon::join(work, extra).0 } else { work() }
}

/// What `work` gives for each task, end to end in their order.
pub fn concatenate<T: Send, R: Send>(
    tasks: impl Iterator<Item = T>,
    work: impl Fn(T) -> Vec<R> + Sync,
) -> Vec<R> {
    match count() {
        1 => tasks.flat_map(work).collect(),
        _ => Vec::from_iter(tasks).into_par_iter().flat_map_iter(&work).collect(),
    }
}
