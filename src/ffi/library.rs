//! The library as a whole: its version, errors and log.

use std::ffi::c_char;

use super::args::*;
use super::guard::{self, call};
use crate::error::Status;
use crate::log;
use crate::types::ABI_VERSION;

/// The library's `TALUS_ABI_VERSION`. A program works with any library whose version is at least
/// that of the header it was built with, unless it uses a name that CHANGELOG.md lists as broken.
#[unsafe(no_mangle)]
pub extern "C" fn talus_abi_version() -> u32 {
    ABI_VERSION
}

/// Why this thread's last failed call failed, in UTF-8: the function, the field and the value.
/// Never null. The text stays until another call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn talus_last_error() -> *const c_char {
    guard::last_error()
}

/// Takes the oldest warning from the log, which all worlds share and which keeps the newest 1,024.
/// `length` is 0 when there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_log_next(
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> Status {
    call(|| log::next(|line| put_text(line, buffer, capacity, length)))
}
