//! Keeps the shapes around one character up to date.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::ground::{self, Stance};
use super::search::{Candidate, Found, Origin, WorldPose, search};
use super::view::{Onlooker, View};
use super::{GATHERERS, forms};
use crate::bones::{self, Obstacle};
use crate::error::{Error, Result};
use crate::id::{BodyId, GathererId, Handle};
use crate::math::{Isometry, Rotation, Vector, WorldVector};
use crate::platform::RwLock;
use crate::types::bones::*;
use crate::types::{Pose, check};

/// m/s. A gatherer that stands alone takes faster travel for a teleport.
const TELEPORT_SPEED: f32 = 50.0;

static PUBLICATIONS: AtomicU64 = AtomicU64::new(0);

/// Where a character is in one frame.
#[derive(Clone, Copy)]
pub struct Focus {
    pub origin: WorldVector,
    /// Of a ball around all that its bones can reach.
    pub centre: WorldVector,
    pub radius: f32,
    pub teleported: bool,
}

#[derive(Clone, Copy)]
struct Publication {
    tag: u64,
    age: u64,
    /// The family that it is posted under.
    family: BodyId,
}

#[derive(Clone, Default)]
pub struct Gatherer {
    def: GatherDef,
    /// Only for one that stands alone.
    owner: BodyId,
    publication: Option<Publication>,
    pub stats: GatherStats,
    /// The ground is last.
    found: Vec<Found>,
    pub planes: Vec<HullPlane>,
    /// `None` before the first update.
    centre: Option<WorldVector>,
    /// Seconds until the next search.
    wait: f32,
    candidates: Vec<Candidate>,
    known: Vec<Found>,
}

impl Gatherer {
    pub fn new(def: GatherDef, owner: BodyId) -> Result<Self> {
        def.validate()?;
        Ok(Self { def, owner, ..Self::default() })
    }

    pub fn def(&self) -> &GatherDef {
        &self.def
    }

    pub fn set_def(&mut self, def: GatherDef) -> Result {
        def.validate()?;
        if def != self.def {
            (self.def, self.wait) = (def, 0.0);
        }
        Ok(())
    }

    /// Drops all that it has found. What it finds next fades in.
    pub(super) fn forget(&mut self) {
        self.found.clear();
        (self.centre, self.stats.shapes, self.stats.ground) = (None, 0, GROUND_SOURCE_NONE);
    }

    pub(super) fn is_due(&self, dt: f32) -> bool {
        self.wait <= dt * 1.001 || self.centre.is_none()
    }

    pub(super) fn update(&mut self, onlooker: &Onlooker, focus: Focus, dt: f32) {
        let (def, is_due) = (self.def, self.is_due(dt) || focus.teleported);
        let travel = self.centre.replace(focus.centre).map(|last| last.distance(focus.centre));
        let faded = if def.fade_time > 0.0 { dt / def.fade_time } else { 1.0 };
        self.found.pop_if(|found| matches!(found.origin, Origin::Ground));
        let count = self.found.len();
        // What takes the place of a lost shape, such as the rest of a wall, is needed at once.
        self.known.clear();
        self.known.extend(self.found.extract_if(.., |found| !found.follow(onlooker, &def)));
        let centre = onlooker.local(focus.centre);
        let reach = if def.override_radius == 1 { def.radius } else { focus.radius };
        self.wait -= dt;
        if is_due || self.found.len() < count {
            let is_moving = dt > 0.0 && !focus.teleported;
            let speed = travel.filter(|_| is_moving).map_or(0.0, |travel| travel as f32 / dt);
            self.stats.radius = reach + speed * (def.interval + def.fade_time).min(1.0);
            self.gather(onlooker, centre);
        }
        for found in &mut self.found {
            found.presence = (found.presence + faded).min(1.0);
            if focus.teleported {
                (found.presence, found.poses[0]) = (1.0, found.poses[1]);
            }
        }
        (self.stats.shapes, self.stats.ground) = (self.found.len() as u32, GROUND_SOURCE_NONE);
        if def.ground == 1 {
            let stance = Stance { origin: onlooker.local(focus.origin), centre, radius: reach };
            self.found.extend(ground::find(onlooker, &def, stance, &mut self.stats));
        }
    }

    fn gather(&mut self, onlooker: &Onlooker, centre: Vector) {
        search(onlooker, &self.def, (centre, self.stats.radius), &mut self.candidates);
        (self.wait, self.stats.gathers) = (self.def.interval, self.stats.gathers + 1);
        self.known.append(&mut self.found);
        self.known.sort_unstable_by_key(|found| found.name);
        self.planes.clear();
        for candidate in &self.candidates {
            let Some(mut found) = Found::new(onlooker, &self.def, candidate, &mut self.planes)
            else {
                continue;
            };
            if let Ok(at) = self.known.binary_search_by_key(&found.name, |known| known.name) {
                let known = &self.known[at];
                found.presence = known.presence;
                // A chunk may have several hulls under one name, and only its own pose will do.
                if known.poses[1] == found.poses[1] {
                    found.poses = known.poses;
                }
            }
            self.found.push(found);
        }
        self.known.clear();
    }

    /// The shapes in the space of a character at a pose and scale.
    pub(super) fn obstacles(
        &self,
        (origin, rotation): WorldPose,
        scale: f32,
    ) -> impl Iterator<Item = Obstacle> + Clone {
        let (inward, shrink) = (rotation.inverse(), 1.0 / scale);
        let near = move |(position, rotation): WorldPose| {
            Isometry::from_parts(inward * (position - origin).as_vec3() * shrink, inward * rotation)
        };
        self.found.iter().map(move |found| {
            let [before, now] = found.poses;
            let to = near(now);
            let from = if before == now { to } else { near(before) };
            Obstacle { form: found.form.scaled(shrink), from, to, weight: weight(found) }
        })
    }

    pub fn shapes(&self) -> impl ExactSizeIterator<Item = GatheredShape> {
        self.found.iter().map(|found| GatheredShape {
            body: found.body,
            pose: Pose { position: found.poses[1].0.into(), rotation: found.poses[1].1.into() },
            weight: weight(found),
            ..forms::describe(found.form)
        })
    }

    pub fn push_out(&self, centres: &mut [WorldVector; 4], radii: [f32; 4]) {
        let origin = self.centre.unwrap_or_default();
        let before = centres.map(|centre| (centre - origin).as_vec3());
        let (obstacles, mut after) = (self.obstacles((origin, Rotation::IDENTITY), 1.0), before);
        bones::push_out(obstacles, &self.planes, &mut after, radii);
        (0..4).for_each(|at| centres[at] += (after[at] - before[at]).as_dvec3());
    }

    /// One frame of a gatherer that stands alone.
    pub fn update_alone(view: View, handle: GathererId, mut focus: Focus, dt: f32) -> Result {
        check::not_negative("dt", dt)?;
        check::between("radius", focus.radius, 0.0, MAX_RIG_SIZE)?;
        view.scene.local_point(focus.centre.into(), "center")?;
        let shared = GATHERERS.get(handle)?;
        let mut gatherer = shared.write();
        let onlooker = view.onlooker(view.owner(gatherer.owner)?, &gatherer.def);
        let most = f64::from(TELEPORT_SPEED * dt.min(0.1));
        focus.teleported |= gatherer.centre.is_none_or(|last| last.distance(focus.centre) > most);
        gatherer.update(&onlooker, focus, dt);
        gatherer.post(&onlooker, (handle, &shared));
        Ok(())
    }

    /// Offers its shapes to its owner's family under a tag, or with `None` stops.
    pub fn publish(view: View, handle: GathererId, tag: Option<u64>) -> Result {
        let shared = GATHERERS.get(handle)?;
        let mut gatherer = shared.write();
        let onlooker = view.onlooker(view.owner(gatherer.owner)?, &gatherer.def);
        if tag.is_some() && onlooker.owner.is_none() {
            return Err(Error::invalid("the gatherer has no owner, and so no family"));
        }
        if gatherer.publication.map(|publication| publication.tag) == tag {
            return Ok(());
        }
        if let Some(Publication { tag, family, .. }) = gatherer.publication {
            view.board.withdraw((family, tag), handle);
        }
        let age = PUBLICATIONS.fetch_add(1, Ordering::Relaxed);
        gatherer.publication = tag.map(|tag| Publication { tag, age, family: BodyId::default() });
        gatherer.post(&onlooker, (handle, &shared));
        Ok(())
    }

    /// Keeps it posted under the family that its owner is in now.
    fn post(&mut self, onlooker: &Onlooker, own: (GathererId, &Arc<RwLock<Self>>)) {
        let View { scene, board, .. } = onlooker.view;
        let (Some(publication), Some(owner)) = (&mut self.publication, onlooker.owner) else {
            return;
        };
        let family = scene.bodies.handle_or_null(onlooker.family);
        if family != publication.family {
            if !publication.family.is_null() {
                board.withdraw((publication.family, publication.tag), own.0);
            }
            publication.family = family;
            board.publish(scene, (family, publication.tag), owner, own, publication.age);
        }
    }
}

/// Each substep gives this share of what is left, so it starts slowly to spread the whole.
fn weight(found: &Found) -> f32 {
    found.presence * found.presence * found.presence
}
