//! What hosts can read of a destructible.

use super::{Instance, Instances};
use crate::error::{Error, Result};
use crate::fracture::statics::utilization;
use crate::id::{BodyKey, DestructibleKey};
use crate::scene::Scene;
use crate::types::destruction::*;
use crate::types::query::DebugLine;
use crate::types::{NO_INDEX, Pose, check};

impl Instances {
    /// A chunk that a reset or a restore has taken away reads as hidden.
    pub fn chunk_state(&self, scene: &Scene, key: DestructibleKey, chunk: u32) -> ChunkState {
        let instance @ Instance { asset, structure, def, .. } = &self[key];
        let health = structure.chunk_health.get(chunk as usize);
        let piece =
            health.and_then(|_| structure.owner(asset, chunk)).map(|number| instance.piece(number));
        ChunkState {
            chunk,
            destructible: self.handle(key),
            user_data: def.user_data,
            body: scene.bodies.handle_or_null(piece.map(|piece| piece.body)),
            visible: (piece.is_some() && structure.visible_over(asset, chunk) == chunk).into(),
            offset: piece.map(|piece| (-piece.origin).into()).unwrap_or_default(),
            scale: def.scale,
            health: health.copied().unwrap_or(0.0),
            ..ChunkState::default()
        }
    }

    pub fn chunk_states(&self, scene: &Scene, key: DestructibleKey) -> Vec<ChunkState> {
        let chunks = 0..self[key].asset.chunks.len() as u32;
        chunks.map(|chunk| self.chunk_state(scene, key, chunk)).collect()
    }

    /// The slot of a body's chunk, or `NO_INDEX` if the body is no piece.
    pub fn substance_of(&self, body: BodyKey, chunk: u32) -> u32 {
        self.piece_of(body).map_or(NO_INDEX, |key| self[key.instance].asset.chunk(chunk).substance)
    }

    pub fn piece_state(&self, scene: &Scene, body: BodyKey) -> Result<PieceState> {
        let missing = || Error::not_found("the body is not a piece of a destructible");
        let key = self.piece_of(body).ok_or_else(missing)?;
        Ok(self[key.instance].piece_state(scene, key.number))
    }

    pub fn state(&self, key: DestructibleKey) -> DestructibleState {
        let instance @ Instance { structure, .. } = &self[key];
        let mut loadings = instance.pieces().filter_map(|(_, piece)| piece.loading.as_ref());
        DestructibleState {
            pieces: instance.pieces().count() as u32,
            stable_id: key.stable_id(),
            chunks: structure.chunk_health.len() as u32,
            bonds: structure.bond_health.len() as u32,
            broken_bonds: structure.bond_health.iter().filter(|&&health| health == 0.0).count()
                as u32,
            mass: structure.pieces.iter().map(|piece| piece.moments.mass).sum::<f64>() as f32,
            splitting: instance.pieces().any(|(_, piece)| piece.is_cracked).into(),
            solving: loadings.any(|loading| !loading.is_settled()).into(),
            replication: instance.replication(),
            sequence: instance.sequence(),
            ..DestructibleState::default()
        }
    }
}

impl Instance {
    pub fn host_def(&self, scene: &Scene) -> DestructibleDef {
        let loose_preset = scene.collision.presets.handle_or_null(self.loose_preset);
        let pose = Pose { position: (scene.origin + self.home).into(), ..self.def.pose };
        DestructibleDef { asset: self.source.handle(), pose, loose_preset, ..self.def }
    }

    pub fn piece_states(&self, scene: &Scene) -> Vec<PieceState> {
        self.pieces().map(|(number, _)| self.piece_state(scene, number)).collect()
    }

    fn piece_state(&self, scene: &Scene, number: u32) -> PieceState {
        let (piece, own) = (self.structure.piece(number), self.piece(number));
        let body = &scene.bodies[own.body];
        PieceState {
            number,
            body: scene.bodies.handle(own.body),
            chunks: piece.chunks.len() as u32,
            anchored: (body.is_static() && !body.is_frozen).into(),
            frozen: body.is_frozen.into(),
            debris: own.is_debris().into(),
            volume: piece.volume as f32,
            ..PieceState::default()
        }
    }

    pub fn find_piece(&self, number: u32) -> Result<BodyKey> {
        let piece = self.bodies.get(number as usize).and_then(Option::as_ref);
        let missing = || Error::not_found(format!("the destructible has no piece {number}"));
        piece.map(|piece| piece.body).ok_or_else(missing)
    }

    pub fn debug_lines(&self, scene: &Scene, shows: BondColor) -> Result<Vec<DebugLine>> {
        check::range("color", shows, BOND_COLOR_HEALTH, BOND_COLOR_STRESS)?;
        let mut lines = Vec::new();
        for (bond, state) in self
            .asset
            .bonds
            .iter()
            .zip(self.bond_states(scene))
            .filter(|(_, state)| state.health > 0.0)
        {
            let danger =
                if shows == BOND_COLOR_HEALTH { 1.0 - state.health } else { state.utilization };
            // From green through yellow to red.
            let [red, green] =
                [danger, 1.0 - danger].map(|part| (510.0 * part).clamp(0.0, 255.0) as u32);
            let frame = self.piece(self.structure.piece_of(bond.chunks[0])).frame(scene);
            for chunk in bond.chunks.iter().filter_map(|&end| self.asset.chunks.get(end as usize)) {
                let [start, end] = [chunk.bulk.centroid, bond.section.centroid]
                    .map(|point| scene.world_point(frame * point));
                lines.push(DebugLine {
                    color: red << 16 | green << 8,
                    start,
                    end,
                    ..DebugLine::default()
                });
            }
        }
        Ok(lines)
    }

    pub fn bond_states(&self, scene: &Scene) -> Vec<BondState> {
        let unloaded = |&health: &f32| BondState { health, ..BondState::default() };
        let mut states: Vec<BondState> = self.structure.bond_health.iter().map(unloaded).collect();
        for (number, piece) in self.pieces() {
            let Some(statics) = piece.loading.as_ref().and_then(|own| own.statics.as_ref()) else {
                continue;
            };
            let turn = scene.bodies[piece.body].pose.rotation;
            for (at, &bond) in statics.layout.bonds.iter().enumerate() {
                let first = self.asset.bond(bond).chunks[0];
                if !self.structure.is_open(bond) && self.structure.piece_of(first) == number {
                    let (carried, stress) =
                        (statics.solver.force(at), statics.stress(&self.settings, at));
                    let substance = self.asset.bond_substance(bond, &self.settings);
                    states[bond as usize] = BondState {
                        force: (turn * carried.force).into(),
                        moment: (turn * carried.moment).into(),
                        tension: stress.tension,
                        compression: stress.compression,
                        shear: stress.shear,
                        utilization: utilization(&stress, substance, states[bond as usize].health),
                        ..states[bond as usize]
                    };
                }
            }
        }
        states
    }
}
