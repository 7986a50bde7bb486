//! Scaled, mirrored and sheared copies of a shape.

use std::sync::Arc;

use super::{FaceMaterials, Shape, triangles};
use crate::error::Result;
use crate::id::Shared;
use crate::math::{Matrix, Vector};
use crate::spatial::{Geometry, HeightGrid, TriangleMesh};
use crate::types::check;

const CACHED_COPIES: usize = 16;
const TOLERANCE: f32 = 1e-5;

/// The shape under a linear map. A primitive that cannot take the map exactly becomes a hull.
pub fn stretched(shape: &Shared<Shape>, map: &Matrix) -> Result<Shared<Shape>> {
    if map.abs_diff_eq(Matrix::IDENTITY, 1e-6) {
        return Ok(shape.clone());
    }
    let mut cache = shape.stretched.lock();
    if let Some((_, copy)) = cache.iter().find(|(known, _)| known == map) {
        return Ok(copy.clone());
    }
    let copy = Shared::new(copy(shape, map).map_err(|error| error.at("once scaled"))?);
    cache.retain(|(_, copy)| !copy.has_one_user());
    if cache.len() == CACHED_COPIES {
        cache.remove(0);
    }
    cache.push((*map, copy.clone()));
    Ok(copy)
}

fn copy(shape: &Shape, map: &Matrix) -> Result<Shape> {
    let scale = Vector::new(map.x_axis.x, map.y_axis.y, map.z_axis.z);
    let size = scale.abs();
    let aligned = map.abs_diff_eq(Matrix::from_diagonal(scale), TOLERANCE * size.max_element());
    let round = aligned && (size.x - size.z).abs() <= TOLERANCE * size.x;
    let even = round && (size.x - size.y).abs() <= TOLERANCE * size.x;
    let copy = match &shape.geometry {
        Geometry::Box(half) if aligned => Shape::cuboid(half * size),
        Geometry::Sphere(radius) if even => Shape::sphere(radius * size.x),
        Geometry::Capsule { half_height, radius } if even => {
            Shape::capsule(radius * size.x, half_height * size.x)
        }
        Geometry::Cylinder { half_height, radius } if round => {
            Shape::cylinder(radius * size.x, half_height * size.y)
        }
        Geometry::Plane(normal) => Shape::plane(map.inverse().transpose() * *normal),
        Geometry::Mesh(mesh) => return sharing(mesh.stretched(map), shape),
        Geometry::HeightField(field) if aligned => {
            return height_field(
                field.grid.clone(),
                shape.face_materials.as_deref().cloned(),
                scale,
            );
        }
        Geometry::Voxels(voxels) if aligned => {
            let mirror = |axis: usize, cell: i32| if scale[axis] < 0.0 { -1 - cell } else { cell };
            let cells: Vec<[i32; 3]> = super::voxels::filled(voxels)
                .map(|cell| [0, 1, 2].map(|axis| mirror(axis, cell[axis])))
                .collect();
            Shape::voxels(voxels.voxel_size() * size, &cells)
        }
        Geometry::Compound(compound) => {
            let parts = compound.parts().iter().map(|(pose, part)| {
                let points: Vec<Vector> = corners(part).map(|p| *map * (pose * p)).collect();
                Ok((Default::default(), Shape::hull(&points)?.geometry))
            });
            Ok(Shape::new(Geometry::compound(parts.collect::<Result<_>>()?)))
        }
        _ if shape.geometry.is_convex() => {
            Shape::hull(&corners(&shape.geometry).map(|point| *map * point).collect::<Vec<_>>())
        }
        _ => return as_mesh(shape, map),
    };
    Ok(Shape { items: shape.items.clone(), ..copy? })
}

fn corners(geometry: &Geometry) -> impl Iterator<Item = Vector> {
    triangles(geometry).0.into_iter()
}

fn sharing(mesh: TriangleMesh, original: &Shape) -> Result<Shape> {
    let bounds = mesh.bounds();
    for corner in [bounds.mins, bounds.maxs] {
        check::each("the mesh's bounds", corner.into(), check::offset)?;
    }
    check::length("the mesh's size", bounds.half_extents().max_element())?;
    let face_materials = original.face_materials.clone();
    Ok(Shape { face_materials, ..Shape::new(Geometry::Mesh(Arc::new(mesh))) })
}

fn as_mesh(shape: &Shape, map: &Matrix) -> Result<Shape> {
    let (mut vertices, mut faces) = triangles(&shape.geometry);
    vertices.iter_mut().for_each(|vertex| *vertex = *map * *vertex);
    if map.determinant() < 0.0 {
        faces.iter_mut().for_each(|face| face.swap(1, 2));
    }
    Shape::mesh(vertices, &faces)
}

fn height_field(
    mut grid: HeightGrid,
    mut materials: Option<FaceMaterials>,
    scale: Vector,
) -> Result<Shape> {
    let flips = (scale.x < 0.0, scale.z < 0.0);
    mirror(&mut grid.heights, grid.columns, flips);
    mirror(&mut grid.holes, grid.columns - 1, flips);
    if let Some(materials) = &mut materials {
        materials.choices.truncate(2 * (grid.columns - 1) * (grid.rows - 1));
        mirror(&mut materials.choices, 2 * (grid.columns - 1), flips);
    }
    grid.heights.iter_mut().for_each(|height| *height *= scale.y.signum());
    grid.mirrored ^= flips.0 != flips.1;
    grid.spacing *= scale.abs();
    Ok(Shape { face_materials: materials.map(Shared::new), ..Shape::height_field(grid)? })
}

fn mirror<T>(grid: &mut [T], width: usize, (in_x, in_z): (bool, bool)) {
    if in_z {
        grid.reverse();
    }
    if in_x != in_z {
        grid.chunks_mut(width).for_each(<[T]>::reverse);
    }
}
