//! Mass, centre and inertia, with no platform maths.

use std::ops::Add;

use glam::DMat3;
use parry3d::shape::{Cuboid, SharedShape, TypedShape};
use serde::{Deserialize, Serialize};

use super::{Mesh, Shape, triangles};
use crate::math::{Isometry, Matrix, Rotation, Vector, WorldVector};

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
pub fn of(geometry: &SharedShape) -> Mass {
    match geometry.as_typed_shape() {
        TypedShape::Cuboid(Cuboid { half_extents }) => {
            Mass::cuboid(8.0 * half_extents.element_product(), Vector::ZERO, *half_extents)
        }
        TypedShape::Ball(_) | TypedShape::Capsule(_) | TypedShape::Cylinder(_) => {
            let solid = geometry.mass_properties(1.0);
            let inertia = solid.reconstruct_inertia_matrix();
            Mass { mass: solid.mass(), center: solid.local_com, inertia }
        }
        TypedShape::ConvexPolyhedron(_) => enclosed(&triangles(geometry)),
        TypedShape::TriMesh(_) => match triangles(geometry) {
            mesh if is_closed(&mesh) => enclosed(&mesh),
            (vertices, _) => Shape::hull(&vertices).map_or(Mass::ZERO, |hull| of(&hull.geometry)),
        },
        TypedShape::Voxels(voxels) => {
            let size = voxels.voxel_size();
            (voxels.voxels().filter(|voxel| !voxel.state.is_empty()))
                .map(|voxel| Mass::cuboid(size.element_product(), voxel.center, size / 2.0))
                .fold(Mass::ZERO, Mass::add)
        }
        TypedShape::Compound(compound) => (compound.shapes().iter())
            .map(|(pose, part)| of(part).moved(pose))
            .fold(Mass::ZERO, Mass::add),
        _ => Mass::ZERO,
    }
}

/// Whether every edge is walked as often in one direction as in the other.
fn is_closed((_, faces): &Mesh) -> bool {
    let edges = |ends: fn(u32, u32) -> (u32, u32)| {
        let mut edges: Vec<(u32, u32)> =
            faces.iter().flat_map(|&[a, b, c]| [ends(a, b), ends(b, c), ends(c, a)]).collect();
        edges.sort_unstable();
        edges
    };
    edges(|from, to| (from, to)) == edges(|from, to| (to, from))
}

/// Sums the tetrahedra between the first vertex and each face.
fn enclosed((vertices, faces): &Mesh) -> Mass {
    let outer = |v: WorldVector| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
    let apex = vertices[0].as_dvec3();
    let (mut volume, mut moment, mut spread) = (0.0, WorldVector::ZERO, DMat3::ZERO);
    for face in faces {
        let [a, b, c] = face.map(|index| vertices[index as usize].as_dvec3() - apex);
        let part = a.dot(b.cross(c)) / 6.0;
        volume += part;
        moment += (a + b + c) * (part / 4.0);
        spread += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (part / 20.0);
    }
    if volume.abs() < 1e-18 {
        return Mass::ZERO;
    }
    let center = moment / volume;
    // A mesh that is inside out has the same mass.
    let spread = (spread - outer(center) * volume) * volume.signum();
    let inertia = DMat3::IDENTITY * (spread.x_axis.x + spread.y_axis.y + spread.z_axis.z) - spread;
    Mass {
        mass: volume.abs() as f32,
        center: (apex + center).as_vec3(),
        inertia: inertia.as_mat3(),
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
