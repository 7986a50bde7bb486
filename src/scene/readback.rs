//! Copies the solver's results into the records, and applies the limits that it lacks.

use super::origin::RANGE;
use super::rolling::LEAST_TURN;
use super::solver::TWIN;
use super::{Body, Collider, Rest, Scene, Velocity};
use crate::id::BodyKey;
use crate::math::{Isometry, Vector};

/// The share of its speed that a calmed body loses in a second, as a rate.
const CALMING_RATE: f32 = 10.0;

/// A body is slow if a step moves it by less than this share of its core radius.
const SLOW: f32 = 0.25;

/// How many bodies ahead the cache is asked for.
const LOOK_AHEAD: usize = 8;

/// What the solver made of one body.
#[derive(Clone)]
pub(super) struct Solved {
    key: BodyKey,
    pose: Isometry,
    velocity: Velocity,
}

/// Bodies that need more than a copy. Most steps leave all of these empty.
#[derive(Default)]
struct Exceptions {
    woken: Vec<BodyKey>,
    spinning: Vec<BodyKey>,
    rolling: Vec<BodyKey>,
    fast: Vec<BodyKey>,
    special: Vec<BodyKey>,
}

impl Scene {
    pub(super) fn read_back(&mut self, dt: f32) {
        let last_stepped = std::mem::take(&mut self.stepped);
        self.stepped.reserve(last_stepped.len());
        self.quarantined.clear();
        let (active, exceptions) = self.copy_active(dt);
        exceptions.woken.into_iter().for_each(|key| self.set_rest(key, Rest::Awake));
        if active != self.awake.len() {
            self.find_sleepers();
        }
        let floors = exceptions.rolling.into_iter().filter_map(|key| self.keep_rolling(key, dt));
        let floors = floors.collect();
        self.solver.set_floors(floors);
        for key in exceptions.spinning {
            let body = &mut self.bodies[key];
            body.velocity = body.allowed(body.velocity);
            self.solver.set_velocity(body);
        }
        for &key in &exceptions.special {
            self.carry_members(key);
            self.calm(key, dt);
        }
        // Those that moved last time and not now end their interpolation.
        if last_stepped != self.stepped {
            for key in last_stepped {
                if let Some(body) = self.bodies.get_mut(key).filter(|body| body.seen != self.tick) {
                    body.previous = body.pose;
                    self.moved.insert(key);
                }
            }
        }
        self.finish_targets();
        self.index.maintain();
        exceptions.fast.into_iter().for_each(|key| self.stop_at_walls(key));
        self.stop_crossing_bullets(&exceptions.special);
        for key in self.quarantined.clone() {
            self.bodies[key].velocity = Velocity::default();
            self.edit_def(key, |def| def.enabled = 0);
        }
    }

    /// Returns how many bodies the solver has awake.
    fn copy_active(&mut self, dt: f32) -> (usize, Exceptions) {
        let mut exceptions = Exceptions::default();
        if !self.solver.stepped {
            return (0, exceptions);
        }
        let world = &self.solver.world;
        let (rolling_spin, mut is_slow) = (LEAST_TURN / dt, true);
        for &handle in world.quarantine().bodies() {
            let user_data = world.bodies.get(handle).map_or(TWIN, |solved| solved.user_data);
            if user_data != TWIN {
                self.quarantined.push(BodyKey::from_stable_id(user_data as u64));
            }
        }
        // A loop that only reads keeps many of rapier's records on their way from memory at once.
        let solved = world.islands.active_bodies().map(|handle| &world.bodies[handle]);
        self.results.clear();
        self.results.extend(solved.filter(|solved| solved.user_data != TWIN).map(|solved| {
            Solved {
                key: BodyKey::from_stable_id(solved.user_data as u64),
                pose: *solved.position(),
                velocity: Velocity { linear: solved.linvel(), angular: solved.angvel() },
            }
        }));
        for (at, &Solved { key, pose, velocity }) in self.results.iter().enumerate() {
            if let Some(later) = self.results.get(at + 2 * LOOK_AHEAD) {
                self.bodies.prefetch(later.key, Body::HOT);
                if let Some(&soon) =
                    self.bodies[self.results[at + LOOK_AHEAD].key].colliders.first()
                {
                    self.colliders.prefetch(soon, Collider::HOT);
                    self.index.prefetch(soon.slot);
                }
            }
            let body = &mut self.bodies[key];
            body.age = body.age.wrapping_add(1);
            body.active = self.tick;
            body.velocity = velocity;
            if body.rest != Rest::Awake {
                exceptions.woken.push(key);
            }
            if !pose.translation.abs().cmple(Vector::splat(RANGE)).all() {
                self.quarantined.push(key);
                continue;
            }
            let spin = body.velocity.angular.length_squared();
            if spin > body.max_spin * body.max_spin {
                exceptions.spinning.push(key);
            }
            if pose == body.pose {
                continue;
            }
            let (travel, core) = (pose.translation - body.pose.translation, body.mass.core_radius);
            let sweep =
                travel.length_squared() + spin * (body.mass.reach * dt) * (body.mass.reach * dt);
            is_slow &= sweep < SLOW * SLOW * core * core;
            if travel.length_squared() > 0.25 * core * core && body.is_dynamic() {
                exceptions.fast.push(key);
            }
            if spin > rolling_spin * rolling_spin && body.is_dynamic() {
                exceptions.rolling.push(key);
            }
            if body.needs_care {
                exceptions.special.push(key);
            }
            (body.previous, body.seen) = (body.pose, self.tick);
            super::motion::put(body, pose, &mut self.colliders, &mut self.index);
            self.moved.insert(key);
            self.stepped.push(key);
        }
        self.solver.is_slow = is_slow;
        self.quarantined.sort_unstable();
        self.quarantined.dedup();
        (self.results.len(), exceptions)
    }

    fn find_sleepers(&mut self) {
        let is_asleep = |key: &BodyKey| {
            self.bodies[*key].active != self.tick && !self.quarantined.contains(key)
        };
        let sleepers: Vec<BodyKey> = self.awake().iter().copied().filter(is_asleep).collect();
        for key in sleepers {
            self.bodies[key].velocity = Velocity::default();
            self.set_rest(key, Rest::Asleep);
            if self.bodies[key].is_dynamic() {
                self.moved.insert(key);
            }
        }
    }

    fn carry_members(&mut self, root: BodyKey) {
        for at in 0..self.bodies[root].welded.len() {
            let member = self.bodies[root].welded[at];
            let pose = self.bodies[root].pose * self.offset(member);
            let body = &mut self.bodies[member];
            (body.previous, body.seen) = (body.pose, self.tick);
            self.put(member, pose);
            self.stepped.push(member);
        }
    }

    fn calm(&mut self, root: BodyKey, dt: f32) {
        let body = &self.bodies[root];
        let spin = (body.pose.rotation * body.mass.axes).inverse() * body.velocity.angular;
        let turning = (spin * spin).dot(body.mass.inertia.min(Vector::splat(f32::MAX)));
        let energy = (body.velocity.linear.length_squared() + turning / body.mass.mass) / 2.0;
        if body.is_dynamic() && energy < body.spec.def.stable_threshold && self.is_touching(root) {
            let body = &mut self.bodies[root];
            body.velocity.linear /= 1.0 + CALMING_RATE * dt;
            body.velocity.angular /= 1.0 + CALMING_RATE * dt;
            self.solver.set_velocity(body);
        }
    }
}
