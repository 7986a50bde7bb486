//! Which bodies overlap, and the events when that changes.
//!
//! The solver knows nothing of overlaps. They are found in the query index, after each step for the
//! bodies that it moved and after each call for those that it changed.

mod pair;
mod rules;
mod search;
mod swept_move;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use self::pair::Pair;
pub use self::rules::{Bar, bar};
use self::search::{Path, Touch};
use crate::error::{Error, Result};
use crate::events::Events;
use crate::id::BodyKey;
use crate::math::Vector;
use crate::query::Found;
use crate::scene::{Placement, Scene, flags};
use crate::spatial::Select;
use crate::types::*;

/// The pairs of bodies that have had a begin and no end yet.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Overlaps {
    /// The lower key first.
    pairs: BTreeMap<[BodyKey; 2], Pair>,
    /// The same pairs with the higher key first, to find them by that body.
    reversed: BTreeSet<[BodyKey; 2]>,
    /// The world's option when the pairs were found.
    mutual: bool,
}

fn could_overlap(scene: &Scene) -> bool {
    scene.index.holds(Select::Flags(flags::OVERLAPS))
}

/// What a body overlaps now, whether or not either asks for events: one collider of each other body.
pub fn current(scene: &Scene, body: BodyKey, mutual: bool) -> Vec<Found> {
    let mut touches = Vec::new();
    search::touches(scene, body, Path::Still, mutual, |_| Some(false), &mut touches);
    search::one_for_each_pair(&mut touches);
    touches.iter().map(|touch| touch.seen_from(body, scene)).collect()
}

impl Overlaps {
    /// Runs at the end of every call that writes. In a step, `stepped` is true.
    pub fn update(&mut self, scene: &Scene, events: &mut Events, stepped: bool) {
        if stepped && could_overlap(scene) {
            self.review(scene, events, &scene.stepped, Path::LastStep);
        }
        let option_changed = std::mem::replace(&mut self.mutual, events.mutual) != events.mutual;
        if self.pairs.is_empty() && !could_overlap(scene) {
            return;
        }
        let mut bodies = if option_changed { scene.bodies.keys() } else { Vec::new() };
        for &(key, _) in &scene.changes {
            bodies.push(key);
            bodies.extend(scene.bodies.get(key).iter().flat_map(|body| &body.welded));
        }
        bodies.sort_unstable();
        bodies.dedup();
        self.review(scene, events, &bodies, Path::Still);
    }

    /// Moves a body in a straight line until something blocks it, and returns what did.
    pub fn move_body(
        &mut self,
        scene: &mut Scene,
        events: &mut Events,
        body: BodyKey,
        target: Placement,
    ) -> Result<Option<Found>> {
        if scene.bodies[body].weld.is_some() {
            return Err(Error::invalid("a welded body follows its root"));
        }
        let start = scene.bodies[body].pose.translation;
        let (end, blocker) = swept_move::plan(scene, body, target);
        scene.teleport(body, end)?;
        self.follow_move(scene, events, body, end.pose.translation - start);
        Ok(blocker)
    }

    /// Raises the overlaps on the way of a root that a call has just moved `by`.
    pub fn follow_move(
        &mut self,
        scene: &mut Scene,
        events: &mut Events,
        root: BodyKey,
        by: Vector,
    ) {
        scene.index.maintain();
        if could_overlap(scene) {
            let members: Vec<_> = scene.bodies.members(root).collect();
            self.review(scene, events, &members, Path::Moved(root, by));
        }
    }

    /// Handles are not saved, since a restored scene may have new ones.
    pub fn find_handles(&mut self, scene: &Scene) {
        self.pairs.values_mut().for_each(|pair| pair.refresh(scene));
    }

    /// Goes to a restored state. It ends the overlaps that that lacks, and begins those that have
    /// ended since, so that each begin still has one end. Another world's began in that world.
    pub fn restore(&mut self, restored: Self, is_own: bool, scene: &Scene, events: &mut Events) {
        let old = std::mem::replace(self, restored);
        let changes = [
            (&old, &*self, EVENT_OVERLAP_END, END_REASON_RESTORED),
            (&*self, &old, EVENT_OVERLAP_BEGIN, END_REASON_NONE),
        ];
        for (own, other, kind, reason) in changes.into_iter().take(if is_own { 2 } else { 1 }) {
            for (key, pair) in &own.pairs {
                if other.pairs.get(key).is_none_or(|other| !other.is_same(pair)) {
                    events.raise(pair.event(scene, kind, reason));
                }
            }
        }
    }

    pub fn hash_into(&self, hasher: &mut Xxh3) {
        self.pairs().flatten().for_each(|body| hasher.update(&body.stable_id().to_le_bytes()));
    }

    /// The pairs that have begun and not ended.
    pub fn pairs(&self) -> impl Iterator<Item = [BodyKey; 2]> {
        self.pairs.keys().copied()
    }

    fn pairs_of(&self, body: BodyKey) -> impl Iterator<Item = [BodyKey; 2]> {
        let first = [body, BodyKey::from_stable_id(0)];
        let own = move |pair: &&[BodyKey; 2]| pair[0] == body;
        let lower = self.pairs.range(first..).map(|(pair, _)| pair).take_while(own).copied();
        lower.chain(self.reversed.range(first..).take_while(own).map(|&[high, low]| [low, high]))
    }

    /// Ends and begins the overlaps of some bodies.
    fn review(&mut self, scene: &Scene, events: &mut Events, bodies: &[BodyKey], path: Path) {
        let (mut touches, mut known) = (Vec::new(), Vec::new());
        // Only a new pair needs its path searched: an old one either still overlaps or has ended.
        let wanted = |pair: [BodyKey; 2]| {
            let asked = pair.iter().any(|&key| scene.bodies[key].spec.asks_for_overlaps());
            asked.then(|| !self.pairs.contains_key(&pair))
        };
        for &body in bodies {
            known.extend(self.pairs_of(body));
            search::touches(scene, body, path, events.mutual, wanted, &mut touches);
        }
        search::one_for_each_pair(&mut touches);
        known.sort_unstable();
        known.dedup();
        for key in known {
            let Some(pair) = self.pairs.get_mut(&key) else { continue };
            if matches!(path, Path::Still) {
                pair.refresh(scene);
            }
            match touches.binary_search_by_key(&key, |touch| touch.bodies) {
                Ok(at) => pair.latest = touches[at].colliders,
                Err(_) => {
                    let reason = pair.end_reason(scene, events.mutual);
                    events.raise(pair.event(scene, EVENT_OVERLAP_END, reason));
                    self.pairs.remove(&key);
                    self.reversed.remove(&[key[1], key[0]]);
                }
            }
        }
        touches.retain(|touch| !self.pairs.contains_key(&touch.bodies));
        touches.sort_by(|a, b| a.time.total_cmp(&b.time));
        touches.iter().for_each(|touch| self.begin(scene, events, touch));
    }

    fn begin(&mut self, scene: &Scene, events: &mut Events, touch: &Touch) {
        let pair = Pair::new(scene, touch);
        events.raise(pair.event(scene, EVENT_OVERLAP_BEGIN, END_REASON_NONE));
        if touch.lasts {
            self.pairs.insert(touch.bodies, pair);
            self.reversed.insert([touch.bodies[1], touch.bodies[0]]);
        } else {
            events.raise(pair.event(scene, EVENT_OVERLAP_END, END_REASON_SEPARATED));
        }
    }
}
