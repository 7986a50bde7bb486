//! How deep bodies lie in each other, by exact geometry that no engine's contacts have a part in.

use std::collections::BTreeSet;

use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::contact;
use parry3d::shape::SharedShape;
use parry3d::transformation::convex_hull;
use talus::math::{Aabb, BoundingVolume, Isometry, Vector};

use crate::scenes::{Motion, Scene, Shape};

/// The deepest overlaps, in metres.
#[derive(Default)]
pub struct Overlaps {
    pub between_solids: f32,
    pub into_mesh: f32,
}

/// In the world.
struct Polyhedron {
    points: Vec<Vector>,
    normals: Vec<Vector>,
    edges: Vec<Vector>,
}

impl Polyhedron {
    fn new(points: &[Vector], triangles: &[[u32; 3]], pose: &Isometry) -> Self {
        let edge =
            |from: u32, to: u32| pose.rotation * (points[to as usize] - points[from as usize]);
        let ends = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let ends: BTreeSet<_> = ends.map(|(a, b)| (a.min(b), a.max(b))).collect();
        Self {
            points: points.iter().map(|point| *pose * *point).collect(),
            normals: triangles.iter().map(|&[a, b, c]| edge(a, b).cross(edge(a, c))).collect(),
            edges: ends.into_iter().map(|(from, to)| edge(from, to)).collect(),
        }
    }

    fn span(&self, axis: Vector) -> (f32, f32) {
        let heights = self.points.iter().map(|point| point.dot(axis));
        heights.fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at)))
    }

    /// The overlap, if it is more than `known`. Separating axes stay exact for faces that only just
    /// touch, which an iterative search does not.
    fn overlap_beyond(&self, other: &Self, known: f32) -> Option<f32> {
        let faces = self.normals.iter().chain(&other.normals).copied();
        let crossings = self.edges.iter().flat_map(|a| other.edges.iter().map(|b| a.cross(*b)));
        faces.chain(crossings).filter_map(Vector::try_normalize).try_fold(
            f32::MAX,
            |least, axis| {
                let ((low, high), (other_low, other_high)) = (self.span(axis), other.span(axis));
                let overlap = (high - other_low).min(other_high - low);
                (overlap > known).then_some(least.min(overlap))
            },
        )
    }
}

/// A body, or one triangle of a mesh.
struct Part {
    body: usize,
    /// A round shape is all within `radius` of a point or a segment.
    core: SharedShape,
    radius: f32,
    /// Round shapes have none.
    polyhedron: Option<Polyhedron>,
}

fn parts(body: usize, shape: &Shape, pose: &Isometry) -> Vec<Part> {
    let round = |core, radius| vec![Part { body, core, radius, polyhedron: None }];
    let hull = |points: &[Vector]| {
        let (points, triangles) = convex_hull(points);
        let polyhedron = Some(Polyhedron::new(&points, &triangles, pose));
        let core = SharedShape::convex_hull(&points).expect("a hull has volume");
        vec![Part { body, core, radius: 0.0, polyhedron }]
    };
    match shape {
        Shape::Sphere(radius) => round(SharedShape::ball(0.0), *radius),
        Shape::Capsule { radius, half_height } => round(
            SharedShape::segment(Vector::Y * -*half_height, Vector::Y * *half_height),
            *radius,
        ),
        Shape::Box(half) => hull(&Aabb::new(-*half, *half).vertices()),
        Shape::Hull(points) => hull(points),
        Shape::Mesh { vertices, triangles } => {
            let part = |corners: &[u32; 3]| {
                let [a, b, c] = corners.map(|corner| vertices[corner as usize]);
                let polyhedron = Some(Polyhedron::new(&[a, b, c], &[[0, 1, 2]], pose));
                Part { body, core: SharedShape::triangle(a, b, c), radius: 0.0, polyhedron }
            };
            triangles.iter().map(part).collect()
        }
    }
}

fn overlap_beyond(a: &Part, b: &Part, poses: &[Isometry], known: f32) -> Option<f32> {
    if let (Some(a), Some(b)) = (&a.polyhedron, &b.polyhedron) {
        return a.overlap_beyond(b, known);
    }
    // The cores are nearly always apart. Parry's depth of two curves can be out by centimetres.
    let radii = a.radius + b.radius;
    let found = contact(&poses[a.body], &*a.core, &poses[b.body], &*b.core, radii);
    Some(radii - found.expect("both shapes are convex")?.dist).filter(|overlap| *overlap > known)
}

/// Leaves out pairs that are joined or both static, since those do not collide.
pub fn deepest(scene: &Scene, poses: &[Isometry]) -> Overlaps {
    let bodies = scene.bodies.iter().zip(poses).enumerate();
    let parts: Vec<_> =
        bodies.flat_map(|(at, (body, pose))| parts(at, &body.shape, pose)).collect();
    let bounds: Vec<_> = parts
        .iter()
        .map(|part| part.core.compute_aabb(&poses[part.body]).loosened(part.radius))
        .collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
    let ends = scene.joints.iter().map(|joint| joint.bodies);
    let joined: BTreeSet<_> = ends.flat_map(|[a, b]| [[a, b], [b, a]]).collect();
    let moves = |part: &Part| scene.bodies[part.body].motion != Motion::Static;
    let mut deepest = Overlaps::default();
    for (part, bounds) in parts.iter().zip(&bounds).filter(|(part, _)| moves(part)) {
        for other in tree.intersect_aabb(bounds).map(|index| &parts[index as usize]) {
            if (moves(other) && other.body <= part.body)
                || joined.contains(&[part.body, other.body])
            {
                continue;
            }
            let known = match scene.bodies[other.body].shape {
                Shape::Mesh { .. } => &mut deepest.into_mesh,
                _ => &mut deepest.between_solids,
            };
            *known = overlap_beyond(part, other, poses, *known).unwrap_or(*known);
        }
    }
    deepest
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

    use talus::math::Rotation;

    use super::*;
    use crate::scenes::{Body, cells, ground, hills, jointed};

    fn at_start(scene: &Scene) -> Overlaps {
        deepest(scene, &scene.bodies.iter().map(|body| body.pose).collect::<Vec<_>>())
    }

    #[test]
    fn crossed_edges_overlap_by_their_depth() {
        let cube = |y: f32, axis: Vector| {
            Body::new(Shape::Box(Vector::splat(0.5)), Vector::Y * y, Motion::Awake)
                .turned(Rotation::from_axis_angle(axis, FRAC_PI_4))
        };
        let scene =
            Scene::new(vec![cube(0.0, Vector::X), cube(2.0 * FRAC_1_SQRT_2 - 0.01, Vector::Z)]);
        assert!((at_start(&scene).between_solids - 0.01).abs() < 1e-5);
    }

    #[test]
    fn a_sunken_capsule_overlaps_by_its_depth() {
        let shape = Shape::Capsule { radius: 0.1, half_height: 0.2 };
        let scene =
            Scene::new(vec![ground(100.0), Body::new(shape, Vector::Y * 0.28, Motion::Awake)]);
        assert!((at_start(&scene).between_solids - 0.02).abs() < 5e-5);
    }

    #[test]
    fn depth_into_a_mesh_is_counted_apart() {
        let cube = Body::new(Shape::Box(Vector::splat(0.5)), Vector::Y * 0.5, Motion::Awake);
        let found = at_start(&Scene::new(vec![hills::hills(8), cube]));
        assert!(found.into_mesh > 0.05 && found.between_solids == 0.0);
    }

    #[test]
    fn scenes_start_without_overlap() {
        for scene in [cells::tower(6), cells::heap(10), jointed::ragdolls(4, 100)] {
            let overlap = at_start(&scene).between_solids;
            assert!(overlap < 1e-4, "{overlap} m");
        }
    }
}
