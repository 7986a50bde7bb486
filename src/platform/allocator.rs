//! On Linux, mimalloc for small blocks and huge pages under large ones. Elsewhere, the system's.
//!
//! The solver sweeps megabytes of constraints a dozen times a step, and with small pages it spends
//! much of that time looking up addresses. Most Linux systems give huge pages only on request.
//! Its contacts are tens of thousands of small blocks, and with glibc's `malloc` those are half the
//! cost of a checkpoint.

use std::alloc::{GlobalAlloc, Layout, System};

pub struct Allocator;

#[cfg(feature = "allocator")]
#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

#[cfg(all(feature = "allocator", target_os = "linux"))]
mod small {
    use std::alloc::Layout;

    use libmimalloc_sys::{mi_free, mi_malloc_aligned};

    #[inline]
    pub fn takes(bytes: usize) -> bool {
        bytes <= 8 << 10
    }

    #[inline]
    pub unsafe fn alloc(layout: Layout) -> *mut u8 {
        // SAFETY: a layout's alignment is a power of two.
        unsafe { mi_malloc_aligned(layout.size(), layout.align()).cast() }
    }

    #[inline]
    pub unsafe fn dealloc(block: *mut u8) {
        // SAFETY: the caller had it from `alloc`.
        unsafe { mi_free(block.cast()) }
    }
}

#[cfg(not(all(feature = "allocator", target_os = "linux")))]
mod small {
    #[inline]
    pub fn takes(_bytes: usize) -> bool {
        false
    }

    pub unsafe fn alloc(_layout: std::alloc::Layout) -> *mut u8 {
        std::ptr::null_mut()
    }

    pub unsafe fn dealloc(_block: *mut u8) {}
}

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

// SAFETY: a block's size says which allocator made it, and it goes back to that one.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that both allocators ask for, here and below.
        unsafe {
            match small::takes(layout.size()) {
                true => small::alloc(layout),
                false => advised(System.alloc(layout), layout.size()),
            }
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`, and only the new block is written.
        unsafe {
            if !small::takes(layout.size()) {
                return advised(System.alloc_zeroed(layout), layout.size());
            }
            let block = small::alloc(layout);
            if !block.is_null() {
                block.write_bytes(0, layout.size());
            }
            block
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as in `alloc`. The caller promises that the new layout is valid, and the copy is
        // no longer than either block.
        unsafe {
            if !small::takes(layout.size().min(bytes)) {
                return advised(System.realloc(block, layout, bytes), bytes);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(bytes, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(bytes));
                self.dealloc(block, layout);
            }
            moved
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`.
        unsafe {
            match small::takes(layout.size()) {
                true => small::dealloc(block),
                false => System.dealloc(block, layout),
            }
        }
    }
}
