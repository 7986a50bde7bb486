//! Clocks, medians and results: what every row shares.

use std::cell::OnceCell;
use std::time::Instant;

use anyhow::Result;

use crate::engines::{BOX3D, Engine};
use crate::scenes;

/// One line of the table.
pub struct Row {
    pub name: &'static str,
    /// The least speedup that we aim for.
    pub target: f64,
    /// Fails if the engines did not do the same work.
    pub run: fn(&Harness) -> Result<Outcome>,
}

#[derive(Clone, Copy)]
pub struct Timing {
    pub name: &'static str,
    pub ms: f64,
}

pub struct Outcome {
    pub talus_ms: f64,
    pub reference: Timing,
    /// The peers that ran but are not the reference.
    pub others: Vec<Timing>,
}

impl Outcome {
    pub fn against(talus_ms: f64, reference: Timing) -> Self {
        Self { talus_ms, reference, others: Vec::new() }
    }

    /// Talus comes first in `timings`, and the reference second. One that ran alone is its own.
    pub fn against_next(timings: &[Timing]) -> Self {
        let (reference, others) = timings[1..].split_first().unwrap_or((&timings[0], &[]));
        Self { talus_ms: timings[0].ms, reference: *reference, others: others.to_vec() }
    }

    /// Talus comes first in `timings`.
    pub fn against_fastest(mut timings: Vec<Timing>) -> Self {
        timings[1..].sort_by(|a, b| a.ms.total_cmp(&b.ms));
        Self::against_next(&timings)
    }

    pub fn speedup(&self) -> f64 {
        self.reference.ms / self.talus_ms
    }
}

pub struct Harness {
    pub runs: usize,
    pub counts_cpu_time: bool,
    /// How many times its usual size each scene is.
    pub scale: u32,
    /// The only engine to run, so that the process's memory is that engine's.
    pub alone: Option<Engine>,
    started: Instant,
    yardstick: OnceCell<f64>,
}

impl Harness {
    pub fn new() -> Self {
        let (started, yardstick) = (Instant::now(), OnceCell::new());
        Self { runs: 5, counts_cpu_time: false, scale: 1, alone: None, started, yardstick }
    }

    pub fn engines(&self, usual: &[Engine]) -> Vec<Engine> {
        self.alone.map_or(usual.to_vec(), |engine| vec![engine])
    }

    /// The side of a square with `scale` times the area of one of this side.
    pub fn side(&self, usual: u32) -> u32 {
        (f64::from(usual) * f64::from(self.scale).sqrt()).round() as u32
    }

    fn now_ms(&self) -> f64 {
        if !self.counts_cpu_time {
            return self.started.elapsed().as_secs_f64() * 1e3;
        }
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: `time` outlives the call.
        unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
        time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
    }

    /// What `work` returned, and its milliseconds.
    pub fn time<T>(&self, work: impl FnOnce() -> T) -> (T, f64) {
        let start = self.now_ms();
        let result = work();
        (result, self.now_ms() - start)
    }

    /// Repeats a run that times each contestant once, and gives the median of each.
    pub fn medians(&self, mut run: impl FnMut() -> Result<Vec<f64>>) -> Result<Vec<f64>> {
        let runs = (0..self.runs).map(|_| run()).collect::<Result<Vec<_>>>()?;
        let median = |contestant: usize| {
            let mut times: Vec<f64> = runs.iter().map(|run| run[contestant]).collect();
            times.sort_by(f64::total_cmp);
            (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2.0
        };
        Ok((0..runs[0].len()).map(median).collect())
    }

    /// The outcome of a job that no peer does. `run` returns its milliseconds.
    pub fn against_yardstick(&self, mut run: impl FnMut() -> Result<f64>) -> Result<Outcome> {
        let talus_ms = self.medians(|| Ok(vec![run()?]))?[0];
        let ms = if self.alone.is_some() { talus_ms } else { self.yardstick()? };
        Ok(Outcome::against(talus_ms, Timing { name: "yardstick", ms }))
    }

    /// Box3D's mean step of `pile` on one thread, measured once for each run of the program.
    fn yardstick(&self) -> Result<f64> {
        if let Some(ms) = self.yardstick.get() {
            return Ok(*ms);
        }
        let scene = scenes::pile(scenes::PILE_SIDE, 0.0, 1);
        let steps = crate::rigid::STEPS;
        let medians = self.medians(|| {
            let mut world = (BOX3D.create)(&scene);
            Ok(vec![self.time(|| (0..steps).for_each(|_| world.step())).1 / steps as f64])
        })?;
        Ok(*self.yardstick.get_or_init(|| medians[0]))
    }
}
