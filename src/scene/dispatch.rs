//! Parry's choice of contact algorithm, with the pairs that it misses: a mesh against terrain.

use parry3d::query::details::{
    NormalConstraints, contact_manifolds_heightfield_composite_shape as field_against_composite,
    contact_manifolds_voxels_composite_shape_shapes as voxels_against_composite,
};
use parry3d::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, DefaultQueryDispatcher as Parry,
    NonlinearRigidMotion as Motion, PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit,
    ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
};
use parry3d::shape::{Shape, TypedShape};
use rapier3d::geometry::{ContactData, ContactManifold, ContactManifoldData};

use super::false_depths::drop_false_depths;
use crate::math::{Isometry, Vector};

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
        fn cast_shapes_nonlinear(
            first: &Motion, a: &dyn Shape, second: &Motion, b: &dyn Shape, from: f32, to: f32, stop: bool
        ) -> Option<ShapeCastHit>;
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
        let flipped = a.as_trimesh().is_some();
        let (other, mesh) = if flipped { (b, a) } else { (a, b) };
        match (mesh.as_trimesh(), other.as_typed_shape()) {
            (Some(_), TypedShape::Voxels(_)) => {
                voxels_against_composite(self, pose, a, b, reach, manifolds, workspace);
            }
            (Some(mesh), TypedShape::HeightField(field)) => {
                let (to, from) =
                    if flipped { (pose.inverse(), *pose) } else { (*pose, pose.inverse()) };
                field_against_composite(
                    self, &to, &from, field, mesh, reach, manifolds, workspace, flipped,
                );
            }
            _ => {
                Parry.contact_manifolds(pose, a, b, reach, manifolds, workspace)?;
                manifolds.iter_mut().for_each(|manifold| drop_false_depths(pose, [a, b], manifold));
            }
        }
        Ok(())
    }

    as_parry! {
        fn contact_manifold_convex_convex(
            pose: &Isometry, a: &dyn Shape, b: &dyn Shape,
            first: Option<&dyn NormalConstraints>, second: Option<&dyn NormalConstraints>,
            reach: f32, manifold: &mut ContactManifold
        ) -> ();
    }
}
