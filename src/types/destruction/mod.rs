//! Destructibles: their assets, settings and damage.

mod asset;
mod damage;
mod instance;
mod replication;
mod settings;

pub use asset::*;
pub use damage::*;
pub use instance::*;
pub use replication::*;
pub use settings::*;
