//! Gameplay physics and destruction behind a C ABI.
//!
//! The supported surface is `include/talus.h`. These modules are internal and free to change. Each
//! imports only from the floors below it: see `docs/architecture.md`.
#![doc(hidden)]
#![deny(unsafe_code)]

pub mod error;
pub mod id;
pub mod lanes;
mod lendable;
pub mod log;
pub mod math;
pub mod platform;
pub mod prefetch;
pub mod recycle;
pub mod threads;

pub mod types;

pub mod bones;
pub mod collision;
pub mod contact;
pub mod dynamics;
pub mod events;
pub mod fracture;
pub mod gravity;
pub mod material;
pub mod shape;
pub mod spatial;
pub mod stand_ins;
pub mod stress;
pub mod water;

pub mod scene;

pub mod character;
pub mod debug;
pub mod destruction;
pub mod network;
pub mod overlap;
pub mod query;
pub mod ragdoll;
pub mod rigs;
pub mod vehicle;

pub mod files;
pub mod replay;
pub mod world;

pub mod ffi;
