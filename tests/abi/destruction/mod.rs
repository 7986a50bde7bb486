//! Destructibles.

mod assets;
mod breaking;
mod damage;
mod debris;
mod dense;
mod files;
mod impacts;
pub mod kit;
mod random_calls;
mod stress;
