//! One destructible, and the bodies of its pieces.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::debris::Fate;
use super::replication::{Chronicle, Replica, Site};
use super::splitting::Kick;
use super::stress::Loading;
use super::thrown::Throw;
use crate::fracture::statics::Reaches;
use crate::fracture::{Asset, Role, Settings, Structure, Target};
use crate::id::{BodyKey, ColliderKey, PresetKey, Shared};
use crate::math::{Isometry, Vector, WorldVector};
use crate::scene::{BodySpec, Scene};
use crate::types::NO_INDEX;
use crate::types::destruction::DestructibleDef;

#[derive(Clone, Serialize, Deserialize)]
pub struct Instance {
    /// Scaled, and with all that this instance has added. Its frame is "the asset's frame" below.
    pub asset: Shared<Asset>,
    /// Scaled only: what a reset goes back to.
    pub(super) pristine: Shared<Asset>,
    /// As the host gave it.
    pub source: Shared<Asset>,
    /// Its handles and position mean nothing: see `host_def`.
    pub def: DestructibleDef,
    /// Where it was made or last reset, around the scene's origin.
    pub(super) home: WorldVector,
    /// Where it was made, which is all that its copies on other machines are known to share.
    pub(super) first_site: Site,
    pub settings: Settings,
    pub structure: Structure,
    /// What each piece's body is made from.
    pub(super) template: BodySpec,
    pub(super) loose_preset: Option<PresetKey>,
    pub(super) volume: f32,
    /// By piece number.
    pub(super) bodies: Vec<Option<PieceBody>>,
    /// The pieces whose stress wants a look, in turn.
    pub(super) unsolved: VecDeque<u32>,
    /// Found when stress first cracks it.
    pub(super) intact_reaches: Option<Arc<Reaches>>,
    /// Until this time an undermined zone is falling clear, and what stands takes no new survey.
    pub(super) shedding_ends: f64,
    pub(super) replica: Option<Box<Replica>>,
    pub(super) chronicle: Chronicle,
    pub network_id: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PieceBody {
    pub body: BodyKey,
    /// The point of the asset that is at the body's origin.
    pub origin: Vector,
    /// One for each group that it has chunks of, sorted by group.
    pub(super) colliders: SmallVec<[(u32, ColliderKey); 1]>,
    pub(super) is_loose: bool,
    /// Whether it is in `Backlog::cracked`.
    pub(super) is_cracked: bool,
    pub(super) kicks: Vec<Kick>,
    pub(super) throws: Vec<Throw>,
    pub(super) fate: Option<Fate>,
    /// While stress is on, and it has a bond.
    pub(super) loading: Option<Box<Loading>>,
}

impl Instance {
    pub fn piece(&self, number: u32) -> &PieceBody {
        self.bodies[number as usize].as_ref().expect("a key outlived its piece")
    }

    pub fn numbered_piece(&self, number: u64) -> Option<&PieceBody> {
        self.bodies.get(usize::try_from(number).ok()?)?.as_ref()
    }

    pub(super) fn piece_mut(&mut self, number: u32) -> &mut PieceBody {
        self.bodies[number as usize].as_mut().expect("a key outlived its piece")
    }

    pub fn pieces(&self) -> impl Iterator<Item = (u32, &PieceBody)> {
        (0..).zip(&self.bodies).filter_map(|(number, piece)| Some((number, piece.as_ref()?)))
    }

    /// The asset that it was given, with its own settings as the defaults.
    pub fn configured_asset(&self) -> Asset {
        let mut asset = (*self.source).clone();
        asset.settings = self.settings.clone();
        asset
    }

    pub fn target(&self, piece: u32) -> Target<'_> {
        Target { asset: &self.asset, structure: &self.structure, settings: &self.settings, piece }
    }

    /// The chunks that show a piece, with repeats.
    pub fn visible_chunks(&self, number: u32) -> impl Iterator<Item = u32> {
        let chunks = self.structure.piece(number).chunks.iter();
        chunks.map(|&chunk| self.structure.visible_over(&self.asset, chunk))
    }

    /// Whether nothing has come off it, or been crushed.
    pub fn is_intact(&self) -> bool {
        self.pieces().count() == 1
            && self.asset.supports().all(|chunk| self.structure.piece_of(chunk) != NO_INDEX)
    }

    /// The support chunks that are not in its largest piece, and the pieces from below support.
    pub fn chunks_off_main_piece(&self) -> Vec<u32> {
        let size = |&number: &u32| self.structure.piece(number).chunks.len();
        let main = self.pieces().map(|it| it.0).max_by_key(size).filter(|it| size(it) > 1);
        let is_off = |&chunk: &u32| match self.structure.piece_of(chunk) {
            NO_INDEX => self.asset.chunk(chunk).role == Role::Support,
            piece => Some(piece) != main,
        };
        (0..self.asset.chunks.len() as u32).filter(is_off).collect()
    }

    /// The piece to draw a chunk on, if it is visible.
    pub fn shown_on(&self, chunk: u32) -> Option<&PieceBody> {
        let number = self.structure.owner(&self.asset, chunk)?;
        (self.structure.visible_over(&self.asset, chunk) == chunk).then(|| self.piece(number))
    }
}

impl PieceBody {
    pub(super) fn is_debris(&self) -> bool {
        self.fate.is_some_and(|fate| fate.since.is_some())
    }

    /// Takes the asset's frame into the scene's.
    pub fn frame(&self, scene: &Scene) -> Isometry {
        scene.bodies[self.body].pose * Isometry::from_translation(-self.origin)
    }
}
