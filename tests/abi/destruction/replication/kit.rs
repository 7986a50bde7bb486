//! Copies of one destructible in worlds of their own, and what must be alike in them.

use std::collections::BTreeMap;
use std::ptr::null_mut;

pub use talus::ffi::destruction::replication::*;
use talus::ffi::fracture::shatter::talus_destructible_set_shatter_settings;
use talus::types::fracture::ShatterSettings;

pub use crate::destruction::kit::*;

pub const PIECE_EVENTS: [EventKind; 3] = [EVENT_BREAK, EVENT_CRUMBLE, EVENT_REMOVAL];

/// Asks for the length first, as the wrappers do.
fn bytes(call: impl Fn(*mut u8, u64, *mut u64) -> Status) -> Vec<u8> {
    let mut length = 0;
    if call(null_mut(), 0, &mut length) == STATUS_OK {
        return Vec::new();
    }
    let mut bytes = vec![0; length as usize];
    ok!(call(bytes.as_mut_ptr(), length, &mut length));
    assert_eq!(bytes.len() as u64, length);
    bytes
}

pub struct Machine {
    pub sim: Sim,
    pub thing: Thing,
}

impl Machine {
    pub fn new(sim: Sim, def: DestructibleDef, replication: Replication) -> Self {
        sim.subscribe(&PIECE_EVENTS);
        let machine = Self { thing: Thing::with(&sim, def), sim };
        machine.become_a(replication);
        machine
    }

    pub fn floating(asset: AssetId, replication: Replication) -> Self {
        Self::new(Sim::weightless(), def_of(asset), replication)
    }

    pub fn grounded(def: DestructibleDef, replication: Replication) -> Self {
        let sim = Sim::new();
        sim.floor();
        Self::new(sim, def, replication)
    }

    pub fn become_a(&self, replication: Replication) {
        ok!(talus_destructible_set_replication(self.sim.id, self.thing.id, replication));
    }

    pub fn shatters(&self, pieces: u32, generations: u32) {
        let shatter = ShatterSettings { enabled: 1, pieces, generations, ..Default::default() };
        ok!(talus_destructible_set_shatter_settings(self.sim.id, self.thing.id, &shatter));
    }

    pub fn deltas(&self) -> Vec<Vec<u8>> {
        let Thing { world, id } = self.thing;
        let next = || {
            bytes(|to, room, length| unsafe {
                talus_destructible_drain_delta(world, id, to, room, length)
            })
        };
        std::iter::repeat_with(next).take_while(|delta| !delta.is_empty()).collect()
    }

    pub fn apply(&self, delta: &[u8]) -> Status {
        let Thing { world, id } = self.thing;
        unsafe { talus_destructible_apply_delta(world, id, delta.as_ptr(), delta.len() as u64) }
    }

    pub fn inform(&self, client: &Self) {
        self.deltas().iter().for_each(|delta| ok!(client.apply(delta)));
    }

    pub fn full_state(&self, is_exact: bool) -> Vec<u8> {
        let Thing { world, id } = self.thing;
        bytes(|to, room, length| unsafe {
            talus_destructible_save_full_state(world, id, is_exact.into(), to, room, length)
        })
    }

    pub fn load(&self, state: &[u8]) -> Status {
        let Thing { world, id } = self.thing;
        unsafe { talus_destructible_load_full_state(world, id, state.as_ptr(), state.len() as u64) }
    }

    pub fn correction(&self, def: CorrectionDef) -> Vec<u8> {
        let Thing { world, id } = self.thing;
        bytes(|to, room, length| unsafe {
            talus_destructible_make_correction(world, id, &def, to, room, length)
        })
    }

    pub fn correct(&self, correction: &[u8], share: f32) -> Status {
        let (Thing { world, id }, length) = (self.thing, correction.len() as u64);
        unsafe {
            talus_destructible_apply_correction(world, id, correction.as_ptr(), length, share)
        }
    }

    /// Strikes one chunk, and lets a step follow that up.
    pub fn knock_out(&self, chunk: usize) {
        self.thing.hit(DAMAGE_CHUNK, chunk, 100.0);
        self.sim.steps(1);
    }

    pub fn piece(&self, number: u32) -> BodyId {
        get!(talus_destructible_find_piece(self.sim.id, self.thing.id, number))
    }

    /// Drains the events, and gives their kinds and items in order of those.
    pub fn reports(&self) -> Vec<(EventKind, u32)> {
        let mut reports: Vec<_> = self.sim.events().iter().map(|it| (it.kind, it.item)).collect();
        reports.sort_unstable();
        reports
    }

    /// The piece and offset that each visible chunk is drawn with.
    pub fn picture(&self) -> BTreeMap<u32, (u32, Vec3)> {
        let visible = self.thing.chunks().into_iter().filter(|state| state.visible == 1);
        let number = |body| -> u32 {
            let piece: PieceState = get!(talus_body_get_piece(self.sim.id, body));
            piece.number
        };
        visible.map(|state| (state.chunk, (number(state.body), state.offset))).collect()
    }

    /// Health may differ by `rounding`, but not in whether any is left.
    #[track_caller]
    pub fn assert_same_ruin(&self, other: &Self, rounding: f32) {
        let healths = |thing: Thing| -> Vec<f32> {
            thing.health().into_iter().chain(thing.chunks().iter().map(|it| it.health)).collect()
        };
        let (own, others) = (healths(self.thing), healths(other.thing));
        assert_eq!(own.len(), others.len());
        for (at, (own, other)) in own.into_iter().zip(others).enumerate() {
            let is_near = (own - other).abs() <= rounding && (own == 0.0) == (other == 0.0);
            assert!(is_near, "health {at} is {own} and {other}");
        }
        assert_eq!(self.picture(), other.picture());
        let (own, others) = (self.thing.pieces(), other.thing.pieces());
        assert_eq!(own.len(), others.len());
        for (own, theirs) in own.into_iter().zip(others) {
            let facts = |it: PieceState| (it.number, it.chunks, it.anchored, it.debris);
            assert_eq!(facts(own), facts(theirs));
            assert_within(0.01, other.sim.state(theirs.body).mass, self.sim.state(own.body).mass);
        }
    }

    /// The most that a point 1 m from a piece's origin is out by.
    pub fn drift_from(&self, other: &Self) -> f32 {
        let drift = |piece: &PieceState| {
            let own = self.sim.state(piece.body).pose;
            let theirs = other.sim.state(other.piece(piece.number)).pose;
            let [a, b] = [own, theirs].map(|pose| Rotation::from(pose.rotation));
            let turn = Vector::AXES.map(|axis| (a * axis).distance(b * axis));
            point(own.position).distance(point(theirs.position)) + Vector::from(turn).max_element()
        };
        self.thing.pieces().iter().map(drift).fold(0.0, f32::max)
    }
}

/// What a delta may round health by.
pub const COARSE: f32 = 1.0 / 255.0;

/// Six cubes in a row along x, held at x = 0.
pub fn beam() -> AssetId {
    Plan::cubes([6, 1, 1]).anchored(Vector::NEG_X)
}

/// 2 m wide and 3 m high, standing on y = 0.
pub fn wall(cells: u32, subcells: u32) -> DestructibleDef {
    let asset = anchored(shattered(vec3(1.0, 1.5, 0.2), cells, subcells, 7), Vector::NEG_Y);
    DestructibleDef { pose: at(0.0, 1.5, 0.0), ..def_of(asset) }
}

pub fn pair(asset: AssetId) -> [Machine; 2] {
    [REPLICATION_SERVER, REPLICATION_CLIENT].map(|role| Machine::floating(asset, role))
}

/// Gives a message that has been changed the checksum that lets it be read.
pub fn reseal(message: &mut [u8]) {
    let (body, checksum) = message.split_last_chunk_mut().unwrap();
    *checksum = (xxhash_rust::xxh3::xxh3_64(body) as u32).to_le_bytes();
}
