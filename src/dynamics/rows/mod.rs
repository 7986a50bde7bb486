//! Contacts as rows of the solver, in batches of one patch for each lane.
//!
//! Nothing here may call a closure or a function that is not inlined into `Lanes::run`: it would be
//! compiled for the narrowest lanes.

mod bounce;
mod build;
mod ends;
mod friction;
mod normals;

use std::mem::offset_of;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

use self::ends::{Arms, Both, Ends};
use super::colouring::Colouring;
use super::softness::Softness;
use super::states::{Bodies, READ_ONLY, Side, Stamps};
use super::{Link, Mover};
use crate::contact::{Impulses, Patch};
use crate::lanes::{Lanes, MOST_LANES, Quad, Vectors};
use crate::math::Vector;
use crate::prefetch::{prefetch, prefetch_all};
use crate::recycle::recycled;

/// Batches that take less room than this stay in the cache from one sweep to the next.
const CACHED_BYTES: usize = 640 << 10;

#[derive(Clone, Copy, Zeroable)]
struct PointRow<F> {
    arms: Arms<F>,
    mass: F,
    gap: F,
    /// In this substep.
    impulse: F,
    first_gap: F,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
struct FrictionRows<F> {
    arms: [Arms<F>; 2],
    /// The inverse of the two rows' matrix, and a mass that is safe in any direction.
    masses: [F; 3],
    least_mass: F,
    impulses: [F; 2],
    coefficient: F,
    twist: F,
    /// From here on, only for more than one point.
    twist_arms: Arms<F>,
    twist_mass: F,
    /// The mean distance of its points from its middle.
    lever: F,
}

/// What few patches need.
#[derive(Clone, Copy, Zeroable)]
struct RareRows<F> {
    /// One row through the middle of a patch that is struck, and each point's share of it.
    middle: Arms<F>,
    middle_mass: F,
    shares: [F; 4],
    is_struck: F,

    rolling_arms: [Arms<F>; 2],
    rolling_mass: F,
    rolling_limit: F,
    rolling: [F; 2],

    cap: F,
    restitution: F,
}

/// The impulses of the substeps before this one.
#[derive(Clone, Copy, Zeroable)]
struct Totals<F> {
    points: [F; 4],
    friction: [F; 2],
}

/// Made when it is first written.
struct Rare<T>(Option<Box<T>>);

impl<T> Deref for Rare<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0.as_ref().expect("a batch reads only the rows that it built")
    }
}

impl<T: Zeroable> DerefMut for Rare<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_insert_with(|| Box::new(T::zeroed()))
    }
}

#[repr(C)]
struct Batch<F> {
    count: u8,
    /// Whether any lane needs each part of `rare`.
    is_struck: bool,
    is_rolling: bool,
    is_capped: bool,
    is_bouncy: bool,
    /// Whether the impulses of any lane are to be reported.
    is_heard: bool,
    /// By lane, if any is conveyed.
    belts: Option<Box<[Quad; MOST_LANES]>>,
    rare: Rare<RareRows<F>>,
    /// For what is heard, bounces or is capped.
    totals: Rare<Totals<F>>,
    normal: Vectors<F>,
    /// The first is zero where `moves_first` is clear.
    inverse_masses: [Vectors<F>; 2],
    along_normal: F,
    moves_first: F,
    points: [PointRow<F>; 4],
    friction: FrictionRows<F>,
}

impl<F: Lanes> Default for Batch<F> {
    fn default() -> Self {
        Self {
            count: 0,
            is_struck: false,
            is_rolling: false,
            is_capped: false,
            is_bouncy: false,
            is_heard: false,
            belts: None,
            rare: Rare(None),
            totals: Rare(None),
            normal: Vectors::zero(),
            inverse_masses: Zeroable::zeroed(),
            along_normal: F::zero(),
            moves_first: F::zero(),
            points: Zeroable::zeroed(),
            friction: Zeroable::zeroed(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Timing {
    pub substep: f32,
    pub contact: Softness,
    pub wall: Softness,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// Before the bodies move: normals only, and overlaps push.
    Push,
    /// After: takes the pushing speed out again, and applies friction.
    Relax,
}

#[derive(Clone, Copy)]
pub struct Sweep {
    pub pass: Pass,
    /// Counted through the whole step.
    pub number: u32,
    /// Of its pass in this substep.
    pub is_first: bool,
    /// Otherwise it solves only where the last sweep, or this one, has left a stamp.
    pub is_full: bool,
}

/// Beyond this change of speed in one sweep, in m/s, a row asks for another.
pub const UNSETTLED: f32 = 0.25;

impl Sweep {
    /// The lanes of a batch that it is to solve, if any.
    #[inline(always)]
    pub fn active<F: Lanes>(&self, [first, second]: &[Side; 2], stamps: &Stamps) -> Option<F> {
        if self.is_full {
            return Some(F::splat(f32::from_bits(u32::MAX)));
        }
        let last = |side: &Side, lane: usize| stamps.get(side.0[lane]);
        let latest =
            |side: &Side| (0..F::WIDTH).fold(0, |latest, lane| latest.max(last(side, lane)));
        if latest(second) + 1 < self.number
            && (first.is_ground() || latest(first) + 1 < self.number)
        {
            return None;
        }
        let mut lanes = 0;
        for lane in 0..F::WIDTH {
            lanes |=
                u32::from(last(first, lane).max(last(second, lane)) + 1 >= self.number) << lane;
        }
        Some(F::mask(lanes))
    }
}

/// Two unit vectors across a normal, with no branch (Duff and others, 2017). Finding them again
/// is quicker than fetching them.
#[inline(always)]
fn tangents<F: Lanes>(normal: Vectors<F>) -> [Vectors<F>; 2] {
    let (one, Vectors { x, y, z }) = (F::splat(1.0), normal);
    let sign = (z & F::splat(-0.0)) | one;
    let scale = F::splat(-1.0) / (sign + z);
    let mixed = x * y * scale;
    [
        Vectors { x: one + sign * x * x * scale, y: sign * mixed, z: F::zero() - sign * x },
        Vectors { x: mixed, y: sign + y * y * scale, z: F::zero() - y },
    ]
}

impl<F: Lanes> Batch<F> {
    #[inline(always)]
    fn count(&self) -> usize {
        usize::from(self.count).min(4)
    }

    #[inline(always)]
    fn points(&self) -> &[PointRow<F>] {
        &self.points[..self.count()]
    }

    /// The velocity of the second's surface over the first's, given that of the bodies.
    #[inline(always)]
    fn conveyed(&self, relative: Vectors<F>) -> Vectors<F> {
        let Some(belts) = &self.belts else { return relative };
        relative
            + Vectors::split(F::gather(
                #[inline(always)]
                |lane| &belts[lane],
            ))
            .0
    }

    /// Asks the cache for the rows of the batch after this one, which mostly has as many points.
    #[inline(always)]
    fn prefetch_next(&self, with_friction: bool) {
        let next = std::ptr::from_ref(self).wrapping_add(1).cast::<u8>();
        prefetch(next, offset_of!(Self, points) + self.count() * size_of::<PointRow<F>>());
        if with_friction {
            let twist = offset_of!(FrictionRows<F>, twist_arms);
            let size = if self.count > 1 { size_of::<FrictionRows<F>>() } else { twist };
            prefetch(next.wrapping_add(offset_of!(Self, friction)), size);
        }
    }

    /// Gives the linear part of an impulse, and hands the velocities back.
    #[inline(always)]
    fn finish(&self, bodies: &Bodies, sides: &[Side; 2], impulse: Vectors<F>, both: Both<F>) {
        let Both { first, mut second, .. } = both;
        if let Some(mut first) = first
            && self.moves_first.bits() != 0
        {
            first.linear -= impulse.times(self.inverse_masses[0]);
            bodies.set_velocity(&sides[0], &first);
        }
        second.linear += impulse.times(self.inverse_masses[1]);
        bodies.set_velocity(&sides[1], &second);
    }

    #[inline(always)]
    fn ends<'a>(&self, sides: &'a [Side; 2], is_grounded: bool) -> Ends<'a, F> {
        let moves_first = if is_grounded { F::zero() } else { self.moves_first };
        Ends { sides, is_grounded, moves_first }
    }
}

type Lane<'a> = Option<&'a mut Patch>;

/// Kept from step to step.
pub struct RowMemory<F> {
    batches: Vec<Batch<F>>,
    patches: Vec<Lane<'static>>,
}

impl<F> Default for RowMemory<F> {
    fn default() -> Self {
        Self { batches: Vec::new(), patches: Vec::new() }
    }
}

/// The batches of one step.
pub struct Rows<'a, 'b, F> {
    batches: &'a mut [Batch<F>],
    colouring: &'a Colouring,
    patches: Vec<Lane<'b>>,
    /// The lanes whose impulses are wanted.
    heard: Vec<u32>,
    spare: &'a mut Vec<Lane<'static>>,
    timing: Timing,
}

impl<'a, 'b, F: Lanes> Rows<'a, 'b, F> {
    pub fn new(
        (links, belts): (&mut Vec<Link<'b>>, &[Vector]),
        movers: &[Mover],
        (colouring, memory): (&'a mut Colouring, &'a mut RowMemory<F>),
        substep: f32,
    ) -> Self {
        let constraint = |&Link { bodies: [a, b], kind, class, .. }: &Link| {
            ([if kind.is_one_way { a | READ_ONLY } else { a }, b], class)
        };
        colouring.sort(links.iter().map(constraint), movers, F::WIDTH);
        let batches = colouring.batches(&mut memory.batches);
        let mut patches = recycled(std::mem::take(&mut memory.patches));
        patches.resize_with(batches.len() * F::WIDTH, || None);
        batches.iter_mut().for_each(|batch| (batch.is_heard, batch.belts) = (false, None));
        let (mut heard, mut belts) = (Vec::new(), belts.iter());
        for (link, &place) in links.drain(..).zip(&colouring.places) {
            patches[place as usize] = Some(link.patch);
            if let Some(belt) = link.kind.is_conveyed.then(|| belts.next()).flatten() {
                let lanes = batches[place as usize / F::WIDTH].belts.get_or_insert_default();
                lanes[place as usize % F::WIDTH] = belt.extend(0.0).to_array();
            }
            if link.kind.is_heard {
                heard.push(place);
                batches[place as usize / F::WIDTH].is_heard = true;
            }
        }
        let timing = Timing {
            substep,
            contact: Softness::of_contact(substep),
            wall: Softness::of_wall(substep),
        };
        Self { batches, colouring, patches, heard, spare: &mut memory.patches, timing }
    }

    #[inline(always)]
    fn each_batch(&mut self, visit: impl Fn(&mut Batch<F>, &[Side; 2], &mut [Lane]) + Sync) {
        self.colouring.each_batch::<F, _, _>(self.batches, &mut self.patches, visit);
    }

    /// Makes the rows, and applies the impulses that they start with.
    pub fn build(&mut self, bodies: Bodies, has_moved: bool) {
        let substep = self.timing.substep;
        self.each_batch(
            #[inline(always)]
            |batch, sides, patches| {
                prefetch_next_patches::<F>(patches);
                batch.count = patches[0].as_ref().map_or(0, |patch| patch.count as u8);
                batch.prefetch_next(true);
                let patches = &patches[..F::WIDTH];
                match sides[0].is_ground() {
                    true => batch.build::<true>(patches, sides, &bodies, substep, has_moved),
                    false => batch.build::<false>(patches, sides, &bodies, substep, has_moved),
                }
            },
        );
    }

    pub fn sweep(&mut self, bodies: Bodies, sweep: Sweep) {
        match sweep.pass {
            Pass::Push => self.sweep_in::<false>(bodies, sweep),
            Pass::Relax => self.sweep_in::<true>(bodies, sweep),
        }
    }

    fn sweep_in<const RELAX: bool>(&mut self, bodies: Bodies, sweep: Sweep) {
        let (timing, is_cached) = (self.timing, size_of_val(self.batches) < CACHED_BYTES);
        self.each_batch(
            #[inline(always)]
            |batch, sides, _| {
                if let Some(active) = sweep.active(sides, bodies.stamps) {
                    if sweep.is_full && !is_cached {
                        batch.prefetch_next(RELAX);
                    }
                    match sides[0].is_ground() {
                        true => batch.solve::<RELAX, true>(sides, &bodies, &timing, sweep, active),
                        false => {
                            batch.solve::<RELAX, false>(sides, &bodies, &timing, sweep, active)
                        }
                    }
                }
            },
        );
    }

    /// Gives the patches their forces.
    pub fn store(&mut self) {
        let substep = self.timing.substep;
        self.each_batch(
            #[inline(always)]
            |batch, _, patches| {
                prefetch_next_patches::<F>(patches);
                batch.store(&mut patches[..F::WIDTH], substep);
            },
        );
    }

    /// The impulses of the patches that are heard.
    pub fn end(self) -> Vec<Impulses> {
        *self.spare = recycled(self.patches);
        let mut impulses = Vec::with_capacity(self.heard.len());
        F::run(
            #[inline(always)]
            || {
                for &place in &self.heard {
                    impulses.push(
                        self.batches[place as usize / F::WIDTH].impulses(place as usize % F::WIDTH),
                    );
                }
            },
        );
        impulses
    }
}

#[inline(always)]
fn prefetch_next_patches<F: Lanes>(patches: &[Lane]) {
    for patch in patches.iter().skip(F::WIDTH).take(F::WIDTH).flatten() {
        prefetch_all(std::slice::from_ref::<Patch>(patch));
    }
}
