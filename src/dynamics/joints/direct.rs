//! Solves all the blocks of a group at once, by a sparse LDLᵀ.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::block::{Block, End};
use super::pattern::{Meeting, Pattern};
use crate::lanes::{Lanes, Matrices, Vectors};

pub struct Factors<F> {
    pattern: Arc<Pattern>,
    /// By block. Inverted, once it is factored.
    pub diagonal: Vec<Matrices<F>>,
    /// By entry.
    lower: Vec<Matrices<F>>,
    /// By block: first the speeds to be made, and then the impulses that make them.
    pub values: Vec<Vectors<F>>,
}

impl<F: Lanes> Factors<F> {
    pub fn new(pattern: Arc<Pattern>) -> Self {
        let (blocks, entries) = (pattern.order.len(), pattern.entries.len());
        let (diagonal, lower) =
            (vec![Matrices::zeroed(); blocks], vec![Matrices::zeroed(); entries]);
        Self { pattern, diagonal, lower, values: vec![Vectors::zero(); blocks] }
    }

    pub fn factor(&mut self, blocks: &[Block<F>], bodies: &[End<F>]) {
        F::run(
            #[inline(always)]
            || {
                self.couple(blocks, bodies);
                self.eliminate();
            },
        );
    }

    #[inline(always)]
    fn couple(&mut self, blocks: &[Block<F>], bodies: &[End<F>]) {
        self.lower.fill(Matrices::zeroed());
        for &Meeting { entry, blocks: [later, earlier], sides } in &self.pattern.meetings {
            let (later, earlier) = (&blocks[later as usize], &blocks[earlier as usize]);
            let inverse_mass = bodies[later.ends[sides[0]]].inverse_mass;
            let sign = F::splat(if sides[0] == sides[1] { 1.0 } else { -1.0 });
            for (column, row) in self.lower[entry as usize].0.iter_mut().zip(&earlier.rows) {
                let (linear, angular) = (row.linear.times(inverse_mass), row.angular[sides[1]]);
                for (at, own) in later.rows.iter().enumerate() {
                    let coupling = own.linear.dot(linear) + own.angular[sides[0]].dot(angular);
                    *column.part(at) = *column.part(at) + coupling * sign;
                }
            }
        }
    }

    #[inline(always)]
    fn eliminate(&mut self) {
        let Self { pattern, diagonal, lower, .. } = self;
        let mut fills = pattern.fills.iter();
        for (block, run) in pattern.runs() {
            diagonal[block] = diagonal[block].inverse();
            for at in run.clone() {
                let whole = lower[at];
                lower[at] = whole.product(&diagonal[block]);
                for (other, &fill) in (run.start..at).zip(&mut fills) {
                    let product = whole.product(&lower[other].transposed());
                    lower[fill as usize].subtract(&product);
                }
                diagonal[pattern.entries[at] as usize]
                    .subtract(&whole.product(&lower[at].transposed()));
            }
        }
    }

    #[inline(always)]
    pub fn solve(&mut self) {
        let Self { pattern, diagonal, lower, values } = self;
        for (block, run) in pattern.runs() {
            let own = values[block];
            for at in run {
                values[pattern.entries[at] as usize] -= lower[at].times(own);
            }
        }
        for (block, run) in pattern.runs().rev() {
            let mut own = diagonal[block].times(values[block]);
            for at in run {
                own -= lower[at].transposed_times(values[pattern.entries[at] as usize]);
            }
            values[block] = own;
        }
    }
}
