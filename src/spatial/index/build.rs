//! Building a tree from the top down, by the surface area heuristic.

use wide::f32x4;

use super::bounds::Bounds;
use super::node::{Child, Place};
use super::tree::Tree;

const BINS: usize = 16;

/// Below this depth items are split in equal halves, which bounds the depth of the whole.
const BALANCED_DEPTH: usize = 24;

/// A run of items that will share a lane.
#[derive(Clone, Copy)]
struct Group {
    start: usize,
    end: usize,
    area: f32,
    centres: Bounds,
    /// An item nearly as large as the group, such as the ground. It would bloat any node it joined.
    giant: Option<usize>,
}

impl Group {
    fn new(items: &[Child], start: usize, end: usize) -> Self {
        let (mut bounds, mut centres) = (Bounds::EMPTY, Bounds::EMPTY);
        let (mut largest, mut largest_area) = (0, 0.0);
        for (at, item) in items[start..end].iter().enumerate() {
            let centre = item.bounds.centre();
            bounds = bounds.union(&item.bounds);
            centres = centres.union(&Bounds { min: centre, max: centre });
            if item.bounds.area() > largest_area {
                (largest, largest_area) = (at, item.bounds.area());
            }
        }
        let area = bounds.area();
        let giant = (end - start > 16 && largest_area > 0.5 * area).then_some(largest);
        Self { start, end, area, centres, giant }
    }

    fn len(&self) -> usize {
        self.end - self.start
    }
}

impl Tree {
    /// Fills an empty node with all of `items`.
    pub fn build(&mut self, node: usize, depth: usize, items: &mut [Child]) {
        if items.len() <= 4 {
            for (lane, item) in items.iter().enumerate() {
                self.put(Place::new(node, lane), item);
            }
        } else {
            let (groups, count) = quarter(items, depth);
            for (lane, group) in groups[..count].iter().enumerate() {
                let mut child = items[group.start];
                if group.len() > 1 {
                    let below = self.allocate();
                    self.build(below, depth + 1, &mut items[group.start..group.end]);
                    child = self.summary(below);
                }
                self.put(Place::new(node, lane), &child);
            }
        }
        self.ledgers[node].count = items.len() as u32;
        self.ledgers[node].area = self.nodes[node].bounds().area();
    }
}

/// Sorts more than four items into at most four groups.
fn quarter(items: &mut [Child], depth: usize) -> ([Group; 4], usize) {
    let balanced = depth >= BALANCED_DEPTH;
    let mut groups = [Group::new(items, 0, items.len()); 4];
    let mut count = 1;
    while count < 4 {
        let weight = |group: &Group| if balanced { group.len() as f32 } else { group.area };
        // A group that fills one node is split only if its items then need no node at all.
        let open = (0..count).filter(|&at| groups[at].len() > 4);
        let small = (0..count).filter(|&at| (2..=5 - count).contains(&groups[at].len()));
        let heavier = |a: &usize, b: &usize| weight(&groups[*a]).total_cmp(&weight(&groups[*b]));
        let Some(at) = open.max_by(heavier).or_else(|| small.max_by(heavier)) else { break };
        let group = groups[at];
        let run = &mut items[group.start..group.end];
        let left = match group.giant {
            _ if balanced => halve(run, &group.centres),
            Some(giant) => {
                run.swap(0, giant);
                1
            }
            None => split(run, &group.centres).unwrap_or_else(|| halve(run, &group.centres)),
        };
        groups[at] = Group::new(items, group.start, group.start + left);
        groups[count] = Group::new(items, group.start + left, group.end);
        count += 1;
    }
    (groups, count)
}

fn halve(items: &mut [Child], centres: &Bounds) -> usize {
    let spread = (centres.max - centres.min).to_array();
    let axis = (0..3).max_by(|&a, &b| spread[a].total_cmp(&spread[b])).unwrap_or(0);
    let along = |item: &Child| item.bounds.centre().as_array()[axis];
    items.select_nth_unstable_by(items.len() / 2, |a, b| along(a).total_cmp(&along(b)));
    items.len() / 2
}

/// Makes the cheapest split between bins, and returns how many items come first.
fn split(items: &mut [Child], centres: &Bounds) -> Option<usize> {
    let used = items.len().min(BINS);
    let spread = (centres.max - centres.min).fast_max(f32x4::splat(1e-20));
    let scale = f32x4::splat(used as f32 * 0.999) / spread;
    let bins_of = |item: &Child| {
        let bins = ((item.bounds.centre() - centres.min) * scale).fast_trunc_int();
        bins.to_array().map(|bin| bin as usize % BINS)
    };
    let mut bounds = [[Bounds::EMPTY; BINS]; 3];
    let mut counts = [[0u32; BINS]; 3];
    for item in items.iter() {
        for (axis, &bin) in bins_of(item)[..3].iter().enumerate() {
            bounds[axis][bin] = bounds[axis][bin].union(&item.bounds);
            counts[axis][bin] += 1;
        }
    }
    // Four items cost a ray no more than one does.
    let cost = |bounds: &Bounds, count: u32| bounds.area() * count.div_ceil(4) as f32;
    let (mut best, mut least) = (None, f32::INFINITY);
    for axis in 0..3 {
        let mut after = [0.0; BINS];
        let (mut all, mut count) = (Bounds::EMPTY, 0);
        for bin in (1..used).rev() {
            (all, count) = (all.union(&bounds[axis][bin]), count + counts[axis][bin]);
            after[bin] = cost(&all, count);
        }
        (all, count) = (Bounds::EMPTY, 0);
        for bin in 0..used - 1 {
            (all, count) = (all.union(&bounds[axis][bin]), count + counts[axis][bin]);
            let total = cost(&all, count) + after[bin + 1];
            if total < least && (1..items.len()).contains(&(count as usize)) {
                (best, least) = (Some((axis, bin)), total);
            }
        }
    }
    let (axis, last) = best?;
    let mut left = 0;
    for at in 0..items.len() {
        let comes_first = bins_of(&items[at])[axis] <= last;
        items.swap(left, at);
        left += usize::from(comes_first);
    }
    Some(left)
}
