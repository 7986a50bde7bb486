//! Statuses, and the error that carries one with its cause.

use std::fmt;

/// The result of a call. Anything but `TALUS_STATUS_OK` means that nothing was changed, and that
/// `talus_last_error` gives the cause.
pub type Status = u32;
/// The call succeeded.
pub const STATUS_OK: Status = 0;
/// A pointer is null, or a size or value is out of range.
pub const STATUS_INVALID_ARGUMENT: Status = 1;
/// A handle is null, or its object has been destroyed.
pub const STATUS_STALE_HANDLE: Status = 2;
/// A handle belongs to another world, or to another kind of object.
pub const STATUS_FOREIGN_HANDLE: Status = 3;
/// The buffer is too small. The size needed has been written.
pub const STATUS_BUFFER_TOO_SMALL: Status = 4;
/// The world is between `talus_world_step_begin` and `talus_world_step_end`.
pub const STATUS_BUSY: Status = 5;
/// The call would pass one of the library's stated limits.
pub const STATUS_LIMIT: Status = 6;
/// Too many events are waiting. Drain them and step again.
pub const STATUS_BACKLOG: Status = 7;
/// Nothing has that name or id.
pub const STATUS_NOT_FOUND: Status = 8;
/// The system refused to read or write a file or to start a thread.
pub const STATUS_SYSTEM: Status = 9;
/// A file or snapshot is truncated, corrupt or not what was asked for.
pub const STATUS_BAD_DATA: Status = 10;
/// A struct, file or snapshot comes from a version that this library cannot read.
pub const STATUS_VERSION: Status = 11;
/// A fault inside the library. The world is unusable: destroy it.
pub const STATUS_PANIC: Status = 12;
/// A delta has come before an earlier one. Apply that first, or load a full state.
pub const STATUS_GAP: Status = 13;

pub type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub status: Status,
    pub message: String,
}

impl Error {
    #[cold]
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(STATUS_INVALID_ARGUMENT, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(STATUS_LIMIT, message)
    }

    pub fn bad_data(message: impl Into<String>) -> Self {
        Self::new(STATUS_BAD_DATA, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(STATUS_NOT_FOUND, message)
    }

    /// Says where the error arose: an argument, an array element, a file.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self::new(self.status, format!("{place}: {}", self.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
