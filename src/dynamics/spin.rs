//! A body's inertia, as the solver holds it.

use crate::math::{Matrix, Rotation, Vector};

/// Stands in for an infinite moment, in kg·m².
pub const GREATEST_MOMENT: f32 = 1e30;
/// A kinematic body's scale: so great that no impulse shows.
pub const IMMOVABLE: f32 = (1u32 << 30) as f32;

/// With a body's inertia in the world as LLᵀ, the solver keeps its spin ω as Lᵀω. A row's angular
/// part is then L⁻¹(r × n), both to read the spin and to change it, so that rows hold no inertia.
#[derive(Clone, Copy)]
pub struct Basis {
    /// L⁻¹.
    pub inverse: Matrix,
    /// Lᵀ.
    pub scale: Matrix,
}

impl Basis {
    /// From the principal axes in the world.
    #[inline]
    pub fn free(axes: &Matrix, moments: Vector) -> Self {
        let roots = moments.map(f32::sqrt);
        let (rows, inverse_roots) = (axes.transpose(), roots.recip());
        let scaled =
            |by: Vector| Matrix::from_cols(rows.x_axis * by, rows.y_axis * by, rows.z_axis * by);
        Self { inverse: scaled(inverse_roots), scale: scaled(roots) }
    }

    /// Cholesky's factors, without the rows and columns of the axes that are not `free`.
    pub fn locked(axes: &Matrix, moments: Vector, free: Vector) -> Self {
        let (axes, free) = (axes.as_dmat3(), free.as_dvec3());
        let inertia = axes * glam::DMat3::from_diagonal(moments.as_dvec3()) * axes.transpose();
        let mut lower = glam::DMat3::IDENTITY;
        for at in (0..3).filter(|&at| free[at] == 1.0) {
            let earlier = (0..at).map(|before| lower.col(before) * lower.col(before)[at]);
            let mut column = inertia.col(at) * free - earlier.sum::<glam::DVec3>();
            (0..at).for_each(|above| column[above] = 0.0);
            column[at] = column[at].max(inertia.col(at)[at] * 1e-14);
            *lower.col_mut(at) = column / column[at].sqrt();
        }
        let keep = glam::DMat3::from_diagonal(free);
        Self {
            inverse: (keep * lower.inverse()).as_mat3(),
            scale: (keep * lower.transpose()).as_mat3(),
        }
    }
}

/// The change of spin from an angular impulse, for a body that can turn about the `free` axes.
pub fn spin_from(axes: Rotation, moments: Vector, free: Vector, impulse: Vector) -> Vector {
    if free == Vector::ONE {
        return axes * (axes.inverse() * impulse / moments);
    }
    let moments = moments.min(Vector::splat(GREATEST_MOMENT));
    let inverse = Basis::locked(&Matrix::from_quat(axes), moments, free).inverse;
    inverse.mul_transpose_vec3(inverse * impulse)
}
