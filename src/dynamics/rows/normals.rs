//! One sweep over a batch: the rows that keep bodies apart.

use super::ends::{Both, Ends};
use super::{Batch, Sweep, Timing, UNSETTLED};
use crate::dynamics::states::{Bodies, Side};
use crate::lanes::Lanes;

/// The fastest that an overlap is pushed out, in m/s.
const MOST_PUSH: f32 = 3.0;

/// What a row aims for, in this pass.
struct Law<F> {
    per_substep: F,
    rate: F,
    scale: F,
    deepest: F,
}

impl<F: Lanes> Law<F> {
    #[inline(always)]
    fn new(timing: &Timing, moves_first: F) -> Self {
        let Timing { substep, contact, wall } = *timing;
        Self {
            per_substep: F::splat(1.0 / substep),
            rate: moves_first.select(F::splat(contact.rate), F::splat(wall.rate)),
            scale: moves_first.select(F::splat(contact.scale), F::splat(wall.scale)),
            deepest: moves_first
                .select(F::splat(-MOST_PUSH / contact.scale), F::splat(-MOST_PUSH / wall.scale)),
        }
    }

    /// A row's next impulse. An open gap may close within the substep, but no more.
    #[inline(always)]
    fn impulse<const RELAX: bool>(&self, impulse: F, mass: F, speed: F, gap: F) -> F {
        let zero = F::zero();
        let is_open = gap.above(zero);
        if RELAX {
            // Slowing a point before it arrives would split its hit between two steps.
            let has_not_arrived = is_open.unless(impulse.above(zero));
            let bias = gap.max(zero) * self.per_substep;
            return (impulse - mass * (speed + bias)).max(zero).unless(has_not_arrived);
        }
        let bias = is_open.select(gap * self.per_substep, (gap * self.rate).max(self.deepest));
        let scale = is_open.select(F::splat(1.0), self.scale);
        ((impulse - mass * bias) * scale - (mass * scale) * speed).max(zero)
    }
}

/// A batch's velocities while its normal rows are solved. The linear part is applied last.
pub(super) struct Solving<F> {
    pub both: Both<F>,
    /// How fast the centres part along the normal.
    pub parting: F,
    pub pushed: F,
}

impl<F: Lanes> Batch<F> {
    #[inline(always)]
    pub(super) fn begin(&self, ends: &Ends<F>, bodies: &Bodies) -> Solving<F> {
        let both = ends.velocities(bodies);
        Solving { both, parting: both.linear().dot(self.normal), pushed: F::zero() }
    }

    #[inline(always)]
    pub(super) fn push_point(&self, at: usize, change: F, solving: &mut Solving<F>) {
        solving.both.turn(&self.points[at].arms, change);
        solving.parting = solving.parting + self.along_normal * change;
        solving.pushed = solving.pushed + change;
    }

    #[inline(always)]
    fn set_impulse(&mut self, at: usize, impulse: F, solving: &mut Solving<F>) {
        self.push_point(at, impulse - self.points[at].impulse, solving);
        self.points[at].impulse = impulse;
    }

    /// A gap follows the bodies' motion in a straight line.
    #[inline(always)]
    pub(super) fn update_gaps(&mut self, ends: &Ends<F>, bodies: &Bodies) {
        let moved = ends.both(
            #[inline(always)]
            |side| bodies.moved(side),
        );
        let parted = moved.linear().dot(self.normal);
        let count = self.count();
        for point in &mut self.points[..count] {
            point.gap = point.first_gap + parted + moved.speed(&point.arms);
        }
    }

    #[inline(always)]
    pub(super) fn solve<const RELAX: bool, const GROUNDED: bool>(
        &mut self,
        sides: &[Side; 2],
        bodies: &Bodies,
        timing: &Timing,
        sweep: Sweep,
        active: F,
    ) {
        let (count, ends) = (self.count(), self.ends(sides, GROUNDED));
        if sweep.is_first && RELAX {
            self.update_gaps(&ends, bodies);
        } else if sweep.is_first
            && let Some(totals) = &mut self.totals.0
        {
            for (total, point) in totals.points.iter_mut().zip(&self.points[..count]) {
                *total = *total + point.impulse;
            }
            for (total, &impulse) in totals.friction.iter_mut().zip(&self.friction.impulses) {
                *total = *total + impulse;
            }
        }
        let (law, mut solving) = (Law::new(timing, ends.moves_first), self.begin(&ends, bodies));
        let mut unsettled = F::zero();
        if self.is_struck {
            unsettled = self.solve_middle::<RELAX>(&law, active, &mut solving);
        }
        for at in 0..count {
            let point = &self.points[at];
            let speed = solving.parting + solving.both.speed(&point.arms);
            let next = law.impulse::<RELAX>(point.impulse, point.mass, speed, point.gap);
            let next = active.select(next, point.impulse);
            unsettled =
                unsettled | (next - point.impulse).abs().above(point.mass * F::splat(UNSETTLED));
            self.set_impulse(at, next, &mut solving);
        }
        if self.is_capped {
            self.apply_cap(active, &mut solving);
        }
        let Solving { mut both, pushed, .. } = solving;
        let mut impulse = self.normal * pushed;
        if RELAX {
            impulse = self.solve_friction(impulse, active, &mut both);
        }
        self.finish(bodies, sides, impulse, both);
        let mut lanes = unsettled.bits();
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            if !GROUNDED {
                bodies.stamps.set(sides[0].0[lane], sweep.number);
            }
            bodies.stamps.set(sides[1].0[lane], sweep.number);
            lanes &= lanes - 1;
        }
    }

    /// Point by point, a square hit would leave a spin. So most of it goes through the middle first.
    /// Returns the lanes that this unsettled.
    #[inline(always)]
    fn solve_middle<const RELAX: bool>(
        &mut self,
        law: &Law<F>,
        active: F,
        solving: &mut Solving<F>,
    ) -> F {
        let (mut impulse, mut gap, rare) = (F::zero(), F::zero(), &*self.rare);
        for (point, &share) in self.points().iter().zip(&rare.shares) {
            (impulse, gap) = (impulse + point.impulse, gap + point.gap * share);
        }
        let speed = solving.parting + solving.both.speed(&rare.middle);
        let change = (law.impulse::<RELAX>(impulse, rare.middle_mass, speed, gap) - impulse)
            & active
            & rare.is_struck;
        let unsettled = change.abs().above(rare.middle_mass * F::splat(UNSETTLED));
        let shares = rare.shares;
        // Less is taken from each point in proportion to what it has.
        let (is_more, less) = (change.above(F::zero()), change / impulse.max(F::splat(1e-30)));
        for (at, share) in shares.into_iter().enumerate().take(self.count()) {
            let own = self.points[at].impulse;
            let next = own + is_more.select(change * share, less * own);
            self.set_impulse(at, next.max(F::zero()), solving);
        }
        unsettled
    }

    #[inline(always)]
    fn apply_cap(&mut self, active: F, solving: &mut Solving<F>) {
        let (mut load, mut left) = (F::zero(), self.rare.cap);
        for (point, &total) in self.points().iter().zip(&self.totals.points) {
            (load, left) = (load + point.impulse, left - total);
        }
        let left = left.max(F::zero());
        let share = (load.above(left) & active).select(left / load, F::splat(1.0));
        for at in 0..self.count() {
            self.set_impulse(at, self.points[at].impulse * share, solving);
        }
    }
}
