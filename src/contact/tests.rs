use std::collections::BTreeSet;

use parry3d::shape::SharedShape;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::axis::separate;
use super::manifold::{Approach, Manifold};
use super::piece::{Form, Piece};
use super::{BroadPhase, MARGIN, Proxy};
use crate::math::{Aabb, BoundingVolume, Matrix, Random, Rotation, Vector};

const STILL: Approach = Approach { travel: Vector::ZERO, turning: 0.0, planet_radius: f32::MAX };

fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn any_shape(kind: u32, random: &mut Random) -> SharedShape {
    let size = Vector::new(random.unit(), random.unit(), random.unit()) + 0.1;
    let mut cloud = |count: u32| Vec::from_iter((0..count).map(|_| random.direction() * size));
    match kind {
        0 => SharedShape::cuboid(size.x, size.y, size.z),
        1 => SharedShape::convex_hull(&cloud(16)).unwrap(),
        2 => SharedShape::ball(size.x),
        3 => SharedShape::capsule_y(size.x, size.y),
        _ => SharedShape::cylinder(size.x, size.y),
    }
}

fn placed<'a>(shape: &'a SharedShape, random: &mut Random) -> Piece<'a> {
    let axes = Matrix::from_quat(Rotation::from_scaled_axis(
        random.direction() * random.between(0.0, 3.0),
    ));
    Piece::of(&*shape.0, axes, Vector::ZERO, 0).unwrap()
}

proptest! {
    #![proptest_config(cases(4000))]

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
        let axis = separate(&a, &b, &STILL);
        // A hull's faces are merged where they are nearly flat.
        prop_assert!((axis.gap - truth).abs() < 0.004, "{axis:?}, not {truth}");
        if let Some(manifold) = Manifold::between(&a, &b, &STILL).0 {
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
                    None => phase.insert(Proxy { collider, root: collider, channels: [1, 1], fence }),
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
