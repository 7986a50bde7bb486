//! Destructibles.

mod assets;
mod breaking;
mod damage;
mod debris;
mod impacts;
pub mod kit;
