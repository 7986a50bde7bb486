//! Conjugate gradients that can stop after any iteration and carry on later.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::block::{Six, add_scaled, dot};
use super::multilevel::Scratch;
use super::system::System;
use super::{Bond, BondForce, Load, Node};

/// The last iteration may change stresses by this share of their root mean square.
const OVERALL_TOLERANCE: f64 = 1e-4;
/// The same for the load that is unbalanced at any one node, so that a small part is right too.
const LOCAL_TOLERANCE: f64 = 1e-3;
/// A load case that takes more is beyond double precision, and is given up.
const MOST_ITERATIONS: u32 = 1000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Solver {
    system: Arc<System>,
    motions: Arc<Vec<Six>>,
    progress: Progress,
    iterations: u32,
}

#[derive(Clone, Serialize, Deserialize)]
enum Progress {
    Searching(Search),
    Converged,
    Stalled,
}

#[derive(Clone, Serialize, Deserialize)]
struct Search {
    unbalanced: Vec<Six>,
    /// The last direction, and the loads that would move the structure along it.
    direction: Vec<Six>,
    held: Vec<Six>,
    stiffness: f64,
    /// Twice the strain energy found so far.
    energy: f64,
    /// What the last two iterations added to it, the latest first.
    gains: [f64; 2],
    /// Budget that was too little for an iteration.
    banked: u64,
}

impl Solver {
    /// Each level of `reduction` roughly halves the graph by merging neighbours. The bonds inside a
    /// merged group carry nothing.
    pub fn new(nodes: Vec<Node>, bonds: Vec<Bond>, reduction: u32) -> Self {
        let system = Arc::new(System::new(nodes, bonds, reduction));
        let motions = Arc::new(system.level.graph.zeros());
        Self { system, motions, progress: Progress::Converged, iterations: 0 }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.system.nodes
    }

    pub fn bonds(&self) -> &[Bond] {
        &self.system.bonds
    }

    /// Takes the answer of a structure that this one was part of as the first guess for the next
    /// load case. `old_index` gives each node's place in it.
    pub fn start_from(&mut self, old: &Self, old_index: impl Fn(usize) -> Option<usize>) {
        let system = &*self.system;
        let motions = Arc::make_mut(&mut self.motions);
        for node in 0..system.nodes.len() {
            if let Some(before) = old_index(node) {
                let motion = old.motions[old.system.group(before as u32)];
                motions[system.group(node as u32)] =
                    Six::new(motion.at(system.origin - old.system.origin), motion.angular());
            }
        }
        // What has come loose is held elsewhere than before, under quite different loads.
        for &node in system.free.iter().flat_map(|island| &island.members) {
            motions[system.group(node)] = Six::ZERO;
        }
    }

    /// Starts a load case, from the last answer. There is one load for each node.
    pub fn set_loads(&mut self, loads: &[Load]) {
        assert_eq!(loads.len(), self.nodes().len(), "one load for each node");
        let graph = &self.system.level.graph;
        let motions = Arc::make_mut(&mut self.motions);
        let mut unbalanced = self.system.wrenches(loads);
        self.iterations = 0;
        let size = dot(&unbalanced, &unbalanced);
        if size == 0.0 || !size.is_finite() {
            motions.fill(Six::ZERO);
            self.progress = if size == 0.0 { Progress::Converged } else { Progress::Stalled };
            return;
        }

        // Scaled to fit the new loads, the old answer is never a worse start than none.
        let mut held = graph.zeros();
        let mut energy = 0.0;
        let work = dot(motions, &unbalanced);
        if work != 0.0 && !self.system.level.is_exact() {
            graph.loads(motions, &mut held);
            let scale = work / dot(motions, &held);
            motions.iter_mut().for_each(|motion| *motion = *motion * scale);
            add_scaled(&mut unbalanced, &held, -scale);
            energy = work * scale;
        } else {
            motions.fill(Six::ZERO);
        }
        let direction = graph.zeros();
        self.progress = Progress::Searching(Search {
            unbalanced,
            direction,
            held,
            stiffness: 1.0,
            energy,
            gains: [0.0; 2],
            banked: 0,
        });
    }

    /// Spends bond iterations from `budget`, and says whether the forces have converged.
    pub fn solve(&mut self, budget: &mut u64) -> bool {
        let cost = self.system.level.graph.springs.len() as u64;
        let (mut scratch, mut estimate) = (Scratch::default(), Vec::new());
        while let Progress::Searching(search) = &mut self.progress {
            let paid = cost.saturating_sub(search.banked).min(*budget);
            *budget -= paid;
            search.banked += paid;
            if search.banked < cost {
                break;
            }
            search.banked = 0;
            let motions = Arc::make_mut(&mut self.motions);
            let gain = search.step(&self.system, motions, &mut estimate, &mut scratch);
            self.iterations += 1;
            if !search.energy.is_finite() || self.iterations > MOST_ITERATIONS {
                motions.fill(Six::ZERO);
                self.progress = Progress::Stalled;
            } else if search.is_done(&self.system, gain) {
                self.progress = Progress::Converged;
            }
        }
        self.converged()
    }

    pub fn converged(&self) -> bool {
        matches!(self.progress, Progress::Converged)
    }

    /// Whether this load case was given up. It costs nothing more, and all its forces read zero.
    pub fn stalled(&self) -> bool {
        matches!(self.progress, Progress::Stalled)
    }

    /// The iterations spent on this load case.
    pub fn iterations(&self) -> u32 {
        self.iterations
    }

    pub fn force(&self, bond: usize) -> BondForce {
        self.system.force(bond, &self.motions)
    }
}

impl Search {
    /// One iteration. Returns the energy that it found, or what the trend foretold if that is more:
    /// one poor iteration is no sign that the answer is near.
    fn step(
        &mut self,
        system: &System,
        motions: &mut [Six],
        estimate: &mut Vec<Six>,
        scratch: &mut Scratch,
    ) -> f64 {
        estimate.resize(motions.len(), Six::ZERO);
        system.level.estimate(&self.unbalanced, estimate, scratch);
        // The preconditioner is not quite linear, so conjugacy has to be enforced.
        let keep = -dot(estimate, &self.held) / self.stiffness;
        for (direction, estimate) in self.direction.iter_mut().zip(estimate) {
            *direction = *estimate + *direction * keep;
        }
        system.level.graph.loads(&self.direction, &mut self.held);
        self.stiffness = dot(&self.direction, &self.held).max(f64::MIN_POSITIVE);
        let work = dot(&self.direction, &self.unbalanced);
        let length = work / self.stiffness;
        add_scaled(motions, &self.direction, length);
        add_scaled(&mut self.unbalanced, &self.held, -length);
        let (gain, [last, before]) = (work * length, self.gains);
        self.gains = [gain, last];
        self.energy += gain;
        if before > 0.0 { gain.max(last * last / before) } else { gain }
    }

    fn is_done(&self, system: &System, gain: f64) -> bool {
        let level = &system.level;
        let local = LOCAL_TOLERANCE * LOCAL_TOLERANCE * self.energy / level.graph.nodes() as f64;
        (level.is_exact() || gain <= OVERALL_TOLERANCE * OVERALL_TOLERANCE * self.energy)
            && (self.unbalanced.iter().zip(&level.compliances))
                .all(|(load, compliance)| compliance.times(load).dot(load) <= local)
    }
}
