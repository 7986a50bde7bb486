//! Contacts over the whole of a hull's face, against planes and convex shapes.
//!
//! With parry's four corners, what lies on the rest of a face gets one point, and rocks on that for
//! ever.

use parry3d::query::TrackedContact;
use parry3d::query::details::contact_manifold_pfm_pfm;
use parry3d::shape::{
    ConvexPolyhedron, HalfSpace, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape,
};
use parry3d::utils::point_cloud_support_point_id;
use rapier3d::geometry::ContactManifold;
use smallvec::SmallVec;

use super::face::{DIAGONAL, Face};
use crate::math::{Isometry, Vector};

/// As in parry, old contacts hold through a turn of 1°, whose cosine this is, and this slip in metres.
const SMALL_TURN: f32 = 0.999_847_7;
const SMALL_SLIP: f32 = 1e-3;

/// A convex shape's faces, and how far its surface stands off them.
pub type Faces<'a> = (&'a dyn PolygonalFeatureMap, f32);

/// `pose` takes the second shape into the frame of the first.
pub fn between(
    pose: &Isometry,
    shapes: [&dyn Shape; 2],
    faces: [Faces; 2],
    reach: f32,
    manifold: &mut ContactManifold,
) {
    if manifold.try_update_contacts_eps(pose, SMALL_TURN, SMALL_SLIP * SMALL_SLIP) {
        return;
    }
    let (old, [(a, a_border), (b, b_border)]) = (std::mem::take(&mut manifold.points), faces);
    contact_manifold_pfm_pfm(pose, a, a_border, None, b, b_border, None, reach, manifold);
    // The last is where the shapes are nearest.
    let Some(&nearest) = manifold.points.last() else { return };
    let (a_normal, b_normal) = (manifold.local_n1, manifold.local_n2);
    let first = Face::facing(shapes[0], a, a_normal, nearest.local_p1);
    let second = Face::facing(shapes[1], b, b_normal, nearest.local_p2);
    if first.corners.len().max(second.corners.len()) > 4 {
        manifold.points.clear();
        let back = pose.inverse();
        for a in first.quads() {
            for b in second.quads() {
                PolygonalFeature::contacts(
                    pose, &back, a_normal, b_normal, &a, &b, manifold, false,
                );
            }
        }
        manifold.points.retain(|point| point.fid1 != DIAGONAL && point.fid2 != DIAGONAL);
        drop_repeats(manifold);
        for point in &mut manifold.points {
            point.local_p1 += a_normal * a_border;
            point.local_p2 += b_normal * b_border;
            point.dist -= a_border + b_border;
        }
        manifold.points.push(nearest);
    }
    manifold.match_contacts(&old);
}

/// `pose` takes the hull into the frame of the plane, which is the second of the pair if `flipped`.
pub fn on_plane(
    pose: &Isometry,
    plane: &HalfSpace,
    hull: &ConvexPolyhedron,
    reach: f32,
    flipped: bool,
    manifold: &mut ContactManifold,
) {
    let (old, down) =
        (std::mem::take(&mut manifold.points), pose.rotation.inverse() * -plane.normal);
    let face = Face::facing(hull, hull, down, Vector::ZERO);
    let corners = face.corners.iter().map(|corner| (corner.point, corner.id));
    // The lowest corner need not be on the face that looks down the most.
    let lowest = point_cloud_support_point_id(down, hull.points());
    let lowest = (hull.points()[lowest], PackedFeatureId::vertex(lowest as u32));
    for (corner, id) in corners.chain([lowest]) {
        let height = (pose * corner).dot(plane.normal);
        let (foot, face) = (pose * corner - plane.normal * height, PackedFeatureId::face(0));
        if height <= reach {
            manifold.points.push(TrackedContact::flipped(foot, corner, face, id, height, flipped));
        }
    }
    drop_repeats(manifold);
    (manifold.local_n1, manifold.local_n2) =
        if flipped { (down, plane.normal) } else { (plane.normal, down) };
    manifold.match_contacts(&old);
}

fn drop_repeats(manifold: &mut ContactManifold) {
    let mut seen = SmallVec::<[_; 16]>::new();
    manifold.points.retain(|point| {
        let is_new = !seen.contains(&(point.fid1, point.fid2));
        seen.push((point.fid1, point.fid2));
        is_new
    });
}
