//! The shapes that particles stay out of, and the distances to them.

use wide::f32x4;

use super::lanes::{Vectors, all, clamp, root};
use crate::math::{Isometry, Matrix, Vector};
use crate::types::bones::*;

#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// A sphere, or a capsule along Y with a radius for its lower and upper ends.
    Round {
        half_height: f32,
        radii: [f32; 2],
        inside: bool,
        /// The sine and tangent of the angle between its side and its axis.
        taper: [f32; 2],
    },
    Box(Vector),
    /// Facing Y.
    Plane,
    Cylinder {
        half_height: f32,
        radius: f32,
    },
    /// A range of planes, which are in metres whatever the shape's scale, and the box around it.
    Hull {
        first: u32,
        count: u32,
        half: Vector,
        scale: f32,
    },
}

/// A shape that moves from one pose to another during a frame.
#[derive(Clone, Copy)]
pub struct Obstacle {
    pub form: Form,
    pub from: Isometry,
    pub to: Isometry,
    /// The share of each push that it gives.
    pub weight: f32,
}

/// A shape at one moment.
#[derive(Clone, Copy)]
pub struct Placed {
    pub form: Form,
    pub axes: Matrix,
    pub centre: Vector,
    pub weight: f32,
    /// `None` meets every particle.
    pub groups: Option<u64>,
}

impl Form {
    pub fn capsule(half_height: f32, radius: f32) -> Self {
        Self::Round { half_height, radii: [radius; 2], inside: false, taper: [0.0; 2] }
    }

    pub fn of(collider: &RigCollider) -> Self {
        let RigCollider { radius, top_radius, half_height, .. } = *collider;
        let round = |half_height: f32, radii: [f32; 2]| {
            let sine = (radii[1] - radii[0]) / (2.0 * half_height).max(1e-5);
            let taper = [sine, sine / (1.0 - sine * sine).max(1e-12).sqrt()];
            Self::Round { half_height, radii, inside: collider.inside == 1, taper }
        };
        match collider.kind {
            RIG_SHAPE_SPHERE => round(0.0, [radius; 2]),
            RIG_SHAPE_CAPSULE => round(half_height, [radius; 2]),
            RIG_SHAPE_TAPERED_CAPSULE => round(half_height.max(1e-5), [radius, top_radius]),
            RIG_SHAPE_BOX => Self::Box(collider.half_extents.into()),
            _ => Self::Plane,
        }
    }

    pub fn scaled(self, by: f32) -> Self {
        match self {
            Self::Round { half_height, radii, inside, taper } => Self::Round {
                half_height: half_height * by,
                radii: radii.map(|r| r * by),
                inside,
                taper,
            },
            Self::Box(half) => Self::Box(half * by),
            Self::Plane => self,
            Self::Cylinder { half_height, radius } => {
                Self::Cylinder { half_height: half_height * by, radius: radius * by }
            }
            Self::Hull { first, count, half, scale } => {
                Self::Hull { first, count, half: half * by, scale: scale * by }
            }
        }
    }
}

impl Placed {
    #[inline]
    pub fn new(form: Form, pose: &Isometry, weight: f32, groups: Option<u64>) -> Self {
        let (axes, centre) = (Matrix::from_quat(pose.rotation), pose.translation);
        Self { form, axes, centre, weight, groups }
    }

    /// Half the size of the box around it.
    #[inline]
    pub fn reach(&self) -> Vector {
        match self.form {
            Form::Plane | Form::Round { inside: true, .. } => Vector::splat(1e30),
            Form::Round { half_height, radii, .. } => {
                self.axes.y_axis.abs() * half_height + radii[0].max(radii[1])
            }
            Form::Cylinder { half_height, radius } => self.axes.y_axis.abs() * half_height + radius,
            Form::Box(half) | Form::Hull { half, .. } => self.axes.abs() * half,
        }
    }

    /// The lowest and highest corners of its box. A plane square to the axes ends at its surface.
    #[inline]
    pub fn corners(&self) -> [Vector; 2] {
        let (reach, up) = (self.reach(), self.axes.y_axis);
        if matches!(self.form, Form::Plane) && up.abs().element_sum() == up.abs().max_element() {
            let end = |open| Vector::select(open, Vector::ZERO, reach);
            return [
                self.centre - end(up.cmplt(Vector::ZERO)),
                self.centre + end(up.cmpgt(Vector::ZERO)),
            ];
        }
        [self.centre - reach, self.centre + reach]
    }

    /// How deep balls are in it, and their ways out. `None` if none is deeper than `least`.
    #[inline(always)]
    pub fn depth(
        &self,
        centres: Vectors,
        radius: f32x4,
        planes: &[HullPlane],
        least: f32,
    ) -> Option<(f32x4, Vectors)> {
        let offset = centres - Vectors::splat(self.centre);
        let deep = |distance: f32x4| {
            Some(radius - distance).filter(|depth| depth.simd_gt(all(least)).any())
        };
        let sideways = || Vectors::splat(self.axes.x_axis);
        match self.form {
            Form::Round { inside, .. } => {
                let (away, girth) = self.away_from_core(offset);
                // Most that come here miss, and can tell without a square root.
                let reach = girth + radius - all(least);
                if !inside && !away.dot(away).simd_lt(reach * reach).any() {
                    return None;
                }
                let sign = all(if inside { -1.0 } else { 1.0 });
                let depth = deep((away.length() - girth) * sign)?;
                Some((depth, away.direction_or(sideways) * sign))
            }
            Form::Plane => {
                let up = Vectors::splat(self.axes.y_axis);
                Some((deep(offset.dot(up))?, up))
            }
            Form::Box(half) => {
                let local = offset.turned_back(&self.axes);
                let past = local.map(f32x4::abs) - Vectors::splat(half);
                let depth = deep(corner_distance(past))?;
                let way = corner_direction(past).zip(local, f32x4::copysign);
                Some((depth, way.turned(&self.axes)))
            }
            Form::Cylinder { half_height, radius } => {
                let up = Vectors::splat(self.axes.y_axis);
                let height = offset.dot(up);
                let (out, radial) = (offset - up * height).length_and_direction(sideways);
                let (x, y) = (out - all(radius), height.abs() - all(half_height));
                let past = Vectors { x, y, z: all(-1e30) };
                let (depth, way) = (deep(corner_distance(past))?, corner_direction(past));
                Some((depth, radial * way.x + up * way.y.copysign(height)))
            }
            Form::Hull { first, count, scale, .. } => {
                let local = offset.turned_back(&self.axes);
                let (mut distance, mut way) = (all(f32::MIN), Vectors::default());
                let mut depth = None;
                for plane in &planes[first as usize..][..count as usize] {
                    let normal = Vectors::splat(plane.normal.into());
                    let height = local.dot(normal) - all(plane.distance * scale);
                    way = normal.or(way, height.simd_gt(distance));
                    distance = distance.fast_max(height);
                    depth = Some(deep(distance)?);
                }
                Some((depth?, way.turned(&self.axes)))
            }
        }
    }

    /// For a round shape: the offset from the centre of the nearest of the balls that it is made
    /// of, and that ball's radius.
    #[inline(always)]
    pub fn away_from_core(&self, offset: Vectors) -> (Vectors, f32x4) {
        let Form::Round { half_height, radii: [lower, upper], taper: [sine, tangent], .. } =
            self.form
        else {
            return (offset, f32x4::ZERO);
        };
        let up = Vectors::splat(self.axes.y_axis);
        let mut height = offset.dot(up);
        if sine != 0.0 {
            height += root(offset.dot(offset) - height * height) * all(tangent);
        }
        height = clamp(height, all(-half_height), all(half_height));
        (offset - up * height, all(0.5 * (lower + upper)) + height * all(sine))
    }
}

/// From a corner, given how far past each of its three faces a point is.
#[inline(always)]
fn corner_distance(past: Vectors) -> f32x4 {
    let outside = past.map(|part| part.fast_max(f32x4::ZERO));
    outside.length() + past.x.fast_max(past.y).fast_max(past.z).fast_min(f32x4::ZERO)
}

#[inline(always)]
fn corner_direction(past: Vectors) -> Vectors {
    let nearest_face = || {
        let [x, y, z] = Vector::AXES.map(Vectors::splat);
        y.or(x.or(z, past.x.simd_ge(past.z)), past.y.simd_ge(past.x.fast_max(past.z)))
    };
    past.map(|part| part.fast_max(f32x4::ZERO)).direction_or(nearest_face)
}
