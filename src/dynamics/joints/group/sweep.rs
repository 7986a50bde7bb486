//! One sweep over a group: its terms one by one, and then its blocks.

use super::Group;
use crate::dynamics::rows::{Pass, Sweep, UNSETTLED};
use crate::dynamics::states::{Bodies, Stamps};
use crate::lanes::{Lanes, Vectors};
use crate::math::set_bits;

/// The most times that a sweep lets slack ropes take hold.
const MOST_ROPE_ROUNDS: usize = 6;

impl<F: Lanes> Group<'_, '_, F> {
    /// A bit for each lane with a body that was stamped in the last sweep or this one, and in this one.
    #[inline(always)]
    fn stamped(&self, stamps: &Stamps, number: u32) -> [u32; 2] {
        let mut found = [0; 2];
        for lane in (0..self.sets.len()).filter(|_| stamps.latest() + 1 >= number) {
            let last = self.links.iter().fold(0, |last, it| last.max(stamps.get(it.side.0[lane])));
            found[0] |= u32::from(last + 1 >= number) << lane;
            found[1] |= u32::from(last == number) << lane;
        }
        found
    }

    #[inline(always)]
    pub(super) fn sweep_stamped(&mut self, bodies: &Bodies, sweep: Sweep) {
        let [lately, mut unsettled] = self.stamped(bodies.stamps, sweep.number);
        if !sweep.is_full && lately == 0 {
            return;
        }
        let active = F::mask(if sweep.is_full { u32::MAX } else { lately });
        self.load(bodies);
        for term in &mut self.terms {
            let change =
                term.solve(&mut self.ends, active, (sweep.pass, &self.softness, self.substep));
            unsettled |= change.above(F::splat(UNSETTLED)).bits();
        }
        if self.factors.is_some() {
            self.solve_at_once(active, sweep.pass);
        } else {
            self.solve_one_by_one(active, sweep.pass);
        }
        self.store(bodies);
        // An impulse on one body reaches all that are joined to it.
        for lane in set_bits(unsettled.into()) {
            self.links.iter().for_each(|link| bodies.stamps.set(link.side.0[lane], sweep.number));
        }
    }

    #[inline(always)]
    fn solve_one_by_one(&mut self, active: F, pass: Pass) {
        let scale = F::splat(if pass == Pass::Push { self.scale } else { 1.0 });
        for block in &mut self.blocks {
            let excess = block.excess(&self.ends, pass, &self.softness, self.substep);
            let mut next = (block.impulse - block.inverse.times(excess)) * scale;
            if block.is_rope {
                next.x = next.x.min(F::zero());
            }
            block.add_impulse(&mut self.ends, (next - block.impulse).masked(active));
        }
    }

    #[inline(always)]
    fn solve_at_once(&mut self, mut active: F, pass: Pass) {
        let Self { factors: Some(factors), blocks, ends, softness, substep, .. } = self else {
            return;
        };
        for round in 1.. {
            for (value, block) in factors.values.iter_mut().zip(&*blocks) {
                *value = Vectors::zero() - block.excess(ends, pass, softness, *substep);
                if pass == Pass::Push {
                    *value -= block.impulse.times(block.give);
                }
            }
            factors.solve();
            for (block, change) in blocks.iter_mut().zip(&factors.values) {
                block.add_impulse(ends, change.masked(active.unless(block.is_slack)));
            }
            // A rope that pushes lets go, and one that is about to be overstretched takes hold.
            let mut has_changed = F::zero();
            for block in blocks.iter_mut().filter(|block| block.is_rope) {
                let lets_go = (active & block.impulse.x.above(F::zero())).unless(block.is_slack);
                let mut takes_hold = F::zero();
                if round < MOST_ROPE_ROUNDS {
                    let excess = block.excess(ends, pass, softness, *substep).x;
                    takes_hold = active & block.is_slack & excess.above(F::splat(1e-4));
                }
                block.add_impulse(ends, (Vectors::zero() - block.impulse).masked(lets_go));
                block.is_slack = (block.is_slack | lets_go).unless(takes_hold);
                has_changed = has_changed | lets_go | takes_hold;
            }
            if has_changed.bits() == 0 {
                return;
            }
            for (diagonal, block) in factors.diagonal.iter_mut().zip(&*blocks) {
                let both = ends[block.ends[0]].inverse_mass + ends[block.ends[1]].inverse_mass;
                *diagonal = block.softened(&block.matrix(both));
            }
            factors.factor(blocks, ends);
            active = has_changed;
        }
    }
}
