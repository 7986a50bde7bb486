//! Arranges the chunks of a fracture into one tree.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::types::NO_INDEX;

/// Chunks by place: each one's parent, and whether it is a support chunk.
pub struct Tree {
    pub parents: Vec<u32>,
    pub supports: Vec<bool>,
    /// The place of each leaf, and of the support chunk that holds it.
    pub leaves: Vec<[u32; 2]>,
}

/// The pieces that were cut again, the whole solid first, and then the leaves.
pub struct Lineage {
    pub parents: Vec<u32>,
    pub first_leaf: usize,
}

impl Lineage {
    fn path(&self, node: u32) -> impl Iterator<Item = u32> {
        let parent = |&node: &u32| Some(self.parents[node as usize]).filter(|&up| up != NO_INDEX);
        std::iter::successors(Some(node), parent)
    }

    /// A leaf's ancestor at a level, or itself if it lies no deeper.
    fn at_level(&self, leaf: usize, level: u32) -> u32 {
        let path: Vec<u32> = self.path((self.first_leaf + leaf) as u32).collect();
        path[path.len().saturating_sub(level as usize + 1)]
    }

    /// `touches` has pairs of leaves and the area between them, and `volumes` each leaf's.
    pub fn tree(
        mut self,
        support_level: u32,
        clusters: usize,
        touches: &[([u32; 2], f64)],
        volumes: &[f64],
    ) -> Tree {
        let supports: Vec<u32> =
            (0..volumes.len()).map(|leaf| self.at_level(leaf, support_level)).collect();
        if clusters > 0 {
            self.cluster(clusters, touches, volumes);
        }
        // Slivers that went to a neighbour can leave a parent with one child or none.
        let mut children = vec![Vec::new(); self.parents.len()];
        let mut is_live = vec![false; self.parents.len()];
        for leaf in self.first_leaf..self.first_leaf + volumes.len() {
            for node in self.path(leaf as u32) {
                let parent = self.parents[node as usize];
                if !std::mem::replace(&mut is_live[node as usize], true) && parent != NO_INDEX {
                    children[parent as usize].push(node);
                }
            }
        }
        let mut places = vec![NO_INDEX; self.parents.len()];
        let (mut parents, mut queue, mut next) = (Vec::new(), vec![(0, NO_INDEX)], 0);
        while let Some(&(mut node, parent)) = queue.get(next) {
            places[node as usize] = next as u32;
            while let [only] = children[node as usize][..] {
                (node, places[only as usize]) = (only, next as u32);
            }
            parents.push(parent);
            queue.extend(children[node as usize].iter().map(|&child| (child, next as u32)));
            next += 1;
        }
        let place = |(leaf, &support): (usize, &u32)| {
            [places[self.first_leaf + leaf], places[support as usize]]
        };
        let leaves: Vec<_> = supports.iter().enumerate().map(place).collect();
        let mut supports = vec![false; parents.len()];
        leaves.iter().for_each(|&[_, support]| supports[support as usize] = true);
        Tree { parents, supports, leaves }
    }

    /// Joins the smallest cluster to a neighbour until `wanted` are left, or none has a neighbour.
    fn cluster(&mut self, wanted: usize, touches: &[([u32; 2], f64)], leaf_volumes: &[f64]) {
        let tops: Vec<u32> = (0..leaf_volumes.len()).map(|leaf| self.at_level(leaf, 1)).collect();
        let mut clusters: BTreeMap<u32, Cluster> = BTreeMap::new();
        for (&top, volume) in tops.iter().zip(leaf_volumes) {
            let new = || Cluster { members: vec![top], ..Cluster::default() };
            clusters.entry(top).or_insert_with(new).volume += volume;
        }
        for &(leaves, area) in touches {
            let [a, b] = leaves.map(|leaf| tops[leaf as usize]);
            for (from, to) in [(a, b), (b, a)].into_iter().filter(|_| a != b) {
                *clusters.entry(from).or_default().areas.entry(to).or_default() += area;
            }
        }
        let entry = |name: u32, cluster: &Cluster| Reverse((cluster.volume.to_bits(), name));
        let mut queue: BinaryHeap<_> = clusters.iter().map(|(&name, c)| entry(name, c)).collect();
        while let Some(Reverse((volume, name))) = queue.pop().filter(|_| clusters.len() > wanted) {
            let Some(small) = clusters.get(&name).filter(|c| c.volume.to_bits() == volume) else {
                continue;
            };
            let appeal = |&(other, area): &(&u32, &f64)| area / clusters[other].volume;
            let host = small.areas.iter().max_by(|a, b| appeal(a).total_cmp(&appeal(b)));
            let Some((host, small)) =
                host.map(|(&host, _)| host).and_then(|h| Some((h, clusters.remove(&name)?)))
            else {
                continue;
            };
            for (other, area) in small.areas {
                clusters.entry(other).or_default().areas.remove(&name);
                for (from, to) in
                    [(host, other), (other, host)].into_iter().filter(|_| other != host)
                {
                    *clusters.entry(from).or_default().areas.entry(to).or_default() += area;
                }
            }
            let joined = clusters.entry(host).or_default();
            joined.volume += small.volume;
            joined.members.extend(small.members);
            queue.push(entry(host, joined));
        }
        for cluster in clusters.into_values() {
            let parent = self.parents.len() as u32;
            self.parents.push(0);
            cluster.members.into_iter().for_each(|member| self.parents[member as usize] = parent);
        }
    }
}

#[derive(Default)]
struct Cluster {
    members: Vec<u32>,
    volume: f64,
    /// What it shares with each neighbour.
    areas: BTreeMap<u32, f64>,
}
