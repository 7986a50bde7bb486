//! Clocks, medians and results: what every row shares.

use std::cell::{Cell, OnceCell};
use std::time::Instant;

use anyhow::{Context, Result};

use crate::engines::library;
use crate::engines::{BASELINE, BOX3D, Engine, PEERS, TALUS, World};
use crate::scenes::Scene;
use crate::scenes::stacks::{PILE_SIDE, pile};

/// How many steps a mean step is taken over.
pub const STEPS: usize = 300;

/// Short enough that a slow spell of the machine falls on every engine, and long enough that each
/// works from a warm cache.
const STEPS_A_TURN: usize = 20;

/// One line of the table.
pub struct Row {
    pub name: &'static str,
    /// The least speedup that we aim for.
    pub target: Option<f64>,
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
    /// The engines that ran but are not the reference.
    pub others: Vec<Timing>,
    /// Lines to print under the row.
    pub remarks: Vec<String>,
}

impl Outcome {
    pub fn against(talus_ms: f64, reference: Timing) -> Self {
        Self { talus_ms, reference, others: Vec::new(), remarks: Vec::new() }
    }

    /// Talus comes first, and the baseline is never the reference. One that ran alone is its own.
    pub fn against_fastest(engines: &[Engine], times: &[f64]) -> Result<Self> {
        let timing = |index: usize| Timing { name: engines[index].name, ms: times[index] };
        let peers = (1..engines.len()).filter(|index| engines[*index].is_peer());
        let fastest = peers.min_by(|a, b| times[*a].total_cmp(&times[*b]));
        let reference = fastest.or((engines.len() == 1).then_some(0)).context("no peer ran")?;
        let others = (1..engines.len()).filter(|index| *index != reference).map(timing).collect();
        Ok(Self { others, ..Self::against(times[0], timing(reference)) })
    }

    pub fn speedup(&self) -> f64 {
        self.reference.ms / self.talus_ms
    }
}

pub fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

pub fn create_all(engines: &[Engine], scene: &Scene) -> Vec<Box<dyn World>> {
    engines.iter().map(|engine| (engine.create)(scene)).collect()
}

pub struct Harness {
    pub runs: usize,
    pub counts_cpu_time: bool,
    /// How many times its usual size each scene is.
    pub scale: u32,
    /// The only engine to run, so that the process's memory is that engine's.
    pub alone: Option<Engine>,
    pub peers: Vec<Engine>,
    /// The flags that make another process load the same libraries.
    pub library_flags: Vec<String>,
    /// The resident memory that is no engine's.
    pub idle_kb: Cell<f64>,
    started: Instant,
    yardstick: OnceCell<f64>,
}

impl Harness {
    pub fn new() -> Self {
        Self {
            runs: 5,
            counts_cpu_time: false,
            scale: 1,
            alone: None,
            peers: PEERS.to_vec(),
            library_flags: Vec::new(),
            idle_kb: Cell::new(0.0),
            started: Instant::now(),
            yardstick: OnceCell::new(),
        }
    }

    /// Talus, the chosen peers, and the baseline if there is one.
    pub fn engines(&self) -> Vec<Engine> {
        self.engines_with(&self.peers)
    }

    pub fn engines_with(&self, peers: &[Engine]) -> Vec<Engine> {
        let baseline = library::BASELINE.get().map(|_| &BASELINE);
        let all = [&TALUS].into_iter().chain(peers).chain(baseline).copied();
        self.alone.map_or(all.collect(), |engine| vec![engine])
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

    /// Each contestant's mean step. They take turns, and who goes first rotates.
    pub fn step_in_turns<T>(&self, contestants: &mut [T], step: impl Fn(&mut T)) -> Vec<f64> {
        let mut means = vec![0.0; contestants.len()];
        for turn in 0..STEPS / STEPS_A_TURN {
            for index in (0..means.len()).cycle().skip(turn).take(means.len()) {
                let work = || (0..STEPS_A_TURN).for_each(|_| step(&mut contestants[index]));
                means[index] += self.time(work).1 / STEPS as f64;
            }
        }
        means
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
        let scene = pile(PILE_SIDE);
        let run = || self.step_in_turns(&mut create_all(&[BOX3D], &scene), |world| world.step());
        let medians = self.medians(|| Ok(run()))?;
        Ok(*self.yardstick.get_or_init(|| medians[0]))
    }
}
