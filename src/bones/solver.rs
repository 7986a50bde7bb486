//! One rig's frame: fixed substeps between the last pose and this one.

use std::mem::swap;

use super::collide::{Shapes, Surroundings, Sweep};
use super::lanes::{LANES, Vectors, all};
use super::layout::Layout;
use super::obstacle::{Form, Obstacle, Placed};
use super::readout::Results;
use super::step::{Forces, Particles, Targets, constrain};
use super::{Blueprint, wind};
use crate::math::{Isometry, Matrix, Rotation, Vector};
use crate::platform::prefer_avx2;
use crate::prefetch::prefetch_all;
use crate::types::bones::*;

/// A frame that ends this share of a substep early still takes it, so that rounding makes no beat.
const EARLY: f32 = 1e-3;

/// All in the character's space as it is now, and in its units.
pub struct Environment<'a> {
    pub gravity: Vector,
    pub wind: Vector,
    pub from_world: Matrix,
    pub obstacles: &'a [Obstacle],
    pub planes: &'a [HullPlane],
    pub sweep: Option<Sweep<'a>>,
}

/// How the character got to where it is.
#[derive(Clone, Copy)]
pub enum Travel {
    /// From this pose, in its space as it is now.
    From(Isometry),
    Teleport,
}

#[derive(Clone)]
struct OwnCollider {
    bone: usize,
    local: Isometry,
    groups: u64,
    form: Form,
    /// At the last frame and at this one.
    poses: Option<[Isometry; 2]>,
}

/// What lasts only from `animate` to `read`. Rigs that take turns with one keep it in the cache.
#[derive(Clone, Default)]
pub struct Scratch {
    /// The animation of each bone.
    poses: Vec<RigBonePose>,
    targets: Targets,
    shapes: Shapes,
    results: Results,
}

#[derive(Clone)]
pub struct Solver {
    layout: Layout,
    colliders: Vec<OwnCollider>,
    /// The animation of each slot, at the last frame and at this one.
    animated: [Vec<Vectors>; 2],
    particles: Particles,
    /// Of the particles from the animation, at the last two substeps.
    offsets: [Vec<Vectors>; 2],
    earlier_shapes: Vec<Placed>,
    pub scratch: Scratch,
    /// The character at the last substep, in its space at the last frame.
    stepped_at: Isometry,
    /// The last frame's travel and seconds, which a teleport is taken to go on with.
    pace: (Isometry, f32),
    /// The share of a substep that has passed since the last.
    unspent: f32,
    gust_phase: f64,
    needs_reset: bool,
    has_stepped: bool,
    /// Whether `targets` and `shapes` are those of the end of this frame.
    is_placed_now: bool,
}

#[inline]
pub fn isometry(pose: &RigBonePose) -> Isometry {
    Isometry::from_parts(pose.position.into(), Rotation::from(pose.rotation).normalize())
}

#[inline]
fn between(from: &Isometry, to: &Isometry, share: f32) -> Isometry {
    if share == 1.0 {
        return *to;
    }
    let rotation = from.rotation.lerp(to.rotation, share);
    Isometry::from_parts(from.translation.lerp(to.translation, share), rotation)
}

impl Solver {
    pub fn new(blueprint: &Blueprint, def: &RigDef) -> Self {
        let own = |collider: &RigCollider| OwnCollider {
            bone: collider.bone as usize,
            local: isometry(&RigBonePose {
                position: collider.offset,
                rotation: collider.rotation,
            }),
            groups: collider.groups,
            form: Form::of(collider),
            poses: None,
        };
        Self {
            layout: Layout::new(blueprint, def.substep_rate),
            colliders: blueprint.colliders.iter().map(own).collect(),
            animated: Default::default(),
            particles: Particles::default(),
            offsets: Default::default(),
            earlier_shapes: Vec::new(),
            scratch: Scratch::default(),
            stepped_at: Isometry::IDENTITY,
            pace: (Isometry::IDENTITY, 0.0),
            unspent: 0.0,
            gust_phase: 0.0,
            needs_reset: true,
            has_stepped: false,
            is_placed_now: false,
        }
    }

    /// Takes new settings. The motion goes on if the same bones swing from the same parents.
    pub fn retune(&mut self, blueprint: &Blueprint, def: &RigDef) {
        let new = Self::new(blueprint, def);
        let shape = |layout: &Layout| (layout.anchor_packets, layout.readouts.len());
        if new.layout.points != self.layout.points || shape(&new.layout) != shape(&self.layout) {
            *self = new;
            return;
        }
        (self.layout, self.colliders) = (new.layout, new.colliders);
        self.earlier_shapes.clear();
    }

    /// Among many rigs, each has left the cache by its next turn.
    pub fn prefetch(&self) {
        prefetch_all(&self.layout.points);
        prefetch_all(&self.colliders);
        self.animated.iter().chain(&self.offsets).for_each(|points| prefetch_all(points));
        prefetch_all(&self.layout.packets);
        self.particles.prefetch();
        prefetch_all(&self.earlier_shapes);
        prefetch_all(&self.layout.readouts);
    }

    pub fn reset(&mut self) {
        self.needs_reset = true;
    }

    pub fn needs_reset(&self) -> bool {
        self.needs_reset
    }

    /// Takes a frame's animation. Chains whose roots jumped further than `jump` start afresh.
    #[inline]
    pub fn animate(&mut self, pose: impl Fn(usize) -> RigBonePose, jump: f32) {
        self.scratch.poses.clear();
        self.scratch.poses.extend((0..self.layout.readouts.len()).map(pose));
        let (poses, tips) = (&self.scratch.poses, &self.layout.tips);
        let point = |point: u32| match poses.get(point as usize) {
            Some(pose) => pose.position.into(),
            None => {
                let (bone, tip) = tips[point as usize - poses.len()];
                isometry(&poses[bone as usize]) * tip
            }
        };
        let [last, now] = &mut self.animated;
        swap(last, now);
        now.clear();
        now.extend(self.layout.points.iter().map(|four| {
            match four.map(|point| poses.get(point as usize)) {
                [Some(a), Some(b), Some(c), Some(d)] => {
                    Vectors::each(|lane| [a, b, c, d][lane].position.into())
                }
                _ => Vectors::each(|lane| point(four[lane])),
            }
        }));
        self.colliders.iter_mut().for_each(|collider| collider.follow(poses));
        let mut anchors = last.iter().zip(&*now).take(self.layout.anchor_packets);
        self.needs_reset |= anchors.any(|(&a, &b)| (a - b).length().simd_gt(all(jump)).any());
    }

    /// The middle of the chains' roots, and how far the farthest is from it.
    pub fn roots(&self) -> (Vector, f32) {
        let anchors = &self.animated[1][..self.layout.anchor_packets];
        let roots = anchors.iter().flat_map(|four| (0..LANES).map(|lane| four.lane(lane)));
        let corners = roots.map(|root| (root, root)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = corners.unwrap_or_default();
        (low.midpoint(high), 0.5 * low.distance(high))
    }

    /// How far any particle can get from its root, with its radius.
    pub fn reach(&mut self) -> f32 {
        let (layout, now) = (&self.layout, &self.animated[1]);
        self.scratch.targets.blend(layout, now, now, 1.0);
        // The targets are about to be made again, so their points can hold the running lengths.
        let (lengths, mut reach) = (&mut self.scratch.targets.points, all(0.0));
        lengths.fill(Vectors::default());
        for (at, (packet, bone)) in
            layout.packets.iter().zip(&self.scratch.targets.bones).enumerate()
        {
            let length = Vectors::gather(lengths, &packet.parents).x + bone.0;
            lengths[layout.anchor_packets + at].x = length;
            reach = reach.fast_max(length + packet.radius);
        }
        reach.to_array().into_iter().fold(0.0, f32::max)
    }

    /// Follows `animate`.
    pub fn advance(&mut self, def: &RigDef, travel: Travel, dt: f32, world: &Environment) {
        self.is_placed_now = false;
        if self.needs_reset {
            self.start(def, world);
        } else {
            self.run(def, travel, dt, world);
        }
        self.show(world);
        if !self.scratch.results.are_finite() {
            self.scratch.results.points.clone_from(&self.scratch.targets.points);
            self.needs_reset = true;
        }
        prefer_avx2(
            #[inline(always)]
            || self.scratch.results.find_swings(&self.layout, &self.scratch.targets),
        );
    }

    #[inline]
    pub fn read(&mut self, put: impl FnMut(usize, RigBonePose)) {
        prefer_avx2(
            #[inline(always)]
            || self.scratch.results.read(&self.layout, &self.scratch.poses, put),
        );
    }

    fn start(&mut self, def: &RigDef, world: &Environment) {
        let [last, now] = &mut self.animated;
        last.clone_from(now);
        self.scratch.targets.blend(&self.layout, last, now, 1.0);
        self.particles.reset(&self.scratch.targets);
        (self.stepped_at, self.pace) = (Isometry::IDENTITY, (Isometry::IDENTITY, 0.0));
        (self.unspent, self.gust_phase, self.needs_reset) = (0.0, 0.0, false);
        self.settle(1.0, world);
        self.has_stepped = false;
        for _ in 0..(def.warm_up * def.substep_rate).ceil() as u32 {
            self.substep(def, &Isometry::IDENTITY, 1.0, 1.0, world);
        }
    }

    fn run(&mut self, def: &RigDef, travel: Travel, dt: f32, world: &Environment) {
        let from = match travel {
            Travel::From(from) => from,
            Travel::Teleport => {
                self.settle(0.0, world);
                let share = (dt / self.pace.1.max(1e-6)).min(4.0);
                between(&Isometry::IDENTITY, &self.pace.0, share)
            }
        };
        if dt > 0.0 {
            self.pace = (from, dt);
        }
        self.stepped_at = from * self.stepped_at;
        self.stepped_at.rotation = self.stepped_at.rotation.normalize();
        let wanted = dt * def.substep_rate;
        let span = wanted.min(def.max_substeps as f32);
        let steps = (self.unspent + span + EARLY) as u32;
        for step in 1..=steps {
            let share = (step as f32 - self.unspent) / span;
            let share = if share < 1.0 - EARLY { share } else { 1.0 };
            // Travel in the time that was dropped is not felt.
            let felt = if span < wanted { span / wanted } else { 1.0 };
            self.substep(def, &between(&from, &Isometry::IDENTITY, share), share, felt, world);
        }
        self.unspent = (self.unspent + span - steps as f32).max(0.0);
    }

    /// Frees the particles where they are, as the character has just arrived.
    fn settle(&mut self, share: f32, world: &Environment) {
        self.place(&Isometry::IDENTITY, share, world);
        let (first, now) = (self.layout.anchor_packets, &self.scratch.targets.points);
        self.particles.points[..first].copy_from_slice(&now[..first]);
        let (shapes, planes) = (&self.scratch.shapes, world.planes);
        let around = Surroundings { shapes, earlier: &[], planes, sweep: world.sweep };
        self.particles.settle(&self.layout, &self.scratch.targets, &around);
        self.remember();
        let [earlier, latest] = &mut self.offsets;
        earlier.clone_from(latest);
    }

    /// Poses everything `share` of the way through the frame, when the character is `at`.
    fn place(&mut self, at: &Isometry, share: f32, world: &Environment) {
        let [last, now] = &self.animated;
        prefer_avx2(
            #[inline(always)]
            || self.scratch.targets.blend(&self.layout, last, now, share),
        );
        let own =
            self.colliders.iter().map(|OwnCollider { form, poses, groups, local, .. }| {
                let pose = poses.as_ref().map_or(*local, |[from, to]| between(from, to, share));
                Placed::new(*form, &pose, 1.0, Some(*groups))
            });
        let others = world.obstacles.iter().map(|obstacle| {
            let pose = at.inv_mul(&between(&obstacle.from, &obstacle.to, share));
            Placed::new(obstacle.form, &pose, obstacle.weight, None)
        });
        prefer_avx2(
            #[inline(always)]
            || self.scratch.shapes.place(own.chain(others)),
        );
        self.is_placed_now = share == 1.0;
    }

    fn substep(&mut self, def: &RigDef, at: &Isometry, share: f32, felt: f32, world: &Environment) {
        self.place(at, share, world);
        let seconds = 1.0 / def.substep_rate;
        self.gust_phase += f64::from(def.gust_frequency * seconds);
        let drift = between(&Isometry::IDENTITY, &at.inv_mul(&self.stepped_at), felt);
        let inward = Matrix::from_quat(at.rotation.inverse());
        let forces = Forces {
            drift_turn: Matrix::from_quat(drift.rotation) - Matrix::IDENTITY,
            drift: drift.translation,
            gravity: inward * world.gravity * (seconds * seconds),
            from_world: inward * world.from_world * (seconds * seconds),
            wind: inward * world.wind * seconds,
            gusts: wind::gusts(def.wind_seed, self.gust_phase).map(|it| it * def.gust_strength),
            seconds,
            is_first: !self.has_stepped,
        };
        let (shapes, earlier) = (&self.scratch.shapes, &self.earlier_shapes);
        surrounded(
            shapes,
            earlier,
            [&self.stepped_at, at],
            world,
            #[inline(always)]
            |around| {
                self.particles.step(&self.layout, &self.scratch.targets, around, &forces);
            },
        );
        (self.stepped_at, self.has_stepped) = (*at, true);
        self.remember();
    }

    fn remember(&mut self) {
        let [earlier, latest] = &mut self.offsets;
        swap(earlier, latest);
        latest.clear();
        latest.extend(
            self.particles.points.iter().zip(&self.scratch.targets.points).map(|(&a, &b)| a - b),
        );
        self.earlier_shapes.clear();
        self.earlier_shapes.extend_from_slice(&self.scratch.shapes.placed[..self.colliders.len()]);
    }

    /// Lays the blend of the last two substeps over this frame's animation. That trails the shapes
    /// by a substep, so it is freed from them once more.
    fn show(&mut self, world: &Environment) {
        if !self.is_placed_now {
            self.place(&Isometry::IDENTITY, 1.0, world);
        }
        let ([earlier, latest], share) = (&self.offsets, all(self.unspent));
        let points = &mut self.scratch.results.points;
        points.clear();
        points.extend(
            (self.scratch.targets.points.iter().zip(earlier).zip(latest))
                .map(|((&target, &from), &to)| target + from + (to - from) * share),
        );
        let (shapes, earlier) = (&self.scratch.shapes, &self.earlier_shapes);
        surrounded(
            shapes,
            earlier,
            [&self.stepped_at, &Isometry::IDENTITY],
            world,
            #[inline(always)]
            |around| {
                let stepped = &self.particles.points;
                constrain(&self.layout, &self.scratch.targets, around, points, stepped, |_, _| ());
            },
        );
    }
}

/// Runs `work` among the shapes, with the character at two poses: the last substep's, and now.
#[inline(always)]
fn surrounded(
    shapes: &Shapes,
    earlier: &[Placed],
    [before, now]: [&Isometry; 2],
    world: &Environment,
    work: impl FnOnce(&Surroundings),
) {
    let sweep = |from: Vector, to: Vector, radius: f32| {
        let (end, normal) = world.sweep?(before * from, now * to, radius)?;
        Some((now.inverse_transform_point(end), now.rotation.inverse() * normal))
    };
    let sweep = world.sweep.map(|_| &sweep as Sweep);
    prefer_avx2(
        #[inline(always)]
        || work(&Surroundings { shapes, earlier, planes: world.planes, sweep }),
    );
}

impl OwnCollider {
    #[inline]
    fn follow(&mut self, poses: &[RigBonePose]) {
        let now = poses.get(self.bone).map_or(self.local, |it| isometry(it) * self.local);
        self.poses = Some([self.poses.map_or(now, |[_, last]| last), now]);
    }
}
