//! Gusts: smooth, seeded noise in time.

use crate::math::Random;

/// Two unrelated values from -1 to 1, which take a new course at each whole `phase`.
pub fn gusts(seed: u64, phase: f64) -> [f32; 2] {
    let (whole, part) = (phase as u64, phase.fract() as f32);
    let start = Random::new(seed).bits();
    let knot = |number: u64| {
        let mut random = Random::new(start.wrapping_add(number));
        [random.between(-1.0, 1.0), random.between(-1.0, 1.0)]
    };
    let (from, to, eased) = (knot(whole), knot(whole + 1), part * part * (3.0 - 2.0 * part));
    [0, 1].map(|at| from[at] + (to[at] - from[at]) * eased)
}
