//! A tree node: four boxes side by side, and their filter bits.

use wide::f32x4;

use super::Tags;
use crate::spatial::bounds::{Bounds, Sides, by_axis};

/// Marks a child that is an item's id, not a node.
pub const LEAF: u32 = 1 << 31;
/// An empty lane, or no parent.
pub const NONE: u32 = u32::MAX;

/// All that a query by channel reads, in two cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Node {
    pub sides: Sides,
    pub children: [u32; 4],
    pub responds: [u32; 4],
}

/// The rest of a node.
#[derive(Clone, Copy)]
pub struct Ledger {
    pub objects: [u32; 4],
    pub flags: [u32; 4],
    /// Where this node hangs.
    pub place: Place,
    /// Items below.
    pub count: u32,
    /// Items inserted below since the node was built.
    pub wear: u32,
    /// The area that building and inserting gave it. Growth past that comes from drift.
    pub area: f32,
}

/// One lane of one node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place(u32);

/// What a lane holds.
#[derive(Clone, Copy)]
pub struct Child {
    pub bounds: Bounds,
    pub tags: Tags,
    pub link: u32,
}

impl Place {
    pub const NOWHERE: Self = Self(NONE);

    pub fn new(node: usize, lane: usize) -> Self {
        Self((node << 2 | lane) as u32)
    }

    pub fn node(self) -> usize {
        (self.0 >> 2) as usize
    }

    pub fn lane(self) -> usize {
        (self.0 & 3) as usize
    }
}

impl Child {
    pub const EMPTY: Self = Self { bounds: Bounds::EMPTY, tags: Tags::NONE, link: NONE };
}

impl AsRef<Bounds> for Child {
    #[inline(always)]
    fn as_ref(&self) -> &Bounds {
        &self.bounds
    }
}

impl Ledger {
    pub const EMPTY: Self = Self {
        objects: [0; 4],
        flags: [0; 4],
        place: Place::NOWHERE,
        count: 0,
        wear: 0,
        area: 0.0,
    };
}

impl Node {
    pub const EMPTY: Self = {
        let Bounds { min, max } = Bounds::EMPTY;
        Self { sides: [min, min, min, max, max, max], children: [NONE; 4], responds: [0; 4] }
    };

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Bounds {
        let at = |side: usize| self.sides[side].as_array()[lane];
        Bounds {
            min: f32x4::from_array([at(0), at(1), at(2), 0.0]),
            max: f32x4::from_array([at(3), at(4), at(5), 0.0]),
        }
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, bounds: &Bounds) {
        for axis in 0..3 {
            self.sides[axis].as_mut_array()[lane] = bounds.min.as_array()[axis];
            self.sides[axis + 3].as_mut_array()[lane] = bounds.max.as_array()[axis];
        }
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        Bounds::of_sides(&self.sides)
    }

    /// The lane whose area `bounds` adds least to, and whether that lane already holds it all.
    pub fn best_lane(&self, bounds: &Bounds) -> (usize, bool) {
        let (low, high) = (by_axis(bounds.min), by_axis(bounds.max));
        let held = |axis: usize| self.sides[axis + 3] - self.sides[axis];
        let joined = |axis: usize| {
            self.sides[axis + 3].fast_max(high[axis]) - self.sides[axis].fast_min(low[axis])
        };
        let area = |x: f32x4, y: f32x4, z: f32x4| (x * y + y * z + z * x).to_array();
        let (before, after) =
            (area(held(0), held(1), held(2)), area(joined(0), joined(1), joined(2)));
        // Joining an item makes a new node, which costs all its area. Of equals, prefer the small.
        let cost = |lane: usize| match self.children[lane] & LEAF {
            0 => after[lane] - before[lane] * 0.99,
            _ => after[lane],
        };
        let used = (0..4).filter(|&lane| self.children[lane] != NONE);
        let lane = used.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(0);
        (lane, self.children[lane] & LEAF == 0 && after[lane] <= before[lane])
    }
}
