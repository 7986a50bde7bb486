//! From patches to rows, and back.

use std::mem::offset_of;

use bytemuck::{Zeroable, cast_mut, cast_ref};

use super::ends::{Arms, Both, Ends};
use super::{Batch, Lane, PointRow, Totals, tangents};
use crate::contact::{Impulses, Patch, RAISED};
use crate::dynamics::states::{Bodies, READ_ONLY, Side};
use crate::lanes::{Lanes, MOST_LANES, Quad, Vectors};
use crate::math::Vector;

const QUADS: usize = size_of::<Patch>() / size_of::<Quad>();
/// Below this speed, in m/s, static friction holds.
const SLIDING: f32 = 0.02;
/// A patch with a point that closes or parts faster than this, in m/s, is struck.
const STRUCK: f32 = 0.5;

/// Fills the lanes that have no patch.
static NO_PATCH: [Quad; QUADS] = [[0.0; 4]; QUADS];

struct Reader<'a>([&'a [Quad; QUADS]; MOST_LANES]);

impl<'a> Reader<'a> {
    #[inline(always)]
    fn new(patches: &'a [Lane]) -> Self {
        let mut rows = [&NO_PATCH; MOST_LANES];
        for (row, patch) in rows.iter_mut().zip(patches) {
            if let Some(patch) = patch {
                *row = cast_ref::<Patch, _>(patch);
            }
        }
        Self(rows)
    }

    #[inline(always)]
    fn four<F: Lanes>(&self, offset: usize) -> [F; 4] {
        F::gather(
            #[inline(always)]
            |lane| &self.0[lane][offset / size_of::<Quad>()],
        )
    }

    #[inline(always)]
    fn vector<F: Lanes>(&self, offset: usize) -> (Vectors<F>, F) {
        Vectors::split(self.four(offset))
    }
}

/// Both bodies' `Basis::inverse`.
struct Bases<F>(Option<[Vectors<F>; 3]>, [Vectors<F>; 3]);

impl<F: Lanes> Bases<F> {
    #[inline(always)]
    fn arms(&self, first: Vectors<F>, second: Vectors<F>) -> Arms<F> {
        let a = match &self.0 {
            Some(basis) => first.combine(basis),
            None => Vectors::zero(),
        };
        Arms { a, b: second.combine(&self.1) }
    }
}

impl<F: Lanes> Batch<F> {
    /// If the bodies have moved, the step is under way and the batch holds its impulses so far.
    #[inline(always)]
    pub(super) fn build<const GROUNDED: bool>(
        &mut self,
        patches: &[Lane],
        sides: &[Side; 2],
        bodies: &Bodies,
        substep: f32,
        has_moved: bool,
    ) {
        let (read, h, zero) = (Reader::new(patches), F::splat(substep), F::zero());
        let [first, second] = sides;
        let (mut movable, mut filled) = (0, 0);
        for (lane, patch) in patches.iter().enumerate() {
            movable |= u32::from(first.0[lane] & READ_ONLY == 0) << lane;
            filled |= u32::from(patch.is_some()) << lane;
        }
        self.moves_first = F::mask(movable);
        let ends = self.ends(sides, GROUNDED);
        self.inverse_masses = [Vectors::zero(), bodies.inverse_mass(second)];
        if !GROUNDED {
            self.inverse_masses[0] =
                bodies.inverse_mass(first) * (F::splat(1.0) & ends.moves_first);
        }
        let bases =
            Bases(if GROUNDED { None } else { Some(bodies.basis(first)) }, bodies.basis(second));
        let (initial, mut velocities) = (ends.initial(bodies), ends.velocities(bodies));

        let (normal, friction) = read.vector::<F>(offset_of!(Patch, normal));
        let (offset, static_friction) = read.vector::<F>(offset_of!(Patch, offset));
        let (tilt, lift) = read.vector::<F>(offset_of!(Patch, tilt));
        let forces = read.four::<F>(offset_of!(Patch, forces));
        let both = self.inverse_masses[0] + self.inverse_masses[1];
        (self.normal, self.along_normal) = (normal, normal.times(both).dot(normal));
        let (parting, across) = (initial.linear().dot(normal), offset.cross(normal));

        let (mut arms, mut least) = ([Vectors::zero(); 4], F::splat(f32::MAX));
        let (mut load, mut fastest) = (zero, zero);
        for at in 0..self.count() {
            let (arm, gap) = read.vector::<F>(offset_of!(Patch, points) + at * size_of::<Quad>());
            let (moment, gap) = (arm.cross(normal), gap + tilt.dot(arm) + lift);
            let (rows, impulse) = (bases.arms(moment + across, moment), forces[at] * h);
            let mass = (self.along_normal + ends.coupling(&rows, &rows)).inverse();
            self.points[at] = PointRow { arms: rows, mass, gap, impulse, first_gap: gap };
            velocities.turn(&rows, impulse);
            fastest = fastest.max((parting + initial.speed(&rows)).abs());
            (arms[at], least, load) = (arm, least.min(gap), load + impulse);
        }
        let (middle, shares) = self.find_middle(&arms, least);
        if has_moved {
            self.update_gaps(&ends, bodies);
        }

        let is_struck = fastest.above(F::splat(STRUCK));
        self.is_struck = self.count > 1 && is_struck.bits() != 0;
        if self.is_struck {
            let (rare, moment) = (&mut *self.rare, middle.cross(normal));
            (rare.middle, rare.shares, rare.is_struck) =
                (bases.arms(moment + across, moment), shares, is_struck);
            rare.middle_mass =
                (self.along_normal + ends.coupling(&rare.middle, &rare.middle)).inverse();
        }

        let tangents = tangents(normal);
        let slip = self.build_friction(&ends, &bases, [middle + offset, middle], &initial);
        let rows = &mut self.friction;
        rows.coefficient =
            slip.above(F::splat(SLIDING * SLIDING)).select(friction, static_friction);
        let (force, twist) = read.vector::<F>(offset_of!(Patch, friction_force));
        let mut impulse = normal * load;
        for (at, &tangent) in tangents.iter().enumerate() {
            rows.impulses[at] = force.dot(tangent) * h;
            velocities.turn(&rows.arms[at], rows.impulses[at]);
            impulse += tangent * rows.impulses[at];
        }
        rows.twist = zero;
        if self.count > 1 {
            rows.twist_arms = bases.arms(normal, normal);
            rows.twist_mass = ends.coupling(&rows.twist_arms, &rows.twist_arms).inverse();
            rows.twist = twist * h;
            velocities.turn(&rows.twist_arms, rows.twist);
        }

        let [restitution, rolling_arm, cap, _] = read.four::<F>(offset_of!(Patch, restitution));
        self.is_bouncy = restitution.above(zero).bits() != 0;
        self.is_capped = F::splat(f32::MAX).above(cap).bits() & filled != 0;
        self.is_rolling = rolling_arm.above(zero).bits() != 0;
        if self.is_bouncy || self.is_capped {
            (self.rare.restitution, self.rare.cap) = (restitution, cap);
        }
        if self.is_rolling {
            self.build_rolling(&ends, &bases, rolling_arm);
        }
        if !(self.is_struck || self.is_bouncy || self.is_capped || self.is_rolling) {
            self.rare.0 = None;
        }
        if !(self.is_heard || self.is_bouncy || self.is_capped) {
            self.totals.0 = None;
        } else if !has_moved {
            // Each substep adds the impulses that it finds, and the first finds those of the last step.
            *self.totals = Totals::zeroed();
            for at in 0..self.count() {
                self.totals.points[at] = zero - self.points[at].impulse;
            }
            self.totals.friction =
                [zero - self.friction.impulses[0], zero - self.friction.impulses[1]];
        }
        self.finish(bodies, sides, impulse, velocities);
    }

    /// Friction acts at the middle of the points that touch. A plain mean would topple a top.
    #[inline(always)]
    fn find_middle(&mut self, arms: &[Vectors<F>; 4], least_gap: F) -> (Vectors<F>, [F; 4]) {
        let (one, mut shares, mut sum) = (F::splat(1.0), [F::zero(); 4], F::zero());
        if self.count == 1 {
            return (arms[0], shares);
        }
        for (share, point) in shares.iter_mut().zip(self.points()) {
            let height = (point.gap - least_gap) * F::splat(1.0 / RAISED);
            *share = one / (one + (height * height) * (height * height));
            sum = sum + *share;
        }
        let (mut middle, whole) = (Vectors::zero(), one / sum);
        for at in 0..self.count() {
            shares[at] = shares[at] * whole;
            middle += arms[at] * shares[at];
        }
        self.friction.lever = F::zero();
        for (&share, &arm) in shares.iter().zip(arms).take(self.count()) {
            self.friction.lever =
                self.friction.lever + (arm - middle).dot(arm - middle).sqrt() * share;
        }
        (middle, shares)
    }

    /// Returns the square of the speed at which the two slide.
    #[inline(always)]
    fn build_friction(
        &mut self,
        ends: &Ends<F>,
        bases: &Bases<F>,
        [first, second]: [Vectors<F>; 2],
        initial: &Both<F>,
    ) -> F {
        let relative = self.conveyed(initial.linear());
        let (rows, mut slip) = (&mut self.friction, F::zero());
        let tangents = tangents(self.normal);
        for (arms, &tangent) in rows.arms.iter_mut().zip(&tangents) {
            *arms = bases.arms(first.cross(tangent), second.cross(tangent));
            let speed = relative.dot(tangent) + initial.speed(arms);
            slip = slip + speed * speed;
        }
        let ([u, v], [s, t]) = (tangents, &rows.arms);
        let both = self.inverse_masses[0] + self.inverse_masses[1];
        let uu = u.times(both).dot(u) + ends.coupling(s, s);
        let uv = u.times(both).dot(v) + ends.coupling(s, t);
        let vv = v.times(both).dot(v) + ends.coupling(t, t);
        let mass = (uu.max(vv) + uv.abs()).inverse();
        // Locks can leave one direction with no give at all.
        let (uu, uv, vv) = (uu * mass + F::splat(1e-5), uv * mass, vv * mass + F::splat(1e-5));
        let scale = mass / (uu * vv - uv * uv);
        (rows.masses, rows.least_mass) = ([vv * scale, F::zero() - uv * scale, uu * scale], mass);
        slip
    }

    #[inline(always)]
    fn build_rolling(&mut self, ends: &Ends<F>, bases: &Bases<F>, arm: F) {
        let (rare, [u, v]) = (&mut *self.rare, tangents(self.normal));
        (rare.rolling_arms, rare.rolling) = ([bases.arms(u, u), bases.arms(v, v)], [F::zero(); 2]);
        let [s, t] = &rare.rolling_arms;
        let most = ends.coupling(s, s).max(ends.coupling(t, t));
        rare.rolling_mass = (most + ends.coupling(s, t).abs()).inverse();
        rare.rolling_limit = arm;
    }

    #[inline(always)]
    pub(super) fn impulses(&self, lane: usize) -> Impulses {
        let (mut points, [s, t]) = (self.totals.points, self.totals.friction);
        for (total, point) in points.iter_mut().zip(self.points()) {
            *total = *total + point.impulse + F::zero();
        }
        let ([u, v], last) = (tangents(self.normal), self.friction.impulses);
        let friction = u * (s + last[0]) + v * (t + last[1]) + Vectors::zero();
        Impulses {
            points: F::rows(points)[lane],
            friction: Vector::from_slice(&F::rows(friction.and(s))[lane]),
        }
    }

    #[inline(always)]
    pub(super) fn store(&self, patches: &mut [Lane], substep: f32) {
        let (rate, rows) = (F::splat(1.0 / substep), &self.friction);
        let mut forces = [F::zero(); 4];
        for (force, point) in forces.iter_mut().zip(self.points()) {
            *force = point.impulse * rate;
        }
        let [u, v] = tangents(self.normal);
        let friction = (u * rows.impulses[0] + v * rows.impulses[1]) * rate;
        write(patches, offset_of!(Patch, forces), forces);
        write(patches, offset_of!(Patch, friction_force), friction.and(rows.twist * rate));
    }
}

/// Adding zero clears the sign of a zero, which can depend on what else is in the batch.
#[inline(always)]
fn write<F: Lanes>(patches: &mut [Lane], offset: usize, [a, b, c, d]: [F; 4]) {
    let zero = F::zero();
    let rows = F::rows([a + zero, b + zero, c + zero, d + zero]);
    for lane in 0..F::WIDTH {
        if let Some(patch) = &mut patches[lane] {
            cast_mut::<Patch, [Quad; QUADS]>(patch)[offset / size_of::<Quad>()] = rows[lane];
        }
    }
}
