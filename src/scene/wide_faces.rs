//! Hulls whose faces have more than four corners, against triangles.
//!
//! Parry keeps only the first four corners of a face. A small triangle under the rest of that face
//! then gets no contact, and the hull sinks through a fine mesh.

use parry3d::shape::{
    ConvexPolyhedron, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, SupportMap,
};

use crate::math::Vector;

pub struct WideFaces<'a>(pub &'a ConvexPolyhedron);

impl SupportMap for WideFaces<'_> {
    fn local_support_point(&self, direction: Vector) -> Vector {
        self.0.local_support_point(direction)
    }
}

impl PolygonalFeatureMap for WideFaces<'_> {
    fn local_support_feature(&self, direction: Vector, feature: &mut PolygonalFeature) {
        self.0.local_support_feature(direction, feature);
    }

    /// Takes the edge nearest to the point of contact, and the one across from it.
    fn local_support_feature_toward(
        &self,
        direction: Vector,
        near: Vector,
        feature: &mut PolygonalFeature,
    ) {
        let hull = self.0;
        hull.local_support_feature(direction, feature);
        let face = &hull.faces()[feature.fid.unpack().unwrap_face() as usize];
        let (first, count) =
            (face.first_vertex_or_edge as usize, face.num_vertices_or_edges as usize);
        if count <= 4 {
            return;
        }
        let vertex = |at: usize| hull.vertices_adj_to_face()[first + at % count];
        let point = |at: usize| hull.points()[vertex(at) as usize];
        let distance = |&at: &usize| point(at).midpoint(point(at + 1)).distance_squared(near);
        let edge = (0..count).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        let across = edge + count / 2;
        for (corner, at) in [edge, edge + 1, across, across + 1].into_iter().enumerate() {
            feature.vertices[corner] = point(at);
            feature.vids[corner] = PackedFeatureId::vertex(vertex(at));
            feature.eids[corner] =
                PackedFeatureId::edge(hull.edges_adj_to_face()[first + at % count]);
        }
    }
}
