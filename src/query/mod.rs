//! Rays, sweeps and overlap tests against a scene.
