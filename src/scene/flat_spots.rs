//! Gives a large sphere, capsule or cylinder a flat spot under whatever lies on it.
//!
//! A face meets a curve at one point, and nothing takes the energy out of its rocking. A crate on a
//! planet would never come to rest.

use parry3d::query::{PointQuery, TrackedContact};
use parry3d::shape::{Capsule, PackedFeatureId, Shape, TypedShape};
use rapier3d::geometry::ContactManifold;
use smallvec::SmallVec;

use super::face::Face;
use super::false_depths::part;
use crate::math::{Isometry, Vector};

/// How far the spot's rim stands off the curve, in metres.
const SAG: f32 = 0.0025;
/// A smaller static curve is a pivot, on which things should rock. In metres.
const STATIC_RADIUS: f32 = 1.0;
/// A smaller curve that moves may be a boulder, which should roll freely.
const PLANET_RADIUS: f32 = 10.0;

/// A large curve under a much smaller shape.
pub struct FlatSpot {
    curve: Capsule,
    /// How far from its middle, along Y, it is curved.
    curved_within: f32,
    /// Which of the pair lies on the curve.
    face: usize,
}

/// The plane that touches the curve, as the face sees it.
struct Tangent {
    /// On the face.
    point: Vector,
    /// Toward the curve.
    normal: Vector,
    gap: f32,
}

impl Tangent {
    fn gap_at(&self, point: Vector) -> f32 {
        self.gap - (point - self.point).dot(self.normal)
    }
}

impl FlatSpot {
    #[inline]
    pub fn between(shapes: [&dyn Shape; 2], manifolds: &[ContactManifold]) -> Option<Self> {
        (0..2).find_map(|face| {
            let (curve, curved_within) = match shapes[1 - face].as_typed_shape() {
                TypedShape::Ball(ball) => (Capsule::new_y(0.0, ball.radius), f32::INFINITY),
                TypedShape::Capsule(capsule) => (*capsule, f32::INFINITY),
                TypedShape::Cylinder(it) => {
                    (Capsule::new_y(it.half_height, it.radius), it.half_height)
                }
                _ => return None,
            };
            // A static side dominates. Only the manifolds say so, from a pair's second update on.
            let is_static = |it: &ContactManifold| it.data.relative_dominance * [-1, 1][face] > 0;
            let least = if manifolds.iter().any(is_static) { STATIC_RADIUS } else { PLANET_RADIUS };
            let size = || shapes[face].compute_local_aabb().extents().length();
            let is_large = curve.radius >= least && curve.radius > size();
            is_large.then_some(Self { curve, curved_within, face })
        })
    }

    /// Spreads the contacts that `find` makes, and keeps the impulses of the old ones.
    pub fn spread<R>(
        &self,
        pose: &Isometry,
        shapes: [&dyn Shape; 2],
        manifolds: &mut Vec<ContactManifold>,
        find: impl FnOnce(&mut Vec<ContactManifold>) -> R,
    ) -> R {
        let parts = |manifold: &ContactManifold| [manifold.subshape1, manifold.subshape2];
        let take = |it: &mut ContactManifold| (parts(it), std::mem::take(&mut it.points));
        let old: Vec<_> = manifolds.iter_mut().map(take).collect();
        let result = find(manifolds);
        for manifold in manifolds.iter_mut().filter(|it| !it.points.is_empty()) {
            self.add_rim(pose, shapes, manifold);
            if let Some((_, points)) = old.iter().find(|(known, _)| *known == parts(manifold)) {
                manifold.match_contacts(points);
            }
        }
        result
    }

    /// Adds a point toward each corner of the face that lies on the curve.
    fn add_rim(&self, pose: &Isometry, shapes: [&dyn Shape; 2], manifold: &mut ContactManifold) {
        let face = self.face;
        let (offset, shape) = part(shapes[face], [manifold.subshape1, manifold.subshape2][face]);
        let (Some((faces, border)), Some(deepest)) =
            (shape.as_polygonal_feature_map(), manifold.find_deepest_contact())
        else {
            return;
        };
        let to_curve = [pose.inverse(), *pose][face] * offset;
        let point = [deepest.local_p1, deepest.local_p2][face];
        let normal = [manifold.local_n1, manifold.local_n2][face];
        let found = Tangent { point, normal, gap: deepest.dist };
        let reach = (2.0 * self.curve.radius * SAG).sqrt();
        if (to_curve * point).y.abs() + reach > self.curved_within {
            return;
        }

        let flat = Face::facing(shape, faces, normal, point);
        let tangent = self.refine(&found, &flat, border, &to_curve).unwrap_or(found);

        let mut points: SmallVec<[(Vector, [PackedFeatureId; 2]); 8]> = (manifold.points.iter())
            .map(|it| [(it.local_p1, [it.fid1, it.fid2]), (it.local_p2, [it.fid2, it.fid1])][face])
            .collect();
        let is_lone = points.len() == 1;
        let middle = match is_lone {
            true => tangent.point,
            false => points.iter().map(|it| it.0).sum::<Vector>() / points.len() as f32,
        };
        points.extend(flat.corners.iter().map(|corner| {
            let arm = corner.point + tangent.normal * border - middle;
            (middle + arm.clamp_length_max(reach), [corner.id, PackedFeatureId::UNKNOWN])
        }));
        // Rapier keeps only four, so a lone point goes unless it is the deepest.
        if is_lone && points[1..].iter().any(|it| tangent.gap_at(it.0) < tangent.gap + SAG / 10.0) {
            points.remove(0);
        }

        let contact = |(point, [own, other]): (Vector, [PackedFeatureId; 2])| {
            let gap = tangent.gap_at(point);
            let on_curve = to_curve * (point + tangent.normal * gap);
            TrackedContact::flipped(point, on_curve, own, other, gap, face == 1)
        };
        manifold.points = points.into_iter().map(contact).collect();
        let normals = [tangent.normal, to_curve.rotation * -tangent.normal];
        (manifold.local_n1, manifold.local_n2) = (normals[face], normals[1 - face]);
    }

    /// Parry's search stops within a thousandth of the curve's radius, and so at any corner of a
    /// small hull. This finds the nearest point of the face, if that is no further off.
    fn refine(
        &self,
        found: &Tangent,
        flat: &Face,
        border: f32,
        to_curve: &Isometry,
    ) -> Option<Tangent> {
        let on_axis = self.curve.segment.project_local_point(to_curve * found.point, true).point;
        let centre = to_curve.inverse_transform_point(on_axis);
        let nearest = flat.nearest(centre);
        let (normal, distance) = (centre - nearest).normalize_and_length();
        let gap = distance - self.curve.radius - border;
        (gap < found.gap + SAG && normal.dot(found.normal) > 0.9).then(|| Tangent {
            point: nearest + normal * border,
            normal,
            gap,
        })
    }
}
