//! Putting the segments of messages back together.

use std::collections::BTreeMap;

use super::outbox::WINDOW;
use super::wire::{Message, Millis};
use crate::error::{Error, Result};

/// A whole message.
pub struct Letter {
    pub time: f64,
    pub message: Message,
    /// The offset just past it.
    pub end: u64,
}

#[derive(Default)]
pub struct Inbox {
    /// What has come in order, but is not yet a whole message.
    partial: Vec<u8>,
    /// The offset just past that.
    pub end: u64,
    /// What has come early, by offset.
    early: BTreeMap<u64, Vec<u8>>,
}

impl Inbox {
    pub fn has_room_for(&self, start: u64) -> bool {
        start < self.end + WINDOW && self.early.len() < WINDOW as usize / 16
    }

    pub fn add(&mut self, start: u64, bytes: Vec<u8>) {
        let known = self.early.entry(start).or_default();
        if bytes.len() > known.len() {
            *known = bytes;
        }
        while let Some(next) = self.early.first_entry().filter(|it| *it.key() <= self.end) {
            let (start, bytes) = next.remove_entry();
            let new = bytes.get((self.end - start) as usize..).unwrap_or_default();
            self.partial.extend(new);
            self.end += new.len() as u64;
        }
    }

    /// Takes out the messages that are whole.
    pub fn letters(&mut self) -> Result<Vec<Letter>> {
        let (mut letters, mut rest) = (Vec::new(), &self.partial[..]);
        let invalid = |cause: postcard::Error| Error::bad_data(cause.to_string());
        loop {
            let (frame, after) = match postcard::take_from_bytes(rest) {
                Err(postcard::Error::DeserializeUnexpectedEnd) => break,
                framed => framed.map_err(invalid)?,
            };
            let (time, message): (Millis, Message) =
                postcard::from_bytes(frame).map_err(invalid)?;
            message.check()?;
            rest = after;
            letters.push(Letter {
                time: time.seconds(),
                message,
                end: self.end - rest.len() as u64,
            });
        }
        self.partial.drain(..self.partial.len() - rest.len());
        Ok(letters)
    }
}
