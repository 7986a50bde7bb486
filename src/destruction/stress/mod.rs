//! Solving the stress of pieces in turn, within each destructible's budget.
//!
//! A load case is held until it is solved, and only a solved one breaks bonds. A piece whose loads
//! have not changed leaves the queue, and costs nothing until something puts it back.

mod case;
mod ground;
mod loads;
mod sharing;
mod sleepers;
mod turn;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::case::Case;
use self::loads::{Push, Weight, total};
use self::turn::Work;
use super::breaker::Backlog;
use super::{Instances, PieceKey};
use crate::fracture::statics::{Bearing, Statics};
use crate::id::{BodyKey, DestructibleKey, Handle};
use crate::math::{Isometry, Vector};
use crate::scene::{Change, Scene};
use crate::types::GravityDef;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Stress {
    /// How many pieces have a `Loading`.
    pieces: usize,
    weights: BTreeMap<(PieceKey, BodyKey), Weight>,
    /// The keys of `weights`, the other way round.
    bearers: BTreeSet<(BodyKey, PieceKey)>,
    /// Static bodies, and the pieces that have been found lying on them.
    grounds: BTreeSet<(BodyKey, PieceKey)>,
    /// Sleepers with no contacts, and the others that they pass their weight to.
    stacked: BTreeSet<(BodyKey, BodyKey)>,
    /// Bodies that may be such sleepers, and pieces that they may be on, for the next step to weigh.
    unweighed: Vec<BodyKey>,
    /// The pieces that something awake pressed on in the last step.
    pressed: Vec<PieceKey>,
    last_step: f32,
    /// The destructibles that have unsolved pieces.
    busy: BTreeSet<DestructibleKey>,
    /// As last seen, to notice a change.
    gravity: (Vector, Vec<(GravityDef, Isometry)>),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Loading {
    /// The last that was solved.
    pub statics: Option<Arc<Statics>>,
    work: Option<Work>,
    /// What the solver has solved, or is solving.
    case: Option<Case>,
    /// Whether the latest survey has the piece's present chunks, bonds and settings.
    is_current: bool,
    /// Whether it has their present health.
    is_checked: bool,
    /// Sorted by chunk.
    bearings: Vec<Bearing>,
    knows_ground: bool,
    /// How many surveys in a row have lifted or settled bearings.
    reseatings: u32,
    is_queued: bool,
    /// Whether its loads have stopped changing since the last case began.
    is_still: bool,
    /// The hits and host loads of this step, and the strongest step's since the last case began.
    passing: Vec<Push>,
    waiting: Vec<Push>,
}

impl Loading {
    fn offer(&mut self, pushes: Vec<Push>) {
        if total(&pushes) >= 0.99 * total(&self.waiting) {
            self.waiting = pushes;
        }
    }

    pub fn is_settled(&self) -> bool {
        self.is_current && self.is_checked && self.knows_ground && self.work.is_none()
    }
}

impl Instances {
    /// Of a piece that may be gone.
    fn loading_mut(&mut self, key: PieceKey) -> Option<&mut Loading> {
        let piece = self.get_mut(key.instance)?.bodies.get_mut(key.number as usize)?;
        piece.as_mut()?.loading.as_deref_mut()
    }

    fn loaded_and_anchored(&self, body: BodyKey) -> Option<PieceKey> {
        self.piece_of(body).filter(|&key| {
            self.piece(key).loading.is_some()
                && self[key.instance].structure.piece(key.number).is_anchored()
        })
    }
}

impl Stress {
    /// Keeps up with what calls have done to bodies.
    pub fn notice(&mut self, instances: &mut Instances, scene: &mut Scene) {
        if self.pieces == 0 || scene.changes.is_empty() {
            return;
        }
        scene.settle();
        let mut changes = scene.changes.clone();
        changes.sort_by_key(|&(key, _)| key);
        for run in changes.chunk_by(|a, b| a.0 == b.0) {
            let (key, has) = (run[0].0, |change: Change| run.iter().any(|it| it.1 == change));
            let body = scene.bodies.get(key);
            let is_moved = has(Change::Created) || has(Change::Teleported);
            match body {
                None => self.lift_weights_of(instances, key),
                Some(_) if !scene.bodies.is_enabled(key) => {
                    scene.bodies.members(key).for_each(|it| self.lift_weights_of(instances, it))
                }
                Some(_) if has(Change::Teleported) && scene.bodies.is_asleep(key) => {
                    self.lift_weights_of(instances, key)
                }
                Some(_) => {}
            }
            if body.is_some_and(|it| it.is_dynamic() && it.piece_of.is_null()) {
                self.unweighed.push(key);
            }
            let piece = instances.piece_of(key);
            self.notice_ground(instances, scene, key, is_moved || piece.is_none());
            // A joint may have come or gone.
            piece.into_iter().for_each(|piece| self.review(instances, piece));
        }
        if self.unweighed.len() > 2 * scene.bodies.len() {
            self.unweighed.sort_unstable();
            self.unweighed.dedup();
            self.unweighed.retain(|&key| scene.bodies.contains(key));
        }
    }

    /// After a piece's settings have changed, or it has been repaired: no verdict on it holds.
    pub(super) fn restart(
        &mut self,
        instances: &mut Instances,
        scene: &Scene,
        key: PieceKey,
        now: f64,
    ) {
        instances.loading_mut(key).into_iter().for_each(Loading::abandon);
        self.rebuild(instances, key);
        self.weigh_sleepers(instances, scene, key, now);
    }

    /// After a piece has lost chunks, or its bonds have opened.
    pub(super) fn rebuild(&mut self, instances: &mut Instances, key: PieceKey) {
        let instance = &instances[key.instance];
        let piece = instance.structure.piece(key.number);
        if instance.settings.stress.enabled == 0
            || instance.is_client()
            || (piece.chunks.len() == 1 && !piece.is_anchored())
        {
            return self.forget(instances, key);
        }
        self.pieces += usize::from(instances.piece(key).loading.is_none());
        instances.piece_mut(key).loading.get_or_insert_default().is_current = false;
        self.review(instances, key);
    }

    /// After its bonds have lost health.
    pub(super) fn recheck(&mut self, instances: &mut Instances, key: PieceKey) {
        if let Some(loading) = &mut instances.piece_mut(key).loading {
            loading.is_checked = false;
            self.review(instances, key);
        }
    }

    /// After its loads have stopped changing.
    fn sharpen(&mut self, instances: &mut Instances, key: PieceKey) {
        if let Some(loading) = &mut instances.piece_mut(key).loading {
            loading.is_still = true;
            self.review(instances, key);
        }
    }

    /// After its loads may have changed.
    pub(super) fn review(&mut self, instances: &mut Instances, key: PieceKey) {
        let instance = &mut instances[key.instance];
        if let Some(loading) = &mut instance.piece_mut(key.number).loading
            && !std::mem::replace(&mut loading.is_queued, true)
        {
            instance.unsolved.push_back(key.number);
            self.busy.insert(key.instance);
        }
    }

    fn add_passing_loads(&mut self, instances: &mut Instances, key: PieceKey, pushes: Vec<Push>) {
        if let Some(loading) = &mut instances.piece_mut(key).loading {
            loading.passing.extend(pushes);
            self.review(instances, key);
        }
    }

    pub(super) fn forget(&mut self, instances: &mut Instances, key: PieceKey) {
        let Some(loading) = instances.piece_mut(key).loading.take() else { return };
        self.pieces -= 1;
        self.pressed.retain(|&other| other != key);
        if loading.is_queued {
            instances[key.instance].unsolved.retain(|&number| number != key.number);
        }
        let bodies: Vec<BodyKey> = self.weights_on(key).map(|(body, _)| body).collect();
        for body in bodies {
            self.weights.remove(&(key, body));
            self.bearers.remove(&(body, key));
        }
    }

    pub(super) fn solve(
        &mut self,
        instances: &mut Instances,
        backlog: &mut Backlog,
        scene: &mut Scene,
        now: f64,
    ) {
        if !self.is_idle() {
            scene.settle();
        }
        self.weigh_contactless(instances, scene, now);
        if self.pieces > 0 && self.notices_gravity(scene) {
            let pieces: Vec<PieceKey> =
                instances.homes.iter().flatten().map(|&(_, piece)| piece).collect();
            pieces.into_iter().for_each(|piece| self.review(instances, piece));
        }
        for key in std::mem::take(&mut self.busy) {
            let Some(instance) = instances.get_mut(key) else { continue };
            for at in 0..instance.unsolved.len() {
                let loading = instance.piece_mut(instance.unsolved[at]).loading.as_mut();
                let loading = loading.expect("only loaded pieces are queued");
                let passing = std::mem::take(&mut loading.passing);
                loading.offer(passing);
            }
            let mut budget = instance.stress_budget();
            for _ in 0..instance.unsolved.len() {
                let piece = PieceKey { instance: key, number: instances[key].unsolved[0] };
                if budget == 0
                    || !self.take_turn(instances, backlog, scene, piece, &mut budget, now)
                {
                    break;
                }
            }
            if !instances[key].unsolved.is_empty() {
                self.busy.insert(key);
            }
        }
    }

    pub fn is_idle(&self) -> bool {
        self.busy.is_empty() && self.unweighed.is_empty()
    }

    fn set_weight(&mut self, key: PieceKey, body: BodyKey, weight: Weight) {
        self.weights.insert((key, body), weight);
        self.bearers.insert((body, key));
    }

    fn weights_on(&self, key: PieceKey) -> impl Iterator<Item = (BodyKey, &Weight)> {
        let from = self.weights.range((key, BodyKey::from_stable_id(0))..);
        from.take_while(move |((piece, _), _)| *piece == key)
            .map(|(&(_, body), weight)| (body, weight))
    }

    fn notices_gravity(&mut self, scene: &Scene) -> bool {
        let live =
            || scene.gravity.fields.iter().map(|(_, field)| field).filter(|field| !field.orphaned);
        let fields = || {
            live().map(|field| {
                (GravityDef { source: Default::default(), ..field.def }, field.announced)
            })
        };
        let is_same =
            self.gravity.0 == scene.gravity.default && fields().eq(self.gravity.1.iter().copied());
        if !is_same {
            self.gravity = (scene.gravity.default, fields().collect());
        }
        !is_same
    }
}

/// Takes out of a set all that is paired with one body. `least` sorts before them all.
fn take_paired<T: Ord + Copy>(set: &mut BTreeSet<(BodyKey, T)>, body: BodyKey, least: T) -> Vec<T> {
    let found: Vec<T> =
        set.range((body, least)..).take_while(|it| it.0 == body).map(|it| it.1).collect();
    found.iter().for_each(|&other| _ = set.remove(&(body, other)));
    found
}

fn first_piece() -> PieceKey {
    PieceKey { instance: DestructibleKey::from_stable_id(0), number: 0 }
}
