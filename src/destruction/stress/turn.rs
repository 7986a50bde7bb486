//! One piece's turn with the solver: starting a survey, paying for it, and acting on its verdict.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::case::Case;
use super::{Loading, Stress};
use crate::destruction::breaker::Backlog;
use crate::destruction::splitting::Kick;
use crate::destruction::thrown::PATIENCE;
use crate::destruction::{Breaker, Instance, Instances, PieceKey};
use crate::fracture::Command;
use crate::fracture::breakage::Breakage;
use crate::fracture::statics::{Statics, Survey, Undermining, Verdict};
use crate::math::Vector;
use crate::scene::Scene;
use crate::stress::{Job, TICKS_PER_BOND_ITERATION};

/// What starting a survey costs, in ticks: for itself, for each chunk, and for each test of touch.
const START_TICKS: u64 = 200;
const CHUNK_TICKS: u64 = 8;
const TOUCH_TICKS: u64 = 200;
/// A piece is large if it has this many chunks, and a step's budget has fewer ticks than this for each.
const LARGE_CHUNKS: u64 = 256;
const AMPLE_TICKS: u64 = 3000;
/// While contacts jitter, a change of less than this share, or these metres, is not solved for.
const JITTER: f32 = 0.01;
/// A survey is dropped if its piece has less than this share of its mass left.
const LEAST_LEFT: f64 = 0.75;
/// Bearings may lift and settle this many times in a row, while nothing fails.
const MOST_RESEATINGS: u32 = 12;

#[derive(Clone, Serialize, Deserialize)]
pub struct Work {
    survey: Arc<Survey>,
    job: Job<(Arc<Statics>, Verdict)>,
    /// The piece's, as the survey began.
    mass: f64,
}

impl Stress {
    /// Does the work that this step's budgets will pay for, on the surveys that are in hand. Copies
    /// of a job share its progress, so this changes no outcome.
    pub fn solve_ahead(&self, instances: &Instances) {
        for instance in self.busy.iter().filter_map(|&key| instances.get(key)) {
            let mut budget = instance.stress_budget();
            let queue =
                instance.unsolved.iter().filter_map(|&at| instance.piece(at).loading.as_deref());
            for Loading { work, statics, .. } in queue {
                if let Some(Work { survey, job, .. }) = work.as_ref().filter(|_| budget > 0) {
                    job.clone()
                        .advance(&mut budget, |meter| survey.clone().run(statics.clone(), meter));
                }
            }
        }
    }

    /// Works on the piece at the head of the queue. Returns whether it has left that place.
    pub(super) fn take_turn(
        &mut self,
        instances: &mut Instances,
        backlog: &mut Backlog,
        scene: &Scene,
        key: PieceKey,
        budget: &mut u64,
        now: f64,
    ) -> bool {
        let instance = &instances[key.instance];
        let piece = instance.structure.piece(key.number);
        let (mass, is_paused) =
            (piece.moments.mass, piece.is_anchored() && now < instance.shedding_ends);
        let chunks = piece.chunks.len() as u64;
        let is_large = chunks >= LARGE_CHUNKS && instance.stress_budget() < AMPLE_TICKS * chunks;
        let mut loading =
            instances.piece_mut(key).loading.take().expect("only loaded pieces are queued");
        if loading.work.as_ref().is_some_and(|work| mass < LEAST_LEFT * work.mass) {
            loading.abandon();
        }
        // Loads may have changed while a case was held, so the end of one calls for another look.
        let (was_held, mut overhead) = (loading.work.is_some(), 1);
        // One that awaits a split has no settled shape to solve.
        if !was_held && !instances.piece(key).is_cracked && !is_paused {
            let survey =
                self.start(&instances[key.instance], scene, key, &mut loading, &mut overhead);
            if survey.as_ref().is_some_and(Survey::has_new_layout) {
                loading.statics.iter_mut().for_each(|old| Arc::make_mut(old).solver.retire());
            }
            loading.work =
                survey.map(|survey| Work { survey: Arc::new(survey), job: Job::default(), mass });
        }
        // A large survey waits for the next step, where another thread can work on it beside the solver.
        if is_large && !was_held && loading.work.is_some() {
            *budget = budget.saturating_sub(overhead);
            instances.piece_mut(key).loading = Some(loading);
            instances[key.instance].unsolved.rotate_left(1);
            return true;
        }
        let last = &loading.statics;
        let outcome = loading.work.as_mut().and_then(|Work { survey, job, .. }| {
            job.advance(budget, |meter| survey.clone().run(last.clone(), meter))
        });
        // This is paid after the solve, so that a small budget is not all spent on preparing.
        *budget = budget.saturating_sub(overhead);
        if let Some((statics, verdict)) = outcome.as_deref() {
            (loading.work, loading.statics) = (None, Some(statics.clone()));
            loading.reseat(&verdict.reseated);
            if !(verdict.opened.is_empty()
                && verdict.crushed.is_empty()
                && verdict.reseated.is_empty())
            {
                // A hit goes on acting until the crack that it began has run.
                loading.offer(
                    loading.case.as_ref().map(|case| case.passing.clone()).unwrap_or_default(),
                );
            }
        }
        let is_hit = loading.case.as_ref().is_some_and(|case| !case.passing.is_empty());
        let comes_back = was_held || is_hit || !loading.waiting.is_empty() || !loading.is_settled();
        let stays = loading.work.is_some();
        loading.is_queued = stays;
        instances.piece_mut(key).loading = Some(loading);
        if !stays {
            instances[key.instance].unsolved.pop_front();
            if comes_back {
                self.review(instances, key);
            }
            let mut breaker = Breaker { instances, stress: self, backlog };
            outcome.inspect(|outcome| carry_out(&mut breaker, key, &outcome.1, now));
        }
        !stays
    }

    /// Nothing, if all is as the last survey found it.
    fn start(
        &mut self,
        instance: &Instance,
        scene: &Scene,
        key: PieceKey,
        loading: &mut Loading,
        overhead: &mut u64,
    ) -> Option<Survey> {
        let piece = instance.structure.piece(key.number);
        if !std::mem::replace(&mut loading.knows_ground, true) && piece.is_anchored() {
            let (bearings, grounds) = instance.find_bearings(scene, key.number);
            self.grounds.extend(grounds.into_iter().map(|body| (body, key)));
            if !bearings.iter().map(|it| it.chunk).eq(loading.bearings.iter().map(|it| it.chunk)) {
                (loading.bearings, loading.is_current) = (bearings, false);
            }
        }
        let tolerance = if std::mem::take(&mut loading.is_still) { 1e-5 } else { JITTER };
        let case = Case::of(scene, self, instance, key, std::mem::take(&mut loading.waiting));
        let reach = scene.bodies[instance.piece(key.number).body].mass.reach;
        let is_solved = loading.is_current
            && loading.case.as_ref().is_some_and(|held| held.is_like(&case, reach, tolerance));
        if is_solved && loading.is_checked {
            return None;
        }
        let last = (loading.statics.as_deref(), loading.is_current);
        let mut survey =
            Survey::new(&instance.asset, instance.target(key.number), &loading.bearings, last);
        survey.is_moving = case.is_moving;
        survey.may_reseat = loading.reseatings < MOST_RESEATINGS;
        let may_shed = piece.is_anchored() && instance.settings.stress.undermining_reach > 0.0;
        survey.undermining = case
            .down()
            .filter(|_| may_shed)
            .map(|down| Undermining { down, intact: instance.intact_reaches.clone() });
        *overhead += START_TICKS + CHUNK_TICKS * piece.chunks.len() as u64;
        if !is_solved {
            let (loads, tested) = case.loads(scene, instance, key.number);
            *overhead += TOUCH_TICKS * tested as u64;
            (survey.loads, loading.case) = (Some(loads), Some(case));
        }
        (loading.is_current, loading.is_checked) = (true, true);
        Some(survey)
    }
}

/// The verdict is that of the piece as it was, so some of what it names may have left.
fn carry_out(breaker: &mut Breaker, key: PieceKey, verdict: &Verdict, now: f64) {
    let Instance { asset, structure, settings, intact_reaches, .. } =
        &mut breaker.instances[key.instance];
    if verdict.intact_reaches.is_some() {
        intact_reaches.clone_from(&verdict.intact_reaches);
    }
    let own = |chunks: &[u32]| -> Vec<u32> {
        chunks.iter().copied().filter(|&chunk| structure.piece_of(chunk) == key.number).collect()
    };
    let (crushed, shed) = (own(&verdict.crushed), own(&verdict.shed));
    let mut opened = verdict.opened.clone();
    opened.retain(|&bond| structure.piece_of(asset.bond(bond).chunks[0]) == key.number);
    if opened.is_empty() && crushed.is_empty() {
        return;
    }
    opened.iter().for_each(|&bond| structure.open(bond));
    opened.retain(|&bond| structure.holds(bond));
    let centre = opened.iter().map(|&bond| asset.bond(bond).section.centroid).sum::<Vector>()
        / opened.len().max(1) as f32;
    let kick = Kick::of_speed(centre, f32::INFINITY, settings.stress.split_speed);
    let commands: Vec<Command> =
        opened.iter().map(|&bond| Command::Bond { bond, amount: 1.0 }).collect();
    breaker.apply(key.instance, &commands, Some(kick));
    breaker.inflict(key, &Breakage { crushed, ..Breakage::default() });
    if !shed.is_empty() {
        breaker.instances[key.instance].shedding_ends = now + f64::from(PATIENCE);
        breaker.throw(key, shed.into_iter().map(|chunk| (chunk, Vector::ZERO)));
    }
    breaker.stress.rebuild(breaker.instances, key);
}

impl Instance {
    /// For one step, in ticks.
    pub(super) fn stress_budget(&self) -> u64 {
        u64::from(self.settings.stress.bond_iterations) * TICKS_PER_BOND_ITERATION
    }
}

impl Loading {
    /// Drops the survey in hand.
    pub(super) fn abandon(&mut self) {
        if self.work.take().is_some() {
            let unfinished = self.case.take().map(|case| case.passing);
            self.offer(unfinished.unwrap_or_default());
        }
        self.is_current = false;
    }

    fn reseat(&mut self, chunks: &[u32]) {
        self.reseatings = if chunks.is_empty() { 0 } else { self.reseatings + 1 };
        for chunk in chunks {
            if let Ok(at) = self.bearings.binary_search_by_key(chunk, |bearing| bearing.chunk) {
                self.bearings[at].is_lifted ^= true;
                self.is_current = false;
            }
        }
    }
}
