//! What hosts post in a world for its rigs: ground reports, publishers and skeletal meshes.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use super::Gatherer;
use crate::error::Result;
use crate::id::{BodyId, BodyKey, GathererId};
use crate::log;
use crate::math::{Vector, WorldVector};
use crate::platform::RwLock;
use crate::scene::Scene;
use crate::types::bones::*;
use crate::types::check;

#[derive(Clone, Copy)]
pub enum Report {
    Unknown,
    NoGround,
    At(WorldVector, Vector),
    /// A point and a normal in the body's frame.
    On(Resident, Vector, Vector),
}

/// A body that may be gone. A key alone could name another after a restore.
#[derive(Clone, Copy)]
pub struct Resident(BodyKey, BodyId);

struct Publisher {
    handle: GathererId,
    gatherer: Weak<RwLock<Gatherer>>,
    owner: Resident,
    /// Its place in the order of publishing.
    age: u64,
}

#[derive(Default)]
struct Posts {
    reports: BTreeMap<BodyId, (Resident, Report)>,
    skeletons: BTreeMap<BodyId, Resident>,
    /// By family and tag, oldest first.
    publishers: BTreeMap<(BodyId, u64), Vec<Publisher>>,
    /// How many posts there may be before the dead ones are cleared.
    room: usize,
}

#[derive(Default)]
pub struct Board(RwLock<Posts>);

impl Resident {
    pub fn new(scene: &Scene, key: BodyKey) -> Self {
        Self(key, scene.bodies.handle(key))
    }

    pub fn key(self, scene: &Scene) -> Option<BodyKey> {
        (scene.bodies.handle(self.0) == self.1).then_some(self.0)
    }
}

impl Report {
    fn checked(scene: &Scene, report: &GroundReport) -> Result<Self> {
        check::range("answer", report.answer, 0, GROUND_ANSWER_NONE)?;
        check::reserved(report.reserved)?;
        match report.answer {
            GROUND_ANSWER_UNKNOWN => return Ok(Self::Unknown),
            GROUND_ANSWER_NONE => return Ok(Self::NoGround),
            _ => {}
        }
        let point = scene.local_point(report.point, "point")?;
        let normal = report.normal.checked_direction("normal")?;
        let Some(floor) = scene.bodies.optional_key(report.body).map_err(|e| e.at("body"))? else {
            return Ok(Self::At(report.point.into(), normal));
        };
        let inward = scene.bodies[floor].pose.inverse();
        Ok(Self::On(Resident::new(scene, floor), inward * point, inward.rotation * normal))
    }
}

impl Publisher {
    fn is_alive(&self, scene: &Scene) -> bool {
        self.gatherer.strong_count() > 0 && self.owner.key(scene).is_some()
    }
}

impl Posts {
    fn len(&self) -> usize {
        self.reports.len() + self.skeletons.len() + self.publishers.len()
    }

    fn tidy(&mut self, scene: &Scene) {
        if self.len() > self.room {
            self.reports.retain(|_, (body, _)| body.key(scene).is_some());
            self.skeletons.retain(|_, body| body.key(scene).is_some());
            self.publishers.retain(|_, list| list.iter().any(|it| it.is_alive(scene)));
            self.room = 2 * self.len() + 16;
        }
    }
}

impl Board {
    /// `None` takes the body's report down.
    pub fn report(&self, scene: &Scene, body: BodyId, report: Option<GroundReport>) -> Result {
        let resident = Resident::new(scene, scene.bodies.key(body)?);
        let report = report.map(|report| Report::checked(scene, &report)).transpose()?;
        let mut posts = self.0.write();
        match report {
            Some(report) => posts.reports.insert(body, (resident, report)),
            None => posts.reports.remove(&body),
        };
        posts.tidy(scene);
        Ok(())
    }

    pub fn mark_skeletal(&self, scene: &Scene, body: BodyId, is_skeletal: bool) -> Result {
        let (resident, mut posts) = (Resident::new(scene, scene.bodies.key(body)?), self.0.write());
        match is_skeletal {
            true => posts.skeletons.insert(body, resident),
            false => posts.skeletons.remove(&body),
        };
        posts.tidy(scene);
        Ok(())
    }

    pub fn is_skeletal(&self, body: BodyId) -> bool {
        self.0.read().skeletons.contains_key(&body)
    }

    pub fn has_ground_reports(&self) -> bool {
        !self.0.read().reports.is_empty()
    }

    pub(super) fn skeleton_of(&self, scene: &Scene, body: BodyKey) -> Option<BodyKey> {
        let posts = self.0.read();
        let mut ancestry = scene.bodies.ancestry(body);
        ancestry.find(|&key| posts.skeletons.contains_key(&scene.bodies.handle(key)))
    }

    /// The report of the first of these bodies that has one.
    pub(super) fn first_report(&self, mut bodies: impl Iterator<Item = BodyId>) -> Option<Report> {
        let posts = self.0.read();
        bodies.find_map(|body| Some(posts.reports.get(&body)?.1))
    }

    pub(super) fn publish(
        &self,
        scene: &Scene,
        place: (BodyId, u64),
        owner: BodyKey,
        (handle, gatherer): (GathererId, &Arc<RwLock<Gatherer>>),
        age: u64,
    ) {
        let mut posts = self.0.write();
        posts.tidy(scene);
        let list = posts.publishers.entry(place).or_default();
        list.retain(|other| other.is_alive(scene));
        if !list.is_empty() {
            let tag = place.1;
            log::warn(format!("two publishers in one family have the tag {tag}: the first wins"));
        }
        let (gatherer, owner) = (Arc::downgrade(gatherer), Resident::new(scene, owner));
        list.push(Publisher { handle, gatherer, owner, age });
        list.sort_by_key(|publisher| publisher.age);
    }

    pub(super) fn withdraw(&self, place: (BodyId, u64), handle: GathererId) {
        if let Some(list) = self.0.write().publishers.get_mut(&place) {
            list.retain(|publisher| publisher.handle != handle);
        }
    }

    pub(super) fn publisher(
        &self,
        scene: &Scene,
        family: BodyKey,
        tag: u64,
    ) -> Option<Arc<RwLock<Gatherer>>> {
        let posts = self.0.read();
        let list = posts.publishers.get(&(scene.bodies.handle(family), tag))?;
        list.iter().filter(|it| it.is_alive(scene)).find_map(|it| it.gatherer.upgrade())
    }
}
