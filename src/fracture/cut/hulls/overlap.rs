//! Keeps hulls out of each other, so that loose chunks are not thrown apart.

use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use crate::fracture::{Clipper, Convex, Plane};
use crate::math::Vector;

/// The face of either hull across which they lie farthest apart, as a plane midway that has `a`
/// inside, and the gap there. It is negative if no face parts them.
pub fn widest_gap(a: &Convex, b: &Convex) -> (f32, Plane) {
    let mut widest = (f32::MIN, Plane { normal: Vector::Y, offset: 0.0 });
    for (own, other, is_a) in [(a, b, true), (b, a, false)] {
        for plane in own.faces.iter().map(|face| face.plane) {
            let gap = other.vertices.iter().map(|&v| plane.height(v)).fold(f32::MAX, f32::min);
            if gap > widest.0 {
                let midway = plane.raised(gap / 2.0);
                widest = (gap, if is_a { midway } else { midway.flipped() });
            }
        }
    }
    widest
}

/// Trims the hulls that overlap by more than `slop`. Only those of one group can.
pub fn separate(hulls: &mut [(u32, &mut Convex)], slop: f32, clipper: &mut Clipper) {
    hulls.sort_by_key(|&(group, _)| group);
    for group in hulls.chunk_by_mut(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
        let bounds: Vec<_> = group.iter().map(|(_, hull)| hull.bounds()).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
        for (first, own) in bounds.iter().enumerate() {
            let mut near: Vec<_> = tree.intersect_aabb(own).map(|other| other as usize).collect();
            near.sort_unstable();
            for second in near.into_iter().filter(|&second| second > first) {
                let (low, high) = group.split_at_mut(second);
                part(low[first].1, high[0].1, slop, clipper);
            }
        }
    }
}

fn part(a: &mut Convex, b: &mut Convex, slop: f32, clipper: &mut Clipper) {
    let clears = |a: &Convex, b: &Convex| {
        a.faces.iter().any(|face| b.vertices.iter().all(|&v| face.plane.height(v) > -slop))
    };
    if clears(a, b) || clears(b, a) {
        return;
    }
    let mut shared = a.clone();
    b.faces.iter().for_each(|face| _ = clipper.clip(&mut shared, face.plane.raised(-slop), 0));
    if shared.is_empty() {
        return;
    }
    // Midway through the stretch that both cover, each keeps something.
    let normal = widest_gap(a, b).1.normal;
    let [[a_low, a_high], [b_low, b_high]] = [&*a, &*b].map(|hull| {
        let levels = hull.vertices.iter().map(|vertex| vertex.dot(normal));
        [levels.clone().fold(f32::MAX, f32::min), levels.fold(f32::MIN, f32::max)]
    });
    let plane = Plane { normal, offset: (a_low.max(b_low) + a_high.min(b_high)) / 2.0 };
    for (hull, plane) in [(a, plane), (b, plane.flipped())] {
        let mut trimmed = hull.clone();
        clipper.clip(&mut trimmed, plane, hull.faces[0].tag);
        if !trimmed.is_empty() {
            *hull = trimmed;
        }
    }
}
