//! A guard on the energy of jointed islands.
//!
//! Loops of joints that fight each other, between very unlike masses, can be more than floats can
//! solve. So an island may not end a step with more energy than it had and was given.

use super::islands::Islands;
use super::spin::GREATEST_MOMENT;
use super::{Constraints, GROUND, Mover};
use crate::math::Vector;

/// Room for the errors of a sound step: a share of the energy, and the energy of a speed in m/s.
const SPARE_SHARE: f32 = 1.02;
const SPARE_SPEED: f32 = 0.5;
/// How many times its own speed a body that cannot be stopped may give a whole island in one step.
const LEVERAGE: f32 = 10.0;
/// A step of which less than this share is kept has failed.
const FAILED: f32 = 0.5;
/// A failed step still lets joints close their gaps at this speed, in m/s.
const MENDING_SPEED: f32 = 10.0;

#[derive(Clone, Copy, Default)]
struct Account {
    is_jointed: bool,
    /// Kinetic, in joules.
    before: f32,
    after: f32,
    /// What gravity and forces would give its bodies from rest, if they were free.
    pulled: f32,
    /// By motors, springs and wheels.
    work: f32,
    /// Of the fastest thing that pushes it and cannot be pushed back.
    driver_speed: f32,
    /// Of the step's change in velocity, that it can afford.
    share: f32,
}

#[derive(Default)]
pub struct RunawayGuard {
    /// By island.
    accounts: Vec<Account>,
    /// The movers of jointed islands, with their velocities and spins as the step began.
    watched: Vec<(u32, Vector, Vector)>,
}

/// A spin or a torque about the body's principal axes, and its moments about them.
#[inline]
fn principal(mover: &Mover, vector: Vector) -> (Vector, Vector) {
    let moments = mover.inertia.min(Vector::splat(GREATEST_MOMENT));
    // Any axes are principal, for a ball or a cube.
    if moments == Vector::splat(moments.x) {
        return (vector, moments);
    }
    ((mover.rotation * mover.axes).conjugate() * vector, moments)
}

#[inline]
fn kinetic_energy(mover: &Mover) -> f32 {
    let (spin, moments) = principal(mover, mover.spin);
    (mover.mass * mover.velocity.length_squared() + (spin * spin).dot(moments)) / 2.0
}

#[inline]
fn pulled_energy(mover: &Mover, dt: f32) -> f32 {
    let mut twice = mover.mass * mover.acceleration().length_squared();
    if mover.torque != Vector::ZERO {
        let (torque, moments) = principal(mover, mover.torque);
        twice += (torque / moments).dot(torque);
    }
    twice * dt * dt / 2.0
}

fn surface_speed(mover: &Mover, lever: f32) -> f32 {
    mover.velocity.length() + mover.spin.length() * lever
}

impl Account {
    fn settle(&mut self, mass: f32) {
        let own = SPARE_SHARE * (self.before + self.work) + mass * SPARE_SPEED * SPARE_SPEED / 2.0;
        let driven = (mass / 2.0).sqrt() * LEVERAGE * self.driver_speed;
        let allowed = own.sqrt() + self.pulled.sqrt() + driven;
        let (before, after) = (self.before.sqrt(), self.after.sqrt());
        self.share = if after > allowed { (allowed - before) / (after - before) } else { 1.0 };
    }
}

impl RunawayGuard {
    pub fn begin(&mut self, movers: &[Mover], constraints: &Constraints, islands: &Islands) {
        let Constraints { links, belts, joints, .. } = constraints;
        self.watched.clear();
        if joints.is_empty() {
            return;
        }
        self.accounts.clear();
        self.accounts.resize(islands.all.len(), Account::default());
        for joint in joints.iter() {
            let account = &mut self.accounts[islands.number(joint.dynamic_end())];
            account.is_jointed = true;
            for side in (0..2).filter(|&side| !joint.is_dynamic[side]) {
                let mover = &movers[joint.bodies[side] as usize];
                let lever = joint.frames[side].translation.length() + mover.reach;
                account.driver_speed = account.driver_speed.max(surface_speed(mover, lever));
            }
        }
        for link in links.iter().filter(|link| link.kind.is_one_way && link.bodies[0] != GROUND) {
            let (driver, account) = (
                &movers[link.bodies[0] as usize],
                &mut self.accounts[islands.number(link.bodies[1])],
            );
            account.driver_speed = account.driver_speed.max(surface_speed(driver, driver.reach));
        }
        for (link, belt) in links.iter().filter(|link| link.kind.is_conveyed).zip(*belts) {
            let account = &mut self.accounts[islands.number(link.bodies[1])];
            account.driver_speed = account.driver_speed.max(belt.length());
        }
        for (mover, at) in movers.iter().zip(0..).filter(|(mover, _)| mover.is_dynamic) {
            let account = &mut self.accounts[islands.number(at)];
            if account.is_jointed {
                account.before += kinetic_energy(mover);
                self.watched.push((at, mover.velocity, mover.spin));
            }
        }
    }

    /// Taking back part of every body's change alike keeps the island's momentum.
    pub fn end(
        &mut self,
        movers: &mut [Mover],
        constraints: &mut Constraints,
        islands: &Islands,
        dt: f32,
    ) {
        let Constraints { joints, chassis, .. } = constraints;
        if joints.is_empty() {
            return;
        }
        for chassis in chassis.iter() {
            self.accounts[islands.number(chassis.body)].work += chassis.work;
        }
        for &(at, ..) in &self.watched {
            let (mover, account) = (&movers[at as usize], &mut self.accounts[islands.number(at)]);
            account.pulled += pulled_energy(mover, dt);
            account.after += kinetic_energy(mover);
        }
        for joint in joints.iter().filter(|joint| joint.work != 0.0) {
            self.accounts[islands.number(joint.dynamic_end())].work += joint.work;
        }
        self.accounts.iter_mut().zip(&islands.all).for_each(|(it, island)| it.settle(island.mass));
        if !self.accounts.iter().any(|account| account.share < 1.0) {
            return;
        }
        let share_of = |at: u32| self.accounts[islands.number(at)].share;
        for &(at, velocity, spin) in &self.watched {
            let (mover, share) = (&mut movers[at as usize], share_of(at));
            if share < 1.0 {
                mover.velocity = velocity.lerp(mover.velocity, share);
                mover.spin = spin.lerp(mover.spin, share);
            }
            if share < FAILED {
                let fastest = velocity.length().max(mover.velocity.length()) + MENDING_SPEED;
                mover.moved = mover.moved.clamp_length_max(fastest * dt);
            }
        }
        // The same forces would do the same again.
        for joint in joints.iter_mut().filter(|joint| share_of(joint.dynamic_end()) < FAILED) {
            joint.memory.start_cold();
        }
    }
}
