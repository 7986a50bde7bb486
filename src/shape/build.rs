//! Constructors that refuse whatever would crash or confuse the solver.

use parry3d::math::IVector;
use parry3d::shape::{
    HeightField, HeightFieldCellStatus, HeightFieldFlags, SharedShape, TriMeshFlags, TypedShape,
};
use parry3d::transformation::try_convex_hull;
use parry3d::utils::Array2;

use super::{FaceMaterials, Shape};
use crate::error::{Error, Result};
use crate::math::{Aabb, Vector};
use crate::types::{MAX_SHAPE_ELEMENTS, MAX_VOXEL_COORDINATE, MIN_SHAPE_SIZE, check};

/// Samples in rows along X, one row after another along Z, centred on the origin.
pub struct HeightGrid {
    pub columns: usize,
    pub rows: usize,
    pub heights: Vec<f32>,
    /// One for each cell, in the same order. Empty means none.
    pub holes: Vec<bool>,
    /// The distance between columns, the factor on heights, and the distance between rows.
    pub spacing: Vector,
    /// Splits the cells along their other diagonal, as a mirror image does.
    pub mirrored: bool,
}

impl Shape {
    pub fn cuboid(half_extents: Vector) -> Result<Self> {
        check::each("half_extents", half_extents.into(), check::length)?;
        Ok(Self::new(SharedShape::cuboid(half_extents.x, half_extents.y, half_extents.z)))
    }

    pub fn sphere(radius: f32) -> Result<Self> {
        check::length("radius", radius)?;
        Ok(Self::new(SharedShape::ball(radius)))
    }

    /// `half_height` reaches to the centre of each cap.
    pub fn capsule(radius: f32, half_height: f32) -> Result<Self> {
        if half_height == 0.0 {
            return Self::sphere(radius);
        }
        check::length("radius", radius)?;
        check::length("half_height", half_height)?;
        Ok(Self::new(SharedShape::capsule_y(half_height, radius)))
    }

    pub fn cylinder(radius: f32, half_height: f32) -> Result<Self> {
        check::length("radius", radius)?;
        check::length("half_height", half_height)?;
        Ok(Self::new(SharedShape::cylinder(half_height, radius)))
    }

    pub fn plane(normal: Vector) -> Result<Self> {
        let normal = crate::types::Vec3::from(normal).checked_direction("normal")?;
        Ok(Self::new(SharedShape::halfspace(normal)))
    }

    pub fn hull(points: &[Vector]) -> Result<Self> {
        check_points("points", points)?;
        if points.len() < 4 {
            let count = points.len();
            return Err(Error::invalid(format!("a hull needs 4 points or more, but has {count}")));
        }
        check_solid(points)?;
        let (corners, faces) = try_convex_hull(points)
            .map_err(|cause| Error::invalid(format!("the points give no hull: {cause}")))?;
        let hull = SharedShape::convex_mesh(corners, &faces);
        hull.map(Self::new).ok_or_else(|| Error::invalid("the points give a degenerate hull"))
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
                faces.push(face as u32);
            }
        }
        if faces.is_empty() {
            return Err(Error::invalid("the mesh has no triangle with any area"));
        }
        let kept = faces.iter().map(|&face| triangles[face as usize]).collect();
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
        let geometry = SharedShape::trimesh_with_flags(vertices, kept, flags)
            .map_err(|cause| Error::invalid(format!("the mesh cannot be used: {cause}")))?;
        let faces = if faces.len() == triangles.len() { Vec::new() } else { faces };
        Ok(Self { faces, ..Self::new(geometry) })
    }

    pub fn height_field(grid: &HeightGrid) -> Result<Self> {
        let HeightGrid { columns, rows, spacing, .. } = *grid;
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
        let heights = (0..columns * rows).map(|at| grid.heights[at % rows * columns + at / rows]);
        let heights = Array2::new(rows, columns, heights.collect());
        let mut field =
            HeightField::with_flags(heights, extents, HeightFieldFlags::FIX_INTERNAL_EDGES);
        for cell in 0..cells {
            let mut status = HeightFieldCellStatus::empty();
            status.set(HeightFieldCellStatus::ZIGZAG_SUBDIVISION, grid.mirrored);
            status.set(HeightFieldCellStatus::CELL_REMOVED, grid.holes.get(cell) == Some(&true));
            field.set_cell_status(cell / (columns - 1), cell % (columns - 1), status);
        }
        Ok(Self::new(SharedShape::new(field)))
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
        Ok(Self::new(SharedShape::voxels(voxel_size, &cells)))
    }

    /// The same triangles, with a material for each.
    pub fn with_face_materials(&self, materials: FaceMaterials) -> Result<Self> {
        let faces = match self.geometry.as_typed_shape() {
            TypedShape::TriMesh(mesh) => {
                self.faces.last().map_or(mesh.num_triangles(), |&last| last as usize + 1)
            }
            TypedShape::HeightField(field) => 2 * field.nrows() * field.ncols(),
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
        let faces = self.faces.clone();
        Ok(Self { faces, face_materials: Some(materials), ..Self::new(self.geometry.clone()) })
    }
}

impl HeightGrid {
    pub fn of(field: &HeightField) -> Self {
        let (cell_rows, cell_columns) = field.num_cells_ij();
        let (rows, columns) = (cell_rows + 1, cell_columns + 1);
        let status = |cell: usize| field.cell_status(cell / cell_columns, cell % cell_columns);
        Self {
            columns,
            rows,
            heights: (0..rows * columns)
                .map(|at| field.heights()[(at / columns, at % columns)])
                .collect(),
            holes: (0..cell_rows * cell_columns)
                .map(|cell| status(cell).contains(HeightFieldCellStatus::CELL_REMOVED))
                .collect(),
            spacing: field.scale() / Vector::new(cell_columns as f32, 1.0, cell_rows as f32),
            mirrored: status(0).contains(HeightFieldCellStatus::ZIGZAG_SUBDIVISION),
        }
    }
}

/// Hosts count two faces to a cell, in the order of their samples.
pub fn height_field_face(field: &HeightField, part: u32) -> u32 {
    let (rows, columns) = (field.nrows() as u32, field.ncols() as u32);
    let (half, cell) = (part / (rows * columns), part % (rows * columns));
    2 * (cell % rows * columns + cell / rows) + half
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
