//! What the sun can see of the subject.

use glam::{Mat3, Vec3};

use super::raster::Raster;
use super::view::View;

pub struct Shadows {
    map: Raster<()>,
    /// From the camera's frame, about the subject, to samples of the map.
    to_map: Mat3,
    samples_a_unit: f32,
}

impl Shadows {
    /// Covers `radius` around the subject's middle. `sun` points at the sun.
    pub fn new(view: &View, sun: Vec3, radius: f32, size: usize) -> Self {
        let (across, down) = sun.any_orthonormal_pair();
        let samples_a_unit = size as f32 / (2.0 * radius);
        let to_map = Mat3::from_cols(across, down, sun).transpose() * samples_a_unit;
        let mut shadows = Self { map: Raster::new(size, size, ()), to_map, samples_a_unit };
        for triangle in view.triangles.iter().filter(|triangle| !triangle.is_clear) {
            let corners = triangle.corners.map(|corner| shadows.place(corner).as_dvec3());
            shadows.map.fill(corners, ());
        }
        shadows
    }

    fn place(&self, point: Vec3) -> Vec3 {
        let half = self.map.width as f32 / 2.0;
        self.to_map * (point + Vec3::Z) + Vec3::new(half, half, 0.0)
    }

    /// From 0 in full shadow to 1, with a soft edge.
    pub fn sunlight(&self, point: Vec3, normal: Vec3) -> f32 {
        // Lifted off the surface, so that it does not shade itself.
        let at = self.place(point + normal * (2.5 / self.samples_a_unit));
        let size = self.map.width;
        if at.x.min(at.y) < 2.0 || at.x.max(at.y) >= (size - 2) as f32 {
            return 1.0;
        }
        let (column, row) = (at.x as usize, at.y as usize);
        let weights = |share: f32| [1.0 - share, 1.0, share];
        let mut light = 0.0;
        for (row, down) in (row - 1..).zip(weights(at.y - row as f32)) {
            let nearest = &self.map.nearness[row * size + column - 1..];
            for (nearest, across) in nearest.iter().zip(weights(at.x - column as f32)) {
                light += if *nearest <= at.z + 1.0 { down * across } else { 0.0 };
            }
        }
        light / 4.0
    }
}
