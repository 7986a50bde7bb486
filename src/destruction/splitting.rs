//! From commands to new bodies, within the world's budget.

use serde::{Deserialize, Serialize};

use super::bodies::{Launch, set_velocity};
use super::lifecycle::check_room;
use super::thrown::Emergence;
use super::{Destruction, Instances, PieceKey};
use crate::events::Events;
use crate::math::Vector;
use crate::scene::Scene;
use crate::types::{EVENT_BREAK, EVENT_CRUMBLE};

/// A push on the pieces that some damage frees, away from a point of the asset.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Kick {
    pub centre: Vector,
    /// It falls to nothing here.
    pub radius: f32,
    pub speed: f32,
    /// Heavy pieces get no more than this.
    pub impulse: f32,
}

impl Kick {
    pub fn of_speed(centre: Vector, radius: f32, speed: f32) -> Self {
        Self { centre, radius, speed, impulse: f32::INFINITY }
    }

    fn velocity(&self, point: Vector, mass: f32) -> Vector {
        let falloff = (1.0 - point.distance(self.centre) / self.radius).max(0.0);
        (point - self.centre).normalize_or_zero() * self.speed.min(self.impulse / mass) * falloff
    }
}

impl Destruction {
    pub(super) fn split_cracked(
        &mut self,
        scene: &mut Scene,
        events: &mut Events,
        budget: &mut u32,
    ) {
        self.sweep_dust(scene, events);
        for _ in 0..self.backlog.cracked.len() {
            let key = self.backlog.cracked[0];
            if *budget == 0 || check_room(scene, &self.instances[key.instance].asset).is_err() {
                return;
            }
            self.backlog.cracked.pop_front();
            self.instances.piece_mut(key).is_cracked = false;
            self.split(scene, events, key, budget);
        }
    }

    /// Out of turn, and beyond the budget.
    pub(super) fn split_now(&mut self, scene: &mut Scene, events: &mut Events, key: PieceKey) {
        if check_room(scene, &self.instances[key.instance].asset).is_ok() {
            self.backlog.cracked.retain(|&other| other != key);
            self.instances.piece_mut(key).is_cracked = false;
            self.split(scene, events, key, &mut { u32::MAX });
        }
    }

    fn split(&mut self, scene: &mut Scene, events: &mut Events, key: PieceKey, budget: &mut u32) {
        scene.thaw(self.instances.piece(key).body);
        scene.refresh_masses();
        // What hung on an undermined zone goes with it.
        let is_shedding = self.time < self.instances[key.instance].shedding_ends
            && scene.bodies[self.instances.piece(key).body].is_static();
        let emergence = self.emerging.get(key).or(is_shedding.then(Emergence::default));
        let instance = &mut self.instances[key.instance];
        let piece = instance.piece_mut(key.number);
        let (launch, kicks) = (Launch::from_piece(scene, piece), std::mem::take(&mut piece.kicks));
        let throws = std::mem::take(&mut piece.throws);
        let was_anchored = scene.bodies[piece.body].is_static();
        let super::Instance { asset, settings, structure, .. } = instance;
        let split = structure.split(asset, settings, key.number, budget, &mut self.scratch.search);
        for &chunk in &split.opened {
            self.feed.mark(
                key.instance,
                [chunk].into_iter().chain(asset.children(chunk).iter().copied()),
            );
        }
        let remainder = structure.piece(key.number);
        let (is_gone, is_anchored) = (remainder.chunks.is_empty(), remainder.is_anchored());
        for &chunk in &split.crumbled {
            self.instances.report_chunk(scene, events, key, (EVENT_CRUMBLE, chunk), &launch);
        }

        let mut born = split.born;
        if is_gone || is_anchored != was_anchored {
            scene.destroy_body(self.release(key).body);
            born.extend((!is_gone).then_some(key.number));
        } else {
            if !born.is_empty() {
                self.instances.piece_mut(key).is_loose =
                    self.instances[key.instance].counts_as_loose(key.number);
                self.reshape(scene, key, split.groups);
                self.debris.judge(&mut self.instances, scene, key, self.time);
                if self.instances.piece(key).is_loose {
                    kick(&self.instances, scene, key, &kicks);
                }
            }
            self.carry_on(key, &kicks);
        }
        for &number in &born {
            let piece = PieceKey { number, ..key };
            self.embody(scene, piece, &launch);
            kick(&self.instances, scene, piece, &kicks);
            self.carry_on(piece, &kicks);
            if let Some(so_far) = emergence {
                self.emerging.emerge(&self.instances, scene, piece, so_far);
            }
        }
        self.emerging.launch_thrown(&mut self.instances, scene, key, throws, was_anchored);
        for number in born.into_iter().filter(|&number| !(number == key.number && is_anchored)) {
            self.instances.report_piece(scene, events, PieceKey { number, ..key }, EVENT_BREAK);
        }
    }

    /// Keeps a piece in the queue if the budget left it with more to do.
    fn carry_on(&mut self, key: PieceKey, kicks: &[Kick]) {
        if self.instances[key.instance].structure.piece(key.number).awaits_split() {
            // A loose piece has had its kick, and its own pieces will inherit that.
            if !self.instances.piece(key).is_loose {
                self.instances.piece_mut(key).kicks = kicks.to_vec();
            }
            self.breaker().crack(key);
        }
    }
}

fn kick(instances: &Instances, scene: &mut Scene, key: PieceKey, kicks: &[Kick]) {
    let instance = &instances[key.instance];
    let (piece, body) = (instance.structure.piece(key.number), instance.piece(key.number).body);
    if !kicks.is_empty() && !piece.is_anchored() {
        scene.refresh_masses();
        let (centre, mass) = (piece.moments.centre().as_vec3(), piece.moments.mass as f32);
        let gain: Vector = kicks.iter().map(|kick| kick.velocity(centre, mass)).sum();
        let mut velocity = scene.bodies[body].velocity;
        velocity.linear += scene.bodies[body].pose.rotation * gain;
        set_velocity(scene, body, velocity);
    }
}
