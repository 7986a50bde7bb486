//! Parry's choice of contact algorithm, mended.
//!
//! Parry misses a mesh against terrain, and hands the parts of a composite shape to its own
//! dispatcher rather than to ours. So all but voxels are routed here.

use parry3d::query::details::{self, NormalConstraints, contact_manifold_pfm_pfm};
use parry3d::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, DefaultQueryDispatcher as Parry,
    NonlinearRigidMotion as Motion, PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit,
    ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
};
use parry3d::shape::{PolygonalFeatureMap, Shape, ShapeType, TypedShape};
use rapier3d::geometry::{ContactData, ContactManifold, ContactManifoldData};

use super::bearing_points::{hide_idle_points, is_settling};
use super::false_depths::drop_false_depths;
use super::flat_spots::FlatSpot;
use super::whole_faces;
use super::wide_faces::WideFaces;
use crate::math::{Isometry, Vector};
use crate::types::MIN_SHAPE_SIZE;

type Answer<T> = Result<T, Unsupported>;

pub struct Dispatcher;

macro_rules! as_parry {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $($argument: $kind),*) -> Answer<$result> {
            Parry.$name($($argument),*)
        })*
    };
}

impl QueryDispatcher for Dispatcher {
    as_parry! {
        fn intersection_test(pose: &Isometry, a: &dyn Shape, b: &dyn Shape) -> ShapeIntersection;
        fn distance(pose: &Isometry, a: &dyn Shape, b: &dyn Shape) -> ShapeDistance;
        fn contact(pose: &Isometry, a: &dyn Shape, b: &dyn Shape, reach: f32) -> Option<Contact>;
        fn closest_points(pose: &Isometry, a: &dyn Shape, b: &dyn Shape, reach: f32) -> ClosestPoints;
        fn cast_shapes(
            pose: &Isometry, velocity: Vector, a: &dyn Shape, b: &dyn Shape, options: ShapeCastOptions
        ) -> Option<ShapeCastHit>;
    }

    /// From an overlap, parry creeps on by the shapes' thickness, which at a wild speed never ends.
    fn cast_shapes_nonlinear(
        &self,
        first: &Motion,
        a: &dyn Shape,
        second: &Motion,
        b: &dyn Shape,
        from: f32,
        to: f32,
        stops_in_overlap: bool,
    ) -> Answer<Option<ShapeCastHit>> {
        const MOST_CREEPS: f32 = 1e5;
        let rate = first.linvel.distance(second.linvel) / a.ccd_thickness().max(MIN_SHAPE_SIZE)
            + first.angvel.distance(second.angvel);
        let can_creep = rate * (to - from) < MOST_CREEPS;
        let stops = stops_in_overlap || !can_creep;
        let hit = Parry.cast_shapes_nonlinear(first, a, second, b, from, to, stops)?;
        Ok(hit.filter(|hit| stops == stops_in_overlap || hit.time_of_impact > from))
    }
}

impl Dispatcher {
    fn route(
        &self,
        pose: &Isometry,
        a: &dyn Shape,
        b: &dyn Shape,
        reach: f32,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Answer<()> {
        use ShapeType::{Ball, Cuboid, HeightField, TriMesh, Voxels};
        let composites = (a.as_composite_shape(), b.as_composite_shape());
        let flipped = b.shape_type() == HeightField;
        let (field, other) = if flipped { (b, composites.0) } else { (a, composites.1) };
        match (a.shape_type(), b.shape_type(), composites, field.as_heightfield().zip(other)) {
            (TriMesh, Voxels, ..) | (Voxels, TriMesh, ..) => {
                details::contact_manifolds_voxels_composite_shape_shapes(
                    self, pose, a, b, reach, manifolds, workspace,
                );
            }
            (.., Some((field, other))) => {
                let (to, from) =
                    if flipped { (pose.inverse(), *pose) } else { (*pose, pose.inverse()) };
                details::contact_manifolds_heightfield_composite_shape(
                    self, &to, &from, field, other, reach, manifolds, workspace, flipped,
                );
            }
            (_, _, (Some(a), Some(b)), _) => {
                details::contact_manifolds_composite_shape_composite_shape(
                    self, pose, a, b, reach, manifolds, workspace,
                );
            }
            (TriMesh, ..) | (_, TriMesh, ..) => {
                details::contact_manifolds_trimesh_shape_shapes(
                    self, pose, a, b, reach, manifolds, workspace,
                );
            }
            (HeightField, ..) | (_, HeightField, ..) => {
                details::contact_manifolds_heightfield_shape_shapes(
                    self, pose, a, b, reach, manifolds, workspace,
                );
            }
            (Ball, Voxels, ..) | (Voxels, Ball, ..) => {
                // These manifolds are made anew in each step. Rapier expects that only of a pair
                // with a workspace, and would go on solving the old ones.
                workspace.get_or_insert_with(|| {
                    details::VoxelsShapeContactManifoldsWorkspace::<2>::new().into()
                });
                Parry.contact_manifolds(pose, a, b, reach, manifolds, workspace)?;
            }
            (Ball | Cuboid, Ball | Cuboid, ..) => {
                // Rapier must see a manifold lose its points. After that it would only be a weight
                // on every checkpoint.
                let was_apart = (manifolds.iter())
                    .all(|it| it.points.is_empty() && it.data.solver_contacts.is_empty());
                manifolds.reserve_exact(usize::from(manifolds.is_empty()));
                Parry.contact_manifolds(pose, a, b, reach, manifolds, workspace)?;
                manifolds.retain(|manifold| !(was_apart && manifold.points.is_empty()));
                return Ok(());
            }
            (Voxels, ..) | (_, Voxels, ..) => {
                Parry.contact_manifolds(pose, a, b, reach, manifolds, workspace)?;
            }
            (_, _, (Some(a), _), _) => details::contact_manifolds_composite_shape_shape(
                self, pose, a, b, reach, manifolds, workspace, false,
            ),
            (_, _, (_, Some(b)), _) => details::contact_manifolds_composite_shape_shape(
                self,
                &pose.inverse(),
                b,
                a,
                reach,
                manifolds,
                workspace,
                true,
            ),
            _ => {
                manifolds.reserve_exact(usize::from(manifolds.is_empty()));
                manifolds.resize_with(1, ContactManifold::new);
                self.contact_manifold_convex_convex(
                    pose,
                    a,
                    b,
                    None,
                    None,
                    reach,
                    &mut manifolds[0],
                )?;
            }
        }
        manifolds.iter_mut().for_each(|manifold| drop_false_depths(pose, [a, b], manifold));
        Ok(())
    }
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Dispatcher {
    fn contact_manifolds(
        &self,
        pose: &Isometry,
        a: &dyn Shape,
        b: &dyn Shape,
        reach: f32,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Answer<()> {
        let settles = is_settling(pose, manifolds);
        let mut find = |manifolds: &mut _| self.route(pose, a, b, reach, manifolds, workspace);
        match FlatSpot::between([a, b], manifolds) {
            Some(spot) => spot.spread(pose, [a, b], manifolds, find)?,
            None => find(manifolds)?,
        }
        if settles {
            hide_idle_points(manifolds);
        }
        Ok(())
    }

    fn contact_manifold_convex_convex(
        &self,
        pose: &Isometry,
        a: &dyn Shape,
        b: &dyn Shape,
        first: Option<&dyn NormalConstraints>,
        second: Option<&dyn NormalConstraints>,
        reach: f32,
        manifold: &mut ContactManifold,
    ) -> Answer<()> {
        use TypedShape::{ConvexPolyhedron as Hull, HalfSpace, Triangle};
        let mut clip = |a: &dyn PolygonalFeatureMap, b: &dyn PolygonalFeatureMap| {
            contact_manifold_pfm_pfm(pose, a, 0.0, first, b, 0.0, second, reach, manifold);
        };
        let faces = a.as_polygonal_feature_map().zip(b.as_polygonal_feature_map());
        match (a.as_typed_shape(), b.as_typed_shape(), faces) {
            (Triangle(a), Hull(b), _) => clip(a, &WideFaces(b)),
            (Hull(a), Triangle(b), _) => clip(&WideFaces(a), b),
            (HalfSpace(a), Hull(b), _) => whole_faces::on_plane(pose, a, b, reach, false, manifold),
            (Hull(a), HalfSpace(b), _) => {
                whole_faces::on_plane(&pose.inverse(), b, a, reach, true, manifold);
            }
            (Hull(_), _, Some(faces)) | (_, Hull(_), Some(faces)) => {
                whole_faces::between(pose, [a, b], faces.into(), reach, manifold);
            }
            _ => {
                Parry.contact_manifold_convex_convex(pose, a, b, first, second, reach, manifold)?
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use parry3d::shape::Cuboid;

    use super::*;

    /// No call can give a body this speed, but a solver that has blown up can.
    #[test]
    fn a_sweep_out_of_an_overlap_ends_at_any_speed() {
        let (cube, beside) =
            (Cuboid::new(Vector::splat(0.5)), Isometry::translation(0.9, 0.0, 0.0));
        let wall = Motion::constant_position(beside);
        for speed in [1e2, 1e6, 1e12] {
            let leaving =
                Motion::new(Isometry::IDENTITY, Vector::ZERO, Vector::NEG_X * speed, Vector::X);
            let hit =
                Dispatcher.cast_shapes_nonlinear(&leaving, &cube, &wall, &cube, 0.0, 0.02, false);
            assert!(matches!(hit, Ok(None)), "at {speed} m/s: {hit:?}");
        }
    }
}
