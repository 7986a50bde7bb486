//! Tests of destruction.
