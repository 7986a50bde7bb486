//! Building a tree from the top down, by the surface area heuristic.

use std::hint::select_unpredictable;

use super::bounds::Bounds;
use super::node::{Child, Place};
use super::tree::Tree;

const BINS: usize = 16;
/// A split is chosen from at least this many of its items.
const SAMPLES: usize = 64;
/// So few are split in the middle, which costs a ray hardly more.
const FEW: usize = 16;

/// Below this depth items are split in equal halves, which bounds the depth of the whole.
const BALANCED_DEPTH: usize = 24;

/// A run of items that will share a lane.
#[derive(Clone, Copy)]
struct Group {
    start: usize,
    end: usize,
    area: f32,
    centres: Bounds,
    /// No item's area is more than this.
    largest: f32,
    /// An item nearly as large as the group, such as the ground. It would bloat any node it joined.
    giant: Option<usize>,
}

impl Group {
    fn new(items: &[Child], start: usize, end: usize, mut largest: f32) -> Self {
        let (run, mut bounds, mut centres) = (&items[start..end], Bounds::EMPTY, Bounds::EMPTY);
        for item in run {
            let centre = item.bounds.centre();
            bounds = bounds.union(&item.bounds);
            centres = centres.union(&Bounds { min: centre, max: centre });
        }
        let (area, mut giant) = (bounds.area(), None);
        if run.len() > 16 && largest > 0.5 * area {
            let areas = || run.iter().map(|item| item.bounds.area());
            largest = areas().fold(0.0, f32::max);
            giant = (largest > 0.5 * area).then(|| areas().position(|it| it == largest)).flatten();
        }
        Self { start, end, area, centres, largest, giant }
    }

    fn len(&self) -> usize {
        self.end - self.start
    }
}

impl Tree {
    /// Fills an empty node with all of `items`.
    pub fn build(&mut self, node: usize, depth: usize, items: &mut [Child]) {
        self.fill(node, depth, &Group::new(items, 0, items.len(), f32::INFINITY), items);
    }

    fn fill(&mut self, node: usize, depth: usize, whole: &Group, items: &mut [Child]) {
        if whole.len() <= 4 {
            for (lane, item) in items[whole.start..whole.end].iter().enumerate() {
                self.put(Place::new(node, lane), item);
            }
        } else {
            let (groups, count) = quarter(items, whole, depth);
            for (lane, group) in groups[..count].iter().enumerate() {
                let mut child = items[group.start];
                if group.len() > 1 {
                    let below = self.allocate();
                    self.fill(below, depth + 1, group, items);
                    child = self.summary(below);
                }
                self.put(Place::new(node, lane), &child);
            }
        }
        self.ledgers[node].count = whole.len() as u32;
        self.ledgers[node].area = self.nodes[node].bounds().area();
    }
}

/// Sorts more than four items into at most four groups.
fn quarter(items: &mut [Child], whole: &Group, depth: usize) -> ([Group; 4], usize) {
    let balanced = depth >= BALANCED_DEPTH;
    let mut groups = [*whole; 4];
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
        groups[at] = Group::new(items, group.start, group.start + left, group.largest);
        groups[count] = Group::new(items, group.start + left, group.end, group.largest);
        count += 1;
    }
    (groups, count)
}

fn longest(bounds: &Bounds) -> usize {
    let [x, y, z, _] = (bounds.max - bounds.min).to_array();
    if y > x.max(z) { 1 } else { 2 * usize::from(z > x) }
}

fn halve(items: &mut [Child], centres: &Bounds) -> usize {
    let axis = longest(centres);
    items.select_nth_unstable_by(items.len() / 2, |a, b| along(a, axis).total_cmp(&along(b, axis)));
    items.len() / 2
}

/// Splits across the longest side, and returns how many items come first.
fn split(items: &mut [Child], centres: &Bounds) -> Option<usize> {
    let axis = longest(centres);
    let (low, high) = (centres.min.as_array()[axis], centres.max.as_array()[axis]);
    let share = if items.len() <= FEW { 0.5 } else { cheapest_cut(items, axis, low, high) };
    let (cut, mut left) = (low + (high - low) * share, 0);
    for at in 0..items.len() {
        let comes_first = along(&items[at], axis) < cut;
        items.swap(left, at);
        left += usize::from(comes_first);
    }
    (1..items.len()).contains(&left).then_some(left)
}

#[inline(always)]
fn along(item: &Child, axis: usize) -> f32 {
    (item.bounds.min.as_array()[axis] + item.bounds.max.as_array()[axis]) * 0.5
}

/// As a share of the way from the lowest centre to the highest.
fn cheapest_cut(items: &[Child], axis: usize, low: f32, high: f32) -> f32 {
    let scale = BINS as f32 * 0.999 / (high - low).max(1e-20);
    let mut bins = [(Bounds::EMPTY, 0u32); BINS];
    let join = |a: (Bounds, u32), b: (Bounds, u32)| (a.0.union(&b.0), a.1 + b.1);
    for item in items.iter().step_by((items.len() / SAMPLES).saturating_sub(1) | 1) {
        let bin = &mut bins[((along(item, axis) - low) * scale) as i32 as usize % BINS];
        *bin = join(*bin, (item.bounds, 1));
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
