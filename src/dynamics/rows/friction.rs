//! The rows that resist sliding, twisting and rolling.

use super::ends::Both;
use super::{Batch, tangents};
use crate::lanes::{Lanes, Vectors};

/// Shortens an impulse in a plane to at most `limit`.
#[inline(always)]
fn within<F: Lanes>([u, v]: [F; 2], limit: F) -> [F; 2] {
    let size = (u * u + v * v).sqrt();
    let share = size.above(limit).select(limit / size, F::splat(1.0));
    [u * share, v * share]
}

impl<F: Lanes> Batch<F> {
    /// Adds to the linear impulse that the normal rows have yet to apply.
    #[inline(always)]
    pub(super) fn solve_friction(
        &mut self,
        mut impulse: Vectors<F>,
        active: F,
        both: &mut Both<F>,
    ) -> Vectors<F> {
        let mut load = F::zero();
        for point in self.points() {
            load = load + point.impulse;
        }
        if self.is_rolling {
            self.solve_rolling(load, active, both);
        }
        let sliding = self.conveyed(both.linear());
        let (rows, tangents) = (&mut self.friction, tangents(self.normal));
        if self.count > 1 {
            let most = rows.coefficient * load * rows.lever;
            let free = rows.twist - rows.twist_mass * both.speed(&rows.twist_arms);
            let next = active.select(free.min(most).max(F::zero() - most), rows.twist);
            both.turn(&rows.twist_arms, next - rows.twist);
            rows.twist = next;
        }

        let [first, second] = self.inverse_masses;
        let relative =
            sliding + impulse.times(if both.first.is_some() { first + second } else { second });
        let u = relative.dot(tangents[0]) + both.speed(&rows.arms[0]);
        let v = relative.dot(tangents[1]) + both.speed(&rows.arms[1]);
        let ([s, t], [uu, uv, vv], most) = (rows.impulses, rows.masses, rows.coefficient * load);
        let held = [s - (uu * u + uv * v), t - (uv * u + vv * v)];
        // The impulse that would hold it need not oppose the sliding, so it cannot just be shortened.
        let slides = (held[0] * held[0] + held[1] * held[1]).above(most * most);
        let sliding = within([s - rows.least_mass * u, t - rows.least_mass * v], most);
        for at in 0..2 {
            let next = active.select(slides.select(sliding[at], held[at]), rows.impulses[at]);
            let change = next - rows.impulses[at];
            rows.impulses[at] = next;
            both.turn(&rows.arms[at], change);
            impulse += tangents[at] * change;
        }
        impulse
    }

    #[inline(always)]
    fn solve_rolling(&mut self, load: F, active: F, both: &mut Both<F>) {
        let rare = &mut *self.rare;
        let u = rare.rolling[0] - rare.rolling_mass * both.speed(&rare.rolling_arms[0]);
        let v = rare.rolling[1] - rare.rolling_mass * both.speed(&rare.rolling_arms[1]);
        let active = active & rare.rolling_limit.above(F::zero());
        for (at, next) in within([u, v], rare.rolling_limit * load).into_iter().enumerate() {
            let next = active.select(next, rare.rolling[at]);
            both.turn(&rare.rolling_arms[at], next - rare.rolling[at]);
            rare.rolling[at] = next;
        }
    }
}
