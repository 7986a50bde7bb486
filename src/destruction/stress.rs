//! Solving the stress of pieces in turn, within each destructible's budget.
//!
//! A load case is held until it is solved, and only a solved one breaks bonds. A piece whose loads
//! have not changed leaves the queue, and costs nothing until something puts it back.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::loads::{Push, Weight, total};
use super::splitting::Kick;
use super::{Destruction, Instance, PieceKey};
use crate::fracture::{Command, Statics};
use crate::id::{BodyKey, DestructibleKey};
use crate::math::{Isometry, Vector};
use crate::scene::Scene;
use crate::stress::Load;
use crate::types::GravityDef;

/// What other work costs, in bond iterations: setting up one bond, and testing one chunk for touch.
const SET_UP_COST: u64 = 8;
const TOUCH_COST: u64 = 12;
/// While contacts jitter, a change of less than this share, or these metres, is not solved for.
const JITTER: f32 = 0.01;
/// A change of spin that alters no acceleration by this much, in m/s², is not solved for.
const UNFELT: f32 = 0.01;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Stress {
    /// How many pieces have a `Loading`.
    pub pieces: usize,
    pub weights: BTreeMap<(PieceKey, BodyKey), Weight>,
    /// The keys of `weights`, the other way round.
    pub bearers: BTreeSet<(BodyKey, PieceKey)>,
    /// The pieces that something awake pressed on in the last step.
    pub pressed: Vec<PieceKey>,
    pub last_step: f32,
    /// The destructibles that have unsolved pieces.
    busy: BTreeSet<DestructibleKey>,
    /// As last seen, to notice a change.
    gravity: (Vector, Vec<(GravityDef, Isometry)>),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Loading {
    pub statics: Option<Statics>,
    /// Whether `statics` has the piece's present bonds and settings.
    is_current: bool,
    /// What the solver has solved, or is solving.
    case: Option<Case>,
    is_solving: bool,
    /// Whether that case's stresses have been compared with the bonds' present limits.
    is_checked: bool,
    is_queued: bool,
    /// Whether its loads have stopped changing since the last case began.
    is_still: bool,
    /// The hits and host loads of this step, and the strongest step's since the last case began.
    passing: Vec<Push>,
    waiting: Vec<Push>,
}

/// All that a piece's loads follow from, in the asset's frame.
#[derive(Clone, Serialize, Deserialize)]
struct Case {
    /// At a few of its chunks.
    gravity: [Vector; 3],
    spin: Vector,
    resting: Vec<Push>,
    passing: Vec<Push>,
}

impl Case {
    fn is_like(&self, other: &Self, reach: f32, tolerance: f32) -> bool {
        let alike = |a: &[Push], b: &[Push]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_like(b, tolerance))
        };
        let (spin, change) =
            (self.spin.length().max(other.spin.length()), self.spin.distance(other.spin));
        (self.gravity.iter().zip(other.gravity))
            .all(|(a, b)| a.distance(b) <= 2e-3 * a.length() + 1e-4)
            && (change <= 2e-3 * spin || 2.0 * change * spin * reach < UNFELT)
            && alike(&self.resting, &other.resting)
            && alike(&self.passing, &other.passing)
    }
}

impl Loading {
    fn offer(&mut self, pushes: Vec<Push>) {
        if total(&pushes) >= 0.99 * total(&self.waiting) {
            self.waiting = pushes;
        }
    }

    pub fn is_settled(&self) -> bool {
        self.is_current && self.is_checked && !self.is_solving
    }
}

impl Destruction {
    /// After a piece's bonds or settings have changed.
    pub(super) fn rebuild_stress(&mut self, key: PieceKey) {
        let instance = &self.instances[key.instance];
        let piece = instance.structure.piece(key.number);
        if instance.settings.stress.enabled == 0
            || instance.is_client()
            || (piece.chunks.len() == 1 && !piece.is_anchored())
        {
            return self.forget_stress(key);
        }
        self.stress.pieces += usize::from(self.piece(key).loading.is_none());
        self.piece_mut(key).loading.get_or_insert_default().is_current = false;
        self.review_stress(key);
    }

    /// After its bonds have lost health.
    pub(super) fn recheck_stress(&mut self, key: PieceKey) {
        if let Some(loading) = &mut self.piece_mut(key).loading {
            loading.is_checked = false;
            self.review_stress(key);
        }
    }

    /// After its loads have stopped changing.
    pub(super) fn sharpen_stress(&mut self, key: PieceKey) {
        if let Some(loading) = &mut self.piece_mut(key).loading {
            loading.is_still = true;
            self.review_stress(key);
        }
    }

    /// After its loads may have changed.
    pub(super) fn review_stress(&mut self, key: PieceKey) {
        let instance = &mut self.instances[key.instance];
        if let Some(loading) = &mut instance.piece_mut(key.number).loading
            && !std::mem::replace(&mut loading.is_queued, true)
        {
            instance.unsolved.push_back(key.number);
            self.stress.busy.insert(key.instance);
        }
    }

    pub(super) fn add_passing_loads(&mut self, key: PieceKey, pushes: Vec<Push>) {
        if let Some(loading) = &mut self.piece_mut(key).loading {
            loading.passing.extend(pushes);
            self.review_stress(key);
        }
    }

    pub(super) fn forget_stress(&mut self, key: PieceKey) {
        let Some(loading) = self.piece_mut(key).loading.take() else { return };
        self.stress.pieces -= 1;
        self.stress.pressed.retain(|&other| other != key);
        if loading.is_queued {
            self.instances[key.instance].unsolved.retain(|&number| number != key.number);
        }
        let bodies: Vec<BodyKey> = self.stress.weights_on(key).map(|(body, _)| body).collect();
        for body in bodies {
            self.stress.weights.remove(&(key, body));
            self.stress.bearers.remove(&(body, key));
        }
    }

    pub(super) fn solve_stress(&mut self, scene: &Scene) {
        if self.stress.pieces > 0 && self.stress.notices_gravity(scene) {
            let pieces: Vec<PieceKey> =
                self.homes.iter().flatten().map(|&(_, piece)| piece).collect();
            pieces.into_iter().for_each(|piece| self.review_stress(piece));
        }
        for key in std::mem::take(&mut self.stress.busy) {
            let Some(instance) = self.instances.get_mut(key) else { continue };
            for at in 0..instance.unsolved.len() {
                let loading = instance.piece_mut(instance.unsolved[at]).loading.as_mut();
                let loading = loading.expect("only loaded pieces are queued");
                let passing = std::mem::take(&mut loading.passing);
                loading.offer(passing);
            }
            let mut budget = u64::from(instance.settings.stress.bond_iterations);
            for _ in 0..instance.unsolved.len() {
                let number = self.instances[key].unsolved[0];
                if budget == 0
                    || !self.take_turn(scene, PieceKey { instance: key, number }, &mut budget)
                {
                    break;
                }
            }
            if !self.instances[key].unsolved.is_empty() {
                self.stress.busy.insert(key);
            }
        }
    }

    /// Works on the piece at the head of the queue. Returns whether it has left that place.
    fn take_turn(&mut self, scene: &Scene, key: PieceKey, budget: &mut u64) -> bool {
        let piece = self.piece_mut(key);
        let mut loading = piece.loading.take().expect("only loaded pieces are queued");
        // Loads may have changed while a case was held, so the end of one calls for another look.
        let was_held = loading.is_solving;
        // One that awaits a split has no settled shape to solve.
        let failures = match piece.is_cracked {
            true => Some(Vec::new()),
            false => self.solve(scene, key, &mut loading, budget),
        };
        let passing = loading.case.as_ref().map(|case| case.passing.clone()).unwrap_or_default();
        let comes_back =
            was_held || !passing.is_empty() || !loading.waiting.is_empty() || !loading.is_settled();
        if failures.as_ref().is_some_and(|failures| !failures.is_empty()) {
            // A hit goes on acting until the crack that it began has run.
            loading.offer(passing);
        }
        loading.is_queued = failures.is_none();
        self.piece_mut(key).loading = Some(loading);
        let Some(failures) = failures else { return false };
        self.instances[key.instance].unsolved.pop_front();
        if comes_back {
            self.review_stress(key);
        }
        if !failures.is_empty() {
            self.fail(key, &failures);
        }
        true
    }

    /// Returns the bonds that fail, or nothing if the budget ran out first.
    fn solve(
        &self,
        scene: &Scene,
        key: PieceKey,
        loading: &mut Loading,
        budget: &mut u64,
    ) -> Option<Vec<u32>> {
        let instance = &self.instances[key.instance];
        let (target, body) =
            (instance.target(key.number), &scene.bodies[instance.piece(key.number).body]);
        // This is paid after the solve, so that a small budget is not all spent on preparing.
        let mut overhead = 1;
        if !std::mem::replace(&mut loading.is_current, true) {
            let statics = Statics::new(target, loading.statics.as_ref());
            overhead += SET_UP_COST * statics.bonds.len() as u64;
            let unfinished = loading.case.take().filter(|_| loading.is_solving);
            loading.offer(unfinished.map(|case| case.passing).unwrap_or_default());
            (loading.statics, loading.is_solving) = (Some(statics), false);
        }
        let statics = loading.statics.as_mut().expect("a current loading has statics");
        if !loading.is_solving {
            let tolerance = if std::mem::take(&mut loading.is_still) { 1e-5 } else { JITTER };
            let case = self.case(scene, key, statics, std::mem::take(&mut loading.waiting));
            if !loading
                .case
                .as_ref()
                .is_some_and(|held| held.is_like(&case, body.mass.reach, tolerance))
            {
                overhead += statics.bonds.len() as u64
                    + TOUCH_COST * load(scene, instance, key.number, statics, &case);
                (loading.case, loading.is_solving, loading.is_checked) = (Some(case), true, false);
            }
        }
        loading.is_solving = !statics.solver.solve(budget) && !statics.solver.stalled();
        *budget = budget.saturating_sub(overhead);
        if loading.is_solving {
            return None;
        }
        let is_checked = std::mem::replace(&mut loading.is_checked, true);
        Some(if is_checked { Vec::new() } else { statics.failures(target) })
    }

    fn case(&self, scene: &Scene, key: PieceKey, statics: &Statics, passing: Vec<Push>) -> Case {
        let (instance, nodes) = (&self.instances[key.instance], statics.solver.nodes());
        let (gravity, body) =
            (gravity(scene, instance, key.number), &scene.bodies[self.piece(key).body]);
        let resting = self.stress.weights_on(key).flat_map(|(_, weight)| &weight.pushes);
        Case {
            gravity: [0, nodes.len() / 2, nodes.len() - 1]
                .map(|node| gravity(nodes[node].centroid)),
            spin: body.pose.rotation.inverse() * body.velocity.angular,
            resting: resting.copied().collect(),
            passing,
        }
    }

    fn fail(&mut self, key: PieceKey, bonds: &[u32]) {
        let Instance { asset, settings, .. } = &self.instances[key.instance];
        let centroids = bonds.iter().map(|&bond| asset.bond(bond).section.centroid);
        let centre = centroids.sum::<Vector>() / bonds.len() as f32;
        let kick = Kick::of_speed(centre, f32::INFINITY, settings.stress.split_speed);
        let commands: Vec<Command> =
            bonds.iter().map(|&bond| Command::Bond { bond, amount: 1.0 }).collect();
        self.apply(key.instance, &commands, Some(kick));
    }
}

/// The gravity that loads a point of a piece, in the asset's frame. A free piece falls with the
/// gravity at its centre, and feels only the difference from that.
fn gravity<'a>(
    scene: &'a Scene,
    instance: &Instance,
    number: u32,
) -> impl Fn(Vector) -> Vector + use<'a> {
    let piece = instance.piece(number);
    let (key, frame, body) = (piece.body, piece.frame(scene), &scene.bodies[piece.body]);
    let fall =
        if body.is_static() { Vector::ZERO } else { scene.gravity_on(key, body.center_of_mass()) };
    move |point| frame.rotation.inverse() * (scene.gravity_on(key, frame * point) - fall)
}

/// Starts a load case, and returns how many chunks it tested for touch.
fn load(
    scene: &Scene,
    instance: &Instance,
    number: u32,
    statics: &mut Statics,
    case: &Case,
) -> u64 {
    let (gravity, frame) = (gravity(scene, instance, number), instance.piece(number).frame(scene));
    let (nodes, centre) =
        (statics.solver.nodes(), instance.structure.piece(number).moments.centre().as_vec3());
    let own =
        nodes.iter().map(|node| node.weight(gravity(node.centroid)) + node.spin(case.spin, centre));
    let mut loads: Vec<Load> = own.collect();
    let add = |push: &Push| push.add_to(scene, instance.target(number), &frame, nodes, &mut loads);
    let tested: usize = case.resting.iter().chain(&case.passing).map(add).sum();
    statics.solver.set_loads(&loads);
    tested as u64
}

impl Stress {
    pub fn is_idle(&self) -> bool {
        self.busy.is_empty()
    }

    fn weights_on(&self, key: PieceKey) -> impl Iterator<Item = (BodyKey, &Weight)> {
        let from = self.weights.range((key, BodyKey::from_stable_id(0))..);
        from.take_while(move |((piece, _), _)| *piece == key)
            .map(|(&(_, body), weight)| (body, weight))
    }

    fn notices_gravity(&mut self, scene: &Scene) -> bool {
        let live =
            || scene.gravity.fields.iter().map(|(_, field)| field).filter(|field| !field.orphaned);
        let fields = || {
            live().map(|field| {
                (GravityDef { source: Default::default(), ..field.def }, field.announced)
            })
        };
        let is_same =
            self.gravity.0 == scene.gravity.default && fields().eq(self.gravity.1.iter().copied());
        if !is_same {
            self.gravity = (scene.gravity.default, fields().collect());
        }
        !is_same
    }
}
