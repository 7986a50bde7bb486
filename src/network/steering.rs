//! Moving a client's bodies along the paths that its server's samples mark out.

use std::collections::{BTreeMap, BTreeSet};

use super::sample::{Sample, distance};
use super::wire::Lead;
use crate::destruction::Site;
use crate::id::BodyKey;
use crate::math::{Rotation, Vector, WorldVector};
use crate::scene::Scene;
use crate::types::{MOBILITY_MOVABLE, MOTION_KINEMATIC};

/// A guess bends to meet the next sample over at most this many seconds.
const LONGEST_BEND: f64 = 0.25;
/// A body that is off its path closes the gap at this rate, in 1/s, but no faster than this, in m/s.
const CLOSING_RATE: f32 = 18.0;
const CLOSING_SPEED: f32 = 6.0;
/// It follows a path that strays from its samples' velocities by up to this, in m/s.
const SWERVE: f32 = 1.5;
/// One that is nearer than this, in metres, is on it, and one that is farther than this jumps.
const ON_PATH: f32 = 0.002;
const JUMP: f32 = 8.0;

#[derive(Default)]
pub struct Paths {
    /// The samples of each track, by time.
    samples: BTreeMap<u32, Vec<Sample>>,
    /// Whether a body that is off its path jumps to it, as it should while the client joins.
    pub snaps: bool,
}

/// Adds a share of the way from one place to another.
fn shifted(site: &Site, from: &Site, to: &Site, share: f32) -> Site {
    let turn = Rotation::IDENTITY.lerp(to.rotation * from.rotation.conjugate(), share);
    Site {
        position: site.position + (to.position - from.position) * f64::from(share),
        rotation: (turn * site.rotation).normalize(),
    }
}

/// The stretch of a path between two samples.
struct Leg<'a> {
    samples: [&'a Sample; 2],
    gravity: Vector,
    /// When it begins to bend toward the second, and when it changes to that one's motion.
    start: f64,
    struck: f64,
}

impl<'a> Leg<'a> {
    /// The path has a sample that is no later.
    fn at(path: &'a [Sample], time: f64, gravity: Vector) -> Self {
        let next = path.partition_point(|sample| sample.time <= time);
        let last = &path[next - 1];
        let Some(next) = path.get(next).filter(|next| next.time - time < LONGEST_BEND) else {
            return Self { samples: [last; 2], gravity, start: time, struck: f64::MAX };
        };
        // Something struck it in between, most likely where the two samples' guesses come nearest.
        let start = last.time.max(next.time - LONGEST_BEND);
        let leg = Self { samples: [last, next], gravity, start, struck: start };
        let [first, second] = [start, next.time].map(|time| difference(leg.guesses(time)));
        let change = [second[0] - first[0], second[1] - first[1]];
        let dot = |a: [Vector; 2], b: [Vector; 2]| f64::from(a[0].dot(b[0]) + a[1].dot(b[1]));
        let share = (-dot(first, change) / dot(change, change).max(1e-12)).clamp(0.0, 1.0);
        Self { struck: start + (next.time - start) * share, ..leg }
    }

    fn guesses(&self, time: f64) -> [Site; 2] {
        self.samples.map(|sample| sample.guess(time, self.gravity))
    }

    /// What the two guesses still differ by where it is struck is made up evenly.
    fn site(&self, time: f64) -> Site {
        let [first, second] = self.guesses(time);
        if self.struck == f64::MAX {
            return first;
        }
        let [before, after] = self.guesses(self.struck);
        let done = ((time - self.start) / (self.samples[1].time - self.start)) as f32;
        match time < self.struck {
            true => shifted(&first, &before, &after, done),
            false => shifted(&second, &after, &before, 1.0 - done),
        }
    }
}

/// How far the velocities of a path's samples carry it over a span.
fn travel(path: &[Sample], [mut time, end]: [f64; 2], gravity: Vector) -> WorldVector {
    let mut travel = WorldVector::ZERO;
    while time < end {
        let leg = Leg::at(path, time, gravity);
        let is_struck = time >= leg.struck;
        let sample = leg.samples[usize::from(is_struck)];
        let until = if is_struck { sample.time } else { leg.struck }.min(end);
        travel += sample.guess(until, gravity).position - sample.guess(time, gravity).position;
        time = until;
    }
    travel
}

/// From one place to another: in metres, and about as many radians.
fn difference([from, to]: [Site; 2]) -> [Vector; 2] {
    let turn = to.rotation * from.rotation.conjugate();
    [(to.position - from.position).as_vec3(), turn.xyz() * 2f32.copysign(turn.w)]
}

/// Makes a body that was followed dynamic again.
pub fn release(scene: &mut Scene, key: BodyKey) {
    if scene.bodies.get(key).is_some_and(|body| body.motion == MOTION_KINEMATIC) {
        scene.edit_def(key, |def| (def.simulate, def.start_awake) = (1, 1));
    }
}

impl Paths {
    pub fn add(&mut self, track: u32, sample: Sample) {
        let path = self.samples.entry(track).or_default();
        match path.binary_search_by(|known| known.time.total_cmp(&sample.time)) {
            Ok(at) => path[at] = sample,
            Err(at) => path.insert(at, sample),
        }
    }

    /// Also drops the old tracks that are not `used`, if it is known which are.
    pub fn forget_before(&mut self, time: f64, used: Option<BTreeSet<u32>>) {
        self.samples.retain(|track, path| {
            let old = path.partition_point(|sample| sample.time < time);
            let is_over = old == path.len() && used.as_ref().is_some_and(|it| !it.contains(track));
            path.drain(..old.saturating_sub(1));
            !is_over
        });
    }

    /// Sets a body's target for a step. The lead's point is in the body's frame.
    pub fn steer(
        &mut self,
        scene: &mut Scene,
        key: BodyKey,
        (Lead { track, point }, home): (Lead, Site),
        span: [f64; 2],
        dt: f32,
    ) {
        let body = &scene.bodies[key];
        if body.is_static() || body.is_character || body.weld.is_some() {
            return;
        }
        let place = body.pose * point;
        let gravity = home.rotation.inverse() * scene.gravity_on(key, place);
        let (position, rotation) =
            home.inward(Site { position: place.as_dvec3(), rotation: body.pose.rotation });
        let path = self.samples.entry(track).or_default();
        if path.first().is_none_or(|first| first.time > span[0]) {
            let [velocity, spin] = [body.velocity_at(place), body.velocity.angular]
                .map(|it| home.rotation.inverse() * it);
            let site = Site { position, rotation };
            path.insert(0, Sample { time: span[0], site, velocity, spin, is_falling: false });
        }
        let [from, to] =
            [span[0], span[1].max(span[0])].map(|time| Leg::at(path, time, gravity).site(time));
        // A path may leap, as when a new piece meets its first sample. The body goes no farther than
        // its velocity takes it, and never back. What that leaves is a gap like any other.
        let (step, travel) = (to.position - from.position, travel(path, span, gravity));
        let share = (step.dot(travel) / travel.length_squared().max(1e-12)).clamp(0.0, 1.0);
        let onward = travel * share;
        let step = onward + (step - onward).clamp_length_max(f64::from(SWERVE * dt));
        let coasted = Site {
            position: position + step,
            ..shifted(&Site { position, rotation }, &from, &to, 1.0)
        };
        let gap = distance(&coasted, &to, body.mass.reach);
        let closed = (gap * CLOSING_RATE * dt).min(CLOSING_SPEED * dt).max(ON_PATH);
        let jumps = (self.snaps && closed < gap)
            || coasted.position.distance(to.position) > f64::from(JUMP);
        let goal = match closed >= gap || jumps {
            true => to,
            false => shifted(&coasted, &coasted, &to, closed / gap),
        };
        let origin = goal.position - (goal.rotation * point).as_dvec3();
        let Ok(target) = scene.place(home.outward(scene, origin, goal.rotation), "pose") else {
            return;
        };
        if body.is_dynamic() {
            scene.edit_def(key, |def| (def.simulate, def.mobility) = (0, MOBILITY_MOVABLE));
        }
        match jumps {
            true => _ = scene.teleport(key, target),
            false => scene.set_target(key, target),
        }
    }
}
