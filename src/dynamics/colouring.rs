//! Sorts constraints into *colours*, within which no two move the same body, and each colour into
//! batches that fill the lanes. The order within a colour changes nothing, so neither does the
//! number of lanes or threads.

use std::ops::Range;

use rayon::prelude::*;

use super::Mover;
use super::states::{READ_ONLY, Side};
use crate::lanes::Lanes;

const COLOURS: usize = 64;
const CLASSES: usize = 8;
/// A batch has constraints of one colour and one class. The last kind is for those of a body that has
/// used up the colours, which go one by one.
const KINDS: usize = CLASSES * COLOURS + 1;
/// Fewer batches than this are not worth another thread.
const TASK_BATCHES: usize = 24;

#[derive(Default)]
pub struct Colouring {
    /// For each constraint, its lane, counted through all batches.
    pub places: Vec<u32>,
    /// For each batch.
    pub sides: Vec<[Side; 2]>,
    /// The batches of each colour.
    colours: Vec<Range<usize>>,
    /// By mover, a bit for each colour that it is in.
    used: Vec<u64>,
    is_threaded: bool,
}

impl Colouring {
    /// Each constraint gives its bodies, with `READ_ONLY` on one that it cannot move, and its class,
    /// from 0 to 7.
    pub fn sort(
        &mut self,
        constraints: impl Iterator<Item = ([u32; 2], u8)> + Clone,
        movers: &[Mover],
        width: usize,
    ) {
        let (used, mut counts) = (&mut self.used, [0usize; KINDS]);
        used.clear();
        used.resize(movers.len(), 0);
        let kind_of = |(bodies, class): ([u32; 2], u8)| {
            let [a, b] = bodies.map(|body| (body & !READ_ONLY) as usize);
            let free = !(used[a] | used[b]);
            let mut kind = KINDS - 1;
            if free != 0 {
                // What cannot be moved has the last word, so that nothing is pressed through it.
                let is_mutual = (bodies[0] | bodies[1]) & READ_ONLY == 0;
                let colour = if is_mutual { free.trailing_zeros() } else { free.ilog2() };
                for body in [a, b].into_iter().filter(|&body| is_mutual || movers[body].is_dynamic)
                {
                    used[body] |= 1 << colour;
                }
                kind = CLASSES * colour as usize + usize::from(class) % CLASSES;
            }
            counts[kind] += 1;
            kind as u32
        };
        self.places.clear();
        self.places.extend(constraints.clone().map(kind_of));

        let (mut next, mut batches) = ([0usize; KINDS], 0);
        self.colours.clear();
        for colour in 0..COLOURS {
            let first = batches;
            for kind in CLASSES * colour..CLASSES * (colour + 1) {
                next[kind] = batches * width;
                batches += counts[kind].div_ceil(width);
            }
            self.colours.extend((batches > first).then_some(first..batches));
        }
        next[KINDS - 1] = batches * width;
        self.colours.extend((batches..batches + counts[KINDS - 1]).map(|batch| batch..batch + 1));

        self.sides.clear();
        self.sides.resize(batches + counts[KINDS - 1], [Side::GROUND; 2]);
        let shift = width.ilog2();
        for (([a, b], _), place) in constraints.zip(&mut self.places) {
            let (kind, at) = (*place as usize, next[*place as usize]);
            next[kind] += if kind == KINDS - 1 { width } else { 1 };
            let ([first, second], lane) = (&mut self.sides[at >> shift], at & (width - 1));
            (first.0[lane], second.0[lane], *place) = (a, b, at as u32);
        }
        self.is_threaded = batches >= 2 * TASK_BATCHES && crate::threads::count() > 1;
    }

    /// Room for this step's batches. What they held before is not read.
    pub fn batches<'a, B: Default>(&self, memory: &'a mut Vec<B>) -> &'a mut [B] {
        let count = self.sides.len();
        if memory.capacity() < count {
            // Growing would hold both at once. Room that is never written costs nothing.
            *memory = Vec::new();
            memory.reserve_exact(4 * count);
        }
        memory.resize_with(count.max(memory.len()), B::default);
        &mut memory[..count]
    }

    /// Visits one colour after another, always in the same order: a warm start fits no other. A visit gets its batch's lanes and all those after them that
    /// its thread will come to.
    #[inline(always)]
    pub fn each_batch<F: Lanes, B: Send, L: Send>(
        &self,
        batches: &mut [B],
        lanes: &mut [L],
        visit: impl Fn(&mut B, &[Side; 2], &mut [L]) + Sync,
    ) {
        let run = |(batches, sides, lanes): (&mut [B], &[[Side; 2]], &mut [L])| {
            F::run(
                #[inline(always)]
                || {
                    for (at, (batch, sides)) in batches.iter_mut().zip(sides).enumerate() {
                        visit(batch, sides, &mut lanes[at * F::WIDTH..]);
                    }
                },
            );
        };
        if !self.is_threaded {
            return run((batches, &self.sides, lanes));
        }
        for colour in &self.colours {
            let (batches, sides) = (&mut batches[colour.clone()], &self.sides[colour.clone()]);
            let lanes = &mut lanes[colour.start * F::WIDTH..colour.end * F::WIDTH];
            if batches.len() < 2 * TASK_BATCHES {
                run((batches, sides, lanes));
            } else {
                let size = batches.len().div_ceil(2 * crate::threads::count()).max(TASK_BATCHES);
                let tasks = (
                    batches.par_chunks_mut(size),
                    sides.par_chunks(size),
                    lanes.par_chunks_mut(size * F::WIDTH),
                );
                tasks.into_par_iter().for_each(run);
            }
        }
    }
}
