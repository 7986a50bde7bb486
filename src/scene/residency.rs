//! Decides what the solver holds: what is awake, and the static colliders near that.

use super::body::Watch;
use super::hooks::Label;
use super::{Rest, Scene, Velocity, flags};
use crate::id::{BodyKey, ColliderKey};
use crate::math::{Aabb, BoundingVolume, Vector};
use crate::spatial::{Select, Solid};

/// Covers the solver's own look-ahead, in metres.
const MARGIN: f32 = 0.05;
/// A body this near to a dormant one, in metres, touches it.
const TOUCH: f32 = 0.002;
/// A watch covers this many steps of travel, and this many metres more.
const WATCH_STEPS: f32 = 8.0;
const WATCH_SLACK: f32 = 0.25;
/// Static colliders that touch nothing leave this often, in steps, once there are this many.
const SWEEP_PERIOD: u32 = 64;
const SWEEP_FROM: usize = 64;

impl Scene {
    /// Takes a root and its members out of the solver. Follow it with `enlist`.
    pub(super) fn withdraw(&mut self, root: BodyKey) {
        self.loosen_joints_of(root);
        if self.bodies[root].is_static() {
            return self.each_collider(root, Self::dismiss_guest);
        }
        if self.bodies[root].solver.is_none() {
            return;
        }
        self.each_collider(root, |scene, key| {
            scene.colliders[key].solver = None;
            scene.solver.hooks.surfaces.remove(&key.slot);
        });
        let body = &mut self.bodies[root];
        self.solver.remove_body(body);
        (body.watch, body.has_solver_force) = (None, false);
        self.set_rest(root, Rest::Awake);
    }

    pub(super) fn dismiss_guest(&mut self, key: ColliderKey) {
        if self.guests.remove(key)
            && let Some(handle) = self.colliders[key].solver.take()
        {
            self.solver.remove_collider(handle);
            self.solver.hooks.surfaces.remove(&key.slot);
        }
    }

    /// Passes on changed settings to a root that stays in the solver.
    pub(super) fn reconfigure(&mut self, root: BodyKey) {
        self.refresh_care(root);
        let body = &mut self.bodies[root];
        body.velocity = body.allowed(body.velocity);
        self.solver.configure(body);
        self.solver.set_velocity(body);
        self.disturb(root);
    }

    pub(super) fn refresh_care(&mut self, root: BodyKey) {
        let body = &mut self.bodies[root];
        let def = &body.spec.def;
        body.max_spin = if body.is_dynamic() { def.max_angular_speed } else { f32::INFINITY };
        body.needs_care = !body.welded.is_empty()
            || (body.is_dynamic() && (def.stable_threshold > 0.0 || def.ccd == 1));
    }

    pub(super) fn admit_arrivals(&mut self) {
        for at in 0..self.arrivals.len() {
            let root = self.arrivals.as_slice()[at];
            self.solver.insert_body(root, &mut self.bodies[root]);
            self.each_collider(root, Self::admit_collider);
            if self.bodies[root].twin.is_some() {
                self.twinned.insert(root);
            }
        }
        self.arrivals.clear();
    }

    fn admit_collider(&mut self, key: ColliderKey) {
        let collider = &self.colliders[key];
        if !collider.is_solid() {
            return;
        }
        let root = &self.bodies[self.root(collider.body)];
        let pose = match root.is_static() {
            true => collider.pose,
            false => self.offset(collider.body) * collider.local,
        };
        let dominance = if root.is_dynamic() { root.spec.def.dominance as u8 } else { 0 };
        let label =
            Label { collider: key.slot, body: collider.body.slot, dominance, is_twin: false };
        let ignores = !root.is_static()
            && (self.ignored_by(collider.body).next().is_some()
                || self.has_static_partner(collider.body));
        let handle = self.solver.insert_collider(collider, root, pose, label, ignores);
        self.colliders[key].solver = Some(handle);
    }

    pub(super) fn sync_twins(&mut self) {
        for at in (0..self.twinned.len()).rev() {
            let key = self.twinned.as_slice()[at];
            match self.bodies.get(key).filter(|body| body.twin.is_some()) {
                Some(body) if self.solver.twin_lags(body) => self.solver.sync_twin(body),
                Some(_) => {}
                None => self.twinned.set(key, false),
            }
        }
    }

    /// Brings in the static colliders that awake bodies may reach in this step, and wakes the
    /// dormant bodies that they will touch.
    pub(super) fn admit_neighbours(&mut self, dt: f32) {
        if self.tick.is_multiple_of(SWEEP_PERIOD) && !self.awake.is_empty() {
            self.dismiss_idle_guests();
        }
        self.index.maintain();
        if !self.index.holds(Select::Flags(flags::ABSENT | flags::DORMANT)) {
            return;
        }
        // Bodies that wake on the way join the end of the list.
        let mut at = 0;
        while let Some(&root) = self.awake.as_slice().get(at) {
            at += 1;
            let body = &self.bodies[root];
            let travel = (body.velocity.linear + body.force * (dt / body.mass.mass)) * dt;
            let radius = Vector::splat(body.mass.reach + MARGIN);
            let here = Aabb::from_half_extents(body.center_of_mass(), radius);
            let swept = here.merged(&here.translated(travel));
            let known = body.watch.filter(|watch| {
                watch.neighbourhood == self.neighbourhood && watch.bounds.contains(&swept)
            });
            if !body.is_dynamic() && body.velocity == Velocity::default() {
                continue;
            }
            let watch = known.unwrap_or_else(|| {
                let ahead = here.translated(travel * WATCH_STEPS);
                self.watch(root, here.merged(&ahead).loosened(WATCH_SLACK))
            });
            if watch.has_dormant {
                self.wake_touched(root, &swept, travel, dt);
            }
        }
        self.admit_arrivals();
    }

    fn watch(&mut self, root: BodyKey, bounds: Aabb) -> Watch {
        let mut has_dormant = false;
        let is_dynamic = self.bodies[root].is_dynamic();
        self.each_near(&bounds, flags::ABSENT | flags::DORMANT, |scene, key| {
            let other = &scene.bodies[scene.root(scene.colliders[key].body)];
            if !other.is_static() {
                has_dormant = true;
            } else if is_dynamic || other.watched {
                scene.admit_collider(key);
                scene.guests.insert(key);
                scene.index.set_tags(key.slot, scene.tags(key).0);
            }
        });
        let watch = Watch { bounds, neighbourhood: self.neighbourhood, has_dormant };
        self.bodies[root].watch = Some(watch);
        watch
    }

    fn wake_touched(&mut self, root: BodyKey, swept: &Aabb, travel: Vector, dt: f32) {
        let body = &self.bodies[root];
        let fall = if body.is_dynamic() {
            self.gravity_on(root, body.center_of_mass())
        } else {
            Vector::ZERO
        };
        let travel = travel + fall * (dt * dt);
        let turn = (body.velocity.angular.length() * dt).min(2.0) * body.mass.reach;
        let reaches = |own: Solid, other: &Solid| {
            let ahead = |direction: Vector| own.cast(direction, travel.length() + TOUCH, other);
            own.gap(TOUCH + turn, other).is_some()
                || travel.try_normalize().and_then(ahead).is_some()
        };
        self.each_near(swept, flags::DORMANT, |scene, key| {
            let (other, solid) = (&scene.colliders[key], scene.index.solid(key.slot));
            let touches = scene.is_asleep(other.body)
                && (scene.colliders_of(root).filter(|(_, own)| scene.collide(own, other)))
                    .any(|(own, _)| reaches(scene.index.solid(own.slot), &solid));
            if touches {
                scene.wake(other.body);
            }
        });
    }

    /// Visits the colliders with one of `flags` in some bounds, in the order of their slots.
    pub(super) fn each_near(
        &mut self,
        bounds: &Aabb,
        flags: u32,
        mut visit: impl FnMut(&mut Self, ColliderKey),
    ) {
        let mut slots = std::mem::take(&mut self.scratch);
        self.index.maintain();
        self.index.visit_box(bounds, Select::Flags(flags), |slot| slots.push(slot));
        slots.sort_unstable();
        for slot in slots.drain(..) {
            if let Some((key, _)) = self.colliders.at(slot) {
                visit(self, key);
            }
        }
        self.scratch = slots;
    }

    /// Those that are still needed come straight back, since this renews every watch.
    fn dismiss_idle_guests(&mut self) {
        if self.guests.len() < SWEEP_FROM {
            return;
        }
        for at in (0..self.guests.len()).rev() {
            let key = self.guests.as_slice()[at];
            let narrow_phase = &self.solver.world.narrow_phase;
            let handle = self.colliders[key].solver;
            if handle.is_some_and(|handle| narrow_phase.contact_pairs_with(handle).next().is_none())
            {
                self.dismiss_guest(key);
                self.reindex_collider(key);
            }
        }
    }
}
