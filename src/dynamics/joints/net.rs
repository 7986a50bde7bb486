//! Ball joints in a net, in lanes. A direct solve would fill a net's matrix in.
//!
//! As in `rows`, all that runs here must be inlined into `Lanes::run`.

use bytemuck::Zeroable;

use super::Joint;
use super::term::MOST_CORRECTION;
use crate::dynamics::Mover;
use crate::dynamics::colouring::Colouring;
use crate::dynamics::lanes::{Lanes, MOST_LANES, Quad, Vectors};
use crate::dynamics::rows::{Pass, Sweep};
use crate::dynamics::softness::Softness;
use crate::dynamics::states::{Bodies, READ_ONLY, Side, Twists};
use crate::math::Vector;

/// A ball joint in each lane.
#[derive(Clone, Copy, Zeroable)]
pub struct Pins<F> {
    /// For each body, the angular parts of the rows along X, Y and Z.
    arms: [[Vectors<F>; 3]; 2],
    inverse_masses: [Vectors<F>; 2],
    /// The rows of the inverse of their matrix.
    masses: [Vectors<F>; 3],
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
}

#[inline(always)]
fn combined<F: Lanes>(rows: &[Vectors<F>; 3], weights: Vectors<F>) -> Vectors<F> {
    rows[0] * weights.x + rows[1] * weights.y + rows[2] * weights.z
}

#[inline(always)]
fn along<F: Lanes>(rows: &[Vectors<F>; 3], vector: Vectors<F>) -> Vectors<F> {
    Vectors { x: rows[0].dot(vector), y: rows[1].dot(vector), z: rows[2].dot(vector) }
}

#[inline(always)]
fn read<F: Lanes>(joints: &[Lane], field: impl Fn(&Joint) -> Vector) -> Vectors<F> {
    let mut rows: [Quad; MOST_LANES] = [[0.0; 4]; MOST_LANES];
    for (row, joint) in rows.iter_mut().zip(&joints[..F::WIDTH]) {
        *row = joint.as_deref().map_or(Vector::ZERO, &field).extend(0.0).to_array();
    }
    Vectors::split(F::gather(
        #[inline(always)]
        |lane| &rows[lane],
    ))
    .0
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
    fn build(&mut self, sides: &[Side; 2], bodies: &Bodies, rate: f32, is_cold: bool) {
        self.total += self.impulse;
        let mut velocities = [bodies.velocity::<F>(&sides[0]), bodies.velocity(&sides[1])];
        let mut error = self.apart;
        for side in 0..2 {
            let (sign, basis) = (F::splat([-1.0, 1.0][side]), bodies.basis::<F>(&sides[side]));
            let ((axis, w), anchor) = (bodies.rotation::<F>(&sides[side]), self.anchors[side]);
            let twice = axis.cross(anchor) * F::splat(2.0);
            let arm = anchor + twice * w + axis.cross(twice);
            error += (arm + bodies.moved(&sides[side]).linear) * sign;
            let arms = [
                basis[1] * arm.z - basis[2] * arm.y,
                basis[2] * arm.x - basis[0] * arm.z,
                basis[0] * arm.y - basis[1] * arm.x,
            ];
            let (velocity, mut turn) = (&mut velocities[side], combined(&arms, self.impulse));
            if is_cold {
                self.inverse_masses[side] = bodies.inverse_mass(&sides[side]);
                velocity.linear += self.impulse.times(self.inverse_masses[side]) * sign;
            } else {
                turn -= combined(&self.arms[side], self.impulse);
            }
            velocity.angular += turn * sign;
            self.arms[side] = arms;
            bodies.set_velocity(&sides[side], velocity);
        }
        let (size, most) = (error.dot(error).sqrt() * F::splat(rate), F::splat(MOST_CORRECTION));
        self.bias = error * (F::splat(rate) * most / size.max(most));
        self.invert();
    }

    /// Through its factors, so that a locked direction gets no impulse.
    #[inline(always)]
    fn invert(&mut self) {
        let ([a, b], own) = (&self.arms, self.inverse_masses[0] + self.inverse_masses[1]);
        let (x, y) = (along(a, a[0]) + along(b, b[0]), along(a, a[1]) + along(b, b[1]));
        let (padded, zero) = (F::splat(1.0 + 1e-5), F::zero());
        let first = ((x.x + own.x) * padded).inverse();
        let (yx, zx) = (x.y * first, x.z * first);
        let second = ((y.y + own.y) * padded - yx * x.y).inverse();
        let rest = y.z - zx * x.y;
        let zy = rest * second;
        let third =
            ((a[2].dot(a[2]) + b[2].dot(b[2]) + own.z) * padded - zx * x.z - zy * rest).inverse();
        let far = yx * zy - zx;
        let (xz, yz) = (far * third, zero - zy * third);
        let xy = far * yz - yx * second;
        self.masses = [
            Vectors { x: first + yx * yx * second + far * xz, y: xy, z: xz },
            Vectors { x: xy, y: second - zy * yz, z: yz },
            Vectors { x: xz, y: yz, z: third },
        ];
    }

    #[inline(always)]
    fn solve(&mut self, sides: &[Side; 2], bodies: &Bodies, scale: f32, sweep: Sweep) {
        let Some(active) = sweep.active::<F>(sides, bodies.stamps) else { return };
        let (mut a, mut b): (Twists<F>, Twists<F>) =
            (bodies.velocity(&sides[0]), bodies.velocity(&sides[1]));
        let speed =
            b.linear - a.linear + along(&self.arms[1], b.angular) - along(&self.arms[0], a.angular);
        let excess = match sweep.pass {
            Pass::Push => {
                combined(&self.masses, speed + self.bias) * F::splat(scale)
                    + self.impulse * F::splat(1.0 - scale)
            }
            Pass::Relax => combined(&self.masses, speed),
        };
        let change = excess * (F::splat(-1.0) & active);
        self.impulse += change;
        a.linear -= change.times(self.inverse_masses[0]);
        a.angular -= combined(&self.arms[0], change);
        b.linear += change.times(self.inverse_masses[1]);
        b.angular += combined(&self.arms[1], change);
        bodies.set_velocity(&sides[0], &a);
        bodies.set_velocity(&sides[1], &b);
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
        let marked =
            |body: u32| if movers[body as usize].is_dynamic { body } else { body | READ_ONLY };
        colouring.sort(joints.iter().map(|joint| (joint.bodies.map(marked), 0)), movers, F::WIDTH);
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
        Some(Self { batches, colouring, joints: lanes, substep })
    }

    pub fn build(&mut self, bodies: Bodies, is_cold: bool) {
        let rate = Softness::of_net(self.substep).rate;
        self.colouring.each_batch::<F, _, _>(
            self.batches,
            &mut self.joints,
            #[inline(always)]
            |batch, sides, _| batch.build(sides, &bodies, rate, is_cold),
        );
    }

    pub fn sweep(&mut self, bodies: Bodies, sweep: Sweep) {
        let scale = Softness::of_net(self.substep).scale;
        self.colouring.each_batch::<F, _, _>(
            self.batches,
            &mut self.joints,
            #[inline(always)]
            |batch, sides, _| batch.solve(sides, &bodies, scale, sweep),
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
