//! The two bodies of each lane, as rows read and push them.

use bytemuck::Zeroable;

use crate::dynamics::states::{Bodies, Side, Twists};
use crate::lanes::{Lanes, Vectors};

/// The angular parts of a row, for its two bodies.
#[derive(Clone, Copy, Zeroable)]
pub struct Arms<F> {
    pub a: Vectors<F>,
    pub b: Vectors<F>,
}

/// A batch's bodies. Its rows are compiled twice, and leave the first out where `is_grounded` is set.
#[derive(Clone, Copy)]
pub struct Ends<'a, F> {
    pub sides: &'a [Side; 2],
    /// Whether the first is the ground in every lane.
    pub is_grounded: bool,
    pub moves_first: F,
}

/// The velocities or the motions of both.
#[derive(Clone, Copy)]
pub struct Both<F> {
    pub first: Option<Twists<F>>,
    pub second: Twists<F>,
    moves_first: F,
}

impl<F: Lanes> Ends<'_, F> {
    #[inline(always)]
    pub fn both(&self, read: impl Fn(&Side) -> Twists<F>) -> Both<F> {
        let first = if self.is_grounded { None } else { Some(read(&self.sides[0])) };
        Both { first, second: read(&self.sides[1]), moves_first: self.moves_first }
    }

    #[inline(always)]
    pub fn velocities(&self, bodies: &Bodies) -> Both<F> {
        self.both(
            #[inline(always)]
            |side| bodies.velocity(side),
        )
    }

    /// As the step began.
    #[inline(always)]
    pub fn initial(&self, bodies: &Bodies) -> Both<F> {
        self.both(
            #[inline(always)]
            |side| bodies.initial(side),
        )
    }

    /// The speed along one row from a unit impulse along another, through the bodies' spins.
    #[inline(always)]
    pub fn coupling(&self, own: &Arms<F>, other: &Arms<F>) -> F {
        let second = own.b.dot(other.b);
        if self.is_grounded { second } else { (own.a.dot(other.a) & self.moves_first) + second }
    }
}

impl<F: Lanes> Both<F> {
    /// Of the second's centre, as the first sees it.
    #[inline(always)]
    pub fn linear(&self) -> Vectors<F> {
        match &self.first {
            Some(first) => self.second.linear - first.linear,
            None => self.second.linear,
        }
    }

    /// How fast their spins part them along a row.
    #[inline(always)]
    pub fn speed(&self, arms: &Arms<F>) -> F {
        match &self.first {
            Some(first) => arms.b.dot(self.second.angular) - arms.a.dot(first.angular),
            None => arms.b.dot(self.second.angular),
        }
    }

    /// Gives the angular part of an impulse.
    #[inline(always)]
    pub fn turn(&mut self, arms: &Arms<F>, impulse: F) {
        if let Some(first) = &mut self.first {
            first.angular -= arms.a * (impulse & self.moves_first);
        }
        self.second.angular += arms.b * impulse;
    }
}
