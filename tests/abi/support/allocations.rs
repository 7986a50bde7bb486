//! Counts the allocations of each thread and the bytes that the process holds, and can cap those.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

thread_local! {
    pub static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

static HELD: AtomicUsize = AtomicUsize::new(0);
static CAP: AtomicUsize = AtomicUsize::new(usize::MAX);

/// The heap of the whole process, so only for a test that runs alone.
pub struct Heap;

impl Heap {
    pub fn bytes() -> usize {
        HELD.load(Relaxed)
    }

    /// From now on, an allocation fails if it would take the heap more than this past its size now.
    pub fn allow(more: usize) {
        CAP.store(Self::bytes().saturating_add(more), Relaxed);
    }

    fn take(bytes: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        let fits = Self::bytes().saturating_add(bytes) <= CAP.load(Relaxed);
        let pointer = if fits { allocate() } else { std::ptr::null_mut() };
        if !pointer.is_null() {
            HELD.fetch_add(bytes, Relaxed);
        }
        pointer
    }
}

unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        Self::take(layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        Self::take(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Heap = Heap;
