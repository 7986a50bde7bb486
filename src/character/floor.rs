//! What a character can stand on.

use serde::{Deserialize, Serialize};

use super::walker::{SKIN, Walker};
use crate::id::BodyKey;
use crate::math::{Isometry, Vector};
use crate::query::{Found, Hits, Line, Query};
use crate::scene::Scene;

/// In metres: a floor this near is stood on, even with no snapping.
pub const NEAR: f32 = 0.002;
/// In metres: a floor is this near already, and rounding must not make an idle character creep.
pub const SETTLED: f32 = 2e-4;
/// An edge bears it if the normal there has this much along its up.
pub const LEAST_FOOTHOLD: f32 = 0.06;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Footing {
    pub body: BodyKey,
    pub point: Vector,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Floor {
    pub footing: Footing,
    /// At an edge, its normal is that of the face on top.
    pub found: Found,
    /// Whether it stands on an edge, rather than a face.
    pub is_edge: bool,
    /// Where the floor's body was. It carries the character as it moves from there.
    pub base: Isometry,
}

impl Footing {
    pub fn velocity(&self, scene: &Scene) -> Vector {
        let root = scene.bodies.contains(self.body).then(|| &scene.bodies[scene.root(self.body)]);
        root.map_or(Vector::ZERO, |root| root.velocity_at(self.point))
    }
}

impl Walker<'_> {
    pub fn is_gentle(&self, normal: Vector) -> bool {
        normal.dot(self.up) >= self.least_upness
    }

    /// Whether it may step up onto a body. What it already stands on is always allowed.
    pub fn may_mount(&self, found: &Found) -> bool {
        let body = self.body_of(found);
        self.footing.is_none_or(|footing| footing.body == body)
            || self.scene.bodies.can_step_up(body)
    }

    fn floor_at(&self, found: Found, is_edge: bool) -> Floor {
        let body = self.body_of(&found);
        let footing = Footing { body, point: found.impact.point };
        let unridden = self.unridden.filter(|&(base, _)| base == body);
        let base = unridden.map_or(self.scene.bodies[body].pose, |(_, pose)| pose);
        Floor { footing, found, is_edge, base }
    }

    /// The floor that a touch amounts to, if any.
    pub fn as_floor(&self, mut found: Found) -> Option<Floor> {
        let (point, normal) = (found.impact.point, found.impact.normal);
        if normal.dot(self.up) < 0.01 {
            return None;
        }
        let is_same_face = |known: Floor| {
            !known.is_edge && known.found.impact.normal.distance_squared(normal) < 1e-10
        };
        if self.floor.is_some_and(is_same_face) {
            return Some(self.floor_at(found, false));
        }
        // On an edge the normal only points at the capsule, so look down on the face just behind it.
        let top = self.level(normal).try_normalize().and_then(|outward| {
            let body = self.body_of(&found);
            let query = Query { only_body: Some(body), skip_inside: true, ..self.query.clone() };
            let (line, mut hits) =
                (Line { direction: -self.up, length: 4.0 * SKIN }, Hits::default());
            query.ray(point + self.up * (2.0 * SKIN) - outward * (SKIN / 2.0), line, &mut hits);
            hits.iter().next().map(|top| top.impact.normal)
        });
        let top = top.filter(|&top| top.dot(normal) < 0.999 && self.is_gentle(top));
        let Some(top) = top else {
            return self.is_gentle(normal).then(|| self.floor_at(found, false));
        };
        let rise = self.footing.map_or(0.0, |footing| (point - footing.point).dot(self.up));
        found.impact.normal = top;
        let in_reach =
            rise <= NEAR || (rise <= self.def.step_height + NEAR && self.may_mount(&found));
        in_reach.then(|| self.floor_at(found, true))
    }

    /// Sinks by up to `reach` onto a floor. If there is none, it stays where it is.
    pub fn sink(&mut self, reach: f32) -> Option<Floor> {
        let start = self.feet;
        let floor = self.sink_past_walls(reach);
        self.settle(start, floor)
    }

    /// What `find_floor` would find for one that is walking, if it is deep in nothing.
    pub fn floor_in_the_clear(&mut self) -> Option<Floor> {
        let start = self.feet;
        self.footing.filter(|_| self.crush.is_none())?;
        let floor = self.alight(self.def.snap_distance + NEAR);
        // Of all that it is inside, a sweep gives the deepest.
        self.settle(start, floor.filter(|floor| floor.found.impact.depth < SKIN / 4.0))
    }

    /// After it has come down from `start`.
    fn settle(&mut self, start: Vector, floor: Option<Floor>) -> Option<Floor> {
        // One that has sunk into its skin rises out of it.
        if let Some(Floor { found, is_edge: false, .. }) = floor {
            self.feet +=
                self.up * (found.impact.depth.min(SKIN) / found.impact.normal.dot(self.up));
        }
        if floor.is_none() || self.feet.distance(start) < SETTLED {
            self.feet = start;
        }
        floor
    }

    /// Comes down by up to `reach`, if the first thing that it touches is a floor. That may be an edge
    /// that it has barely come over, which `advance` would slide past.
    pub fn alight(&mut self, reach: f32) -> Option<Floor> {
        let (capsule, mut hits) = ([self.capsule(SKIN)], Hits::default());
        // A short look is quicker, and nearly always enough.
        for length in [reach.min(SKIN), reach] {
            if hits.is_empty() {
                self.query.sweep(&capsule, Line { direction: -self.up, length }, &mut hits);
            }
        }
        let is_below = |hit: &&Found| hit.impact.normal.dot(self.up) > LEAST_FOOTHOLD;
        let floor = self.as_floor(*hits.iter().next().filter(is_below)?)?;
        self.feet -= self.up * floor.found.impact.distance;
        Some(floor)
    }

    fn sink_past_walls(&mut self, reach: f32) -> Option<Floor> {
        let is_walking = self.footing.is_some() && self.crush.is_none();
        if let Some(floor) = is_walking.then(|| self.alight(reach)).flatten() {
            return Some(floor);
        }
        let (first, left) = self.advance(self.up * -reach)?;
        if let Some(floor) = self.as_floor(first) {
            return Some(floor);
        }
        // At the foot of a steep slope it touches both the slope and the floor.
        let wall = first.impact.normal;
        let (mut second, _) =
            self.advance((self.up * -(reach * left + NEAR)).reject_from_normalized(wall))?;
        self.as_floor(second).or_else(|| {
            // Two steep sides can hold it as well as a floor does.
            let crease = wall.cross(second.impact.normal).try_normalize()?;
            let opposed = self.level(wall).dot(self.level(second.impact.normal)) < 0.0;
            second.impact.normal = self.up.reject_from_normalized(crease).try_normalize()?;
            second.impact.depth = 0.0;
            (opposed && self.is_gentle(second.impact.normal)).then(|| self.floor_at(second, false))
        })
    }

    /// Keeps a walker on the ground, lands one that is falling, or lets one go into the air.
    /// It may always come down again by what it has just `risen`.
    pub fn find_floor(&mut self, risen: f32) {
        let floor = match self.footing {
            Some(_) => self.sink(self.def.snap_distance.max(risen) + NEAR),
            None if self.momentum.dot(self.up) <= 0.0 => self.sink(NEAR),
            None => None,
        };
        self.stand_on(floor);
    }

    /// Momentum is relative to the floor while there is one.
    pub fn stand_on(&mut self, floor: Option<Floor>) {
        match (self.footing, floor) {
            (Some(left), None) => self.momentum += left.velocity(self.scene),
            (None, Some(floor)) => {
                self.momentum = self.level(self.momentum - floor.footing.velocity(self.scene));
            }
            _ => {}
        }
        (self.floor, self.footing) = (floor, floor.map(|floor| floor.footing));
    }
}
