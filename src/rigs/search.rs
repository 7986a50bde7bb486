//! Finding the simple shapes near a point, and following them afterwards.

use super::board::Resident;
use super::forms;
use super::view::Onlooker;
use crate::bones::Form;
use crate::id::{BodyId, BodyKey, ColliderId, ColliderKey, Handle, Shared};
use crate::math::{Aabb, BoundingVolume, Isometry, Rotation, Vector, WorldVector};
use crate::scene::Collider;
use crate::shape::Shape;
use crate::spatial::{Geometry, Select, Solid};
use crate::types::bones::*;
use crate::types::*;

/// Keeps a long chain of attachments from using up the stack.
const DEEPEST_SKELETON: u32 = 128;

/// A pose in the world's coordinates, which recentring leaves alone.
pub type WorldPose = (WorldVector, Rotation);

/// Tells a shape from one search to the next. A chunk stays itself when its body splits.
type Name = (u64, u32);

#[derive(Clone)]
pub enum Origin {
    Part { key: ColliderKey, handle: ColliderId, shape: Shared<Shape>, local: Isometry },
    Skeleton(Resident),
    Ground,
}

#[derive(Clone)]
pub struct Found {
    pub origin: Origin,
    pub name: Name,
    pub body: BodyId,
    pub form: Form,
    /// At the last update and at this one.
    pub poses: [WorldPose; 2],
    /// From 0 to 1, as it fades in.
    pub presence: f32,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    distance: f32,
    collider: ColliderKey,
    part: u32,
    /// Set if one box stands for the whole skeletal mesh.
    boxed: Option<BodyKey>,
}

pub fn object_types(def: &GatherDef) -> u32 {
    match def.object_types {
        0 => 1 << CHANNEL_WORLD_STATIC | 1 << CHANNEL_WORLD_DYNAMIC,
        types => types as u32,
    }
}

fn admits(onlooker: &Onlooker, def: &GatherDef, collider: &Collider) -> bool {
    object_types(def) >> collider.filter.channel & 1 == 1
        && collider.spec.role != COLLIDER_ROLE_COMPLEX
        && onlooker.meets(collider)
}

/// Leaves the nearest in `candidates`, farthest first, so that the nearest has the last word.
pub fn search(
    onlooker: &Onlooker,
    def: &GatherDef,
    (centre, radius): (Vector, f32),
    candidates: &mut Vec<Candidate>,
) {
    let (view, point) = (onlooker.view, Solid::point(centre));
    let around = Aabb::from_half_extents(centre, Vector::splat(radius));
    candidates.clear();
    view.scene.index.visit_box(&around, Select::Object(object_types(def)), |slot| {
        let Some((key, collider)) = view.scene.colliders.at(slot) else { return };
        let geometry = &collider.shape.geometry;
        if !(forms::is_simple(geometry) && admits(onlooker, def, collider)) {
            return;
        }
        let skeleton = view.skeleton_of(collider.body);
        if skeleton.is_some() && def.skeletal == GATHER_SKELETAL_NONE {
            return;
        }
        let boxed = skeleton.filter(|_| def.skeletal == GATHER_SKELETAL_BOX);
        let skips_hulls = def.convex == GATHER_CONVEX_NONE && boxed.is_none();
        point.gap_parts(radius, &view.scene.index.solid(slot), |gap| {
            if !(skips_hulls && matches!(forms::part_of(geometry, gap.part).1, Geometry::Hull(_))) {
                let (distance, part) = (gap.distance, gap.part);
                candidates.push(Candidate { distance, collider: key, part, boxed });
            }
            radius
        });
    });
    let nearer = |a: &Candidate, b: &Candidate| {
        a.distance.total_cmp(&b.distance).then((a.collider, a.part).cmp(&(b.collider, b.part)))
    };
    if def.skeletal == GATHER_SKELETAL_BOX {
        candidates.sort_unstable_by(|a, b| a.boxed.cmp(&b.boxed).then(nearer(a, b)));
        candidates.dedup_by(|a, b| a.boxed.is_some() && a.boxed == b.boxed);
    }
    candidates.sort_unstable_by(nearer);
    candidates.truncate(def.max_shapes as usize);
    candidates.reverse();
}

/// The box around a body and all that is attached below it.
fn bounds_below(onlooker: &Onlooker, def: &GatherDef, key: BodyKey, depth: u32) -> Option<Aabb> {
    let scene = onlooker.view.scene;
    let body = &scene.bodies[key];
    let own = (body.colliders.iter())
        .filter(|&&key| admits(onlooker, def, &scene.colliders[key]))
        .map(|key| scene.index.bounds(key.slot));
    let below = (body.children.iter().filter(|_| depth < DEEPEST_SKELETON))
        .filter_map(|&child| bounds_below(onlooker, def, child, depth + 1));
    own.chain(below).reduce(|a, b| a.merged(&b))
}

impl Found {
    pub fn new(
        onlooker: &Onlooker,
        def: &GatherDef,
        candidate: &Candidate,
        planes: &mut Vec<HullPlane>,
    ) -> Option<Self> {
        let (scene, key) = (onlooker.view.scene, candidate.collider);
        let (collider, handle) = (&scene.colliders[key], scene.colliders.handle(key));
        let (origin, name, form) = match candidate.boxed {
            Some(top) => {
                let name = (scene.bodies.handle(top).bits(), 0);
                (Origin::Skeleton(Resident::new(scene, top)), name, Form::Box(Vector::ZERO))
            }
            None => {
                let (pose, geometry) = forms::part_of(&collider.shape.geometry, candidate.part);
                let (form, inner) = forms::convert(geometry, def, planes)?;
                let name = match scene.bodies[collider.body].piece_of {
                    whole if whole.is_null() => (handle.bits(), candidate.part),
                    whole => (whole.bits(), collider.shape.item(candidate.part)),
                };
                let shape = collider.shape.clone();
                (Origin::Part { key, handle, shape, local: pose * inner }, name, form)
            }
        };
        let body = scene.bodies.handle(collider.body);
        let mut found = Self { origin, name, body, form, poses: Default::default(), presence: 0.0 };
        found.follow(onlooker, def).then(|| Self { poses: [found.poses[1]; 2], ..found })
    }

    /// Reads its pose again. False if it is gone, or no longer counts.
    pub fn follow(&mut self, onlooker: &Onlooker, def: &GatherDef) -> bool {
        let scene = onlooker.view.scene;
        let pose = match &self.origin {
            Origin::Part { key, handle, shape, local } => {
                let Some(collider) = scene.colliders.get(*key) else { return false };
                if scene.colliders.handle(*key) != *handle
                    || !collider.shape.same(shape)
                    || !admits(onlooker, def, collider)
                {
                    return false;
                }
                collider.pose * *local
            }
            Origin::Skeleton(top) => {
                let bounds = top.key(scene).and_then(|top| bounds_below(onlooker, def, top, 0));
                let Some(bounds) = bounds else { return false };
                self.form = Form::Box(bounds.half_extents());
                Isometry::from_parts(bounds.center(), Rotation::IDENTITY)
            }
            Origin::Ground => return false,
        };
        self.poses = [self.poses[1], (scene.origin + pose.translation.as_dvec3(), pose.rotation)];
        true
    }
}
