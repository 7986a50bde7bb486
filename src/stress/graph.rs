//! A network of springs: the stiffness matrix at one level of detail.

use std::ops::Range;

use super::Meter;
use super::block::{Six, Symmetric};

/// Who is joined to whom. Each link is listed once, under its lower node. The node one past the
/// last is the ground.
pub struct Links {
    starts: Vec<u32>,
    pub others: Vec<u32>,
}

impl Links {
    /// Merges repeated pairs. Also returns the link that each pair became, if its ends differ.
    pub async fn new(nodes: usize, pairs: &[[u32; 2]], meter: &Meter) -> (Self, Vec<Option<u32>>) {
        meter.spend(2 * pairs.len()).await;
        let mut ends = vec![0u32; nodes + 1];
        let proper = || pairs.iter().enumerate().filter(|(_, [a, b])| a != b);
        for (_, &[a, b]) in proper() {
            ends[a.min(b) as usize + 1] += 1;
        }
        for node in 0..nodes {
            ends[node + 1] += ends[node];
        }
        let mut sorted = vec![(0, 0); ends[nodes] as usize];
        for (pair, &[a, b]) in proper() {
            let next = &mut ends[a.min(b) as usize];
            sorted[*next as usize] = (pair as u32, a.max(b));
            *next += 1;
        }

        let mut links = Self { starts: vec![0], others: Vec::with_capacity(sorted.len()) };
        let mut became = vec![None; pairs.len()];
        let mut latest: Vec<Option<u32>> = vec![None; nodes + 1];
        let mut from = 0;
        let merge = |node: usize| {
            let end = ends[node];
            let first = Some(links.others.len() as u32);
            for &(pair, other) in &sorted[from..end as usize] {
                if latest[other as usize] < first {
                    latest[other as usize] = Some(links.others.len() as u32);
                    links.others.push(other);
                }
                became[pair as usize] = latest[other as usize];
            }
            links.starts.push(links.others.len() as u32);
            from = end as usize;
        };
        meter.each(nodes, 3 * pairs.len(), merge).await;
        (links, became)
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn of(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    /// The nodes after one that it is linked to, each with its link's entry in `values`.
    #[inline]
    pub fn onward<'a, T>(
        &'a self,
        node: usize,
        values: &'a [T],
    ) -> impl Iterator<Item = (usize, &'a T)> {
        self.others[self.of(node)].iter().map(|&to| to as usize).zip(&values[self.of(node)])
    }

    /// The ends of each link, in order.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.nodes())
            .flat_map(|node| self.others[self.of(node)].iter().map(move |&to| [node as u32, to]))
    }
}

/// Vectors over a graph have one more entry than it has nodes: the ground's, which stays zero.
pub struct Graph {
    pub links: Links,
    pub springs: Vec<Symmetric>,
}

impl Graph {
    /// `add` adds the stiffness of one of `pairs` to a spring, for so many ticks.
    pub async fn new(
        nodes: usize,
        pairs: &[[u32; 2]],
        (add, ticks): (impl Fn(usize, &mut Symmetric), usize),
        meter: &Meter,
    ) -> Self {
        let (links, became) = Links::new(nodes, pairs, meter).await;
        let count = links.others.len();
        let mut springs = meter.collect(count, 12 * count, |_| Symmetric::ZERO).await;
        let add = |pair: usize| {
            if let Some(link) = became[pair] {
                add(pair, &mut springs[link as usize]);
            }
        };
        meter.each(pairs.len(), ticks * pairs.len(), add).await;
        Self { links, springs }
    }

    pub fn nodes(&self) -> usize {
        self.links.nodes()
    }

    /// The springs from a node to those after it.
    #[inline]
    pub fn onward(&self, node: usize) -> impl Iterator<Item = (usize, &Symmetric)> {
        self.links.onward(node, &self.springs)
    }

    /// Each node's compliance while all its neighbours are held.
    pub async fn compliances(&self, meter: &Meter) -> Vec<Symmetric> {
        let nodes = self.nodes();
        let mut sums = meter.collect(nodes + 1, 12 * nodes, |_| Symmetric::ZERO).await;
        let invert = |node: usize| {
            for (other, spring) in self.onward(node) {
                sums[node].add(spring);
                sums[other].add(spring);
            }
            sums[node] = Symmetric::of(&sums[node].block().inverse());
        };
        meter.each(nodes, 20 * nodes + 4 * self.springs.len(), invert).await;
        sums.pop();
        sums
    }

    /// The loads that hold the nodes at `motions`.
    pub async fn loads(&self, motions: &[Six], loads: &mut [Six], meter: &Meter) {
        loads.fill(Six::ZERO);
        let pull = |node: usize| {
            let mut sum = loads[node];
            for (other, spring) in self.onward(node) {
                let wrench = spring.times(&(motions[node] - motions[other]));
                sum += wrench;
                loads[other] -= wrench;
            }
            loads[node] = sum;
        };
        meter.each(self.nodes(), 2 * self.springs.len(), pull).await;
        loads[self.nodes()] = Six::ZERO;
    }
}
