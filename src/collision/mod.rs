//! Channels, presets, and the rule that says how two things meet.

mod filter;
mod settings;

pub use filter::Filter;
pub use settings::{ChannelEntry, Preset, Settings};
