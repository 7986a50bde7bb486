//! The client: it checks a delta's place in the stream, and brings its bodies into line.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::changes::{Arrival, Known};
use super::chronicle::{Links, lead};
use super::envelope::{DELTA, checksum_of};
use super::format::{Changes, Content, DEBRIS, Delta, EMERGING, LOOSE, Link, Motion, Recipe};
use super::motion::reach;
use crate::destruction::bodies::{Heritage, Launch};
use crate::destruction::lifecycle::check_room;
use crate::destruction::{Destruction, Instance, PieceKey};
use crate::error::{Error, Result, STATUS_GAP};
use crate::events::Events;
use crate::fracture::{Asset, Role, Structure};
use crate::id::{BodyKey, DestructibleKey, Shared};
use crate::math::{Isometry, Vector};
use crate::scene::{Rest, Scene};
use crate::types::destruction::REPLICATION_CLIENT;
use crate::types::{EVENT_BREAK, EVENT_CRUMBLE, EVENT_DUST, EVENT_REMOVAL, NO_INDEX};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Client {
    /// None while it has damage that came from no server.
    pub link: Option<Link>,
    /// The sequence at which each piece was last placed. A correction from before is out of date.
    placed: BTreeMap<u32, u32>,
    /// The pieces that the server has at rest.
    pub rest_poses: BTreeMap<u32, Motion>,
    /// The serial of the last correction.
    pub corrected: Option<u32>,
    applied: Links,
    /// Whether a stream feeds it, rather than the host.
    pub is_streamed: bool,
}

impl Client {
    pub fn at(link: Option<Link>) -> Self {
        let mut client = Self::default();
        client.start_at(link);
        client
    }

    /// After a full state.
    pub fn start_at(&mut self, link: Option<Link>) {
        let mut applied = std::mem::take(&mut self.applied);
        if applied.last().zip(link).is_none_or(|(last, new)| lead(new.sequence, last.sequence) <= 0)
        {
            applied = Links::default();
        }
        link.into_iter().for_each(|link| applied.push(link));
        *self = Self { link, applied, ..Self::default() };
    }

    pub fn remember(&mut self, arrival: &Arrival) {
        self.placed.insert(arrival.number, self.link.unwrap_or_default().sequence);
        match arrival.goal.rest {
            Rest::Awake => self.rest_poses.remove(&arrival.number),
            _ => self.rest_poses.insert(arrival.number, arrival.motion),
        };
    }

    pub fn placed_at(&self, number: u32) -> u32 {
        self.placed.get(&number).copied().unwrap_or_default()
    }
}

/// What a delta makes of a client, once checked.
pub struct Outcome {
    pub asset: Shared<Asset>,
    pub structure: Structure,
    pub arrivals: Vec<Arrival>,
    /// Sorted.
    dust: Vec<u32>,
    /// By piece number: the groups that it has gained or lost chunks of.
    groups: BTreeMap<u32, Vec<u32>>,
}

impl Instance {
    /// With no arrivals.
    pub(super) fn foresee(
        &self,
        recipes: &[Recipe],
        mut dust: Vec<u32>,
        changes: &Changes,
        implies_breaks: bool,
    ) -> Result<Outcome> {
        let mut asset = self.asset.clone();
        for recipe in recipes {
            asset = Shared::new(recipe.follow(&asset)?);
        }
        let structure =
            changes.structure(Some(&self.structure), &asset, &self.settings, implies_breaks)?;
        let mut groups: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        for (chunk, old) in Known::of(&self.structure).moves(&structure) {
            // A chunk that has been cut is still in the colliders that were made before.
            let group = self.asset.chunks.get(chunk as usize).unwrap_or(asset.chunk(chunk)).group;
            for number in [old, structure.piece_of(chunk)].into_iter().filter(|&at| at != NO_INDEX)
            {
                groups.entry(number).or_default().push(group);
            }
        }
        if dust.iter().any(|&chunk| chunk as usize >= asset.chunks.len()) {
            return Err(Error::bad_data("it crushes a chunk that the asset lacks"));
        }
        dust.sort_unstable();
        Ok(Outcome { asset, structure, arrivals: Vec::new(), dust, groups })
    }

    pub(super) fn is_changed_by(&self, outcome: &Outcome, number: u32) -> bool {
        let (old, new) =
            (self.structure.pieces.get(number as usize), outcome.structure.piece(number));
        outcome.groups.contains_key(&number)
            || old.is_none_or(|old| old.is_anchored() != new.is_anchored())
    }

    fn foresee_delta(
        &self,
        scene: &Scene,
        (recipes, dust): (&[Recipe], Vec<u32>),
        changes: &Changes,
    ) -> Result<Outcome> {
        let outcome = self.foresee(recipes, dust, changes, false)?;
        let arrivals = changes.arrivals(scene, self.site(), &outcome.asset, &outcome.structure)?;
        for (piece, number) in outcome.structure.pieces.iter().zip(0..) {
            let is_placed = || arrivals.binary_search_by_key(&number, |own| own.number).is_ok();
            if !piece.chunks.is_empty() && self.is_changed_by(&outcome, number) && !is_placed() {
                return Err(Error::bad_data(format!("piece {number} changes, but has no pose")));
            }
        }
        Ok(Outcome { arrivals, ..outcome })
    }

    /// The piece that holds all of a chunk of a grown copy of the asset.
    pub(super) fn holder(&self, grown: &Asset, chunk: u32) -> Option<u32> {
        let mut line = [chunk].into_iter().chain(grown.ancestors(chunk));
        let known = line.find(|&at| (at as usize) < self.asset.chunks.len())?;
        self.structure.owner(&self.asset, known)
    }

    /// Whether a piece needs only new colliders, rather than a new body.
    fn keeps_body(&self, scene: &Scene, outcome: &Outcome, arrival: &Arrival) -> bool {
        let Some(Some(own)) = self.bodies.get(arrival.number as usize) else { return false };
        let [old, new] = [&self.structure, &outcome.structure].map(|own| own.piece(arrival.number));
        let is_below = |chunk: &u32| outcome.asset.chunk(*chunk).role == Role::Below;
        own.origin == arrival.origin
            && scene.bodies[own.body].is_static() == new.is_anchored()
            && (old.chunks == new.chunks || ![old.chunks[0], new.chunks[0]].iter().any(is_below))
    }

    /// The body that each chunk is drawn on.
    fn drawn(&self) -> Vec<Option<BodyKey>> {
        let chunks = 0..self.asset.chunks.len() as u32;
        chunks.map(|chunk| self.shown_on(chunk).map(|piece| piece.body)).collect()
    }
}

impl Destruction {
    pub fn apply_delta(
        &mut self,
        scene: &mut Scene,
        events: &mut Events,
        key: DestructibleKey,
        bytes: &[u8],
    ) -> Result {
        let instance = &self.instances[key];
        let replica = instance.replica_as(REPLICATION_CLIENT)?;
        let Delta { sequence, content } = replica.read(DELTA, bytes)?;
        let (last, link) = (instance.link(), Link { sequence, checksum: checksum_of(bytes) });
        let parted = || {
            let cause = "is from another history than this client's, which needs a full state";
            Err(Error::bad_data(format!("delta {sequence} {cause}")))
        };
        match (last.map(|last| lead(sequence, last.sequence)), content) {
            (Some(..=0), content) => {
                // One from before its full state cannot be checked, but only a new host's can differ.
                let is_takeover = matches!(content, Content::Restart { is_takeover: true, .. });
                let applied = instance.client().and_then(|client| client.applied.get(sequence));
                if applied.map_or(is_takeover, |applied| applied != link) {
                    parted()
                } else {
                    Ok(())
                }
            }
            (_, Content::Restart { mut state, .. }) => {
                state.link = Some(link);
                self.adopt(scene, key, state, replica.handedness, DELTA)
            }
            (Some(1), Content::Changes { after, recipes, dust, changes }) => {
                if last.map(|last| last.checksum) != Some(after) {
                    return parted();
                }
                let outcome = instance.foresee_delta(scene, (&recipes, dust), &changes);
                let outcome = outcome.map_err(|error| DELTA.blame(error))?;
                check_room(scene, &outcome.asset)?;
                self.follow(scene, events, key, outcome, link);
                Ok(())
            }
            _ => {
                let need = last.map_or("a full state".into(), |last| {
                    format!("delta {}", last.sequence.wrapping_add(1))
                });
                let cause = format!("this is delta {sequence}, but the client first needs {need}");
                Err(Error::new(STATUS_GAP, cause))
            }
        }
    }

    pub(super) fn follow(
        &mut self,
        scene: &mut Scene,
        events: &mut Events,
        key: DestructibleKey,
        outcome: Outcome,
        link: Link,
    ) {
        scene.refresh_masses();
        let (instance, piece) = (&self.instances[key], |number| PieceKey { instance: key, number });
        let Outcome { asset, structure, arrivals, dust, .. } = &outcome;
        let is_reshaped = !outcome.groups.is_empty()
            || arrivals.iter().any(|arrival| !instance.keeps_body(scene, &outcome, arrival));
        let drawn = if is_reshaped { instance.drawn() } else { Vec::new() };
        let launch = |number: u32| Launch::from_piece(scene, instance.piece(number));
        let has_crumbled = |&chunk: &u32| {
            !structure.is_whole(chunk)
                && instance.holder(asset, chunk).is_some()
                && structure.has_crumbled(asset, chunk)
        };
        let crumbles =
            (0..asset.chunks.len() as u32).filter(has_crumbled).map(|it| (EVENT_CRUMBLE, it));
        let reports: Vec<_> = (crumbles.chain(dust.iter().map(|&chunk| (EVENT_DUST, chunk))))
            .filter_map(|report| Some((report, instance.holder(asset, report.1)?)))
            .map(|(report, number)| (report, number, launch(number)))
            .collect();
        // For each that needs a new body: what it inherits, and whether that is a break.
        let births: Vec<_> = (arrivals.iter())
            .map(|arrival| {
                let new = structure.piece(arrival.number);
                let old = instance.structure.pieces.get(arrival.number as usize);
                let is_break = old.is_none_or(|old| old.is_anchored() && !new.is_anchored());
                let heritage = || launch(instance.holder(asset, new.chunks[0])?).parent;
                (!instance.keeps_body(scene, &outcome, arrival)).then(|| (heritage(), is_break))
            })
            .collect();
        let mut gone = self.instances.piece_keys(key);
        gone.retain(|piece| structure.piece(piece.number).chunks.is_empty());
        for &piece in &gone {
            let first = instance.structure.piece(piece.number).chunks[0];
            if structure.is_whole(first) && dust.binary_search(&first).is_err() {
                self.instances.report_piece(scene, events, piece, EVENT_REMOVAL);
            }
        }

        let Outcome { asset, structure, arrivals, mut groups, .. } = outcome;
        let instance = &mut self.instances[key];
        instance.bodies.resize_with(structure.pieces.len(), || None);
        // A server that passes this on has no recipes for what was cut.
        match asset.same(&instance.asset) {
            true => instance.chronicle.revise(),
            false => instance.chronicle.begin_again(),
        }
        (instance.asset, instance.structure) = (asset, structure);
        let client = instance.client_mut().expect("its role was checked");
        client.link = Some(link);
        if !client.is_streamed {
            client.applied.push(link);
        }
        for PieceKey { number, .. } in &gone {
            client.placed.remove(number);
            client.rest_poses.remove(number);
        }
        arrivals.iter().for_each(|arrival| client.remember(arrival));
        for (report, number, launch) in reports {
            self.instances.report_chunk(scene, events, piece(number), report, &launch);
        }
        gone.into_iter().for_each(|piece| scene.destroy_body(self.release(piece).body));
        let (mut goals, mut broken) = (Vec::new(), Vec::new());
        for (arrival, birth) in arrivals.iter().zip(births) {
            let key = piece(arrival.number);
            if let Some((heritage, is_break)) = birth {
                if self.instances[key.instance].bodies[key.number as usize].is_some() {
                    scene.destroy_body(self.release(key).body);
                }
                self.embody_arrival(scene, key, arrival, heritage);
                broken.extend(is_break.then_some(key));
            } else if let Some(groups) = groups.remove(&key.number) {
                self.instances.piece_mut(key).is_loose = arrival.flags & LOOSE != 0;
                self.regroup(scene, key, groups);
                self.configure(scene, key);
            }
            self.instances.piece_mut(key).label_debris(arrival.flags & DEBRIS != 0, self.time);
            goals.push((self.instances.piece(key).body, arrival.goal));
        }
        reach(scene, &goals);
        for key in broken {
            self.instances.report_piece(scene, events, key, EVENT_BREAK);
        }
        if is_reshaped {
            let now = self.instances[key].drawn().into_iter().zip(0..);
            let has_changed =
                |&(body, at): &(_, u32)| body != *drawn.get(at as usize).unwrap_or(&None);
            self.feed.mark(key, now.filter(has_changed).map(|(_, chunk)| chunk));
        }
    }

    /// Gives a piece a body, awake, at its goal.
    pub(super) fn embody_arrival(
        &mut self,
        scene: &mut Scene,
        key: PieceKey,
        &Arrival { flags, origin, goal, .. }: &Arrival,
        parent: Option<Heritage>,
    ) {
        let frame = goal.pose * Isometry::from_translation(-origin);
        let launch = Launch { frame, centre: Vector::ZERO, velocity: Default::default(), parent };
        self.embody_at(scene, key, &launch, (goal.pose, origin), flags & LOOSE != 0);
        scene.wake(self.instances.piece(key).body);
        if flags & EMERGING != 0 {
            self.emerging.emerge(&self.instances, scene, key, Default::default());
        }
    }
}
