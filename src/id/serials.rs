//! Serial numbers, unique in the process, which make up the high bits of every handle.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

const LARGEST_BLOCK: u64 = 1 << 20;

static NEXT_BLOCK: AtomicU64 = AtomicU64::new(1);

/// The blocks that one arena has reserved. They tell its stale handles from another's.
#[derive(Clone, Default)]
pub struct Serials {
    blocks: Vec<Range<u64>>,
    next: u64,
}

impl Serials {
    pub const fn new() -> Self {
        Self { blocks: Vec::new(), next: 0 }
    }

    pub fn issue(&mut self) -> u64 {
        let last = self.blocks.last().cloned().unwrap_or(0..0);
        if self.next == last.end {
            let length = ((last.end - last.start) * 2).clamp(16, LARGEST_BLOCK);
            self.next = NEXT_BLOCK.fetch_add(length, Ordering::Relaxed);
            self.blocks.push(self.next..self.next + length);
        }
        self.next += 1;
        self.next - 1
    }

    pub fn issued(&self, serial: u64) -> bool {
        serial < self.next && self.blocks.iter().any(|block| block.contains(&serial))
    }
}
