//! Saving destructibles in memory, and going back to them. Those that did not change are shared.

use std::mem::take;

use super::{Destruction, Instance, PieceKey};
use crate::id::{BodyKey, Pages, SavedArena};
use crate::scene::Scene;

pub struct SavedDestruction {
    instances: SavedArena<Instance>,
    homes: Pages<Option<(BodyKey, PieceKey)>>,
    /// Without those, and its feed.
    rest: Destruction,
}

impl Destruction {
    pub fn save(&mut self) -> SavedDestruction {
        let mut instances = take(&mut self.instances);
        let (feed, scratch) = (take(&mut self.feed), take(&mut self.scratch));
        let saved = SavedDestruction {
            instances: instances.save(),
            homes: instances.homes.save(),
            rest: self.clone(),
        };
        (self.instances, self.feed, self.scratch) = (instances, feed, scratch);
        saved
    }

    pub fn rewind(&mut self, saved: &SavedDestruction) {
        let Self { mut instances, mut feed, mut scratch, .. } =
            std::mem::replace(self, saved.rest.clone());
        instances.rewind(&saved.instances, |_, old, new| {
            let chunks = |instance: &Instance| 0..instance.asset.chunks.len() as u32;
            match old {
                // The host may still be drawing chunks that the saved one does not have.
                Some(old) if new.as_ref().is_some_and(|new| new.handle == old.handle) => {
                    feed.mark(old.key, chunks(old.value));
                    scratch.issued.extend(old.value.issued().map(|issued| (old.handle, issued)));
                }
                Some(old) => feed.forget(old.key),
                None => {}
            }
            new.inspect(|new| feed.mark(new.key, chunks(new.value)));
        });
        instances.homes.rewind(&saved.homes);
        (self.instances, self.feed, self.scratch) = (instances, feed, scratch);
    }

    /// Makes a restored state take the place of `replaced`, and feeds the host all of it.
    pub fn take_over_handles(&mut self, replaced: &Self, scene: &mut Scene, same_world: bool) {
        self.instances.take_over_handles(&replaced.instances, same_world);
        for (key, instance) in self.instances.iter() {
            let handle = self.instances.handle(key);
            instance.pieces().for_each(|(_, piece)| scene.bodies[piece.body].piece_of = handle);
            self.feed.mark(key, 0..instance.asset.chunks.len() as u32);
            // The host may still be drawing chunks that the restored one does not have.
            if let Ok(old) = replaced.instances.key(handle) {
                let had = 0..replaced.instances[old].asset.chunks.len() as u32;
                self.scratch.issued.extend(replaced.instances[old].issued().map(|it| (handle, it)));
                self.feed.mark(key, had.chain(replaced.feed.marked(old)));
            }
        }
    }

    /// Gives the servers that a restore has replaced back what they had handed out.
    pub fn notice_restore(&mut self, scene: &Scene) {
        for (handle, issued) in std::mem::take(&mut self.scratch.issued) {
            let Ok(key) = self.instances.key(handle) else { continue };
            self.instances[key].reissue(scene, issued);
        }
    }
}
