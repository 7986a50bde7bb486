//! Destructibles: their assets, settings and damage.

mod asset;
mod damage;
mod settings;

pub use asset::*;
pub use damage::*;
pub use settings::*;
