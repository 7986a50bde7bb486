//! The whole of what has happened to a destructible, for late joiners and saved games.

use super::changes::{Arrival, Known};
use super::envelope::{FULL_STATE, Kind};
use super::format::{CRACKED, DEBRIS, FROZEN, FullState, Link, Origin};
use super::growth;
use super::motion::{Site, reach};
use crate::destruction::lifecycle::check_room;
use crate::destruction::{Destruction, Instance, PieceKey};
use crate::error::{Error, Result};
use crate::fracture::{Asset, Structure};
use crate::id::{DestructibleKey, Shared};
use crate::math::{Rotation, Vector, WorldVector};
use crate::scene::Scene;
use crate::types::{HANDEDNESS_LEFT, Handedness, Pose};

const MIRROR: Vector = Vector::new(-1.0, 1.0, 1.0);

/// A full state, once checked.
struct Ruin {
    rotation: Rotation,
    home: WorldVector,
    asset: Shared<Asset>,
    structure: Structure,
    arrivals: Vec<Arrival>,
}

impl FullState {
    /// All but the shapes, which are mirrored as they are read.
    fn mirror(&mut self) {
        if let Some(([x, _, _], [_, y, z, _])) = &mut self.home {
            (*x, *y, *z) = (-*x, -*y, -*z);
        }
        for piece in &mut self.changes.pieces {
            piece.motion.mirror();
            if let Origin::At([x, _, _]) = &mut piece.origin {
                *x = -*x;
            }
        }
    }

    fn check(mut self, scene: &Scene, instance: &Instance, hand: Handedness) -> Result<Ruin> {
        let mirror = (self.is_left_handed != (hand == HANDEDNESS_LEFT)).then_some(MIRROR);
        if mirror.is_some() {
            self.mirror();
        }
        let mut site = instance.first_site;
        if let Some((offset, turn)) = self.home {
            let pose = site.outward(scene, offset.into(), Rotation::from_array(turn));
            let rotation = scene.place(pose, "home")?.pose.rotation;
            site = Site { position: WorldVector::from(pose.position) - scene.origin, rotation };
        }
        let asset = match self.chunks.is_empty() && self.bonds.is_empty() {
            true => instance.pristine.clone(),
            false => Shared::new(growth::read(
                &instance.pristine,
                self.chunks,
                self.bonds,
                self.looks,
                mirror,
            )?),
        };
        let structure = self.changes.structure(None, &asset, &instance.settings, false)?;
        let arrivals = self.changes.arrivals(scene, site, &asset, &structure)?;
        if arrivals.len() != structure.pieces.iter().filter(|own| !own.chunks.is_empty()).count() {
            return Err(Error::bad_data("a piece has no pose"));
        }
        Ok(Ruin { rotation: site.rotation, home: site.position, asset, structure, arrivals })
    }
}

impl Instance {
    /// With the world's time, it has the time that is left to debris.
    pub(super) fn full_state(
        &self,
        scene: &Scene,
        handedness: Handedness,
        is_exact: bool,
        now: Option<f64>,
    ) -> FullState {
        let instance @ Self { asset, pristine, first_site, .. } = self;
        let pieces = instance.pieces().map(|(number, own)| {
            let mut piece = instance.write_piece(scene, number, is_exact);
            // A client is not told what awaits a split.
            piece.flags |= u8::from(own.is_cracked || instance.is_client()) * CRACKED;
            piece.lifetime = now.and_then(|now| own.time_left(now));
            piece
        });
        let (offset, turn) = first_site.inward(instance.site());
        let (chunks, bonds) = growth::write(pristine, asset);
        FullState {
            fingerprint: instance.fingerprint(),
            is_left_handed: handedness == HANDEDNESS_LEFT,
            link: None,
            home: (instance.site() != *first_site).then_some((offset.into(), turn.to_array())),
            chunks,
            bonds,
            looks: growth::write_looks(pristine, asset),
            changes: Known::nothing(asset).changes(&instance.structure, pieces.collect(), is_exact),
        }
    }
}

impl Destruction {
    /// A server first makes a delta of its news, so that the state has an exact place in the stream.
    pub fn save_full_state(
        &mut self,
        scene: &Scene,
        key: DestructibleKey,
        handedness: Handedness,
        is_exact: bool,
        take: impl FnOnce(&[u8]) -> Result,
    ) -> Result {
        self.instances.with_news_sealed(scene, key, |instances| {
            let instance = &instances[key];
            let link = instance.link().or(instance.is_as_made().then(Link::default));
            let state = instance.full_state(scene, handedness, is_exact, Some(self.time));
            take(&FullState { link, ..state }.write())?;
            instances[key].server_mut().into_iter().for_each(|server| server.issue_all(scene));
            Ok(())
        })
    }

    /// For a level, which makes it again where it now has its home.
    pub fn saved_ruin(
        &self,
        scene: &Scene,
        key: DestructibleKey,
        handedness: Handedness,
    ) -> Vec<u8> {
        let state = self.instances[key].full_state(scene, handedness, true, Some(self.time));
        FullState { home: None, ..state }.write()
    }

    /// All are cleared away first, or that would wake the rubble of one that lies on the next.
    pub fn load_ruins(
        &mut self,
        scene: &mut Scene,
        ruins: &[(DestructibleKey, &[u8])],
        handedness: Handedness,
    ) -> Result {
        ruins.iter().for_each(|&(key, _)| self.raze(scene, key));
        ruins
            .iter()
            .try_for_each(|&(key, bytes)| self.load_full_state(scene, key, handedness, bytes))
    }

    pub fn load_full_state(
        &mut self,
        scene: &mut Scene,
        key: DestructibleKey,
        handedness: Handedness,
        bytes: &[u8],
    ) -> Result {
        self.adopt(scene, key, FullState::read(bytes)?, handedness, FULL_STATE)?;
        self.instances[key].restart_deltas(scene, false);
        Ok(())
    }

    /// Makes a destructible anew, with no events. `kind` is that of the message with the state.
    pub(super) fn adopt(
        &mut self,
        scene: &mut Scene,
        key: DestructibleKey,
        state: FullState,
        handedness: Handedness,
        kind: Kind,
    ) -> Result {
        let (instance, link) = (&self.instances[key], state.link);
        kind.check_asset(state.fingerprint == instance.fingerprint())?;
        let Ruin { rotation, home, asset, structure, arrivals } =
            state.check(scene, instance, handedness).map_err(|error| kind.blame(error))?;
        check_room(scene, &asset)?;

        self.raze(scene, key);
        let instance = &mut self.instances[key];
        self.feed.mark(key, 0..instance.asset.chunks.len() as u32);
        instance.bodies = vec![None; structure.pieces.len()];
        (instance.asset, instance.structure, instance.home) = (asset, structure, home);
        instance.def.pose = Pose { rotation: rotation.into(), ..instance.def.pose };
        if let Some(client) = instance.client_mut() {
            client.start_at(link);
            arrivals.iter().for_each(|arrival| client.remember(arrival));
        }
        let (is_client, mut goals, mut frozen) = (instance.is_client(), Vec::new(), Vec::new());
        for arrival in &arrivals {
            let piece = PieceKey { instance: key, number: arrival.number };
            self.embody_arrival(scene, piece, arrival, None);
            goals.push((self.instances.piece(piece).body, arrival.goal));
            if is_client {
                let is_debris = arrival.flags & DEBRIS != 0;
                self.instances.piece_mut(piece).label_debris(is_debris, self.time);
                continue;
            }
            self.stress.weigh_sleepers(&mut self.instances, scene, piece, self.time);
            frozen.extend((arrival.flags & FROZEN != 0).then(|| self.instances.piece(piece).body));
            if arrival.flags & DEBRIS != 0 {
                self.debris.condemn(&mut self.instances, piece, arrival.lifetime, self.time);
            }
            if arrival.flags & CRACKED != 0 {
                self.breaker().reopen(piece);
            }
        }
        reach(scene, &goals);
        frozen.retain(|&body| scene.bodies.is_asleep(body));
        scene.freeze(&frozen);
        Ok(())
    }
}
