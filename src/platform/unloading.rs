//! Has mimalloc give back all its memory when the library is unloaded, but not when the process
//! ends, since other threads may then still be in a call.
//!
//! Both run the library's destructors. An exit runs the `atexit` handlers before those, and
//! `dlclose` runs them after.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use libmimalloc_sys::{mi_option_destroy_on_exit, mi_option_enable};

static HAS_HANDLER: AtomicBool = AtomicBool::new(false);
static IS_EXITING: AtomicBool = AtomicBool::new(false);
static USERS: AtomicUsize = AtomicUsize::new(0);

/// Runs before mimalloc's own destructor, which has a lower priority.
#[used]
#[unsafe(link_section = ".fini_array")]
static DESTRUCTOR: extern "C" fn() = before_unload;

/// While one exists the memory is kept, whatever else is known.
pub struct HeapInUse(());

impl HeapInUse {
    /// The handler cannot be set when the library loads: one that is set before the program starts
    /// runs after the destructors.
    pub fn begin() -> Self {
        USERS.fetch_add(1, SeqCst);
        // SAFETY: a handler is taken off the list when its library is unloaded.
        if !HAS_HANDLER.swap(true, SeqCst) && unsafe { libc::atexit(before_exit) } != 0 {
            before_exit();
        }
        Self(())
    }
}

impl Drop for HeapInUse {
    fn drop(&mut self) {
        USERS.fetch_sub(1, SeqCst);
    }
}

extern "C" fn before_exit() {
    IS_EXITING.store(true, SeqCst);
}

extern "C" fn before_unload() {
    if HAS_HANDLER.load(SeqCst) && !IS_EXITING.load(SeqCst) && USERS.load(SeqCst) == 0 {
        // SAFETY: it only sets a flag, and no call can follow an unload.
        unsafe { mi_option_enable(mi_option_destroy_on_exit) };
    }
}
