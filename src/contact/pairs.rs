//! All pairs, with a list for each collider and a mark on those that are awake.

use std::ops::{Index, IndexMut};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Pair;
use crate::math::WorldVector;

const NONE: u32 = u32::MAX;
/// One task takes this many words of marks.
const TASK_WORDS: usize = 2;

/// A pair's place in the list of one of its colliders. An *end* is twice a pair's number, plus its
/// side.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Link {
    previous: u32,
    next: u32,
    /// The collider at the other end.
    other: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct List {
    first: u32,
    length: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pairs {
    pairs: Vec<Pair>,
    /// By end.
    links: Vec<Link>,
    /// By collider.
    lists: Vec<List>,
    /// A bit for each pair.
    awake: Vec<u64>,
    free: Vec<u32>,
}

fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// The pairs whose bits are set.
fn marked<'a>(
    words: &'a [u64],
    pairs: &'a mut [Pair],
) -> impl Iterator<Item = (u32, &'a mut Pair)> {
    let (mut rest, mut passed) = (pairs.iter_mut(), 0);
    let numbers = words
        .iter()
        .enumerate()
        .flat_map(|(at, &word)| set_bits(word).map(move |bit| 64 * at + bit));
    numbers.map_while(move |number| {
        let skipped = number - std::mem::replace(&mut passed, number + 1);
        Some((number as u32, rest.nth(skipped)?))
    })
}

impl Pairs {
    /// A collider's pairs, each with its other collider.
    pub fn of(&self, collider: u32) -> impl Iterator<Item = (u32, u32)> {
        let some = |end: u32| (end != NONE).then_some(end);
        let first = self.lists.get(collider as usize).and_then(|list| some(list.first));
        std::iter::successors(first, move |&end| some(self.links[end as usize].next))
            .map(|end| (end / 2, self.links[end as usize].other))
    }

    pub fn count_of(&self, collider: u32) -> u32 {
        self.lists.get(collider as usize).map_or(0, |list| list.length)
    }

    pub fn contains(&self, a: u32, b: u32) -> bool {
        let (few, many) = if self.count_of(a) < self.count_of(b) { (a, b) } else { (b, a) };
        self.of(few).any(|(_, other)| other == many)
    }

    /// It starts awake.
    pub fn insert(&mut self, pair: Pair) -> u32 {
        let colliders = pair.colliders;
        let number = self.free.pop().unwrap_or_else(|| {
            self.pairs.push(Pair::default());
            self.links.extend([Link { previous: NONE, next: NONE, other: NONE }; 2]);
            self.awake.resize(self.pairs.len().div_ceil(64), 0);
            self.pairs.len() as u32 - 1
        });
        self.pairs[number as usize] = pair;
        for side in 0..2 {
            let (collider, end) = (colliders[side] as usize, 2 * number + side as u32);
            if collider >= self.lists.len() {
                self.lists.resize(collider + 1, List { first: NONE, length: 0 });
            }
            let list = &mut self.lists[collider];
            let next = std::mem::replace(&mut list.first, end);
            list.length += 1;
            self.links[end as usize] = Link { previous: NONE, next, other: colliders[1 - side] };
            if next != NONE {
                self.links[next as usize].previous = end;
            }
        }
        self.set_awake(number, true);
        number
    }

    pub fn remove(&mut self, number: u32) -> Pair {
        let pair = std::mem::take(&mut self.pairs[number as usize]);
        for (collider, end) in pair.colliders.into_iter().zip(2 * number as usize..) {
            let (Link { previous, next, .. }, list) =
                (self.links[end], &mut self.lists[collider as usize]);
            list.length -= 1;
            match previous {
                NONE => list.first = next,
                _ => self.links[previous as usize].next = next,
            }
            if next != NONE {
                self.links[next as usize].previous = previous;
            }
        }
        self.set_awake(number, false);
        self.free.push(number);
        pair
    }

    /// Returns whether that changed it.
    pub fn set_awake(&mut self, number: u32, awake: bool) -> bool {
        let (word, bit) = (&mut self.awake[number as usize / 64], 1 << (number % 64));
        let changes = (*word & bit != 0) != awake;
        *word ^= if changes { bit } else { 0 };
        changes
    }

    pub fn is_awake(&self, number: u32) -> bool {
        self.awake[number as usize / 64] >> (number % 64) & 1 == 1
    }

    /// In the order of their numbers.
    pub fn awake_mut(&mut self) -> impl Iterator<Item = (u32, &mut Pair)> {
        marked(&self.awake, &mut self.pairs)
    }

    /// Has the next step make all of a collider's patches again.
    pub fn expire(&mut self, collider: u32) {
        for (number, _) in self.of(collider).collect::<Vec<_>>() {
            self[number].expire();
        }
    }

    /// After an offset has been added to every position.
    pub fn shift(&mut self, shift: WorldVector) {
        self.pairs.iter_mut().for_each(|pair| pair.shift(shift));
    }

    /// Visits the awake pairs on all threads. Returns, in order, those for which `visit` is true.
    pub fn select_awake(&mut self, visit: impl Fn(&mut Pair) -> bool + Sync) -> Vec<u32> {
        let tasks =
            self.awake.par_chunks(TASK_WORDS).zip(self.pairs.par_chunks_mut(64 * TASK_WORDS));
        let select = |(task, (words, pairs)): (usize, (&[u64], &mut [Pair]))| {
            let first = (64 * TASK_WORDS * task) as u32;
            let chosen = marked(words, pairs)
                .filter_map(|(number, pair)| visit(pair).then_some(first + number));
            chosen.collect::<Vec<_>>()
        };
        tasks.enumerate().flat_map_iter(select).collect()
    }

    /// As `select_awake`, among the pairs with these numbers.
    pub fn select(
        &mut self,
        numbers: &[u32],
        visit: impl Fn(&mut Pair) -> bool + Sync,
    ) -> Vec<u32> {
        let mut taken: Vec<Pair> =
            numbers.iter().map(|&at| std::mem::take(&mut self[at])).collect();
        let visits = taken.par_iter_mut().zip(numbers).with_min_len(32);
        let chosen = visits.filter_map(|(pair, &number)| visit(pair).then_some(number)).collect();
        numbers.iter().zip(taken).for_each(|(&number, pair)| self[number] = pair);
        chosen
    }

    /// Whether every list ends, and every patch can be coloured. Only a forged snapshot's fail.
    pub fn is_sound(&self) -> bool {
        let mut unseen = self.links.len();
        let mut patches = self.pairs.iter().flat_map(|pair| &pair.patches);
        patches.all(|patch| (1..=4).contains(&patch.count))
            && self.lists.iter().zip(0..).all(|(list, collider)| {
                let length = self.of(collider).take(unseen + 1).count();
                let fits = length == list.length as usize && length <= unseen;
                unseen = unseen.saturating_sub(length);
                fits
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
        &mut self.pairs[number as usize]
    }
}
