//! A closed surface, held as its edges alone.
//!
//! A face is whatever its edges enclose, holes and separate regions included. Every edge has a face
//! on each side, so no rounding in a cut can leave the surface open.

use super::{Bounds, Facet, Point, sides};

/// Names a plane region: part of a triangle of the source, or one side of a cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Face {
    origin: u32,
    /// Tells apart the flat fragments of a face that a warp has creased.
    pub fragment: u32,
}

impl Face {
    const CUT: u32 = 1 << 31;

    /// For a cut whose face never reaches a mesh. No two on one polyhedron may share a number.
    pub fn scrap(number: u32) -> Self {
        Self { origin: u32::MAX, fragment: number }
    }

    pub fn outer(triangle: u32) -> Self {
        Self { origin: triangle, fragment: 0 }
    }

    pub fn cut(cut: u32, back: bool) -> Self {
        Self { origin: Self::CUT | cut << 1 | u32::from(back), fragment: 0 }
    }

    pub fn triangle(self) -> Option<u32> {
        (self.origin < Self::CUT).then_some(self.origin)
    }

    /// Which cut made it, and on which side.
    pub fn side(self) -> Option<(u32, bool)> {
        self.origin.checked_sub(Self::CUT).map(|side| (side >> 1, side & 1 == 1))
    }
}

/// The first face runs along it from the first end, and the second face runs back.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub ends: [u32; 2],
    pub faces: [Face; 2],
}

#[derive(Clone, Debug, Default)]
pub struct Polyhedron {
    pub points: Vec<Point>,
    pub edges: Vec<Edge>,
}

impl Polyhedron {
    /// Gives nothing if the facets are not closed.
    pub fn of_facets(points: Vec<Point>, facets: &[Facet]) -> Option<Self> {
        let halves = facets.iter().flat_map(|facet| sides(facet.corners).map(|s| (s, facet.face)));
        let mut halves: Vec<_> = (halves.filter(|([a, b], _)| a != b))
            .map(|([a, b], face)| ([a.min(b), a.max(b)], a > b, face))
            .collect();
        halves.sort_unstable();
        let mut edges = Vec::with_capacity(halves.len() / 2);
        for run in halves.chunk_by(|a, b| a.0 == b.0) {
            let (forward, back) = run.split_at(run.partition_point(|half| !half.1));
            (forward.len() == back.len()).then_some(())?;
            edges.extend(
                forward.iter().zip(back).map(|(a, b)| Edge { ends: a.0, faces: [a.2, b.2] }),
            );
        }
        edges.retain(|edge| edge.faces[0] != edge.faces[1]);
        let mut polyhedron = Self { points, edges };
        polyhedron.drop_unused_points();
        Some(polyhedron)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.points.iter().copied())
    }

    pub fn drop_unused_points(&mut self) {
        let mut places = vec![u32::MAX; self.points.len()];
        let mut used = Vec::with_capacity(self.points.len());
        for end in self.edges.iter_mut().flat_map(|edge| &mut edge.ends) {
            if places[*end as usize] == u32::MAX {
                places[*end as usize] = used.len() as u32;
                used.push(self.points[*end as usize]);
            }
            *end = places[*end as usize];
        }
        self.points = used;
    }

    /// Every edge as each of its two faces sees it, sorted by face.
    pub fn outlines(&self) -> Vec<(Face, [u32; 2])> {
        let mut halves = Vec::with_capacity(2 * self.edges.len());
        for &Edge { ends: [a, b], faces } in &self.edges {
            halves.extend([(faces[0], [a, b]), (faces[1], [b, a])]);
        }
        halves.sort_unstable_by_key(|&(Face { origin, fragment }, [a, b])| {
            u128::from(origin) << 96
                | u128::from(fragment) << 64
                | u128::from(a) << 32
                | u128::from(b)
        });
        halves
    }
}
