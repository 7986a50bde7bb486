//! Tests of bone chains.
