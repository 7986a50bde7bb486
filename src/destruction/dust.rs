//! Crushing. A crushed chunk is gone, and leaves an event for the host's dust.

use super::bodies::Launch;
use super::{Destruction, Instance, PieceKey};
use crate::events::Events;
use crate::fracture::Command;
use crate::id::DestructibleKey;
use crate::scene::Scene;
use crate::types::{EVENT_CRUMBLE, EVENT_DUST, NO_INDEX};

impl Destruction {
    /// Removes any chunk with all that is in it. The chunks that hold it first let go of it.
    pub(super) fn crush(
        &mut self,
        scene: &mut Scene,
        events: &mut Events,
        key: DestructibleKey,
        chunk: u32,
    ) {
        let holder = |this: &Self| {
            let Instance { asset, structure, .. } = &this.instances[key];
            asset.ancestors(chunk).find(|&above| structure.piece_of(above) != NO_INDEX)
        };
        while let Some(above) = holder(self) {
            let structure = &self.instances[key].structure;
            let piece = PieceKey { instance: key, number: structure.piece_of(above) };
            let amount = structure.chunk_health[above as usize].max(f32::MIN_POSITIVE);
            self.breaker().apply(key, &[Command::Chunk { chunk: above, amount }], None);
            self.split_now(scene, events, piece);
            if holder(self) == Some(above) {
                return;
            }
        }
        let Instance { asset, structure, .. } = &self.instances[key];
        structure.each_heir(asset, chunk, |_, heir| self.backlog.crushed.push((key, heir)));
        self.sweep_dust(scene, events);
    }

    /// Deletes the chunks that have been crushed, and their colliders.
    pub(super) fn sweep_dust(&mut self, scene: &mut Scene, events: &mut Events) {
        let mut crushed = Vec::new();
        for (instance, chunk) in std::mem::take(&mut self.backlog.crushed) {
            let Instance { asset, structure, .. } = &self.instances[instance];
            // It may have been cut since.
            structure.each_heir(asset, chunk, |number, heir| {
                crushed.push((PieceKey { instance, number }, heir))
            });
        }
        crushed.sort_unstable();
        crushed.dedup();
        for run in crushed.chunk_by(|a, b| a.0 == b.0) {
            let key = run[0].0;
            let (launch, mut groups) =
                (Launch::from_piece(scene, self.instances.piece(key)), Vec::new());
            for &(_, chunk) in run {
                self.instances.report_chunk(scene, events, key, (EVENT_DUST, chunk), &launch);
                let instance = &mut self.instances[key.instance];
                instance.note_dust(chunk);
                groups.push(instance.asset.chunk(chunk).group);
                let opened = instance.structure.crush(&instance.asset, &instance.settings, chunk);
                let Instance { asset, structure, .. } = &self.instances[key.instance];
                let shown = asset
                    .ancestors(chunk)
                    .chain(opened.iter().flat_map(|&it| asset.children(it)).copied());
                self.feed.mark(key.instance, shown.chain([chunk]));
                for &cluster in opened.iter().filter(|&&it| structure.has_crumbled(asset, it)) {
                    let report = (EVENT_CRUMBLE, cluster);
                    self.instances.report_chunk(scene, events, key, report, &launch);
                }
            }
            if self.instances[key.instance].structure.piece(key.number).chunks.is_empty() {
                scene.destroy_body(self.release(key).body);
            } else {
                self.reshape(scene, key, groups);
                self.breaker().crack(key);
            }
        }
    }
}
