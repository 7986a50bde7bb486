//! The solver of bone chains, with no knowledge of a world.
