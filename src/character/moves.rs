//! Walking, stepping, falling and being carried.

use super::floor::{Floor, LEAST_FOOTHOLD, NEAR, SETTLED};
use super::walker::{SKIN, Walker};
use crate::id::BodyKey;
use crate::math::{Rotation, Vector};
use crate::query::Found;
use crate::types::MAX_SPEED;
use crate::types::character::CharacterInput;

/// A move changes course at most this often.
pub const MAX_BOUNCES: usize = 5;
/// A long move is made in at most this many strides, each with its own up and floor.
const MAX_STRIDES: f32 = 32.0;

/// Without the part that goes into a surface.
fn clipped(vector: Vector, normal: Vector) -> Vector {
    vector - normal * vector.dot(normal).min(0.0)
}

impl Walker<'_> {
    /// Catches up with the world: follows its floor, leans, gives way, and stands. `movers` are the
    /// bodies that a step has just swept near it.
    pub fn catch_up(&mut self, floor: Option<Floor>, movers: impl Iterator<Item = BodyKey>) {
        let start = self.feet;
        if let Some(floor) = floor.filter(|_| self.footing.is_some()) {
            self.ride(&floor);
        }
        self.align();
        let was_crushed = self.crush.is_some();
        for mover in movers {
            if self.crush.is_none() {
                self.meet(mover, start);
            }
        }
        // What has just crushed it may have gone right through, and be nowhere to be found.
        if was_crushed || self.crush.is_none() {
            // The look for its floor also shows if it is inside anything, as it seldom is.
            if let Some(floor) = self.floor_in_the_clear() {
                return self.stand_on(Some(floor));
            }
            self.recover();
        }
        self.find_floor(0.0);
    }

    fn ride(&mut self, floor: &Floor) {
        let Some(base) = self.scene.bodies.get(floor.footing.body) else { return };
        let turn = base.pose.rotation * floor.base.rotation.inverse();
        let carry = |point: Vector| {
            let arm = point - floor.base.translation;
            base.pose.translation - floor.base.translation + (turn * arm - arm)
        };
        // A floor that only trembles must be left to fall asleep. What it creeps by adds up.
        if carry(self.feet).length().max(turn.xyz().length()) < SETTLED / 2.0 {
            self.unridden = Some((floor.footing.body, floor.base));
            return;
        }
        // It turns with its floor only about its own up.
        let about_up = self.up * turn.xyz().dot(self.up);
        if let Some(twist) = about_up.extend(turn.w).try_normalize() {
            self.rotation = (Rotation::from_vec4(twist) * self.rotation).normalize();
        }
        self.footing.iter_mut().for_each(|footing| footing.point += carry(footing.point));
        let (usual, momentum) = (self.query.ignored.clone(), self.momentum);
        self.ignore_with_members(floor.footing.body);
        self.glide(carry(self.feet), false);
        (self.query.ignored, self.momentum) = (usual, momentum);
        self.obstacles.clear();
    }

    pub fn perform(&mut self, input: &CharacterInput) {
        self.crouched = input.crouch == 1 || (self.crouched && !self.has_room_to_stand());
        let (mut velocity, launch) = (Vector::from(input.velocity), Vector::from(input.launch));
        let fastest =
            (velocity + self.momentum + launch).length() + self.gravity().length() * input.dt;
        let strides = (fastest * input.dt / self.def.radius).ceil().clamp(1.0, MAX_STRIDES);
        // A launch along the floor is never exactly level.
        if launch.dot(self.up) > 0.01 || self.gravity().dot(self.up) > 0.01 {
            self.stand_on(None);
        }
        self.momentum += launch;
        for _ in 0..strides as u32 {
            self.stride(self.level(velocity), input.dt / strides);
            velocity = self.align() * velocity;
        }
    }

    fn stride(&mut self, velocity: Vector, dt: f32) {
        let (start, before) = (self.feet, self.momentum);
        if self.footing.is_some() {
            self.momentum = self.level(before).move_towards(Vector::ZERO, self.def.braking * dt);
            self.walk((velocity + self.level(before).midpoint(self.momentum)) * dt);
        } else {
            self.walk(velocity * dt);
            let before = self.momentum;
            self.momentum = (before + self.gravity() * dt).clamp_length_max(MAX_SPEED * 0.99);
            if let Some(floor) = self.glide(before.midpoint(self.momentum) * dt, true) {
                return self.stand_on(Some(floor));
            }
        }
        self.find_floor((self.feet - start).dot(self.up));
    }

    /// Covers a level offset, rising and falling with the ground. Walls only turn it aside.
    fn walk(&mut self, mut offset: Vector) {
        let on_face = self.floor.filter(|floor| !floor.is_edge);
        let mut ground = on_face.map_or(self.up, |floor| floor.found.impact.normal);
        // Each wall turns aside what was asked for, not what the last wall left of it. In a wide
        // corner that would carry the character back out.
        let (mut asked, mut last_wall) = (offset, Vector::ZERO);
        for _ in 0..MAX_BOUNCES {
            let along = offset - self.up * (offset.dot(ground) / self.up.dot(ground));
            let Some((hit, left)) = self.advance(along) else { return };
            (offset, asked) = (offset * left, asked * left);
            if self.is_gentle(hit.impact.normal) && self.as_floor(hit).is_some() {
                ground = hit.impact.normal;
                continue;
            } else if self.step_up(&hit, offset) {
                return;
            }
            self.obstacles.push(hit);
            let Some(wall) = self.level(hit.impact.normal).try_normalize() else { return };
            offset = clipped(if asked.dot(wall) < 0.0 { asked } else { offset }, wall);
            if self.footing.is_some() {
                self.momentum = clipped(self.momentum, wall);
            }
            if offset.dot(last_wall) < -1e-3 * offset.length() {
                return;
            }
            last_wall = wall;
        }
    }

    /// Tries to go up, on and down.
    fn step_up(&mut self, wall: &Found, mut offset: Vector) -> bool {
        let Some(footing) = self.footing.filter(|_| self.may_mount(wall)) else { return false };
        // However short the move, it goes far enough over the edge to stand there.
        if wall.impact.normal.dot(self.up) < 1.5 * LEAST_FOOTHOLD {
            let inward = -self.level(wall.impact.normal).normalize_or_zero();
            let foothold = 2.0 * LEAST_FOOTHOLD * LEAST_FOOTHOLD * (self.def.radius + SKIN);
            offset += inward * (foothold - offset.dot(inward)).max(0.0);
        }
        let start = self.feet;
        self.advance(self.up * self.def.step_height);
        let raised = (self.feet - start).dot(self.up);
        let left = self.advance(offset).map_or(0.0, |(_, left)| left);
        let landing = self.alight(raised + NEAR).or_else(|| {
            self.advance(self.up * -(raised + NEAR)).and_then(|(hit, _)| self.as_floor(hit))
        });
        let landing = landing.filter(|floor| {
            let rise = (floor.footing.point - footing.point).dot(self.up);
            let gains = (self.feet - start).dot(self.up) > 0.0;
            left < 0.9
                && gains
                && rise <= self.def.step_height + NEAR
                && self.may_mount(&floor.found)
        });
        match landing {
            Some(_) => self.stand_on(landing),
            None => self.feet = start,
        }
        landing.is_some()
    }

    /// Covers an offset in any direction, sliding along what it meets. Returns where it lands.
    fn glide(&mut self, mut offset: Vector, may_land: bool) -> Option<Floor> {
        let (start, length, mut last) = (self.feet, offset.length(), Vector::ZERO);
        for _ in 0..MAX_BOUNCES {
            let (hit, left) = self.advance(offset)?;
            let falls = may_land && offset.dot(self.up) <= 0.0;
            if let Some(floor) = falls.then(|| self.as_floor(hit)).flatten() {
                return Some(floor);
            }
            self.obstacles.push(hit);
            let normal = hit.impact.normal;
            (offset, self.momentum) =
                (clipped(offset * left, normal), clipped(self.momentum, normal));
            if offset.dot(last) < 0.0 {
                let crease = last.cross(normal).normalize_or_zero();
                (offset, self.momentum) =
                    (crease * crease.dot(offset), crease * crease.dot(self.momentum));
            }
            last = normal;
        }
        // It is wedged, and keeps only the speed that got it somewhere.
        self.momentum *= (self.feet.distance(start) / length).min(1.0);
        None
    }
}
