//! The convex pieces of a shape that a moving ball may reach.

use parry3d::partitioning::BvhNode;
use parry3d::shape::{Shape, Triangle, TypedShape};

use super::piece::{Form, Piece};
use crate::math::{Aabb, BoundingVolume, Matrix, Vector, WorldVector};

/// A shape, in world axes around the place where a pair meets. Its origin may be kilometres away.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub geometry: &'a dyn Shape,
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
        let reach = |sign: f32| {
            let along = |axis: Vector| axis.dot(piece.support(axis * sign));
            Vector::new(along(self.axes.x_axis), along(self.axes.y_axis), along(self.axes.z_axis))
        };
        let (low, high) = (reach(-1.0), reach(1.0));
        self.sweep(self.axes * low.midpoint(high), (&self.axes, (high - low) / 2.0), margin, travel)
    }

    pub fn each_piece(&self, sweep: &Sweep, visit: &mut dyn FnMut(Piece<'a>)) {
        let axes = self.axes.as_dmat3();
        let point = |local: Vector| (self.origin + axes * local.as_dvec3()).as_vec3();
        let is_met = |node: &BvhNode| sweep.meets(&node.aabb());
        let triangle =
            |triangle: &Triangle, part: u32| Piece::triangle(triangle.vertices().map(point), part);
        match self.geometry.as_typed_shape() {
            TypedShape::TriMesh(mesh) => {
                let found = mesh.bvh().leaves(is_met);
                found.filter_map(|part| triangle(&mesh.triangle(part), part)).for_each(visit);
            }
            TypedShape::HeightField(field) => {
                field.map_elements_in_local_aabb(&sweep.bounds(), &mut |part, found| {
                    if sweep.meets(&found.local_aabb()) {
                        triangle(found, part).into_iter().for_each(&mut *visit);
                    }
                });
            }
            TypedShape::Compound(compound) => {
                for part in compound.bvh().leaves(is_met) {
                    let (pose, shape) = &compound.shapes()[part as usize];
                    let axes = self.axes * Matrix::from_quat(pose.rotation);
                    let piece = Piece::of(&*shape.0, axes, point(pose.translation), part);
                    piece.into_iter().for_each(&mut *visit);
                }
            }
            TypedShape::Voxels(voxels) => {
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
