//! Walking a tree, four boxes at a time.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use wide::{f32x4, u32x4};

use super::Select;
use super::bounds::{Bounds, by_axis, lanes};
use super::node::{LEAF, Node};
use super::tree::{MAX_DEPTH, Tree};
use crate::math::Vector;

/// Clearing this for every ray would cost a tenth of the ray.
struct Stack<T> {
    entries: [MaybeUninit<T>; 3 * MAX_DEPTH + 8],
    length: usize,
}

impl<T: Copy> Stack<T> {
    #[inline(always)]
    fn new() -> Self {
        Self { entries: [const { MaybeUninit::uninit() }; _], length: 0 }
    }

    #[inline(always)]
    fn push(&mut self, entry: T) {
        self.entries[self.length].write(entry);
        self.length += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<T> {
        self.length = self.length.checked_sub(1)?;
        // SAFETY: `push` has written every entry below the length.
        Some(unsafe { self.entries.get_unchecked(self.length).assume_init() })
    }
}

/// Measures how far away a node's four boxes are, never overstating it.
pub trait Reach {
    /// The distances, and a bit for each box that is met within `limit`.
    fn measure(&self, node: &Node, limit: f32) -> (f32x4, u32);
}

/// A box that moves along a line. A ray's has no size.
pub struct Beam {
    /// The sides that are met first, as indices into `Node::sides`, and those that are met last.
    sides: [[usize; 3]; 2],
    origins: [[f32x4; 3]; 2],
    inverses: [[f32x4; 3]; 2],
}

impl Beam {
    #[inline(always)]
    pub fn new(origin: Vector, direction: Vector, half: Vector) -> Self {
        // Rounding must never hide a hit, or results would depend on the shape of the tree.
        let half = half + origin.abs().max_element() * 1e-6;
        let way = lanes(direction);
        let inverse = (f32x4::ONE / way.abs().fast_max(f32x4::splat(1e-20))).copysign(way);
        let (origin, lead) = (lanes(origin), lanes(half).copysign(way));
        let backward = |axis: usize| (way.to_bitmask() as usize >> axis & 1) * 3;
        let (x, y, z) = (backward(0), backward(1), backward(2));
        Self {
            sides: [[x, 1 + y, 2 + z], [3 - x, 4 - y, 5 - z]],
            origins: [by_axis(origin + lead), by_axis(origin - lead)],
            inverses: [by_axis(inverse * 0.999_996), by_axis(inverse * 1.000_004)],
        }
    }
}

impl Reach for Beam {
    #[inline(always)]
    fn measure(&self, node: &Node, limit: f32) -> (f32x4, u32) {
        let cross = |axis: usize, end: usize| {
            // SAFETY: `new` makes every index less than 6.
            let side = unsafe { *node.sides.get_unchecked(self.sides[end][axis]) };
            (side - self.origins[end][axis]) * self.inverses[end][axis]
        };
        let near = cross(0, 0).fast_max(cross(1, 0)).fast_max(cross(2, 0).fast_max(f32x4::ZERO));
        let far =
            cross(0, 1).fast_min(cross(1, 1)).fast_min(cross(2, 1).fast_min(f32x4::splat(limit)));
        (near, near.simd_le(far).to_bitmask())
    }
}

/// The distance from a box.
impl Reach for Bounds {
    #[inline(always)]
    fn measure(&self, node: &Node, limit: f32) -> (f32x4, u32) {
        let (low, high) = (by_axis(self.min), by_axis(self.max));
        let apart = |axis: usize| {
            (node.sides[axis] - high[axis])
                .fast_max(low[axis] - node.sides[axis + 3])
                .fast_max(f32x4::ZERO)
        };
        let (x, y, z) = (apart(0), apart(1), apart(2));
        let near = (x * x + y * y + z * z).sqrt() * 0.999_996;
        (near, near.simd_le(f32x4::splat(limit)).to_bitmask())
    }
}

impl Tree {
    /// A bit for each lane that holds something selected. Empty lanes have no tags.
    #[inline(always)]
    fn selected(&self, node: usize, select: Select) -> u32 {
        let (tags, wanted) = match select {
            Select::Responds(bits) => (self.nodes[node].responds, bits),
            Select::Object(bits) => (self.ledgers[node].objects, bits),
            Select::Flags(bits) => (self.ledgers[node].flags, bits),
        };
        !(u32x4::from_array(tags) & u32x4::splat(wanted)).simd_eq(u32x4::splat(0)).to_bitmask() & 15
    }

    #[inline]
    pub fn visit_box(&self, bounds: &Bounds, select: Select, mut visit: impl FnMut(u32)) {
        if self.len() == 0 {
            return;
        }
        let (low, high) = (by_axis(bounds.min), by_axis(bounds.max));
        let mut stack = Stack::new();
        stack.push(0);
        while let Some(link) = stack.pop() {
            let node = &self.nodes[link as usize];
            let meets = |axis: usize| {
                node.sides[axis].simd_le(high[axis]) & low[axis].simd_le(node.sides[axis + 3])
            };
            let mut lanes = (meets(0) & meets(1) & meets(2)).to_bitmask();
            lanes &= self.selected(link as usize, select);
            while lanes != 0 {
                let child = node.children[lanes.trailing_zeros() as usize & 3];
                lanes &= lanes - 1;
                if child & LEAF == 0 { stack.push(child) } else { visit(child & !LEAF) }
            }
        }
    }

    /// Visits items within `limit`, roughly nearest first. Each visit returns the limit from then
    /// on; a negative one ends the walk.
    #[inline(always)]
    pub fn visit_nearest(
        &self,
        reach: &impl Reach,
        mut limit: f32,
        select: Select,
        visit: &mut impl FnMut(u32) -> f32,
    ) -> f32 {
        if self.len() == 0 {
            return limit;
        }
        let mut stack = Stack::<(u32, f32)>::new();
        let mut link = 0;
        loop {
            if link & LEAF != 0 {
                limit = visit(link & !LEAF);
            } else {
                let node = &self.nodes[link as usize];
                let (near, mut lanes) = reach.measure(node, limit);
                lanes &= self.selected(link as usize, select);
                if lanes != 0 {
                    let entry = |lanes: u32| {
                        let lane = lanes.trailing_zeros() as usize & 3;
                        (node.children[lane], near.as_array()[lane])
                    };
                    let mut nearest = entry(lanes);
                    lanes &= lanes - 1;
                    while lanes != 0 {
                        let other = entry(lanes);
                        lanes &= lanes - 1;
                        let nearer = other.1 < nearest.1;
                        stack.push(std::hint::select_unpredictable(nearer, nearest, other));
                        nearest = std::hint::select_unpredictable(nearer, other, nearest);
                    }
                    link = nearest.0;
                    continue;
                }
            }
            link = loop {
                match stack.pop() {
                    Some((link, near)) if near <= limit => break link,
                    Some(_) => {}
                    None => return limit,
                }
            };
        }
    }
}
