//! What every call goes through: the panic guard, the table of worlds, and the last error.

use std::any::{Any, type_name};
use std::cell::UnsafeCell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::*;
use crate::id::{Arena, WorldId};
use crate::platform::{RwLock, StandardFloats};
use crate::scene::Scene;
use crate::world::World;

const ERROR_BYTES: usize = 1024;

struct Entry {
    /// `None` once it is destroyed, for threads that found the entry just before.
    world: RwLock<Option<World>>,
    panicked: AtomicBool,
}

static WORLDS: RwLock<Arena<WorldId, Arc<Entry>>> = RwLock::new(Arena::new());

thread_local! {
    // No destructor, since one would keep the library from unloading.
    static LAST_ERROR: UnsafeCell<[u8; ERROR_BYTES]> = const { UnsafeCell::new([0; ERROR_BYTES]) };
}

/// For a call that needs no world.
#[inline]
pub fn call<F: FnOnce() -> Result>(work: F) -> Status {
    guarded(type_name::<F>(), work)
}

/// For a query, which may run during a background step.
#[inline]
pub fn query<F: FnOnce(&World) -> Result>(world: WorldId, work: F) -> Status {
    guarded(type_name::<F>(), || shared(world, work))
}

#[inline]
pub fn read<F: FnOnce(&World) -> Result>(world: WorldId, work: F) -> Status {
    guarded(type_name::<F>(), || {
        shared(world, |world| check_idle(world).and_then(|()| work(world)))
    })
}

#[inline]
pub fn write<F: FnOnce(&mut World) -> Result>(world: WorldId, work: F) -> Status {
    guarded(type_name::<F>(), || {
        exclusive(world, |world| check_idle(world).and_then(|()| work(world)))
    })
}

#[inline]
pub fn write_scene<F: FnOnce(&mut Scene) -> Result>(world: WorldId, work: F) -> Status {
    guarded(type_name::<F>(), || {
        exclusive(world, |world| check_idle(world).and_then(|()| work(&mut world.scene)))
    })
}

pub(super) fn shared<R>(handle: WorldId, work: impl FnOnce(&World) -> Result<R>) -> Result<R> {
    let entry = find(handle)?;
    let world = entry.world.read();
    entry.run(|| work(world.as_ref().ok_or_else(just_destroyed)?))
}

pub(super) fn exclusive(handle: WorldId, work: impl FnOnce(&mut World) -> Result) -> Result {
    let entry = find(handle)?;
    let mut world = entry.world.write();
    entry.run(|| {
        let world = world.as_mut().ok_or_else(just_destroyed)?;
        let result = work(world);
        world.settle();
        result
    })
}

pub(super) fn add_world(world: World) -> Result<WorldId> {
    let mut worlds = WORLDS.write();
    worlds.check_room(1)?;
    let entry = Entry { world: RwLock::new(Some(world)), panicked: AtomicBool::new(false) };
    let key = worlds.insert(Arc::new(entry));
    Ok(worlds.handle(key))
}

/// Waits for the calls that are in the world, and then for its threads.
pub(super) fn remove_world(handle: WorldId) -> Result {
    let entry = {
        let mut worlds = WORLDS.write();
        let key = worlds.key(handle)?;
        worlds.remove(key)
    };
    drop(entry.and_then(|entry| entry.world.write().take()));
    Ok(())
}

pub(super) fn last_error() -> *const c_char {
    LAST_ERROR.with(|buffer| buffer.get().cast_const().cast())
}

impl Entry {
    #[inline]
    fn run<R>(&self, work: impl FnOnce() -> Result<R>) -> Result<R> {
        if self.panicked.load(Ordering::Relaxed) {
            let cause = "the world is unusable after an earlier fault: destroy it";
            return Err(Error::new(STATUS_PANIC, cause));
        }
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            self.panicked.store(true, Ordering::Relaxed);
            Err(fault(&*panic))
        })
    }
}

fn find(handle: WorldId) -> Result<Arc<Entry>> {
    let worlds = WORLDS.read();
    Ok(worlds[worlds.key(handle)?].clone())
}

fn just_destroyed() -> Error {
    Error::new(STATUS_STALE_HANDLE, "the world handle is stale: its world is gone")
}

fn check_idle(world: &World) -> Result {
    if world.is_busy() {
        return Err(Error::new(STATUS_BUSY, "a step has been begun and not yet ended"));
    }
    Ok(())
}

fn fault(panic: &(dyn Any + Send)) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
    Error::new(STATUS_PANIC, format!("a fault inside Talus: {text}"))
}

#[inline]
fn guarded(closure: &str, work: impl FnOnce() -> Result) -> Status {
    let _floats = StandardFloats::enter();
    match catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(fault(&*panic))) {
        Ok(()) => STATUS_OK,
        Err(error) => remember(closure, error),
    }
}

/// The type of a shim's closure is named after the shim, which saves each one from repeating it.
#[cold]
fn remember(closure: &str, error: Error) -> Status {
    let mut words = closure.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let function = words.find(|word| word.starts_with("talus_")).unwrap_or("talus");
    let message = format!("{function}: {error}").replace('\0', " ");
    let length = message.floor_char_boundary(ERROR_BYTES - 1);
    LAST_ERROR.with(|buffer| {
        // SAFETY: only this thread touches its buffer, and nothing else here borrows it.
        let buffer = unsafe { &mut *buffer.get() };
        buffer[..length].copy_from_slice(&message.as_bytes()[..length]);
        buffer[length] = 0;
    });
    error.status
}
