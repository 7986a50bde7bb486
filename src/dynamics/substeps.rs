//! The substeps: gravity, a push, the move, and a relax, in that order.

use rayon::prelude::*;
use wide::f32x4;

use super::colouring::Colouring;
use super::free_motion::{Care, Entries};
use super::joints::{Joints, Net, Patterns, Pins};
use super::rows::{Pass, RowMemory, Rows, Sweep};
use super::states::{Bodies, Inertia, Stamps, State};
use super::stiffening::stiffen;
use super::twist::{Twist, packed, unpacked};
use super::wheels::WheelRows;
use super::{Chassis, Joint, Link, Mover, Step};
use crate::contact::Impulses;
use crate::lanes::Lanes;
use crate::math::Vector;

/// The most sweeps of each pass in a substep, unless a body asks for more.
const PUSH_SWEEPS: u8 = 8;
const RELAX_SWEEPS: u8 = 2;
const TASK_BODIES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effort {
    pub substeps: u8,
    /// Sweeps over all rows, in each pass.
    pub passes: u8,
    /// Whether jointed bodies get their inertia, and so patches their rows, anew in each substep.
    pub rebuilds: bool,
}

/// The constraints of the islands that are solved together.
pub struct Task<'a, 'b, 'c, 'd> {
    pub links: &'a mut Vec<Link<'b>>,
    pub belts: &'a [Vector],
    pub joints: Vec<&'c mut Joint<'d>>,
    pub chassis: Vec<&'c mut Chassis>,
}

#[derive(Default)]
pub struct Workspace {
    tables: Tables,
    patterns: Patterns,
    /// For contacts, and for nets.
    colourings: [Colouring; 2],
    narrow: Batches<f32x4>,
    #[cfg(target_arch = "x86_64")]
    wide: Batches<crate::lanes::Eight>,
    /// Lets a test compare the widths.
    #[cfg(test)]
    pub stays_narrow: bool,
}

type Batches<F> = (RowMemory<F>, Vec<Pins<F>>);

/// By mover.
#[derive(Default)]
pub struct Tables {
    pub states: Vec<State>,
    pub inertias: Vec<Inertia>,
    pub stamps: Stamps,
    care: Vec<Care>,
    /// Those that turn, that precess, and that feel a field, in each substep.
    turning: Vec<u32>,
    precessing: Vec<u32>,
    in_fields: Vec<u32>,
}

impl Workspace {
    pub fn solve(
        &mut self,
        step: Step,
        effort: Effort,
        movers: &mut [Mover],
        Task { links, belts, joints, chassis }: Task,
    ) -> Vec<Impulses> {
        let substep = step.dt / f32::from(effort.substeps);
        let wheels = chassis.into_iter().map(|chassis| WheelRows::new(chassis, substep)).collect();
        let (tables, links) = (&mut self.tables, (links, belts));
        let (all, joints) = (Joints::default(), (joints, &mut self.patterns));
        let run = Run { step, effort, substep, movers, tables, joints: all, wheels, sweeps: 1 };
        #[cfg(target_arch = "x86_64")]
        if crate::lanes::Eight::is_available() {
            #[cfg(test)]
            if self.stays_narrow {
                return run.solve(links, joints, &mut self.colourings, &mut self.narrow);
            }
            return run.solve(links, joints, &mut self.colourings, &mut self.wide);
        }
        run.solve(links, joints, &mut self.colourings, &mut self.narrow)
    }
}

struct Run<'a, 'b> {
    step: Step<'a>,
    effort: Effort,
    substep: f32,
    movers: &'a mut [Mover],
    tables: &'a mut Tables,
    joints: Joints<'b>,
    wheels: Vec<WheelRows<'b>>,
    /// The number of the last sweep.
    sweeps: u32,
}

impl Tables {
    fn bodies(&mut self) -> Bodies<'_> {
        Bodies::new(&mut self.states, &self.inertias, &self.stamps)
    }

    /// Visits all the movers, as many at a time as there are lanes.
    #[inline(always)]
    fn each_run<F: Lanes>(&mut self, movers: &mut [Mover], visit: impl Fn(Entries) + Sync) {
        let task = |(movers, states, inertias, care): (&mut [_], &mut [_], &mut [_], &mut [_])| {
            F::run(
                #[inline(always)]
                || {
                    for (movers, first) in movers.chunks_mut(F::WIDTH).zip((0..).step_by(F::WIDTH))
                    {
                        let (states, inertias) = (&mut states[first..], &mut inertias[first..]);
                        visit(Entries { movers, states, inertias, care: &mut care[first..] });
                    }
                },
            );
        };
        if crate::threads::count() == 1 {
            return task((movers, &mut self.states, &mut self.inertias, &mut self.care));
        }
        let tasks = (
            movers.par_chunks_mut(TASK_BODIES),
            self.states.par_chunks_mut(TASK_BODIES),
            self.inertias.par_chunks_mut(TASK_BODIES),
            self.care.par_chunks_mut(TASK_BODIES),
        );
        tasks.into_par_iter().for_each(task);
    }
}

impl<'b> Run<'_, 'b> {
    fn solve<F: Lanes>(
        mut self,
        links: (&mut Vec<Link>, &[Vector]),
        (joints, patterns): (Vec<&'b mut Joint>, &mut Patterns),
        [of_rows, of_net]: &mut [Colouring; 2],
        (row_memory, pins): &mut Batches<F>,
    ) -> Vec<Impulses> {
        let nets;
        (self.joints, nets) = Joints::new::<F>(joints, self.movers, patterns, self.substep);
        let mut rows = Rows::new(links, self.movers, (of_rows, row_memory), self.substep);
        let mut net = Net::new(nets, self.movers, (of_net, pins), self.substep);
        self.begin::<F>();
        for number in 0..self.effort.substeps {
            let is_built_anew = number == 0 || self.effort.rebuilds;
            if number > 0 && is_built_anew {
                rows.store();
                self.renew_jointed_inertia();
            }
            self.tend::<F>();
            self.accelerate(is_built_anew);
            if is_built_anew {
                rows.build(self.tables.bodies(), number > 0);
            }
            net.iter_mut().for_each(|net| net.build(self.tables.bodies(), is_built_anew));
            self.joints.build(self.tables.bodies());
            for wheels in &mut self.wheels {
                if is_built_anew {
                    wheels.build(self.movers, &mut self.tables.states, &self.tables.inertias);
                }
                wheels.prepare(&self.tables.states);
            }
            self.sweep(&mut rows, &mut net, Pass::Push);
            self.advance::<F>();
            self.sweep(&mut rows, &mut net, Pass::Relax);
            self.joints.tally(&mut self.tables.inertias);
        }
        rows.bounce(self.tables.bodies());
        rows.store();
        net.iter_mut().for_each(|net| net.finish(self.step.dt));
        std::mem::take(&mut self.joints).finish(self.tables.bodies(), self.step.dt);
        self.wheels.drain(..).for_each(WheelRows::finish);
        self.finish::<F>();
        rows.end()
    }

    fn begin<F: Lanes>(&mut self) {
        let (tables, count) = (&mut *self.tables, self.movers.len());
        tables.states.resize(count, State::default());
        tables.inertias.resize(count, Inertia::default());
        tables.care.clear();
        tables.care.resize(count, Care::default());
        tables.stamps.reset(count);
        let stiffening = self.joints.stiffening();
        for &(at, _) in &stiffening {
            tables.care[at as usize].is_jointed = true;
        }
        for (mover, care) in self.movers.iter_mut().zip(&tables.care) {
            let kept = if care.is_jointed { 0.5 } else { 0.0 };
            mover.memory.stiffening = mover.memory.stiffening.times(kept);
        }
        for (at, inertia) in stiffening {
            stiffen(&mut self.movers[at as usize], inertia);
        }
        let (dt, substep) = (self.step.dt, self.substep);
        tables.each_run::<F>(
            self.movers,
            #[inline(always)]
            |entries| entries.begin::<F>(dt, substep),
        );
        let Tables { care, turning, precessing, in_fields, .. } = tables;
        [&mut *turning, precessing, in_fields].into_iter().for_each(Vec::clear);
        for (care, at) in care.iter().zip(0..).filter(|(care, _)| care.turns_in_substeps()) {
            turning.push(at);
            precessing.extend(care.precesses.then_some(at));
        }
        if !self.step.gravity.fields.is_empty() {
            in_fields
                .extend((0..count as u32).filter(|&at| self.movers[at as usize].field.is_some()));
        }
    }

    fn renew_jointed_inertia(&mut self) {
        for (at, added) in self.joints.stiffening() {
            let (mover, at) = (&mut self.movers[at as usize], at as usize);
            let (state, inertia) = (&mut self.tables.states[at], &mut self.tables.inertias[at]);
            if !mover.is_dynamic {
                continue;
            }
            mover.velocity = unpacked(state.velocity.linear);
            mover.spin = inertia.unscaled(state.velocity.angular);
            stiffen(mover, added);
            let turns = [state.moved, inertia.initial].map(|twist| inertia.unscaled(twist.angular));
            let scale = inertia.weigh(mover, self.substep);
            state.velocity = Twist::new(mover.velocity, scale * mover.spin);
            [state.moved.angular, inertia.initial.angular] = turns.map(|turn| packed(scale * turn));
        }
    }

    fn tend<F: Lanes>(&mut self) {
        let Tables { states, inertias, care, precessing, in_fields, .. } = self.tables;
        for at in in_fields.iter().map(|&at| at as usize) {
            let mover = &mut self.movers[at];
            let Some(pull) = mover.field else { continue };
            let place = pull.from + unpacked(states[at].moved.linear);
            let gravity = self.step.gravity.pull(Some(pull.field), place);
            mover.gravity = gravity.unwrap_or_default() * mover.tuning.gravity_scale;
            inertias[at].set_pull(mover, self.substep);
        }
        let mut all = Entries { movers: self.movers, states, inertias, care };
        F::run(
            #[inline(always)]
            || {
                for places in precessing.chunks(F::WIDTH) {
                    all.precess::<F>(places, self.substep);
                }
            },
        );
    }

    /// What the contacts did in one substep is where they start in the next, so warming them is one
    /// sum for each body. New rows apply their own impulses.
    fn accelerate(&mut self, is_built_anew: bool) {
        for (state, inertia) in self.tables.states.iter_mut().zip(&mut self.tables.inertias) {
            let warm =
                if is_built_anew { Twist::default() } else { state.velocity - inertia.start };
            inertia.start = state.velocity + inertia.pull;
            state.velocity = inertia.start + warm;
        }
    }

    fn sweep<F: Lanes>(&mut self, rows: &mut Rows<F>, net: &mut Option<Net<F>>, pass: Pass) {
        let passes = u32::from(self.effort.passes);
        let most = if pass == Pass::Push { PUSH_SWEEPS } else { RELAX_SWEEPS };
        for done in 0..passes + u32::from(most) - 1 {
            let is_full = done < passes;
            if !is_full && self.tables.stamps.latest() != self.sweeps {
                return;
            }
            self.sweeps += 1;
            let sweep = Sweep { pass, number: self.sweeps, is_first: done == 0, is_full };
            if is_full {
                self.wheels.iter_mut().for_each(|it| it.sweep(&mut self.tables.states, pass));
            }
            rows.sweep(self.tables.bodies(), sweep);
            net.iter_mut().for_each(|net| net.sweep(self.tables.bodies(), sweep));
            self.joints.sweep(self.tables.bodies(), sweep);
        }
    }

    fn advance<F: Lanes>(&mut self) {
        let Tables { states, inertias, care, turning, .. } = self.tables;
        for state in states.iter_mut() {
            state.moved = state.moved + state.velocity * self.substep;
        }
        let mut all = Entries { movers: self.movers, states, inertias, care };
        F::run(
            #[inline(always)]
            || {
                for places in turning.chunks(F::WIDTH) {
                    all.turn::<F>(places, self.substep);
                }
            },
        );
        self.wheels.iter_mut().for_each(|wheels| wheels.advance(states));
        self.joints.advance(self.tables.bodies());
    }

    fn finish<F: Lanes>(&mut self) {
        let dt = self.step.dt;
        self.tables.each_run::<F>(
            self.movers,
            #[inline(always)]
            |entries| entries.finish::<F>(dt),
        );
    }
}
