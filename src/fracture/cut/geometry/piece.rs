//! A polyhedron with its faces triangulated, and its parts told apart.

use super::{Bounds, Face, Point, Polyhedron, Sets, triangulate, winding};

#[derive(Clone, Copy, Debug)]
pub struct Facet {
    pub corners: [u32; 3],
    pub face: Face,
}

#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub shape: Polyhedron,
    /// Those of one face are together.
    pub facets: Vec<Facet>,
    pub volume: f64,
}

impl Piece {
    pub fn new(shape: Polyhedron) -> Self {
        let (mut facets, mut edges) = (Vec::with_capacity(2 * shape.points.len()), Vec::new());
        for outline in shape.outlines().chunk_by(|a, b| a.0 == b.0) {
            let face = outline[0].0;
            edges.clear();
            edges.extend(outline.iter().map(|half| half.1));
            triangulate(&shape.points, &edges, |corners| facets.push(Facet { corners, face }));
        }
        Self { shape, facets, volume: 0.0 }.measured()
    }

    fn measured(mut self) -> Self {
        self.volume = super::volume(self.triangles());
        self
    }

    #[inline]
    pub fn triangle(&self, facet: &Facet) -> [Point; 3] {
        let [a, b, c] = facet.corners;
        let points = &self.shape.points;
        [points[a as usize], points[b as usize], points[c as usize]]
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Point; 3]> + Clone {
        self.facets.iter().map(|facet| self.triangle(facet))
    }

    pub fn faces(&self) -> impl Iterator<Item = &[Facet]> {
        self.facets.chunk_by(|a, b| a.face == b.face)
    }

    pub fn bounds(&self) -> Bounds {
        self.shape.bounds()
    }

    /// That of a sheet with the same volume and area.
    pub fn thickness(&self) -> f64 {
        2.0 * self.volume / self.triangles().map(super::area).sum::<f64>()
    }

    /// A point just in front of the largest triangle.
    pub fn point_beside(&self) -> Point {
        let largest = self.triangles().max_by(|a, b| super::area(*a).total_cmp(&super::area(*b)));
        largest.map_or(Point::ZERO, |[a, b, c]| {
            let lift = super::facing([a, b, c]).normalize_or_zero() * a.distance(b) * 1e-5;
            (a + b + c) / 3.0 + lift
        })
    }

    /// Each connected surface by itself. That of a cavity has a negative volume.
    pub fn surfaces(self) -> Vec<Self> {
        let mut sets = Sets::new(self.shape.points.len());
        self.shape.edges.iter().for_each(|edge| _ = sets.join(edge.ends[0], edge.ends[1]));
        // Only the triangles join a hole's edges to those around it.
        for &Facet { corners: [a, b, c], .. } in &self.facets {
            sets.join(a, b);
            sets.join(a, c);
        }
        let (owners, count) = sets.numbered();
        if count == 1 {
            return vec![self];
        }
        let mut parts = vec![Self::default(); count];
        let mut places = Vec::with_capacity(owners.len());
        for (&point, &owner) in self.shape.points.iter().zip(&owners) {
            let points = &mut parts[owner as usize].shape.points;
            places.push(points.len() as u32);
            points.push(point);
        }
        for mut edge in self.shape.edges {
            let part = &mut parts[owners[edge.ends[0] as usize] as usize];
            edge.ends = edge.ends.map(|end| places[end as usize]);
            part.shape.edges.push(edge);
        }
        for mut facet in self.facets {
            let part = &mut parts[owners[facet.corners[0] as usize] as usize];
            facet.corners = facet.corners.map(|corner| places[corner as usize]);
            part.facets.push(facet);
        }
        parts.into_iter().map(Self::measured).collect()
    }

    /// The separate solids, each with its cavities. What is under `least` in volume is left out.
    pub fn apart(self, least: f64) -> Vec<Self> {
        let mut surfaces = self.surfaces();
        surfaces.retain(|surface| surface.volume.abs() > least);
        let cavities: Vec<_> = surfaces.extract_if(.., |surface| surface.volume < 0.0).collect();
        for cavity in cavities {
            let inside = cavity.point_beside();
            let around = (surfaces.iter_mut())
                .filter(|solid| solid.volume > -cavity.volume)
                .filter(|solid| winding(solid.triangles(), inside) > 0.5)
                .min_by(|a, b| a.volume.total_cmp(&b.volume));
            if let Some(solid) = around {
                solid.append(&cavity);
            }
        }
        surfaces
    }

    pub fn append(&mut self, other: &Self) {
        let first = self.shape.points.len() as u32;
        self.shape.points.extend(&other.shape.points);
        self.shape.edges.extend(other.shape.edges.iter().copied().map(|mut edge| {
            edge.ends = edge.ends.map(|end| end + first);
            edge
        }));
        let moved = |facet: &Facet| Facet { corners: facet.corners.map(|at| at + first), ..*facet };
        self.facets.extend(other.facets.iter().map(moved));
        self.volume += other.volume;
    }
}
