//! Any shape as triangles, for pictures, files and the scales that no primitive can take.

use parry3d::shape::{Ball, Capsule, Cuboid, Cylinder};

use crate::math::Vector;
use crate::spatial::Geometry;

/// Vertices, and triangles that are counter-clockwise from outside.
pub type Mesh = (Vec<Vector>, Vec<[u32; 3]>);

const SEGMENTS: u32 = 24;
/// A plane is drawn as a square of this half width, in metres.
const PLANE_REACH: f32 = 1000.0;

pub fn triangles(geometry: &Geometry) -> Mesh {
    match geometry {
        &Geometry::Box(half) => Cuboid::new(half).to_trimesh(),
        &Geometry::Sphere(radius) => Ball::new(radius).to_trimesh(SEGMENTS, SEGMENTS / 2),
        &Geometry::Capsule { half_height, radius } => {
            Capsule::new_y(half_height, radius).to_trimesh(SEGMENTS, SEGMENTS / 2)
        }
        &Geometry::Cylinder { half_height, radius } => {
            Cylinder::new(half_height, radius).to_trimesh(SEGMENTS)
        }
        Geometry::Hull(hull) => (hull.points().to_vec(), hull.triangles().collect()),
        Geometry::Mesh(mesh) => {
            let (vertices, faces) = mesh.indexed();
            (vertices, faces.iter().map(|face| face.corners).collect())
        }
        Geometry::HeightField(field) => field.triangles(),
        Geometry::Voxels(voxels) => voxels.to_trimesh(),
        Geometry::Plane(normal) => {
            let u = normal.any_orthonormal_vector() * PLANE_REACH;
            let v = normal.cross(u);
            (vec![-u - v, u - v, u + v, v - u], vec![[0, 1, 2], [0, 2, 3]])
        }
        Geometry::Compound(compound) => {
            let mut whole = Mesh::default();
            for (pose, part) in compound.parts() {
                let (vertices, faces) = triangles(part);
                let first = whole.0.len() as u32;
                whole.0.extend(vertices.into_iter().map(|vertex| pose * vertex));
                whole.1.extend(faces.into_iter().map(|face| face.map(|index| index + first)));
            }
            whole
        }
    }
}
