//! A collider's geometry as shapes that the chain solver knows.

use parry3d::shape::{ConvexPolyhedron, Shape as Geometry, TypedShape};

use crate::bones::Form;
use crate::math::{Isometry, Rotation, Vector};
use crate::types::bones::*;

/// One part of a compound, or else the whole shape, with its pose in the collider.
pub fn part_of(geometry: &dyn Geometry, part: u32) -> (Isometry, &dyn Geometry) {
    match geometry.as_compound().and_then(|it| it.shapes().get(part as usize)) {
        Some((pose, shape)) => (*pose, &*shape.0),
        None => (Isometry::IDENTITY, geometry),
    }
}

/// Meshes, height fields and voxels are not.
pub fn is_simple(geometry: &dyn Geometry) -> bool {
    !matches!(
        geometry.as_typed_shape(),
        TypedShape::TriMesh(_) | TypedShape::HeightField(_) | TypedShape::Voxels(_)
    )
}

/// A form and its pose in the shape. A hull's planes are added to `planes`.
pub fn convert(
    geometry: &dyn Geometry,
    def: &GatherDef,
    planes: &mut Vec<HullPlane>,
) -> Option<(Form, Isometry)> {
    let upright =
        |centre, up| Isometry::from_parts(centre, Rotation::from_rotation_arc(Vector::Y, up));
    Some(match geometry.as_typed_shape() {
        TypedShape::Ball(ball) => (Form::capsule(0.0, ball.radius), Isometry::IDENTITY),
        TypedShape::Cuboid(cuboid) => (Form::Box(cuboid.half_extents), Isometry::IDENTITY),
        TypedShape::Capsule(capsule) => {
            let up = (capsule.segment.b - capsule.segment.a).normalize_or(Vector::Y);
            (Form::capsule(capsule.half_height(), capsule.radius), upright(capsule.center(), up))
        }
        TypedShape::Cylinder(it) => {
            (Form::Cylinder { half_height: it.half_height, radius: it.radius }, Isometry::IDENTITY)
        }
        TypedShape::HalfSpace(plane) => (Form::Plane, upright(Vector::ZERO, plane.normal)),
        TypedShape::ConvexPolyhedron(hull) => {
            let bounds = hull.local_aabb();
            let form = of_hull(hull, bounds.center(), bounds.half_extents(), def, planes);
            (form, Isometry::from_parts(bounds.center(), Rotation::IDENTITY))
        }
        _ => return None,
    })
}

fn of_hull(
    hull: &ConvexPolyhedron,
    centre: Vector,
    half: Vector,
    def: &GatherDef,
    planes: &mut Vec<HullPlane>,
) -> Form {
    let (first, count) = (planes.len() as u32, hull.faces().len() as u32);
    let farthest = |measure: &dyn Fn(Vector) -> f32| {
        hull.points().iter().map(|&point| measure(point - centre)).fold(f32::MIN, f32::max)
    };
    match def.convex {
        GATHER_CONVEX_SPHERE => Form::capsule(0.0, farthest(&Vector::length)),
        GATHER_CONVEX_HULL if (4..=def.max_convex_planes).contains(&count) => {
            planes.extend(hull.faces().iter().map(|face| HullPlane {
                normal: face.normal.into(),
                distance: farthest(&|point| point.dot(face.normal)),
            }));
            Form::Hull { first, count, half, scale: 1.0 }
        }
        _ => Form::Box(half),
    }
}

pub fn describe(form: Form) -> GatheredShape {
    let mut shape = GatheredShape::default();
    let half;
    (shape.kind, half) = match form {
        Form::Round { half_height, radii: [radius, _], .. } => {
            (shape.half_height, shape.radius) = (half_height, radius);
            let kind = if half_height == 0.0 { RIG_SHAPE_SPHERE } else { RIG_SHAPE_CAPSULE };
            (kind, Vector::Y * half_height + radius)
        }
        Form::Box(half) => (RIG_SHAPE_BOX, half),
        Form::Plane => (RIG_SHAPE_PLANE, Vector::ZERO),
        Form::Cylinder { half_height, radius } => {
            (shape.half_height, shape.radius) = (half_height, radius);
            (RIG_SHAPE_CYLINDER, Vector::new(radius, half_height, radius))
        }
        Form::Hull { first, count, half, .. } => {
            (shape.first_plane, shape.plane_count) = (first, count);
            (RIG_SHAPE_HULL, half)
        }
    };
    GatheredShape { half_extents: half.into(), ..shape }
}
