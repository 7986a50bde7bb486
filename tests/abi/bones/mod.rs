//! Bone chains.

mod bad_input;
mod colliders;
mod files;
mod gathering;
mod ground;
mod kit;
mod scenarios;
mod settings;
mod sharing;
mod threads;
