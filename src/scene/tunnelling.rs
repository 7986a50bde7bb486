//! Catches the fast bodies that the solver's own sweeps let through.

use super::{Body, Collider, Scene, flags};
use crate::id::BodyKey;
use crate::math::{Aabb, BoundingVolume, Isometry, Vector};
use crate::spatial::{Select, Solid};

impl Scene {
    /// If the body's core went through something static, puts it back on the near side. It keeps
    /// its velocity, so that the next step makes the contact.
    pub(super) fn stop_at_walls(&mut self, root: BodyKey) {
        let body = &self.bodies[root];
        let (from, to) = (body.previous * body.mass.core, body.pose * body.mass.core);
        let Some(direction) = (to - from).try_normalize() else { return };
        let (core, length) = (Solid::point(from), from.distance(to));
        let mut stop = f32::INFINITY;
        let path = Aabb::new(from.min(to), from.max(to));
        self.index.visit_box(&path, Select::Flags(flags::WALL), |slot| {
            let Some((_, wall)) = self.colliders.at(slot) else { return };
            let hit = core.cast(direction, length, &self.index.solid(slot));
            if let Some(hit) = hit.filter(|hit| !hit.inside)
                && self.colliders_of(root).any(|(_, own)| self.is_stopped_by(own, wall))
            {
                let slant = hit.normal.dot(direction).abs().max(0.05);
                stop = stop.min((hit.distance - body.mass.core_radius / slant).max(0.0));
            }
        });
        if stop.is_finite() {
            let mut pose = body.pose;
            pose.translation -= direction * (length - stop);
            self.correct_pose(root, pose);
        }
    }

    /// The core of a hollow body is empty, and may pass over a post that the body clears.
    fn is_stopped_by(&self, own: &Collider, wall: &Collider) -> bool {
        let body = &self.bodies[own.body];
        let sweep = || time_of_impact((own, body), (wall, &self.bodies[wall.body]));
        self.collide(own, wall) && (own.shape.geometry.is_convex() || sweep().is_some())
    }

    /// Rapier sweeps a CCD body against everything but other CCD bodies.
    pub(super) fn stop_crossing_bullets(&mut self, candidates: &[BodyKey]) {
        let path = |body: &Body| {
            let (from, to) = (body.previous * body.mass.center, body.center_of_mass());
            Aabb::new(from.min(to), from.max(to)).loosened(body.mass.reach)
        };
        let mut bullets: Vec<(Aabb, BodyKey)> = (candidates.iter())
            .map(|&key| (&self.bodies[key], key))
            .filter(|(body, _)| body.is_dynamic() && body.spec.def.ccd == 1)
            .map(|(body, key)| (path(body), key))
            .collect();
        bullets.sort_by(|a, b| a.0.mins.x.total_cmp(&b.0.mins.x).then(a.1.cmp(&b.1)));
        let mut meetings = Vec::new();
        for (at, (path, a)) in bullets.iter().enumerate() {
            let later = bullets[at + 1..].iter().take_while(|(next, _)| next.mins.x <= path.maxs.x);
            for (_, b) in later.filter(|(other, _)| other.intersects(path)) {
                meetings.extend(self.meeting(*a, *b).map(|time| (time, [*a, *b])));
            }
        }
        meetings.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut stopped = Vec::new();
        for (time, pair) in meetings {
            if pair.iter().all(|key| !stopped.contains(key)) {
                for key in pair {
                    let Body { previous, pose, .. } = &self.bodies[key];
                    let position = previous.translation.lerp(pose.translation, time);
                    self.correct_pose(key, Isometry::from_parts(position, previous.rotation));
                }
                stopped.extend(pair);
            }
        }
    }

    /// When in the last step two bodies met, if they were too fast for a contact to catch.
    fn meeting(&self, a: BodyKey, b: BodyKey) -> Option<f32> {
        let (first, second) = (&self.bodies[a], &self.bodies[b]);
        let closing = (travel(first) - travel(second)).length();
        if closing < first.mass.core_radius.min(second.mass.core_radius) {
            return None;
        }
        let pairs = self
            .colliders_of(a)
            .flat_map(|(_, own)| self.colliders_of(b).map(move |(_, other)| (own, other)));
        (pairs.filter(|(own, other)| self.collide(own, other)))
            .filter_map(|(own, other)| {
                time_of_impact((own, &self.bodies[own.body]), (other, &self.bodies[other.body]))
            })
            // Those that began the step in contact have had their turn with the solver.
            .filter(|&time| time * closing > 0.005)
            .min_by(f32::total_cmp)
    }
}

fn travel(body: &Body) -> Vector {
    body.pose.translation - body.previous.translation
}

/// The share of the last step after which two colliders touched.
fn time_of_impact(a: (&Collider, &Body), b: (&Collider, &Body)) -> Option<f32> {
    let start = |(collider, body): (&Collider, &Body)| body.previous * collider.local;
    let first = Solid::new(&*a.0.shape.geometry, &start(a));
    let second = Solid::new(&*b.0.shape.geometry, &start(b));
    let travel = travel(a.1) - travel(b.1);
    Some(first.cast(travel.try_normalize()?, travel.length(), &second)?.distance / travel.length())
}
