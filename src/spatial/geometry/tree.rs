//! A four-wide tree that never changes, with a node to a cache line.
//!
//! A *twig* is a node over at most 16 items. What its owner needs of them, its *cargo*, lies right
//! behind it, so that a search waits for memory only once there.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wide::{f32x4, i32x4};

use crate::math::{Vector, set_bits};
use crate::platform::reserve_to_fill;
use crate::prefetch::prefetch_line;
use crate::spatial::bounds::{Bounds, PackedSides, STEPS, Sides};
use crate::spatial::split::{BALANCED_DEPTH, along, longest, split};
use crate::spatial::walk::{Reach, nearest_first};

/// Marks a child that is a run of items. From the top it has its twig's line, its first place there
/// in four bits, and one less than its length in two.
const RUN: u32 = 1 << 31;
/// Marks a child that is a twig, if it is not a run.
const TWIG: u32 = 1 << 30;
const TWIG_ITEMS: usize = 16;
/// A full twig of a usual mesh with its cargo, in lines.
const USUAL_TWIG: usize = 6;
/// So few items are split by count, which fills every leaf and node.
const FEW: usize = 64;

pub struct Tree {
    /// Branches, twigs and cargo, depth first.
    lines: Box<[Node]>,
    root: u32,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Node {
    sides: PackedSides,
    /// Zero in an empty lane.
    children: [u32; 4],
}

/// A box, with its number in the spare lane.
#[derive(Clone, Copy)]
struct Item(Bounds);

impl Item {
    fn number(&self) -> u32 {
        self.0.min.as_array()[3].to_bits() & !Self::EXPONENT
    }

    /// Keeps the number a normal float, which is quick to compute with.
    const EXPONENT: u32 = 1 << 29;
}

impl AsRef<Bounds> for Item {
    #[inline(always)]
    fn as_ref(&self) -> &Bounds {
        &self.0
    }
}

impl Node {
    fn new(whole: &Bounds, children: &[(u32, Bounds)]) -> Self {
        // The padding is more than decoding can round off.
        let whole = whole.padded(0.0).padded(1e-12);
        let [x, y, z, _] = (whole.max - whole.min).to_array();
        let step = x.max(y).max(z) / (STEPS - 1) as f32;
        let (mut grid, mut corners, mut links) = (whole.min, [[0; 4]; 2], [0; 4]);
        grid.as_mut_array()[3] = step;
        for (lane, (link, bounds)) in children.iter().enumerate() {
            let Bounds { min, max } = bounds.padded(0.0);
            let pack = |corner: f32x4, slack: f32| {
                let steps = ((corner - whole.min) / step + slack).to_array();
                (0..3).map(|axis| (steps[axis] as i32).clamp(0, STEPS) << (10 * axis)).sum::<i32>()
            };
            (corners[0][lane], corners[1][lane]) = (pack(min, -0.01), pack(max, 1.01));
            links[lane] = *link;
        }
        Self { sides: PackedSides { grid, corners: corners.map(i32x4::from) }, children: links }
    }
}

impl Tree {
    /// There is at least one box. `load` writes the cargo for the boxes with some numbers. The same
    /// boxes give the same tree everywhere.
    pub fn new(
        boxes: impl Iterator<Item = Bounds>,
        mut load: impl FnMut(&[u32], &mut Vec<u32>),
    ) -> Self {
        let numbered = |(mut bounds, number): (Bounds, u32)| {
            bounds.min.as_mut_array()[3] = f32::from_bits(number | Item::EXPONENT);
            Item(bounds)
        };
        let mut items: Vec<Item> = boxes.zip(0..).map(numbered).collect();
        assert!(!items.is_empty(), "a tree has something in it");
        let lines = Vec::with_capacity(items.len() / 2 + 2);
        let mut builder = Builder { lines, cargo: Vec::new(), load: &mut load };
        let (root, bounds) = builder.fill(&mut items, 0);
        drop(items);
        let mut lines = Vec::new();
        reserve_to_fill(&mut lines, builder.lines.len());
        lines.extend_from_slice(&builder.lines);
        Self { lines: lines.into(), root, bounds }
    }

    /// Visits the runs within `limit`, roughly nearest first: the cargo, and their places among its
    /// items. Each visit takes the limit, and returns it for the rest; a negative one ends the walk.
    #[inline(always)]
    pub fn visit(
        &self,
        reach: &impl Reach,
        limit: f32,
        mut visit: impl FnMut(&[u32], Range<usize>, f32) -> f32,
    ) {
        nearest_first(
            self.root,
            limit,
            |link| link & RUN != 0,
            #[inline(always)]
            |link, limit| {
                let node = &self.lines[(link & !TWIG) as usize];
                let line = |link: u32| self.lines.as_ptr().wrapping_add((link & !TWIG) as usize);
                if link & TWIG == 0 {
                    // They come while their boxes are measured.
                    node.children.into_iter().for_each(|child| prefetch_line(line(child)));
                }
                let (near, lanes) = reach.measure_packed(&node.sides, limit);
                let empty = bytemuck::cast::<_, i32x4>(node.children).simd_eq(i32x4::splat(0));
                let lanes = lanes & !empty.to_bitmask();
                let marks = bytemuck::cast::<_, i32x4>(node.children) >> 30_i32;
                let twigs = lanes & marks.simd_eq(i32x4::splat(1)).to_bitmask();
                for lane in set_bits(twigs.into()) {
                    let twig = line(node.children[lane % 4]);
                    (1..USUAL_TWIG).for_each(|at| prefetch_line(twig.wrapping_add(at)));
                }
                (node.children, near, lanes)
            },
            #[inline(always)]
            |link, limit| {
                let (twig, first) = ((link & !RUN) as usize / 64, link as usize / 4 % 16);
                let cargo = bytemuck::cast_slice(&self.lines[twig + 1..]);
                visit(cargo, first..first + link as usize % 4 + 1, limit)
            },
        );
    }

    pub fn each_run(&self, mut visit: impl FnMut(&[u32], Range<usize>)) {
        self.visit(&self.bounds.padded(1.0), f32::INFINITY, |cargo, run, limit| {
            visit(cargo, run);
            limit
        });
    }
}

type Load<'a> = &'a mut dyn FnMut(&[u32], &mut Vec<u32>);

struct Builder<'a> {
    lines: Vec<Node>,
    cargo: Vec<u32>,
    load: Load<'a>,
}

impl Builder<'_> {
    /// Makes a node of `items`, and returns its link and its bounds.
    fn fill(&mut self, items: &mut [Item], depth: usize) -> (u32, Bounds) {
        let is_twig = items.len() <= TWIG_ITEMS;
        let own = self.lines.len();
        self.lines.push(Node::zeroed());
        let (mut children, mut count, mut whole) = ([(0, Bounds::EMPTY); 4], 0, Bounds::EMPTY);
        let cuts = quarter(items, depth);
        for (start, end) in cuts.into_iter().zip(cuts.into_iter().skip(1)).filter(|(a, b)| a < b) {
            let run = &mut items[start..end];
            children[count] = match is_twig {
                true => {
                    let bounds = run.iter().fold(Bounds::EMPTY, |all, item| all.union(&item.0));
                    (RUN | (64 * own + 4 * start + run.len() - 1) as u32, bounds)
                }
                false => self.fill(run, depth + 1),
            };
            whole = whole.union(&children[count].1);
            count += 1;
        }
        self.lines[own] = Node::new(&whole, &children[..count]);
        if !is_twig {
            return (own as u32, whole);
        }
        self.add_cargo(items);
        (own as u32 | TWIG, whole)
    }

    fn add_cargo(&mut self, items: &[Item]) {
        let mut numbers = [0; TWIG_ITEMS];
        numbers.iter_mut().zip(items).for_each(|(number, item)| *number = item.number());
        self.cargo.clear();
        (self.load)(&numbers[..items.len()], &mut self.cargo);
        self.cargo.resize(self.cargo.len().next_multiple_of(16), 0);
        let line = |words: &[u32; 16]| bytemuck::cast::<_, Node>(*words);
        self.lines.extend(self.cargo.as_chunks().0.iter().map(line));
    }
}

/// Sorts items into four runs, of which some may be empty, and returns where they start and end.
fn quarter(items: &mut [Item], depth: usize) -> [usize; 5] {
    // A run that is a multiple of this fills its nodes.
    let unit = if items.len() > TWIG_ITEMS { TWIG_ITEMS } else { 4 };
    let by_count = items.len() <= FEW || depth >= BALANCED_DEPTH;
    let halve = |run: &mut [Item]| {
        if run.len() <= unit {
            return run.len();
        }
        let centres = run.iter().fold(Bounds::EMPTY, |all, item| all.with_centre_of(&item.0));
        (!by_count).then(|| split(run, &centres)).flatten().unwrap_or_else(|| {
            let axis = longest(&centres);
            // With no ties, the order does not depend on how the sort works.
            run.sort_unstable_by(|a, b| {
                let [here, there] = [a, b].map(|item| along(&item.0, axis) + 0.0);
                here.total_cmp(&there).then_with(|| a.number().cmp(&b.number()))
            });
            run.len().div_ceil(2 * unit) * unit
        })
    };
    let middle = halve(items);
    let (low, high) = items.split_at_mut(middle);
    [0, halve(low), middle, middle + halve(high), middle + high.len()]
}

/// Searches what a linear map makes of a tree's boxes.
pub struct Mapped<'a, R> {
    pub reach: &'a R,
    /// Its rows.
    pub map: [Vector; 3],
}

impl<R: Reach> Reach for Mapped<'_, R> {
    #[inline(always)]
    fn measure(&self, sides: &Sides, limit: f32) -> (f32x4, u32) {
        let middle = [0, 1, 2].map(|axis| (sides[axis + 3] + sides[axis]) * 0.5);
        // With room for rounding.
        let half = [0, 1, 2]
            .map(|axis| (sides[axis + 3] - sides[axis]) * 0.500_001 + middle[axis].abs() * 1e-6);
        let dot = |[x, y, z]: [f32x4; 3], row: Vector| x * row.x + y * row.y + z * row.z;
        let middle = self.map.map(|row| dot(middle, row));
        let half = self.map.map(|row| dot(half, row.abs()));
        let side =
            |at: usize| if at < 3 { middle[at] - half[at] } else { middle[at - 3] + half[at - 3] };
        self.reach.measure(&std::array::from_fn(side), limit)
    }
}
