//! Gathering what a search finds, so that the order in which it is found makes no difference.

use std::cmp::Ordering;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Query;
use super::history::Ghost;
use crate::id::{ColliderKey, Handle, Shared};
use crate::prefetch::prefetch_all;
use crate::scene::{Body, Collider, Scene};
use crate::spatial::Impact;
use crate::types::query::*;
use crate::types::{NO_INDEX, RESPONSE_BLOCK, Response};

/// One hit, in the scene's terms.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Found {
    pub collider: ColliderKey,
    pub response: Response,
    pub impact: Impact,
}

/// A search's results. Using one again saves allocating.
#[derive(Default)]
pub struct Hits {
    /// The best of those that end the search.
    last: Option<Found>,
    /// In a multi query, the others.
    passed: Vec<Found>,
    /// Those of the colliders that have changed since the moment that the query is about.
    ghosts: Vec<Arc<Ghost>>,
    mode: QueryMode,
    /// Whether a Block ends a multi query.
    blocks_stop: bool,
    pub(super) limit: f32,
}

/// The parts of a hit that say what was hit.
#[inline(always)]
pub(super) fn identity(scene: &Scene, key: ColliderKey) -> Hit {
    let collider = &scene.colliders[key];
    let body = &scene.bodies[collider.body];
    Hit {
        found: 1,
        body: scene.bodies.handle(collider.body),
        user_data: body.user_data(),
        collider: scene.colliders.handle(key),
        collider_user_data: collider.spec.user_data,
        destructible: body.piece_of,
        shape_index: scene.shape_index(key),
        ..Hit::default()
    }
}

/// Asks the cache for what `identity` and `describe` read, so that it comes while the search goes on.
#[inline(always)]
pub(super) fn prefetch_identity(scene: &Scene, key: ColliderKey) {
    let collider = &scene.colliders[key];
    scene.bodies.prefetch(collider.body, 0..1);
    scene.bodies.prefetch(collider.body, Body::IDENTITY);
    prefetch_all(std::slice::from_ref(&collider.shape.items));
}

impl Found {
    /// Nearest first, then deepest, then Blocks, then by key.
    pub fn order(&self, other: &Self) -> Ordering {
        let rank = |Self { collider, response, impact }: &Self| {
            (impact.distance, -impact.depth, !response, *collider, impact.part, impact.face)
        };
        rank(self).partial_cmp(&rank(other)).unwrap_or(Ordering::Equal)
    }

    pub fn blocks(&self) -> bool {
        self.response == RESPONSE_BLOCK
    }

    /// The chunk or bone, or `NO_INDEX`.
    pub fn item(&self, scene: &Scene) -> u32 {
        scene.colliders[self.collider].shape.item(self.impact.part)
    }

    /// As the host sees it.
    #[inline(always)]
    pub fn describe(&self, scene: &Scene) -> Hit {
        self.describe_on(scene, &scene.colliders[self.collider], identity(scene, self.collider))
    }

    #[inline(always)]
    fn describe_on(&self, scene: &Scene, collider: &Collider, identity: Hit) -> Hit {
        let impact = &self.impact;
        let (face, material) = match impact.face {
            NO_INDEX => (NO_INDEX, collider.material_at(impact.part)),
            face => (collider.shape.face(face), collider.material_at(face)),
        };
        Hit {
            material: material.map(Shared::handle).unwrap_or_default(),
            point: scene.world_point(impact.point),
            normal: impact.normal.into(),
            distance: impact.distance,
            depth: impact.depth,
            started_inside: impact.inside.into(),
            response: self.response,
            item: collider.shape.item(impact.part),
            face,
            surface_type: material.map_or(0, |material| material.surface_type),
            ..identity
        }
    }
}

impl Hits {
    #[inline]
    pub(super) fn begin(&mut self, query: &Query, limit: f32, blocks_stop: bool) {
        self.passed.clear();
        self.ghosts.clear();
        (self.last, self.mode, self.limit) = (None, query.mode, limit);
        self.blocks_stop = blocks_stop && query.has_channel;
    }

    /// Returns how far the search need look from now on.
    #[inline(always)]
    pub(super) fn take(&mut self, found: Found) -> f32 {
        if self.mode == QUERY_MODE_MULTI && !(self.blocks_stop && found.response == RESPONSE_BLOCK)
        {
            self.passed.push(found);
        } else if self.last.as_ref().is_none_or(|last| found.order(last).is_lt()) {
            self.last = Some(found);
            self.limit = if self.is_yes_or_no() { -1.0 } else { found.impact.distance };
        }
        self.limit
    }

    /// After a ghost has been tested.
    pub(super) fn remember(&mut self, ghost: &Arc<Ghost>) {
        if self.last.iter().chain(self.passed.last()).any(|found| found.collider == ghost.key) {
            self.ghosts.push(ghost.clone());
        }
    }

    #[inline]
    fn ghost(&self, found: &Found) -> Option<&Ghost> {
        self.ghosts.iter().rev().find(|ghost| ghost.key == found.collider).map(|ghost| &**ghost)
    }

    #[inline]
    pub(super) fn finish(&mut self, scene: &Scene) {
        if !self.passed.is_empty() {
            self.tidy(scene);
        }
    }

    /// Keeps the nearest hit on each collider or chunk, short of the Block.
    fn tidy(&mut self, scene: &Scene) {
        let mut passed = std::mem::take(&mut self.passed);
        let name = |found: &Found| {
            let then = self.ghost(found).map(|it| it.collider.shape.item(found.impact.part));
            (found.collider, then.unwrap_or_else(|| found.item(scene)))
        };
        passed.retain(|found| found.impact.distance <= self.limit);
        passed.sort_by(|a, b| name(a).cmp(&name(b)).then(a.order(b)));
        passed.dedup_by_key(|found| name(found));
        passed.sort_unstable_by(Found::order);
        self.passed = passed;
    }

    /// Such a search stops at whichever hit it meets first, so that hit must not be used.
    #[inline]
    fn is_yes_or_no(&self) -> bool {
        matches!(self.mode, QUERY_MODE_ANY | QUERY_MODE_ANY_BLOCK)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.passed.len() + usize::from(self.last.is_some())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// In order. A yes-or-no query has only `is_empty`.
    pub fn iter(&self) -> impl Iterator<Item = &Found> {
        self.passed.iter().chain(self.last.as_ref().filter(|_| !self.is_yes_or_no()))
    }

    /// Reads what `describe` will, in so few steps that the next call's reads need not wait.
    #[inline]
    pub fn preload(&self, scene: &Scene) {
        if let Some(found) =
            self.last.as_ref().filter(|_| !self.is_yes_or_no() && self.ghosts.is_empty())
        {
            let collider = &scene.colliders[found.collider];
            let body = &scene.bodies[collider.body];
            let lengths = body.colliders.len() ^ collider.shape.items.len();
            std::hint::black_box(body.user_data() ^ body.piece_of.bits() ^ lengths as u64);
        }
    }

    /// Hands over up to `room` hits with their places, and returns how many. The Block is kept.
    #[inline]
    pub fn describe(&self, scene: &Scene, room: usize, mut put: impl FnMut(usize, &Hit)) -> usize {
        let count = self.len().min(room);
        for at in 0..count {
            let is_last = at + 1 == count;
            let mut hit = match self.last.as_ref().filter(|_| is_last) {
                Some(_) if self.is_yes_or_no() => Hit { found: 1, ..Hit::default() },
                last => {
                    let found = last.unwrap_or_else(|| &self.passed[at]);
                    match self.ghost(found) {
                        Some(ghost) => found.describe_on(scene, &ghost.collider, ghost.identity),
                        None => found.describe(scene),
                    }
                }
            };
            hit.omitted = if is_last { (self.len() - count) as u32 } else { 0 };
            put(at, &hit);
        }
        count
    }
}
