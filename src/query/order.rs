//! The order in which a batch is run. A search spends most of its time waiting for memory, and one
//! that starts near the last finds what it needs in the cache.

use crate::math::Vector;

/// The batch's bounds are cut into this many cells along their longest side.
const CELLS: usize = 16;

/// Spreads four bits out to every third place.
fn spread(cell: f32) -> u16 {
    let bits = (cell as u16).min(CELLS as u16 - 1);
    (bits & 1) | (bits & 2) << 2 | (bits & 4) << 4 | (bits & 8) << 6
}

/// The indices of the points, along a curve that keeps neighbours together.
pub fn neighbours_together(points: &[Vector]) -> Vec<u32> {
    let widen = |(low, high): (Vector, Vector), point: &Vector| (low.min(*point), high.max(*point));
    let (low, high) = points.iter().fold((Vector::MAX, Vector::MIN), widen);
    let scale = CELLS as f32 / (high - low).max_element();
    let cell = |point: &Vector| {
        let [x, y, z] = ((*point - low) * scale).to_array().map(spread);
        x | y << 1 | z << 2
    };
    let cells: Vec<u16> = points.iter().map(cell).collect();
    let mut ends = vec![0u32; CELLS.pow(3)];
    cells.iter().for_each(|&cell| ends[usize::from(cell)] += 1);
    (1..ends.len()).for_each(|cell| ends[cell] += ends[cell - 1]);
    let mut order = vec![0; points.len()];
    for (at, &cell) in cells.iter().enumerate().rev() {
        ends[usize::from(cell)] -= 1;
        order[ends[usize::from(cell)] as usize] = at as u32;
    }
    order
}
