//! Sequences of calls over the whole ABI, with the world checked after each.

use std::collections::BTreeSet;

use super::api::{API, Function};
use super::arguments::Caller;
use super::host::Host;
use super::samples::{self, Sample};
use super::stage::stage;
use super::values::{Handles, Values};
use super::{Choices, process};
use crate::support::*;

const CALLS: u32 = 150;

/// A host that calls at random.
pub struct Session<'a> {
    pub sim: Sim,
    pub caller: Caller<'a>,
    host: Host,
    /// Half of the calls come from these, so that they build on each other.
    chapters: [&'static str; 2],
    /// The last one taken. There is none during a background step.
    snapshot: Option<Vec<u8>>,
    /// The hashes of those that were made.
    checkpoints: BTreeSet<u64>,
}

impl<'a> Session<'a> {
    pub fn new(sim: Sim, handles: Handles, random: &mut Random, samples: &'a [Sample]) -> Self {
        let chapters = [(); 2].map(|()| random.among(&API.functions).unwrap().chapter.as_str());
        let caller = Caller::new(Values::new(Random::new(random.bits()), handles), sim.id, samples);
        let (host, snapshot, checkpoints) = Default::default();
        let mut session = Self { sim, caller, host, chapters, snapshot, checkpoints };
        session.check();
        session
    }

    pub fn on_stage(random: &mut Random, samples: &'a [Sample]) -> Self {
        let mut handles = Handles::default();
        Self::new(stage(random, &mut handles), handles, random, samples)
    }

    fn choose(&mut self) -> &'static Function {
        let random = &mut self.caller.values.random;
        if self.snapshot.is_none() && random.one_in(3) {
            return API.function("talus_world_step_end");
        }
        if random.one_in(5) {
            return API.function("talus_world_step");
        }
        if random.one_in(25) {
            let names = ["talus_checkpoint_create", "talus_checkpoint_restore"];
            return API.function(random.pick(&names));
        }
        let is_focused = random.one_in(2);
        loop {
            let function = random.among(&API.functions).unwrap();
            let has = |words: &[&str]| words.iter().any(|word| function.name.contains(word));
            let rarity = match () {
                _ if has(&["_init", "_retain", "_release", "world_destroy"]) => 20,
                _ if has(&["_get_", "_destroy", "_load", "_save"]) => 3,
                _ => 1,
            };
            let fits = !is_focused || self.chapters.contains(&function.chapter.as_str());
            if random.one_in(rarity) && fits {
                return function;
            }
        }
    }

    /// Makes calls, of which one in `odd_calls` may have odd arguments, until the world is gone.
    pub fn run(&mut self, calls: u32, odd_calls: u32) {
        for _ in 0..calls {
            let (function, values) = (self.choose(), &mut self.caller.values);
            let is_odd = values.random.one_in(odd_calls);
            values.oddness = if is_odd { values.random.pick(&[2, 4, 12]) } else { 0 };
            self.call(function);
            if self.is_gone() {
                return;
            }
        }
        talus_world_step_end(self.sim.id);
        self.check();
    }

    pub fn is_gone(&self) -> bool {
        unsafe { talus_world_get_hash(self.sim.id, &mut 0) == STATUS_STALE_HANDLE }
    }

    pub fn call(&mut self, function: &Function) -> Status {
        let (name, status) = (function.name.as_str(), self.caller.call(function));
        if status != STATUS_OK {
            let error = last_error();
            if process::replayed().is_some() {
                println!("    {error}");
            }
            assert!(status != STATUS_PANIC, "{error}");
            assert!(
                error.starts_with(&format!("{name}: ")),
                "{error:?} does not name its function"
            );
        } else if name == "talus_world_translate" {
            self.host.forget_poses();
        } else if name == "talus_checkpoint_create" && self.caller.called_own_world {
            self.checkpoints.insert(self.sim.hash());
        } else if name == "talus_checkpoint_restore" && self.caller.called_own_world {
            let hash = self.sim.hash();
            assert!(self.checkpoints.contains(&hash), "no checkpoint held this");
        }
        if !self.is_gone() {
            let has_changed = self.check();
            let reads = ["_get_", "_query_", "_save", "_snapshot", "_find", "_explain"];
            // A server queues a delta when it saves its full state.
            let is_read =
                reads.iter().any(|word| name.contains(word)) && !name.ends_with("full_state");
            if status != STATUS_OK || is_read {
                assert!(!has_changed, "a read or a refusal changed the world");
            }
        }
        status
    }

    /// Returns whether the world has changed since the last check.
    pub fn check(&mut self) -> bool {
        let before = std::mem::replace(&mut self.snapshot, snapshot(&self.sim));
        let has_changed = before != self.snapshot;
        if has_changed && self.snapshot.is_some() {
            self.host.check(&self.sim, &mut self.caller.values.handles);
        }
        has_changed
    }

    /// A copy of the world, by a snapshot, must go on as it does.
    pub fn check_a_copy(&mut self) {
        let def: WorldDef = get!(talus_world_get_def(self.sim.id));
        let copy = Sim::with(WorldDef { threads: 1, ..def });
        self.caller.values.story = "stepping a copy".into();
        copy.restore(self.snapshot.as_ref().unwrap());
        for _ in 0..3 {
            assert_eq!(copy.hash(), self.sim.hash(), "a restored copy differs");
            self.sim.events();
            [&copy, &self.sim].iter().for_each(|sim| sim.step());
        }
        self.check();
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("after {:.1500}", self.caller.values.story);
        }
    }
}

fn snapshot(sim: &Sim) -> Option<Vec<u8>> {
    let (mut bytes, mut length) = (Vec::with_capacity(1 << 17), 0);
    loop {
        let room = bytes.capacity() as u64;
        match unsafe { talus_world_snapshot(sim.id, bytes.as_mut_ptr(), room, &mut length) } {
            STATUS_BUSY => return None,
            STATUS_BUFFER_TOO_SMALL => bytes.reserve(length as usize),
            status => {
                ok!(status);
                unsafe { bytes.set_len(length as usize) };
                return Some(bytes);
            }
        }
    }
}

#[test]
fn any_sequence_of_calls_leaves_a_world_that_adds_up() {
    process::fuzz(40, || {
        let samples = samples::written();
        move |random: &mut Random| {
            let mut session = Session::on_stage(random, &samples);
            session.run(CALLS, random.pick(&[2, 4, 20]));
            if !session.is_gone() {
                session.check_a_copy();
            }
        }
    });
}

/// Or the fuzzer would test only the checks of their arguments.
#[test]
fn the_fuzzers_arguments_get_into_99_functions_in_100() {
    process::alone(|| {
        let (samples, mut random) = (samples::written(), Random::new(0));
        let mut left = BTreeSet::from_iter(API.functions.iter().map(|it| it.name.as_str()));
        left.remove("talus_world_destroy");
        let provides = |it: &&Function| {
            let makes = ["_create", "_start", "_set", "level_load_bytes"];
            let saves = it.parameters.iter().any(|it| it.kind == "uint8_t*");
            saves || makes.iter().any(|ending| it.name.ends_with(ending))
        };
        for _ in 0..100 {
            let mut session = Session::on_stage(&mut random, &samples);
            (0..3).for_each(|_| session.sim.step());
            let mut succeeds = |function| session.caller.call(function) == STATUS_OK;
            API.functions.iter().filter(provides).for_each(|function| _ = succeeds(function));
            for _ in 0..6 {
                left.retain(|name| !succeeds(API.function(name)));
                talus_world_step_end(session.sim.id);
            }
            if left.len() <= API.functions.len() / 100 {
                return println!("always refused so far: {left:?}");
            }
        }
        panic!("these were always refused: {left:?}");
    });
}
