//! All pairs, with a list for each collider and a mark on those that are awake.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Pair, Patch};
use crate::id::{PagedList, Pages};
use crate::math::{WorldVector, set_bits};
use crate::prefetch::prefetch;
use crate::threads;

/// How many pairs ahead the cache is asked for.
const LOOK_AHEAD: usize = 6;
/// One task takes this many words of marks.
const TASK_WORDS: usize = 2;

/// Pairs to work on together: those whose bits are set.
pub struct Batch<'a> {
    marks: &'a [u64],
    pairs: &'a mut [Pair],
}

impl<'a> Batch<'a> {
    /// Each with its place in the batch.
    #[inline(always)]
    pub fn each(self, mut visit: impl FnMut(u32, &'a mut Pair)) {
        let (mut rest, mut passed) = (self.pairs.iter_mut(), 0);
        for (&word, first) in self.marks.iter().zip((0..).step_by(64)) {
            for place in set_bits(word).map(|bit| first + bit) {
                let skipped = place - std::mem::replace(&mut passed, place + 1);
                let Some(pair) = rest.nth(skipped) else { return };
                let later = rest.as_slice();
                prefetch(later.as_ptr().wrapping_add(2 * LOOK_AHEAD).cast(), size_of::<Pair>());
                later.get(LOOK_AHEAD).into_iter().for_each(Pair::prefetch_patches);
                visit(place as u32, pair);
            }
        }
    }
}

/// An entry in a collider's list.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct End {
    pair: u32,
    /// The collider at the other end.
    other: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pairs {
    /// Only those that sleep are saved in pages.
    pairs: PagedList<Pair, 16>,
    /// Where each pair is in the lists of its two colliders.
    places: PagedList<[u32; 2], 256>,
    /// By collider.
    lists: PagedList<SmallVec<[End; 2]>, 16>,
    /// A bit for each pair.
    awake: Vec<u64>,
    free: Vec<u32>,
    /// Likewise for those that may have patches or be linked, from `select_awake` to the solver.
    #[serde(skip)]
    busy: Vec<u64>,
}

/// It shares the pairs that have slept since the one saved before it.
pub struct SavedPairs {
    asleep: Pages<Pair>,
    /// Those that are awake, in order, each with where its patches end.
    pairs: Vec<(Pair, usize)>,
    patches: Vec<Patch>,
    places: Pages<[u32; 2]>,
    lists: Pages<SmallVec<[End; 2]>>,
    awake: Vec<u64>,
    free: Vec<u32>,
}

impl Pairs {
    /// A collider's pairs, each with its other collider.
    pub fn of(&self, collider: u32) -> impl Iterator<Item = (u32, u32)> {
        self.list(collider).iter().map(|end| (end.pair, end.other))
    }

    #[inline]
    fn list(&self, collider: u32) -> &[End] {
        self.lists.get(collider as usize).map_or(&[], |list| list)
    }

    pub fn count_of(&self, collider: u32) -> u32 {
        self.list(collider).len() as u32
    }

    pub fn contains(&self, a: u32, b: u32) -> bool {
        let (few, many) = if self.count_of(a) < self.count_of(b) { (a, b) } else { (b, a) };
        self.of(few).any(|(_, other)| other == many)
    }

    /// It starts awake.
    pub fn insert(&mut self, pair: Pair) -> u32 {
        let colliders = pair.colliders;
        let number = self.free.pop().unwrap_or_else(|| {
            self.pairs.grow_to(self.pairs.len() + 1);
            self.places.grow_to(self.pairs.len());
            self.awake.resize(self.pairs.len().div_ceil(64), 0);
            self.pairs.len() as u32 - 1
        });
        self.flip(number);
        self[number] = pair;
        for side in 0..2 {
            let collider = colliders[side] as usize;
            self.lists.grow_to(collider + 1);
            self.places[number as usize][side] = self.lists[collider].len() as u32;
            self.lists[collider].push(End { pair: number, other: colliders[1 - side] });
        }
        number
    }

    pub fn remove(&mut self, number: u32) -> Pair {
        let pair = std::mem::take(&mut self[number]);
        for (collider, place) in pair.colliders.into_iter().zip(self.places[number as usize]) {
            let list = &mut self.lists[collider as usize];
            list.swap_remove(place as usize);
            match list.get(place as usize) {
                Some(moved) => {
                    let side = self.pairs[moved.pair as usize].colliders[0] != collider;
                    self.places[moved.pair as usize][usize::from(side)] = place;
                }
                None if list.is_empty() => list.shrink_to_fit(),
                None => {}
            }
        }
        if self.is_awake(number) {
            self.flip(number);
        }
        self.free.push(number);
        pair
    }

    /// Returns whether that changed it.
    pub fn set_awake(&mut self, number: u32, awake: bool) -> bool {
        let changes = self.is_awake(number) != awake;
        if changes {
            self.pairs.touch(number as usize);
            self.flip(number);
        }
        changes
    }

    fn flip(&mut self, number: u32) {
        let (word, bit) = (number as usize / 64, 1 << (number % 64));
        self.awake[word] ^= bit;
        self.busy.get_mut(word).into_iter().for_each(|busy| *busy |= bit);
    }

    #[inline]
    pub fn is_awake(&self, number: u32) -> bool {
        self.awake[number as usize / 64] >> (number % 64) & 1 == 1
    }

    /// Those that are awake, without most that neither have patches nor are linked. Their places are
    /// their numbers.
    pub fn busy_mut(&mut self) -> Batch<'_> {
        self.busy.resize(self.awake.len(), u64::MAX);
        self.busy.iter_mut().zip(&self.awake).for_each(|(busy, awake)| *busy &= awake);
        Batch { marks: &self.busy, pairs: self.pairs.untracked() }
    }

    fn awake_mut(&mut self) -> Batch<'_> {
        Batch { marks: &self.awake, pairs: self.pairs.untracked() }
    }

    /// Has the next step make all of a collider's patches again.
    pub fn expire(&mut self, collider: u32) {
        for (number, _) in self.of(collider).collect::<Vec<_>>() {
            self[number].expire();
        }
    }

    /// After an offset has been added to every position.
    pub fn shift(&mut self, shift: WorldVector) {
        self.pairs.all_mut().iter_mut().for_each(|pair| pair.shift(shift));
    }

    /// Shares the awake pairs among all threads. Returns, in order, the numbers of those
    /// whose places `visit` gives.
    pub fn select_awake(&mut self, visit: impl Fn(Batch) -> Vec<u32> + Sync) -> Vec<u32> {
        self.busy.resize(self.awake.len(), 0);
        let marks = self.awake.chunks(TASK_WORDS).zip(self.busy.chunks_mut(TASK_WORDS));
        let tasks = marks.zip(self.pairs.untracked().chunks_mut(64 * TASK_WORDS));
        threads::concatenate(tasks.enumerate(), |(task, ((marks, busy), pairs))| {
            let mut chosen = visit(Batch { marks, pairs });
            for ((busy, &awake), pairs) in busy.iter_mut().zip(marks).zip(pairs.chunks(64)) {
                let is_busy = |pair: &Pair| pair.is_linked | !pair.patches.is_empty();
                *busy =
                    set_bits(awake).fold(0, |bits, at| bits | u64::from(is_busy(&pairs[at])) << at);
            }
            chosen.iter_mut().for_each(|place| *place += (64 * TASK_WORDS * task) as u32);
            chosen
        })
    }

    /// As `select_awake`, among the pairs with these numbers.
    pub fn select(
        &mut self,
        numbers: &[u32],
        visit: impl Fn(Batch) -> Vec<u32> + Sync,
    ) -> Vec<u32> {
        let mut taken: Vec<Pair> =
            numbers.iter().map(|&at| std::mem::take(&mut self[at])).collect();
        let tasks = numbers.chunks(32).zip(taken.chunks_mut(32));
        let select = |(numbers, pairs): (&[u32], &mut [Pair])| {
            let mut chosen = visit(Batch { marks: &[(1 << numbers.len()) - 1], pairs });
            chosen.iter_mut().for_each(|place| *place = numbers[*place as usize]);
            chosen
        };
        let chosen = threads::concatenate(tasks, select);
        numbers.iter().zip(taken).for_each(|(&number, pair)| self[number] = pair);
        chosen
    }

    pub fn save(&mut self) -> SavedPairs {
        let count = self.awake.iter().map(|word| word.count_ones() as usize).sum();
        let (mut pairs, mut patches) = (Vec::with_capacity(count), Vec::with_capacity(count));
        self.awake_mut().each(|_, pair| {
            patches.extend_from_slice(&pair.patches);
            pairs.push((pair.without_patches(), patches.len()));
        });
        let (awake, free) = (self.awake.clone(), self.free.clone());
        let asleep = self.pairs.save_with(|at, pair| match awake[at / 64] >> (at % 64) & 1 {
            0 => pair.clone(),
            _ => Pair::default(),
        });
        let (places, lists) = (self.places.save(), self.lists.save());
        SavedPairs { asleep, pairs, patches, places, lists, awake, free }
    }

    pub fn rewind(&mut self, saved: &SavedPairs) {
        self.awake.iter_mut().zip(&saved.awake).for_each(|(now, then)| *now &= !then);
        self.awake_mut().each(|_, pair| *pair = Pair::default());
        self.pairs.rewind(&saved.asleep);
        self.places.rewind(&saved.places);
        self.lists.rewind(&saved.lists);
        self.awake.clone_from(&saved.awake);
        self.free.clone_from(&saved.free);
        let (mut pairs, mut start) = (saved.pairs.iter(), 0);
        self.awake_mut().each(|_, pair| {
            let (was, end) = pairs.next().expect("each that was awake was saved");
            pair.assign(was, &saved.patches[std::mem::replace(&mut start, *end)..*end]);
        });
    }

    /// Whether the lists and the pairs agree, and every patch can be coloured. Only a forged
    /// snapshot's fail.
    pub fn is_sound(&self) -> bool {
        let is_in_place = |collider: u32, place: u32, &End { pair, other }: &End| {
            let known = self.pairs.get(pair as usize).zip(self.places.get(pair as usize));
            known.is_some_and(|(pair, places)| {
                let side = usize::from(pair.colliders[0] != collider);
                [pair.colliders[side], pair.colliders[1 - side], places[side]]
                    == [collider, other, place]
            })
        };
        let mut patches = self.pairs.iter().flat_map(|pair| &pair.patches);
        patches.all(|patch| (1..=4).contains(&patch.count))
            && self.lists.iter().zip(0..).all(|(list, collider)| {
                list.iter().zip(0..).all(|(end, place)| is_in_place(collider, place, end))
            })
    }
}

impl Index<u32> for Pairs {
    type Output = Pair;

    #[inline]
    fn index(&self, number: u32) -> &Pair {
        &self.pairs[number as usize]
    }
}

impl IndexMut<u32> for Pairs {
    #[inline]
    fn index_mut(&mut self, number: u32) -> &mut Pair {
        if !self.is_awake(number) {
            self.pairs.touch(number as usize);
        }
        &mut self.pairs.untracked()[number as usize]
    }
}
