//! The preconditioner: relax each node, correct by a coarser graph of rigid groups, relax again.

use std::pin::Pin;

use super::Meter;
use super::block::{Six, Symmetric, add_scaled, dot};
use super::direct::Factors;
use super::graph::Graph;
use super::grouping::Groups;
use crate::prefetch::prefetch_all;

/// The block products that factorising may take: this many, and more for each spring of the finest
/// level. The first level that fits is the coarsest.
const FREE_WORK: usize = 20_000;
const WORK_PER_SPRING: usize = 6;
/// Groups of four. Larger ones are too stiff in bending to correct a wall under a side load.
const PAIRINGS: u32 = 2;
/// How many nodes ahead the cache is asked for.
const LOOK_AHEAD: usize = 8;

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

type Recursion<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

async fn coarsen(graph: &Graph, meter: &Meter) -> (Groups, Graph) {
    let (springs, count) = (&graph.springs, graph.springs.len());
    let strengths = meter.collect(count, 3 * count, |at| springs[at].strength()).await;
    let mut pairs: Vec<_> = graph.links.pairs().collect();
    let groups = Groups::new(graph.nodes(), &pairs, &strengths, PAIRINGS, meter).await;
    pairs.iter_mut().for_each(|pair| *pair = groups.ends(*pair));
    let add = |at: usize, sum: &mut Symmetric| sum.add(&springs[at]);
    let coarse = Graph::new(groups.count, &pairs, (add, 4), meter).await;
    (groups, coarse)
}

impl Level {
    pub async fn new(graph: Graph, meter: &Meter) -> Self {
        let most_work = FREE_WORK + WORK_PER_SPRING * graph.springs.len();
        Self::within(graph, most_work, meter).await
    }

    fn within(graph: Graph, most_work: usize, meter: &Meter) -> Recursion<'_, Self> {
        Box::pin(async move {
            let method = match Factors::new(&graph, most_work, meter).await {
                Some(factors) => Method::Direct(factors),
                None => {
                    let (groups, coarse) = coarsen(&graph, meter).await;
                    Method::Coarsen(groups, Box::new(Self::within(coarse, most_work, meter).await))
                }
            };
            Self { compliances: graph.compliances(meter).await, graph, method }
        })
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.method, Method::Direct(_))
    }

    /// Estimates the motions that `loads` cause.
    pub async fn estimate(
        &self,
        loads: &[Six],
        motions: &mut [Six],
        scratch: &mut Scratch,
        meter: &Meter,
    ) {
        let (groups, coarse) = match &self.method {
            Method::Direct(factors) => return factors.solve(loads, motions, meter).await,
            Method::Coarsen(groups, coarse) => (groups, coarse),
        };
        let (nodes, sweep_ticks) = (self.graph.nodes(), 3 * self.graph.springs.len());
        let group = |node: usize| groups.of[node] as usize;

        // Each sweep reads a node's springs once, since fetching them costs more than using them.
        // Backward Gauss-Seidel leaves unbalanced only the pull of earlier nodes on later ones.
        let unbalanced = &mut scratch.unbalanced;
        unbalanced.resize(nodes + 1, Six::ZERO);
        motions[nodes] = Six::ZERO;
        let backward = |turn: usize| {
            let node = nodes - 1 - turn;
            self.prefetch(node.wrapping_sub(LOOK_AHEAD));
            let mut load = loads[node];
            for (other, spring) in self.graph.onward(node) {
                load += spring.times(&motions[other]);
            }
            let motion = self.compliances[node].times(&load);
            (motions[node], unbalanced[node]) = (motion, Six::ZERO);
            for (other, spring) in self.graph.onward(node) {
                unbalanced[other] += spring.times(&motion);
            }
        };
        meter.each(nodes, sweep_ticks, backward).await;

        scratch.loads.clear();
        scratch.loads.resize(groups.count + 1, Six::ZERO);
        for (node, load) in unbalanced[..nodes].iter().enumerate() {
            scratch.loads[group(node)] += *load;
        }
        coarse.boxed_correct(scratch, meter).await;

        // Forward Gauss-Seidel. The groups' shifts are large, so only their differences are used.
        let Scratch { motions: [shifts, _], unbalanced, .. } = scratch;
        let forward = |node: usize| {
            self.prefetch(node + LOOK_AHEAD);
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
        };
        meter.each(nodes, sweep_ticks, forward).await;
    }

    #[inline(always)]
    fn prefetch(&self, node: usize) {
        if let Some(compliance) = self.compliances.get(node) {
            prefetch_all(std::slice::from_ref(compliance));
            prefetch_all(&self.graph.springs[self.graph.links.of(node)]);
        }
    }

    fn boxed_correct<'a>(
        &'a self,
        scratch: &'a mut Scratch,
        meter: &'a Meter,
    ) -> Recursion<'a, ()> {
        Box::pin(self.correct(scratch, meter))
    }

    /// Solves this level for `scratch.loads` into `scratch.motions[0]`: exactly, or by two steps of
    /// conjugate gradients, which keeps the rate of convergence the same at any depth.
    async fn correct(&self, scratch: &mut Scratch, meter: &Meter) {
        let Scratch { loads, motions: [first, second], held: [held_first, held_second], .. } =
            scratch;
        let below = scratch.below.get_or_insert_default();
        first.resize(loads.len(), Six::ZERO);
        self.estimate(loads, first, below, meter).await;
        if self.is_exact() {
            return;
        }
        for vector in [&mut *second, held_first, held_second] {
            vector.resize(loads.len(), Six::ZERO);
        }

        self.graph.loads(first, held_first, meter).await;
        let stiffness = dot(first, held_first);
        if stiffness <= 0.0 {
            return;
        }
        let mut step = dot(first, loads) / stiffness;
        add_scaled(loads, held_first, -step);

        self.estimate(loads, second, below, meter).await;
        self.graph.loads(second, held_second, meter).await;
        let (coupling, own) = (dot(second, held_first), dot(second, held_second));
        let remaining = own - coupling * coupling / stiffness;
        let next = if remaining > own * 1e-9 { dot(second, loads) / remaining } else { 0.0 };
        step -= next * coupling / stiffness;
        for (first, second) in first.iter_mut().zip(second) {
            *first = *first * step + *second * next;
        }
    }
}
