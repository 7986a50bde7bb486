//! A body as the solver takes it and gives it back.

use serde::{Deserialize, Serialize};

use super::sleep::Rattle;
use super::stiffening::Stiffening;
use crate::id::GravityKey;
use crate::math::{Rotation, Vector};
use crate::types::{AxisLocks, BodyDef};

/// The share of its speed that a calmed body loses in a second, as a rate.
const CALMING_RATE: f32 = 10.0;

/// The settings that a step reads, together in one place.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Tuning {
    pub gravity_scale: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub max_spin: f32,
    /// Zero keeps it awake.
    pub sleep_speed: f32,
    pub sleep_after: f32,
    pub stable_threshold: f32,
    pub locks: u8,
    pub substeps: u8,
    pub passes: u8,
    pub is_swept: bool,
}

impl From<&BodyDef> for Tuning {
    fn from(def: &BodyDef) -> Self {
        Self {
            gravity_scale: if def.enable_gravity == 1 { def.gravity_scale } else { 0.0 },
            linear_damping: def.linear_damping,
            angular_damping: def.angular_damping,
            max_spin: def.max_angular_speed,
            sleep_speed: (2.0 * def.sleep_threshold).sqrt(),
            sleep_after: def.wake_counter,
            stable_threshold: def.stable_threshold,
            locks: def.locked_axes as u8,
            substeps: def.position_iterations as u8,
            passes: def.velocity_iterations as u8,
            is_swept: def.ccd == 1,
        }
    }
}

impl Tuning {
    /// 1 for each axis that it can move along and turn about, and 0 for each that is locked.
    #[inline]
    pub fn free_axes(&self) -> (Vector, Vector) {
        let locks = AxisLocks::from(self.locks);
        let free =
            |first: u32| Vector::from([0, 1, 2].map(|at| (!locks >> (first + at) & 1) as f32));
        if locks == 0 { (Vector::ONE, Vector::ONE) } else { (free(0), free(3)) }
    }

    #[inline]
    pub(super) fn turns_freely(&self) -> bool {
        self.locks >> 3 == 0
    }
}

/// What the solver carries from one step to the next.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Memory {
    /// Seconds for which it has been slow enough to sleep.
    pub slow_for: f32,
    /// Seconds for which it has been speeding up or slowing down in one direction.
    pub(super) accelerating_for: f32,
    pub(super) last_change: Vector,
    pub(super) rattle: Rattle,
    /// Along each axis, while it is squeezed. Otherwise no more than its own.
    pub(super) firm_mass: Vector,
    /// Added while joints pull hard on it.
    pub(super) stiffening: Stiffening,
    /// Of the water that moves with it, which has no weight. Zero while it is dry.
    pub added_mass: f32,
}

impl Memory {
    /// Its wait for sleep starts again.
    pub fn rouse(&mut self) {
        (self.slow_for, self.rattle) = Default::default();
    }

    /// What a body that falls asleep keeps: it will wake under the same loads.
    pub fn rested(&self) -> Self {
        let Self { firm_mass, stiffening, added_mass, .. } = *self;
        Self { firm_mass, stiffening, added_mass, ..Self::default() }
    }
}

/// Gravity that changes from place to place.
#[derive(Clone, Copy)]
pub struct FieldPull {
    pub field: GravityKey,
    /// Where the body's centre is as the step begins.
    pub from: Vector,
}

#[derive(Clone, Copy)]
pub struct Mover {
    pub rotation: Rotation,
    pub velocity: Vector,
    pub spin: Vector,
    /// How far the step moved its centre.
    pub moved: Vector,

    /// Otherwise it keeps its velocity, and nothing is given back.
    pub is_dynamic: bool,
    /// Whether the step has brought it to rest.
    pub falls_asleep: bool,
    pub mass: f32,
    /// The principal moments, and their axes in the body's frame.
    pub inertia: Vector,
    pub axes: Rotation,
    /// How far its colliders reach from its centre.
    pub reach: f32,

    /// With its own scale applied.
    pub gravity: Vector,
    pub field: Option<FieldPull>,
    pub force: Vector,
    pub torque: Vector,
    pub tuning: Tuning,
    pub memory: Memory,
    /// Whether something pressed on it in the last step. The solver finds that out.
    pub is_pressed: bool,
    /// Whether it is in still water, and so may sleep with nothing under it.
    pub is_buoyed: bool,
}

impl Mover {
    pub fn ground() -> Self {
        Self {
            rotation: Rotation::IDENTITY,
            velocity: Vector::ZERO,
            spin: Vector::ZERO,
            moved: Vector::ZERO,
            is_dynamic: false,
            falls_asleep: false,
            mass: f32::INFINITY,
            inertia: Vector::INFINITY,
            axes: Rotation::IDENTITY,
            reach: 0.0,
            gravity: Vector::ZERO,
            field: None,
            force: Vector::ZERO,
            torque: Vector::ZERO,
            tuning: Tuning::from(&BodyDef::default()),
            memory: Memory::default(),
            is_pressed: false,
            is_buoyed: false,
        }
    }

    #[inline]
    pub fn is_moving(&self) -> bool {
        self.velocity != Vector::ZERO || self.spin != Vector::ZERO
    }

    /// With nothing in its way.
    #[inline]
    pub fn acceleration(&self) -> Vector {
        match self.is_dynamic && self.mass.is_finite() {
            true if self.memory.added_mass > 0.0 => {
                let force = (self.gravity * self.mass + self.force) * self.tuning.free_axes().0;
                force / (self.mass + self.memory.added_mass)
            }
            true => (self.gravity + self.force / self.mass) * self.tuning.free_axes().0,
            false => Vector::ZERO,
        }
    }

    /// The rates at which it loses speed and spin.
    #[inline]
    pub(super) fn damping(&self) -> [f32; 2] {
        let Tuning { linear_damping, angular_damping, stable_threshold, .. } = self.tuning;
        if stable_threshold > 0.0 && self.is_pressed && self.energy() < stable_threshold {
            return [linear_damping + CALMING_RATE, angular_damping + CALMING_RATE];
        }
        [linear_damping, angular_damping]
    }

    /// Kinetic, for each kilogram.
    pub(super) fn energy(&self) -> f32 {
        let spin = (self.rotation * self.axes).inverse() * self.spin;
        let turning = (spin * spin).dot(self.inertia.min(Vector::splat(f32::MAX)));
        (self.velocity.length_squared() + turning / self.mass) / 2.0
    }
}
