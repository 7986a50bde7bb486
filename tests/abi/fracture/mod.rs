//! Tests of fracture.
