//! What keeps the host and the operating system out of the results, and lets the library unload.
//!
//! A thread-local with a destructor, once touched by a thread of the host, pins the library until
//! that thread ends. So such a thread may not work for rayon, wait on a channel, a `parking_lot`
//! lock or a `once_cell::sync` cell, or call `std::thread::{spawn, current, park}`.
#![allow(unsafe_code)]

mod avx2;
mod float_mode;
mod huge_pages;
mod locks;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod maths;
mod scratch_thread;

pub use avx2::prefer_avx2;
#[cfg(target_arch = "x86_64")]
pub use avx2::with_avx2;
pub use float_mode::StandardFloats;
pub use huge_pages::reserve_to_fill;
pub use locks::{Mutex, RwLock};
pub use scratch_thread::on_scratch_thread;
