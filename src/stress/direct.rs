//! The exact solve of the coarsest level, by sparse elimination.
//!
//! Removing a node joins its neighbours by new springs. A pivot is always the sum of the springs
//! that remain and never a difference, so a long beam loses no precision.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::block::{Block, Six};
use super::graph::{Graph, Links};

pub struct Factors {
    /// The nodes in the order of their removal. The rest is indexed by place in this order.
    order: Vec<u32>,
    /// How each node follows the neighbours that it had when it was removed.
    follows: Graph,
    compliances: Vec<Block>,
}

impl Factors {
    /// Gives up if that would take more than `most_work` block products.
    pub fn new(graph: &Graph, most_work: usize) -> Option<Self> {
        let nodes = graph.nodes();
        let (order, mut neighbours) = least_degree_order(&graph.links, most_work)?;
        let mut place = vec![nodes as u32; nodes + 1];
        for (index, &node) in order.iter().enumerate() {
            place[node as usize] = index as u32;
        }
        let mut pairs = Vec::new();
        for (index, &node) in order.iter().enumerate() {
            let others = &mut neighbours[node as usize];
            others.iter_mut().for_each(|other| *other = place[*other as usize]);
            others.sort_unstable();
            pairs.extend(others.iter().map(|&other| [index as u32, other]));
        }

        let Graph { links, mut springs } = Graph::new(nodes, &pairs, |_, _| {});
        for (pair, spring) in graph.links.pairs().zip(&graph.springs) {
            let [a, b] = pair.map(|node| place[node as usize]);
            let row = links.of(a.min(b) as usize);
            let offset = links.others[row.clone()].partition_point(|&other| other < a.max(b));
            springs[row.start + offset] = *spring;
        }
        let compliances = (0..nodes).map(|node| eliminate(&links, &mut springs, node)).collect();
        Some(Self { order, follows: Graph { links, springs }, compliances })
    }

    pub fn solve(&self, loads: &[Six], motions: &mut [Six]) {
        let mut values: Vec<Six> =
            self.order.iter().map(|&node| loads[node as usize]).chain([Six::ZERO]).collect();
        for node in 0..self.order.len() {
            let load = values[node];
            for (other, follows) in self.follows.onward(node) {
                values[other] += follows.transposed_times(&load);
            }
        }
        values[self.order.len()] = Six::ZERO;
        for node in (0..self.order.len()).rev() {
            // The shares add up to one, so only motion relative to one neighbour need be rounded.
            let mut onward = self.follows.onward(node);
            let base = onward.next().map_or(Six::ZERO, |(other, _)| values[other]);
            let mut motion = self.compliances[node].times(&values[node]);
            for (other, follows) in onward {
                motion += follows.times(&(values[other] - base));
            }
            values[node] = base + motion;
            motions[self.order[node] as usize] = values[node];
        }
    }
}

/// Turns a node's springs into the shares by which it follows each neighbour, and returns its
/// compliance.
fn eliminate(links: &Links, springs: &mut [Block], node: usize) -> Block {
    let row = links.of(node);
    let (done, later) = springs.split_at_mut(row.end);
    let (own, others) = (&mut done[row.start..], &links.others[row.clone()]);
    let mut pivot = Block::ZERO;
    own.iter().for_each(|spring| pivot.add(spring));
    let compliance = pivot.inverse();

    for i in (0..own.len()).rev() {
        if i + 1 < own.len() {
            let pull = own[i].transposed();
            let mut link = links.of(others[i] as usize).start;
            for j in i + 1..own.len() {
                while links.others[link] != others[j] {
                    link += 1;
                }
                later[link - row.end].add_product(&pull, &own[j]);
            }
        }
        let spring = std::mem::replace(&mut own[i], Block::ZERO);
        own[i].add_product(&compliance, &spring);
    }
    compliance
}

/// An order of removal, and the neighbours that each node has when its turn comes.
fn least_degree_order(links: &Links, most_work: usize) -> Option<(Vec<u32>, Vec<Vec<u32>>)> {
    let nodes = links.nodes();
    let mut neighbours = vec![Vec::new(); nodes + 1];
    for [a, b] in links.pairs() {
        neighbours[a as usize].push(b);
        neighbours[b as usize].push(a);
    }
    let mut queue: BinaryHeap<_> =
        (0..nodes).map(|node| Reverse((neighbours[node].len() as u32, node as u32))).collect();
    let mut removed = vec![false; nodes];
    let mut seen = vec![0u64; nodes + 1];
    let (mut order, mut work, mut visit) = (Vec::with_capacity(nodes), 0, 0);

    while let Some(Reverse((degree, node))) = queue.pop() {
        if removed[node as usize] || neighbours[node as usize].len() != degree as usize {
            continue;
        }
        // Degrees seldom fall until the last clique, which shows a lost cause early.
        let (degree, left) = (degree as usize, nodes - order.len());
        let cost = degree * (degree + 1) / 2;
        if work + cost * left.saturating_sub(degree * 2 / 3).max(1) > most_work {
            return None;
        }
        work += cost;
        removed[node as usize] = true;
        order.push(node);

        let clique = std::mem::take(&mut neighbours[node as usize]);
        for &member in clique.iter().filter(|&&member| member as usize != nodes) {
            let list = &mut neighbours[member as usize];
            list.retain(|&other| other != node);
            visit += 1;
            list.iter().chain([&member]).for_each(|&other| seen[other as usize] = visit);
            list.extend(clique.iter().filter(|&&other| seen[other as usize] != visit));
            queue.push(Reverse((list.len() as u32, member)));
        }
        neighbours[node as usize] = clique;
    }
    Some((order, neighbours))
}
