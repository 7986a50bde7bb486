//! Groups of nearby support chunks. One collider for each chunk is slow to simulate, and one for
//! all of them is slow to rebuild.

use super::{Asset, Link, Lists, Role, WORLD};
use crate::math::{Aabb, BoundingVolume};

const LARGEST_GROUP: usize = 32;

impl Asset {
    /// Puts `chunks` into new groups, by halving along the longest side.
    pub(super) fn group(&mut self, chunks: &mut [u32]) {
        if chunks.len() <= LARGEST_GROUP {
            let group = self.group_bounds.len() as u32;
            chunks.iter().for_each(|&chunk| self.chunks[chunk as usize].group = group);
            self.group_bounds.push(Aabb::new_invalid());
            return;
        }
        let centroid = |chunk: u32| self.chunk(chunk).bulk.centroid;
        let axis =
            Aabb::from_points(chunks.iter().map(|&at| centroid(at))).extents().max_position();
        let half = chunks.len() / 2;
        chunks.select_nth_unstable_by(half, |&a, &b| {
            centroid(a)[axis].total_cmp(&centroid(b)[axis]).then(a.cmp(&b))
        });
        let (low, high) = chunks.split_at_mut(half);
        self.group(low);
        self.group(high);
    }

    /// Derives each chunk's links, and each group's members and bounds.
    pub(super) fn connect(&mut self) {
        let is_held = |at: u32| at == WORLD || self.chunks[at as usize].role == Role::Support;
        // A chunk that was cut at run time has handed its bonds on to its children.
        let bonds = self.bonds.iter().zip(0..).filter(|(b, _)| b.chunks.into_iter().all(is_held));
        let ends = bonds.flat_map(|(&super::Bond { chunks: [a, b], .. }, bond)| {
            [(a, Link { bond, other: b }), (b, Link { bond, other: a })]
        });
        self.links = Lists::new(self.chunks.len(), ends.filter(|&(chunk, _)| chunk != WORLD));
        let supports = self.chunks.iter().zip(0..).filter(|(chunk, _)| chunk.role == Role::Support);
        let members = supports.clone().map(|(chunk, index)| (chunk.group, index));
        self.members = Lists::new(self.group_bounds.len(), members);
        for (chunk, index) in supports {
            let bounds = &mut self.group_bounds[chunk.group as usize];
            bounds.merge(&chunk.bounds);
            for link in self.links.of(index) {
                bounds.take_point(self.bonds[link.bond as usize].section.centroid);
            }
        }
    }
}
