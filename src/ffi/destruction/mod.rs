//! Destruction: assets, their copies in a world, settings and damage.

pub mod asset;
pub mod asset_files;
pub mod damage;
pub mod defaults;
pub mod destructible;
pub mod replication;
pub mod settings;
