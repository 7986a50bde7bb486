//! Dividing boxes in two for a tree, by the surface area heuristic.

use std::hint::select_unpredictable;

use super::bounds::Bounds;

const BINS: usize = 16;
/// A split is chosen from at least this many of its items.
const SAMPLES: usize = 64;
/// So few are split in the middle, which costs a ray hardly more.
const FEW: usize = 16;

/// Below this depth items are split in equal halves, which bounds the depth of the whole.
pub const BALANCED_DEPTH: usize = 24;

pub fn longest(bounds: &Bounds) -> usize {
    let [x, y, z, _] = (bounds.max - bounds.min).to_array();
    if y > x.max(z) { 1 } else { 2 * usize::from(z > x) }
}

/// Splits across the longest side, and returns how many items come first.
pub fn split(items: &mut [impl AsRef<Bounds>], centres: &Bounds) -> Option<usize> {
    let axis = longest(centres);
    let (low, high) = (centres.min.as_array()[axis], centres.max.as_array()[axis]);
    let share = if items.len() <= FEW { 0.5 } else { cheapest_cut(items, axis, low, high) };
    let (cut, mut left) = (low + (high - low) * share, 0);
    for at in 0..items.len() {
        let comes_first = along(items[at].as_ref(), axis) < cut;
        items.swap(left, at);
        left += usize::from(comes_first);
    }
    (1..items.len()).contains(&left).then_some(left)
}

#[inline(always)]
pub fn along(bounds: &Bounds, axis: usize) -> f32 {
    (bounds.min.as_array()[axis] + bounds.max.as_array()[axis]) * 0.5
}

/// As a share of the way from the lowest centre to the highest.
fn cheapest_cut(items: &[impl AsRef<Bounds>], axis: usize, low: f32, high: f32) -> f32 {
    let scale = BINS as f32 * 0.999 / (high - low).max(1e-20);
    let mut bins = [(Bounds::EMPTY, 0u32); BINS];
    let join = |a: (Bounds, u32), b: (Bounds, u32)| (a.0.union(&b.0), a.1 + b.1);
    for item in
        items.iter().map(AsRef::as_ref).step_by((items.len() / SAMPLES).saturating_sub(1) | 1)
    {
        let bin = &mut bins[((along(item, axis) - low) * scale) as i32 as usize % BINS];
        *bin = join(*bin, (*item, 1));
    }
    // Four items cost a ray no more than one does.
    let cost = |(bounds, count): (Bounds, u32)| bounds.area() * count.div_ceil(4) as f32;
    let (mut after, mut all) = ([0.0; BINS], (Bounds::EMPTY, 0));
    for bin in (1..BINS).rev() {
        all = join(all, bins[bin]);
        after[bin] = cost(all);
    }
    let (mut first, mut least, mut all) = (BINS / 2, f32::INFINITY, (Bounds::EMPTY, 0));
    for bin in 1..BINS {
        all = join(all, bins[bin - 1]);
        let total = cost(all) + after[bin];
        (first, least) = select_unpredictable(total < least, (bin, total), (first, least));
    }
    first as f32 / (BINS as f32 * 0.999)
}
