//! The system's allocator, asking for huge pages under large blocks.
//!
//! The solver sweeps megabytes of constraints a dozen times a step, and with small pages it spends
//! much of that time looking up addresses. Most Linux systems give huge pages only on request.

use std::alloc::{GlobalAlloc, Layout, System};

pub struct Allocator;

#[cfg(feature = "allocator")]
#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

#[cfg(target_os = "linux")]
#[inline]
fn advised(block: *mut u8, bytes: usize) -> *mut u8 {
    const HUGE_PAGE: usize = 2 << 20;
    if bytes >= HUGE_PAGE && !block.is_null() {
        // SAFETY: this advice changes no contents, and a refusal leaves the small pages.
        unsafe {
            // Advice on part of a mapping would split it, and then it could not grow in place.
            let before = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(block.wrapping_sub(before).cast(), before + bytes, libc::MADV_HUGEPAGE);
        }
    }
    block
}

#[cfg(not(target_os = "linux"))]
fn advised(block: *mut u8, _bytes: usize) -> *mut u8 {
    block
}

// SAFETY: every block is the system's own, passed on as it is.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that the system asks for, here and below.
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as in `alloc`.
        advised(unsafe { System.realloc(block, layout, bytes) }, bytes)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`.
        unsafe { System.dealloc(block, layout) }
    }
}
