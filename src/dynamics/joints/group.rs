//! Joints whose bodies are joined to each other, and their rows through a step.

use std::ops::Range;

use wide::f32x4;

use super::Joint;
use super::block::{Block, End, Hold, Row, inverse, sum};
use super::direct::Factors;
use super::measure::Stance;
use super::pattern::{Patterns, Topology};
use super::plan::{FIRST_DRIVE_AXIS, Law, is_turn};
use super::posture::{Posture, drive_of, middle_turns};
use super::term::{MOST_CORRECTION, TermRow, wrapped};
use crate::dynamics::Mover;
use crate::dynamics::rows::{Pass, Sweep, UNSETTLED};
use crate::dynamics::softness::Softness;
use crate::dynamics::stiffening::Stiffening;
use crate::dynamics::substeps::Tables;
use crate::dynamics::twist::{Twist, unpacked};
use crate::math::{Matrix, Rotation, Vector};
use crate::types::*;

/// A limit that is farther than this, in metres or radians, and than its speed can take it, is idle.
const FAR_LIMIT: f32 = 0.5;

/// Keeps the mass that a rod needs finite, in metres.
const SHORTEST_ROD: f32 = 0.01;
/// The most times that a sweep lets slack ropes take hold.
const MOST_ROPE_ROUNDS: usize = 6;
/// Floats cannot solve for a link that is pulled harder than this for each kilogram, in newtons.
const MOST_PULL: f32 = 1e5;
/// The least give in a group with loops or ropes, as a share of a row's own response. With less,
/// rounding would let its joints push against each other without limit.
const LOOP_GIVE: f32 = 1e-4;
/// The give of a slack rope.
const SLACK: f32 = 1e30;

struct Member<'a, 'b> {
    joint: &'a mut Joint<'b>,
    ends: [u32; 2],
    blocks: Range<usize>,
    terms: Range<usize>,
    /// How far from each body's centre it acts.
    levers: [f32; 2],
    /// Summed over the step.
    impulse: f32x4,
    moment: f32x4,
}

/// Which mover an `End` stands for.
#[derive(Clone, Copy)]
struct Identity {
    mover: u32,
    is_dynamic: bool,
    stiffening: Stiffening,
}

pub struct Group<'a, 'b> {
    members: Vec<Member<'a, 'b>>,
    identities: Vec<Identity>,
    bodies: Vec<End>,
    blocks: Vec<Block>,
    terms: Vec<TermRow>,
    /// With none, the blocks are solved one by one.
    factors: Option<Factors>,
    /// How much each block would give if floats were exact.
    gives: Vec<f32>,
    least_give: f32,
    substep: f32,
    softness: Softness,
}

impl<'a, 'b> Group<'a, 'b> {
    /// `places` is by mover, and is all `u32::MAX` before and after.
    pub fn new(
        joints: Vec<&'a mut Joint<'b>>,
        movers: &[Mover],
        places: &mut [u32],
        substep: f32,
    ) -> Self {
        let mut group = Self {
            members: Vec::with_capacity(joints.len()),
            identities: Vec::with_capacity(joints.len() + 1),
            bodies: Vec::new(),
            blocks: Vec::with_capacity(
                joints.iter().map(|joint| joint.plan.blocks().count()).sum(),
            ),
            terms: Vec::with_capacity(joints.iter().map(|joint| joint.plan.terms.len()).sum()),
            factors: None,
            gives: Vec::new(),
            least_give: 0.0,
            substep,
            softness: Softness::of_joint(substep),
        };
        for joint in joints {
            let ends = joint.bodies.map(|mover| {
                if places[mover as usize] == u32::MAX {
                    places[mover as usize] = group.identities.len() as u32;
                    let is_dynamic = movers[mover as usize].is_dynamic;
                    group.identities.push(Identity {
                        mover,
                        is_dynamic,
                        stiffening: Stiffening::default(),
                    });
                }
                places[mover as usize]
            });
            group.add(joint, ends);
        }
        group.identities.iter().for_each(|identity| places[identity.mover as usize] = u32::MAX);
        group.bodies.resize(group.identities.len(), End::default());
        group.find_stiffening();
        group.find_gives(movers);
        group
    }

    fn add(&mut self, joint: &'a mut Joint<'b>, ends: [u32; 2]) {
        let (memory, first_block, first_term) =
            (&mut joint.memory, self.blocks.len(), self.terms.len());
        self.blocks.extend(joint.plan.blocks().map(|kind| Block {
            ends,
            rows: [Row::default(); 3],
            error: Vector::ZERO,
            impulse: memory.blocks[kind] * self.substep,
            inverse: Matrix::ZERO,
            give: Vector::ZERO,
            hold: match kind == 2 && joint.plan.is_rope {
                true if memory.blocks[kind].x != 0.0 => Hold::Taut,
                true => Hold::Slack,
                false => Hold::Both,
            },
        }));
        memory.terms.resize(joint.plan.terms.len(), 0.0);
        self.terms.extend(joint.plan.terms.iter().zip(&memory.terms).map(|(&term, force)| {
            TermRow {
                ends,
                term,
                row: Row::default(),
                response: 0.0,
                values: [0.0; 2],
                impulse: force * self.substep,
            }
        }));
        self.members.push(Member {
            levers: joint.frames.map(|frame| frame.translation.length_squared().sqrt()),
            joint,
            ends,
            blocks: first_block..self.blocks.len(),
            terms: first_term..self.terms.len(),
            impulse: f32x4::ZERO,
            moment: f32x4::ZERO,
        });
    }

    /// Chooses the direct solve if that is cheap enough, and returns how many blocks it has.
    pub fn plan(&mut self, patterns: &mut Patterns, topology: &mut Topology) -> usize {
        topology.clear();
        for (member, number) in self.members.iter().zip(0..) {
            let ends =
                member.ends.map(|end| self.identities[end as usize].is_dynamic.then_some(end));
            topology.extend(member.blocks.clone().map(|_| (number, ends)));
        }
        self.factors = patterns.get(topology).map(Factors::new);
        self.blocks.len()
    }

    /// Each block is as stiff as if it held the whole group.
    fn find_gives(&mut self, movers: &[Mover]) {
        let (mut mass, mut moment) = (0.0, 0.0);
        for mover in
            self.identities.iter().map(|it| &movers[it.mover as usize]).filter(|it| it.is_dynamic)
        {
            mass += mover.mass;
            moment += mover.inertia.max_element()
                + mover.mass * mover.reach.max(1.0) * mover.reach.max(1.0);
        }
        // All that cannot be moved counts as one body.
        let dynamic = self.identities.iter().filter(|it| it.is_dynamic).count();
        let has_loop = self.members.len() >= self.identities.len().min(dynamic + 1);
        if has_loop || self.blocks.iter().any(|block| block.hold != Hold::Both) {
            self.least_give = LOOP_GIVE;
        }
        let by_kind = [moment, mass, mass].map(|weight| self.softness.give / weight);
        self.gives = self
            .members
            .iter()
            .flat_map(|member| member.joint.plan.blocks())
            .map(|kind| by_kind[kind])
            .collect();
    }

    fn find_stiffening(&mut self) {
        self.identities.iter_mut().for_each(|identity| identity.stiffening = Stiffening::default());
        for member in &self.members {
            let pull = member.joint.memory.tension * self.substep * self.substep;
            for (end, lever) in member.ends.into_iter().zip(member.levers) {
                let needed = &mut self.identities[end as usize].stiffening;
                needed.inertia += pull * lever;
                needed.mass += member.joint.memory.tension / MOST_PULL;
                needed.mass +=
                    member.joint.plan.rod.map_or(0.0, |length| pull / length.max(SHORTEST_ROD));
            }
        }
    }

    pub fn stiffening(&self) -> impl Iterator<Item = (u32, Stiffening)> {
        self.identities.iter().map(|identity| (identity.mover, identity.stiffening))
    }

    fn load(&mut self, tables: &Tables) {
        for (body, identity) in self.bodies.iter_mut().zip(&self.identities) {
            body.velocity = tables.states[identity.mover as usize].velocity;
        }
    }

    /// Joints start each substep from their own impulses, so the contacts' warm start leaves them out.
    pub fn store(&self, tables: &mut Tables) {
        for (body, identity) in
            self.bodies.iter().zip(&self.identities).filter(|(_, it)| it.is_dynamic)
        {
            let at = identity.mover as usize;
            let before: Twist = std::mem::replace(&mut tables.states[at].velocity, body.velocity);
            tables.inertias[at].start = tables.inertias[at].start + (body.velocity - before);
        }
    }

    pub fn build(&mut self, movers: &[Mover], tables: &Tables) {
        for (body, identity) in self.bodies.iter_mut().zip(&self.identities) {
            let at = identity.mover as usize;
            *body = End {
                velocity: tables.states[at].velocity,
                inverse_mass: tables.inertias[at].inverse_mass,
            };
        }
        for member in &mut self.members {
            let Joint { bodies, frames, apart, plan, memory, .. } = member.joint;
            let [a, b] = bodies.map(|at| at as usize);
            let rotations = [movers[a].rotation, movers[b].rotation];
            let arms = [rotations[0] * frames[0].translation, rotations[1] * frames[1].translation];
            let parted = unpacked(tables.states[b].moved.linear - tables.states[a].moved.linear);
            let inertias = [&tables.inertias[a], &tables.inertias[b]];
            let posture = Posture { inertias, arms, offset: (*apart + arms[1] - arms[0]) + parted };
            let both = inertias[0].inverse_mass + inertias[1].inverse_mass;

            let (mut axes, mut stance) =
                (Matrix::IDENTITY, Stance { offset: posture.offset, turn: Rotation::IDENTITY });
            let has_more = member.blocks.len() > 1 || !member.terms.is_empty();
            if has_more || plan.locked_moves != 7 {
                let first = rotations[0] * frames[0].rotation;
                axes = Matrix::from_quat(first);
                stance.offset = axes.mul_transpose_vec3(posture.offset);
                stance.turn = first.conjugate() * (rotations[1] * frames[1].rotation);
            }
            for (at, kind) in member.blocks.clone().zip(plan.blocks()) {
                let (earlier, rest) =
                    self.blocks[member.blocks.start..].split_at_mut(at - member.blocks.start);
                let block = &mut rest[0];
                posture.fill(block, kind, plan, &axes, &stance);
                for other in earlier {
                    for (row, error) in block.rows.iter_mut().zip(block.error.as_mut()) {
                        *error -= other.clear_from(row, both);
                    }
                }
                let matrix = block.matrix(both);
                if has_more || self.factors.is_none() {
                    block.inverse = inverse(&matrix);
                }
                if let Some(factors) = &mut self.factors {
                    let responses = Vector::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z);
                    block.give = responses * self.least_give + self.gives[at];
                    factors.set_diagonal(at, &matrix, give_of(block));
                }
                block.combined(block.impulse).apply(&mut self.bodies, member.ends);
            }
            if member.terms.is_empty() {
                continue;
            }

            let mut turns = memory.turns.unwrap_or_else(|| middle_turns(plan));
            let (drive_error, drive_axes) = drive_of(plan, &axes, &stance);
            let mut last = (JointAxis::MAX, 0.0, Vector::ZERO);
            for term in &mut self.terms[member.terms.clone()] {
                let axis = term.term.axis;
                if axis != last.0 {
                    let (value, direction) = match axis.checked_sub(FIRST_DRIVE_AXIS) {
                        Some(at) => (drive_error[at as usize], drive_axes.col(at as usize)),
                        None => {
                            let (value, local) = stance.measure(axis);
                            (value, axes * local)
                        }
                    };
                    last = (axis, value, direction);
                }
                let (_, mut value, direction) = last;
                if is_turn(axis) {
                    let counted = &mut turns[(axis - JOINT_AXIS_TURN_X) as usize];
                    let is_limited = matches!(
                        term.term.law,
                        Law::Limit { .. } | Law::Motor { wraps: false, .. }
                    );
                    *counted =
                        if is_limited { *counted + wrapped(value - *counted) } else { value };
                    value = *counted;
                }
                let is_linear =
                    matches!(axis, ..JOINT_AXIS_TURN_X | JOINT_AXIS_DISTANCE | JOINT_AXIS_RADIUS);
                term.row =
                    if is_linear { posture.along(direction) } else { posture.about(direction) };
                (term.values, term.response) = ([value; 2], 0.0);
                let is_idle = matches!(term.term.law, Law::Limit { lower, upper }
                    if (value - lower).min(upper - value) > FAR_LIMIT + 4.0 * self.substep * term.speed(&self.bodies).abs());
                if !is_idle {
                    let whole = sum(term.row.coupling(&term.row, both));
                    for block in
                        self.blocks[member.blocks.clone()].iter().filter(|it| it.hold == Hold::Both)
                    {
                        block.clear_from(&mut term.row, both);
                    }
                    let response = sum(term.row.coupling(&term.row, both));
                    // What the locks hold anyway has nothing left but rounding.
                    term.response = if response > 1e-9 * whole + 1e-24 { response } else { 0.0 };
                }
                if term.response == 0.0 {
                    term.impulse = 0.0;
                }
                term.row.times(term.impulse).apply(&mut self.bodies, member.ends);
            }
            memory.turns = Some(turns);
        }
        if let Some(factors) = &mut self.factors {
            factors.factor(&self.blocks, &self.bodies);
        }
    }

    /// Returns whether it had anything to solve.
    pub fn sweep(&mut self, tables: &Tables, sweep: Sweep) -> bool {
        let has_stamps = tables.stamps.latest() + 1 >= sweep.number;
        let stamps =
            self.identities.iter().filter(|_| has_stamps).map(|it| tables.stamps.get(it.mover));
        let stamp = stamps.max().unwrap_or(0);
        if !sweep.is_full && stamp + 1 < sweep.number {
            return false;
        }
        self.load(tables);
        let mut is_unsettled = stamp == sweep.number;
        for term in &mut self.terms {
            is_unsettled |=
                term.solve(&mut self.bodies, sweep.pass, &self.softness, self.substep) > UNSETTLED;
        }
        self.solve_blocks(sweep.pass);
        // An impulse on one body reaches all that are joined to it.
        for identity in self.identities.iter().filter(|it| is_unsettled && it.is_dynamic) {
            tables.stamps.set(identity.mover, sweep.number);
        }
        true
    }

    fn solve_blocks(&mut self, pass: Pass) {
        let (softness, substep) = (self.softness, self.substep);
        let bias = |block: &Block| match pass {
            _ if block.hold != Hold::Both && block.error.x < 0.0 => block.error / substep,
            Pass::Push => (block.error * softness.rate)
                .clamp(Vector::splat(-MOST_CORRECTION), Vector::splat(MOST_CORRECTION)),
            Pass::Relax => Vector::ZERO,
        };
        let Some(factors) = &mut self.factors else {
            let scale = if pass == Pass::Push { softness.scale } else { 1.0 };
            for block in &mut self.blocks {
                let excess = block.inverse * (block.speeds(&self.bodies) + bias(block));
                let mut next = (block.impulse - excess) * scale;
                if block.hold != Hold::Both {
                    next.x = next.x.min(0.0);
                }
                block.add_impulse(&mut self.bodies, next - block.impulse);
            }
            return;
        };
        for round in 1.. {
            for (value, block) in factors.values.iter_mut().zip(&self.blocks) {
                let give = if pass == Pass::Push { block.give } else { Vector::ZERO };
                *value = -(block.speeds(&self.bodies) + bias(block) + block.impulse * give);
            }
            factors.solve();
            for (block, &change) in
                self.blocks.iter_mut().zip(&factors.values).filter(|(it, _)| it.hold != Hold::Slack)
            {
                block.add_impulse(&mut self.bodies, change);
            }
            // A rope that pushes lets go, and one that is about to be overstretched takes hold.
            let mut has_changed = false;
            for block in self.blocks.iter_mut().filter(|block| block.hold != Hold::Both) {
                if block.hold == Hold::Taut && block.impulse.x > 0.0 {
                    block.add_impulse(&mut self.bodies, -block.impulse);
                    (block.hold, has_changed) = (Hold::Slack, true);
                } else if block.hold == Hold::Slack
                    && round < MOST_ROPE_ROUNDS
                    && (block.speeds(&self.bodies) + bias(block)).x > 1e-4
                {
                    (block.hold, has_changed) = (Hold::Taut, true);
                }
            }
            if !has_changed {
                return;
            }
            for (at, block) in self.blocks.iter().enumerate() {
                let [a, b] = block.ends.map(|end| self.bodies[end as usize].inverse_mass);
                factors.set_diagonal(at, &block.matrix(a + b), give_of(block));
            }
            factors.factor(&self.blocks, &self.bodies);
        }
    }

    /// Brings limits and ropes up to date, after the bodies have moved.
    pub fn advance(&mut self, tables: &Tables) {
        if self.terms.is_empty() && self.blocks.iter().all(|block| block.hold == Hold::Both) {
            return;
        }
        self.load(tables);
        for term in &mut self.terms {
            term.values[1] = term.values[0] + term.speed(&self.bodies) * self.substep;
        }
        for block in self.blocks.iter_mut().filter(|block| block.hold != Hold::Both) {
            block.error += block.speeds(&self.bodies) * self.substep;
        }
    }

    pub fn tally(&mut self) {
        for member in &mut self.members {
            let blocks = self.blocks[member.blocks.clone()]
                .iter()
                .map(|block| block.combined(block.impulse));
            let terms =
                self.terms[member.terms.clone()].iter().map(|term| term.row.times(term.impulse));
            let all = blocks.chain(terms).fold(Row::default(), |all, row| all.plus(&row));
            for term in &self.terms[member.terms.clone()] {
                member.joint.work += term.work(&self.bodies);
            }
            member.impulse += all.linear;
            member.moment += all.torque;
            member.joint.memory.tension = sum(all.linear * all.linear).sqrt() / self.substep;
        }
        self.find_stiffening();
    }

    pub fn finish(&mut self, tables: &Tables, dt: f32) {
        self.load(tables);
        for member in &mut self.members {
            let (Joint { plan, memory, is_driving, .. }, terms) =
                (&mut *member.joint, &self.terms[member.terms.clone()]);
            for (kind, block) in plan.blocks().zip(&self.blocks[member.blocks.clone()]) {
                memory.blocks[kind] = block.impulse / self.substep + 0.0;
            }
            for (force, term) in memory.terms.iter_mut().zip(terms) {
                *force = term.impulse / self.substep + 0.0;
            }
            (memory.force, memory.torque) =
                (unpacked(member.impulse) / dt + 0.0, unpacked(member.moment) / dt + 0.0);
            *is_driving =
                terms.iter().any(|term| term.is_making_headway(&self.bodies, self.substep));
        }
    }
}

fn give_of(block: &Block) -> Vector {
    if block.hold == Hold::Slack { Vector::splat(SLACK) } else { block.give }
}
