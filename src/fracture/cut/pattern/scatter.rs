//! Random points inside a solid of any shape.

use glam::{DMat3, DVec2, Vec3Swizzles};

use crate::fracture::cut::geometry::{Bounds, Piece, Point};
use crate::math::Random;

const MOST_LINES_ACROSS: usize = 1024;

/// The stretches of a grid of parallel lines that lie inside the solid.
pub struct Scatter {
    /// Each with the total length up to its end.
    chords: Vec<(f64, [Point; 2])>,
    bounds: Bounds,
}

impl Scatter {
    /// Fine enough for `count` points.
    pub fn new(piece: &Piece, count: usize, random: &mut Random) -> Self {
        let wanted = 2 * count + 16;
        let mut across = (2 * wanted.isqrt()).min(MOST_LINES_ACROSS);
        loop {
            let scatter = Self::with_lines(piece, across, random);
            if scatter.chords.len() >= wanted || across == MOST_LINES_ACROSS {
                return scatter;
            }
            across = (2 * across).min(MOST_LINES_ACROSS);
        }
    }

    fn with_lines(piece: &Piece, across: usize, random: &mut Random) -> Self {
        // The lines run askew through the bounds as if those were a cube, and along no likely face.
        let bounds = piece.bounds();
        let along = Point::new(0.53, 0.61, 0.59).normalize();
        let (u, v) = along.any_orthonormal_pair();
        let to_grid = DMat3::from_cols(u, v, along).transpose()
            * DMat3::from_diagonal(across as f64 / 1.75 / bounds.extents().max(Point::splat(1e-9)));
        let middle =
            Point::new(random.unit().into(), random.unit().into(), 0.0) + across as f64 / 2.0;
        let place = |point: Point| to_grid * (point - bounds.centre()) + middle;

        let mut hits = Vec::new();
        for [a, b, c] in piece.triangles().map(|triangle| triangle.map(place)) {
            let area = (b - a).xy().perp_dot((c - a).xy());
            let (low, high) = (a.min(b).min(c).as_uvec3() + 1, a.max(b).max(c).as_uvec3());
            for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
                let line = DVec2::new(x.into(), y.into());
                let share =
                    |from: Point, to: Point| (from.xy() - line).perp_dot(to.xy() - line) / area;
                let shares = Point::new(share(b, c), share(c, a), share(a, b));
                if shares.cmpgt(Point::ZERO).all() && area != 0.0 {
                    hits.push(([x, y], shares.dot(Point::new(a.z, b.z, c.z)), area < 0.0));
                }
            }
        }
        hits.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

        let (from_grid, mut total) = (to_grid.inverse(), 0.0);
        let is_inside =
            |pair: &&[([u32; 2], f64, bool)]| pair[0].0 == pair[1].0 && pair[0].2 && !pair[1].2;
        let chords = hits.windows(2).filter(is_inside).map(|pair| {
            total += pair[1].1 - pair[0].1;
            let ends = [pair[0], pair[1]].map(|([x, y], z, _)| Point::new(x.into(), y.into(), z));
            (total, ends.map(|end| from_grid * (end - middle) + bounds.centre()))
        });
        Self { chords: chords.collect(), bounds }
    }

    pub fn point(&self, random: &mut Random) -> Point {
        let [from, to] = match self.chords.last() {
            Some(&(total, _)) => {
                let share = f64::from(random.unit()) * total;
                self.chords[self.chords.partition_point(|chord| chord.0 < share)].1
            }
            None => [self.bounds.low, self.bounds.high],
        };
        from.lerp(to, random.unit().into())
    }
}
