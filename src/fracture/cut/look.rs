//! What the outside of a solid looks like: the triangles that its faces came from.

use glam::{DVec2, Vec2, Vec4};

use super::geometry::{Point, facing};
use crate::fracture::Mesh;
use crate::math::Vector;

/// All that a vertex has besides its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub normal: Vector,
    pub uv: Vec2,
    pub color: Vec4,
}

impl Look {
    pub fn flat(normal: Point, uv: DVec2) -> Self {
        Self { normal: normal.as_vec3(), uv: uv.as_vec2(), color: Vec4::ONE }
    }

    /// The directions of U and V in a plane. U is level and V runs down, unless it is a floor.
    pub fn projection(normal: Point) -> [Point; 2] {
        let is_floor = normal.y.abs() > 0.99;
        let u = if is_floor { Point::X.reject_from(normal) } else { Point::Y.cross(normal) };
        let u = u.normalize_or(Point::X);
        [u, u.cross(normal)]
    }

    pub fn blend(looks: &[Self; 3], weights: Vector) -> Self {
        let [a, b, c] = looks;
        let (s, t) = (weights.y, weights.z);
        Self {
            normal: (a.normal + (b.normal - a.normal) * s + (c.normal - a.normal) * t)
                .normalize_or(a.normal),
            uv: a.uv + (b.uv - a.uv) * s + (c.uv - a.uv) * t,
            color: (a.color + (b.color - a.color) * s + (c.color - a.color) * t)
                .clamp(Vec4::ZERO, Vec4::ONE),
        }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.normal.abs_diff_eq(other.normal, 1e-4)
            && self.uv.abs_diff_eq(other.uv, 1e-6)
            && self.color.abs_diff_eq(other.color, 1e-4)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub points: [Point; 3],
    pub looks: [Look; 3],
    /// Its place in the palette.
    pub surface: u32,
}

impl Triangle {
    /// A normal or UV that is missing or not finite is made up.
    pub fn of_mesh(mesh: &Mesh, index: usize) -> Self {
        let corners = mesh.triangles[index].map(|corner| corner as usize);
        let points = corners.map(|corner| mesh.positions[corner].as_dvec3());
        let flat = facing(points).normalize_or(Point::Y);
        let axes = Look::projection(flat);
        let looks = corners.map(|corner| {
            let made = axes.map(|axis| axis.dot(mesh.positions[corner].as_dvec3()));
            let made = Look::flat(flat, made.into());
            let normal = mesh.normals.get(corner).and_then(|normal| normal.try_normalize());
            let uv = mesh.uvs.get(corner).map(|&uv| Vec2::from(uv)).filter(|uv| uv.is_finite());
            let color = mesh.colors.get(corner).map(|&c| Vec4::from(c)).filter(|c| c.is_finite());
            Look {
                normal: normal.unwrap_or(made.normal),
                uv: uv.unwrap_or(made.uv),
                color: color.unwrap_or(made.color),
            }
        });
        Self { points, looks, surface: mesh.surfaces[index] }
    }

    /// With its normals on the side that it faces.
    pub fn lit_from_front(mut self) -> Self {
        let normals: Vector = self.looks.iter().map(|look| look.normal).sum();
        if normals.as_dvec3().dot(facing(self.points)) < 0.0 {
            self.looks.iter_mut().for_each(|look| look.normal = -look.normal);
        }
        self
    }

    /// At a point in or beside it.
    pub fn look_at(&self, point: Point) -> Look {
        let [a, b, c] = self.points;
        let normal = facing(self.points);
        let share = |from: Point, to: Point| (from - point).cross(to - point).dot(normal).max(0.0);
        let weights = Point::new(share(b, c), share(c, a), share(a, b));
        let total = weights.element_sum();
        Look::blend(&self.looks, if total > 0.0 { (weights / total).as_vec3() } else { Vector::X })
    }
}
