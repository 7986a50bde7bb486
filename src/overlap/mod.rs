//! Which bodies overlap, and the events when that changes.
