//! A group's rows, from where its bodies are as a substep begins.

use bytemuck::Zeroable;

use super::Group;
use super::member::Member;
use crate::dynamics::joints::block::{Block, End};
use crate::dynamics::joints::measure::Stance;
use crate::dynamics::joints::plan::{FIRST_DRIVE_AXIS, Law, is_turn};
use crate::dynamics::joints::posture::Posture;
use crate::dynamics::joints::term::TermRow;
use crate::dynamics::states::Bodies;
use crate::lanes::{Lanes, Matrices, Vectors, wrapped};
use crate::types::*;

impl<F: Lanes> Group<'_, '_, F> {
    #[inline(always)]
    pub(super) fn load_postures(&mut self, bodies: &Bodies) {
        self.load(bodies);
        for (end, link) in self.ends.iter_mut().zip(&mut self.links) {
            let side = &link.side;
            end.inverse_mass = bodies.inverse_mass(side);
            link.basis = Matrices(bodies.basis(side));
            (link.rotation, link.moved) = (bodies.rotation(side), bodies.moved(side).linear);
        }
    }

    #[inline(always)]
    pub(super) fn build_member(&mut self, at: usize) {
        let (member, plan) = (&mut self.members[at], self.sets[0][at].plan);
        let (a, b) = (&self.links[member.ends[0]], &self.links[member.ends[1]]);
        let arms = [a.rotation.turn(member.anchors[0]), b.rotation.turn(member.anchors[1])];
        let offset = (member.apart + arms[1] - arms[0]) + (b.moved - a.moved);
        let first = a.rotation.times(&member.rotations[0]);
        let axes = first.axes();
        let stance = Stance {
            offset: axes.transposed_times(offset),
            turn: first.inverse().times(&b.rotation.times(&member.rotations[1])),
        };
        let posture = Posture { bases: [&a.basis, &b.basis], arms, offset, axes, stance };
        let both = self.ends[member.ends[0]].inverse_mass + self.ends[member.ends[1]].inverse_mass;

        let blocks = &mut self.blocks[member.blocks.clone()];
        let has_more = blocks.len() > 1 || !member.terms.is_empty();
        for (at, kind) in plan.blocks().enumerate() {
            let (earlier, rest) = blocks.split_at_mut(at);
            let block = &mut rest[0];
            posture.fill(block, kind, plan, member.rod.unwrap_or(F::zero()));
            for other in earlier {
                for (axis, row) in block.rows.iter_mut().enumerate() {
                    *block.error.part(axis) = *block.error.part(axis) - other.clear_from(row, both);
                }
            }
            let matrix = block.matrix(both);
            if has_more || self.factors.is_none() {
                block.inverse = matrix.inverse();
            }
            if let Some(factors) = &mut self.factors {
                let exact = block.exact_give;
                block.give = matrix.diagonal() * F::splat(self.least_give)
                    + Vectors { x: exact, y: exact, z: exact };
                factors.diagonal[member.blocks.start + at] = block.softened(&matrix);
            }
            block.combined(block.impulse).apply(&mut self.ends, member.ends);
        }
        let terms = &mut self.terms[member.terms.clone()];
        aim_terms(member, &posture, terms);
        for term in terms {
            start_term(term, blocks, &mut self.ends, both, self.substep);
        }
    }
}

/// Gives each term its value and its row.
#[inline(always)]
fn aim_terms<F: Lanes>(member: &mut Member<F>, posture: &Posture<F>, terms: &mut [TermRow<F>]) {
    let (mut drive_error, drive_axes) = match &member.drive_target {
        Some(target) => posture.drive(target),
        None => (Vectors::zero(), Matrices::zeroed()),
    };
    for term in terms {
        let (mut value, direction) = match term.axis.checked_sub(FIRST_DRIVE_AXIS) {
            Some(at) => (*drive_error.part(at as usize), drive_axes.0[at as usize]),
            None => {
                let (value, local) = posture.stance.measure(term.axis);
                (value, posture.axes.times(local))
            }
        };
        if is_turn(term.axis) {
            let counted = member.turns.part((term.axis - JOINT_AXIS_TURN_X) as usize);
            if matches!(term.law, Law::Limit { .. } | Law::Motor { wraps: false, .. }) {
                value = *counted + wrapped(value - *counted);
            }
            *counted = value;
        }
        let is_linear =
            matches!(term.axis, ..JOINT_AXIS_TURN_X | JOINT_AXIS_DISTANCE | JOINT_AXIS_RADIUS);
        term.row = if is_linear { posture.along(direction) } else { posture.about(direction) };
        term.values = [value; 2];
    }
}

/// Clears a term of its own joint's blocks, and applies the impulse that it starts with.
#[inline(always)]
fn start_term<F: Lanes>(
    term: &mut TermRow<F>,
    blocks: &[Block<F>],
    ends: &mut [End<F>],
    both: Vectors<F>,
    substep: f32,
) {
    let is_far = term.is_far(ends, substep);
    if is_far.bits().count_ones() as usize == F::WIDTH {
        (term.response, term.impulse) = (F::zero(), F::zero());
        return;
    }
    let whole = term.row.coupling(&term.row, both);
    for block in blocks.iter().filter(|block| !block.is_rope) {
        block.clear_from(&mut term.row, both);
    }
    // What the locks hold anyway has nothing left but rounding.
    let response = term.row.coupling(&term.row, both);
    let acts = response.above(whole * F::splat(1e-9) + F::splat(1e-24)).unless(is_far);
    (term.response, term.impulse) = (response & acts, term.impulse & acts);
    term.row.times(term.impulse).apply(ends, term.ends);
}
