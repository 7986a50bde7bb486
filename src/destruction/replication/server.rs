//! The server: it remembers what it has told its clients, and makes deltas of the rest.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::changes::Known;
use super::chronicle::{Links, lead};
use super::envelope::{DELTA, checksum_of};
use super::format::{Content, Delta, Link};
use super::motion::is_same;
use crate::destruction::{Instance, Instances};
use crate::error::Result;
use crate::id::{BodyKey, DestructibleId, DestructibleKey};
use crate::math::Isometry;
use crate::scene::Scene;
use crate::types::destruction::REPLICATION_SERVER;

/// After a rollback, a server has at most so many steps to make the same deltas again.
const LONGEST_RERUN: u32 = 60;

/// The deltas that clients may have. A rollback leaves this alone, so that no number is ever given
/// to two different deltas.
#[derive(Clone, Default)]
pub struct Issued {
    links: Links,
    /// The step by which they had all been made.
    tick: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Server {
    pub link: Link,
    /// The deltas that the host has yet to drain.
    outbox: VecDeque<(Link, Vec<u8>)>,
    #[serde(skip)]
    issued: Issued,
    known: Known,
    /// By piece number.
    told: Vec<Option<Told>>,
    /// How many of the chronicle's have been told.
    recipes: usize,
    dust: usize,
    pub has_new_health: bool,
    /// How many corrections it has made, and the piece that the next one starts from.
    pub corrections: u32,
    pub turn: u32,
}

/// What clients have been told of a piece.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Told {
    body: BodyKey,
    chunks: u32,
    is_anchored: bool,
    is_debris: bool,
    /// Where it sleeps, from the home's position, so that recentring is no news.
    rest_pose: Option<Isometry>,
}

impl Told {
    fn of(scene: &Scene, instance: &Instance, number: u32) -> Option<Self> {
        let own = instance.bodies.get(number as usize)?.as_ref()?;
        let (piece, pose) = (instance.structure.piece(number), scene.bodies[own.body].pose);
        let offset = (pose.translation.as_dvec3() - instance.home).as_vec3();
        Some(Self {
            body: own.body,
            chunks: piece.chunks.len() as u32,
            is_anchored: piece.is_anchored(),
            is_debris: own.is_debris(),
            rest_pose: (scene.bodies.is_asleep(own.body) || scene.bodies[own.body].is_frozen)
                .then(|| Isometry::from_parts(offset, pose.rotation)),
        })
    }

    fn all(scene: &Scene, instance: &Instance) -> Vec<Option<Self>> {
        (0..instance.bodies.len() as u32).map(|number| Self::of(scene, instance, number)).collect()
    }

    /// Half a millimetre is no reason for a delta.
    fn is_like(&self, other: &Self) -> bool {
        let facts = |told: &Self| (told.body, told.chunks, told.is_anchored, told.is_debris);
        facts(self) == facts(other)
            && match (&self.rest_pose, &other.rest_pose) {
                (Some(own), Some(other)) => is_same(own, other, 1e3),
                (own, other) => own.is_none() && other.is_none(),
            }
    }
}

impl Server {
    /// Whose clients have its structure as it is, but know nothing of sleep and debris.
    pub fn new(scene: &Scene, instance: &Instance, link: Link) -> Self {
        let mut told = Told::all(scene, instance);
        told.iter_mut().flatten().for_each(|told| (told.rest_pose, told.is_debris) = (None, false));
        Self {
            link,
            outbox: VecDeque::new(),
            known: Known::of(&instance.structure),
            told,
            issued: Issued::default(),
            recipes: instance.chronicle.recipes.len(),
            dust: instance.chronicle.dust.len(),
            has_new_health: false,
            corrections: 0,
            turn: 0,
        }
    }

    /// The pieces that are not as clients have been told, including those that are gone.
    fn news(&self, scene: &Scene, instance: &Instance) -> impl Iterator<Item = u32> {
        (0..instance.bodies.len() as u32).filter(move |&number| {
            let told = self.told.get(number as usize).and_then(Option::as_ref);
            match (told, Told::of(scene, instance, number)) {
                (Some(told), Some(now)) => !told.is_like(&now),
                (told, now) => told.is_some() || now.is_some(),
            }
        })
    }

    fn has_news(&self, scene: &Scene, instance: &Instance) -> bool {
        self.has_new_health || self.is_overdue(scene) || self.news(scene, instance).next().is_some()
    }

    /// The last delta that clients may have, if a rollback has undone it.
    fn undone(&self) -> Option<Link> {
        self.issued.links.last().filter(|last| lead(last.sequence, self.link.sequence) > 0)
    }

    /// Whether the time has passed in which the undone deltas would have been made again.
    fn is_overdue(&self, scene: &Scene) -> bool {
        self.undone().is_some() && lead(scene.tick, self.issued.tick) >= 0
    }

    fn issue(&mut self, scene: &Scene, link: Link) {
        self.issued.links.push(link);
        if self.issued.links.last() == Some(link) {
            self.issued.tick = scene.tick;
        }
    }

    /// When a full state has included all its deltas.
    pub fn issue_all(&mut self, scene: &Scene) {
        let waiting: Vec<Link> = self.outbox.iter().map(|&(link, _)| link).collect();
        waiting.into_iter().for_each(|link| self.issue(scene, link));
    }
}

impl Instance {
    pub(in crate::destruction) fn issued(&self) -> Option<Issued> {
        self.server().map(|server| server.issued.clone())
    }

    /// Makes a delta of all that has changed, if this is a server and anything has.
    pub(super) fn seal(&mut self, scene: &Scene) {
        let Some(server) = self.server().filter(|own| own.has_news(scene, self)) else { return };
        let moves = server.known.moves(&self.structure);
        let ends = moves.flat_map(|(chunk, old)| [old, self.structure.piece_of(chunk)]);
        let mut numbers: BTreeSet<u32> = server.news(scene, self).chain(ends).collect();
        numbers.retain(|&number| self.bodies.get(number as usize).is_some_and(Option::is_some));
        let pieces = numbers.iter().map(|&number| self.write_piece(scene, number, false)).collect();
        let changes = server.known.changes(&self.structure, pieces, false);
        let after = server.link.checksum;
        let recipes = self.chronicle.recipes.get(server.recipes..).unwrap_or_default().to_vec();
        let dust = self.chronicle.dust.get(server.dust..).unwrap_or_default().to_vec();
        let is_news = !(changes.is_empty() && recipes.is_empty());
        self.post(scene, is_news.then_some(Content::Changes { after, recipes, dust, changes }));
    }

    /// After a server has been made anew, by a reset or a full state or out of a client.
    pub(in crate::destruction) fn restart_deltas(&mut self, scene: &Scene, is_takeover: bool) {
        if let Ok(replica) = self.replica_as(REPLICATION_SERVER) {
            let state = self.full_state(scene, replica.handedness, false, None);
            self.post(scene, Some(Content::Restart { state, is_takeover }));
        }
    }

    /// Queues a delta, after which clients know everything. If they may have another in its place,
    /// it queues a full state after all that they may have.
    fn post(&mut self, scene: &Scene, content: Option<Content>) {
        let (Some(replica), Some(server)) = (self.replica.as_deref(), self.server()) else {
            return;
        };
        let write = |after: Link, content: Content| {
            let sequence = after.sequence.wrapping_add(1);
            let bytes = replica.write(DELTA, &Delta { sequence, content });
            (Link { sequence, checksum: checksum_of(&bytes) }, bytes)
        };
        let mut delta = content.map(|content| write(server.link, content));
        let has_parted = match &delta {
            Some((link, _)) => server.issued.links.get(link.sequence) != Some(*link),
            None => server.is_overdue(scene),
        };
        if let Some(undone) = server.undone().filter(|_| has_parted) {
            let state = self.full_state(scene, replica.handedness, false, None);
            delta = Some(write(undone, Content::Restart { state, is_takeover: false }));
        }
        let (known, told) = (Known::of(&self.structure), Told::all(scene, self));
        let (recipes, dust) = (self.chronicle.recipes.len(), self.chronicle.dust.len());
        let server = self.server_mut().expect("only a server posts");
        (server.known, server.told, server.has_new_health) = (known, told, false);
        (server.recipes, server.dust) = (recipes, dust);
        server.link = delta.as_ref().map_or(server.link, |&(link, _)| link);
        server.outbox.extend(delta);
    }

    /// Gives a restored server back what the one that it replaced had handed out.
    pub(in crate::destruction) fn reissue(&mut self, scene: &Scene, mut issued: Issued) {
        let steps = lead(issued.tick, scene.tick).clamp(0, LONGEST_RERUN as i32);
        issued.tick = scene.tick.wrapping_add_signed(steps);
        if let Some(server) = self.server_mut() {
            server.issued = issued;
        }
    }

    /// Before a piece is removed, so that clients raise its break and its removal too.
    pub(in crate::destruction) fn announce(&mut self, scene: &Scene, number: u32) {
        let Some(server) = self.server() else { return };
        let told = server.told.get(number as usize).copied().flatten();
        let (body, piece) = (self.piece(number).body, self.structure.piece(number));
        if told.is_none_or(|told| (told.body, told.chunks as usize) != (body, piece.chunks.len())) {
            self.seal(scene);
        }
    }
}

impl Instances {
    /// The servers that may have a delta.
    pub fn changed(&self, scene: &Scene) -> Vec<DestructibleId> {
        let changed = self.iter().filter(|(_, instance)| {
            let server = instance.server();
            server.is_some_and(|own| !own.outbox.is_empty() || own.has_news(scene, instance))
        });
        changed.map(|(key, _)| self.handle(key)).collect()
    }

    /// Hands over the next delta, or no bytes. It stays if `take` refuses it.
    pub fn drain_delta(
        &mut self,
        scene: &Scene,
        key: DestructibleKey,
        take: impl FnOnce(&[u8]) -> Result,
    ) -> Result {
        self[key].replica_as(REPLICATION_SERVER)?;
        let pop = |instances: &mut Self| {
            let server = instances[key].server_mut().expect("its role was checked");
            take(server.outbox.front().map_or(&[], |(_, bytes)| bytes))?;
            server.outbox.pop_front().inspect(|&(link, _)| server.issue(scene, link));
            Ok(())
        };
        match self[key].server().is_some_and(|server| server.outbox.is_empty()) {
            true => self.with_news_sealed(scene, key, pop),
            false => pop(self),
        }
    }

    /// Makes a delta of a server's news, and takes that back if `next` fails.
    pub(super) fn with_news_sealed(
        &mut self,
        scene: &Scene,
        key: DestructibleKey,
        next: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let instance = &self[key];
        let Some(before) = instance.server().filter(|own| own.has_news(scene, instance)).cloned()
        else {
            return next(self);
        };
        self[key].seal(scene);
        next(self).inspect_err(|_| {
            *self[key].server_mut().expect("it is a server") = before;
        })
    }
}
