//! The bodies that the host has numbered, so that other machines can name them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::id::BodyKey;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Marks {
    bodies: BTreeMap<u64, BodyKey>,
    numbers: BTreeMap<BodyKey, u64>,
}

impl Marks {
    /// 0 for one that is not marked.
    pub fn of(&self, body: BodyKey) -> u64 {
        self.numbers.get(&body).copied().unwrap_or(0)
    }

    pub fn find(&self, number: u64) -> Option<BodyKey> {
        self.bodies.get(&number).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, BodyKey)> {
        self.bodies.iter().map(|(&number, &body)| (number, body))
    }

    pub(super) fn remove(&mut self, body: BodyKey) {
        self.numbers.remove(&body).map(|number| self.bodies.remove(&number));
    }

    pub(super) fn set(&mut self, body: BodyKey, number: u64) -> Result {
        if self.find(number).is_some_and(|other| other != body) {
            return Err(Error::invalid(format!("another body has the network_id {number}")));
        }
        self.remove(body);
        if number != 0 {
            self.bodies.insert(number, body);
            self.numbers.insert(body, number);
        }
        Ok(())
    }
}
