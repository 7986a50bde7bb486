//! The host's damage, fields and loads.

use super::impacts::{Bullet, take_bullet};
use super::replication::Recipe;
use super::splitting::Kick;
use super::{Breaker, Destruction, PieceKey};
use crate::error::{Error, Result};
use crate::events::Events;
use crate::fracture::{Blow, Role, WORLD};
use crate::id::{DestructibleKey, Shared};
use crate::math::{Aabb, Isometry, Vector};
use crate::scene::Scene;
use crate::types::check;
use crate::types::destruction::*;

/// A bullet finds a chunk that is this near to its position, in metres.
const BULLET_REACH: f32 = 0.05;

impl Destruction {
    /// Takes health now. The next step makes the pieces.
    pub fn damage(
        &mut self,
        scene: &mut Scene,
        events: &mut Events,
        only: Option<DestructibleKey>,
        damage: &Damage,
    ) -> Result {
        damage.validate()?;
        let centre = scene.local_point(damage.position, "position")?;
        let kick = |frame: &Isometry| {
            Some(Kick::of_speed(
                frame.inverse_transform_point(centre),
                damage.outer_radius,
                damage.push,
            ))
        };
        if matches!(damage.shape, DAMAGE_CHUNK | DAMAGE_BOND | DAMAGE_CRUSH) {
            let unnamed = || Error::invalid("damage to one chunk or bond needs its destructible");
            return self.damage_one(scene, events, only.ok_or_else(unnamed)?, damage, kick);
        }
        if damage.shape == DAMAGE_BULLET {
            let direction = damage.direction.checked_direction("direction")?;
            if let Some((key, chunk, frame)) =
                self.instances.chunk_at(scene, only, centre, BULLET_REACH)
            {
                let (point, direction) =
                    (frame.inverse_transform_point(centre), frame.rotation.inverse() * direction);
                let bullet = Bullet { chunk, point, direction, energy: damage.amount };
                take_bullet(self, scene, key, bullet);
                self.sweep_dust(scene, events);
            }
            return Ok(());
        }
        let blow = Blow {
            shape: damage.shape,
            centre,
            end: if damage.shape == DAMAGE_CAPSULE {
                scene.local_point(damage.end, "end")?
            } else {
                centre
            },
            direction: damage.direction.checked_direction("direction")?,
            amount: damage.amount,
            radii: [damage.inner_radius, damage.outer_radius],
        };
        let mut commands = Vec::new();
        for key in self.instances.pieces_near(scene, only, &blow.bounds()) {
            let frame = self.instances.piece(key).frame(scene);
            let [centre, end] =
                [blow.centre, blow.end].map(|point| frame.inverse_transform_point(point));
            let direction = frame.rotation.inverse() * blow.direction;
            let blow = Blow { centre, end, direction, ..blow };
            if self.breaker().divert(key, &blow, kick(&frame)) {
                continue;
            }
            commands.clear();
            self.instances[key.instance].target(key.number).damage(&blow, &mut commands);
            self.breaker().apply(key.instance, &commands, kick(&frame));
        }
        Ok(())
    }

    fn damage_one(
        &mut self,
        scene: &mut Scene,
        events: &mut Events,
        key: DestructibleKey,
        &Damage { shape, index, amount, .. }: &Damage,
        kick: impl Fn(&Isometry) -> Option<Kick>,
    ) -> Result {
        let instance = &self.instances[key];
        let (asset, target) = (&instance.asset, instance.target(0));
        let (noun, count) = match shape {
            DAMAGE_CHUNK | DAMAGE_CRUSH => ("chunks", asset.chunks.len()),
            _ => ("bonds", asset.bonds.len()),
        };
        if index as usize >= count {
            return Err(Error::invalid(format!("index is {index}, but there are {count} {noun}")));
        }
        let (command, chunk) = match shape {
            DAMAGE_CRUSH => {
                if !instance.is_client() {
                    self.crush(scene, events, key, index);
                }
                return Ok(());
            }
            DAMAGE_CHUNK => (target.chunk_command(index, amount, 1.0), index),
            _ => (target.bond_command(index, amount, 1.0), asset.bond(index).chunks[0]),
        };
        if let Some(number) = instance.structure.owner(asset, chunk) {
            let kick = kick(&instance.piece(number).frame(scene));
            self.breaker().apply(key, &[command], kick);
        }
        Ok(())
    }

    pub fn add_load(
        &mut self,
        scene: &Scene,
        key: DestructibleKey,
        chunk: u32,
        point: Vector,
        force: Vector,
    ) -> Result {
        self.stress.add_load(&mut self.instances, scene, key, chunk, point, force)
    }
}

impl Breaker<'_> {
    pub fn apply_field(
        &mut self,
        scene: &Scene,
        only: Option<DestructibleKey>,
        field: &DamageField,
    ) -> Result {
        field.validate()?;
        let (pose, half_extents) =
            (scene.place(field.pose, "pose")?.pose, Vector::from(field.half_extents));
        check::each("half_extents", field.half_extents, check::offset)?;
        let own_bounds = Aabb::from_half_extents(Vector::ZERO, half_extents);
        let mut commands = Vec::new();
        for key in self.instances.pieces_near(scene, only, &own_bounds.transform_by(&pose)) {
            let in_asset = self.instances.piece(key).frame(scene).inv_mul(&pose);
            let bounds = own_bounds.transform_by(&in_asset);
            // 0 at the centre, and 1 at the edge.
            let depth = |point: Vector| {
                let unit = in_asset.inverse_transform_point(point) / half_extents;
                if field.volume == FIELD_VOLUME_BOX {
                    unit.abs().max_element()
                } else {
                    unit.length()
                }
            };
            let magnitude = |point: Vector| match depth(point) {
                depth @ ..=1.0 => field.magnitude * (1.0 - depth * field.falloff as f32),
                _ => 0.0,
            };
            commands.clear();
            let target = self.instances[key.instance].target(key.number);
            match field.effect {
                FIELD_STRIKE => target.strike_field(&bounds, magnitude, &mut commands),
                FIELD_WEAKEN => target.weaken(&bounds, magnitude, &mut commands),
                _ => self.anchor(key, &bounds, |point| depth(point) <= 1.0)?,
            }
            self.apply(key.instance, &commands, None);
        }
        Ok(())
    }

    fn anchor(
        &mut self,
        key: PieceKey,
        bounds: &Aabb,
        is_inside: impl Fn(Vector) -> bool,
    ) -> Result {
        let instance = &mut self.instances[key.instance];
        let (asset, mut chunks) = (&instance.asset, Vec::new());
        instance.target(key.number).chunks_near(bounds, |index| {
            let (chunk, mut links) = (asset.chunk(index), asset.links(index).iter());
            let is_held =
                links.any(|link| link.other == WORLD && asset.bond(link.bond).unbreakable);
            if chunk.role == Role::Support && !is_held && is_inside(chunk.bulk.centroid) {
                chunks.push(index);
            }
        });
        if !chunks.is_empty() {
            instance.asset = Shared::new(asset.pinned(&chunks)?);
            instance.structure.add_bonds(&instance.asset);
            instance.note_growth(|_| Recipe::Anchors(chunks));
            self.stress.rebuild(self.instances, key);
            self.crack(key);
        }
        Ok(())
    }
}
