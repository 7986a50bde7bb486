//! The structs and constants of the C ABI, with their defaults and validation.

mod basic;
pub mod check;
pub mod destruction;
pub mod files;
pub mod fracture;
pub mod query;
pub mod replay;

pub use basic::*;

/// The value of a growable struct's `size` in this version.
pub const fn size<T>() -> u32 {
    size_of::<T>() as u32
}
