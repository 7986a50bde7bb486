//! A polytope's corners in some other frame, to be measured four at a time.

use wide::f32x4;

use super::piece::Form;
use crate::lanes::{Lanes, Vectors};
use crate::math::{Matrix, Vector};
use crate::spatial::Bounds;

/// Beyond this, walking from corner to corner is quicker than trying every face.
pub const MOST_CORNERS: usize = 64;

/// The last corner is repeated to fill its group.
pub struct Corners {
    groups: [[f32x4; 3]; MOST_CORNERS / 4],
    length: usize,
}

impl Corners {
    #[inline(always)]
    pub fn of(form: &Form, turn: &Matrix, shift: Vector) -> Self {
        let own: [[f32x4; 3]; 2];
        let source = match form {
            Form::Hull(hull) => hull.corner_lanes(),
            &Form::Triangle([a, b, c], _) => {
                own = [[0, 1, 2].map(|axis| f32x4::from([a[axis], b[axis], c[axis], c[axis]])); 2];
                &own[..1]
            }
            _ => {
                let Vector { x, y, z } = form.corner(7);
                own = [-z, z].map(|z| [[-x, x, -x, x], [-y, -y, y, y], [z; 4]].map(f32x4::from));
                &own
            }
        };
        let mut groups = [[f32x4::ZERO; 3]; MOST_CORNERS / 4];
        for (group, &[x, y, z]) in groups.iter_mut().zip(source) {
            let along = |row: Vector, shift: f32| x * row.x + y * row.y + z * row.z + shift;
            *group = [
                along(turn.row(0), shift.x),
                along(turn.row(1), shift.y),
                along(turn.row(2), shift.z),
            ];
        }
        Self { groups, length: source.len() }
    }

    #[inline(always)]
    pub fn get(&self, corner: usize) -> Vector {
        let [x, y, z] = &self.groups[(corner / 4).min(self.length - 1)];
        Vector::new(x.as_array()[corner % 4], y.as_array()[corner % 4], z.as_array()[corner % 4])
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        let [x, y, z] = self.groups[0];
        let grow = |[a, b, c, d, e, f]: [f32x4; 6], &[x, y, z]: &[f32x4; 3]| {
            [
                a.fast_min(x),
                b.fast_min(y),
                c.fast_min(z),
                d.fast_max(x),
                e.fast_max(y),
                f.fast_max(z),
            ]
        };
        Bounds::of_sides(&self.groups[1..self.length].iter().fold([x, y, z, x, y, z], grow))
    }

    #[inline(always)]
    fn heights(&self, normal: Vector) -> impl Iterator<Item = f32x4> {
        let [a, b, c] = [f32x4::splat(normal.x), f32x4::splat(normal.y), f32x4::splat(normal.z)];
        self.groups[..self.length].iter().map(move |&[x, y, z]| x * a + y * b + z * c)
    }

    #[inline(always)]
    pub fn lowest(&self, normal: Vector) -> f32 {
        let lanes = self.heights(normal).fold(f32x4::splat(f32::MAX), f32x4::fast_min);
        let lesser = |a: f32, b: f32| if a < b { a } else { b };
        let [a, b, c, d] = lanes.to_array();
        // Processors differ on which of two zeros is the less.
        lesser(lesser(a, b), lesser(c, d)) + 0.0
    }

    /// As `lowest`, along a direction in each lane.
    #[inline(always)]
    pub fn lowest_of_each<F: Lanes>(&self, directions: Vectors<F>) -> F {
        let mut least = [F::splat(f32::MAX); 4];
        for [x, y, z] in &self.groups[..self.length] {
            for (at, least) in least.iter_mut().enumerate() {
                let corner = Vector::new(x.as_array()[at], y.as_array()[at], z.as_array()[at]);
                *least = least.min(directions.dot(Vectors::splat(corner)));
            }
        }
        least[0].min(least[1]).min(least[2].min(least[3])) + F::zero()
    }

    /// A bit for each corner that is no higher than `ceiling` along a normal.
    #[inline(always)]
    pub fn below(&self, normal: Vector, ceiling: f32) -> u64 {
        let ceiling = f32x4::splat(ceiling);
        (self.heights(normal).zip(0..)).fold(0, |bits, (heights, group)| {
            bits | u64::from(heights.simd_le(ceiling).to_bitmask()) << (4 * group)
        })
    }
}
