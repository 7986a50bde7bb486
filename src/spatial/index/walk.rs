//! Walking a tree, four boxes at a time.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use wide::{f32x4, u32x4};

use super::Select;
use super::bounds::Bounds;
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
    /// By axis: the side that is met first, as an index into `Node::sides`, and the other.
    sides: [[usize; 2]; 3],
    origins: [[f32x4; 2]; 3],
    inverses: [[f32x4; 2]; 3],
}

impl Beam {
    #[inline(always)]
    pub fn new(origin: Vector, direction: Vector, half: Vector) -> Self {
        // Rounding must never hide a hit, or results would depend on the shape of the tree.
        let half = half + origin.abs().max_element() * 1e-6;
        let mut beam = Self {
            sides: [[0; 2]; 3],
            origins: [[f32x4::ZERO; 2]; 3],
            inverses: [[f32x4::ZERO; 2]; 3],
        };
        for axis in 0..3 {
            let backward = usize::from(direction[axis].is_sign_negative()) * 3;
            let inverse = (1.0 / direction[axis].abs().max(1e-20)).copysign(direction[axis]);
            let lead = half[axis].copysign(direction[axis]);
            beam.sides[axis] = [axis + backward, axis + 3 - backward];
            beam.origins[axis] = [origin[axis] + lead, origin[axis] - lead].map(f32x4::splat);
            beam.inverses[axis] = [inverse * 0.999_996, inverse * 1.000_004].map(f32x4::splat);
        }
        beam
    }
}

impl Reach for Beam {
    #[inline(always)]
    fn measure(&self, node: &Node, limit: f32) -> (f32x4, u32) {
        let cross = |axis: usize, end: usize| {
            // SAFETY: `new` makes every index less than 6.
            let side = unsafe { *node.sides.get_unchecked(self.sides[axis][end]) };
            (side - self.origins[axis][end]) * self.inverses[axis][end]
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
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let [low, high] = [self.min, self.max].map(|end| f32x4::splat(end.as_array()[axis]));
            (node.sides[axis] - high).fast_max(low - node.sides[axis + 3]).fast_max(f32x4::ZERO)
        });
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
        let [low, high] = [bounds.min, bounds.max].map(|end| end.to_array().map(f32x4::splat));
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
