//! Ball joints in a net, in lanes. A direct solve would fill a net's matrix in.
//!
//! As in `rows`, all that runs here must be inlined into `Lanes::run`.

use bytemuck::Zeroable;

use super::Joint;
use super::term::MOST_CORRECTION;
use crate::dynamics::Mover;
use crate::dynamics::colouring::Colouring;
use crate::dynamics::rows::{Pass, Sweep};
use crate::dynamics::softness::Softness;
use crate::dynamics::states::{Bodies, READ_ONLY, Side, Twists};
use crate::lanes::{Lanes, Matrices, Vectors};
use crate::math::Vector;

/// A ball joint in each lane.
#[derive(Clone, Copy, Zeroable)]
pub struct Pins<F> {
    /// For each body, the angular parts of the rows along X, Y and Z.
    arms: [Matrices<F>; 2],
    inverse_masses: [Vectors<F>; 2],
    /// The inverse of their matrix.
    masses: Matrices<F>,
    bias: Vectors<F>,
    impulse: Vectors<F>,
    total: Vectors<F>,
    /// From each body's centre, in its axes.
    anchors: [Vectors<F>; 2],
    apart: Vectors<F>,
}

impl<F: Lanes> Default for Pins<F> {
    fn default() -> Self {
        Self::zeroed()
    }
}

type Lane<'a, 'b> = Option<&'a mut Joint<'b>>;

pub struct Net<'a, 'b, 'c, F> {
    batches: &'c mut [Pins<F>],
    colouring: &'c Colouring,
    joints: Vec<Lane<'a, 'b>>,
    substep: f32,
    /// Whether the next sweep is to make its rows as it goes, which saves a pass over them.
    is_stale: bool,
}

#[inline(always)]
fn read<F: Lanes>(joints: &[Lane], field: impl Fn(&Joint) -> Vector) -> Vectors<F> {
    Vectors::from_fn(|lane| joints[lane].as_deref().map_or(Vector::ZERO, &field))
}

#[inline(always)]
fn give<F: Lanes>(bodies: &Bodies, sides: &[Side; 2], velocities: &[Twists<F>; 2]) {
    bodies.set_velocity(&sides[0], &velocities[0]);
    bodies.set_velocity(&sides[1], &velocities[1]);
}

impl<F: Lanes> Pins<F> {
    #[inline(always)]
    fn load(&mut self, joints: &[Lane], substep: f32) {
        self.anchors = [
            read(joints, |it| it.frames[0].translation),
            read(joints, |it| it.frames[1].translation),
        ];
        self.apart = read(joints, |joint| joint.apart);
        self.impulse = read(joints, |joint| joint.memory.blocks[1] * substep);
        self.total = Vectors::zero() - self.impulse;
    }

    /// Unless the substep starts cold, the bodies have the last impulse already, along the old arms.
    #[inline(always)]
    fn build(
        &mut self,
        sides: &[Side; 2],
        bodies: &Bodies,
        rate: f32,
        is_cold: bool,
    ) -> [Twists<F>; 2] {
        self.total += self.impulse;
        let mut velocities = [bodies.velocity::<F>(&sides[0]), bodies.velocity(&sides[1])];
        let mut error = self.apart;
        for side in 0..2 {
            let sign = F::splat([-1.0, 1.0][side]);
            let arm = bodies.rotation::<F>(&sides[side]).turn(self.anchors[side]);
            error += (arm + bodies.moved(&sides[side]).linear) * sign;
            let arms = Matrices(bodies.basis::<F>(&sides[side])).of_moments(arm);
            let (velocity, mut turn) = (&mut velocities[side], arms.times(self.impulse));
            if is_cold {
                self.inverse_masses[side] = bodies.inverse_mass(&sides[side]);
                velocity.linear += self.impulse.times(self.inverse_masses[side]) * sign;
            } else {
                turn -= self.arms[side].times(self.impulse);
            }
            velocity.angular += turn * sign;
            self.arms[side] = arms;
        }
        let (size, most) = (error.dot(error).sqrt() * F::splat(rate), F::splat(MOST_CORRECTION));
        self.bias = error * (F::splat(rate) * most / size.max(most));
        self.invert();
        velocities
    }

    #[inline(always)]
    fn invert(&mut self) {
        let [a, b] = &self.arms;
        let x = a.transposed_times(a.0[0]) + b.transposed_times(b.0[0]);
        let y = a.transposed_times(a.0[1]) + b.transposed_times(b.0[1]);
        let own = Vectors { x: x.x, y: y.y, z: a.0[2].dot(a.0[2]) + b.0[2].dot(b.0[2]) };
        let own = (own + self.inverse_masses[0] + self.inverse_masses[1]) * F::splat(1.0 + 1e-5);
        self.masses = Matrices::symmetric(own, [x.y, x.z, y.z]).inverse();
    }

    #[inline(always)]
    fn solve(&mut self, [a, b]: &mut [Twists<F>; 2], active: F, pass: Pass, scale: f32) {
        let speed = b.linear - a.linear + self.arms[1].transposed_times(b.angular)
            - self.arms[0].transposed_times(a.angular);
        let excess = match pass {
            Pass::Push => {
                self.masses.times(speed + self.bias) * F::splat(scale)
                    + self.impulse * F::splat(1.0 - scale)
            }
            Pass::Relax => self.masses.times(speed),
        };
        let change = excess * (F::splat(-1.0) & active);
        self.impulse += change;
        a.linear -= change.times(self.inverse_masses[0]);
        a.angular -= self.arms[0].times(change);
        b.linear += change.times(self.inverse_masses[1]);
        b.angular += self.arms[1].times(change);
    }

    #[inline(always)]
    fn store(&self, joints: &mut [Lane], substep: f32, dt: f32) {
        let force = self.impulse * F::splat(1.0 / substep) + Vectors::zero();
        let mean = (self.total + self.impulse) * F::splat(1.0 / dt) + Vectors::zero();
        let (last, means) =
            (F::rows(force.and(force.dot(force).sqrt())), F::rows(mean.and(F::zero())));
        for (lane, joint) in joints[..F::WIDTH].iter_mut().enumerate() {
            if let Some(Joint { memory, .. }) = joint {
                (memory.blocks[1], memory.tension) =
                    (Vector::from_slice(&last[lane]), last[lane][3]);
                (memory.force, memory.torque) = (Vector::from_slice(&means[lane]), Vector::ZERO);
            }
        }
    }
}

impl<'a, 'b, 'c, F: Lanes> Net<'a, 'b, 'c, F> {
    pub fn new(
        joints: Vec<&'a mut Joint<'b>>,
        movers: &[Mover],
        (colouring, memory): (&'c mut Colouring, &'c mut Vec<Pins<F>>),
        substep: f32,
    ) -> Option<Self> {
        joints.first()?;
        let marked = |joint: &Joint| {
            [0, 1]
                .map(|side| joint.bodies[side] | if joint.is_dynamic[side] { 0 } else { READ_ONLY })
        };
        colouring.sort(joints.iter().map(|joint| (marked(joint), 0)), movers, F::WIDTH);
        let (batches, mut lanes) = (colouring.batches(memory), Vec::new());
        lanes.resize_with(batches.len() * F::WIDTH, || None);
        joints
            .into_iter()
            .zip(&colouring.places)
            .for_each(|(joint, &at)| lanes[at as usize] = Some(joint));
        colouring.each_batch::<F, _, _>(
            batches,
            &mut lanes,
            #[inline(always)]
            |batch, _, joints| batch.load(joints, substep),
        );
        Some(Self { batches, colouring, joints: lanes, substep, is_stale: false })
    }

    pub fn build(&mut self, bodies: Bodies, is_cold: bool) {
        self.is_stale = !is_cold;
        if is_cold {
            let rate = Softness::of_net(self.substep).rate;
            self.colouring.each_batch::<F, _, _>(
                self.batches,
                &mut self.joints,
                #[inline(always)]
                |batch, sides, _| give(&bodies, sides, &batch.build(sides, &bodies, rate, true)),
            );
        }
    }

    pub fn sweep(&mut self, bodies: Bodies, sweep: Sweep) {
        let Softness { rate, scale, .. } = Softness::of_net(self.substep);
        let is_stale = std::mem::take(&mut self.is_stale);
        self.colouring.each_batch::<F, _, _>(
            self.batches,
            &mut self.joints,
            #[inline(always)]
            |batch, sides, _| {
                let Some(active) = sweep.active::<F>(sides, bodies.stamps) else { return };
                let mut velocities = match is_stale {
                    true => batch.build(sides, &bodies, rate, false),
                    false => [bodies.velocity(&sides[0]), bodies.velocity(&sides[1])],
                };
                batch.solve(&mut velocities, active, sweep.pass, scale);
                give(&bodies, sides, &velocities);
            },
        );
    }

    pub fn finish(&mut self, dt: f32) {
        let substep = self.substep;
        self.colouring.each_batch::<F, _, _>(
            self.batches,
            &mut self.joints,
            #[inline(always)]
            |batch, _, joints| batch.store(joints, substep, dt),
        );
    }
}
