//! Conjugate gradients over one structure.

use serde::{Deserialize, Serialize};

use super::block::{Six, add_scaled, dot};
use super::multilevel::{Level, Scratch};
use super::system::{Equations, System};
use super::{Bond, BondForce, Load, Meter, Node};
use crate::math::Vector;

/// The last iteration may change stresses by this share of their root mean square.
const OVERALL_TOLERANCE: f64 = 1e-4;
/// The same for the load that is unbalanced at any one node, so that a small part is right too.
const LOCAL_TOLERANCE: f64 = 1e-3;
/// A load case that takes more is beyond double precision, and is given up.
const MOST_ITERATIONS: u32 = 1000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Solver {
    equations: Equations,
    motions: Vec<Six>,
    iterations: u32,
    has_converged: bool,
}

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
    estimate: Vec<Six>,
    scratch: Scratch,
}

impl Solver {
    /// Each level of `reduction` roughly halves the graph by merging neighbours. The bonds inside a
    /// merged group carry nothing.
    pub async fn new(nodes: Vec<Node>, bonds: Vec<Bond>, reduction: u32, meter: &Meter) -> Self {
        let equations = Equations::new(nodes, bonds, reduction, meter).await;
        let motions = equations.system.zeros(meter).await;
        Self { equations, motions, iterations: 0, has_converged: true }
    }

    /// Frees most of its memory. It keeps its answer, but takes no more load cases.
    pub fn retire(&mut self) {
        self.equations.level = None;
    }

    pub fn nodes(&self) -> &[Node] {
        &self.equations.system.nodes
    }

    pub fn bonds(&self) -> &[Bond] {
        &self.equations.system.bonds
    }

    /// Takes the answer of a structure that this one was part of as the first guess for the next
    /// load case. `old_index` gives each node's place in it.
    pub async fn start_from(
        &mut self,
        old: &Self,
        old_index: impl Fn(usize) -> Option<usize>,
        meter: &Meter,
    ) {
        let (system, motions) = (&*self.equations.system, &mut self.motions);
        let copy = |node: usize| {
            if let Some(before) = old_index(node) {
                let motion = old.motions[old.equations.system.group(before as u32)];
                motions[system.group(node as u32)] = Six::new(
                    motion.at(system.origin - old.equations.system.origin),
                    motion.angular(),
                );
            }
        };
        meter.each(system.nodes.len(), 4 * system.nodes.len(), copy).await;
        // What has come loose is held elsewhere than before, under quite different loads.
        for &node in system.free.iter().flat_map(|island| &island.members) {
            motions[system.group(node)] = Six::ZERO;
        }
    }

    /// Solves for one load on each node, starting from the last answer.
    pub async fn solve(&mut self, loads: &[Load], meter: &Meter) {
        assert_eq!(loads.len(), self.nodes().len(), "one load for each node");
        let (Equations { system, level }, motions) = (&self.equations, &mut self.motions);
        let level = level.as_deref().expect("it has not been retired");
        let unbalanced = system.wrenches(loads, meter).await;
        let size = dot(&unbalanced, &unbalanced);
        (self.iterations, self.has_converged) = (0, size == 0.0);
        if size > 0.0 && size.is_finite() {
            let mut search = Search::new(system, level, motions, unbalanced, meter).await;
            while search.energy.is_finite() && self.iterations < MOST_ITERATIONS {
                let gain = search.step(level, motions, meter).await;
                self.iterations += 1;
                if search.energy.is_finite() && search.is_done(level, gain) {
                    self.has_converged = true;
                    return;
                }
            }
        }
        motions.fill(Six::ZERO);
    }

    /// If not, the load case was given up, and all its forces read zero.
    pub fn has_converged(&self) -> bool {
        self.has_converged
    }

    /// The iterations spent on this load case.
    pub fn iterations(&self) -> u32 {
        self.iterations
    }

    pub fn force(&self, bond: usize) -> BondForce {
        self.equations.system.force(bond, &self.motions)
    }

    /// How far the loads move a point of a node.
    pub fn displacement(&self, node: u32, point: Vector) -> Vector {
        self.motions[self.equations.system.group(node)]
            .at(point.as_dvec3() - self.equations.system.origin)
            .as_vec3()
    }
}

impl Search {
    async fn new(
        system: &System,
        level: &Level,
        motions: &mut [Six],
        mut unbalanced: Vec<Six>,
        meter: &Meter,
    ) -> Self {
        // Scaled to fit the new loads, the old answer is never a worse start than none.
        let graph = &level.graph;
        let (mut held, mut energy) = (system.zeros(meter).await, 0.0);
        let work = dot(motions, &unbalanced);
        if work != 0.0 && !level.is_exact() {
            graph.loads(motions, &mut held, meter).await;
            let scale = work / dot(motions, &held);
            motions.iter_mut().for_each(|motion| *motion = *motion * scale);
            add_scaled(&mut unbalanced, &held, -scale);
            energy = work * scale;
        } else {
            motions.fill(Six::ZERO);
        }
        Self {
            unbalanced,
            direction: system.zeros(meter).await,
            held,
            stiffness: 1.0,
            energy,
            gains: [0.0; 2],
            estimate: system.zeros(meter).await,
            scratch: Scratch::default(),
        }
    }

    /// One iteration. Returns the energy that it found, or what the trend foretold if that is more:
    /// one poor iteration is no sign that the answer is near.
    async fn step(&mut self, level: &Level, motions: &mut [Six], meter: &Meter) -> f64 {
        level.estimate(&self.unbalanced, &mut self.estimate, &mut self.scratch, meter).await;
        meter.spend(motions.len()).await;
        // The preconditioner is not quite linear, so conjugacy has to be enforced.
        let keep = -dot(&self.estimate, &self.held) / self.stiffness;
        for (direction, estimate) in self.direction.iter_mut().zip(&self.estimate) {
            *direction = *estimate + *direction * keep;
        }
        level.graph.loads(&self.direction, &mut self.held, meter).await;
        meter.spend(2 * motions.len()).await;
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

    fn is_done(&self, level: &Level, gain: f64) -> bool {
        let local = LOCAL_TOLERANCE * LOCAL_TOLERANCE * self.energy / level.graph.nodes() as f64;
        (level.is_exact() || gain <= OVERALL_TOLERANCE * OVERALL_TOLERANCE * self.energy)
            && (self.unbalanced.iter().zip(&level.compliances))
                .all(|(load, compliance)| compliance.times(load).dot(load) <= local)
    }
}
