//! Building one of the index's trees from the top down.

use super::node::{Child, Place};
use super::tree::Tree;
use crate::spatial::bounds::Bounds;
use crate::spatial::split::{BALANCED_DEPTH, along, longest, split};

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
            bounds = bounds.union(&item.bounds);
            centres = centres.with_centre_of(&item.bounds);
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

fn halve(items: &mut [Child], centres: &Bounds) -> usize {
    let axis = longest(centres);
    items.select_nth_unstable_by(items.len() / 2, |a, b| {
        along(&a.bounds, axis).total_cmp(&along(&b.bounds, axis))
    });
    items.len() / 2
}
