//! The solver: from bodies, patches, joints and wheels to where the bodies go and which fall asleep. It
//! knows no world, and `docs/architecture.md` explains its method.

mod colouring;
mod free_motion;
mod islands;
mod joints;
mod mover;
mod rows;
mod runaway;
mod sleep;
mod softness;
mod spin;
mod squeeze;
mod states;
mod stiffening;
mod substeps;
#[cfg(test)]
mod tests;
mod twist;
mod warm_start;
mod wheels;

use std::collections::BTreeMap;

pub use joints::{Joint, JointMemory, JointPlan, measure};
pub use mover::{FieldPull, Memory, Mover, Tuning};
pub use spin::spin_from;
pub use wheels::{Chassis, Hub, Spring, Tread, Wheel};

use self::islands::Islands;
use self::runaway::RunawayGuard;
use self::substeps::{Effort, Task, Workspace};
use crate::contact::{Impulses, Patch};
use crate::gravity::Gravity;
use crate::math::Vector;

/// The first mover, which stands for everything that keeps still.
pub const GROUND: u32 = 0;

/// A patch, and its two movers.
pub struct Link<'a> {
    patch: &'a mut Patch,
    bodies: [u32; 2],
    /// Copied from the patch, which the stages before the rows need not then fetch.
    force: Vector,
    kind: LinkKind,
    /// Patches of one class share batches: by their points, and by whether they need more sweeps.
    class: u8,
}

#[derive(Clone, Copy)]
pub struct LinkKind {
    /// Whether the second body cannot move the first.
    pub is_one_way: bool,
    /// Whether a surface of either moves, as a conveyor's does.
    pub is_conveyed: bool,
    /// Whether its `Impulses` are wanted.
    pub is_heard: bool,
}

impl<'a> Link<'a> {
    #[inline]
    pub fn new(patch: &'a mut Patch, bodies: [u32; 2], kind: LinkKind, is_lively: bool) -> Self {
        let class = patch.count as u8 - 1 + 4 * u8::from(is_lively);
        Self { force: patch.force(), class, patch, bodies, kind }
    }
}

/// All that holds the movers.
pub struct Constraints<'a, 'b, 'c> {
    pub links: &'a mut Vec<Link<'b>>,
    /// For each conveyed link, in order: the second's surface velocity less the first's.
    pub belts: &'a [Vector],
    pub joints: &'a mut [Joint<'c>],
    pub chassis: &'a mut [Chassis],
}

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub dt: f32,
    pub gravity: &'a Gravity,
    /// Whether squeezed bodies get extra mass.
    pub firm_stacks: bool,
}

/// Memory to work in. No result depends on what it holds.
#[derive(Default)]
pub struct Solver {
    islands: Islands,
    guard: RunawayGuard,
    workspace: Workspace,
}

impl Solver {
    /// Empties the links, and returns the impulses of those that are heard, in order.
    pub fn step(
        &mut self,
        step: Step,
        movers: &mut [Mover],
        mut all: Constraints,
    ) -> Vec<Impulses> {
        self.islands.find(movers, &all);
        squeeze::add_mass(movers, &self.islands, step.firm_stacks);
        warm_start::limit(movers, all.links, &self.islands, step.dt);
        self.guard.begin(movers, &all, &self.islands);
        let impulses = match self.islands.common_effort() {
            Some(effort) => {
                let (joints, chassis) =
                    (all.joints.iter_mut().collect(), all.chassis.iter_mut().collect());
                let task = Task { links: all.links, belts: all.belts, joints, chassis };
                self.workspace.solve(step, effort, movers, task)
            }
            None => self.solve_by_effort(step, movers, &mut all),
        };
        self.guard.end(movers, &mut all, &self.islands, step.dt);
        sleep::choose_sleepers(movers, &all, &mut self.islands);
        impulses
    }

    /// The island that a dynamic mover was in during the last step. There are fewer than movers.
    pub fn island_of(&self, mover: usize) -> usize {
        self.islands.number(mover as u32)
    }

    /// Islands that ask for the same effort are solved together, apart from the rest.
    fn solve_by_effort(
        &mut self,
        step: Step,
        movers: &mut [Mover],
        Constraints { links, belts, joints, chassis }: &mut Constraints,
    ) -> Vec<Impulses> {
        #[derive(Default)]
        struct Share<'a, 'b> {
            members: Vec<u32>,
            links: Vec<Link<'a>>,
            /// Where the impulses of its heard links belong.
            heard: Vec<usize>,
            belts: Vec<Vector>,
            joints: Vec<&'a mut Joint<'b>>,
            chassis: Vec<&'a mut Chassis>,
        }
        let islands = &self.islands;
        let (dynamic, shared): (Vec<u32>, Vec<u32>) =
            (0..movers.len() as u32).partition(|&at| movers[at as usize].is_dynamic);
        let mut places = vec![0; movers.len()];
        shared.iter().zip(0..).for_each(|(&at, place)| places[at as usize] = place);
        let mut shares = BTreeMap::<Effort, Share>::new();
        for at in dynamic {
            let members = &mut shares.entry(islands.of(at).effort()).or_default().members;
            places[at as usize] = (shared.len() + members.len()) as u32;
            members.push(at);
        }
        let (mut impulses, mut belts) = (Vec::new(), belts.iter());
        for link in links.drain(..) {
            let share = shares.entry(islands.of(link.bodies[1]).effort()).or_default();
            if link.kind.is_conveyed {
                share.belts.extend(belts.next());
            }
            if link.kind.is_heard {
                share.heard.push(impulses.len());
                impulses.push(Impulses::default());
            }
            share.links.push(Link { bodies: link.bodies.map(|at| places[at as usize]), ..link });
        }
        let numbers: Vec<[u32; 2]> = joints.iter().map(|joint| joint.bodies).collect();
        for joint in joints.iter_mut() {
            let effort = islands.of(joint.dynamic_end()).effort();
            joint.bodies = joint.bodies.map(|at| places[at as usize]);
            shares.entry(effort).or_default().joints.push(joint);
        }
        let mut wheel_numbers = Vec::new();
        for chassis in chassis.iter_mut() {
            let effort = islands.of(chassis.body).effort();
            chassis.renumber(|at| {
                wheel_numbers.push(at);
                places[at as usize]
            });
            shares.entry(effort).or_default().chassis.push(chassis);
        }
        for (effort, Share { members, mut links, heard, belts, joints, chassis }) in shares {
            let mut own: Vec<Mover> =
                shared.iter().chain(&members).map(|&at| movers[at as usize]).collect();
            let task = Task { links: &mut links, belts: &belts, joints, chassis };
            let found = self.workspace.solve(step, effort, &mut own, task);
            heard.into_iter().zip(found).for_each(|(at, found)| impulses[at] = found);
            for (&at, mover) in members.iter().zip(&own[shared.len()..]) {
                movers[at as usize] = *mover;
            }
        }
        joints.iter_mut().zip(numbers).for_each(|(joint, bodies)| joint.bodies = bodies);
        let mut wheel_numbers = wheel_numbers.into_iter();
        chassis.iter_mut().for_each(|it| it.renumber(|_| wheel_numbers.next().unwrap_or(GROUND)));
        impulses
    }
}
