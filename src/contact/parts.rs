//! The convex pieces of a shape that a moving box may reach.

use super::piece::{Form, Piece};
use crate::math::{Aabb, BoundingVolume, Matrix, Vector, WorldVector};
use crate::spatial::{Beam, Geometry};

/// A shape, in world axes around the place where a pair meets. Its origin may be kilometres away.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub geometry: &'a Geometry,
    pub axes: Matrix,
    pub origin: WorldVector,
}

/// A box on its way, in the frame of the shape that it searches.
pub struct Sweep {
    center: Vector,
    half: Vector,
    travel: Vector,
}

impl Sweep {
    fn bounds(&self) -> Aabb {
        let start = Aabb::from_half_extents(self.center, self.half);
        start.merged(&start.translated(self.travel))
    }

    fn beam(&self) -> Beam {
        Beam::new(self.center, self.travel, self.half)
    }

    /// A long slanting path passes far from most of its own bounds.
    #[inline]
    fn meets(&self, bounds: &Aabb) -> bool {
        let (way, half) = (self.travel * 0.5, self.half + bounds.half_extents());
        let (offset, size) = (self.center + way - bounds.center(), way.abs());
        let widths = Vector::new(
            half.y * size.z + half.z * size.y,
            half.z * size.x + half.x * size.z,
            half.x * size.y + half.y * size.x,
        );
        offset.abs().cmple(half + size).all() && offset.cross(way).abs().cmple(widths).all()
    }
}

impl<'a> Placed<'a> {
    /// `None` if it has parts.
    #[inline]
    pub fn whole(&self) -> Option<Piece<'a>> {
        Piece::of(self.geometry, self.axes, self.origin.as_vec3(), 0)
    }

    /// A box in some other axes, grown by `margin`, as this shape sees it.
    pub fn sweep(
        &self,
        center: Vector,
        half: (&Matrix, Vector),
        margin: f32,
        travel: Vector,
    ) -> Sweep {
        let center =
            (self.axes.as_dmat3().transpose() * (center.as_dvec3() - self.origin)).as_vec3();
        let half = (self.axes.transpose() * *half.0).abs() * half.1 + margin;
        Sweep {
            center,
            half: half + center.abs() * 1e-6,
            travel: self.axes.mul_transpose_vec3(travel),
        }
    }

    /// The bounds of a piece, grown by `margin`, as this shape sees them.
    pub fn sweep_of(&self, piece: &Piece, margin: f32, travel: Vector) -> Sweep {
        let (low, high) = match piece.form {
            Form::Hull(hull) => {
                let axes = piece.axes.transpose() * self.axes;
                let bounds = hull.extent([axes.x_axis, axes.y_axis, axes.z_axis]);
                let origin = self.axes.mul_transpose_vec3(piece.origin);
                (bounds.mins + origin, bounds.maxs + origin)
            }
            _ => {
                let reach = |sign: f32| {
                    let along = |axis: Vector| axis.dot(piece.support(axis * sign));
                    Vector::from([0, 1, 2].map(|axis| along(self.axes.col(axis))))
                };
                (reach(-1.0), reach(1.0))
            }
        };
        self.sweep(self.axes * low.midpoint(high), (&self.axes, (high - low) / 2.0), margin, travel)
    }

    pub fn each_piece(&self, sweep: &Sweep, visit: &mut dyn FnMut(Piece<'a>)) {
        let axes = self.axes.as_dmat3();
        let point = |local: Vector| (self.origin + axes * local.as_dvec3()).as_vec3();
        // Each search goes on to the end of the travel.
        let mut triangle = |&[a, b, c]: &[Vector; 3], part: u32| {
            Piece::triangle([point(a), point(b), point(c)], part).into_iter().for_each(&mut *visit);
            1.0
        };
        match self.geometry {
            Geometry::Mesh(mesh) => mesh.visit(&sweep.beam(), 1.0, &mut triangle),
            Geometry::HeightField(field) => field.visit(&sweep.beam(), 1.0, &mut triangle),
            Geometry::Compound(compound) => compound.visit(&sweep.beam(), 1.0, &mut |part| {
                let (pose, shape) = &compound.parts()[part as usize];
                let axes = self.axes * Matrix::from_quat(pose.rotation);
                Piece::of(shape, axes, point(pose.translation), part)
                    .into_iter()
                    .for_each(&mut *visit);
                1.0
            }),
            Geometry::Voxels(voxels) => {
                let Some(bounds) = sweep.bounds().intersection(&voxels.local_aabb()) else {
                    return;
                };
                let half = voxels.voxel_size() / 2.0;
                for voxel in voxels.voxels_intersecting_local_aabb(&bounds) {
                    let is_exposed =
                        !voxel.state.is_empty() && !voxel.state.free_faces().is_empty();
                    if is_exposed && sweep.meets(&Aabb::from_half_extents(voxel.center, half)) {
                        let (form, origin) = (Form::Box(half), point(voxel.center));
                        visit(Piece { form, radius: 0.0, axes: self.axes, origin, part: 0 });
                    }
                }
            }
            _ => self.whole().into_iter().for_each(visit),
        }
    }
}
