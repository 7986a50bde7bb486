//! Joints whose bodies are joined to each other, and their rows through a step.
//!
//! Sets of one `Layout`, such as the ragdolls of one skeleton, are solved side by side, one in each
//! lane. As in `rows`, all that runs here must be inlined into `Lanes::run`.

mod build;
mod member;
mod sweep;

use std::sync::Arc;

use bytemuck::Zeroable;

use self::member::Member;
use super::Joint;
use super::block::{Block, End};
use super::direct::Factors;
use super::pattern::Pattern;
use super::sets::{Layout, Set};
use super::term::TermRow;
use crate::dynamics::Mover;
use crate::dynamics::rows::Sweep;
use crate::dynamics::softness::Softness;
use crate::dynamics::states::{Bodies, Inertia, READ_ONLY, Side, Twists};
use crate::dynamics::stiffening::Stiffening;
use crate::dynamics::twist::Twist;
use crate::lanes::{Lanes, MOST_LANES, Matrices, Rotations, Vectors};
use crate::math::Vector;

/// The least give in a group with loops or ropes, as a share of a row's own response. With less,
/// rounding would let its joints push against each other without limit.
const LOOP_GIVE: f32 = 1e-4;

/// Solved one by one, a block gives as if it held only its own two bodies. In a net that damps the
/// sweeps. Elsewhere it is made this many times as stiff, to bear a heavy frame on light wheels.
const FIRMNESS: f32 = 100.0;

/// A group of any width.
pub trait Solve: Send {
    /// Each body, with what the pull of its joints calls for.
    fn add_stiffening(&self, all: &mut Vec<(u32, Stiffening)>);
    /// Makes the rows for this substep, and applies the impulses that they start with.
    fn build(&mut self, bodies: Bodies);
    fn sweep(&mut self, bodies: Bodies, sweep: Sweep);
    /// After the bodies have moved.
    fn advance(&mut self, bodies: Bodies);
    /// At the end of a substep.
    fn tally(&mut self, inertias: &mut [Inertia]);
    fn finish(&mut self, bodies: Bodies, dt: f32);
}

/// What few stages need of a body.
#[derive(Clone, Copy, Zeroable)]
struct Link<F> {
    side: Side,
    basis: Matrices<F>,
    rotation: Rotations<F>,
    moved: Vectors<F>,
    loaded: Twists<F>,
    /// By its joints, in this substep.
    gained: Twists<F>,
}

pub struct Group<'a, 'b, F> {
    /// The joints of each lane. The lanes past these repeat the first, and are only read.
    sets: Vec<Vec<&'a mut Joint<'b>>>,
    members: Vec<Member<F>>,
    links: Vec<Link<F>>,
    ends: Vec<End<F>>,
    blocks: Vec<Block<F>>,
    terms: Vec<TermRow<F>>,
    /// With none, the blocks are solved one by one.
    factors: Option<Factors<F>>,
    least_give: f32,
    /// For the blocks that are solved one by one: see `Softness::scale`.
    scale: f32,
    substep: f32,
    softness: Softness,
}

impl<'a, 'b, F: Lanes> Group<'a, 'b, F> {
    pub fn new(
        (layout, pattern): (&Layout, Option<Arc<Pattern>>),
        sets: Vec<Set<'a, 'b>>,
        movers: &[Mover],
        substep: f32,
    ) -> Self {
        let of = |lane: usize| sets.get(lane).unwrap_or(&sets[0]);
        let mut links = vec![Link::<F>::zeroed(); layout.is_dynamic.len()];
        for (at, link) in links.iter_mut().enumerate() {
            link.side = Side(std::array::from_fn(|lane| {
                let is_moved = layout.is_dynamic[at] && lane < sets.len();
                of(lane).bodies[at] | if is_moved { 0 } else { READ_ONLY }
            }));
        }
        let softness = Softness::of_joint(substep);
        let weights: [_; MOST_LANES] = std::array::from_fn(|lane| weight(of(lane), movers));
        let plans = || sets[0].joints.iter().map(|joint| joint.plan);
        let needs_give = layout.has_loop() || plans().any(|plan| plan.is_rope);
        let mut group = Self {
            members: Vec::with_capacity(layout.ends.len()),
            ends: vec![End::zeroed(); links.len()],
            links,
            blocks: Vec::with_capacity(plans().map(|plan| plan.blocks().count()).sum()),
            terms: Vec::with_capacity(plans().map(|plan| plan.terms.len()).sum()),
            factors: pattern.map(Factors::new),
            least_give: if needs_give { LOOP_GIVE } else { 0.0 },
            scale: 1.0 / (1.0 + softness.give / if sets[0].is_net() { 1.0 } else { FIRMNESS }),
            sets: Vec::new(),
            substep,
            softness,
        };
        F::run(
            #[inline(always)]
            || {
                let gives = F::columns(|lane| weights[lane].map(|weight| softness.give / weight));
                for (at, &ends) in layout.ends.iter().enumerate() {
                    let joints = std::array::from_fn(|lane| &*of(lane).joints[at]);
                    let rows = (&mut group.blocks, &mut group.terms);
                    group.members.push(Member::new(joints, ends, rows, gives, substep));
                }
            },
        );
        group.sets = sets.into_iter().map(|set| set.joints).collect();
        group
    }

    #[inline(always)]
    fn load(&mut self, bodies: &Bodies) {
        for (end, link) in self.ends.iter_mut().zip(&mut self.links) {
            link.loaded = bodies.velocity(&link.side);
            end.velocity = link.loaded;
        }
    }

    /// Hands back the velocities, and notes what they have gained since `load`.
    #[inline(always)]
    fn store(&mut self, bodies: &Bodies) {
        for (end, link) in self.ends.iter().zip(&mut self.links) {
            if link.side.0[0] & READ_ONLY == 0 {
                link.gained.linear += end.velocity.linear - link.loaded.linear;
                link.gained.angular += end.velocity.angular - link.loaded.angular;
                bodies.set_velocity(&link.side, &end.velocity);
            }
        }
    }
}

/// Each block is as stiff as if it held the whole set: its moment for turns, and else its mass.
fn weight(set: &Set, movers: &[Mover]) -> [f32; 4] {
    let (mut mass, mut moment) = (0.0, 0.0);
    for mover in set.bodies.iter().map(|&at| &movers[at as usize]).filter(|it| it.is_dynamic) {
        let reach = mover.reach.max(1.0);
        mass += mover.mass;
        moment += mover.inertia.max_element() + mover.mass * reach * reach;
    }
    [moment, mass, mass, mass]
}

impl<F: Lanes> Solve for Group<'_, '_, F> {
    fn add_stiffening(&self, all: &mut Vec<(u32, Stiffening)>) {
        F::run(
            #[inline(always)]
            || {
                let mut needs = vec![Vectors::<F>::zero(); self.links.len()];
                for member in &self.members {
                    for (side, end) in member.ends.into_iter().enumerate() {
                        needs[end] += member.stiffening(side, self.substep);
                    }
                }
                for (link, needs) in self.links.iter().zip(needs) {
                    let lanes = link.side.0.into_iter().zip(needs.by_lane()).take(self.sets.len());
                    all.extend(lanes.map(|(body, Vector { x: inertia, y: mass, .. })| {
                        (body & !READ_ONLY, Stiffening { inertia, mass })
                    }));
                }
            },
        );
    }

    fn build(&mut self, bodies: Bodies) {
        F::run(
            #[inline(always)]
            || {
                self.load_postures(&bodies);
                for at in 0..self.members.len() {
                    self.build_member(at);
                }
                self.store(&bodies);
            },
        );
        self.factors.iter_mut().for_each(|factors| factors.factor(&self.blocks, &self.ends));
    }

    fn sweep(&mut self, bodies: Bodies, sweep: Sweep) {
        F::run(
            #[inline(always)]
            || self.sweep_stamped(&bodies, sweep),
        );
    }

    /// Brings limits and ropes up to date.
    fn advance(&mut self, bodies: Bodies) {
        if self.terms.is_empty() && self.blocks.iter().all(|block| !block.is_rope) {
            return;
        }
        F::run(
            #[inline(always)]
            || {
                self.load(&bodies);
                let substep = F::splat(self.substep);
                for term in &mut self.terms {
                    term.values[1] = term.values[0] + term.speed(&self.ends) * substep;
                }
                for block in self.blocks.iter_mut().filter(|block| block.is_rope) {
                    block.error += block.speeds(&self.ends) * substep;
                }
            },
        );
    }

    /// Joints start each substep from their own impulses, so the contacts' warm start leaves them out.
    fn tally(&mut self, inertias: &mut [Inertia]) {
        F::run(
            #[inline(always)]
            || {
                for member in &mut self.members {
                    member.tally(&self.blocks, &self.terms, &self.ends, self.substep);
                }
                for link in &mut self.links {
                    let Twists { linear, angular } =
                        std::mem::replace(&mut link.gained, Twists::zeroed());
                    let gains = linear.by_lane().into_iter().zip(angular.by_lane());
                    for (&body, (linear, angular)) in link.side.0[..F::WIDTH].iter().zip(gains) {
                        if body & READ_ONLY == 0 {
                            let start = &mut inertias[body as usize].start;
                            *start = *start + Twist::new(linear, angular);
                        }
                    }
                }
            },
        );
    }

    fn finish(&mut self, bodies: Bodies, dt: f32) {
        F::run(
            #[inline(always)]
            || {
                self.load(&bodies);
                for (at, member) in self.members.iter().enumerate() {
                    let rows = (&self.blocks[..], &self.terms[..]);
                    member.finish(&mut self.sets, at, rows, &self.ends, [self.substep, dt]);
                }
            },
        );
    }
}
