//! Whole files in and out: bounded reads and atomic writes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Error, Result, STATUS_NOT_FOUND, STATUS_SYSTEM};
use crate::types::files::MAX_FILE_BYTES;

pub fn refusal(verb: &str, path: &Path, cause: &io::Error) -> Error {
    let is_missing = cause.kind() == io::ErrorKind::NotFound;
    let status = if is_missing { STATUS_NOT_FOUND } else { STATUS_SYSTEM };
    Error::new(status, format!("cannot {verb} {}: {cause}", path.display()))
}

pub fn check_size(length: u64) -> Result {
    if length <= MAX_FILE_BYTES {
        return Ok(());
    }
    Err(Error::limit(format!("it holds {length} bytes, and the limit is {MAX_FILE_BYTES}")))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let refuse = |cause| refusal("read", path, &cause);
    // Asked before opening, since opening a pipe would block.
    let facts = fs::metadata(path).map_err(refuse)?;
    if !facts.is_file() {
        let kind = if facts.is_dir() { "a folder" } else { "a device or pipe" };
        return Err(Error::invalid(format!("{} is {kind}, not a file", path.display())));
    }
    check_size(facts.len()).map_err(|error| error.at(path.display()))?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(facts.len() as usize).map_err(|cause| refuse(cause.into()))?;
    File::open(path)
        .and_then(|file| file.take(facts.len()).read_to_end(&mut bytes))
        .map_err(refuse)?;
    Ok(bytes)
}

/// Afterwards the path holds either its old contents or all of `bytes`.
pub fn write(path: &Path, bytes: &[u8]) -> Result {
    static WRITES: AtomicU64 = AtomicU64::new(0);
    // Writes through a link, so that the link stays one.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&target).ok();
    if target.file_name().is_none() || existing.as_ref().is_some_and(|facts| !facts.is_file()) {
        return Err(Error::invalid(format!("cannot write {}: not a file", path.display())));
    }
    let permissions = existing.map(|facts| facts.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(refusal("write", path, &io::Error::other("it is read-only")));
    }
    let number = WRITES.fetch_add(1, Ordering::Relaxed);
    let draft = target.with_file_name(format!(".talus-{}-{number}.tmp", std::process::id()));
    let replace = || {
        // Anything of this name is left over, and if it is a link it must not be followed.
        let _ = fs::remove_file(&draft);
        let mut file = File::create_new(&draft)?;
        file.write_all(bytes)?;
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        file.sync_all()?;
        drop(file);
        fs::rename(&draft, &target)
    };
    replace().map_err(|cause| {
        let _ = fs::remove_file(&draft);
        Error::new(STATUS_SYSTEM, refusal("write", path, &cause).message)
    })
}
