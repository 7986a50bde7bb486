//! Shims for replays.
