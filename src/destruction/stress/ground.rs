//! Where anchored pieces lie on static ground, which bears them as their anchors do.

use super::{Stress, first_piece, take_paired};
use crate::destruction::{Instance, Instances, PieceKey};
use crate::fracture::statics::Bearing;
use crate::fracture::{Section, WORLD};
use crate::id::{BodyKey, ColliderKey};
use crate::math::{BoundingVolume, Isometry};
use crate::scene::{Scene, flags};
use crate::spatial::{Select, Solid};

/// Things this near to each other, in metres, bear on each other.
pub const BEARING_GAP: f32 = 0.01;
/// A surface holds a thing up if the cosine between its normal and the upward direction is over this.
pub const LEAST_UPWARD: f32 = 0.3;

/// Visits the other bodies' colliders that have some flags and may touch one.
pub fn each_neighbour(
    scene: &Scene,
    collider: ColliderKey,
    flags: u32,
    mut visit: impl FnMut(ColliderKey),
) {
    let own = &scene.colliders[collider];
    let mut found = Vec::new();
    if own.indexed {
        let bounds = scene.index.bounds(collider.slot).loosened(BEARING_GAP);
        scene.index.visit_box(&bounds, Select::Flags(flags), |slot| {
            found.extend(
                scene.colliders.at(slot).filter(|(_, it)| scene.collide(own, it)).map(|it| it.0),
            );
        });
    }
    // The order of the index is no part of the simulation.
    found.sort_unstable();
    found.into_iter().for_each(&mut visit);
}

impl Instance {
    /// The bearings by chunk, and the bodies that they are on.
    pub(super) fn find_bearings(&self, scene: &Scene, number: u32) -> (Vec<Bearing>, Vec<BodyKey>) {
        let (piece, asset) = (self.piece(number), &self.asset);
        let (back, mut bearings, mut grounds) =
            (piece.frame(scene).rotation.inverse(), Vec::new(), Vec::new());
        for (key, own) in scene.colliders_of(piece.body) {
            each_neighbour(scene, key, flags::WALL, |other| {
                let (body, ground) = (scene.colliders[other].body, scene.index.solid(other.slot));
                let bounds = own.shape.bounds();
                let around = own.pose * Isometry::from_translation(bounds.center());
                if scene.bodies[body].piece_of == scene.bodies[piece.body].piece_of
                    || scene.bodies[body].is_frozen
                    || !Solid::cuboid(&around, bounds.half_extents())
                        .is_within(BEARING_GAP, &ground)
                {
                    return;
                }
                ground.gap_parts(BEARING_GAP, &scene.index.solid(key.slot), |gap| {
                    let chunk = own.shape.item(gap.part);
                    let down = scene.gravity_on(piece.body, gap.point).normalize_or_zero();
                    let is_anchored = asset.links(chunk).iter().any(|link| link.other == WORLD);
                    if gap.normal.dot(down) > LEAST_UPWARD && !is_anchored {
                        let (normal, bulk) = (back * gap.normal, &asset.chunk(chunk).bulk);
                        let depth = asset.thickness(chunk, normal);
                        let (foot, side) =
                            (bulk.centroid + normal * depth / 2.0, (bulk.volume / depth).sqrt());
                        let section = Section::rectangle(
                            foot,
                            normal,
                            normal.any_orthonormal_vector(),
                            [side; 2],
                        );
                        bearings.push(Bearing { chunk, section, is_lifted: false });
                        grounds.push(body);
                    }
                    BEARING_GAP
                });
            });
        }
        bearings.sort_by_key(|bearing| bearing.chunk);
        bearings.dedup_by_key(|bearing| bearing.chunk);
        grounds.sort_unstable();
        grounds.dedup();
        (bearings, grounds)
    }
}

impl Stress {
    /// After a body has changed. One that has only lost chunks cannot have come under anything.
    pub(super) fn notice_ground(
        &mut self,
        instances: &mut Instances,
        scene: &Scene,
        body: BodyKey,
        may_have_come: bool,
    ) {
        let mut pieces = take_paired(&mut self.grounds, body, first_piece());
        if let Some(ground) = scene.bodies.get(body).filter(|it| it.is_static() && !it.is_frozen) {
            for &collider in ground.colliders.iter().filter(|_| may_have_come) {
                each_neighbour(scene, collider, flags::WALL, |other| {
                    let other = scene.colliders[other].body;
                    pieces.extend(
                        instances
                            .piece_of(other)
                            .filter(|_| scene.bodies[other].piece_of != ground.piece_of),
                    );
                });
            }
        }
        pieces.into_iter().for_each(|key| self.seek_ground(instances, key));
    }

    /// Has a piece look for its bearings again.
    pub(in crate::destruction) fn seek_ground(&mut self, instances: &mut Instances, key: PieceKey) {
        if let Some(loading) = instances.loading_mut(key) {
            loading.knows_ground = false;
            self.review(instances, key);
        }
    }
}
