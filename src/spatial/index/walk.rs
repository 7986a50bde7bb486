//! Searching one of the index's trees.

use wide::u32x4;

use super::Select;
use super::node::LEAF;
use super::tree::Tree;
use crate::spatial::bounds::{Bounds, by_axis};
use crate::spatial::walk::{Reach, Stack, nearest_first};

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
        limit: f32,
        select: Select,
        visit: &mut impl FnMut(u32) -> f32,
    ) -> f32 {
        if self.len() == 0 {
            return limit;
        }
        nearest_first(
            0,
            limit,
            |link| link & LEAF != 0,
            #[inline(always)]
            |link, limit| {
                let node = &self.nodes[link as usize];
                let (near, lanes) = reach.measure(&node.sides, limit);
                (node.children, near, lanes & self.selected(link as usize, select))
            },
            #[inline(always)]
            |link, _| visit(link & !LEAF),
        )
    }
}
