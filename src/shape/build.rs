//! Constructors that refuse whatever would crash or confuse the solver.

use std::sync::Arc;

use parry3d::math::IVector;
use parry3d::shape::Voxels;

use super::{FaceMaterials, Shape};
use crate::error::{Error, Result};
use crate::id::Shared;
use crate::math::{Aabb, Vector};
use crate::spatial::{Face, Geometry, HeightGrid, Hull, TriangleMesh};
use crate::types::{MAX_SHAPE_ELEMENTS, MAX_VOXEL_COORDINATE, MIN_SHAPE_SIZE, check};

impl Shape {
    pub fn cuboid(half_extents: Vector) -> Result<Self> {
        check::each("half_extents", half_extents.into(), check::length)?;
        Ok(Self::new(Geometry::Box(half_extents)))
    }

    pub fn sphere(radius: f32) -> Result<Self> {
        check::length("radius", radius)?;
        Ok(Self::new(Geometry::Sphere(radius)))
    }

    /// `half_height` reaches to the centre of each cap.
    pub fn capsule(radius: f32, half_height: f32) -> Result<Self> {
        if half_height == 0.0 {
            return Self::sphere(radius);
        }
        check::length("radius", radius)?;
        check::length("half_height", half_height)?;
        Ok(Self::new(Geometry::Capsule { half_height, radius }))
    }

    pub fn cylinder(radius: f32, half_height: f32) -> Result<Self> {
        check::length("radius", radius)?;
        check::length("half_height", half_height)?;
        Ok(Self::new(Geometry::Cylinder { half_height, radius }))
    }

    pub fn plane(normal: Vector) -> Result<Self> {
        let normal = crate::types::Vec3::from(normal).checked_direction("normal")?;
        Ok(Self::new(Geometry::Plane(normal)))
    }

    pub fn hull(points: &[Vector]) -> Result<Self> {
        check_points("points", points)?;
        if points.len() < 4 {
            let count = points.len();
            return Err(Error::invalid(format!("a hull needs 4 points or more, but has {count}")));
        }
        check_solid(points)?;
        let hull = Hull::around(points)
            .map_err(|cause| Error::invalid(format!("the points give no hull: {cause}")))?;
        Ok(Self::new(hull.into()))
    }

    /// Both sides of each triangle collide. Triangles with no area are dropped.
    pub fn mesh(vertices: Vec<Vector>, triangles: &[[u32; 3]]) -> Result<Self> {
        check_points("vertices", &vertices)?;
        check_count("triangles", triangles.len())?;
        let mut faces = Vec::with_capacity(triangles.len());
        for (face, triangle) in triangles.iter().enumerate() {
            if let Some(index) = triangle.iter().find(|&&index| index as usize >= vertices.len()) {
                let count = vertices.len();
                let cause = format!("triangles[{face}] uses vertex {index}, but there are {count}");
                return Err(Error::invalid(cause));
            }
            let [a, b, c] = triangle.map(|index| vertices[index as usize]);
            if (b - a).cross(c - a).length() > MIN_SHAPE_SIZE * MIN_SHAPE_SIZE {
                faces.push(Face { corners: *triangle, number: face as u32 });
            }
        }
        if faces.is_empty() {
            return Err(Error::invalid("the mesh has no triangle with any area"));
        }
        Ok(Self::new(Geometry::Mesh(Arc::new(TriangleMesh::new(vertices, faces)))))
    }

    pub fn height_field(grid: HeightGrid) -> Result<Self> {
        let HeightGrid { columns, rows, spacing, .. } = grid;
        if columns < 2 || rows < 2 {
            let cause = format!("a height field needs 2×2 samples, but has {columns}×{rows}");
            return Err(Error::invalid(cause));
        }
        let cells = (columns - 1).saturating_mul(rows - 1);
        expect_count("heights", grid.heights.len(), columns.saturating_mul(rows))?;
        check_count("heights", grid.heights.len())?;
        if !grid.holes.is_empty() {
            expect_count("holes", grid.holes.len(), cells)?;
        }
        check::each("spacing", spacing.into(), check::length)?;
        let extents = spacing * Vector::new((columns - 1) as f32, 1.0, (rows - 1) as f32);
        check::each("the field's size", extents.into(), check::length)?;
        for (index, height) in grid.heights.iter().enumerate() {
            check::offset("height", height * spacing.y)
                .map_err(|error| error.at(format_args!("heights[{index}]")))?;
        }
        Ok(Self::new(Geometry::HeightField(Arc::new(grid.into()))))
    }

    pub fn voxels(voxel_size: Vector, cells: &[[i32; 3]]) -> Result<Self> {
        check::each("voxel_size", voxel_size.into(), check::length)?;
        check_count("voxels", cells.len())?;
        if cells.is_empty() {
            return Err(Error::invalid("voxels is empty"));
        }
        let range = -MAX_VOXEL_COORDINATE..MAX_VOXEL_COORDINATE;
        if let Some(at) = cells.iter().position(|cell| !cell.iter().all(|c| range.contains(c))) {
            let cause = format!("voxels[{at}] is {:?}, but must be within {range:?}", cells[at]);
            return Err(Error::invalid(cause));
        }
        let cells: Vec<IVector> = cells.iter().map(|&cell| cell.into()).collect();
        Ok(Self::new(Geometry::Voxels(Arc::new(Voxels::new(voxel_size, &cells)))))
    }

    /// The same triangles, with a material for each.
    pub fn with_face_materials(&self, materials: FaceMaterials) -> Result<Self> {
        let faces = match &self.geometry {
            Geometry::Mesh(mesh) => mesh.numbers().last().map_or(0, |&last| last as usize + 1),
            Geometry::HeightField(field) => 2 * (field.grid.rows - 1) * (field.grid.columns - 1),
            _ => return Err(Error::invalid("only meshes and height fields have faces")),
        };
        let FaceMaterials { palette, choices } = &materials;
        // A mesh may have ended with triangles that were dropped.
        if choices.len() < faces {
            expect_count("choices", choices.len(), faces)?;
        }
        if let Some(face) = choices.iter().position(|&choice| choice as usize >= palette.len()) {
            let (choice, count) = (choices[face], palette.len());
            let cause = format!("choices[{face}] is {choice}, but there are {count} materials");
            return Err(Error::invalid(cause));
        }
        let face_materials = Some(Shared::new(materials));
        Ok(Self { face_materials, ..Self::new(self.geometry.clone()) })
    }
}

fn check_count(name: &str, count: usize) -> Result {
    if count > MAX_SHAPE_ELEMENTS as usize {
        return Err(Error::limit(format!("{name} has {count}; the limit is {MAX_SHAPE_ELEMENTS}")));
    }
    Ok(())
}

fn expect_count(name: &str, count: usize, needed: usize) -> Result {
    if count != needed {
        return Err(Error::invalid(format!("{name} has {count}, but the shape needs {needed}")));
    }
    Ok(())
}

fn check_points(name: &str, points: &[Vector]) -> Result {
    check_count(name, points.len())?;
    points.iter().enumerate().try_for_each(|(index, &point)| {
        check::each("point", point.into(), check::offset)
            .map_err(|error| error.at(format_args!("{name}[{index}]")))
    })
}

/// Grows a point into a line, a triangle and a tetrahedron, each from the farthest point left.
fn check_solid(points: &[Vector]) -> Result {
    let size = Aabb::from_points(points.iter().copied()).extents().max_element();
    let least = MIN_SHAPE_SIZE.max(size * 1e-5);
    let mut axes: Vec<Vector> = Vec::new();
    for fault in ["all in one place", "on one line", "in one plane"] {
        let beyond = |&point: &Vector| {
            axes.iter().fold(point - points[0], |rest, &axis| rest - axis * rest.dot(axis))
        };
        let farthest = points.iter().map(beyond).max_by(|a, b| a.length().total_cmp(&b.length()));
        match farthest {
            Some(rest) if rest.length() >= least => axes.push(rest.normalize()),
            _ => return Err(Error::invalid(format!("the hull's points are {fault}"))),
        }
    }
    Ok(())
}
