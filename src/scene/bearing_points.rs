//! Has rapier solve the points that bear the load, where a shape lies on several triangles or parts.
//!
//! It merges manifolds whose normals are alike, and keeps the four points that are furthest apart,
//! touching or not. On uneven ground a body then sinks onto points that were left out, and shakes.

use rapier3d::geometry::ContactManifold;
use smallvec::SmallVec;

use crate::math::{Isometry, Vector};

/// Rapier merges the normals within this cosine, and keeps this many of their points.
const MERGED: f32 = 0.996;
const KEPT: usize = 4;
/// A point with this gap touches, and two that are this far apart are one. In metres.
const TOUCH: f32 = 0.001;
const SAME_PLACE: f32 = 0.005;
/// In radians and metres.
const SETTLING_TURN: f32 = 0.02;
const SETTLING_MOVE: f32 = 0.0025;
/// Added to a gap, this has rapier ignore its point. Parry works the gap out again at each update.
const OUT_OF_REACH: f32 = 1024.0;

/// The nearest points of the manifolds that will be merged, and their gaps, in order.
struct Patch {
    normal: Vector,
    nearest: SmallVec<[(Vector, f32); KEPT + 1]>,
}

impl Patch {
    fn offer(&mut self, place: Vector, gap: f32) {
        let is_same = |it: &(Vector, f32)| it.0.distance_squared(place) < SAME_PLACE * SAME_PLACE;
        if !self.nearest.iter().any(|it| is_same(it) && it.1 <= gap) {
            self.nearest.retain(|it| !is_same(it));
            let rank = self.nearest.partition_point(|it| it.1 <= gap);
            self.nearest.insert(rank, (place, gap));
            self.nearest.truncate(KEPT);
        }
    }

    fn widest_gap(&self) -> f32 {
        self.nearest.get(KEPT - 1).map_or(f32::MAX, |it| it.1.max(TOUCH))
    }
}

/// Whether a pair has hardly moved since its manifolds were made. One that is still falling needs
/// the far points, which it is about to land on.
pub fn is_settling(pose: &Isometry, manifolds: &[ContactManifold]) -> bool {
    let is_still = |manifold: &ContactManifold| {
        let [a, b] = [manifold.subshape_pos1(), manifold.subshape_pos2()]
            .map(|part| part.copied().unwrap_or_default());
        let (pose, normal) = (a.inv_mul(&(pose * b)), manifold.local_n1);
        (pose.rotation * manifold.local_n2 + normal).length() < SETTLING_TURN
            && manifold.points.iter().all(|it| {
                let gap =
                    if it.dist < OUT_OF_REACH / 2.0 { it.dist } else { it.dist - OUT_OF_REACH };
                (pose * it.local_p2).distance(it.local_p1 + normal * gap) < SETTLING_MOVE
            })
    };
    let mut touched = manifolds.iter().filter(|it| !it.points.is_empty()).peekable();
    manifolds.len() > 1 && touched.peek().is_some() && touched.all(is_still)
}

/// Leaves those that touch, and as many of the nearest as make four.
pub fn hide_idle_points(manifolds: &mut [ContactManifold]) {
    let mut patches = SmallVec::<[Patch; 4]>::new();
    let mut join = |manifold: &ContactManifold| {
        let pose = manifold.subshape_pos1().copied().unwrap_or_default();
        let normal = pose.rotation * manifold.local_n1;
        let at =
            patches.iter().position(|it| it.normal.dot(normal) >= MERGED).unwrap_or_else(|| {
                patches.push(Patch { normal, nearest: SmallVec::new() });
                patches.len() - 1
            });
        for point in &manifold.points {
            if point.dist < patches[at].widest_gap() {
                patches[at].offer(pose * point.local_p1, point.dist);
            }
        }
        at
    };
    let touched = manifolds.iter_mut().filter(|it| !it.points.is_empty());
    let members: SmallVec<[_; 16]> = touched.map(|it| (join(it), it)).collect();
    for (at, manifold) in members {
        let widest = patches[at].widest_gap();
        manifold
            .points
            .iter_mut()
            .filter(|it| it.dist > widest)
            .for_each(|it| it.dist += OUT_OF_REACH);
    }
}
