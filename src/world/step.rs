//! The step, and the three ways of taking it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Once};

use parking_lot::Mutex;

use super::stopwatch::Stopwatch;
use super::{World, reports};
use crate::destruction::{Destruction, contact_cap};
use crate::error::{Error, Result};
use crate::replay::Sight;
use crate::scene::{Scene, StepSettings, Stepper};
use crate::types::{MAX_STEP, MIN_STEP, check};

/// Frame times that should add up to a step may fall short of it by this share, from rounding.
const ROUNDING: f64 = 1e-5;

/// A step whose solver is at work on another thread.
pub struct Background {
    dt: f32,
    /// Passes from the thread that solves to the one that finishes, which takes it after `done`.
    result: Mutex<Option<std::thread::Result<Solved>>>,
    /// The host waits on this. A channel would leave a destructor on its thread: see `platform`.
    done: Once,
}

/// The stepper, and how long it took.
type Solved = (Stepper, f32);

fn solve(
    mut stepper: Stepper,
    scene: &Scene,
    destruction: &Destruction,
    settings: StepSettings,
) -> Solved {
    let mut watch = Stopwatch::start();
    if !scene.is_idle() {
        crate::threads::alongside(
            || {
                stepper.step(scene, settings, &|contacts| {
                    contact_cap(&destruction.instances, scene, contacts)
                })
            },
            || destruction.solve_stress_ahead(),
        );
    }
    (stepper, watch.lap())
}

impl Background {
    pub fn wait(&self) {
        if self.dt > 0.0 {
            self.done.wait();
        }
    }
}

impl World {
    pub fn step(&mut self, dt: f32) -> Result {
        self.check_step(dt)?;
        if dt > 0.0 {
            self.clock.fraction = 1.0;
            self.hasten_targets();
            self.run_step(dt);
        }
        Ok(())
    }

    /// Takes as many fixed steps as `elapsed` pays for, and returns how many.
    pub fn advance(&mut self, elapsed: f32) -> Result<u32> {
        check::not_negative("elapsed", elapsed)?;
        self.events.check_backlog(self.def.event_limit)?;
        let dt = f64::from(self.def.fixed_step);
        let due = (self.clock.unspent + f64::from(elapsed)) / dt;
        let whole = (due + ROUNDING).floor();
        let fraction = (due - whole).max(0.0);
        let steps = whole.min(self.def.max_steps.into()) as u32;
        let Scene { kinematics, frame_forces, bodies, .. } = &mut *self.scene;
        kinematics.schedule_targets(bodies, ((f64::from(steps) + fraction) * dt) as f32);
        let (frame, mut covered) = (frame_forces.begin_frame(bodies), self.clock.unspent);
        for _ in 0..steps {
            let seconds = (dt - std::mem::take(&mut covered)).max(0.0) as f32;
            self.scene.frame_forces.spend_frame(&frame, seconds);
            self.run_step(self.def.fixed_step);
        }
        self.scene.frame_forces.spend_frame(&frame, (fraction * dt - covered).max(0.0) as f32);
        (self.clock.unspent, self.clock.fraction) = (fraction * dt, fraction as f32);
        self.scene.mark_stepped_as_moved();
        Ok(steps)
    }

    pub fn step_begin(&mut self, dt: f32) -> Result {
        self.check_step(dt)?;
        let background = Arc::new(Background { dt, result: Mutex::new(None), done: Once::new() });
        if dt > 0.0 {
            self.hasten_targets();
            self.drive(dt);
            let (stepper, settings) = self.on_workers(|world| world.prepare(dt));
            let (scene, destruction) = (self.scene.lend(), self.destruction.lend());
            let background = background.clone();
            self.workers.pool().spawn(move || {
                let solved = catch_unwind(AssertUnwindSafe(|| {
                    solve(stepper, &scene, &destruction, settings)
                }));
                drop((scene, destruction));
                *background.result.lock() = Some(solved);
                background.done.call_once(|| ());
            });
        }
        self.background = Some(background);
        Ok(())
    }

    pub fn step_end(&mut self) -> Result {
        let none = || Error::invalid("no step has been begun");
        let background = self.background.take().ok_or_else(none)?;
        background.wait();
        if background.dt > 0.0 {
            self.scene.reclaim();
            self.destruction.reclaim();
            self.clock.fraction = 1.0;
            self.on_workers(|world| {
                let solved = background.result.lock().take().expect("the solver is done");
                world.finish(solved.unwrap_or_else(|panic| resume_unwind(panic)), background.dt);
            });
        }
        Ok(())
    }

    fn check_step(&self, dt: f32) -> Result {
        if dt != 0.0 {
            check::between("dt", dt, MIN_STEP, MAX_STEP)?;
        }
        self.events.check_backlog(self.def.event_limit)
    }

    fn hasten_targets(&mut self) {
        let Scene { kinematics, bodies, .. } = &mut *self.scene;
        kinematics.hasten_targets(bodies);
    }

    fn run_step(&mut self, dt: f32) {
        self.drive(dt);
        // An idle world is not worth waking a thread for.
        if self.scene.is_idle() && self.destruction.is_idle() {
            self.one_step(dt);
        } else {
            self.on_workers(|world| world.one_step(dt));
        }
    }

    fn one_step(&mut self, dt: f32) {
        let (stepper, settings) = self.prepare(dt);
        self.finish(solve(stepper, &self.scene, &self.destruction, settings), dt);
    }

    /// The features that move bodies. They may wake a world that was idle.
    fn drive(&mut self, dt: f32) {
        if self.network.has_client() {
            let (network, mut parts) = self.networked();
            network.play(&mut parts, dt);
            self.publish(false);
        }
        self.scene.apply_frame_forces(dt);
        self.characters.prepare(&mut self.scene, dt);
        self.characters.load_structures(&self.scene, &mut self.destruction);
        self.scene.settle();
    }

    fn prepare(&mut self, dt: f32) -> (Stepper, StepSettings) {
        let mut watch = Stopwatch::start();
        self.recorder.before_step(Sight {
            scene: &self.scene,
            destruction: &self.destruction,
            vehicles: &self.vehicles,
        });
        self.scene.prepare(dt);
        self.vehicles.prepare(&mut self.scene, dt);
        self.timings.prepare = watch.lap();
        (self.scene.take_stepper(), StepSettings { dt, firm_stacks: self.def.firm_stacks == 1 })
    }

    fn finish(&mut self, (stepper, time): Solved, dt: f32) {
        self.timings.solve = time;
        let mut watch = Stopwatch::start();
        self.clock.step += 1;
        self.clock.time += f64::from(dt);
        self.events.begin_step(self.clock.step, self.clock.time);

        self.scene.finish(stepper, dt);
        reports::hits(&self.scene, &mut self.events);
        reports::joint_breaks(&self.scene, &mut self.events);
        self.scene.splashes.drain(..).for_each(|splash| self.events.raise(splash));
        reports::quarantine(&self.scene, &mut self.events);
        self.timings.contacts = watch.lap();

        self.destruction.step(&mut self.scene, &mut self.events, dt);
        self.timings.destruction = watch.lap();

        reports::bounds(&mut self.scene, &mut self.destruction, &mut self.events, &self.def);
        self.publish(true);
        self.events.end_step();
        self.recorder.capture(
            Sight { scene: &self.scene, destruction: &self.destruction, vehicles: &self.vehicles },
            dt,
        );
        self.timings.events = watch.lap();
    }
}
