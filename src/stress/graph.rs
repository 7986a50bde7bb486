//! A network of springs: the stiffness matrix at one level of detail.

use std::ops::Range;

use super::block::{Six, Symmetric};

/// Who is joined to whom. Each link is listed once, under its lower node. The node one past the
/// last is the ground.
pub struct Links {
    starts: Vec<u32>,
    pub others: Vec<u32>,
}

impl Links {
    /// Merges repeated pairs. Also returns the link that each pair became, if its ends differ.
    pub fn new(nodes: usize, pairs: &[[u32; 2]]) -> (Self, Vec<Option<u32>>) {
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
            sorted[*next as usize] = (pair, a.max(b));
            *next += 1;
        }

        let mut links = Self { starts: vec![0], others: Vec::with_capacity(sorted.len()) };
        let mut became = vec![None; pairs.len()];
        let mut latest: Vec<Option<u32>> = vec![None; nodes + 1];
        let mut from = 0;
        for &end in &ends[..nodes] {
            let first = Some(links.others.len() as u32);
            for &(pair, other) in &sorted[from..end as usize] {
                if latest[other as usize] < first {
                    latest[other as usize] = Some(links.others.len() as u32);
                    links.others.push(other);
                }
                became[pair] = latest[other as usize];
            }
            links.starts.push(links.others.len() as u32);
            from = end as usize;
        }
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
    /// `add` adds the stiffness of one of `pairs` to a spring.
    pub fn new(nodes: usize, pairs: &[[u32; 2]], add: impl Fn(usize, &mut Symmetric)) -> Self {
        let (links, became) = Links::new(nodes, pairs);
        let mut springs = vec![Symmetric::ZERO; links.others.len()];
        for (pair, link) in became.into_iter().enumerate() {
            if let Some(link) = link {
                add(pair, &mut springs[link as usize]);
            }
        }
        Self { links, springs }
    }

    pub fn nodes(&self) -> usize {
        self.links.nodes()
    }

    pub fn zeros(&self) -> Vec<Six> {
        vec![Six::ZERO; self.nodes() + 1]
    }

    /// The springs from a node to those after it.
    #[inline]
    pub fn onward(&self, node: usize) -> impl Iterator<Item = (usize, &Symmetric)> {
        self.links.onward(node, &self.springs)
    }

    /// Each node's compliance while all its neighbours are held.
    pub fn compliances(&self) -> Vec<Symmetric> {
        let mut sums = vec![Symmetric::ZERO; self.nodes() + 1];
        for node in 0..self.nodes() {
            for (other, spring) in self.onward(node) {
                sums[node].add(spring);
                sums[other].add(spring);
            }
            sums[node] = Symmetric::of(&sums[node].block().inverse());
        }
        sums.pop();
        sums
    }

    /// The loads that hold the nodes at `motions`.
    pub fn loads(&self, motions: &[Six], loads: &mut [Six]) {
        loads.fill(Six::ZERO);
        for node in 0..self.nodes() {
            let mut sum = loads[node];
            for (other, spring) in self.onward(node) {
                let wrench = spring.times(&(motions[node] - motions[other]));
                sum += wrench;
                loads[other] -= wrench;
            }
            loads[node] = sum;
        }
        loads[self.nodes()] = Six::ZERO;
    }
}
