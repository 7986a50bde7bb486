//! Up to four points of contact that share a normal, with the forces that the solver found there.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::Motion;
use crate::material::Surface;
use crate::math::Vector;

/// A point that stands this many metres above the lowest counts for half in the patch's middle.
pub const RAISED: f32 = 0.01;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Point {
    /// From the second body's centre to its surface, in world axes.
    pub arm: Vector,
    /// When the patch was made. Negative in an overlap.
    pub gap: f32,
}

/// The solver reads it four floats at a time, so the fields come in fours.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Patch {
    /// From the first body toward the second.
    pub normal: Vector,
    pub friction: f32,

    /// Added to an arm, it gives the first body's.
    pub offset: Vector,
    pub static_friction: f32,

    /// Since the patch was made, each gap has grown by `tilt · arm + lift`.
    pub tilt: Vector,
    pub lift: f32,

    pub restitution: f32,
    /// The most torque against rolling for each newton of load, in metres.
    pub rolling_arm: f32,
    /// The most impulse in this step.
    pub cap: f32,
    pub count: u16,
    /// Whether the normal is that of a flat face of the first shape.
    pub is_on_face: u16,

    pub points: [Point; 4],

    /// Those of the last substep, from which the next step starts. All act on the second body.
    pub forces: [f32; 4],
    pub friction_force: Vector,
    pub twist_torque: f32,
}

/// What a patch gave its second body over a whole step.
#[derive(Clone, Copy, Default)]
pub struct Impulses {
    /// Along the normal.
    pub points: [f32; 4],
    pub friction: Vector,
}

impl Patch {
    pub(super) fn new(normal: Vector, offset: Vector, surface: &Surface, points: &[Point]) -> Self {
        let mut patch = Self {
            normal,
            offset,
            friction: surface.friction,
            static_friction: surface.static_friction,
            restitution: surface.restitution,
            cap: f32::MAX,
            count: points.len() as u16,
            ..Self::zeroed()
        };
        patch.points[..points.len()].copy_from_slice(points);
        patch
    }

    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.points[..usize::from(self.count)]
    }

    /// As the step begins.
    #[inline]
    pub fn gap(&self, point: &Point) -> f32 {
        point.gap + self.tilt.dot(point.arm) + self.lift
    }

    /// As the step would end, if the two bodies did not meet.
    pub fn gap_after(&self, point: &Point, a: &Motion, b: &Motion) -> f32 {
        let own = b.travel + b.turn.cross(point.arm);
        self.gap(point) + self.normal.dot(own - a.travel - a.turn.cross(point.arm + self.offset))
    }

    /// If its last forces had lasted for a step.
    pub fn steady_impulses(&self, dt: f32) -> Impulses {
        Impulses { points: self.forces.map(|force| force * dt), friction: self.friction_force * dt }
    }

    /// The moment of a step's friction about the middle of its load. Friction acts at the middle of
    /// the points that touch, and resists twisting too.
    pub fn couple(&self, Impulses { points, friction }: &Impulses) -> Vector {
        let (impulse, force) = (points.iter().sum::<f32>(), self.forces.iter().sum::<f32>());
        if self.count < 2 || impulse <= 0.0 {
            return Vector::ZERO;
        }
        let least = self.points().iter().map(|point| self.gap(point)).fold(f32::MAX, f32::min);
        let (mut middle, mut sum, mut loaded) = (Vector::ZERO, 0.0, Vector::ZERO);
        for (point, load) in self.points().iter().zip(points) {
            let height = (self.gap(point) - least) / RAISED;
            let share = 1.0 / (1.0 + (height * height) * (height * height));
            (middle, sum, loaded) =
                (middle + point.arm * share, sum + share, loaded + point.arm * load);
        }
        let twist = if force > 0.0 { self.twist_torque / force * impulse } else { 0.0 };
        (middle / sum - loaded / impulse).cross(*friction) + self.normal * twist
    }

    /// All that pressed on the second body as the last step ended.
    #[inline]
    pub fn force(&self) -> Vector {
        self.normal * self.forces.iter().sum::<f32>() + self.friction_force
    }

    pub fn weaken(&mut self, share: f32) {
        self.forces = self.forces.map(|force| force * share);
        self.friction_force *= share;
        self.twist_torque *= share;
    }

    /// Takes over the forces of the patch that it replaces, each at the nearest point.
    pub(super) fn inherit(&mut self, old: &Self) {
        for (was, at) in old.points().iter().zip(0..).filter(|&(_, at)| old.forces[at] > 0.0) {
            let mut nearest = (f32::MAX, 0);
            for (point, place) in self.points().iter().zip(0..) {
                let distance = point.arm.distance_squared(was.arm);
                if distance < nearest.0 {
                    nearest = (distance, place);
                }
            }
            self.forces[nearest.1] += old.forces[at];
        }
        self.friction_force += old.friction_force;
        self.twist_torque += old.twist_torque;
    }
}
