//! The weight of bodies that were made or loaded asleep. The solver has never pressed them on
//! anything, so it is passed down through what they touch.

use std::collections::{BTreeMap, BTreeSet};

use super::Stress;
use super::ground::{BEARING_GAP, LEAST_UPWARD, each_neighbour};
use super::loads::{Push, Weight};
use crate::destruction::{Instances, PieceKey};
use crate::id::{BodyKey, ColliderKey};
use crate::math::Vector;
use crate::scene::{Contact, Rest, Scene, flags};
use crate::spatial::Solid;

const STILL: u32 = flags::WALL | flags::RESTING;

fn has_no_contacts(scene: &Scene, root: BodyKey) -> bool {
    let body = scene.bodies.get(root).filter(|body| body.weld.is_none());
    body.is_some_and(|it| {
        it.is_frozen || (it.is_dynamic() && matches!(it.rest, Rest::Parked | Rest::Pinned))
    })
}

/// What holds a sleeper up, each as the first side of a contact whose impulse is its share.
fn supports(scene: &Scene, root: BodyKey, down: Vector) -> Vec<Contact> {
    let (centre, mut found) = (scene.bodies[root].center_of_mass(), Vec::new());
    let mut test = |own: ColliderKey, other: ColliderKey| {
        let (collider, support) = (&scene.colliders[other], scene.index.solid(other.slot));
        let touch = scene.index.solid(own.slot).gap(BEARING_GAP, &support)?;
        (-touch.normal.dot(down) > LEAST_UPWARD).then_some(())?;
        // Of a flat patch, the load falls as near as it can to under the centre.
        let foot = centre + down * (touch.point - centre).dot(down);
        let point = Solid::point(foot).gap(f32::MAX, &support)?.point;
        found.push(Contact {
            bodies: [collider.body, root],
            colliders: [other, own],
            local_points: [collider.pose.inverse_transform_point(point), Vector::ZERO],
            point,
            normal: touch.normal,
            // Exact for two supports in line with the centre.
            impulse: 1.0 / (point.distance(foot) + 1e-3),
            friction: Vector::ZERO,
            couple: Vector::ZERO,
            relative_velocity: Vector::ZERO,
            is_new: false,
        });
        Some(())
    };
    for (own, _) in scene.colliders_of(root) {
        each_neighbour(scene, own, STILL, |other| _ = test(own, other));
    }
    let total: f32 = found.iter().map(|contact| contact.impulse).sum();
    found.iter_mut().for_each(|contact| contact.impulse /= total);
    found
}

impl Stress {
    pub(super) fn weigh_contactless(&mut self, instances: &mut Instances, scene: &Scene, now: f64) {
        let (mut starts, mut seen) = (std::mem::take(&mut self.unweighed), BTreeSet::new());
        for at in 0..starts.len() {
            let piece = instances.loaded_and_anchored(starts[at]).map(|key| instances.piece(key));
            for &(_, collider) in piece.iter().flat_map(|piece| &piece.colliders) {
                each_neighbour(scene, collider, flags::RESTING | flags::PARKED, |other| {
                    starts.push(scene.root(scene.colliders[other].body));
                });
            }
        }
        for start in starts {
            if !has_no_contacts(scene, start) || !seen.insert(start) {
                continue;
            }
            let (mut heap, mut next, mut is_on_a_piece) = (vec![start], 0, false);
            while let Some(&member) = heap.get(next) {
                next += 1;
                for (collider, _) in scene.colliders_of(member) {
                    each_neighbour(scene, collider, STILL, |other| {
                        let root = scene.root(scene.colliders[other].body);
                        is_on_a_piece |= instances.loaded_and_anchored(root).is_some();
                        heap.extend(
                            (has_no_contacts(scene, root) && seen.insert(root)).then_some(root),
                        );
                    });
                }
            }
            if is_on_a_piece {
                self.weigh_heap(instances, scene, heap, now);
            }
        }
    }

    fn weigh_heap(
        &mut self,
        instances: &mut Instances,
        scene: &Scene,
        mut heap: Vec<BodyKey>,
        now: f64,
    ) {
        let centre = |body: BodyKey| scene.bodies[body].center_of_mass();
        let gravity = |body: BodyKey| scene.gravity_on(body, centre(body));
        let down = heap.iter().map(|&body| gravity(body)).sum::<Vector>();
        heap.sort_by(|&a, &b| centre(a).dot(down).total_cmp(&centre(b).dot(down)).then(a.cmp(&b)));
        let mut carried: BTreeMap<BodyKey, Vector> = BTreeMap::new();
        for body in heap {
            let own =
                Some(gravity(body) * scene.bodies[body].mass.mass).filter(|it| it.is_finite());
            let load = own.unwrap_or_default() + carried.remove(&body).unwrap_or_default();
            let mut pushes: BTreeMap<PieceKey, Vec<Push>> = BTreeMap::new();
            for contact in
                load.try_normalize().map(|down| supports(scene, body, down)).unwrap_or_default()
            {
                let (support, force) = (scene.root(contact.bodies[0]), load * contact.impulse);
                if let Some(key) = instances.loaded_and_anchored(support) {
                    let frame = instances.piece(key).frame(scene);
                    let push = Push::of_contact(scene, &frame, &contact, force);
                    pushes.entry(key).or_default().push(push);
                } else if has_no_contacts(scene, support) {
                    *carried.entry(support).or_default() += force;
                    self.stacked.insert((body, support));
                }
            }
            for (key, pushes) in pushes {
                self.set_weight(key, body, Weight::steady(pushes, now));
                self.review(instances, key);
            }
        }
    }
}
