//! The step, and the three ways of taking it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, Once};

use super::stopwatch::Stopwatch;
use super::{World, reports};
use crate::error::{Error, Result};
use crate::scene::Solver;
use crate::types::{MAX_STEP, MIN_STEP, check};

/// Frame times that should add up to a step may fall short of it by this share, from rounding.
const ROUNDING: f64 = 1e-5;

/// A step whose solver is at work on another thread.
/// It uses no channel, since one leaves a destructor on the host's thread that blocks unloading.
pub struct Background {
    dt: f32,
    result: Mutex<Option<std::thread::Result<Solved>>>,
    done: Once,
}

/// The solver, and how long it took.
type Solved = (Box<Solver>, f32);

impl Background {
    pub fn wait(&self) {
        if self.dt > 0.0 {
            self.done.wait();
        }
    }

    fn swap_result(
        &self,
        result: Option<std::thread::Result<Solved>>,
    ) -> Option<std::thread::Result<Solved>> {
        std::mem::replace(&mut self.result.lock().expect("nothing panics under this lock"), result)
    }
}

impl World {
    pub fn step(&mut self, dt: f32) -> Result {
        self.check_step(dt)?;
        if dt > 0.0 {
            self.clock.fraction = 1.0;
            self.run_steps(dt, 1);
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
        self.run_steps(self.def.fixed_step, steps);
        (self.clock.unspent, self.clock.fraction) = (fraction * dt, fraction as f32);
        self.scene.mark_stepped_as_moved();
        Ok(steps)
    }

    pub fn step_begin(&mut self, dt: f32) -> Result {
        self.check_step(dt)?;
        let background = Arc::new(Background { dt, result: Mutex::new(None), done: Once::new() });
        if dt > 0.0 {
            self.drive(dt);
            self.on_workers(|world| world.prepare(dt, 1));
            self.scene.settle();
            let (mut solver, background) = (self.scene.lend_solver(), background.clone());
            self.workers.pool().spawn(move || {
                let mut watch = Stopwatch::start();
                let solved = catch_unwind(AssertUnwindSafe(|| solver.solve()));
                background.swap_result(Some(solved.map(|()| (solver, watch.lap()))));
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
        if let Some(solved) = background.swap_result(None) {
            let (solver, time) = solved.unwrap_or_else(|panic| resume_unwind(panic));
            self.scene.return_solver(solver);
            (self.timings.solve, self.clock.fraction) = (time, 1.0);
            self.on_workers(|world| world.finish(background.dt));
        }
        Ok(())
    }

    fn check_step(&self, dt: f32) -> Result {
        if dt != 0.0 {
            check::between("dt", dt, MIN_STEP, MAX_STEP)?;
        }
        self.events.check_backlog(self.def.event_limit)
    }

    fn run_steps(&mut self, dt: f32, count: u32) {
        for steps_left in (1..=count).rev() {
            self.drive(dt);
            // An idle world is not worth waking a thread for.
            if self.scene.is_idle() && self.destruction.is_idle() {
                self.one_step(dt, steps_left);
            } else {
                self.on_workers(|world| world.one_step(dt, steps_left));
            }
        }
    }

    fn one_step(&mut self, dt: f32, steps_left: u32) {
        self.prepare(dt, steps_left);
        let mut watch = Stopwatch::start();
        self.scene.solve();
        self.timings.solve = watch.lap();
        self.finish(dt);
    }

    /// The features that move bodies. They may wake a world that was idle.
    fn drive(&mut self, dt: f32) {
        self.characters.prepare(&mut self.scene, dt);
        self.characters.load_structures(&self.scene, &mut self.destruction);
        self.scene.settle();
    }

    fn prepare(&mut self, dt: f32, steps_left: u32) {
        let mut watch = Stopwatch::start();
        self.recorder.before_step(&self.scene, &self.destruction);
        self.scene.prepare(dt, steps_left);
        self.timings.prepare = watch.lap();
    }

    fn finish(&mut self, dt: f32) {
        let mut watch = Stopwatch::start();
        self.clock.step += 1;
        self.clock.time += f64::from(dt);
        self.events.begin_step(self.clock.step, self.clock.time);

        self.scene.finish(dt);
        reports::hits(&self.scene, &mut self.events);
        reports::joint_breaks(&self.scene, &mut self.events);
        reports::quarantine(&self.scene, &mut self.events);
        self.timings.contacts = watch.lap();

        self.destruction.step(&mut self.scene, &mut self.events, dt);
        self.timings.destruction = watch.lap();

        reports::bounds(&mut self.scene, &mut self.destruction, &mut self.events, &self.def);
        self.publish(true);
        self.events.end_step();
        self.recorder.capture(&self.scene, &self.destruction, dt);
        self.timings.events = watch.lap();
    }
}
