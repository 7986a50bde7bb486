//! Drops the contacts that parry makes up between hulls that touch or nearly do.
//!
//! For about one such pair in a thousand, and more among small ones, it reports an overlap of up to
//! a hull's whole size. The solver would throw the two apart.

use parry3d::query::ContactManifold;
use parry3d::shape::Shape;

use crate::math::{Isometry, Vector};

/// Shallower contacts do no harm, and are not checked. In metres.
const HARMLESS: f32 = 5e-4;

/// `pose` takes `b` into the frame of `a`.
pub fn drop_false_depths<M, C: Default + Copy>(
    pose: &Isometry,
    [a, b]: [&dyn Shape; 2],
    manifold: &mut ContactManifold<M, C>,
) {
    let deepest = manifold.points.iter().map(|point| point.dist).fold(0.0, f32::min);
    if deepest > -HARMLESS {
        return;
    }
    let ((a_pose, a), (b_pose, b)) = (part(a, manifold.subshape1), part(b, manifold.subshape2));
    let hulls = [a, b].map(|shape| shape.as_convex_polyhedron());
    let ([Some(_), _] | [_, Some(_)], Some(first), Some(second)) =
        (hulls, a.as_support_map(), b.as_support_map())
    else {
        return;
    };
    let pose = a_pose.inv_mul(&(*pose * b_pose));
    let gap = |axis: Vector| {
        (second.support_point(&pose, -axis) - first.local_support_point(axis)).dot(axis)
    };
    // A true depth is how far the shapes overlap along the normal.
    let along_normal = gap(manifold.local_n1);
    if (deepest - along_normal).abs() < 0.05 * -deepest {
        return;
    }
    // They overlap no more than they do along any axis.
    let faces =
        |side: usize| hulls[side].iter().flat_map(|hull| hull.faces()).map(|face| face.normal);
    let axes = faces(0).chain(faces(1).map(|normal| pose.rotation * -normal));
    let widest = axes.map(gap).fold(along_normal, f32::max).min(0.0);
    manifold.points.retain(|point| point.dist > 1.5 * widest - HARMLESS);
}

/// One part of a compound and its pose, or else the shape itself.
pub fn part(shape: &dyn Shape, index: u32) -> (Isometry, &dyn Shape) {
    let part = shape.as_compound().and_then(|compound| compound.shapes().get(index as usize));
    part.map_or((Isometry::IDENTITY, shape), |(pose, part)| (*pose, &**part))
}
