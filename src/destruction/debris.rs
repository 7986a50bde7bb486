//! Which pieces are debris, and freezing or removing them when their time or the world's cap says.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Instance, Instances, PieceBody, PieceKey};
use crate::id::BodyKey;
use crate::math::{Aabb, BoundingVolume, Random, Rotation};
use crate::scene::Scene;
use crate::types::destruction::*;

const BY_PLACE: DebrisConditions = DEBRIS_FAR | DEBRIS_OUTSIDE | DEBRIS_ASLEEP;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Debris {
    /// By the bits of a time, which sort as the time does.
    by_age: BTreeSet<(u64, PieceKey)>,
    by_deadline: BTreeSet<(u64, PieceKey)>,
}

/// What the filters make of a free piece.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Fate {
    /// A bit for each filter that the piece's chunks meet, but that its place has not yet met.
    undecided: u64,
    /// When it became debris.
    pub since: Option<f64>,
    deadline: Option<f64>,
    freezes: bool,
}

impl PieceBody {
    /// In seconds, if it is to be removed.
    pub(super) fn time_left(&self, now: f64) -> Option<f32> {
        Some((self.fate?.deadline? - now).max(0.0) as f32)
    }

    /// On a client, which reports what its server has found and removes nothing.
    pub(super) fn label_debris(&mut self, is_debris: bool, now: f64) {
        let fate = Fate { since: Some(now), ..Fate::default() };
        self.fate = is_debris.then_some(fate);
    }
}

impl Instance {
    /// A bit for each filter whose conditions on depth and size hold.
    fn filters_met_by_chunks(&self, number: u32) -> u64 {
        let chunks = || self.structure.piece(number).chunks.iter().map(|&at| self.asset.chunk(at));
        let is_met = |filter: &DebrisFilter| {
            let is_deep =
                || self.visible_chunks(number).all(|at| self.asset.chunk(at).depth >= filter.depth);
            let is_small = || {
                let grow = |all: Aabb, chunk: &crate::fracture::Chunk| {
                    Some(all.merged(&chunk.bounds))
                        .filter(|all| all.extents().max_element() < filter.max_size)
                };
                chunks().try_fold(Aabb::new_invalid(), grow).is_some()
            };
            filter.conditions != 0
                && (filter.conditions & DEBRIS_SMALL == 0 || is_small())
                && (filter.conditions & DEBRIS_DEEP == 0 || is_deep())
        };
        self.settings
            .debris_filters
            .iter()
            .zip(0..)
            .map(|(filter, at)| u64::from(is_met(filter)) << at)
            .sum()
    }

    fn is_met_by_place(&self, scene: &Scene, number: u32, filter: &DebrisFilter) -> bool {
        let centre = self.structure.piece(number).moments.centre().as_vec3();
        let from_home = self.piece(number).frame(scene) * centre - self.home.as_vec3();
        let separation =
            from_home.distance(Rotation::from(self.def.pose.rotation).normalize() * centre);
        let valid = Aabb::new(filter.bounds_min.into(), filter.bounds_max.into());
        let piece = self.piece(number);
        (filter.conditions & DEBRIS_ASLEEP == 0
            || (piece.is_loose && scene.bodies.is_asleep(piece.body)))
            && (filter.conditions & DEBRIS_FAR == 0 || separation > filter.max_separation)
            && (filter.conditions & DEBRIS_OUTSIDE == 0 || !valid.contains_local_point(from_home))
    }

    /// The same for the same chunks and seed, whenever it is asked.
    fn lifetime(&self, number: u32, filter: &DebrisFilter) -> Option<f32> {
        let (least, most) = (filter.lifetime_min, filter.lifetime_max);
        if filter.remove_at_once != 0 {
            return Some(0.0);
        }
        if most <= least {
            return Some((least + most) / 2.0).filter(|&mean| mean > 0.0);
        }
        let name = self.structure.piece(number).chunks.iter().min().copied().unwrap_or(0);
        Some(Random::new(Random::new(self.def.seed).bits() ^ u64::from(name)).between(least, most))
    }
}

impl Debris {
    /// Tries the filters on a piece that is new or has lost chunks.
    pub(super) fn judge(
        &mut self,
        instances: &mut Instances,
        scene: &Scene,
        key: PieceKey,
        now: f64,
    ) {
        let instance = &mut instances[key.instance];
        let piece = instance.structure.piece(key.number);
        if piece.is_anchored() || instance.is_client() {
            return;
        }
        if instance.settings.debris_filters.is_empty() {
            if piece.chunks.len() == 1 && instance.piece(key.number).is_loose {
                self.condemn(instances, key, None, now);
            }
            return;
        }
        let undecided = instance.filters_met_by_chunks(key.number);
        instance.piece_mut(key.number).fate.get_or_insert_default().undecided = undecided;
        self.judge_place(instances, scene, key, now);
    }

    /// Tries them on a piece that has moved.
    pub(super) fn judge_place(
        &mut self,
        instances: &mut Instances,
        scene: &Scene,
        key: PieceKey,
        now: f64,
    ) {
        let mut left = instances.piece(key).fate.map_or(0, |fate| fate.undecided);
        while left != 0 {
            let (instance, at) = (&mut instances[key.instance], left.trailing_zeros());
            left &= left - 1;
            let filter = instance.settings.debris_filters[at as usize];
            if filter.conditions & BY_PLACE == 0
                || instance.is_met_by_place(scene, key.number, &filter)
            {
                let fate = instance.piece_mut(key.number).fate.get_or_insert_default();
                fate.undecided &= !(1 << at);
                fate.freezes |= filter.freeze != 0;
                let lifetime = instance.lifetime(key.number, &filter);
                self.condemn(instances, key, lifetime, now);
            }
        }
    }

    /// Tries them on the pieces that have just fallen asleep, and returns those that are to freeze.
    pub(super) fn judge_rested(
        &mut self,
        instances: &mut Instances,
        scene: &Scene,
        now: f64,
    ) -> Vec<BodyKey> {
        let mut rested = scene.fell_asleep.clone();
        rested.retain(|&body| {
            instances.piece_of(body).is_some_and(|key| {
                self.judge_place(instances, scene, key, now);
                instances.piece(key).fate.is_some_and(|fate| fate.freezes)
            })
        });
        rested
    }

    pub(super) fn condemn(
        &mut self,
        instances: &mut Instances,
        key: PieceKey,
        lifetime: Option<f32>,
        now: f64,
    ) {
        let fate = instances[key.instance].piece_mut(key.number).fate.get_or_insert_default();
        self.by_age.insert((fate.since.get_or_insert(now).to_bits(), key));
        let deadline = lifetime.map(|lifetime| now + f64::from(lifetime));
        if let Some(deadline) = deadline.filter(|&new| fate.deadline.is_none_or(|old| new < old)) {
            if let Some(old) = fate.deadline.replace(deadline) {
                self.by_deadline.remove(&(old.to_bits(), key));
            }
            self.by_deadline.insert((deadline.to_bits(), key));
        }
    }

    /// Forgets what the filters made of a piece.
    pub(super) fn clear_fate(&mut self, instances: &mut Instances, key: PieceKey) {
        let Fate { since, deadline, .. } = instances.piece_mut(key).fate.take().unwrap_or_default();
        since.map(|time| self.by_age.remove(&(time.to_bits(), key)));
        deadline.map(|time| self.by_deadline.remove(&(time.to_bits(), key)));
    }

    /// The piece whose time is up, or else the oldest of too many.
    pub(super) fn next_to_go(&self, cap: usize, now: f64) -> Option<PieceKey> {
        let due = self.by_deadline.first().filter(|(time, _)| f64::from_bits(*time) <= now);
        let surplus = self.by_age.first().filter(|_| cap > 0 && self.by_age.len() > cap);
        due.or(surplus).map(|&(_, key)| key)
    }
}

/// Freezes those that still sleep, and that only static bodies and each other hold up.
pub(super) fn freeze(instances: &Instances, scene: &mut Scene, mut rested: Vec<BodyKey>) {
    rested.retain(|&body| instances.piece_of(body).is_some() && scene.bodies.is_asleep(body));
    let supports = |&body: &BodyKey| {
        let down = scene.gravity_on(body, scene.bodies[body].center_of_mass());
        let contacts = scene.contacts_of(body).into_iter();
        let contacts = contacts.map(|it| if it.bodies[0] == body { it } else { it.flipped() });
        let mut movable: Vec<BodyKey> =
            contacts.filter(|it| it.normal.dot(down) > 0.0).map(|it| it.bodies[1]).collect();
        movable.extend(scene.joints.jointed_to(&scene.bodies, &scene.colliders, body));
        movable.retain(|&other| !scene.bodies[other].is_static());
        (body, movable)
    };
    let mut held: BTreeMap<BodyKey, Vec<BodyKey>> = rested.iter().map(supports).collect();
    loop {
        rested = held
            .iter()
            .filter(|(_, by)| by.iter().all(|it| held.contains_key(it)))
            .map(|it| *it.0)
            .collect();
        if rested.len() == held.len() {
            return scene.freeze(&rested);
        }
        held.retain(|body, _| rested.binary_search(body).is_ok());
    }
}
