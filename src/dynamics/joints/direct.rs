//! Solves all the blocks of a group at once, by a sparse LDLᵀ.

use std::sync::Arc;

use super::block::{Block, End, inverse, sums};
use super::pattern::{Meeting, Pattern};
use crate::math::{Matrix, Vector};

pub struct Factors {
    pattern: Arc<Pattern>,
    /// By block. Inverted, once it is factored.
    diagonal: Vec<Matrix>,
    /// By entry.
    lower: Vec<Matrix>,
    /// By block: first the speeds to be made, and then the impulses that make them.
    pub values: Vec<Vector>,
}

impl Factors {
    pub fn new(pattern: Arc<Pattern>) -> Self {
        let (blocks, entries) = (pattern.order.len(), pattern.entries.len());
        let (diagonal, lower) = (vec![Matrix::ZERO; blocks], vec![Matrix::ZERO; entries]);
        Self { pattern, diagonal, lower, values: vec![Vector::ZERO; blocks] }
    }

    pub fn set_diagonal(&mut self, block: usize, matrix: &Matrix, give: Vector) {
        self.diagonal[block] = *matrix + Matrix::from_diagonal(give);
    }

    pub fn factor(&mut self, blocks: &[Block], bodies: &[End]) {
        let Self { pattern, diagonal, lower, .. } = self;
        lower.fill(Matrix::ZERO);
        for &Meeting { entry, blocks: [later, earlier], sides } in &pattern.meetings {
            let (later, earlier) = (&blocks[later as usize], &blocks[earlier as usize]);
            let inverse_mass = bodies[later.ends[sides[0]] as usize].inverse_mass;
            let sign = if sides[0] == sides[1] { 1.0 } else { -1.0 };
            let column = |at: usize| {
                let (linear, angular) =
                    (earlier.rows[at].linear * inverse_mass, earlier.rows[at].angular[sides[1]]);
                let couple = |at: usize| {
                    later.rows[at].linear * linear + later.rows[at].angular[sides[0]] * angular
                };
                sums([couple(0), couple(1), couple(2)]) * sign
            };
            lower[entry as usize] += Matrix::from_cols(column(0), column(1), column(2));
        }
        let mut fills = pattern.fills.iter();
        for (block, run) in pattern.runs() {
            diagonal[block] = inverse(&diagonal[block]);
            for at in run.clone() {
                let whole = lower[at];
                lower[at] = whole * diagonal[block];
                for (other, &fill) in (run.start..at).zip(&mut fills) {
                    let product = whole * lower[other].transpose();
                    lower[fill as usize] -= product;
                }
                diagonal[pattern.entries[at] as usize] -= whole * lower[at].transpose();
            }
        }
    }

    pub fn solve(&mut self) {
        let Self { pattern, diagonal, lower, values } = self;
        for (block, run) in pattern.runs() {
            let own = values[block];
            for at in run {
                values[pattern.entries[at] as usize] -= lower[at] * own;
            }
        }
        for (block, run) in pattern.runs().rev() {
            let later =
                run.map(|at| lower[at].mul_transpose_vec3(values[pattern.entries[at] as usize]));
            values[block] = later.fold(diagonal[block] * values[block], |rest, part| rest - part);
        }
    }
}
