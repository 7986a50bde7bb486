//! Restitution, after the last substep.

use super::{Batch, Rows};
use crate::dynamics::states::{Bodies, Side};
use crate::lanes::Lanes;

const SWEEPS: usize = 8;
/// A point that comes in more slowly than this, in m/s, stays down.
const LEAST_SPEED: f32 = 0.1;

/// A batch in which some point bounces.
struct Bounce<F> {
    batch: usize,
    /// For each point: whether it does, the speed that it leaves at, and the impulse for that.
    points: [[F; 3]; 4],
}

impl<F: Lanes> Batch<F> {
    /// A point that bounces has let go, so its patch starts the next step with no force.
    #[inline(always)]
    fn aim(&mut self, sides: &[Side; 2], bodies: &Bodies, substep: f32) -> Option<[[F; 3]; 4]> {
        let (ends, zero) = (self.ends(sides, false), F::zero());
        let (initial, pull) = (
            ends.initial(bodies),
            ends.both(
                #[inline(always)]
                |side| bodies.pull(side),
            ),
        );
        let closing = zero - initial.linear().dot(self.normal);
        let gaining = zero - pull.linear().dot(self.normal);
        let (mut points, mut any, mut given) = ([[zero; 3]; 4], zero, zero);
        let mut totals = *self.totals;
        for (point, &total) in self.points().iter().zip(&totals.points) {
            given = given + total + point.impulse;
        }
        let restitution = self.rare.restitution;
        let may_bounce = restitution.above(zero) & self.rare.cap.above(given + given * restitution);
        for ((aim, point), &total) in points.iter_mut().zip(self.points()).zip(&totals.points) {
            let approach = closing - initial.speed(&point.arms);
            let gain = gaining - pull.speed(&point.arms);
            // The speed with which it truly arrived. A substep's speed is that of its middle.
            let (half, fallen) = (gain * F::splat(0.5), point.first_gap - point.gap);
            let square =
                (approach + half) * (approach + half) + gain * F::splat(2.0 / substep) * fallen;
            let has_pushed = (total + point.impulse).above(zero);
            let bounces = may_bounce & has_pushed & approach.above(F::splat(LEAST_SPEED));
            *aim = [bounces, restitution * square.max(zero).sqrt() + half, zero];
            any = any | bounces;
        }
        if any.bits() == 0 {
            return None;
        }
        for (total, point) in totals.points.iter_mut().zip(&mut self.points).take(self.count.into())
        {
            (*total, point.impulse) = (*total + (point.impulse & any), point.impulse.unless(any));
        }
        let rows = &mut self.friction;
        for (total, impulse) in totals.friction.iter_mut().zip(&mut rows.impulses) {
            (*total, *impulse) = (*total + (*impulse & any), impulse.unless(any));
        }
        rows.twist = rows.twist.unless(any);
        *self.totals = totals;
        Some(points)
    }

    #[inline(always)]
    fn bounce(&self, sides: &[Side; 2], bodies: &Bodies, points: &mut [[F; 3]; 4]) {
        let mut solving = self.begin(&self.ends(sides, false), bodies);
        for (at, point) in self.points().iter().enumerate() {
            let [bounces, target, impulse] = points[at];
            let speed = solving.parting + solving.both.speed(&point.arms);
            points[at][2] = (impulse - point.mass * (speed - target)).max(F::zero()) & bounces;
            self.push_point(at, points[at][2] - impulse, &mut solving);
        }
        self.finish(bodies, sides, self.normal * solving.pushed, solving.both);
    }
}

impl<F: Lanes> Rows<'_, '_, F> {
    pub fn bounce(&mut self, bodies: Bodies) {
        F::run(
            #[inline(always)]
            || {
                let mut bounces = Vec::new();
                for (at, batch) in self.batches.iter_mut().enumerate() {
                    if batch.is_bouncy
                        && let Some(points) =
                            batch.aim(&self.colouring.sides[at], &bodies, self.timing.substep)
                    {
                        bounces.push(Bounce { batch: at, points });
                    }
                }
                for _ in 0..SWEEPS {
                    for Bounce { batch, points } in &mut bounces {
                        self.batches[*batch].bounce(&self.colouring.sides[*batch], &bodies, points);
                    }
                }
                for Bounce { batch, points } in &bounces {
                    for (total, [_, _, impulse]) in
                        self.batches[*batch].totals.points.iter_mut().zip(points)
                    {
                        *total = *total + *impulse;
                    }
                }
            },
        );
    }
}
