//! What a rig can see of a world.

use super::Board;
use crate::character::Characters;
use crate::error::{Result, STATUS_STALE_HANDLE};
use crate::id::{BodyId, BodyKey};
use crate::math::{Vector, WorldVector};
use crate::ragdoll::Ragdolls;
use crate::scene::{Collider, Scene};
use crate::spatial::{Impact, Select, Solid};
use crate::types::bones::GatherDef;
use crate::types::*;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub scene: &'a Scene,
    pub board: &'a Board,
    pub characters: &'a Characters,
    pub ragdolls: &'a Ragdolls,
}

/// A character that looks around it.
pub struct Onlooker<'a> {
    pub view: View<'a>,
    pub owner: Option<BodyKey>,
    pub family: Option<BodyKey>,
    actor: u64,
    channel: Channel,
}

impl<'a> View<'a> {
    /// A destroyed owner is none, but another world's is a mistake.
    pub fn owner(&self, body: BodyId) -> Result<Option<BodyKey>> {
        match self.scene.bodies.optional_key(body) {
            Err(error) if error.status == STATUS_STALE_HANDLE => Ok(None),
            key => key.map_err(|error| error.at("owner")),
        }
    }

    /// The top body of the ragdoll or marked skeletal mesh that a body is part of.
    pub fn skeleton_of(&self, body: BodyKey) -> Option<BodyKey> {
        let is_ragdoll = |&key: &BodyKey| {
            !self.scene.bodies[key].children.is_empty() && self.ragdolls.is_top(key)
        };
        self.board
            .skeleton_of(self.scene, body)
            .or_else(|| self.scene.bodies.ancestry(body).find(is_ragdoll))
    }

    pub fn onlooker(self, owner: Option<BodyKey>, def: &GatherDef) -> Onlooker<'a> {
        let body = owner.map(|key| &self.scene.bodies[key]);
        Onlooker {
            view: self,
            owner,
            family: owner.map(|key| self.scene.bodies.family(key)),
            actor: body.map_or(0, |body| body.spec.owner),
            channel: match def.override_object_type {
                0 => body.map_or(CHANNEL_PAWN, |body| body.filter.channel),
                _ => def.object_type,
            },
        }
    }
}

impl Onlooker<'_> {
    pub fn local(&self, point: WorldVector) -> Vector {
        (point - self.view.scene.origin).as_vec3()
    }

    pub fn gravity(&self, point: Vector) -> Vector {
        let scene = self.view.scene;
        self.owner.map_or_else(|| scene.gravity.at(point), |owner| scene.gravity_on(owner, point))
    }

    /// Whether a collider blocks it, and is no part of it.
    pub fn meets(&self, collider: &Collider) -> bool {
        let (scene, body) = (self.view.scene, collider.body);
        let is_own = || {
            self.family == Some(scene.bodies.family(body))
                || (self.actor != 0 && scene.bodies[body].spec.owner == self.actor)
        };
        collider.indexed
            && collider.filter.in_queries()
            && collider.filter.response(self.channel) == RESPONSE_BLOCK
            && !(self.owner.is_some() && is_own())
    }

    /// Reports where a ball first touches each collider that it meets and that is `wanted`.
    pub fn cast(
        &self,
        (start, radius): (Vector, f32),
        (direction, length): (Vector, f32),
        wanted: impl Fn(&Collider) -> bool,
        mut report: impl FnMut(Impact),
    ) {
        let (scene, ball) = (self.view.scene, Solid::sphere(start, radius));
        let (line, select) = ((start, direction, Vector::splat(radius)), 1 << self.channel);
        scene.index.visit_line(line, length, Select::Responds(select), |slot| {
            if scene.colliders.at(slot).is_some_and(|(_, it)| wanted(it) && self.meets(it)) {
                ball.cast_parts(direction, length, &scene.index.solid(slot), |impact| {
                    report(impact);
                    length
                });
            }
            length
        });
    }

    /// Slides a ball along what lies on its path. Returns where it ends, and the last normal.
    pub fn sweep(&self, from: Vector, to: Vector, radius: f32) -> Option<(Vector, Vector)> {
        let (direction, length) = (to - from).normalize_and_length();
        let (mut end, mut touched) = (to, None);
        // A ball with no size could not rest on a surface that has no thickness.
        let radius = radius.max(1e-3);
        let wanted = |collider: &Collider| collider.spec.role != COLLIDER_ROLE_COMPLEX;
        self.cast((from, radius), (direction, length), wanted, |impact| {
            let contact = from + direction * impact.distance + impact.normal * impact.depth;
            let depth = (contact - end).dot(impact.normal);
            if depth > 1e-5 {
                end += impact.normal * depth;
                touched = Some(impact.normal);
            }
        });
        touched.map(|normal| (end, normal))
    }
}
