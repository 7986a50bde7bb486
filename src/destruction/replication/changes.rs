//! The difference between what a reader knows and what is so: writing it, and checking it.

use serde::{Deserialize, Serialize};

use super::format::{
    self, CRACKED, Changes, DEBRIS, EMERGING, FROZEN, Healths, Indices, LOOSE, Motion, Origin,
    Speed,
};
use super::motion::{Goal, Site};
use super::tables::{FULL, level};
use crate::destruction::Instance;
use crate::error::{Error, Result};
use crate::fracture::{Asset, Role, Settings, Structure, WORLD};
use crate::math::Vector;
use crate::scene::Scene;
use crate::types::{NO_INDEX, check};

/// What a reader is known to have of a structure.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Known {
    bond_levels: Vec<u8>,
    chunk_levels: Vec<u8>,
    chunk_pieces: Vec<u32>,
}

/// A piece as a message has it, once checked.
pub struct Arrival {
    pub number: u32,
    pub flags: u8,
    pub lifetime: Option<f32>,
    pub origin: Vector,
    pub motion: Motion,
    pub goal: Goal,
}

/// What a full state starts from.
fn first_chunk_pieces(asset: &Asset) -> Vec<u32> {
    let piece = |role| if role == Role::Support { 0 } else { NO_INDEX };
    asset.chunks.iter().map(|chunk| piece(chunk.role)).collect()
}

impl Known {
    pub fn of(structure: &Structure) -> Self {
        let levels = |healths: &[f32]| healths.iter().map(|&health| level(health)).collect();
        Self {
            bond_levels: levels(&structure.bond_health),
            chunk_levels: levels(&structure.chunk_health),
            chunk_pieces: structure.chunk_pieces().collect(),
        }
    }

    pub fn nothing(asset: &Asset) -> Self {
        Self {
            bond_levels: Vec::new(),
            chunk_levels: Vec::new(),
            chunk_pieces: first_chunk_pieces(asset),
        }
    }

    pub fn piece_of(&self, chunk: u32) -> Option<u32> {
        self.chunk_pieces.get(chunk as usize).copied().filter(|&number| number != NO_INDEX)
    }

    /// The changes, with no pieces and none of the breaks that `severed` implies. Unless `is_all`, it
    /// leaves out health that is short of breaking, and returns whether there was any.
    pub fn catch_up(
        &mut self,
        asset: &Asset,
        structure: &Structure,
        is_all: bool,
    ) -> (Changes, bool) {
        let moved: Vec<u32> = self.moves(structure).map(|(chunk, _)| chunk).collect();
        self.chunk_pieces = structure.chunk_pieces().collect();
        self.bond_levels.resize(asset.bonds.len(), FULL);
        self.chunk_levels.resize(asset.chunks.len(), FULL);
        severed(asset, &moved, &self.chunk_pieces).for_each(|bond| self.bond_levels[bond] = 0);
        let mut is_owed = false;
        let mut tell = |healths: &[f32], known: &mut [u8]| {
            let mut changed = Vec::new();
            for ((&health, known), at) in healths.iter().zip(known).zip(0..) {
                let is_due = is_all || (health == 0.0) != (*known == 0);
                match level(health) {
                    level if level == *known => {}
                    level if is_due => {
                        *known = level;
                        changed.push(at);
                    }
                    _ => is_owed = true,
                }
            }
            Healths::of(healths, &changed, false)
        };
        let changes = Changes {
            bond_health: tell(&structure.bond_health, &mut self.bond_levels),
            chunk_health: tell(&structure.chunk_health, &mut self.chunk_levels),
            chunk_pieces: moved
                .iter()
                .map(|&chunk| structure.piece_of(chunk).wrapping_add(1))
                .collect(),
            moved: Indices::new(&moved),
            numbers: structure.pieces.len() as u32,
            pieces: Vec::new(),
        };
        (changes, is_owed)
    }

    /// Each chunk that has moved, with the piece that it was in.
    pub fn moves(&self, structure: &Structure) -> impl Iterator<Item = (u32, u32)> {
        let chunk_pieces = self.chunk_pieces.iter().copied().chain(std::iter::repeat(NO_INDEX));
        let chunks = (0..structure.chunk_health.len() as u32).zip(chunk_pieces);
        chunks.filter(|&(chunk, old)| structure.piece_of(chunk) != old)
    }

    pub fn changes(
        &self,
        structure: &Structure,
        pieces: Vec<format::Piece>,
        exact: bool,
    ) -> Changes {
        let moved: Vec<u32> = self.moves(structure).map(|(chunk, _)| chunk).collect();
        Changes {
            bond_health: Healths::new(&structure.bond_health, &self.bond_levels, exact),
            chunk_health: Healths::new(&structure.chunk_health, &self.chunk_levels, exact),
            chunk_pieces: moved
                .iter()
                .map(|&chunk| structure.piece_of(chunk).wrapping_add(1))
                .collect(),
            moved: Indices::new(&moved),
            numbers: structure.pieces.len() as u32,
            pieces,
        }
    }
}

/// The bonds of chunks that have moved which are now in no one piece.
fn severed(asset: &Asset, moved: &[u32], chunk_pieces: &[u32]) -> impl Iterator<Item = usize> {
    moved.iter().flat_map(move |&chunk| {
        let own = chunk_pieces[chunk as usize];
        let is_apart = move |other: u32| {
            own == NO_INDEX || (other != WORLD && chunk_pieces[other as usize] != own)
        };
        let links = asset.links(chunk).iter().filter(move |link| is_apart(link.other));
        links.map(|link| link.bond as usize)
    })
}

fn lowest_centroid(asset: &Asset, structure: &Structure, number: u32) -> Vector {
    let lowest = structure.piece(number).chunks.iter().min();
    asset.chunk(*lowest.expect("a piece has chunks")).bulk.centroid
}

impl Instance {
    pub(super) fn write_piece(&self, scene: &Scene, number: u32, is_exact: bool) -> format::Piece {
        let piece = self.piece(number);
        let origin = match piece.origin {
            Vector::ZERO => Origin::Zero,
            at if at == lowest_centroid(&self.asset, &self.structure, number) => Origin::Centroid,
            at => Origin::At(at.into()),
        };
        let mut motion = self.site().motion(scene, piece, is_exact);
        // One that has just lost its last anchor is about to fall.
        let body = &scene.bodies[piece.body];
        if body.is_static() && !body.is_frozen && !self.structure.piece(number).is_anchored() {
            motion.speed = Speed::Coarse(Default::default());
        }
        format::Piece {
            number,
            flags: self.flags_of(scene, number),
            lifetime: None,
            origin,
            motion,
        }
    }

    pub(super) fn flags_of(&self, scene: &Scene, number: u32) -> u8 {
        let piece = self.piece(number);
        let body = &scene.bodies[piece.body];
        u8::from(piece.is_loose) * LOOSE
            + u8::from(piece.is_debris()) * DEBRIS
            + u8::from(body.is_emerging) * EMERGING
            + u8::from(body.is_frozen) * FROZEN
    }
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.bond_health.is_empty()
            && self.chunk_health.is_empty()
            && self.chunk_pieces.is_empty()
            && self.pieces.is_empty()
    }

    /// What they make of a structure, or of nothing, whose asset may since have grown.
    pub fn structure(
        &self,
        known: Option<&Structure>,
        asset: &Asset,
        settings: &Settings,
        implies_breaks: bool,
    ) -> Result<Structure> {
        let (bonds, chunks) = (asset.bonds.len(), asset.chunks.len());
        let mut bond_health =
            (self.bond_health.over(known.map_or(&[], |own| &own.bond_health), bonds))
                .map_err(|error| error.at("the health of bonds"))?;
        let chunk_health =
            (self.chunk_health.over(known.map_or(&[], |own| &own.chunk_health), chunks))
                .map_err(|error| error.at("the health of chunks"))?;
        let mut chunk_pieces =
            known.map_or_else(|| first_chunk_pieces(asset), |own| own.chunk_pieces().collect());
        chunk_pieces.resize(chunks, NO_INDEX);
        let moved = self.moved.unpack(chunks).map_err(|error| error.at("the moved chunks"))?;
        if moved.len() != self.chunk_pieces.len() {
            return Err(Error::bad_data("not every moved chunk has one piece"));
        }
        moved
            .iter()
            .zip(&self.chunk_pieces)
            .for_each(|(&at, to)| chunk_pieces[at] = to.wrapping_sub(1));
        if implies_breaks {
            let moved: Vec<u32> = moved.into_iter().map(|chunk| chunk as u32).collect();
            severed(asset, &moved, &chunk_pieces).for_each(|bond| bond_health[bond] = 0.0);
        }
        let least = known.map_or(1, |own| own.pieces.len() as u32);
        check::range("the number of pieces", self.numbers, least, chunks as u32)?;
        let health = [bond_health, chunk_health];
        let structure = Structure::assemble(asset, settings, health, &chunk_pieces, self.numbers)?;
        // Each chunk that is left may yet become a piece, and that state must be readable too.
        let is_left = |&chunk: &u32| {
            let mut line = [chunk].into_iter().chain(asset.ancestors(chunk));
            line.any(|at| chunk_pieces[at as usize] != NO_INDEX)
        };
        let gone = structure.pieces.iter().filter(|piece| piece.chunks.is_empty()).count();
        if gone + (0..chunks as u32).filter(is_left).count() > chunks {
            return Err(Error::bad_data("more pieces are gone than its chunks can have made"));
        }
        Ok(structure)
    }

    pub fn arrivals(
        &self,
        scene: &Scene,
        home: Site,
        asset: &Asset,
        structure: &Structure,
    ) -> Result<Vec<Arrival>> {
        if !self.pieces.is_sorted_by(|a, b| a.number < b.number) {
            return Err(Error::bad_data("its pieces are out of order"));
        }
        let read = |&format::Piece { number, flags, lifetime, ref origin, motion }| {
            if structure.pieces.get(number as usize).is_none_or(|piece| piece.chunks.is_empty()) {
                return Err(Error::bad_data("it has no chunks"));
            }
            check::range(
                "flags",
                flags.into(),
                0,
                (LOOSE | DEBRIS | CRACKED | EMERGING | FROZEN).into(),
            )?;
            lifetime.into_iter().try_for_each(|time| check::not_negative("lifetime", time))?;
            let origin = match *origin {
                Origin::Zero => Vector::ZERO,
                Origin::Centroid => lowest_centroid(asset, structure, number),
                Origin::At(origin) => origin.into(),
            };
            check::each("twice the origin", (2.0 * origin).into(), check::offset)?;
            let goal = home.goal(scene, &motion, origin)?;
            Ok(Arrival { number, flags, lifetime, origin, motion, goal })
        };
        let blame = |number: u32| move |error: Error| error.at(format_args!("piece {number}"));
        self.pieces.iter().map(|piece| read(piece).map_err(blame(piece.number))).collect()
    }
}
