//! Walking any tree, four boxes at a time.
#![allow(unsafe_code)]

use std::hint::select_unpredictable;
use std::mem::MaybeUninit;

use wide::{f32x4, i32x4};

use super::bounds::{Bounds, PackedSides, STEPS, Sides, by_axis, lanes};
use crate::math::Vector;

/// No leaf lies deeper, so a walk's stack has a fixed size.
pub const MAX_DEPTH: usize = 48;

/// Clearing this for every ray would cost a tenth of the ray.
pub struct Stack<T> {
    entries: [MaybeUninit<T>; 3 * MAX_DEPTH + 8],
    length: usize,
}

impl<T: Copy> Stack<T> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { entries: [const { MaybeUninit::uninit() }; _], length: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, entry: T) {
        self.entries[self.length].write(entry);
        self.length += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.length = self.length.checked_sub(1)?;
        // SAFETY: `push` has written every entry below the length.
        Some(unsafe { self.entries.get_unchecked(self.length).assume_init() })
    }
}

/// Measures how far away four boxes are, never overstating it.
pub trait Reach {
    /// The distances, and a bit for each box that is met within `limit`.
    fn measure(&self, sides: &Sides, limit: f32) -> (f32x4, u32);

    #[inline(always)]
    fn measure_packed(&self, sides: &PackedSides, limit: f32) -> (f32x4, u32) {
        self.measure(&sides.unpacked(), limit)
    }

    #[inline(always)]
    fn measure_triangles(&self, triangles: &[[Vector; 3]; 4], limit: f32) -> (f32x4, u32) {
        let bounds = |lane: usize| Bounds::of_triangle(&triangles[lane]);
        self.measure(&Bounds::side_by_side([bounds(0), bounds(1), bounds(2), bounds(3)]), limit)
    }
}

/// A box that moves along a line. A ray's has no size.
pub struct Beam {
    /// The sides that are met first, as indices into `Sides`, and those that are met last.
    sides: [[usize; 3]; 2],
    origins: [[f32x4; 3]; 2],
    inverses: [[f32x4; 3]; 2],
    /// The bits of a packed corner whose axes it runs against.
    backward: i32x4,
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
            backward: i32x4::splat((x + (y << 10) + (z << 20)) as i32 / 3 * STEPS),
        }
    }
}

impl Reach for Beam {
    #[inline(always)]
    fn measure(&self, sides: &Sides, limit: f32) -> (f32x4, u32) {
        let cross = |axis: usize, end: usize| {
            // SAFETY: `new` makes every index less than 6.
            let side = unsafe { *sides.get_unchecked(self.sides[end][axis]) };
            (side - self.origins[end][axis]) * self.inverses[end][axis]
        };
        span(cross, limit)
    }

    #[inline(always)]
    fn measure_packed(&self, sides: &PackedSides, limit: f32) -> (f32x4, u32) {
        let ([low, high], grid) = (sides.corners, by_axis(sides.grid));
        let (swapped, step) = ((low ^ high) & self.backward, sides.grid.as_array()[3]);
        let corners = [low ^ swapped, high ^ swapped];
        let cross = |axis: usize, end: usize| {
            let start = grid[axis] - self.origins[end][axis];
            let inverse = self.inverses[end][axis];
            PackedSides::steps(corners[end], axis) * (inverse * step) + start * inverse
        };
        span(cross, limit)
    }
}

/// `cross` gives when the side at an end of an axis is passed.
#[inline(always)]
fn span(cross: impl Fn(usize, usize) -> f32x4, limit: f32) -> (f32x4, u32) {
    let near = cross(0, 0).fast_max(cross(1, 0)).fast_max(cross(2, 0).fast_max(f32x4::ZERO));
    let far = cross(0, 1).fast_min(cross(1, 1)).fast_min(cross(2, 1).fast_min(f32x4::splat(limit)));
    (near, near.simd_le(far).to_bitmask())
}

/// The distance from a box.
impl Reach for Bounds {
    #[inline(always)]
    fn measure(&self, sides: &Sides, limit: f32) -> (f32x4, u32) {
        let (low, high) = (by_axis(self.min), by_axis(self.max));
        let apart = |axis: usize| {
            (sides[axis] - high[axis]).fast_max(low[axis] - sides[axis + 3]).fast_max(f32x4::ZERO)
        };
        let (x, y, z) = (apart(0), apart(1), apart(2));
        if limit == 0.0 {
            return (f32x4::ZERO, (x + y + z).simd_le(0.0).to_bitmask());
        }
        let near = (x * x + y * y + z * z).sqrt() * 0.999_996;
        (near, near.simd_le(f32x4::splat(limit)).to_bitmask())
    }
}

/// Visits the leaves within `limit`, roughly nearest first, and returns the last limit.
///
/// `open` gives a node's children, with what `Reach::measure` says of them. Each visit returns the
/// limit from then on; a negative one ends the walk.
#[inline(always)]
pub fn nearest_first<Link: Copy>(
    mut link: Link,
    mut limit: f32,
    is_leaf: impl Fn(Link) -> bool,
    open: impl Fn(Link, f32) -> ([Link; 4], f32x4, u32),
    mut visit: impl FnMut(Link, f32) -> f32,
) -> f32 {
    let mut stack = Stack::<(Link, f32)>::new();
    loop {
        if is_leaf(link) {
            limit = visit(link, limit);
        } else if let (children, near, mut lanes @ 1..) = open(link, limit) {
            let entry = |lanes: u32| {
                let lane = lanes.trailing_zeros() as usize & 3;
                (children[lane], near.as_array()[lane])
            };
            let mut nearest = entry(lanes);
            lanes &= lanes - 1;
            while lanes != 0 {
                let other = entry(lanes);
                lanes &= lanes - 1;
                let nearer = other.1 < nearest.1;
                stack.push(select_unpredictable(nearer, nearest, other));
                nearest = select_unpredictable(nearer, other, nearest);
            }
            link = nearest.0;
            continue;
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
