//! The middle of a step: from the scene's records to pairs, patches and the solver.
//!
//! It only reads the scene, so it can run in the background while queries do too. What it finds
//! waits in `Results` for `Scene::finish`.

mod awake;
mod buoyancy;
mod caps;
mod continuous;
mod joints;
mod neighbours;
mod touching;
mod wheels;

use std::mem::take;

use serde::{Deserialize, Serialize};

pub(super) use self::awake::Awake;
pub use self::caps::Caps;
use self::joints::JointSet;
use self::wheels::WheelSet;
use super::approach::Approach;
use super::{Contact, Scene};
use crate::contact::{BroadPhase, Pair, Pairs};
use crate::dynamics::{self, Chassis, Constraints, GROUND, JointMemory, Link, LinkKind, Step};
use crate::id::{BodyKey, JointKey};
use crate::math::Vector;
use crate::recycle::recycled;

#[derive(Clone, Copy)]
pub struct StepSettings {
    pub dt: f32,
    pub firm_stacks: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Stepper {
    pub(super) broad_phase: BroadPhase,
    pub(super) pairs: Pairs,
    #[serde(skip)]
    pub(super) results: Results,
    #[serde(skip)]
    pub(super) solver: dynamics::Solver,
    /// Empty between steps.
    #[serde(skip)]
    spare: (Vec<Link<'static>>, Vec<dynamics::Joint<'static>>),
}

#[derive(Default)]
pub(super) struct Results {
    pub awake: Awake,
    pub joints: Vec<(JointKey, JointMemory)>,
    pub wheels: Vec<(BodyKey, Chassis)>,
    pub contacts: Vec<Contact>,
    /// Bodies that listen, and touch without pressing on each other.
    pub grazes: Vec<[BodyKey; 2]>,
    /// By body slot.
    pub approaches: Vec<Approach>,
    pub stamp: u64,
}

/// Leaves out the memory that a step works in.
impl Clone for Stepper {
    fn clone(&self) -> Self {
        Self { broad_phase: self.broad_phase.clone(), pairs: self.pairs.clone(), ..Self::default() }
    }
}

impl Stepper {
    pub fn step(&mut self, scene: &Scene, settings: StepSettings, caps: Caps) {
        let StepSettings { dt, firm_stacks } = settings;
        let Self { broad_phase, pairs, results, solver, spare } = self;
        let awake = &mut results.awake;
        awake.begin(scene, dt);
        let (mut joints, mut wheels) = (JointSet::default(), WheelSet::default());
        touching::find(scene, awake, broad_phase, pairs, (&mut joints, &mut wheels));
        let capped = caps::apply(scene, awake, pairs, caps);

        let (mut links, mut rows) = (recycled(take(&mut spare.0)), recycled(take(&mut spare.1)));
        let mut belts = Vec::new();
        let heard = link(scene, awake, pairs, &mut links, &mut belts);
        let mut chassis = wheels.rows(scene, awake);
        joints.add_rows(scene, awake, &mut results.joints, &mut rows);
        let impulses = solver.step(
            Step { dt, gravity: &scene.gravity, firm_stacks },
            &mut awake.movers,
            Constraints {
                links: &mut links,
                belts: &belts,
                joints: &mut rows,
                chassis: &mut chassis,
            },
        );
        continuous::stop_at_walls(scene, awake, &capped);

        results.wheels.extend(wheels.keys.into_iter().zip(chassis));
        *spare = (recycled(links), recycled(rows));
        let mut impulses = impulses.into_iter();
        for number in heard {
            let known = results.contacts.len();
            scene.read_pair(&pairs[number], &mut results.contacts, |_| {
                impulses.next().unwrap_or_default()
            });
            if results.contacts.len() == known {
                results.grazes.extend(scene.graze(&pairs[number]));
            }
        }
    }

    /// Takes over the working memory of the stepper that it replaces.
    pub(super) fn adopt_memory(&mut self, replaced: &mut Self) {
        self.broad_phase.adopt_mirror(&mut replaced.broad_phase);
        self.results = take(&mut replaced.results);
        (self.solver, self.spare) = (take(&mut replaced.solver), take(&mut replaced.spare));
    }

    /// When its body falls asleep. A pair that touches is kept, with its forces, until it wakes.
    pub(super) fn rest(&mut self, collider: u32) {
        self.broad_phase.remove(collider);
        for (number, other) in self.pairs.of(collider).collect::<Vec<_>>() {
            if self.broad_phase.get(other).is_some() {
                continue;
            }
            if self.pairs[number].patches.is_empty() {
                self.pairs.remove(number);
            } else {
                self.pairs.set_awake(number, false);
            }
        }
    }

    /// Takes out one of a collider's pairs, if any is left.
    pub(super) fn take_pair(&mut self, collider: u32) -> Option<Pair> {
        let (number, _) = self.pairs.of(collider).next()?;
        Some(self.pairs.remove(number))
    }
}

/// Lists the patches for the solver, and returns the pairs in which a body listens for contacts.
fn link<'a>(
    scene: &Scene,
    awake: &Awake,
    pairs: &'a mut Pairs,
    links: &mut Vec<Link<'a>>,
    belts: &mut Vec<Vector>,
) -> Vec<u32> {
    let mut heard = Vec::new();
    pairs.busy_mut().each(
        #[inline(always)]
        |number, pair| {
            if pair.patches.is_empty() && !pair.is_linked {
                return;
            }
            let bodies = pair.roots.map(|root| awake.place(root));
            // A sleeper that has not been touched stays out of it.
            if bodies[1] == GROUND || (bodies[0] == GROUND && !pair.is_one_way) {
                return;
            }
            let is_solved = !pair.is_static || awake.entries[bodies[1] as usize].is_dynamic;
            pair.is_linked = is_solved && !pair.patches.is_empty();
            if pair.patches.is_empty() {
                return;
            }
            let listens = |side: usize| match bodies[side] {
                GROUND => scene.bodies.at(pair.roots[side]).is_some_and(|(_, body)| body.listens),
                place => awake.entries[place as usize].listens,
            };
            let is_heard = listens(0) || listens(1);
            if is_heard && (is_solved || awake.movers[bodies[1] as usize].is_moving()) {
                heard.push(number);
            }
            if is_solved {
                let (belt, is_lively) = (scene.belt_between(pair.colliders), pair.is_lively);
                let kind = LinkKind {
                    is_one_way: pair.is_one_way,
                    is_heard,
                    is_conveyed: belt != Vector::ZERO,
                };
                if kind.is_conveyed {
                    belts.extend(pair.patches.iter().map(|_| belt));
                }
                for patch in &mut pair.patches {
                    links.push(Link::new(patch, bodies, kind, is_lively));
                }
            }
        },
    );
    heard
}
