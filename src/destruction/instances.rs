//! All the destructibles of a world, and finding their pieces.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{Instance, PieceBody, PieceKey};
use crate::error::{Error, Result};
use crate::fracture::Asset;
use crate::id::{Arena, BodyKey, DestructibleId, DestructibleKey, PagedList, Shared};
use crate::math::{Aabb, Isometry, Vector, WorldVector};
use crate::scene::{Scene, flags};
use crate::spatial::Select;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Instances {
    pub(super) all: Arena<DestructibleId, Instance, 1>,
    /// By body slot.
    pub(super) homes: PagedList<Option<(BodyKey, PieceKey)>, 64>,
}

impl Deref for Instances {
    type Target = Arena<DestructibleId, Instance, 1>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.all
    }
}

impl DerefMut for Instances {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.all
    }
}

impl Instances {
    #[inline]
    pub fn piece_of(&self, body: BodyKey) -> Option<PieceKey> {
        let (known, piece) = (*self.homes.get(body.slot as usize)?)?;
        (known == body).then_some(piece)
    }

    /// Whether a body is a piece that only a server may remove.
    pub fn is_on_client(&self, body: BodyKey) -> bool {
        self.piece_of(body).is_some_and(|piece| self[piece.instance].is_client())
    }

    pub(super) fn piece(&self, key: PieceKey) -> &PieceBody {
        self[key.instance].piece(key.number)
    }

    pub(super) fn piece_mut(&mut self, key: PieceKey) -> &mut PieceBody {
        self[key.instance].piece_mut(key.number)
    }

    pub(super) fn piece_keys(&self, instance: DestructibleKey) -> Vec<PieceKey> {
        self[instance].pieces().map(|(number, _)| PieceKey { instance, number }).collect()
    }

    /// The pieces that may reach into a box, of one destructible or of all. Clients have none.
    pub(super) fn pieces_near(
        &self,
        scene: &Scene,
        only: Option<DestructibleKey>,
        bounds: &Aabb,
    ) -> Vec<PieceKey> {
        let Some(instance) = only else {
            let mut found = Vec::new();
            scene.index.visit_box(bounds, Select::Flags(flags::ANY), |slot| {
                found.extend(scene.colliders.at(slot).and_then(|(_, c)| self.piece_of(c.body)));
            });
            found.sort_unstable();
            found.dedup();
            found.retain(|key| !self[key.instance].is_client());
            return found;
        };
        if self[instance].is_client() {
            return Vec::new();
        }
        // The index lacks a destructible that has no collision, so its pieces are tried one by one.
        let mut pieces = self.piece_keys(instance);
        pieces.retain(|&key| {
            let body = &scene.bodies[self.piece(key).body];
            let centre = body.center_of_mass();
            body.mass.reach == 0.0
                || centre.distance(centre.clamp(bounds.mins, bounds.maxs)) <= body.mass.reach
        });
        pieces
    }

    /// The chunk that is nearest to a point, with its piece and that piece's frame.
    pub(super) fn chunk_at(
        &self,
        scene: &Scene,
        only: Option<DestructibleKey>,
        point: Vector,
        reach: f32,
    ) -> Option<(PieceKey, u32, Isometry)> {
        let hit = |key: PieceKey| {
            let (target, frame) =
                (self[key.instance].target(key.number), self.piece(key).frame(scene));
            let point = frame.inverse_transform_point(point);
            let chunk = target.nearest_chunk(point, reach)?;
            Some((target.asset.height(chunk, point), (key, chunk, frame)))
        };
        let near =
            self.pieces_near(scene, only, &Aabb::from_half_extents(point, Vector::splat(reach)));
        near.into_iter().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// Instances at one scale share one copy.
    pub(super) fn scaled(&self, source: &Shared<Asset>, scale: Vector) -> Shared<Asset> {
        if scale == Vector::ONE {
            return source.clone();
        }
        let mut instances = self.iter().map(|(_, instance)| instance);
        let twin =
            instances.find(|other| other.source.same(source) && scale == other.def.scale.into());
        twin.map_or_else(|| Shared::new(source.scaled(scale)), |twin| twin.pristine.clone())
    }

    /// After recentring, which added `shift` to every position around the origin.
    pub fn shift(&mut self, shift: WorldVector) {
        for (_, instance) in self.iter_mut() {
            instance.home += shift;
            instance.first_site.position += shift;
        }
    }

    pub fn hash_into(&self, hasher: &mut Xxh3) {
        for (key, Instance { structure, .. }) in self.iter() {
            hasher.update(bytemuck::bytes_of(&key.stable_id()));
            hasher.update(bytemuck::cast_slice(&structure.bond_health));
            hasher.update(bytemuck::cast_slice(&structure.chunk_health));
            for piece in &structure.pieces {
                hasher.update(bytemuck::bytes_of(&(piece.chunks.len() as u32)));
                hasher.update(bytemuck::cast_slice(&piece.chunks));
            }
        }
    }

    /// Refuses a restored state on which a call would never return.
    pub fn vet(&self) -> Result {
        let mut assets = self.iter().flat_map(|(_, it)| [&it.asset, &it.pristine, &it.source]);
        match assets.all(|asset| asset.is_sound()) {
            true => Ok(()),
            false => Err(Error::bad_data("an asset's chunks do not form trees")),
        }
    }
}
