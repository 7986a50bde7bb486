//! A grid of heights. Its four-wide tree holds only heights, since the grid gives the rest.

use serde::{Deserialize, Serialize, Serializer};
use wide::f32x4;

use crate::math::{Aabb, Vector};
use crate::spatial::walk::{Reach, nearest_first};

/// Samples in rows along X, one row after another along Z, centred on the origin.
#[derive(Clone, Serialize, Deserialize)]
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

#[derive(Deserialize)]
#[serde(from = "HeightGrid")]
pub struct HeightField {
    pub grid: HeightGrid,
    pub bounds: Aabb,
    /// For each block of level 2 and up, the lowest and highest points of its quarters.
    levels: Vec<Vec<[f32x4; 2]>>,
}

/// A square of cells that is 2 to the power of `level` wide. `x` and `z` count such squares.
#[derive(Clone, Copy)]
struct Block {
    level: u32,
    x: u32,
    z: u32,
}

impl Block {
    #[inline(always)]
    fn quarters(self) -> [Self; 4] {
        let (level, x, z) = (self.level - 1, 2 * self.x, 2 * self.z);
        let quarter = |x, z| Self { level, x, z };
        [quarter(x, z), quarter(x + 1, z), quarter(x, z + 1), quarter(x + 1, z + 1)]
    }
}

impl From<HeightGrid> for HeightField {
    fn from(grid: HeightGrid) -> Self {
        let is_whole = grid.columns.checked_mul(grid.rows) == Some(grid.heights.len());
        assert!(is_whole && grid.columns.min(grid.rows) > 1, "a height field has all its heights");
        let mut field = Self { grid, bounds: Aabb::new_invalid(), levels: Vec::new() };
        while field.blocks(field.root().level) != [1, 1] {
            let level = field.root().level + 1;
            let [columns, rows] = field.blocks(level);
            let mut nodes = Vec::with_capacity(columns as usize * rows as usize);
            for block in (0..rows).flat_map(|z| (0..columns).map(move |x| Block { level, x, z })) {
                let spans = block.quarters().map(|quarter| field.span(quarter));
                nodes.push([0, 1].map(|end| f32x4::from(spans.map(|span| span[end]))));
            }
            field.levels.push(nodes);
        }
        let ([low, high], [columns, rows]) = (field.span(field.root()), field.blocks(0));
        let corners = [field.point(0, 0).with_y(low), field.point(columns, rows).with_y(high)];
        Self { bounds: Aabb::new(corners[0], corners[1]), ..field }
    }
}

impl Serialize for HeightField {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.grid.serialize(serializer)
    }
}

impl HeightField {
    #[inline(always)]
    fn root(&self) -> Block {
        Block { level: self.levels.len() as u32 + 1, x: 0, z: 0 }
    }

    /// How many there are along X and Z. Those of level 0 are the cells.
    #[inline(always)]
    fn blocks(&self, level: u32) -> [u32; 2] {
        let count = |samples: usize| ((samples as u32 - 2) >> level) + 1;
        [count(self.grid.columns), count(self.grid.rows)]
    }

    /// Past the edge, the height is that at the edge.
    #[inline(always)]
    fn height(&self, x: u32, z: u32) -> f32 {
        let HeightGrid { columns, rows, ref heights, spacing, .. } = self.grid;
        heights[(z as usize).min(rows - 1) * columns + (x as usize).min(columns - 1)] * spacing.y
    }

    /// Where a column and a row lie along X and Z.
    #[inline(always)]
    fn across(&self, x: u32, z: u32) -> (f32, f32) {
        let [columns, rows] = self.blocks(0);
        let place =
            |line: u32, cells: u32| (2 * line.min(cells) as i32 - cells as i32) as f32 * 0.5;
        (place(x, columns) * self.grid.spacing.x, place(z, rows) * self.grid.spacing.z)
    }

    #[inline(always)]
    fn point(&self, x: u32, z: u32) -> Vector {
        let across = self.across(x, z);
        Vector::new(across.0, self.height(x, z), across.1)
    }

    /// The lowest and highest points of a block's quarters.
    #[inline(always)]
    fn spans(&self, Block { level, x, z }: Block) -> [f32x4; 2] {
        if level > 1 {
            return self.levels[level as usize - 2][(z * self.blocks(level)[0] + x) as usize];
        }
        let corner = |right: u32, back: u32| {
            let height = |more_x: u32, more_z: u32| {
                self.height(2 * x + right + more_x, 2 * z + back + more_z)
            };
            f32x4::from([height(0, 0), height(1, 0), height(0, 1), height(1, 1)])
        };
        let [a, b, c, d] = [corner(0, 0), corner(1, 0), corner(0, 1), corner(1, 1)];
        [a.fast_min(b).fast_min(c.fast_min(d)), a.fast_max(b).fast_max(c.fast_max(d))]
    }

    fn span(&self, block: Block) -> [f32; 2] {
        let [columns, rows] = self.blocks(block.level);
        let nearest = Block { x: block.x.min(columns - 1), z: block.z.min(rows - 1), ..block };
        let [low, high] = self.spans(nearest).map(f32x4::to_array);
        [low.into_iter().fold(f32::MAX, f32::min), high.into_iter().fold(f32::MIN, f32::max)]
            .map(|height| height + 0.0)
    }

    /// A cell's two triangles, by its corners in the order of the samples. They face up.
    #[inline(always)]
    fn halves<T: Copy>(&self, cell: usize, [a, b, c, d]: [T; 4]) -> Option<[[T; 3]; 2]> {
        let halves =
            if self.grid.mirrored { [[a, c, d], [a, d, b]] } else { [[a, c, b], [c, d, b]] };
        (self.grid.holes.get(cell) != Some(&true)).then_some(halves)
    }

    /// Its vertices, and its triangles but for the holes.
    pub fn triangles(&self) -> (Vec<Vector>, Vec<[u32; 3]>) {
        let [columns, rows] = self.blocks(0);
        let vertices = (0..=rows).flat_map(|z| (0..=columns).map(move |x| self.point(x, z)));
        let halves = |cell: u32| {
            let first = cell + cell / columns;
            self.halves(cell as usize, [0, 1, columns + 1, columns + 2].map(|step| first + step))
        };
        (vertices.collect(), (0..columns * rows).filter_map(halves).flatten().collect())
    }

    /// As `TriangleMesh::visit`. Faces are numbered two to a cell, in the order of the samples.
    #[inline(always)]
    pub fn visit(
        &self,
        reach: &impl Reach,
        limit: f32,
        visit: &mut dyn FnMut(&[Vector; 3], u32) -> f32,
    ) {
        let open = |block: Block, limit: f32| {
            let (quarters, [low, high]) = (block.quarters(), self.spans(block));
            let Block { level, x, z } = quarters[0];
            let line = |step: u32| self.across((x + step) << level, (z + step) << level);
            let [(x0, z0), (x1, z1), (x2, z2)] = [line(0), line(1), line(2)];
            let along_x = |a: f32, b: f32| f32x4::from([a, b, a, b]);
            let along_z = |a: f32, b: f32| f32x4::from([a, a, b, b]);
            let sides =
                [along_x(x0, x1), low, along_z(z0, z1), along_x(x1, x2), high, along_z(z1, z2)];
            let ((near, lanes), [columns, rows]) =
                (reach.measure(&sides, limit), self.blocks(level));
            let within_x = if x + 1 < columns { 0b1111 } else { 0b0101 };
            let within_z = if z + 1 < rows { 0b1111 } else { 0b0011 };
            (quarters, near, lanes & within_x & within_z)
        };
        let visit_cell = |Block { x, z, .. }: Block, mut limit: f32| {
            let cell = z * self.blocks(0)[0] + x;
            let point = |right: u32, back: u32| self.point(x + right, z + back);
            let corners = [point(0, 0), point(1, 0), point(0, 1), point(1, 1)];
            let Some([a, b]) = self.halves(cell as usize, corners) else { return limit };
            let lanes = reach.measure_triangles(&[a, b, a, b], limit).1;
            for (triangle, half) in [(a, 0), (b, 1)] {
                if limit >= 0.0 && lanes >> half & 1 == 1 {
                    limit = visit(&triangle, 2 * cell + half);
                }
            }
            limit
        };
        nearest_first(self.root(), limit, |block| block.level == 0, open, visit_cell);
    }
}
