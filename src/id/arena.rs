//! Storage that gives each object a deterministic key and a handle.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::Handle;
use super::pages::{Pager, Pages};
use super::serials::Serials;
use crate::error::{Error, Result, STATUS_FOREIGN_HANDLE, STATUS_STALE_HANDLE};
use crate::platform::reserve_to_fill;
use crate::prefetch::{prefetch, prefetch_past};

/// A handle is a slot number in its low bits and a serial number above them.
const SLOT_BITS: u32 = 22;
pub const CAPACITY: usize = 1 << SLOT_BITS;

/// Names an object inside the simulation. The same calls give the same keys on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Key<H> {
    #[serde(deserialize_with = "possible_slot")]
    pub slot: u32,
    generation: u32,
    #[serde(skip)]
    kind: PhantomData<H>,
}

impl<H> Key<H> {
    /// The key as hosts read it. Never zero.
    pub fn stable_id(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.slot)
    }

    pub fn from_stable_id(id: u64) -> Self {
        Self { slot: id as u32, generation: (id >> 32) as u32, kind: PhantomData }
    }
}

/// Tables grow to hold a key, so a forged one could otherwise take gigabytes.
fn possible_slot<'de, D: Deserializer<'de>>(source: D) -> std::result::Result<u32, D::Error> {
    let slot = u32::deserialize(source)?;
    if (slot as usize) < CAPACITY { Ok(slot) } else { Err(D::Error::custom("an impossible key")) }
}

/// The tag comes first. That of an `Option` would hide anywhere in the value, and cost each look-up
/// another line of cache.
#[derive(Clone, Serialize, Deserialize)]
#[repr(u32)]
enum Slot<T> {
    Vacant { generation: u32 },
    Filled { generation: u32, handle: u64, value: T },
}

/// An arena as it once was. It shares what has not changed with the one saved before it.
pub struct SavedArena<T> {
    pages: Pages<Slot<T>>,
    free: Vec<u32>,
}

/// What lives in a slot, before or after a rewind.
pub struct Occupant<'a, H, T> {
    pub key: Key<H>,
    pub handle: H,
    pub value: &'a T,
}

impl<T> Slot<T> {
    fn generation(&self) -> u32 {
        let (Self::Vacant { generation } | Self::Filled { generation, .. }) = self;
        *generation
    }

    #[inline]
    fn occupant<H: Handle>(&self, slot: u32) -> Option<Occupant<'_, H, T>> {
        let &Self::Filled { generation, handle, ref value } = self else { return None };
        let key = Key { slot, generation, kind: PhantomData };
        Some(Occupant { key, handle: H::from_bits(handle), value })
    }

    #[inline]
    fn occupant_mut<H>(&mut self, slot: u32) -> Option<(Key<H>, &mut T)> {
        let &mut Self::Filled { generation, ref mut value, .. } = self else { return None };
        Some((Key { slot, generation, kind: PhantomData }, value))
    }
}

/// It is saved in pages of `PAGE` slots.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound(serialize = "T: Serialize", deserialize = "T: Deserialize<'de>"))]
pub struct Arena<H, T, const PAGE: usize = 4> {
    slots: Vec<Slot<T>>,
    free: Vec<u32>,
    #[serde(skip)]
    serials: Serials,
    #[serde(skip)]
    pager: Pager<Slot<T>, PAGE>,
    #[serde(skip)]
    kind: PhantomData<H>,
}

impl<H: Handle, T, const PAGE: usize> Default for Arena<H, T, PAGE> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Handle, T, const PAGE: usize> Arena<H, T, PAGE> {
    pub const fn new() -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
            serials: Serials::new(),
            pager: Pager::new(),
            kind: PhantomData,
        }
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// One more than the highest slot ever used.
    pub fn slots(&self) -> u32 {
        self.slots.len() as u32
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Call before `insert`, while a refusal still changes nothing.
    pub fn check_room(&self, count: usize) -> Result {
        if self.len() + count > CAPACITY {
            return Err(Error::limit(format!("the limit is {CAPACITY} of kind {}", H::NOUN)));
        }
        Ok(())
    }

    pub fn reserve(&mut self, count: usize) {
        reserve_to_fill(&mut self.slots, count.saturating_sub(self.free.len()));
    }

    pub fn insert(&mut self, value: T) -> Key<H> {
        self.insert_with(|_| value)
    }

    #[inline]
    pub fn insert_with(&mut self, make: impl FnOnce(H) -> T) -> Key<H> {
        let number = self.free.pop().unwrap_or(self.slots());
        assert!((number as usize) < CAPACITY, "no room for another {}", H::NOUN);
        self.pager.touch(number as usize);
        let handle = self.serials.issue() << SLOT_BITS | u64::from(number);
        let old = self.slots.get(number as usize);
        let generation = old.and_then(|old| old.generation().checked_add(1)).unwrap_or(1);
        let slot = || Slot::Filled { generation, handle, value: make(H::from_bits(handle)) };
        if old.is_some() {
            self.slots[number as usize] = slot();
        } else {
            prefetch_past(&self.slots);
            // Unlike `push`, this makes room first, and so can build a large value in place.
            self.slots.extend(std::iter::once_with(slot));
        }
        Key { slot: number, generation, kind: PhantomData }
    }

    pub fn remove(&mut self, key: Key<H>) -> Option<T> {
        self.get(key)?;
        self.free.push(key.slot);
        self.pager.touch(key.slot as usize);
        let vacant = Slot::Vacant { generation: key.generation };
        match std::mem::replace(&mut self.slots[key.slot as usize], vacant) {
            Slot::Filled { value, .. } => Some(value),
            Slot::Vacant { .. } => None,
        }
    }

    #[inline]
    fn occupant(&self, number: u32) -> Option<Occupant<'_, H, T>> {
        self.slots.get(number as usize)?.occupant(number)
    }

    #[inline]
    pub fn get(&self, key: Key<H>) -> Option<&T> {
        self.occupant(key.slot).filter(|found| found.key == key).map(|found| found.value)
    }

    #[inline]
    pub fn get_mut(&mut self, key: Key<H>) -> Option<&mut T> {
        self.pager.touch(key.slot as usize);
        let (found, value) = self.slots.get_mut(key.slot as usize)?.occupant_mut(key.slot)?;
        (found == key).then_some(value)
    }

    /// For a change that is saved apart from the pages, or is worked out again after a rewind.
    #[inline]
    pub fn untracked_mut(&mut self, key: Key<H>) -> &mut T {
        let found = self.slots.get_mut(key.slot as usize).and_then(|it| it.occupant_mut(key.slot));
        found.filter(|found| found.0 == key).expect("a key outlived its object").1
    }

    pub fn contains(&self, key: Key<H>) -> bool {
        self.get(key).is_some()
    }

    /// Asks the cache for some bytes of an object. From 0, that takes in what a look-up reads.
    #[inline(always)]
    pub fn prefetch(&self, key: Key<H>, bytes: Range<usize>) {
        self.prefetch_slot(key.slot, bytes);
    }

    #[inline(always)]
    pub fn prefetch_slot(&self, slot: u32, bytes: Range<usize>) {
        let slot = self.slots.as_ptr().wrapping_add(slot as usize).cast::<u8>();
        let header = size_of::<Slot<T>>() - size_of::<T>();
        let start = if bytes.start == 0 { 0 } else { header + bytes.start };
        prefetch(slot.wrapping_add(start), header + bytes.end - start);
    }

    /// What lives in a slot now.
    #[inline]
    pub fn at(&self, number: u32) -> Option<(Key<H>, &T)> {
        self.occupant(number).map(|found| (found.key, found.value))
    }

    /// The host's name for a key, or null if its object is gone.
    #[inline]
    pub fn handle(&self, key: Key<H>) -> H {
        let found = self.occupant(key.slot).filter(|found| found.key == key);
        found.map_or(H::zeroed(), |found| found.handle)
    }

    pub fn handle_or_null(&self, key: Option<Key<H>>) -> H {
        key.map_or(H::zeroed(), |key| self.handle(key))
    }

    /// Checks a host's handle.
    #[inline]
    pub fn key(&self, handle: H) -> Result<Key<H>> {
        let number = (handle.bits() % CAPACITY as u64) as u32;
        match self.occupant(number) {
            Some(found) if found.handle == handle && !handle.is_null() => Ok(found.key),
            _ => Err(self.refuse(handle)),
        }
    }

    /// Checks a handle that may be null.
    pub fn optional_key(&self, handle: H) -> Result<Option<Key<H>>> {
        if handle.is_null() { Ok(None) } else { self.key(handle).map(Some) }
    }

    #[cold]
    fn refuse(&self, handle: H) -> Error {
        let (noun, bits) = (H::NOUN, handle.bits());
        if bits == 0 {
            Error::new(STATUS_STALE_HANDLE, format!("the {noun} handle is null"))
        } else if self.serials.issued(bits >> SLOT_BITS) {
            let cause = format!("the {noun} handle {bits:#x} is stale: its {noun} is gone");
            Error::new(STATUS_STALE_HANDLE, cause)
        } else {
            let cause = format!(
                "the {noun} handle {bits:#x} is foreign: it is of another world or another kind"
            );
            Error::new(STATUS_FOREIGN_HANDLE, cause)
        }
    }

    /// In slot order.
    pub fn iter(&self) -> impl Iterator<Item = (Key<H>, &T)> {
        (0..self.slots.len() as u32).filter_map(|number| self.at(number))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Key<H>, &mut T)> {
        self.pager.touch_all();
        self.slots.iter_mut().zip(0..).filter_map(|(slot, number)| slot.occupant_mut(number))
    }

    pub fn handles(&self) -> Vec<H> {
        self.iter().map(|(key, _)| self.handle(key)).collect()
    }

    pub fn keys(&self) -> Vec<Key<H>> {
        self.iter().map(|(key, _)| key).collect()
    }

    /// Makes a restored arena take the place of `replaced`. Saved handles mean something only in
    /// the world that issued them; elsewhere everything gets a new one.
    pub fn take_over_handles(&mut self, replaced: &Self, same_world: bool) {
        let mut free = self.free.clone();
        free.sort_unstable();
        let empty = (0..self.slots()).filter(|&number| self.at(number).is_none());
        assert!(empty.eq(free), "only a forged snapshot lists other slots as free");
        self.serials = replaced.serials.clone();
        if !same_world {
            for (slot, number) in self.slots.iter_mut().zip(0..) {
                if let Slot::Filled { handle, .. } = slot {
                    *handle = self.serials.issue() << SLOT_BITS | number;
                }
            }
        }
    }
}

impl<H: Handle, T: Clone, const PAGE: usize> Arena<H, T, PAGE> {
    pub fn save(&mut self) -> SavedArena<T> {
        SavedArena {
            pages: self.pager.save(&self.slots, |_, slot| slot.clone()),
            free: self.free.clone(),
        }
    }

    /// `replacing` sees each slot that may differ: what is in it, and what will be. Handles that
    /// were issued meanwhile are not issued again.
    pub fn rewind(
        &mut self,
        saved: &SavedArena<T>,
        mut replacing: impl FnMut(u32, Option<Occupant<H, T>>, Option<Occupant<H, T>>),
    ) {
        self.free.clone_from(&saved.free);
        self.pager.rewind(&mut self.slots, &saved.pages, |slot, old, new| {
            let [old, new] = [old, new].map(|held| held?.occupant(slot as u32));
            replacing(slot as u32, old, new);
        });
    }
}

impl<H: Handle, T, const PAGE: usize> Index<Key<H>> for Arena<H, T, PAGE> {
    type Output = T;

    #[inline]
    fn index(&self, key: Key<H>) -> &T {
        self.get(key).expect("a key outlived its object")
    }
}

impl<H: Handle, T, const PAGE: usize> IndexMut<Key<H>> for Arena<H, T, PAGE> {
    #[inline]
    fn index_mut(&mut self, key: Key<H>) -> &mut T {
        self.get_mut(key).expect("a key outlived its object")
    }
}
