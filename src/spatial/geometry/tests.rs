//! Each tree is checked against a look at every triangle.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::math::{BoundingVolume, Matrix, Random};
use crate::spatial::Bounds;

type Found = BTreeMap<u32, [Vector; 3]>;

fn finding(found: &mut Found) -> impl FnMut(&[Vector; 3], u32) -> f32 {
    |corners, number| {
        assert!(found.insert(number, *corners).is_none(), "{number} is visited twice");
        0.0
    }
}

/// All that touch the region must be found, and none that is far from it.
fn compare(all: &Found, found: &Found, region: &Aabb, slack: f32) {
    for (number, corners) in all {
        let bounds = Aabb::from_points(*corners);
        match found.get(number) {
            Some(same) => assert!(same == corners && bounds.loosened(slack).intersects(region)),
            None => assert!(!bounds.intersects(region), "{number} is missed"),
        }
    }
    assert!(found.keys().all(|number| all.contains_key(number)));
}

fn region_near(all: &Found, random: &mut Random) -> Aabb {
    let corners = all.values().nth(random.below(all.len() as u32) as usize).unwrap();
    let half = if random.below(3) == 0 { 0.0 } else { random.unit() };
    Aabb::from_half_extents(corners[0], Vector::splat(half))
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_mesh_gives_the_triangles_in_a_box(count in 1u32..700, far in 0u32..3, seed: u64) {
        let mut random = Random::new(seed);
        let middle = random.direction() * [0.0, 100.0, 20_000.0][far as usize];
        let mut vertices = Vec::new();
        for _ in 0..count {
            // Some are huge, and many are in one place.
            let size = [1e4, 0.01, 0.5][random.below(60).min(2) as usize];
            let place = middle + random.direction() * 5.0 * random.below(3) as f32;
            vertices.extend([0; 3].map(|_| place + random.direction() * size));
        }
        let face = |at: u32| Face { corners: [0, 1, 2].map(|corner| 3 * at + corner), number: 2 * at };
        let plain = TriangleMesh::new(vertices, (0..count).map(face).collect());
        let sheared = Matrix::from_cols(random.direction(), random.direction(), random.direction());
        for mesh in [plain.stretched(&sheared), plain] {
            let (vertices, faces) = mesh.indexed();
            let placed = |face: Face| (face.number, face.corners.map(|at| vertices[at as usize]));
            let all = Found::from_iter(faces.into_iter().map(placed));
            prop_assert_eq!(all.len(), count as usize);
            for _ in 0..10 {
                let (region, mut found) = (region_near(&all, &mut random), Found::new());
                mesh.visit(&Bounds::from(&region), 0.0, &mut finding(&mut found));
                compare(&all, &found, &region, 1e-6);
            }
        }
    }

    #[test]
    fn a_height_field_gives_the_triangles_in_a_box(columns in 2usize..40, rows in 2usize..40, mirrored: bool, seed: u64) {
        let mut random = Random::new(seed);
        let heights = (0..columns * rows).map(|_| random.unit()).collect();
        let holes = Vec::from_iter((0..(columns - 1) * (rows - 1)).map(|at| at > 0 && random.below(9) == 0));
        let numbers = (0..2 * holes.len() as u32).filter(|face| !holes[*face as usize / 2]).collect::<Vec<_>>();
        let spacing = Vector::new(0.3, 2.0, 0.7);
        let field = HeightField::from(HeightGrid { columns, rows, heights, holes, spacing, mirrored });
        let (vertices, triangles) = field.triangles();
        prop_assert_eq!(Aabb::from_points(vertices.iter().copied()), field.bounds);
        let placed = triangles.iter().map(|corners| corners.map(|at| vertices[at as usize]));
        let all = Found::from_iter(numbers.into_iter().zip(placed));
        prop_assert!(all.values().all(|&[a, b, c]| (b - a).cross(c - a).y > 0.0));
        for _ in 0..10 {
            let (region, mut found) = (region_near(&all, &mut random), Found::new());
            field.visit(&Bounds::from(&region), 0.0, &mut finding(&mut found));
            compare(&all, &found, &region, 1e-6);
        }
    }

    #[test]
    fn a_hull_finds_its_farthest_corner_and_its_facing_plane(count in 4u32..90, seed: u64) {
        let mut random = Random::new(seed);
        let hull = Hull::around(&Vec::from_iter((0..count).map(|_| random.direction()))).unwrap();
        let way = random.direction();
        let top = hull.points()[hull.farthest(way)].dot(way);
        prop_assert!(hull.points().iter().all(|point| point.dot(way) <= top + 1e-6));
        let above = |face| hull.plane(face).normal.dot(way) - hull.plane(face).height;
        prop_assert!((0..hull.face_count()).all(|face| above(face) <= above(hull.facing(way)) + 1e-6));
    }
}
