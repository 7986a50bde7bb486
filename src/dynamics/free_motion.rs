//! What bodies do by themselves, a lane each: damping, precession and turning.
//!
//! As in `rows`, all that runs here must be inlined into `Lanes::run`. The lanes past the last body
//! repeat it.

use wide::f32x4;

use super::spin::{GREATEST_MOMENT, IMMOVABLE};
use super::states::{Inertia, State};
use super::twist::{Twist, unpacked};
use super::{Mover, sleep};
use crate::lanes::{Lanes, MOST_LANES, Matrices, Rotations, Vectors};
use crate::math::{Rotation, Vector, set_bits};

/// A body that turns by more than this in a step, in radians, precesses in each substep.
const FAST_TURN: f32 = 0.1;

/// What a body needs in each substep. Most need nothing, and turn once, at the end.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Care {
    pub is_jointed: bool,
    pub precesses: bool,
}

impl Care {
    pub fn turns_in_substeps(self) -> bool {
        self.is_jointed || self.precesses
    }
}

/// The entries of some movers, side by side in each table.
pub struct Entries<'a> {
    pub movers: &'a mut [Mover],
    pub states: &'a mut [State],
    pub inertias: &'a mut [Inertia],
    pub care: &'a mut [Care],
}

/// Their principal axes in the world, and their moments in this step.
struct Principal<F> {
    axes: Matrices<F>,
    moments: Vectors<F>,
}

#[inline(always)]
fn lanes_where<F: Lanes>(holds: impl Fn(usize) -> bool) -> u32 {
    (0..F::WIDTH).fold(0, |bits, lane| bits | u32::from(holds(lane)) << lane)
}

#[inline(always)]
fn packed_rows<F: Lanes>(vectors: Vectors<F>) -> [f32x4; MOST_LANES] {
    bytemuck::cast(F::rows(vectors.and(F::zero())))
}

/// The exponential, to second order.
#[inline(always)]
fn decay<F: Lanes>(amount: F) -> F {
    let one = F::splat(1.0);
    one / (one + amount * (one + F::splat(0.5) * amount))
}

impl<F: Lanes> Principal<F> {
    #[inline(always)]
    fn of<'a>(mover: impl Fn(usize) -> &'a Mover) -> Self {
        let rotation = Rotations::<F>::from_fn(|lane| mover(lane).rotation);
        let axes = rotation.times(&Rotations::from_fn(|lane| mover(lane).axes)).axes();
        let (firm, added) = Vectors::split(F::columns(|lane| {
            mover(lane).memory.firm_mass.extend(mover(lane).memory.stiffening.inertia).to_array()
        }));
        let (inertia, mass) = Vectors::split(F::columns(|lane| {
            mover(lane).inertia.extend(mover(lane).mass).to_array()
        }));
        let is_finite = F::splat(f32::INFINITY).above(mass);
        let mut moments =
            inertia * is_finite.select(firm.x.max(firm.y).max(firm.z) / mass, F::splat(1.0));
        for axis in 0..3 {
            *moments.part(axis) = (*moments.part(axis) + added).min(F::splat(GREATEST_MOMENT));
        }
        Self { axes, moments }
    }

    /// A mask of those whose spin changes by itself.
    #[inline(always)]
    fn wobbles(&self) -> F {
        let Vectors { x, y, z } = self.moments;
        let (least, most) = (x.min(y).min(z), x.max(y).max(z));
        F::splat(GREATEST_MOMENT).above(most) & most.above(least * F::splat(1.000_01))
    }

    /// The change of a spin over `time` with no torque: one Newton step of the midpoint rule, and then
    /// the energy is restored.
    #[inline(always)]
    fn precession(&self, spin: Vectors<F>, time: f32) -> Vectors<F> {
        let own @ Vectors { x, y, z } = self.axes.transposed_times(spin);
        let (Vectors { x: a, y: b, z: c }, half, one) =
            (self.moments, F::splat(0.5 * time), F::splat(1.0));
        let rates = Vectors { x: (c - b) / a, y: (a - c) / b, z: (b - a) / c } * half;
        let rows = [
            Vectors { x: one, y: z * rates.x, z: y * rates.x },
            Vectors { x: z * rates.y, y: one, z: x * rates.y },
            Vectors { x: y * rates.z, y: x * rates.z, z: one },
        ];
        let adjugate = [rows[1].cross(rows[2]), rows[2].cross(rows[0]), rows[0].cross(rows[1])];
        let change = rates.times(Vectors { x: y * z, y: z * x, z: x * y }).combine(&adjugate);
        let next = own - change * (F::splat(2.0) / rows[0].dot(adjugate[0]));
        let next =
            next * (self.moments.dot(own.times(own)) / self.moments.dot(next.times(next))).sqrt();
        let is_felt = (own.dot(own) * F::splat(time * time)).above(F::splat(1e-9));
        self.axes.times(next - own).masked(is_felt & F::splat(f32::INFINITY).above(next.dot(next)))
    }

    /// `Basis::inverse` for bodies with no locks, and a spin in its terms.
    #[inline(always)]
    fn basis(&self, spin: Vectors<F>) -> (Matrices<F>, Vectors<F>) {
        let (Vectors { x, y, z }, [a, b, c]) = (self.moments, self.axes.transposed().0);
        let roots = Vectors { x: x.sqrt(), y: y.sqrt(), z: z.sqrt() };
        let by = roots.inverse();
        (
            Matrices([a.times(by), b.times(by), c.times(by)]),
            self.axes.transposed_times(spin).times(roots),
        )
    }
}

/// Each lane's rotation, turned further about world axes.
#[inline(always)]
fn turned<F: Lanes>(rotation: &Rotations<F>, turn: Vectors<F>) -> [Rotation; MOST_LANES] {
    let (square, zero) = (turn.dot(turn) * F::splat(0.25), F::zero());
    let series = F::splat(0.5) + square * (F::splat(1.0 / 6.0) + square * F::splat(1.0 / 15.0));
    let mut by = Rotations { part: turn * series, w: F::splat(1.0) };
    let large = square.above(F::splat(0.04)).bits();
    if large != 0 {
        let (turns, mut rows) = (turn.by_lane(), F::rows(by.part.and(by.w)));
        for lane in set_bits(large.into()) {
            rows[lane] = Rotation::from_scaled_axis(turns[lane]).to_array();
        }
        by = Rotations::split(F::columns(|lane| rows[lane]));
    }
    let Rotations { part, w } = by.times(rotation);
    let (scale, turns) = (F::splat(1.0) / (part.dot(part) + w * w).sqrt(), square.above(zero));
    // Adding zero clears the sign of a zero, which can depend on the width of the lanes.
    let part = Vectors::select(turns, part * scale + Vectors::zero(), rotation.part);
    F::rows(part.and(turns.select(w * scale + zero, rotation.w))).map(Rotation::from_array)
}

#[inline(always)]
fn basis_of<'a, F: Lanes>(inertia: impl Fn(usize) -> &'a Inertia) -> Matrices<F> {
    let mut basis = [Vectors::zero(); 3];
    for (at, column) in basis.iter_mut().enumerate() {
        *column = Vectors::split(F::columns(|lane| inertia(lane).basis[at].to_array())).0;
    }
    Matrices(basis)
}

impl Entries<'_> {
    /// Fills the tables for a step.
    #[inline(always)]
    pub fn begin<F: Lanes>(self, dt: f32, substep: f32) {
        let Self { movers, states, inertias, care } = self;
        let of = |lane: usize| &movers[lane.min(movers.len() - 1)];
        let is_dynamic = F::mask(lanes_where::<F>(|lane| of(lane).is_dynamic));
        let is_free = F::mask(lanes_where::<F>(|lane| of(lane).tuning.turns_freely()));
        let [linear, angular, mass, _] = F::columns(|lane| {
            let [linear, angular] = of(lane).damping();
            [linear * dt, angular * dt, of(lane).mass, 0.0]
        });
        let velocity = Vectors::from_fn(|lane| of(lane).velocity) * decay(linear & is_dynamic);
        let mut spin = Vectors::from_fn(|lane| of(lane).spin) * decay(angular & is_dynamic);

        let mut principal = Principal::<F>::of(of);
        let wobbles = principal.wobbles() & is_dynamic & is_free;
        let is_fast =
            wobbles & (spin.dot(spin) * F::splat(dt * dt)).above(F::splat(FAST_TURN * FAST_TURN));
        if wobbles.unless(is_fast).bits() != 0 {
            spin += principal.precession(spin, dt).masked(wobbles.unless(is_fast));
        }
        let immovable = Vectors::splat(Vector::splat(IMMOVABLE * IMMOVABLE));
        principal.moments = Vectors::select(is_dynamic, principal.moments, immovable);
        for (axis, own) in principal.axes.0.iter_mut().zip(Vector::AXES) {
            *axis = Vectors::select(is_dynamic, *axis, Vectors::splat(own));
        }
        let (basis, scaled_spin) = principal.basis(spin);

        let firm_mass = Vectors::<F>::from_fn(|lane| of(lane).memory.firm_mass);
        let inverse_mass = firm_mass.inverse().masked(is_dynamic);
        // It keeps the weight of its true mass. Dividing leaves that exact while the two are equal.
        let share = Vectors { x: mass / firm_mass.x, y: mass / firm_mass.y, z: mass / firm_mass.z };
        let weight = Vectors::from_fn(|lane| of(lane).gravity).times(share);
        let weight = weight.masked(is_dynamic & F::splat(f32::INFINITY).above(mass));
        let force = Vectors::from_fn(|lane| of(lane).force).times(inverse_mass);
        let torque = basis.times(Vectors::from_fn(|lane| of(lane).torque)).masked(is_dynamic);
        let time = F::splat(substep);
        let pulls = [packed_rows((weight + force) * time), packed_rows(torque * time)];

        let columns = [packed_rows(basis.0[0]), packed_rows(basis.0[1]), packed_rows(basis.0[2])];
        let (inverse_masses, spins) = (packed_rows(inverse_mass), packed_rows(spin));
        let initial = [packed_rows(velocity + Vectors::zero()), packed_rows(scaled_spin)];
        for (lane, mover) in movers.iter_mut().enumerate().take(F::WIDTH) {
            let initial = Twist { linear: initial[0][lane], angular: initial[1][lane] };
            (mover.velocity, mover.spin) = (unpacked(initial.linear), unpacked(spins[lane]));
            care[lane].precesses = is_fast.bits() >> lane & 1 == 1;
            inertias[lane] = Inertia {
                start: Twist::default(),
                pull: Twist { linear: pulls[0][lane], angular: pulls[1][lane] },
                initial,
                basis: [columns[0][lane], columns[1][lane], columns[2][lane]],
                inverse_mass: inverse_masses[lane],
                rotation: mover.rotation.to_array(),
            };
            if mover.is_dynamic && mover.tuning.locks != 0 {
                let scale = inertias[lane].weigh(mover, substep);
                inertias[lane].initial = Twist::new(mover.velocity, scale * mover.spin);
            }
            states[lane] = State { velocity: inertias[lane].initial, moved: Twist::default() };
        }
    }

    /// Gives the movers what the step has done to them.
    #[inline(always)]
    pub fn finish<F: Lanes>(self, dt: f32) {
        let Self { movers, states, inertias, care } = self;
        let last = movers.len() - 1;
        let basis = basis_of::<F>(|lane| &inertias[lane.min(last)]);
        let spin = F::columns(|lane| states[lane.min(last)].velocity.angular.to_array());
        let turn = F::columns(|lane| states[lane.min(last)].moved.angular.to_array());
        let spins = basis.transposed_times(Vectors::split(spin).0).by_lane();
        let rotation = Rotations::from_fn(|lane| movers[lane.min(last)].rotation);
        let rotations = turned(&rotation, basis.transposed_times(Vectors::split(turn).0));
        for (lane, mover) in movers.iter_mut().enumerate().take(F::WIDTH) {
            if !mover.is_dynamic {
                continue;
            }
            mover.velocity = unpacked(states[lane].velocity.linear + 0.0);
            mover.moved = unpacked(states[lane].moved.linear + 0.0);
            mover.spin = spins[lane];
            if mover.spin.length_squared() > mover.tuning.max_spin * mover.tuning.max_spin {
                mover.spin = mover.spin.clamp_length_max(mover.tuning.max_spin);
            }
            if !care[lane].turns_in_substeps() {
                mover.rotation = rotations[lane];
            }
            sleep::watch(mover, mover.velocity - unpacked(inertias[lane].initial.linear), dt);
        }
    }

    /// One substep's precession, for the movers at some places.
    #[inline(always)]
    pub fn precess<F: Lanes>(&mut self, places: &[u32], substep: f32) {
        let at = |lane: usize| places[lane.min(places.len() - 1)] as usize;
        let principal = Principal::<F>::of(|lane| &self.movers[at(lane)]);
        let basis = basis_of::<F>(|lane| &self.inertias[at(lane)]);
        let spin = F::columns(|lane| self.states[at(lane)].velocity.angular.to_array());
        let change = principal.precession(basis.transposed_times(Vectors::split(spin).0), substep);
        // With no locks, Lᵀ is L⁻¹ times the moments.
        let changes = packed_rows(basis.times(change).times(principal.moments));
        for (&at, change) in places.iter().zip(changes) {
            self.states[at as usize].velocity.angular += change;
            self.inertias[at as usize].start.angular += change;
        }
    }

    /// One substep's turn, likewise.
    #[inline(always)]
    pub fn turn<F: Lanes>(&mut self, places: &[u32], substep: f32) {
        let at = |lane: usize| places[lane.min(places.len() - 1)] as usize;
        let basis = basis_of::<F>(|lane| &self.inertias[at(lane)]);
        let spin = F::columns(|lane| self.states[at(lane)].velocity.angular.to_array());
        let turn = basis.transposed_times(Vectors::split(spin).0) * F::splat(substep);
        let rotation = Rotations::split(F::columns(|lane| self.inertias[at(lane)].rotation));
        for (&at, rotation) in places.iter().zip(turned(&rotation, turn)) {
            self.movers[at as usize].rotation = rotation;
            self.inertias[at as usize].rotation = rotation.to_array();
        }
    }
}
