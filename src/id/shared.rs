//! Immutable objects that worlds share, and the tables that give hosts handles to them.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::Arc;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Arena, Handle};
use crate::error::Result;
use crate::platform::RwLock;
use crate::prefetch::prefetch;

struct Inner<T> {
    handle: u64,
    value: T,
}

/// A counted reference. A snapshot holds each shared object once, however many use it.
pub struct Shared<T>(Arc<Inner<T>>);

impl<T> Shared<T> {
    /// An object that no host has a handle to.
    pub fn new(value: T) -> Self {
        Self(Arc::new(Inner { handle: 0, value }))
    }

    /// The handle that it was published under, or null.
    pub fn handle<H: Handle>(&self) -> H {
        H::from_bits(self.0.handle)
    }

    pub fn same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The counts lie just before the object.
    #[inline]
    pub fn prefetch(&self) {
        const COUNTS: usize = size_of::<[usize; 2]>();
        let start = Arc::as_ptr(&self.0).cast::<u8>().wrapping_sub(COUNTS);
        prefetch(start, COUNTS + size_of::<Inner<T>>());
    }

    /// Copies the object first, if another uses it too.
    pub fn make_mut(&mut self) -> &mut T
    where
        T: Clone,
    {
        if Arc::get_mut(&mut self.0).is_none() {
            *self = Self::new(T::clone(self));
        }
        &mut Arc::get_mut(&mut self.0).expect("it has one user").value
    }

    pub fn has_one_user(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.value
    }
}

/// The objects of one kind that hosts hold. A handle works until its last release; the object
/// lives on for as long as a world uses it.
pub struct Registry<H, T>(RwLock<Arena<H, (Shared<T>, u64)>>);

impl<H: Handle, T> Default for Registry<H, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Handle, T> Registry<H, T> {
    pub const fn new() -> Self {
        Self(RwLock::new(Arena::new()))
    }

    /// Gives the host its first reference.
    #[inline]
    pub fn publish(&self, value: T) -> Result<H> {
        let mut table = self.0.write();
        table.check_room(1)?;
        let key = table.insert_with(|id| (Shared(Arc::new(Inner { handle: id.bits(), value })), 1));
        Ok(table.handle(key))
    }

    #[inline]
    pub fn get(&self, handle: H) -> Result<Shared<T>> {
        let table = self.0.read();
        Ok(table[table.key(handle)?].0.clone())
    }

    pub fn optional(&self, handle: H) -> Result<Option<Shared<T>>> {
        if handle.is_null() { Ok(None) } else { self.get(handle).map(Some) }
    }

    pub fn retain(&self, handle: H) -> Result {
        let mut table = self.0.write();
        let key = table.key(handle)?;
        table[key].1 += 1;
        Ok(())
    }

    pub fn release(&self, handle: H) -> Result {
        let mut table = self.0.write();
        let key = table.key(handle)?;
        table[key].1 -= 1;
        if table[key].1 == 0 {
            table.remove(key);
        }
        Ok(())
    }
}

#[derive(Default)]
struct Interned {
    written: BTreeMap<usize, u32>,
    read: BTreeMap<u32, Arc<dyn Any + Send + Sync>>,
    keep_handles: bool,
}

thread_local! {
    // No destructor, since one would keep the library from unloading.
    static INTERNED: ManuallyDrop<RefCell<Option<Interned>>> =
        const { ManuallyDrop::new(RefCell::new(None)) };
}

/// Runs one save or load of data that holds `Shared` objects. Saved handles are worth keeping only
/// in the process that issued them.
pub fn interning<R>(keep_handles: bool, work: impl FnOnce() -> R) -> R {
    INTERNED.with(|cell| cell.replace(Some(Interned { keep_handles, ..Interned::default() })));
    let result = work();
    INTERNED.with(|cell| cell.take());
    result
}

fn interned<R>(work: impl FnOnce(&mut Interned) -> R) -> R {
    INTERNED.with(|cell| work(cell.borrow_mut().as_mut().expect("called outside `interning`")))
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let (number, is_first) = interned(|table| {
            let next = table.written.len() as u32;
            let number = *table.written.entry(Arc::as_ptr(&self.0).addr()).or_insert(next);
            (number, number == next)
        });
        (number, is_first.then_some((self.0.handle, &self.0.value))).serialize(serializer)
    }
}

impl<'de, T: DeserializeOwned + Send + Sync + 'static> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let (number, first) = <(u32, Option<(u64, T)>)>::deserialize(deserializer)?;
        let found = interned(|table| {
            if let Some((handle, value)) = first {
                let handle = if table.keep_handles { handle } else { 0 };
                table.read.insert(number, Arc::new(Inner { handle, value }));
            }
            table.read.get(&number)?.clone().downcast().ok()
        });
        found.map(Self).ok_or_else(|| D::Error::custom("a reference to a missing object"))
    }
}
