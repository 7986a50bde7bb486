//! Joints as rows of the solver.
//!
//! What a joint locks makes up to three *blocks* of three rows. The blocks of bodies that are joined
//! to each other are solved all at once, which holds any ratio of masses. Limits and motors are
//! *terms*: single rows, solved one by one.

mod block;
mod direct;
mod group;
mod measure;
mod net;
mod pattern;
mod plan;
mod posture;
mod sets;
mod term;

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use wide::f32x4;

pub use self::measure::measure;
pub(super) use self::net::{Net, Pins};
pub use self::pattern::Patterns;
pub use self::plan::JointPlan;

use self::group::{Group, Solve};
use self::sets::{Layout, Set};
use super::Mover;
use super::rows::Sweep;
use super::states::{Bodies, Inertia};
use super::stiffening::Stiffening;
use crate::lanes::Lanes;
use crate::math::{Isometry, Vector};

/// Fewer groups than this are not worth another thread.
const TASK_GROUPS: usize = 4;

/// What the solver carries from one step to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct JointMemory {
    /// The forces of the last substep, in each block and each term.
    blocks: [Vector; 3],
    terms: SmallVec<[f32; 6]>,
    /// The size of their sum.
    tension: f32,
    /// Counted on past half a turn, so that wide limits hold.
    turns: Option<Vector>,
    /// The mean of the last step, on the second end. The torque is about its frame's origin.
    pub force: Vector,
    pub torque: Vector,
}

impl JointMemory {
    /// Forgets the forces, but not how far it has turned.
    pub fn release(&mut self) {
        *self = Self { turns: self.turns.filter(|turns| turns.is_finite()), ..Self::default() };
    }

    /// The next step starts from no impulses.
    pub(super) fn start_cold(&mut self) {
        self.blocks = [Vector::ZERO; 3];
        self.terms.fill(0.0);
    }
}

pub struct Joint<'a> {
    pub bodies: [u32; 2],
    /// At least one is.
    pub is_dynamic: [bool; 2],
    /// Copied from the plan, which a net need not then fetch.
    pub is_plain_ball: bool,
    /// From each body's centre, in its axes.
    pub frames: [Isometry; 2],
    /// From the first body's centre to the second's, as the step begins.
    pub apart: Vector,
    pub plan: &'a JointPlan,
    pub memory: &'a mut JointMemory,
    /// Whether a motor is short of its target and making headway.
    pub is_driving: bool,
    /// The energy that its motors and springs have given in this step.
    pub work: f32,
}

impl Joint<'_> {
    pub(super) fn dynamic_end(&self) -> u32 {
        self.bodies[usize::from(self.is_dynamic[1])]
    }
}

/// The joints of one step, in groups that share no dynamic body.
#[derive(Default)]
pub(super) struct Joints<'a> {
    groups: Vec<Box<dyn Solve + 'a>>,
    /// Each body of a net, with the inertia that it needs.
    in_nets: Vec<(u32, Stiffening)>,
    is_threaded: bool,
}

impl<'a> Joints<'a> {
    /// Hands back the ball joints of nets, which are for `Net`.
    pub fn new<'b, F: Lanes>(
        joints: Vec<&'a mut Joint<'b>>,
        movers: &[Mover],
        patterns: &mut Patterns,
        substep: f32,
    ) -> (Self, Vec<&'a mut Joint<'b>>) {
        let (mut all, mut nets) = (Self::default(), Vec::new());
        if joints.is_empty() {
            return (all, nets);
        }
        let (mut places, mut layout) = (vec![u32::MAX; movers.len()], Layout::default());
        let mut alike = BTreeMap::<Layout, Vec<Set>>::new();
        for mut set in sets::divide(joints, movers.len()) {
            if set.is_net_of_balls() {
                nets.append(&mut set.joints);
                continue;
            }
            set.lay_out(&mut layout, &mut places);
            match alike.get_mut(&layout) {
                Some(sets) => sets.push(set),
                None => _ = alike.insert(layout.clone(), vec![set]),
            }
        }
        let mut blocks = 0;
        for (layout, mut sets) in alike {
            let topology = layout.topology(&sets[0]);
            let pattern = patterns.get(&topology);
            blocks += topology.len();
            while !sets.is_empty() {
                let (own, kind) = (
                    sets.split_off(sets.len().saturating_sub(F::WIDTH)),
                    (&layout, pattern.clone()),
                );
                // Lanes that stay empty cost only memory.
                all.groups.push(match own.len() {
                    ..=4 => Box::new(Group::<f32x4>::new(kind, own, movers, substep)),
                    _ => Box::new(Group::<F>::new(kind, own, movers, substep)),
                });
            }
        }
        patterns.trim(blocks);
        all.stiffen_nets(&nets, &mut places, substep);
        all.is_threaded = all.groups.len() >= 2 * TASK_GROUPS && crate::threads::count() > 1;
        (all, nets)
    }

    fn stiffen_nets(&mut self, joints: &[&mut Joint], places: &mut [u32], substep: f32) {
        for joint in joints {
            let pull = joint.memory.tension * substep * substep;
            for (body, frame) in joint.bodies.into_iter().zip(&joint.frames) {
                let place = &mut places[body as usize];
                if *place == u32::MAX {
                    *place = self.in_nets.len() as u32;
                    self.in_nets.push((body, Stiffening::default()));
                }
                self.in_nets[*place as usize].1.inertia +=
                    pull * frame.translation.length_squared().sqrt();
            }
        }
    }

    /// Each jointed mover, with what the pull of its joints calls for.
    pub fn stiffening(&self) -> Vec<(u32, Stiffening)> {
        let mut all = self.in_nets.clone();
        self.groups.iter().for_each(|group| group.add_stiffening(&mut all));
        all
    }

    fn each_group(&mut self, work: impl Fn(&mut dyn Solve) + Sync) {
        if self.is_threaded {
            self.groups.par_iter_mut().with_min_len(TASK_GROUPS).for_each(|it| work(&mut **it));
        } else {
            self.groups.iter_mut().for_each(|group| work(&mut **group));
        }
    }

    pub fn build(&mut self, bodies: Bodies) {
        self.each_group(|group| group.build(bodies));
    }

    pub fn sweep(&mut self, bodies: Bodies, sweep: Sweep) {
        self.each_group(|group| group.sweep(bodies, sweep));
    }

    pub fn advance(&mut self, bodies: Bodies) {
        self.groups.iter_mut().for_each(|group| group.advance(bodies));
    }

    pub fn tally(&mut self, inertias: &mut [Inertia]) {
        self.groups.iter_mut().for_each(|group| group.tally(inertias));
    }

    pub fn finish(self, bodies: Bodies, dt: f32) {
        self.groups.into_iter().for_each(|mut group| group.finish(bodies, dt));
    }
}
