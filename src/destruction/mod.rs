//! Destructibles in a world.
