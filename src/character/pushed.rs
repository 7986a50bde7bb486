//! Giving way to what moves into a character, and being crushed when there is no way.

use super::floor::{Footing, NEAR};
use super::moves::MAX_BOUNCES;
use super::walker::{SKIN, Walker};
use crate::id::BodyKey;
use crate::math::Vector;
use crate::query::{Found, Hits, Line, Query};
use crate::spatial::Solid;
use crate::types::query::QUERY_MODE_MULTI;

/// It slips out from between two surfaces if the sine of the angle between them is over this.
const WEDGE: f32 = 0.3;
/// In m/s: a slower body only pushes it along, and a faster one also knocks it on by the rest.
const SHOVE_SPEED: f32 = 3.0;
/// It leaves at most this many bodies at once.
const MOST_PUSHES: usize = 4;

impl Walker<'_> {
    /// Leaves whatever it is inside, but never through anything else. Dynamic bodies are left to the
    /// solver, which moves them instead.
    pub fn recover(&mut self) {
        let (crush, mut inside) = (self.crush.take(), self.sunk_in());
        self.pin = None;
        let Some(first) = inside.first().copied() else { return };
        if let Some(normal) = crush.filter(|_| inside.iter().any(|it| self.crushes(it))) {
            return self.stay_crushed(normal, &inside);
        }
        if inside.iter().all(|found| self.is_static(found)) {
            return self.leave_level(&first);
        }
        for _ in 0..MOST_PUSHES {
            let Some(&found) = inside.iter().find(|found| !self.is_static(found)) else { return };
            let query = Query { only_body: Some(self.body_of(&found)), ..self.query.clone() };
            let Some(way) = query.penetration(&[self.core()], |_| true) else { return };
            self.give_way(way, way.impact.depth);
            if self.crush.is_some() {
                return;
            }
            inside = self.sunk_in();
        }
    }

    /// Is pushed ahead of a body that the last step moved so fast that it may be past already.
    /// `start` is where the feet were before that step.
    pub fn meet(&mut self, mover: BodyKey, start: Vector) {
        let (body, middle) = (&self.scene.bodies[mover], self.middle() - self.feet);
        let carried = body.pose * body.previous.inverse_transform_point(start + middle);
        let (direction, length) = (self.middle() - carried).normalize_and_length();
        if length < self.def.radius / 4.0 || self.query.ignored.has_body(mover) {
            return;
        }
        // As the body sees it, the character has come along this line.
        let from = self.capsule(SKIN).moved(carried - self.middle());
        let query = Query { only_body: Some(mover), ..self.query.clone() };
        if let Some(hit) = query.slide(&from, Line { direction, length }, None) {
            let closing = -hit.impact.normal.dot(direction);
            self.give_way(hit, (length - hit.impact.distance) * closing + hit.impact.depth);
        }
    }

    /// With half its skin, so that what it only grazes does not push it.
    fn core(&self) -> Solid<'static> {
        self.capsule(SKIN / 2.0)
    }

    /// Deepest first.
    fn sunk_in(&self) -> Vec<Found> {
        let mut hits = Hits::default();
        Query { mode: QUERY_MODE_MULTI, ..self.query.clone() }.closest(
            &[self.core()],
            0.0,
            &mut hits,
        );
        let is_sunk_in = |found: &&Found| {
            found.blocks() && found.impact.inside && self.scene.is_firm(found.collider)
        };
        hits.iter().filter(is_sunk_in).copied().collect()
    }

    fn is_static(&self, found: &Found) -> bool {
        self.scene.bodies[self.body_of(found)].is_static()
    }

    /// Another character gives way in its own turn.
    fn crushes(&self, found: &Found) -> bool {
        !self.is_static(found) && !self.scene.bodies[self.body_of(found)].is_character
    }

    /// It has been put inside static bodies, and takes the shortest way out. That may not be
    /// through a wall, unless it is in that wall up to its middle.
    fn leave_level(&mut self, deepest: &Found) {
        let way = self.query.penetration(&[self.core()], |found| self.is_static(found));
        let Some(Found { impact, .. }) = way else { return };
        let mut hits = Hits::default();
        let line = Line { direction: impact.normal, length: impact.depth };
        self.query.ray(self.middle(), line, &mut hits);
        if hits.iter().any(|hit| !hit.impact.inside && self.is_static(hit)) {
            self.crush = Some(deepest.impact.normal);
        } else {
            self.feet += impact.normal * impact.depth;
            self.momentum -= impact.normal * self.momentum.dot(impact.normal).min(0.0);
        }
    }

    /// Once it is deep in a body the shortest way out is through it, so it keeps to the first way.
    fn stay_crushed(&mut self, normal: Vector, inside: &[Found]) {
        let root = |found: &Found| self.scene.root(self.body_of(found));
        let mut crushers = inside.iter().filter(|found| self.crushes(found));
        let alone =
            crushers.clone().next().filter(|first| crushers.all(|it| root(it) == root(first)));
        let Some(&(mut found)) = alone else {
            self.crush = Some(normal);
            return;
        };
        let own = inside.iter().filter(|it| root(it) == root(&found));
        let solids: Vec<Solid> = own.map(|it| self.scene.index.solid(it.collider.slot)).collect();
        found.impact.normal = normal;
        let depth = self.core().exit(&solids, normal).unwrap_or(self.def.radius);
        self.give_way(found, depth);
    }

    /// Moves `depth` along a pusher's normal, sliding along what is in the way, or else is crushed.
    fn give_way(&mut self, mut pusher: Found, mut depth: f32) {
        let (normal, usual) = (pusher.impact.normal, self.query.ignored.clone());
        self.ignore_with_members(self.body_of(&pusher));
        let struck = Footing { body: self.body_of(&pusher), point: pusher.impact.point };
        let carried = self.footing.map_or(Vector::ZERO, |footing| footing.velocity(self.scene));
        let knock = ((struck.velocity(self.scene) - carried).dot(normal) - SHOVE_SPEED).max(0.0);
        self.momentum += normal * (knock - self.momentum.dot(normal)).max(0.0);
        let (mut way, mut last, crushes) = (normal, Vector::ZERO, self.crushes(&pusher));
        for _ in 0..MAX_BOUNCES {
            let start = self.feet;
            let Some((hit, _)) = self.advance(way * (depth / way.length_squared())) else {
                depth = 0.0;
                break;
            };
            depth -= (self.feet - start).dot(normal);
            let (body, wall) = (self.body_of(&hit), hit.impact.normal);
            if crushes && self.scene.bodies[body].is_character {
                self.query.ignored.add_body(body);
                continue;
            }
            way = normal.reject_from_normalized(wall);
            if way.dot(last) < -1e-4 {
                way = normal.project_onto_normalized(last.cross(wall).normalize_or_zero());
            }
            last = wall;
            if way.length() < WEDGE {
                break;
            }
        }
        self.query.ignored = usual;
        if depth > NEAR && crushes {
            (pusher.impact.distance, pusher.impact.depth) = (0.0, 0.0);
            (self.crush, self.pin) = (Some(normal), Some(pusher));
        }
    }
}
