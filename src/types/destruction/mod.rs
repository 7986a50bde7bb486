//! Destructibles: their assets, settings and damage.

mod asset;
mod damage;
mod instance;
mod settings;

pub use asset::*;
pub use damage::*;
pub use instance::*;
pub use settings::*;
