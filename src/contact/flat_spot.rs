//! Gives a large curve a flat spot under what lies on it. On its one true point, a crate on a planet
//! would rock for ever.

use super::axis::Axis;
use super::clip::{Points, clip_to_face};
use super::feature::Feature;
use super::patch::Point;
use super::piece::{Form, Piece};
use crate::math::Vector;

/// How far the rim of the spot stands off the curve, in metres.
const SAG: f32 = 0.0025;

/// Gives the normal and the points of the spot, if there is one. `center` is that of `b`'s body.
#[inline]
pub fn flat_spot(
    curve: &Piece,
    b: &Piece,
    axis: &Axis,
    least_radius: f32,
    center: Vector,
) -> Option<(Vector, Points)> {
    let (radius, half_length) = match curve.form {
        Form::Point => (curve.radius, 0.0),
        Form::Segment(_, end) => (curve.radius, end.y.abs()),
        Form::Cylinder { half_height, radius } => (radius, half_height),
        _ => return None,
    };
    let nearest =
        axis.witness.filter(|_| radius >= least_radius && !matches!(b.form, Form::Point))?;
    let ((middle, size), length) = (b.ball(), curve.axes.y_axis);
    let height = length.dot(middle - curve.origin);
    let is_straight = height.abs() + size < half_length;
    if radius <= 2.0 * size || (curve.radius == 0.0 && !is_straight) {
        return None;
    }
    let core =
        curve.origin + length * length.dot(center - curve.origin).clamp(-half_length, half_length);
    let (normal, reach) = ((center - core).try_normalize()?, (2.0 * radius * SAG).sqrt());
    let curved_part = |arm: Vector| {
        let level = arm.reject_from_normalized(normal);
        if is_straight { level.reject_from_normalized(length) } else { level }
    };
    // Near rest, the spot is the plane that touches the curve under the body's centre, and stays
    // put as that rocks. All its parts share it, or each would tip it toward its own. Farther over,
    // the spot goes along with the point that touches, and slows the rocking.
    let is_level = curved_part(nearest - center).length() <= reach;
    let normal = if is_level { normal } else { axis.normal };
    let (face, mut anchor) = (Feature::toward(b, -normal), nearest);
    let mut surface = f64::from(normal.dot(nearest) - axis.gap);
    if is_level {
        surface = normal.as_dvec3().dot(core.as_dvec3()) + f64::from(radius);
        if face.normal.dot(normal) < -0.99 {
            clip_to_face(b, &face, &[center], (-normal, f32::MAX), |_, depth| {
                anchor = center + normal * depth
            });
        }
    }
    let rim = face.corners.iter().map(|&corner| {
        anchor + (corner - anchor) * (reach / curved_part(corner - anchor).length().max(reach))
    });
    let point = |arm: Vector| Point { arm, gap: normal.dot(arm) - surface as f32 };
    Some((normal, rim.chain([nearest]).map(point).collect()))
}
