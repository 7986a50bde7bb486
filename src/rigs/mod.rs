//! Bone chains in a world: gathering what is around them, the ground, and sharing.
//!
//! All of this only reads a world, and none of it is in a snapshot.

mod board;
mod forms;
mod gatherer;
mod ground;
mod rig;
mod search;
mod view;

use std::sync::Arc;

pub use board::Board;
pub use gatherer::{Focus, Gatherer};
pub use rig::Rig;
pub use view::View;

use crate::error::Result;
use crate::id::{Arena, GathererId, Handle, RigId};
use crate::platform::RwLock;

pub static RIGS: Table<RigId, Rig> = Table::new();
pub static GATHERERS: Table<GathererId, Gatherer> = Table::new();

/// Objects that belong to no world. Each has its own lock, so that they run side by side.
pub struct Table<H, T>(RwLock<Arena<H, Arc<RwLock<T>>>>);

impl<H: Handle, T> Table<H, T> {
    const fn new() -> Self {
        Self(RwLock::new(Arena::new()))
    }

    pub fn add(&self, value: T) -> Result<H> {
        let mut table = self.0.write();
        table.check_room(1)?;
        let key = table.insert(Arc::new(RwLock::new(value)));
        Ok(table.handle(key))
    }

    pub fn get(&self, handle: H) -> Result<Arc<RwLock<T>>> {
        let table = self.0.read();
        Ok(table[table.key(handle)?].clone())
    }

    pub fn remove(&self, handle: H) -> Result {
        let mut table = self.0.write();
        let key = table.key(handle)?;
        table.remove(key);
        Ok(())
    }
}
