//! The preconditioner: relax each node, correct by a coarser graph of rigid groups, relax again.

use super::block::{Six, Symmetric, add_scaled, dot};
use super::direct::Factors;
use super::graph::Graph;
use super::grouping::Groups;

/// The block products that factorising may take: this many, and more for each spring of the finest
/// level. The first level that fits is the coarsest.
const FREE_WORK: usize = 20_000;
const WORK_PER_SPRING: usize = 6;
/// Groups of four. Larger ones are too stiff in bending to correct a wall under a side load.
const PAIRINGS: u32 = 2;
const FETCHED_TOGETHER: usize = 128;

pub struct Level {
    pub graph: Graph,
    pub compliances: Vec<Symmetric>,
    method: Method,
}

enum Method {
    Direct(Factors),
    Coarsen(Groups, Box<Level>),
}

/// Scratch vectors for one level's correction, and for those below it.
#[derive(Default)]
pub struct Scratch {
    loads: Vec<Six>,
    motions: [Vec<Six>; 2],
    held: [Vec<Six>; 2],
    unbalanced: Vec<Six>,
    below: Option<Box<Scratch>>,
}

impl Level {
    pub fn new(graph: Graph) -> Self {
        let most_work = FREE_WORK + WORK_PER_SPRING * graph.springs.len();
        Self::within(graph, most_work)
    }

    fn within(graph: Graph, most_work: usize) -> Self {
        let method = Factors::new(&graph, most_work).map(Method::Direct).unwrap_or_else(|| {
            let pairs: Vec<_> = graph.links.pairs().collect();
            let strengths: Vec<_> = graph.springs.iter().map(Symmetric::strength).collect();
            let groups = Groups::new(graph.nodes(), &pairs, &strengths, PAIRINGS);
            let pairs: Vec<_> = pairs.into_iter().map(|pair| groups.ends(pair)).collect();
            let coarse = Graph::new(groups.count, &pairs, |i, sum| sum.add(&graph.springs[i]));
            Method::Coarsen(groups, Box::new(Self::within(coarse, most_work)))
        });
        Self { compliances: graph.compliances(), graph, method }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.method, Method::Direct(_))
    }

    /// Estimates the motions that `loads` cause.
    pub fn estimate(&self, loads: &[Six], motions: &mut [Six], scratch: &mut Scratch) {
        let (groups, coarse) = match &self.method {
            Method::Direct(factors) => return factors.solve(loads, motions),
            Method::Coarsen(groups, coarse) => (groups, coarse),
        };
        let nodes = self.graph.nodes();
        let group = |node: usize| groups.of[node] as usize;

        // Each sweep reads a node's springs once, since fetching them costs more than using them.
        // Backward Gauss-Seidel leaves unbalanced only the pull of earlier nodes on later ones.
        let unbalanced = &mut scratch.unbalanced;
        unbalanced.resize(nodes + 1, Six::ZERO);
        motions[nodes] = Six::ZERO;
        for node in (0..nodes).rev() {
            if (nodes - 1 - node).is_multiple_of(FETCHED_TOGETHER) {
                self.fetch((node + 1).saturating_sub(FETCHED_TOGETHER), node);
            }
            let mut load = loads[node];
            for (other, spring) in self.graph.onward(node) {
                load += spring.times(&motions[other]);
            }
            let motion = self.compliances[node].times(&load);
            (motions[node], unbalanced[node]) = (motion, Six::ZERO);
            for (other, spring) in self.graph.onward(node) {
                unbalanced[other] += spring.times(&motion);
            }
        }

        scratch.loads.clear();
        scratch.loads.resize(groups.count + 1, Six::ZERO);
        for (node, load) in unbalanced[..nodes].iter().enumerate() {
            scratch.loads[group(node)] += *load;
        }
        coarse.correct(scratch);

        // Forward Gauss-Seidel. The groups' shifts are large, so only their differences are used.
        let Scratch { motions: [shifts, _], unbalanced, .. } = scratch;
        for node in 0..nodes {
            let (shift, mut load) = (shifts[group(node)], unbalanced[node]);
            for (other, spring) in self.graph.onward(node) {
                if group(other) != group(node) {
                    let wrench = spring.times(&(shifts[group(other)] - shift));
                    load += wrench;
                    unbalanced[other] -= wrench;
                }
            }
            let change = self.compliances[node].times(&load);
            motions[node] += change + shift;
            for (other, spring) in self.graph.onward(node) {
                unbalanced[other] += spring.times(&change);
            }
        }
    }

    /// Brings a run of nodes into the cache. The processor does not foresee a backward sweep.
    fn fetch(&self, first: usize, last: usize) {
        let links = &self.graph.links;
        let springs = &self.graph.springs[links.of(first).start..links.of(last).end];
        for blocks in [springs, &self.compliances[first..=last]] {
            std::hint::black_box(blocks.iter().fold(0, |bits, block| bits ^ block.touch()));
        }
    }

    /// Solves this level for `scratch.loads` into `scratch.motions[0]`: exactly, or by two steps of
    /// conjugate gradients, which keeps the rate of convergence the same at any depth.
    fn correct(&self, scratch: &mut Scratch) {
        let Scratch { loads, motions: [first, second], held: [held_first, held_second], .. } =
            scratch;
        let below = scratch.below.get_or_insert_default();
        first.resize(loads.len(), Six::ZERO);
        self.estimate(loads, first, below);
        if self.is_exact() {
            return;
        }
        for vector in [&mut *second, held_first, held_second] {
            vector.resize(loads.len(), Six::ZERO);
        }

        self.graph.loads(first, held_first);
        let stiffness = dot(first, held_first);
        if stiffness <= 0.0 {
            return;
        }
        let mut step = dot(first, loads) / stiffness;
        add_scaled(loads, held_first, -step);

        self.estimate(loads, second, below);
        self.graph.loads(second, held_second);
        let (coupling, own) = (dot(second, held_first), dot(second, held_second));
        let remaining = own - coupling * coupling / stiffness;
        let next = if remaining > own * 1e-9 { dot(second, loads) / remaining } else { 0.0 };
        step -= next * coupling / stiffness;
        for (first, second) in first.iter_mut().zip(second) {
            *first = *first * step + *second * next;
        }
    }
}
