//! Any shape as triangles, for pictures, files and the scales that no primitive can take.

use parry3d::shape::{SharedShape, TypedShape};

use crate::math::Vector;

/// Vertices, and triangles that are counter-clockwise from outside.
pub type Mesh = (Vec<Vector>, Vec<[u32; 3]>);

const SEGMENTS: u32 = 24;
/// A plane is drawn as a square of this half width, in metres.
const PLANE_REACH: f32 = 1000.0;

pub fn triangles(geometry: &SharedShape) -> Mesh {
    match geometry.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
        TypedShape::Ball(ball) => ball.to_trimesh(SEGMENTS, SEGMENTS / 2),
        TypedShape::Capsule(capsule) => capsule.to_trimesh(SEGMENTS, SEGMENTS / 2),
        TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(SEGMENTS),
        TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
        TypedShape::TriMesh(mesh) => (mesh.vertices().to_vec(), mesh.indices().to_vec()),
        TypedShape::HeightField(field) => field.to_trimesh(),
        TypedShape::Voxels(voxels) => voxels.to_trimesh(),
        TypedShape::HalfSpace(plane) => {
            let u = plane.normal.any_orthonormal_vector() * PLANE_REACH;
            let v = plane.normal.cross(u);
            (vec![-u - v, u - v, u + v, v - u], vec![[0, 1, 2], [0, 2, 3]])
        }
        TypedShape::Compound(compound) => {
            let mut whole = Mesh::default();
            for (pose, part) in compound.shapes() {
                let (vertices, faces) = triangles(part);
                let first = whole.0.len() as u32;
                whole.0.extend(vertices.into_iter().map(|vertex| pose * vertex));
                whole.1.extend(faces.into_iter().map(|face| face.map(|index| index + first)));
            }
            whole
        }
        _ => Mesh::default(),
    }
}
