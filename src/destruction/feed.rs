//! The set of chunks whose body or visibility the host has yet to hear of.

use std::collections::{BTreeMap, BTreeSet};

use crate::id::DestructibleKey;

#[derive(Clone, Default)]
pub struct Feed {
    marks: BTreeMap<DestructibleKey, Marks>,
    /// The destructibles whose pieces have changed in this call.
    pub reshaped: BTreeSet<DestructibleKey>,
}

/// A bit for each chunk.
#[derive(Clone, Default)]
struct Marks {
    words: Vec<u64>,
    /// The words before this one are zero.
    first: usize,
}

impl Feed {
    pub fn mark(&mut self, instance: DestructibleKey, chunks: impl Iterator<Item = u32>) {
        let Marks { words, first } = self.marks.entry(instance).or_default();
        *first = 0;
        self.reshaped.insert(instance);
        for chunk in chunks {
            let word = chunk as usize / 64;
            if word >= words.len() {
                words.resize(word + 1, 0);
            }
            words[word] |= 1 << (chunk % 64);
        }
    }

    /// For a change of pieces that the chunks' states may not show.
    pub fn note_reshaped(&mut self, instance: DestructibleKey) {
        self.reshaped.insert(instance);
    }

    pub fn marked(&self, instance: DestructibleKey) -> impl Iterator<Item = u32> {
        let words = self.marks.get(&instance).map_or(&[][..], |marks| &marks.words);
        (0..64 * words.len() as u32)
            .filter(move |&at| words[at as usize / 64] >> (at % 64) & 1 != 0)
    }

    pub fn forget(&mut self, instance: DestructibleKey) {
        self.marks.remove(&instance);
        self.reshaped.insert(instance);
    }

    pub fn pop(&mut self) -> Option<(DestructibleKey, u32)> {
        loop {
            let mut entry = self.marks.first_entry()?;
            let (instance, Marks { words, first }) = (*entry.key(), entry.get_mut());
            while let Some(word) = words.get_mut(*first) {
                if *word != 0 {
                    let chunk = *first as u32 * 64 + word.trailing_zeros();
                    *word &= *word - 1;
                    return Some((instance, chunk));
                }
                *first += 1;
            }
            entry.remove();
        }
    }
}
