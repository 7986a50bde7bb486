//! The query index, and tests of rays and shapes against shapes.
