//! Debug lines, and explanations in words.
