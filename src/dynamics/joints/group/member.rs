//! One joint of each lane: what it brings into a step, and what it takes out.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::dynamics::joints::Joint;
use crate::dynamics::joints::block::{Block, End, Row};
use crate::dynamics::joints::term::TermRow;
use crate::lanes::{Lanes, MOST_LANES, Rotations, Vectors};

/// Keeps the mass that a rod needs finite, in metres.
const SHORTEST_ROD: f32 = 0.01;
/// Floats cannot solve for a link that is pulled harder than this for each kilogram, in newtons.
const MOST_PULL: f32 = 1e5;

pub struct Member<F> {
    pub ends: [usize; 2],
    pub blocks: Range<usize>,
    pub terms: Range<usize>,
    /// Its frames, from each body's centre and in its axes.
    pub anchors: [Vectors<F>; 2],
    pub rotations: [Rotations<F>; 2],
    pub apart: Vectors<F>,
    pub rod: Option<F>,
    pub drive_target: Option<Rotations<F>>,
    pub turns: Vectors<F>,
    tension: F,
    /// Summed over the step.
    impulse: Vectors<F>,
    moment: Vectors<F>,
    work: F,
}

impl<F: Lanes> Member<F> {
    /// Adds its rows to the group's. `gives` is by kind of block.
    #[inline(always)]
    pub fn new(
        joints: [&Joint; MOST_LANES],
        ends: [usize; 2],
        (blocks, terms): (&mut Vec<Block<F>>, &mut Vec<TermRow<F>>),
        gives: [F; 4],
        substep: f32,
    ) -> Self {
        let (plan, first_block, first_term) = (joints[0].plan, blocks.len(), terms.len());
        for kind in plan.blocks() {
            blocks.push(Block::zeroed());
            let block = blocks.last_mut().expect("one was just added");
            block.impulse = Vectors::from_fn(|lane| joints[lane].memory.blocks[kind] * substep);
            (block.ends, block.exact_give) = (ends, gives[kind]);
            if kind == 2 && plan.is_rope {
                block.is_rope = true;
                block.is_slack = F::mask(!block.impulse.x.abs().above(F::zero()).bits());
            }
        }
        for at in 0..plan.terms.len() {
            let force = |lane: usize| joints[lane].memory.terms.get(at).copied().unwrap_or(0.0);
            let impulse = F::from_fn(|lane| force(lane) * substep);
            terms.push(TermRow::new(ends, |lane| &joints[lane].plan.terms[at], impulse));
        }
        let mut member = Self {
            ends,
            blocks: first_block..blocks.len(),
            terms: first_term..terms.len(),
            anchors: Zeroable::zeroed(),
            rotations: Zeroable::zeroed(),
            apart: Vectors::from_fn(|lane| joints[lane].apart),
            rod: None,
            drive_target: None,
            turns: Vectors::from_fn(|lane| {
                joints[lane].memory.turns.unwrap_or_else(|| joints[lane].plan.middle_turns())
            }),
            tension: F::from_fn(|lane| joints[lane].memory.tension),
            impulse: Vectors::zero(),
            moment: Vectors::zero(),
            work: F::zero(),
        };
        for side in 0..2 {
            member.anchors[side] = Vectors::from_fn(|lane| joints[lane].frames[side].translation);
            member.rotations[side] = Rotations::from_fn(|lane| joints[lane].frames[side].rotation);
        }
        if plan.rod.is_some() {
            member.rod = Some(F::from_fn(|lane| joints[lane].plan.rod.unwrap_or(0.0)));
        }
        if plan.has_drive() {
            member.drive_target = Some(Rotations::from_fn(|lane| joints[lane].plan.drive_target));
        }
        member
    }

    /// The inertia, as x, and the mass, as y, that its pull calls for in one of its bodies.
    #[inline(always)]
    pub fn stiffening(&self, side: usize, substep: f32) -> Vectors<F> {
        let pull = self.tension * F::splat(substep * substep);
        let mut mass = self.tension * F::splat(1.0 / MOST_PULL);
        if let Some(length) = self.rod {
            mass = mass + pull / length.max(F::splat(SHORTEST_ROD));
        }
        Vectors { x: pull * self.anchors[side].length(), y: mass, z: F::zero() }
    }

    #[inline(always)]
    pub fn tally(
        &mut self,
        blocks: &[Block<F>],
        terms: &[TermRow<F>],
        ends: &[End<F>],
        substep: f32,
    ) {
        let mut all = Row::<F>::zeroed();
        for block in &blocks[self.blocks.clone()] {
            all = all.plus(&block.combined(block.impulse));
        }
        for term in &terms[self.terms.clone()] {
            all = all.plus(&term.row.times(term.impulse));
            self.work = self.work + term.work(ends);
        }
        self.impulse += all.linear;
        self.moment += all.torque;
        self.tension = all.linear.length() * F::splat(1.0 / substep);
    }

    /// It is joint `at` of each set.
    #[inline(always)]
    pub fn finish(
        &self,
        sets: &mut [Vec<&mut Joint>],
        at: usize,
        (blocks, terms): (&[Block<F>], &[TermRow<F>]),
        ends: &[End<F>],
        [substep, dt]: [f32; 2],
    ) {
        let (rate, zero, mut is_driving) = (F::splat(1.0 / substep), F::zero(), 0);
        for (kind, block) in sets[0][at].plan.blocks().zip(&blocks[self.blocks.clone()]) {
            for (set, force) in sets.iter_mut().zip((block.impulse * rate).by_lane()) {
                set[at].memory.blocks[kind] = force;
            }
        }
        sets.iter_mut().for_each(|set| set[at].memory.terms.clear());
        for term in &terms[self.terms.clone()] {
            is_driving |= term.is_making_headway(ends, substep).bits();
            for (set, row) in sets.iter_mut().zip(F::rows([term.impulse * rate + zero; 4])) {
                set[at].memory.terms.push(row[0]);
            }
        }
        let forces = (self.impulse * F::splat(1.0 / dt)).by_lane();
        let torques = (self.moment * F::splat(1.0 / dt)).by_lane();
        let turns = self.turns.by_lane();
        let sums = Vectors { x: self.tension, y: self.work, z: zero }.by_lane();
        for (lane, set) in sets.iter_mut().enumerate() {
            let joint = &mut *set[at];
            (joint.memory.force, joint.memory.torque) = (forces[lane], torques[lane]);
            (joint.memory.tension, joint.work) = (sums[lane].x, sums[lane].y);
            joint.is_driving = is_driving >> lane & 1 == 1;
            if !self.terms.is_empty() {
                joint.memory.turns = Some(turns[lane]);
            }
        }
    }
}
