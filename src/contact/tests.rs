use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::axis::separate;
use super::guess::guess;
use super::manifold::{Approach, Manifold};
use super::parts::Placed;
use super::piece::{Form, Piece};
use super::terrain::{self, Touches};
use super::{BroadPhase, Extent, MARGIN, Proxy};
use crate::math::{Aabb, BoundingVolume, Matrix, Random, Rotation, Vector};
use crate::spatial::{Geometry, HeightField, HeightGrid, Hull};

const STILL: Approach =
    Approach { travel: Vector::ZERO, turning: 0.0, planet_radius: f32::MAX, center: Vector::ZERO };

fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn any_shape(kind: u32, random: &mut Random) -> Geometry {
    let size = Vector::new(random.unit(), random.unit(), random.unit()) + 0.1;
    let mut cloud = |count: u32| Vec::from_iter((0..count).map(|_| random.direction() * size));
    match kind {
        0 => Geometry::Box(size),
        1 => Hull::around(&cloud(16)).unwrap().into(),
        2 => Geometry::Sphere(size.x),
        3 => Geometry::Capsule { half_height: size.x, radius: size.y },
        _ => Geometry::Cylinder { half_height: size.x, radius: size.y },
    }
}

fn placed<'a>(shape: &'a Geometry, random: &mut Random) -> Piece<'a> {
    let axes = Matrix::from_quat(Rotation::from_scaled_axis(
        random.direction() * random.between(0.0, 3.0),
    ));
    Piece::of(shape, axes, Vector::ZERO, 0).unwrap()
}

proptest! {
    #![proptest_config(cases(12000))]

    /// The general test in doubles says how far apart they truly are.
    #[test]
    fn a_manifold_has_the_true_depth_and_lies_on_both_shapes(kinds in (0u32..6, 0u32..5), gap in -0.004f32..0.0, seed: u64) {
        let mut random = Random::new(seed);
        let shapes = [any_shape(kinds.0, &mut random), any_shape(kinds.1, &mut random)];
        let (mut a, far) = (placed(&shapes[0], &mut random), random.direction() * 5.0);
        if kinds.0 == 5 {
            a = Piece::triangle([0; 3].map(|_| random.direction()), 0).unwrap();
        }
        let b = placed(&shapes[1], &mut random).shifted(far);
        let nearest = a.convex().gap(&b.convex());
        let b = b.shifted(nearest.normal.as_vec3() * (nearest.distance as f32 - gap));
        if let Form::Triangle(corners, front) = &mut a.form {
            *front *= front.dot(b.ball().0 - corners[0]).signum();
        }
        let truth = a.convex().gap(&b.convex()).distance as f32;
        // A poor guess, or none, must do no harm.
        let last = (random.direction() * [0.01, 0.1, 0.9][random.below(3) as usize] - nearest.normal.as_vec3()).normalize();
        let last = if random.below(4) == 0 { Vector::ZERO } else { last };
        let axis = separate(&a, &b, &guess(&a, &b, last, &STILL), &STILL);
        // A hull's faces are merged where they are nearly flat.
        prop_assert!((axis.gap - truth).abs() < 0.004, "{axis:?}, not {truth}");
        if let Some(manifold) = Manifold::between(&a, &b, last, &STILL).0 {
            prop_assert!(manifold.least_gap() > truth - 0.004, "{:?}, not {truth}", manifold.points);
            for point in &manifold.points {
                let off = |piece: &Piece, at: Vector| {
                    let dot = Piece { form: Form::Point, radius: 0.0, origin: at, ..*piece };
                    dot.convex().gap(&piece.convex()).distance.abs()
                };
                prop_assert!(point.gap <= MARGIN && off(&b, point.arm) < 0.02, "{point:?}");
                prop_assert!(off(&a, point.arm - manifold.normal * point.gap) < 0.02, "{point:?}");
            }
        } else {
            prop_assert!(truth > -0.001, "it misses an overlap of {truth}");
        }
    }
}

/// Rolling ground, whose neighbouring triangles differ by up to about 12 degrees.
fn bumps(random: &mut Random) -> HeightField {
    let (side, spacing) = (24, random.between(0.3, 1.5));
    let heights = (0..side * side).map(|_| random.unit()).collect();
    let spacing = Vector::new(spacing, spacing * random.between(0.0, 0.1), spacing);
    HeightGrid { columns: side, rows: side, heights, holes: Vec::new(), spacing, mirrored: false }
        .into()
}

/// The general test of each triangle says how far apart they truly are.
#[test]
fn the_quick_way_on_terrain_finds_the_true_depth() {
    let (mut random, mut served) = (Random::new(1), 0);
    for case in 0..1500 {
        let (field, shape) = (bumps(&mut random), any_shape(case % 2, &mut random));
        let (vertices, triangles) = field.triangles();
        let mut piece = placed(&shape, &mut random).shifted(random.direction().with_y(2.2));
        if case % 4 == 0 {
            piece.axes = Matrix::from_rotation_y(random.unit());
        }
        let corners = triangles.iter().map(|corners| corners.map(|at| vertices[at as usize]));
        let near = corners.filter(|corners| corners[0].length() < 5.0);
        let near =
            Vec::from_iter(near.map(|corners| Piece::triangle(corners, 0).unwrap().convex()));
        let gap = |piece: &Piece| {
            near.iter().map(|it| piece.convex().gap(it).distance as f32).fold(f32::MAX, f32::min)
        };
        let wanted = random.between(-0.003, 0.003);
        for _ in 0..3 {
            piece = piece.shifted(Vector::Y * (wanted - gap(&piece)));
        }
        let (geometry, mut touches) = (Geometry::HeightField(field.into()), Touches::new());
        let ground =
            Placed { geometry: &geometry, axes: Matrix::IDENTITY, origin: Default::default() };
        if terrain::collide(&ground, &piece, &STILL, Vector::ZERO, &mut touches).is_some() {
            let least = touches.iter().map(|touch| touch.point.gap).fold(f32::MAX, f32::min);
            assert!(
                (least - gap(&piece)).abs() < 5e-4,
                "case {case}: {least}, not {}",
                gap(&piece)
            );
            served += 1;
        }
    }
    assert!(served > 1200, "{served}");
}

proptest! {
    #![proptest_config(cases(30))]

    #[test]
    fn the_broad_phase_reports_just_the_fences_that_begin_to_overlap(seed: u64) {
        let (mut random, mut phase, mut known) = (Random::new(seed), BroadPhase::default(), BTreeSet::new());
        for round in 0..60 {
            for _ in 0..random.below(40) {
                let collider = random.below(120);
                let fence = Aabb::from_half_extents(random.direction() * 4.0, Vector::splat(random.unit()));
                match phase.proxies().iter().position(|proxy| proxy.collider == collider) {
                    Some(place) if random.unit() < 0.3 => {
                        let old = phase.proxies()[place].fence;
                        phase.set_fence(place, Aabb::from_half_extents(old.center(), old.half_extents() / 2.0));
                    }
                    Some(place) if random.unit() < 0.7 => phase.set_fence(place, fence),
                    Some(_) => {
                        phase.remove(collider);
                        known.retain(|pair: &[u32; 2]| !pair.contains(&collider));
                    }
                    None => phase.insert(Proxy { collider, root: collider, channels: [1, 1], fence, extent: Extent { bounds: Aabb::new_invalid(), rotation: Rotation::IDENTITY } }),
                }
            }
            let (found, all) = (phase.update(), phase.proxies());
            let pairs = all.iter().flat_map(|a| all.iter().map(move |b| (a, b)));
            let near = pairs.filter(|(a, b)| a.collider < b.collider && a.fence.intersects(&b.fence));
            let near = BTreeSet::from_iter(near.map(|(a, b)| [a.collider, b.collider]));
            assert_eq!(found, Vec::from_iter(near.difference(&known).copied()), "round {round}");
            known = near;
            if round % 16 == 15 {
                phase = phase.clone();
            }
        }
    }
}
