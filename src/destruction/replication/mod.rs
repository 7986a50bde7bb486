//! Keeping copies of a destructible alike: deltas, full states and corrections.
//!
//! Messages say what is so, never what happened. A client thus needs none of the server's settings,
//! and a reader can build and check the whole outcome before it changes anything.

mod changes;
mod chronicle;
mod client;
mod corrections;
mod envelope;
mod follower;
mod format;
mod full_state;
mod growth;
mod motion;
mod reporter;
mod server;
mod strays;
mod tables;

use serde::{Deserialize, Serialize};

pub(super) use chronicle::Chronicle;
pub use corrections::{apply_correction, make_correction};
pub use envelope::{Kind, PACKET, RECEIPT};
pub use format::Link;
pub(super) use format::Recipe;
pub use motion::Site;
pub use reporter::{News, Opening, Reporter, Update};
pub(super) use server::Issued;
pub(super) use strays::Strays;

use super::{Destruction, Instance};
use crate::error::{Error, Result};
use crate::id::DestructibleKey;
use crate::scene::Scene;
use crate::types::destruction::*;
use crate::types::{Handedness, check};
use client::Client;
use server::Server;

/// What only a destructible that replicates has.
#[derive(Clone, Serialize, Deserialize)]
pub struct Replica {
    /// Of its asset and scale.
    fingerprint: u32,
    handedness: Handedness,
    role: Role,
}

#[derive(Clone, Serialize, Deserialize)]
enum Role {
    Server(Server),
    Client(Client),
}

impl Instance {
    #[inline]
    pub fn is_client(&self) -> bool {
        self.client().is_some()
    }

    pub fn replication(&self) -> Replication {
        match self.replica.as_deref().map(|replica| &replica.role) {
            None => REPLICATION_OFF,
            Some(Role::Server(_)) => REPLICATION_SERVER,
            Some(Role::Client(_)) => REPLICATION_CLIENT,
        }
    }

    pub(super) fn sequence(&self) -> u32 {
        self.link().map_or(0, |link| link.sequence)
    }

    pub(super) fn check_not_a_client(&self) -> Result {
        if self.is_client() {
            return Err(Error::invalid("the destructible is a client: only its server changes it"));
        }
        Ok(())
    }

    fn client(&self) -> Option<&Client> {
        let Role::Client(client) = &self.replica.as_deref()?.role else { return None };
        Some(client)
    }

    fn client_mut(&mut self) -> Option<&mut Client> {
        let Role::Client(client) = &mut self.replica.as_deref_mut()?.role else { return None };
        Some(client)
    }

    fn server(&self) -> Option<&Server> {
        let Role::Server(server) = &self.replica.as_deref()?.role else { return None };
        Some(server)
    }

    fn server_mut(&mut self) -> Option<&mut Server> {
        let Role::Server(server) = &mut self.replica.as_deref_mut()?.role else { return None };
        Some(server)
    }

    /// Refuses one that has any other role.
    fn replica_as(&self, role: Replication) -> Result<&Replica> {
        let name = if role == REPLICATION_SERVER { "SERVER" } else { "CLIENT" };
        self.replica.as_deref().filter(|_| self.replication() == role).ok_or_else(|| {
            Error::invalid(format!("the destructible's replication is not REPLICATION_{name}"))
        })
    }

    /// The last delta that it made or applied.
    fn link(&self) -> Option<Link> {
        self.server().map(|server| server.link).or_else(|| self.client()?.link)
    }

    /// Whether it is as it was made, which is where every stream of deltas begins.
    pub fn is_as_made(&self) -> bool {
        let Self { asset, pristine, structure, .. } = self;
        let mut healths = structure.bond_health.iter().chain(&structure.chunk_health);
        (asset.chunks.len(), asset.bonds.len()) == (pristine.chunks.len(), pristine.bonds.len())
            && self.site() == self.first_site
            && healths.all(|&health| health == 1.0)
            && self.bodies.iter().all(Option::is_some)
    }
}

impl Destruction {
    pub fn set_replication(
        &mut self,
        scene: &mut Scene,
        key: DestructibleKey,
        replication: Replication,
        handedness: Handedness,
    ) -> Result {
        check::range("replication", replication, REPLICATION_OFF, REPLICATION_CLIENT)?;
        let instance = &mut self.instances[key];
        if replication == instance.replication() {
            return Ok(());
        }
        let (was_client, is_as_made) = (instance.is_client(), instance.is_as_made());
        let link = instance.link().unwrap_or_default();
        let role = match replication {
            REPLICATION_SERVER => Some(Role::Server(Server::new(scene, instance, link))),
            REPLICATION_CLIENT => Some(Role::Client(Client::at(is_as_made.then(Link::default)))),
            _ => None,
        };
        let fingerprint = instance.fingerprint();
        instance.replica = role.map(|role| Box::new(Replica { fingerprint, handedness, role }));
        if replication == REPLICATION_CLIENT {
            self.give_up_authority(key);
        } else if was_client {
            self.take_authority(scene, key);
        }
        // Others may have heard more than this one did from the server that it takes over from.
        if !is_as_made || was_client {
            self.instances[key].restart_deltas(scene, was_client);
        }
        Ok(())
    }

    fn give_up_authority(&mut self, key: DestructibleKey) {
        self.backlog.forget(key);
        for piece in self.instances.piece_keys(key) {
            self.debris.clear_fate(&mut self.instances, piece);
            self.stress.forget(&mut self.instances, piece);
            let own = self.instances.piece_mut(piece);
            own.is_cracked = false;
            own.kicks.clear();
            own.throws.clear();
        }
    }

    fn take_authority(&mut self, scene: &Scene, key: DestructibleKey) {
        for piece in self.instances.piece_keys(key) {
            self.debris.clear_fate(&mut self.instances, piece);
            self.debris.judge(&mut self.instances, scene, piece, self.time);
            self.stress.restart(&mut self.instances, scene, piece, self.time);
            self.breaker().reopen(piece);
        }
    }
}
