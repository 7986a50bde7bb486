//! Calling the library as any host does, with statuses turned into errors.

use std::ffi::{CStr, CString, c_char};
use std::path::Path;
use std::ptr::null_mut;

use anyhow::{Context, Result, bail};
use talus::error::{STATUS_BUFFER_TOO_SMALL, STATUS_OK, Status};
use talus::ffi::library::{talus_last_error, talus_log_next};

pub fn check(status: Status) -> Result<()> {
    if status == STATUS_OK {
        return Ok(());
    }
    // SAFETY: the last error is always a string, and it lasts until the next call fails.
    let message = unsafe { CStr::from_ptr(talus_last_error()) }.to_string_lossy();
    // The function's name means nothing to someone at a terminal.
    bail!("{}", message.split_once(": ").map_or(&*message, |(_, cause)| cause))
}

/// For a call whose last parameter is its result.
pub fn get<T: Default>(call: impl FnOnce(*mut T) -> Status) -> Result<T> {
    let mut result = T::default();
    check(call(&mut result)).map(|()| result)
}

/// For a call that ends in a buffer, its capacity and the count needed. Asks for the count first.
pub fn list<T: Default + Clone>(call: impl Fn(*mut T, u32, *mut u32) -> Status) -> Result<Vec<T>> {
    let mut count = 0;
    match call(null_mut(), 0, &mut count) {
        STATUS_BUFFER_TOO_SMALL => {}
        status => check(status)?,
    }
    // One more, for the zero that ends a text.
    let mut items = vec![T::default(); count as usize + 1];
    check(call(items.as_mut_ptr(), count + 1, &mut count))?;
    items.truncate(count as usize);
    Ok(items)
}

pub fn text(call: impl Fn(*mut c_char, u32, *mut u32) -> Status) -> Result<String> {
    let bytes = list(|buffer: *mut u8, capacity, length| call(buffer.cast(), capacity, length))?;
    Ok(String::from_utf8(bytes)?)
}

pub fn c_path(path: &Path) -> Result<CString> {
    let text = path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?;
    Ok(CString::new(text)?)
}

/// Empties the library's log onto standard error.
pub fn print_warnings() {
    // SAFETY: `text` passes a buffer of that capacity.
    let next =
        || text(|buffer, capacity, length| unsafe { talus_log_next(buffer, capacity, length) });
    while let Some(line) = next().ok().filter(|line| !line.is_empty()) {
        eprintln!("warning: {line}");
    }
}
