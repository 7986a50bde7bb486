use parry3d::query::{PointQuery, Ray};

use super::*;
use crate::math::{BoundingVolume, Random, Rotation};

fn random_pose(random: &mut Random, spread: f32) -> Isometry {
    let rotation = Rotation::from_scaled_axis(random.direction() * 3.0);
    Isometry::from_parts(random.direction() * random.between(0.0, spread), rotation)
}

fn random_tags(random: &mut Random) -> Tags {
    Tags { responds: random.below(8), object: 1 << random.below(3), flags: random.below(8) }
}

fn change(index: &mut Index, live: &mut [bool], random: &mut Random) {
    let id = random.below(live.len() as u32);
    match random.below(12) {
        _ if !live[id as usize] => {
            let size = if random.below(40) == 0 { 30.0 } else { random.between(0.1, 2.0) };
            let shape = match random.below(3) {
                0 => Geometry::Sphere(size),
                1 => Geometry::Capsule { half_height: size, radius: 0.3 },
                _ => Geometry::Box(Vector::new(size, 0.5, size)),
            };
            let (pose, tags) = (random_pose(random, 30.0), random_tags(random));
            index.insert(id, &shape, &pose, tags, random.below(2) == 0);
            live[id as usize] = true;
        }
        0 | 1 => {
            index.remove(id);
            live[id as usize] = false;
        }
        2 => index.set_tags(id, random_tags(random)),
        3 => index.set_moving(id, random.below(2) == 0),
        4 => index.set_pose(id, &random_pose(random, 30.0)),
        _ => index.set_pose(id, &index.item(id).pose().append_translation(random.direction())),
    }
}

#[test]
fn searches_agree_with_a_scan_through_random_changes() {
    let random = &mut Random::new(1);
    let (mut index, mut live) = (Index::default(), [false; 400]);
    let mut found = 0;
    for round in 0..600 {
        for _ in 0..if round % 50 == 49 { 500 } else { random.below(20) } {
            change(&mut index, &mut live, random);
        }
        index.maintain();
        let select = [Select::Responds, Select::Object, Select::Flags][round % 3](random.below(8));
        let scan = |test: &dyn Fn(Aabb) -> bool| -> Vec<u32> {
            let selected = |&id: &u32| live[id as usize] && index.tags(id).matches(select);
            (0..400).filter(selected).filter(|&id| test(index.bounds(id))).collect()
        };
        let (point, direction) = (random_pose(random, 30.0).translation, random.direction());
        let region = Aabb::from_half_extents(point, Vector::splat(6.0));
        let (mut in_box, mut on_line, mut near) = (Vec::new(), Vec::new(), Vec::new());
        index.visit_box(&region, select, |id| in_box.push(id));
        index.visit_line((point, direction, Vector::ONE), 25.0, select, |id| {
            on_line.push(id);
            25.0
        });
        index.visit_near((point, Vector::ZERO), 5.0, select, |id| {
            near.push(id);
            5.0
        });
        in_box.sort_unstable();
        assert_eq!(in_box, scan(&|bounds| bounds.intersects(&region)));
        let crossed = scan(&|bounds| {
            let span = bounds.loosened(1.0).clip_ray_parameters(&Ray::new(point, direction));
            span.is_some_and(|(near, _)| near <= 25.0)
        });
        assert!(crossed.iter().all(|id| on_line.contains(id)));
        let close = scan(&|bounds| bounds.distance_to_local_point(point, true) <= 5.0);
        assert!(close.iter().all(|id| near.contains(id)));
        assert_eq!(index.holds(select), !scan(&|_| true).is_empty());
        found += in_box.len().min(crossed.len()).min(close.len());
    }
    assert!(found > 1000, "{found}");
}

#[test]
fn awkward_orders_keep_the_tree_shallow() {
    let in_a_row = |id: u32| id as f32;
    let ever_farther = |id: u32| libm::powf(1.01, id as f32);
    let tags = Tags { flags: 1, ..Tags::NONE };
    for place in [in_a_row, ever_farther, |_| 0.0] {
        let (mut index, ball) = (Index::default(), Geometry::Sphere(0.5));
        for id in 0..2000 {
            index.insert(id, &ball, &Isometry::translation(place(id), 0.0, 0.0), tags, false);
            index.maintain();
        }
        fn depth(tree: &Tree, node: u32) -> usize {
            let below =
                tree.nodes[node as usize].children.into_iter().filter(|link| link & LEAF == 0);
            1 + below.map(|link| depth(tree, link)).max().unwrap_or(0)
        }
        assert!(depth(&index.trees[0], 0) <= crate::spatial::walk::MAX_DEPTH);
        let mut count = 0;
        let everywhere = Aabb::from_half_extents(Vector::ZERO, Vector::splat(1e10));
        index.visit_box(&everywhere, Select::Flags(1), |_| count += 1);
        assert_eq!(count, 2000);
    }
}

#[test]
fn a_plane_is_found_by_what_reaches_it() {
    let (mut index, tags) = (Index::default(), Tags { flags: 1, ..Tags::NONE });
    index.insert(3, &Geometry::Plane(Vector::Y), &Isometry::IDENTITY, tags, false);
    index.maintain();
    let found_at = |index: &Index, height: f32| {
        let mut found = false;
        let bounds = Aabb::from_half_extents(Vector::new(1e5, height, 0.0), Vector::ONE);
        index.visit_box(&bounds, Select::Flags(1), |id| found = id == 3);
        found
    };
    assert_eq!([1.1, 0.9, -50.0].map(|height| found_at(&index, height)), [false, true, true]);
    index.remove(3);
    assert!(!found_at(&index, 0.0));
}
