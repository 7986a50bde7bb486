//! The whole of a convex shape's face, of which parry keeps only the first four corners.

use parry3d::query::PointQuery;
use parry3d::shape::{
    PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Segment, Shape, Triangle,
};
use smallvec::SmallVec;

use crate::math::Vector;

/// A face with more is thinned out. The solver numbers a manifold's points with one byte.
const MOST_CORNERS: usize = 32;

/// The edge of a quad that only runs across a face.
pub const DIAGONAL: PackedFeatureId = PackedFeatureId::UNKNOWN;

#[derive(Clone, Copy)]
pub struct Corner {
    pub point: Vector,
    pub id: PackedFeatureId,
    /// The one that leads to the next corner.
    edge: PackedFeatureId,
}

/// The side of a capsule or a cylinder has two corners.
pub struct Face {
    id: PackedFeatureId,
    pub corners: SmallVec<[Corner; 8]>,
}

impl Face {
    /// The one that looks most nearly along `normal`. `faces` are those of `shape`.
    pub fn facing(
        shape: &dyn Shape,
        faces: &dyn PolygonalFeatureMap,
        normal: Vector,
        near: Vector,
    ) -> Self {
        let mut quad = PolygonalFeature::default();
        faces.local_support_feature_toward(normal, near, &mut quad);
        let Some(hull) = shape.as_convex_polyhedron() else {
            let corner = |at: usize| Corner {
                point: quad.vertices[at],
                id: quad.vids[at],
                edge: quad.eids[at],
            };
            return Self { id: quad.fid, corners: (0..quad.num_vertices).map(corner).collect() };
        };
        let face = &hull.faces()[quad.fid.unpack().unwrap_face() as usize];
        let (first, count) =
            (face.first_vertex_or_edge as usize, face.num_vertices_or_edges as usize);
        let corner = |at: usize| {
            let vertex = hull.vertices_adj_to_face()[at];
            Corner {
                point: hull.points()[vertex as usize],
                id: PackedFeatureId::vertex(vertex),
                edge: PackedFeatureId::edge(hull.edges_adj_to_face()[at]),
            }
        };
        let places = (first..first + count).step_by(count.div_ceil(MOST_CORNERS));
        Self { id: quad.fid, corners: places.map(corner).collect() }
    }

    /// A fan from the first corner.
    pub fn quads(&self) -> impl Iterator<Item = PolygonalFeature> {
        let last = self.corners.len() - 1;
        (1..last.max(2)).step_by(2).map(move |from| {
            let to = last.min(from + 2);
            let mut quad = PolygonalFeature { fid: self.id, ..PolygonalFeature::default() };
            for (place, at) in [0].into_iter().chain(from..=to).enumerate() {
                let Corner { point, id, edge } = self.corners[at];
                let is_diagonal = (at == 0 && from > 1) || (at == to && to < last);
                (quad.vertices[place], quad.vids[place]) = (point, id);
                quad.eids[place] = if is_diagonal { DIAGONAL } else { edge };
                quad.num_vertices = place + 1;
            }
            quad
        })
    }

    /// Its point that is nearest to `target`, however far off that is.
    pub fn nearest(&self, target: Vector) -> Vector {
        let [first, last] = [0, self.corners.len() - 1].map(|at| self.corners[at].point);
        let on_edge = Segment::new(first, last).project_local_point(target, true).point;
        let fan =
            self.corners[1..].windows(2).map(|it| Triangle::new(first, it[0].point, it[1].point));
        // The distances themselves are too alike to compare.
        let nearer = |one: Vector, other: Vector| {
            if (other - one).dot(target - one.midpoint(other)) > 0.0 { other } else { one }
        };
        fan.map(|triangle| triangle.project_local_point(target, true).point).fold(on_edge, nearer)
    }
}
