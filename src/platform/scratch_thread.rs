//! A way to start threads that leaves no thread-local behind on the caller.

use std::io;

/// Runs `work` on a thread that ends with it, and waits. A panic passes on to the caller.
#[cfg(unix)]
pub fn on_scratch_thread<R: Send>(work: impl FnOnce() -> R + Send) -> io::Result<R> {
    use std::ffi::c_void;
    use std::mem::MaybeUninit;
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
    use std::ptr::{null, null_mut};

    extern "C" fn start(job: *mut c_void) -> *mut c_void {
        // SAFETY: it is the `job` below, which nothing else touches until the join.
        unsafe { (*job.cast::<&mut dyn FnMut()>())() };
        null_mut()
    }

    check_thread_keys()?;
    let (mut work, mut outcome) = (Some(work), None);
    let mut job: &mut dyn FnMut() =
        &mut || outcome = work.take().map(|work| catch_unwind(AssertUnwindSafe(work)));
    let mut thread = MaybeUninit::uninit();
    // SAFETY: what the thread borrows is `Send`, and outlives it because it is joined here.
    unsafe {
        match libc::pthread_create(thread.as_mut_ptr(), null(), start, (&raw mut job).cast()) {
            0 => libc::pthread_join(thread.assume_init(), null_mut()),
            code => return Err(io::Error::from_raw_os_error(code)),
        };
    }
    Ok(outcome.expect("the thread has run").unwrap_or_else(|panic| resume_unwind(panic)))
}

/// Rust's runtime takes a key for its first thread, keeps it through an unload, and aborts the
/// process if there is none.
#[cfg(unix)]
fn check_thread_keys() -> io::Result<()> {
    let mut key = 0;
    // SAFETY: the key is this function's own.
    match unsafe {
        libc::pthread_key_create(&mut key, None) == 0 && libc::pthread_key_delete(key) == 0
    } {
        true => Ok(()),
        false => Err(io::Error::other("the process has no thread-local key left")),
    }
}

/// On Windows a thread-local pins nothing, so the caller can do the work itself.
#[cfg(not(unix))]
pub fn on_scratch_thread<R: Send>(work: impl FnOnce() -> R + Send) -> io::Result<R> {
    Ok(work())
}
