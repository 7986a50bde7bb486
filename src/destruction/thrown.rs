//! Pieces that are thrown out of a structure.
//!
//! Cells wedge in their sockets. So a piece that a blast, a hit or undermining frees from an anchored
//! one is *emerging*: it passes through the anchored pieces of its destructible until it is clear.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::bodies::set_velocity;
use super::breaker::Backlog;
use super::{Instance, Instances, PieceKey};
use crate::math::Vector;
use crate::scene::{Scene, flags};
use crate::spatial::{Select, Solid};

/// What is still not clear after this many seconds is crushed.
pub const PATIENCE: f32 = 0.5;
/// Likewise after going this many times its own reach, so that it never passes a second wall.
const LONGEST_WAY: f32 = 1.5;
/// It is clear at this distance, in metres, and stuck at this depth.
const CLEARANCE: f32 = 0.002;
const STUCK_DEPTH: f32 = 0.02;

/// A listed chunk, and the velocity that it leaves with, in the asset's frame.
pub type Throw = (u32, Vector);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Emergence {
    age: f32,
    travelled: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Emerging(BTreeMap<PieceKey, Emergence>);

impl Emerging {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, key: PieceKey) -> Option<Emergence> {
        self.0.get(&key).copied()
    }

    pub fn remove(&mut self, key: PieceKey) {
        self.0.remove(&key);
    }

    /// After a split of `key`, gives each throw to the piece that its chunk is now in.
    pub(super) fn launch_thrown(
        &mut self,
        instances: &mut Instances,
        scene: &mut Scene,
        key: PieceKey,
        throws: Vec<Throw>,
        was_anchored: bool,
    ) {
        let Instance { asset, structure, settings, .. } = &instances[key.instance];
        let mut heirs = Vec::new();
        for (chunk, velocity) in throws {
            structure.each_heir(asset, chunk, |number, heir| {
                heirs.push((number, (heir, velocity), asset.moments(heir, settings).mass));
            });
        }
        heirs.sort_by_key(|&(number, ..)| number);
        for run in heirs.chunk_by(|a, b| a.0 == b.0) {
            let heir = PieceKey { number: run[0].0, ..key };
            let piece = instances[key.instance].structure.piece(heir.number);
            if heir == key && !piece.is_whole_island() {
                instances.piece_mut(key).throws.extend(run.iter().map(|&(_, throw, _)| throw));
            } else if !piece.is_anchored() {
                let share = |&(_, (_, velocity), mass): &(u32, Throw, f64)| {
                    velocity * (mass / piece.moments.mass) as f32
                };
                let (gain, body) =
                    (run.iter().map(share).sum::<Vector>(), instances.piece(heir).body);
                scene.refresh_masses();
                let mut velocity = scene.bodies[body].velocity;
                velocity.linear += scene.bodies[body].pose.rotation * gain;
                set_velocity(scene, body, velocity);
                if was_anchored {
                    self.emerge(instances, scene, heir, Emergence::default());
                }
            }
        }
    }

    pub(super) fn emerge(
        &mut self,
        instances: &Instances,
        scene: &mut Scene,
        key: PieceKey,
        so_far: Emergence,
    ) {
        let body = instances.piece(key).body;
        if scene.bodies[body].is_dynamic() {
            self.0.insert(key, so_far);
            scene.set_emerging(body, true);
        }
    }

    /// Ends the passage of those that are clear, or never will be.
    pub(super) fn follow(
        &mut self,
        instances: &Instances,
        backlog: &mut Backlog,
        scene: &mut Scene,
        dt: f32,
    ) {
        self.0.retain(|&key, so_far| {
            let instance = &instances[key.instance];
            let own = instance.piece(key.number).body;
            let body = &scene.bodies[own];
            so_far.age += dt;
            so_far.travelled += body.velocity.linear.length() * dt;
            let is_due = so_far.age >= PATIENCE || so_far.travelled > LONGEST_WAY * body.mass.reach;
            let mut is_inside = false;
            for (collider, it) in scene.colliders_of(own).filter(|(_, it)| it.indexed) {
                let (solid, bounds) =
                    (scene.index.solid(collider.slot), scene.index.bounds(collider.slot));
                scene.index.visit_box(&bounds, Select::Flags(flags::WALL), |slot| {
                    let is_passed = scene
                        .colliders
                        .at(slot)
                        .is_some_and(|(_, wall)| body.emerges_from(&scene.bodies[wall.body]));
                    let wall: Solid = scene.index.solid(slot);
                    if is_passed && !is_due {
                        is_inside = is_inside || solid.is_within(CLEARANCE, &wall);
                    } else if is_passed && !instance.is_client() {
                        wall.gap_parts(0.0, &solid, |gap| {
                            let stuck =
                                (gap.distance < -STUCK_DEPTH).then(|| it.shape.item(gap.part));
                            backlog.crushed.extend(stuck.map(|chunk| (key.instance, chunk)));
                            0.0
                        });
                    }
                });
            }
            scene.set_emerging(own, is_inside);
            is_inside
        });
    }
}
