//! A node's transform split into what a body can have, and the rest, which its shapes take.

use glam::{DMat3, DQuat, DVec3};

use crate::files::gltf::schema::Node;
use crate::math::{Isometry, Rotation, Vector};

/// A scale of zero becomes this, so that every frame still has axes.
pub const LEAST_SCALE: f64 = 1e-6;
/// Shear below this is rounding in the exporter.
const UNNOTICED_SHEAR: f64 = 1e-4;

#[derive(Clone, Copy)]
pub struct Frame {
    pub position: DVec3,
    pub rotation: DQuat,
    /// Applied before the rotation: scale, mirroring and any shear.
    pub stretch: DMat3,
    /// Whether it or an ancestor is scaled to nothing, which glTF takes as switched off.
    pub vanished: bool,
}

impl Frame {
    pub const IDENTITY: Self = Self {
        position: DVec3::ZERO,
        rotation: DQuat::IDENTITY,
        stretch: DMat3::IDENTITY,
        vanished: false,
    };

    /// The frame of a child. The common cases round nothing, so that a saved level loads exactly.
    pub fn then(&self, node: &Node) -> Self {
        let local = Self::of(node);
        let is_even = self.stretch == DMat3::IDENTITY * self.stretch.x_axis.x.abs();
        let (turn, stretch) = if is_even || local.rotation == DQuat::IDENTITY {
            (local.rotation, self.stretch * local.stretch)
        } else {
            let map = self.stretch * DMat3::from_quat(local.rotation) * local.stretch;
            split(&map, self.signs() * local.signs())
        };
        Self {
            position: self.position + self.rotation * (self.stretch * local.position),
            rotation: self.rotation * turn,
            stretch,
            vanished: self.vanished || local.vanished,
        }
    }

    fn of(node: &Node) -> Self {
        if node.matrix.is_some() {
            let local = node.local();
            let mirrors = DVec3::new(local.matrix3.determinant().signum(), 1.0, 1.0);
            let (rotation, stretch) = split(&local.matrix3, mirrors);
            let vanished = local.matrix3 == DMat3::ZERO;
            return Self { position: local.translation, rotation, stretch, vanished };
        }
        let scale = node.scale.map_or(DVec3::ONE, DVec3::from);
        let written = node.rotation.map(DQuat::from_array).filter(|turn| is_unit(*turn));
        Self {
            position: node.translation.map_or(DVec3::ZERO, DVec3::from),
            rotation: written.unwrap_or_else(|| node.turn()),
            stretch: DMat3::from_diagonal(
                scale.abs().max(DVec3::splat(LEAST_SCALE)).copysign(scale),
            ),
            vanished: scale == DVec3::ZERO,
        }
    }

    fn diagonal(&self) -> DVec3 {
        DVec3::new(self.stretch.x_axis.x, self.stretch.y_axis.y, self.stretch.z_axis.z)
    }

    /// -1 for each axis that is mirrored.
    pub fn signs(&self) -> DVec3 {
        self.diagonal().signum()
    }

    /// The scale along each axis, unless the frame is sheared.
    pub fn scale(&self) -> Option<Vector> {
        let scale = self.diagonal();
        let shear = self.stretch * DMat3::from_diagonal(scale.recip());
        shear.abs_diff_eq(DMat3::IDENTITY, UNNOTICED_SHEAR).then(|| scale.as_vec3())
    }

    pub fn turn(&self) -> Rotation {
        if is_unit(self.rotation) { self.rotation } else { self.rotation.normalize() }.as_quat()
    }

    pub fn offset(&self) -> Isometry {
        Isometry::from_parts(self.position.as_vec3(), self.turn())
    }
}

fn is_unit(rotation: DQuat) -> bool {
    (rotation.length_squared() - 1.0).abs() < 5e-7
}

/// A rotation and what is left. Y is kept true, since it is the axis of the round shapes.
fn split(map: &DMat3, signs: DVec3) -> (DQuat, DMat3) {
    let plain = *map * DMat3::from_diagonal(signs);
    let y = plain.y_axis.try_normalize().or(plain.z_axis.cross(plain.x_axis).try_normalize());
    let y = y.unwrap_or(DVec3::Y);
    let x = plain.x_axis.reject_from_normalized(y).try_normalize();
    let x = x.or(y.cross(plain.z_axis).try_normalize()).unwrap_or(y.any_orthonormal_vector());
    let axes = DMat3::from_cols(x, y, x.cross(y));
    let mut stretch = axes.transpose() * *map;
    for axis in 0..3 {
        let scale = &mut stretch.col_mut(axis)[axis];
        *scale = scale.abs().max(LEAST_SCALE) * signs[axis];
    }
    (DQuat::from_mat3(&axes).normalize(), stretch)
}
