//! The sets of dynamic bodies that patches, joints and wheels tie together. They are found anew each step.

use super::substeps::Effort;
use super::{Constraints, Link, Mover};
use crate::math::Vector;

/// Above this ratio of masses, the pull in a joint can change too fast for once a step.
const STEEP_MASS_RATIO: f32 = 40.0;

#[derive(Clone, Copy)]
pub struct Island {
    pub mass: f32,
    /// The size, along each axis, of all forces from what cannot be moved.
    pub borne: Vector,
    /// Whether it touches, or is joined to, what cannot be moved, or floats.
    pub is_supported: bool,
    pub stays_awake: bool,
    pub bodies: u32,
    /// The mass that would hold the energy of those that rattle, at their sleeping speed.
    pub rattling: f32,
    substeps: u8,
    passes: u8,
    heaviest: f32,
    lightest_jointed: f32,
}

/// The contact forces on one body.
#[derive(Clone, Copy, Default)]
pub struct Pressure {
    pub sizes: Vector,
    pub net: Vector,
    borne: Vector,
    pub is_jointed: bool,
    is_supported: bool,
    is_carried: bool,
}

#[derive(Default)]
pub struct Islands {
    /// By mover: at first one with a lower number in its island, and in the end the island.
    labels: Vec<u32>,
    pub pressures: Vec<Pressure>,
    pub all: Vec<Island>,
}

/// In a forest where each has one with a lower number above it, or itself.
#[inline]
pub fn top(above: &mut [u32], mut at: u32) -> u32 {
    while above[at as usize] != at {
        above[at as usize] = above[above[at as usize] as usize];
        at = above[at as usize];
    }
    at
}

/// Returns whether they were apart.
#[inline]
pub fn unite(above: &mut [u32], a: u32, b: u32) -> bool {
    let (a, b) = (top(above, a), top(above, b));
    above[a.max(b) as usize] = a.min(b);
    a != b
}

impl Island {
    pub fn effort(&self) -> Effort {
        let rebuilds = self.heaviest > STEEP_MASS_RATIO * self.lightest_jointed;
        Effort { substeps: self.substeps, passes: self.passes, rebuilds }
    }
}

impl Islands {
    pub fn find(&mut self, movers: &mut [Mover], constraints: &Constraints) {
        self.labels.clear();
        self.labels.extend(0..movers.len() as u32);
        self.pressures.clear();
        self.pressures.resize(movers.len(), Pressure::default());
        for &Link { force, bodies, kind, .. } in constraints.links.iter() {
            self.press(movers, bodies, force, kind.is_one_way);
            self.pressures[bodies[1] as usize].is_carried |= kind.is_conveyed;
        }
        for chassis in constraints.chassis.iter() {
            for (wheel, tread) in chassis.wheels.iter().filter_map(|it| Some((it, it.tread?))) {
                let is_one_way = !movers[tread.ground as usize].is_dynamic;
                self.press(movers, [tread.ground, chassis.body], wheel.force(), is_one_way);
                self.pressures[chassis.body as usize].is_carried |= tread.belt != Vector::ZERO;
            }
        }
        for joint in constraints.joints.iter() {
            let [a, b] = joint.bodies;
            self.pressures[a as usize].is_jointed = true;
            self.pressures[b as usize].is_jointed = true;
            match joint.is_dynamic {
                [true, true] => _ = unite(&mut self.labels, a, b),
                [_, true] => self.tie(movers, a, b),
                _ => self.tie(movers, b, a),
            }
        }
        self.sum_up(movers);
    }

    #[inline(always)]
    fn press(&mut self, movers: &[Mover], [a, b]: [u32; 2], force: Vector, is_one_way: bool) {
        let second = &mut self.pressures[b as usize];
        second.sizes += force.abs();
        second.net += force;
        if is_one_way {
            second.borne += force.abs();
            self.tie(movers, a, b);
        } else {
            let first = &mut self.pressures[a as usize];
            first.sizes += force.abs();
            first.net -= force;
            unite(&mut self.labels, a, b);
        }
    }

    /// The second is dynamic.
    #[inline]
    fn tie(&mut self, movers: &[Mover], a: u32, b: u32) {
        let (first, second) = (&movers[a as usize], &mut self.pressures[b as usize]);
        if first.is_dynamic {
            unite(&mut self.labels, a, b);
            return;
        }
        second.is_supported = true;
        second.is_carried |= first.is_moving();
    }

    fn sum_up(&mut self, movers: &mut [Mover]) {
        self.all.shrink_to(2 * self.all.len());
        self.all.clear();
        for (at, mover) in movers.iter_mut().enumerate().filter(|(_, mover)| mover.is_dynamic) {
            self.labels[at] = match self.labels[at] as usize {
                lower if lower < at => self.labels[lower],
                _ => {
                    self.all.push(Island {
                        mass: 0.0,
                        borne: Vector::ZERO,
                        is_supported: false,
                        stays_awake: false,
                        bodies: 0,
                        rattling: 0.0,
                        substeps: 0,
                        passes: 0,
                        heaviest: 0.0,
                        lightest_jointed: f32::MAX,
                    });
                    self.all.len() as u32 - 1
                }
            };
            let (island, pressure) = (&mut self.all[self.labels[at] as usize], &self.pressures[at]);
            island.mass += mover.mass;
            island.bodies += 1;
            island.borne += pressure.borne;
            island.is_supported |= pressure.is_supported || mover.is_buoyed;
            island.substeps = island.substeps.max(mover.tuning.substeps);
            island.passes = island.passes.max(mover.tuning.passes);
            island.heaviest = island.heaviest.max(mover.mass);
            if pressure.is_jointed {
                island.lightest_jointed = island.lightest_jointed.min(mover.mass);
            }
            if pressure.is_carried {
                // Not even this step counts toward sleep.
                (mover.memory.slow_for, mover.memory.rattle) = (f32::MIN, Default::default());
            }
            mover.is_pressed = pressure.sizes != Vector::ZERO;
        }
    }

    /// Of a dynamic mover.
    #[inline]
    pub fn number(&self, mover: u32) -> usize {
        self.labels[mover as usize] as usize
    }

    #[inline]
    pub fn of(&self, mover: u32) -> &Island {
        &self.all[self.labels[mover as usize] as usize]
    }

    #[inline]
    pub fn of_mut(&mut self, mover: u32) -> &mut Island {
        &mut self.all[self.labels[mover as usize] as usize]
    }

    /// `None` if they differ, or there is no island.
    pub fn common_effort(&self) -> Option<Effort> {
        let first = self.all.first()?.effort();
        self.all.iter().all(|island| island.effort() == first).then_some(first)
    }
}
