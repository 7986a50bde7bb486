//! Where colliders have lately been, for queries into the past.
//!
//! At any moment that is kept, a collider is in just one place: among the moves of that step, among
//! the rests that have since ended, or in the scene itself, if it has not changed since.

use std::collections::VecDeque;
use std::sync::Arc;

use smallvec::SmallVec;

use super::hits::identity;
use crate::id::{BodyKey, ColliderKey, Handle};
use crate::math::{Aabb, BoundingVolume, Isometry, Vector, WorldVector};
use crate::scene::{Collider, Scene};
use crate::spatial::{BoxTree, Index, Select, Solid, Tags};
use crate::types::query::Hit;

/// A step's changes count from this long before its end, in seconds, and a call's from this long
/// after. So a whole number of steps ago is as that step left it, whatever the rounding.
const EDGE: f64 = 1e-5;

/// A collider as it was, with all that a query needs of its body.
pub struct Ghost {
    pub key: ColliderKey,
    pub collider: Collider,
    pub identity: Hit,
    pub family: BodyKey,
    pub owner: u64,
    tags: Tags,
}

/// A collider whose body has been at one pose since some time.
#[derive(Clone)]
struct Stay {
    ghost: Arc<Ghost>,
    pose: Isometry,
    since: f64,
}

/// The colliders that one step moved, each with where its body ended.
struct Frame {
    span: [f64; 2],
    moves: Vec<(Stay, Isometry)>,
    tree: BoxTree,
}

#[derive(Default)]
pub struct History {
    /// In seconds. With 0 nothing is kept.
    pub length: f32,
    now: f64,
    /// The scene's, less what translating has added.
    origin: WorldVector,
    /// By body slot.
    present: Vec<SmallVec<[Stay; 1]>>,
    /// By collider slot, for those that are kept.
    since: Vec<Option<f64>>,
    frames: VecDeque<Frame>,
    /// Stays that have ended, with when. `index` has them by place.
    rests: Vec<Option<(Stay, f64)>>,
    index: Index,
    free: Vec<u32>,
    /// The places of the rests, as they ended.
    by_age: VecDeque<u32>,
}

/// One moment of a history.
#[derive(Clone, Copy)]
pub struct Past<'a> {
    history: &'a History,
    time: f64,
}

fn is_kept(scene: &Scene, collider: &Collider) -> bool {
    let body = &scene.bodies[collider.body];
    let is_marked = |key: BodyKey| scene.marks.of(key) != 0;
    collider.indexed
        && collider.filter.in_queries()
        && (!collider.shape.items.is_empty()
            || body.is_character
            || !body.piece_of.is_null()
            || is_marked(collider.body)
            || is_marked(scene.root(collider.body)))
}

impl Stay {
    fn lasts(&self, scene: &Scene) -> bool {
        let (old, identity) = (&self.ghost.collider, &self.ghost.identity);
        let facts = |it: &Collider| (it.local, it.filter, it.mask_filter, it.spec.role);
        scene.colliders.get(self.ghost.key).is_some_and(|new| {
            scene.colliders.handle(self.ghost.key) == identity.collider
                && is_kept(scene, new)
                && new.shape.same(&old.shape)
                && facts(new) == facts(old)
                && (scene.bodies[new.body].pose, scene.bodies[new.body].user_data())
                    == (self.pose, identity.user_data)
        })
    }

    fn bounds_at(&self, pose: &Isometry) -> Aabb {
        self.ghost.collider.shape.bounds().transform_by(&(pose * self.ghost.collider.local))
    }
}

impl Frame {
    fn new(span: [f64; 2], moves: Vec<(Stay, Isometry)>) -> Self {
        let swept = |(from, to): &(Stay, Isometry)| {
            let end = from.bounds_at(to);
            let reach = end.center().distance(to.translation) + end.half_extents().length();
            let bulge = reach * (1.0 - from.pose.rotation.dot(to.rotation).abs()).max(0.0);
            (from.bounds_at(&from.pose).merged(&end).loosened(bulge), from.ghost.tags)
        };
        Self { span, tree: BoxTree::new(moves.iter().map(swept)), moves }
    }
}

impl History {
    /// What it starts with counts as having been there for ever.
    pub fn new(scene: &Scene, length: f32, now: f64) -> Self {
        let mut history =
            Self { length, now, origin: scene.origin - scene.translation, ..Self::default() };
        if length > 0.0 {
            history.review(scene, (0..scene.bodies.slots()).collect(), f64::MIN);
        }
        history
    }

    pub fn past(&self, seconds_ago: f64) -> Past<'_> {
        Past { history: self, time: self.now - seconds_ago }
    }

    /// At the end of every call that writes.
    #[inline]
    pub fn record(&mut self, scene: &Scene, now: f64, stepped: bool) {
        if self.length == 0.0 || (!stepped && scene.changes.is_empty()) {
            return;
        }
        let before = std::mem::replace(&mut self.now, now);
        if stepped {
            self.record_moves(scene, [before, now]);
            self.forget_before(now - f64::from(self.length) - 2.0 * EDGE);
        }
        let mut slots = Vec::new();
        for &(key, _) in &scene.changes {
            let members = scene.bodies.get(key).map_or(&[][..], |body| &body.welded);
            slots.extend([&key].into_iter().chain(members).map(|key| key.slot));
        }
        self.review(scene, slots, if stepped { now - EDGE } else { now + EDGE });
    }

    fn record_moves(&mut self, scene: &Scene, [start, end]: [f64; 2]) {
        let (mut moves, mut ended) = (Vec::new(), Vec::new());
        for &key in &scene.stepped {
            let (Some(body), Some(stays)) =
                (scene.bodies.get(key), self.present.get_mut(key.slot as usize))
            else {
                continue;
            };
            for stay in stays.iter_mut().filter(|stay| stay.ghost.collider.body == key) {
                ended.extend((stay.since < start - EDGE).then(|| stay.clone()));
                moves.push((stay.clone(), body.pose));
                (stay.pose, stay.since) = (body.pose, end - EDGE);
                self.since[stay.ghost.key.slot as usize] = Some(stay.since);
            }
        }
        ended.into_iter().for_each(|stay| self.end(stay, start - EDGE));
        if !moves.is_empty() {
            self.frames.push_back(Frame::new([start, end], moves));
        }
    }

    /// Ends and begins the stays of the bodies in some slots.
    fn review(&mut self, scene: &Scene, mut slots: Vec<u32>, time: f64) {
        slots.sort_unstable();
        slots.dedup();
        self.present
            .resize_with(self.present.len().max(scene.bodies.slots() as usize), SmallVec::new);
        self.since.resize(self.since.len().max(scene.colliders.slots() as usize), None);
        for &slot in &slots {
            for stay in std::mem::take(&mut self.present[slot as usize]) {
                if stay.since <= time && stay.lasts(scene) {
                    self.present[slot as usize].push(stay);
                } else {
                    self.since[stay.ghost.key.slot as usize] = None;
                    self.end(stay, time);
                }
            }
        }
        for (own, body) in slots.into_iter().filter_map(|slot| scene.bodies.at(slot)) {
            for &key in &body.colliders {
                let (collider, since) = (&scene.colliders[key], &mut self.since[key.slot as usize]);
                if since.is_none() && is_kept(scene, collider) {
                    *since = Some(time);
                    let ghost = Arc::new(Ghost {
                        key,
                        collider: collider.clone(),
                        identity: identity(scene, key),
                        family: scene.bodies.family(own),
                        owner: body.spec.owner,
                        tags: scene.index.tags(key.slot),
                    });
                    self.present[own.slot as usize].push(Stay {
                        ghost,
                        pose: body.pose,
                        since: time,
                    });
                }
            }
        }
        self.index.maintain();
    }

    fn end(&mut self, stay: Stay, time: f64) {
        if stay.since >= time {
            return;
        }
        let place = self.free.pop().unwrap_or(self.rests.len() as u32);
        let Ghost { collider, tags, .. } = &*stay.ghost;
        self.index.insert(
            place,
            &collider.shape.geometry,
            &(stay.pose * collider.local),
            *tags,
            false,
        );
        self.rests.resize(self.rests.len().max(place as usize + 1), None);
        self.rests[place as usize] = Some((stay, time));
        self.by_age.push_back(place);
    }

    fn take_rest(&mut self, place: u32) -> Option<(Stay, f64)> {
        self.index.remove(place);
        self.free.push(place);
        self.rests[place as usize].take()
    }

    fn end_of(&self, place: Option<&u32>) -> Option<f64> {
        Some(self.rests[*place? as usize].as_ref()?.1)
    }

    fn forget_before(&mut self, time: f64) {
        while self.frames.pop_front_if(|frame| frame.span[1] < time).is_some() {}
        while self.end_of(self.by_age.front()).is_some_and(|end| end < time) {
            self.by_age.pop_front().map(|place| self.take_rest(place));
        }
    }

    /// After a restore. What came before the checkpoint stays, if that was in its past.
    pub fn rewind(&mut self, scene: &Scene, now: f64) {
        if self.length == 0.0 || now > self.now {
            *self = Self::new(scene, self.length, now);
            return;
        }
        let time = now - EDGE;
        self.now = now;
        self.follow_origin(scene);
        while self.frames.pop_back_if(|frame| frame.span[0] > time).is_some() {}
        let mut cut_short = Vec::new();
        while self.end_of(self.by_age.back()).is_some_and(|end| end >= time) {
            cut_short.extend(self.by_age.pop_back().and_then(|place| self.take_rest(place)));
        }
        cut_short.into_iter().for_each(|(stay, _)| self.end(stay, time));
        let slots = self.present.len().max(scene.bodies.slots() as usize) as u32;
        self.review(scene, (0..slots).collect(), time);
    }

    /// After recentring, or a restore to before that.
    pub fn follow_origin(&mut self, scene: &Scene) {
        let origin = scene.origin - scene.translation;
        let shift = (std::mem::replace(&mut self.origin, origin) - origin).as_vec3();
        if shift == Vector::ZERO {
            return;
        }
        self.present.iter_mut().flatten().for_each(|stay| stay.pose.translation += shift);
        for Frame { span, mut moves, .. } in std::mem::take(&mut self.frames) {
            for (from, to) in &mut moves {
                from.pose.translation += shift;
                to.translation += shift;
            }
            self.frames.push_back(Frame::new(span, moves));
        }
        for place in std::mem::take(&mut self.by_age) {
            if let Some((mut stay, end)) = self.take_rest(place) {
                stay.pose.translation += shift;
                self.end(stay, end);
            }
        }
        self.index.maintain();
    }
}

impl<'a> Past<'a> {
    /// Whether the collider in a slot of the scene was not yet as it is now.
    #[inline]
    pub fn is_later(&self, slot: u32) -> bool {
        matches!(self.history.since.get(slot as usize), Some(&Some(since)) if since > self.time)
    }

    /// Visits the colliders that have changed since, as `BoxTree::visit` does.
    pub fn visit(
        &self,
        (centre, direction, half): (Vector, Option<Vector>, Vector),
        mut limit: f32,
        select: Select,
        mut visit: impl FnMut(&'a Arc<Ghost>, &Solid) -> f32,
    ) {
        let (History { frames, rests, index, .. }, time) = (self.history, self.time);
        let frame = frames.get(frames.partition_point(|frame| frame.span[1] - EDGE <= time));
        if let Some(Frame { span: [start, end], moves, tree }) =
            frame.filter(|it| it.span[0] - EDGE <= time)
        {
            let share = ((time - start) / (end - start)).max(0.0) as f32;
            tree.visit((centre, direction, half), limit, select, |at| {
                let (Stay { ghost, pose: from, since }, to) = &moves[at as usize];
                if *since <= time && limit >= 0.0 {
                    let pose = Isometry::from_parts(
                        from.translation.lerp(to.translation, share),
                        from.rotation.lerp(to.rotation, share),
                    );
                    let Collider { shape, local, .. } = &ghost.collider;
                    limit = visit(ghost, &Solid::new(&shape.geometry, &(pose * local)));
                }
                limit
            });
        }
        let start = limit;
        let visit = |place: u32| {
            if let Some((Stay { ghost, since, .. }, end)) = &rests[place as usize]
                && (*since..*end).contains(&time)
                && limit >= 0.0
            {
                limit = visit(ghost, &index.solid(place));
            }
            limit
        };
        match direction {
            Some(way) => index.visit_line((centre, way, half), start, select, visit),
            None => index.visit_near((centre, half), start, select, visit),
        }
    }
}
