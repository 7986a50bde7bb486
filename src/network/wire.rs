//! What a stream's packets hold, as `postcard` encodes it. They pass only within one version.

use std::hash::{BuildHasher, RandomState};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::sample::Packed;
use crate::destruction::{Instance, Kind, Opening, Update};
use crate::error::{Error, Result};
use crate::id::DestructibleKey;
use crate::math::Vector;
use crate::types::{Handedness, MAX_DISTANCE_FROM_ORIGIN};

/// Tells one connection, or one server's history, from all others.
pub type Nonce = [u8; 4];

pub fn nonce() -> Nonce {
    (RandomState::new().hash_one(0u8) as u32).to_le_bytes()
}

/// From the server.
#[derive(Serialize, Deserialize)]
pub struct Packet {
    pub session: Nonce,
    /// From 1.
    pub number: u32,
    pub time: Millis,
    /// How many bytes of messages the server has made for this client.
    pub end: u64,
    /// Parts of those, each with its offset.
    pub segments: Vec<(u64, Vec<u8>)>,
    /// By track.
    pub samples: Vec<(u32, Packed)>,
}

/// From the client.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub session: Nonce,
    /// It changes when the client has to start again.
    pub client: Nonce,
    pub latest: u32,
    /// A bit for that packet and for each before it.
    pub received: [u8; 8],
    /// The subjects that it needs opened again, each with the end of the last message that it has played.
    pub needs: Vec<(u32, u64)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Millis(u64);

impl Millis {
    pub fn of(seconds: f64) -> Self {
        Self((seconds * 1e3).round() as u64)
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1e3
    }
}

/// How machines know their copies of a destructible.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Name {
    Given(u64),
    /// Its stable id.
    Made(u64),
}

impl Name {
    pub fn of(key: DestructibleKey, instance: &Instance) -> Self {
        match instance.network_id {
            0 => Self::Made(key.stable_id()),
            id => Self::Given(id),
        }
    }
}

/// The motion of one point of one body. A track's number is never used again.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Lead {
    pub track: u32,
    /// In the asset's frame for a piece, and otherwise in the body's.
    pub point: Vector,
}

/// Pieces by their numbers, or marked bodies by theirs, with their tracks from now on.
pub type Leads = Vec<(u64, Option<Lead>)>;

/// A *subject* is one destructible, by a number that the journal gives it.
#[derive(Serialize, Deserialize)]
pub enum Message {
    /// All before it is void.
    Restart,
    /// `opening` is an encoded `Opening`, and `serial` counts the subject's messages in `history`.
    Open {
        subject: u32,
        name: Name,
        history: Nonce,
        serial: u32,
        opening: Vec<u8>,
        leads: Leads,
    },
    Update {
        subject: u32,
        serial: u32,
        update: Option<Box<Update>>,
        leads: Leads,
    },
    Close {
        subject: u32,
    },
    Marks(Leads),
    /// Every subject has been opened.
    Ready,
}

impl Message {
    pub fn check(&self) -> Result {
        let (Self::Open { leads, .. } | Self::Update { leads, .. } | Self::Marks(leads)) = self
        else {
            return Ok(());
        };
        let is_near = |lead: Lead| lead.point.length() <= MAX_DISTANCE_FROM_ORIGIN as f32;
        match leads.iter().filter_map(|&(_, lead)| lead).all(is_near) {
            true => Ok(()),
            false => Err(Error::bad_data("it follows a point that is nowhere near its body")),
        }
    }

    /// With its length and its time in front.
    pub fn framed(&self, time: f64) -> Vec<u8> {
        encode(&encode(&(Millis::of(time), self)))
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("messages are plain data")
}

pub fn decode_opening(bytes: &[u8]) -> Result<Opening> {
    postcard::from_bytes(bytes).map_err(|cause| Error::bad_data(cause.to_string()))
}

pub fn seal(kind: Kind, handedness: Handedness, body: &impl Serialize) -> Vec<u8> {
    kind.write(&(handedness, body))
}

pub fn unseal<T: DeserializeOwned>(kind: Kind, handedness: Handedness, bytes: &[u8]) -> Result<T> {
    let (theirs, body): (Handedness, T) = kind.read(bytes)?;
    kind.check_handedness(theirs == handedness).map(|()| body)
}
