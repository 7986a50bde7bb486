//! What the substeps keep of each body, and how batches on several threads reach it.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable, cast_ref};
use wide::f32x4;

use super::spin::{Basis, GREATEST_MOMENT};
use super::twist::{Twist, packed, unpacked};
use super::{GROUND, Mover};
use crate::lanes::{Lanes, MOST_LANES, Quad, Rotations, Vectors};
use crate::math::{Matrix, Vector};

/// On a body's number in a batch: the batch only reads it.
pub const READ_ONLY: u32 = 1 << 31;

/// What rows read in every sweep: one line of cache.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct State {
    pub velocity: Twist,
    /// Since the step began.
    pub moved: Twist,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Inertia {
    /// The velocity at the start of the substep, with all that is not a contact's doing since.
    pub start: Twist,
    /// What gravity and forces add in a substep.
    pub pull: Twist,
    /// The velocity as the step began.
    pub initial: Twist,
    /// The columns of `Basis::inverse`.
    pub basis: [f32x4; 3],
    /// Along each axis of the world.
    pub inverse_mass: f32x4,
    /// Kept up only on jointed bodies.
    pub rotation: Quad,
}

impl Inertia {
    #[inline(always)]
    pub fn row_of(&self, torque: Vector) -> f32x4 {
        self.basis[0] * torque.x + self.basis[1] * torque.y + self.basis[2] * torque.z
    }

    /// A scaled spin or turn, about the world's axes.
    #[inline(always)]
    pub fn unscaled(&self, angular: f32x4) -> Vector {
        let [x, y, z, _] = f32x4::transpose([
            self.basis[0] * angular,
            self.basis[1] * angular,
            self.basis[2] * angular,
            f32x4::ZERO,
        ]);
        unpacked(x + y + z)
    }

    /// Takes the mass, inertia and locks that a dynamic body has now. Returns `Basis::scale`.
    pub fn weigh(&mut self, mover: &Mover, substep: f32) -> Matrix {
        let (axes, (moves, turns)) =
            (Matrix::from_quat(mover.rotation * mover.axes), mover.tuning.free_axes());
        let Basis { inverse, scale } = match mover.tuning.turns_freely() {
            true => Basis::free(&axes, moments(mover)),
            false => Basis::locked(&axes, moments(mover), turns),
        };
        self.basis = [inverse.x_axis, inverse.y_axis, inverse.z_axis].map(packed);
        self.inverse_mass = packed(moves / mover.memory.firm_mass);
        self.set_pull(mover, substep);
        scale
    }

    #[inline]
    pub fn set_pull(&mut self, mover: &Mover, substep: f32) {
        let weight =
            mover.gravity * (mover.mass / mover.memory.firm_mass) * mover.tuning.free_axes().0;
        let weight = if mover.mass.is_finite() { weight } else { Vector::ZERO };
        let linear = packed(weight) + packed(mover.force) * self.inverse_mass;
        self.pull = Twist { linear, angular: self.row_of(mover.torque) } * substep;
    }
}

/// The principal moments that a body has in this step.
#[inline]
pub fn moments(mover: &Mover) -> Vector {
    let firmness = if mover.mass.is_finite() {
        mover.memory.firm_mass.max_element() / mover.mass
    } else {
        1.0
    };
    (mover.inertia * firmness + mover.memory.stiffening.inertia).min(Vector::splat(GREATEST_MOMENT))
}

/// The last sweep in which an impulse on each body changed by much. Later sweeps solve only there.
#[derive(Default)]
pub struct Stamps {
    bodies: Vec<AtomicU32>,
    latest: AtomicU32,
}

impl Stamps {
    pub fn reset(&mut self, count: usize) {
        self.bodies.clear();
        self.bodies.resize_with(count, AtomicU32::default);
        self.latest = AtomicU32::default();
    }

    #[inline]
    pub fn get(&self, body: u32) -> u32 {
        self.bodies[(body & !READ_ONLY) as usize].load(Relaxed)
    }

    #[inline]
    pub fn set(&self, body: u32, sweep: u32) {
        if body & READ_ONLY == 0 {
            self.bodies[body as usize].store(sweep, Relaxed);
            if self.latest() != sweep {
                self.latest.store(sweep, Relaxed);
            }
        }
    }

    #[inline]
    pub fn latest(&self) -> u32 {
        self.latest.load(Relaxed)
    }
}

/// The bodies on one side of a batch. Only a colouring or a group of joints makes one.
#[derive(Clone, Copy, Zeroable)]
pub struct Side(pub(super) [u32; MOST_LANES]);

impl Side {
    pub const GROUND: Self = Self([GROUND | READ_ONLY; MOST_LANES]);

    #[inline(always)]
    pub fn is_ground(&self) -> bool {
        self.0 == Self::GROUND.0
    }
}

#[derive(Clone, Copy, Zeroable)]
pub struct Twists<F> {
    pub linear: Vectors<F>,
    pub angular: Vectors<F>,
}

/// All bodies, as the batches of one colour share them.
///
/// The makers of each `Side` keep this sound. They give only numbers that are in range. Within a
/// colour, and among the groups, a body that one lane writes is in no other batch.
#[derive(Clone, Copy)]
pub struct Bodies<'a> {
    states: *mut State,
    inertias: &'a [Inertia],
    pub stamps: &'a Stamps,
    borrow: PhantomData<&'a mut [State]>,
}

// SAFETY: see above.
unsafe impl Sync for Bodies<'_> {}

impl<'a> Bodies<'a> {
    pub fn new(states: &'a mut [State], inertias: &'a [Inertia], stamps: &'a Stamps) -> Self {
        assert_eq!(states.len(), inertias.len());
        Self { states: states.as_mut_ptr(), inertias, stamps, borrow: PhantomData }
    }

    #[inline(always)]
    fn state<F: Lanes>(&self, side: &Side, quad: usize) -> Vectors<F> {
        Vectors::split(F::gather(
            #[inline(always)]
            |lane| {
                // SAFETY: the number is in range, and no other thread writes this body now.
                let state = unsafe { &*self.states.add((side.0[lane] & !READ_ONLY) as usize) };
                &cast_ref::<State, [Quad; 4]>(state)[quad]
            },
        ))
        .0
    }

    #[inline(always)]
    fn inertia_and_more<F: Lanes>(&self, side: &Side, offset: usize) -> (Vectors<F>, F) {
        Vectors::split(F::gather(
            #[inline(always)]
            |lane| {
                // SAFETY: the number is in range.
                let inertia =
                    unsafe { self.inertias.get_unchecked((side.0[lane] & !READ_ONLY) as usize) };
                &cast_ref::<Inertia, [Quad; 11]>(inertia)[offset / size_of::<Quad>()]
            },
        ))
    }

    #[inline(always)]
    fn inertia<F: Lanes>(&self, side: &Side, offset: usize) -> Vectors<F> {
        self.inertia_and_more(side, offset).0
    }

    #[inline(always)]
    pub fn rotation<F: Lanes>(&self, side: &Side) -> Rotations<F> {
        let (part, w) = self.inertia_and_more(side, std::mem::offset_of!(Inertia, rotation));
        Rotations { part, w }
    }

    #[inline(always)]
    pub fn velocity<F: Lanes>(&self, side: &Side) -> Twists<F> {
        Twists { linear: self.state(side, 0), angular: self.state(side, 1) }
    }

    #[inline(always)]
    pub fn moved<F: Lanes>(&self, side: &Side) -> Twists<F> {
        Twists { linear: self.state(side, 2), angular: self.state(side, 3) }
    }

    #[inline(always)]
    pub fn initial<F: Lanes>(&self, side: &Side) -> Twists<F> {
        let at = std::mem::offset_of!(Inertia, initial);
        Twists { linear: self.inertia(side, at), angular: self.inertia(side, at + 16) }
    }

    #[inline(always)]
    pub fn pull<F: Lanes>(&self, side: &Side) -> Twists<F> {
        let at = std::mem::offset_of!(Inertia, pull);
        Twists { linear: self.inertia(side, at), angular: self.inertia(side, at + 16) }
    }

    #[inline(always)]
    pub fn basis<F: Lanes>(&self, side: &Side) -> [Vectors<F>; 3] {
        let at = std::mem::offset_of!(Inertia, basis);
        [self.inertia(side, at), self.inertia(side, at + 16), self.inertia(side, at + 32)]
    }

    #[inline(always)]
    pub fn inverse_mass<F: Lanes>(&self, side: &Side) -> Vectors<F> {
        self.inertia(side, std::mem::offset_of!(Inertia, inverse_mass))
    }

    #[inline(always)]
    pub fn set_velocity<F: Lanes>(&self, side: &Side, velocity: &Twists<F>) {
        let linear = F::rows(velocity.linear.and(F::zero()));
        let angular = F::rows(velocity.angular.and(F::zero()));
        let mut nowhere = State::default();
        for lane in 0..F::WIDTH {
            let number = side.0[lane];
            let own = self.states.wrapping_add(number as usize);
            let target =
                std::hint::select_unpredictable(number & READ_ONLY == 0, own, &raw mut nowhere);
            // SAFETY: it is a local, or a body in range that no other thread reads or writes now.
            unsafe { target.cast::<[Quad; 2]>().write([linear[lane], angular[lane]]) };
        }
    }
}
