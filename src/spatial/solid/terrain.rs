//! Finding the triangles of a height field that a shape may reach.

use glam::{DVec3, IVec3};
use parry3d::shape::HeightField;

use super::pieces::Search;
use crate::math::{Aabb, Vector};

/// In cells: more than rounding can move the side of one.
const SLACK: f64 = 0.01;

/// Takes a triangle, and parry's number for it.
type Visit<'a> = dyn FnMut([Vector; 3], u32) + 'a;

impl Search<'_> {
    pub fn height_field(&self, field: &HeightField, visit: &mut Visit) {
        let root = field.root_aabb();
        let Some(region) = self.region(root) else { return };
        let counts = DVec3::new(field.ncols() as f64, 1.0, field.nrows() as f64);
        // Across the field this counts cells. Heights stay in metres.
        let scale = (counts / field.scale().as_dvec3()).with_y(1.0);
        let in_cells = |point: DVec3| point * scale + (counts * 0.5).with_y(0.0);
        let (a, b) = (in_cells(region[0]), in_cells(region[1]));
        let low = (a.min(b) - SLACK).max(DVec3::ZERO).as_ivec3().with_y(0);
        let high = (a.max(b) + SLACK + 1.0).min(counts).as_ivec3().with_y(1);
        if let Some(direction) = self.direction {
            let half = self.half * scale.abs()
                + SLACK
                + (root.maxs - root.mins).as_dvec3() * DVec3::Y * 1e-6;
            return self.march(
                field,
                [low, high],
                [in_cells(self.centre), half, direction * scale],
                visit,
            );
        }
        let corner = |cell: IVec3, y| {
            Vector::new(field.x_at(cell.x as usize), y, field.z_at(cell.z as usize))
        };
        let bounds = |low, high| Aabb::new(corner(low, root.mins.y), corner(high, root.maxs.y));
        self.grid([low, high], &bounds, &mut |low, high| {
            if high - low == IVec3::ONE {
                self.cell(field, low, visit);
            }
            high - low != IVec3::ONE
        });
    }

    /// Follows a moving box through one row or column of cells after another.
    fn march(
        &self,
        field: &HeightField,
        [low, high]: [IVec3; 2],
        [centre, half, way]: [DVec3; 3],
        visit: &mut Visit,
    ) {
        let (along, across) = if way.x.abs() > way.z.abs() { (0, 2) } else { (2, 0) };
        let (slowness, sign) = (1.0 / way[along].abs().max(1e-30), way[along].signum());
        let Some((near, far)) = self.span(field.root_aabb()) else { return };
        for turn in 0..high[along] - low[along] {
            let mut cell = IVec3::ZERO;
            cell[along] = if sign > 0.0 { low[along] + turn } else { high[along] - 1 - turn };
            let (ahead, reach) =
                ((f64::from(cell[along]) + 0.5 - centre[along]) * sign, half[along] + 0.5);
            let enter = ((ahead - reach) * slowness).max(near);
            let leave = ((ahead + reach) * slowness).min(far).min(self.limit.get());
            if enter > self.limit.get() {
                return;
            }
            let (a, b) = (centre + way * enter, centre + way * leave);
            let (least, most) = (a.min(b) - half, a.max(b) + half);
            for place in (least[across] as i32).max(low[across])
                ..((most[across] + 1.0) as i32).min(high[across])
            {
                cell[across] = place;
                let height = |x: i32, z: i32| {
                    f64::from(
                        field.heights()[((cell.z + z) as usize, (cell.x + x) as usize)]
                            * field.scale().y,
                    )
                };
                let corners = [height(0, 0), height(0, 1), height(1, 0), height(1, 1)];
                if corners.iter().any(|&y| y >= least.y) && corners.iter().any(|&y| y <= most.y) {
                    self.cell(field, cell, visit);
                }
            }
        }
    }

    fn cell(&self, field: &HeightField, cell: IVec3, visit: &mut Visit) {
        let (row, column) = (cell.z as usize, cell.x as usize);
        let (left, right) = field.triangles_at(row, column);
        for (triangle, side) in [left, right].into_iter().zip(0..) {
            if let Some(triangle) = triangle.filter(|it| self.span(&it.local_aabb()).is_some()) {
                visit(
                    *triangle.vertices(),
                    ((side * field.ncols() + column) * field.nrows() + row) as u32,
                );
            }
        }
    }
}
