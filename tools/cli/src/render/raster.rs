//! Finds the nearest triangle at each sample of a picture or a shadow map.

use glam::{DVec3, Vec3};

pub const NOTHING: u32 = u32::MAX;

/// A shadow map needs no names for its triangles, and has `()`.
pub struct Raster<Name = u32> {
    pub width: usize,
    pub height: usize,
    /// Larger is nearer. It must vary linearly across the picture.
    pub nearness: Vec<f32>,
    pub triangle: Vec<Name>,
}

impl<Name: Copy> Raster<Name> {
    pub fn new(width: usize, height: usize, nothing: Name) -> Self {
        let samples = width * height;
        Self { width, height, nearness: vec![f32::MIN; samples], triangle: vec![nothing; samples] }
    }

    /// Corners are in samples, with nearness as z. Doubles keep the edges of a huge floor straight.
    pub fn fill(&mut self, mut corners: [DVec3; 3], triangle: Name) {
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [top, middle, bottom] = corners;
        let plane = (middle - top).cross(bottom - top);
        if !plane.z.is_normal() {
            return;
        }
        let (per_column, per_row) = (-plane.x / plane.z, -plane.y / plane.z);
        let first_after = |edge: f64, limit: usize| ((edge + 0.5) as usize).min(limit);
        for row in first_after(top.y, self.height)..first_after(bottom.y, self.height) {
            let y = row as f64 + 0.5;
            let crossing = |a: DVec3, b: DVec3| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
            let long = crossing(top, bottom);
            let short =
                if y <= middle.y { crossing(top, middle) } else { crossing(middle, bottom) };
            let start = first_after(long.min(short), self.width);
            let end = first_after(long.max(short), self.width);
            let first = top.z + per_column * (start as f64 + 0.5 - top.x) + per_row * (y - top.y);
            let span = row * self.width + start..row * self.width + end;
            let samples = self.nearness[span.clone()].iter_mut().zip(&mut self.triangle[span]);
            for (step, (nearest, owner)) in samples.enumerate() {
                // With no branch, and a narrow count, this runs in lanes.
                let nearness = first as f32 + per_column as f32 * step as i32 as f32;
                let is_nearer = nearness > *nearest;
                *nearest = if is_nearer { nearness } else { *nearest };
                *owner = if is_nearer { triangle } else { *owner };
            }
        }
    }

    /// Corners are in the camera's frame, which looks along -Z. Nearness is one over depth.
    pub fn fill_in_perspective(&mut self, corners: [Vec3; 3], focal: f64, triangle: Name) {
        const NEAR: f64 = 0.01;
        let middle = DVec3::new(self.width as f64 / 2.0, self.height as f64 / 2.0, 0.0);
        let project = |at: DVec3| middle + DVec3::new(at.x * focal, -at.y * focal, 1.0) / -at.z;
        let (mut polygon, mut count) = ([DVec3::ZERO; 4], 0);
        for index in 0..3 {
            let (from, to) = (corners[index].as_dvec3(), corners[(index + 1) % 3].as_dvec3());
            let crosses = (from.z < -NEAR) != (to.z < -NEAR);
            let cut = crosses.then(|| from.lerp(to, (-NEAR - from.z) / (to.z - from.z)));
            for point in (from.z < -NEAR).then_some(from).into_iter().chain(cut) {
                polygon[count] = project(point);
                count += 1;
            }
        }
        for last in 2..count {
            self.fill([polygon[0], polygon[last - 1], polygon[last]], triangle);
        }
    }
}
