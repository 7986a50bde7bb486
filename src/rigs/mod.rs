//! Bone chains against the world around them.
