//! A collider's geometry as shapes that the chain solver knows.

use crate::bones::Form;
use crate::math::{Isometry, Rotation, Vector};
use crate::spatial::{Geometry, Hull};
use crate::types::bones::*;

/// One part of a compound, or else the whole shape, with its pose in the collider.
pub fn part_of(geometry: &Geometry, part: u32) -> (Isometry, &Geometry) {
    let Geometry::Compound(compound) = geometry else { return (Isometry::IDENTITY, geometry) };
    let (pose, shape) = &compound.parts()[part as usize];
    (*pose, shape)
}

/// Meshes, height fields and voxels are not.
pub fn is_simple(geometry: &Geometry) -> bool {
    !matches!(geometry, Geometry::Mesh(_) | Geometry::HeightField(_) | Geometry::Voxels(_))
}

/// A form and its pose in the shape. A hull's planes are added to `planes`.
pub fn convert(
    geometry: &Geometry,
    def: &GatherDef,
    planes: &mut Vec<HullPlane>,
) -> Option<(Form, Isometry)> {
    Some(match *geometry {
        Geometry::Sphere(radius) => (Form::capsule(0.0, radius), Isometry::IDENTITY),
        Geometry::Box(half) => (Form::Box(half), Isometry::IDENTITY),
        Geometry::Capsule { half_height, radius } => {
            (Form::capsule(half_height, radius), Isometry::IDENTITY)
        }
        Geometry::Cylinder { half_height, radius } => {
            (Form::Cylinder { half_height, radius }, Isometry::IDENTITY)
        }
        Geometry::Plane(normal) => {
            let upright = Rotation::from_rotation_arc(Vector::Y, normal);
            (Form::Plane, Isometry::from_parts(Vector::ZERO, upright))
        }
        Geometry::Hull(ref hull) => {
            let bounds = hull.bounds;
            let form = of_hull(hull, bounds.center(), bounds.half_extents(), def, planes);
            (form, Isometry::from_parts(bounds.center(), Rotation::IDENTITY))
        }
        _ => return None,
    })
}

fn of_hull(
    hull: &Hull,
    centre: Vector,
    half: Vector,
    def: &GatherDef,
    planes: &mut Vec<HullPlane>,
) -> Form {
    let (first, count) = (planes.len() as u32, hull.face_count() as u32);
    let farthest = |measure: &dyn Fn(Vector) -> f32| {
        hull.points().iter().map(|&point| measure(point - centre)).fold(f32::MIN, f32::max)
    };
    match def.convex {
        GATHER_CONVEX_SPHERE => Form::capsule(0.0, farthest(&Vector::length)),
        GATHER_CONVEX_HULL if (4..=def.max_convex_planes).contains(&count) => {
            planes.extend((0..hull.face_count()).map(|face| hull.plane(face)).map(|face| {
                HullPlane {
                    normal: face.normal.into(),
                    distance: farthest(&|point| point.dot(face.normal)),
                }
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
