//! The process-wide queue of warnings, which hosts drain.

use std::collections::VecDeque;

use crate::error::Result;
use crate::platform::Mutex;

const CAPACITY: usize = 1024;

struct Queue {
    lines: VecDeque<String>,
    dropped: u64,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue { lines: VecDeque::new(), dropped: 0 });

pub fn warn(line: impl Into<String>) {
    let mut queue = QUEUE.lock();
    if queue.lines.len() == CAPACITY {
        queue.lines.pop_front();
        queue.dropped += 1;
    }
    queue.lines.push_back(line.into());
}

/// Offers the oldest line, or "" if there is none, and removes it if `take` succeeds.
pub fn next(take: impl FnOnce(&str) -> Result) -> Result {
    let mut queue = QUEUE.lock();
    if queue.dropped > 0 {
        take(&format!("{} older log lines were dropped", queue.dropped))?;
        queue.dropped = 0;
        return Ok(());
    }
    take(queue.lines.front().map_or("", String::as_str))?;
    queue.lines.pop_front();
    if queue.lines.is_empty() {
        queue.lines.shrink_to_fit();
    }
    Ok(())
}
