//! Mass, centre and inertia, with no platform maths.

use std::ops::Add;

use glam::DMat3;
use parry3d::mass_properties::MassProperties;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Shape;
use crate::math::{Isometry, Matrix, Rotation, Vector, WorldVector};
use crate::spatial::{Geometry, TriangleMesh};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mass {
    pub mass: f32,
    pub center: Vector,
    /// About the centre.
    pub inertia: Matrix,
}

impl Mass {
    pub const ZERO: Self = Self { mass: 0.0, center: Vector::ZERO, inertia: Matrix::ZERO };

    pub fn cuboid(mass: f32, center: Vector, half_extents: Vector) -> Self {
        let squares = half_extents * half_extents;
        let moments = (Vector::splat(squares.element_sum()) - squares) * (mass / 3.0);
        Self { mass, center, inertia: Matrix::from_diagonal(moments) }
    }

    /// The same shape at another density.
    pub fn times(&self, factor: f32) -> Self {
        Self { mass: self.mass * factor, center: self.center, inertia: self.inertia * factor }
    }

    pub fn moved(&self, pose: &Isometry) -> Self {
        let turn = Matrix::from_quat(pose.rotation);
        let inertia = turn * self.inertia * turn.transpose();
        Self { mass: self.mass, center: pose * self.center, inertia }
    }

    fn inertia_about(&self, point: Vector) -> Matrix {
        let arm = self.center - point;
        let outer = Matrix::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
        self.inertia + (Matrix::IDENTITY * arm.length_squared() - outer) * self.mass
    }
}

impl Add for Mass {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if self.mass == 0.0 || other.mass == 0.0 {
            return if self.mass == 0.0 { other } else { self };
        }
        let mass = self.mass + other.mass;
        let center = self.center.lerp(other.center, other.mass / mass);
        Self { mass, center, inertia: self.inertia_about(center) + other.inertia_about(center) }
    }
}

/// At a density of 1.
pub fn of(geometry: &Geometry) -> Mass {
    let round = |solid: MassProperties| Mass {
        mass: solid.mass(),
        center: solid.local_com,
        inertia: solid.reconstruct_inertia_matrix(),
    };
    match geometry {
        &Geometry::Box(half) => Mass::cuboid(8.0 * half.element_product(), Vector::ZERO, half),
        &Geometry::Sphere(radius) => round(MassProperties::from_ball(1.0, radius)),
        &Geometry::Capsule { half_height, radius } => {
            let end = Vector::Y * half_height;
            round(MassProperties::from_capsule(1.0, -end, end, radius))
        }
        &Geometry::Cylinder { half_height, radius } => {
            round(MassProperties::from_cylinder(1.0, half_height, radius))
        }
        Geometry::Hull(hull) => {
            let mut solid = Tetrahedra::default();
            hull.triangles().for_each(|face| solid.add(face.map(|at| hull.points()[at as usize])));
            solid.mass()
        }
        Geometry::Mesh(mesh) => of_mesh(mesh),
        Geometry::Voxels(voxels) => {
            let size = voxels.voxel_size();
            (voxels.voxels().filter(|voxel| !voxel.state.is_empty()))
                .map(|voxel| Mass::cuboid(size.element_product(), voxel.center, size / 2.0))
                .fold(Mass::ZERO, Mass::add)
        }
        Geometry::Compound(compound) => (compound.parts().iter())
            .map(|(pose, part)| of(part).moved(pose))
            .fold(Mass::ZERO, Mass::add),
        Geometry::Plane(_) | Geometry::HeightField(_) => Mass::ZERO,
    }
}

/// An open mesh weighs what its hull would.
fn of_mesh(mesh: &TriangleMesh) -> Mass {
    let (mut solid, mut open_edges, mut points) = (Tetrahedra::default(), 0u64, Vec::new());
    // In a closed mesh every edge is walked as often one way as the other, so these cancel.
    let hash = |from: Vector, to: Vector| xxh3_64(bytemuck::bytes_of(&[from + 0.0, to + 0.0]));
    mesh.each_triangle(|[a, b, c]| {
        solid.add([a, b, c]);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            open_edges = open_edges.wrapping_add(hash(from, to)).wrapping_sub(hash(to, from));
        }
    });
    if open_edges == 0 {
        return solid.mass();
    }
    mesh.each_triangle(|corners| {
        for corner in corners {
            // Most have just been seen.
            if !points[points.len().saturating_sub(32)..].contains(&corner) {
                points.push(corner);
            }
        }
    });
    Shape::hull(&points).map_or(Mass::ZERO, |hull| of(&hull.geometry))
}

/// The sum of the tetrahedra between one point and each face of a solid.
#[derive(Default)]
struct Tetrahedra {
    apex: Option<WorldVector>,
    volume: f64,
    moment: WorldVector,
    spread: Option<DMat3>,
}

fn outer(v: WorldVector) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}

impl Tetrahedra {
    fn add(&mut self, face: [Vector; 3]) {
        let apex = *self.apex.get_or_insert(face[0].as_dvec3());
        let [a, b, c] = face.map(|corner| corner.as_dvec3() - apex);
        let part = a.dot(b.cross(c)) / 6.0;
        self.volume += part;
        self.moment += (a + b + c) * (part / 4.0);
        *self.spread.get_or_insert(DMat3::ZERO) +=
            (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (part / 20.0);
    }

    fn mass(self) -> Mass {
        let Self { apex: Some(apex), volume, moment, spread: Some(spread) } = self else {
            return Mass::ZERO;
        };
        if volume.abs() < 1e-18 {
            return Mass::ZERO;
        }
        let center = moment / volume;
        // A mesh that is inside out has the same mass.
        let spread = (spread - outer(center) * volume) * volume.signum();
        let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
        let inertia = (DMat3::IDENTITY * trace - spread).as_mat3();
        Mass { mass: volume.abs() as f32, center: (apex + center).as_vec3(), inertia }
    }
}

/// The principal moments of an inertia tensor and the rotation of their axes, by Jacobi's method.
pub fn principal_axes(inertia: &Matrix) -> (Vector, Rotation) {
    let diagonal = Vector::new(inertia.x_axis.x, inertia.y_axis.y, inertia.z_axis.z);
    if *inertia == Matrix::from_diagonal(diagonal) {
        return (diagonal, Rotation::IDENTITY);
    }
    let (mut tensor, mut axes) = (inertia.as_dmat3(), DMat3::IDENTITY);
    for (p, q) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(18) {
        let (first, second, coupling) = (tensor.col(p)[p], tensor.col(q)[q], tensor.col(q)[p]);
        if coupling.abs() <= 1e-7 * (first.abs() + second.abs()) {
            continue;
        }
        let ratio = (second - first) / (2.0 * coupling);
        let tangent = ratio.signum() / (ratio.abs() + (ratio * ratio + 1.0).sqrt());
        let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
        let mut turn = DMat3::IDENTITY;
        (turn.col_mut(p)[p], turn.col_mut(q)[q]) = (cosine, cosine);
        (turn.col_mut(q)[p], turn.col_mut(p)[q]) = (tangent * cosine, -tangent * cosine);
        tensor = turn.transpose() * tensor * turn;
        axes *= turn;
    }
    let moments = WorldVector::new(tensor.x_axis.x, tensor.y_axis.y, tensor.z_axis.z);
    (moments.as_vec3(), Rotation::from_mat3(&axes.as_mat3()).normalize())
}
