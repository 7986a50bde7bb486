//! Values of any type of the ABI: ones that a game would pass, and ones at or past every limit.

use std::collections::BTreeMap;
use std::fmt::Write;

use bytemuck::{bytes_of, pod_read_unaligned};

use super::Choices;
use super::api::{self, API};
use crate::support::*;

/// Counts between 256 and the limits are left out: they are allowed, and are just slow.
pub const ODD_INTEGERS: [u32; 14] =
    [0, 1, 2, 31, 32, 33, 64, 65, 255, 256, 1 << 30, 1 << 31, u32::MAX - 1, u32::MAX];

pub fn odd_float(random: &mut Random) -> f64 {
    let tiny = [0.0, 1e-45, 1e-38, 1e-30, 1e-20, 1e-12, 1e-6, 1e-5, 1e-3];
    let vast = [1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e9, 1e12, 1e15, 1e20, 1e30, f32::MAX.into(), 1e300];
    let size = match random.below(12) {
        0 => random.pick(&[f64::NAN, f64::INFINITY]),
        1..5 => random.pick(&tiny),
        _ => random.pick(&vast),
    };
    if random.one_in(4) { -size } else { size }
}

/// The handles that a host has been given, by type. Dropping it frees what they name.
#[derive(Default)]
pub struct Handles {
    live: BTreeMap<String, Vec<u64>>,
    dead: Vec<u64>,
}

impl Handles {
    pub fn add(&mut self, kind: &str, bits: u64) {
        let known = self.live.entry(kind.to_owned()).or_default();
        if bits != 0 && !known.contains(&bits) {
            known.push(bits);
        }
    }

    pub fn keep<H: Handle>(&mut self, handle: H) -> H {
        let name = std::any::type_name::<H>().rsplit(':').next().unwrap();
        self.add(&format!("Talus{name}"), handle.bits());
        handle
    }

    pub fn all<H: Handle>(&self) -> Vec<H> {
        let name = std::any::type_name::<H>().rsplit(':').next().unwrap();
        let known = self.live.get(&format!("Talus{name}"));
        known.into_iter().flatten().map(|&bits| H::from_bits(bits)).collect()
    }

    pub fn bury(&mut self, bits: u64) {
        self.live.values_mut().for_each(|known| known.retain(|&other| other != bits));
        self.dead.push(bits);
    }
}

impl Drop for Handles {
    fn drop(&mut self) {
        let frees = |name: &str| name.ends_with("_destroy") || name.ends_with("_release");
        for function in API.functions.iter().filter(|function| frees(&function.name)) {
            let [only] = &function.parameters[..] else { continue };
            for bits in self.live.get(&only.kind).into_iter().flatten() {
                let handle = [bits.to_ne_bytes().to_vec()];
                while unsafe { api::call(&function.name, &handle) } == STATUS_OK {}
            }
        }
    }
}

pub struct Values {
    pub random: Random,
    pub handles: Handles,
    /// One value in this many is odd. None is, at zero.
    pub oddness: u32,
    /// The length of the arrays of this call, and the place of the element being made.
    pub count: u32,
    pub place: u32,
    /// What has been made for this call, in words.
    pub story: String,
    /// The last struct of each type that the library wrote.
    seen: BTreeMap<String, Vec<u8>>,
}

impl Values {
    pub fn new(random: Random, handles: Handles) -> Self {
        let (story, seen) = Default::default();
        Self { random, handles, oddness: 0, count: 0, place: 0, story, seen }
    }

    pub fn is_odd(&mut self) -> bool {
        self.oddness > 0 && self.random.one_in(self.oddness)
    }

    pub fn tell<T: std::fmt::Debug>(&mut self, name: &str, value: T) -> T {
        write!(self.story, " {name}={value:?}").unwrap();
        value
    }

    pub fn make(&mut self, kind: &str, name: &str) -> Vec<u8> {
        let mut bytes = API.defaults(kind);
        self.change(kind, name, &mut bytes);
        bytes
    }

    fn change(&mut self, kind: &str, name: &str, bytes: &mut [u8]) {
        macro_rules! put {
            ($value:expr) => {{
                let value = $value;
                bytes.copy_from_slice(bytes_of(&self.tell(name, value)))
            }};
        }
        match kind {
            "float" => put!(self.float(name, pod_read_unaligned(bytes))),
            "double" => put!(f64::from(self.float(name, 0.0))),
            "uint8_t" => put!(self.random.below(2) as u8),
            "uint64_t" | "int64_t" => put!(self.wide_integer(name)),
            "TalusVec3" => put!(self.vector(name)),
            "TalusPosition" => put!(self.position()),
            "TalusQuat" => put!(self.rotation()),
            _ if API.has_role(kind, "handle") => put!(self.handle(kind)),
            _ if API.structure(kind).is_some() => self.change_fields(kind, name, bytes),
            _ => put!(self.integer(kind, name)),
        }
    }

    fn change_fields(&mut self, kind: &str, name: &str, bytes: &mut [u8]) {
        let structure = API.structure(kind).unwrap();
        let (grows, mut is_fresh) = (structure.role == "growable", true);
        write!(self.story, " {name}={{").unwrap();
        if let Some(seen) = self.seen.get(kind).filter(|_| self.random.one_in(2)) {
            bytes.copy_from_slice(seen);
            self.story += " as last read,";
            is_fresh = false;
        }
        for field in &structure.fields[usize::from(grows)..] {
            let needed = ["shape", "asset", "skeleton", "rig", "body", "other_body", "direction"];
            let placing = ["pose", "position", "origin", "center", "rest", "a", "b", "c"];
            let usual = ["simulate", "simulated", "parent", "chunk", "first", "second"];
            let is = |names: &[&str]| is_fresh && names.contains(&field.name.as_str());
            let changes = match () {
                _ if !grows => true,
                _ if is(&needed) || is(&placing) => !self.random.one_in(12),
                _ if is(&usual) => self.random.one_in(2),
                _ => self.random.index(structure.fields.len() + 4) < 4,
            };
            if changes {
                let place = &mut bytes[field.offset..][..API.size(&field.kind)];
                self.change(&field.kind, &field.name, place);
            }
        }
        self.story += " }";
    }

    fn float(&mut self, name: &str, old: f32) -> f32 {
        if self.is_odd() {
            return odd_float(&mut self.random) as f32;
        }
        let (unit, random) = (self.random.unit(), &mut self.random);
        match (name, random.below(6)) {
            ("dt" | "elapsed", _) => random.pick(&[DT, DT, DT, DT, 0.1 * unit, 0.0]),
            (_, 0..3) if old != 0.0 => old * random.pick(&[0.1, 0.5, 2.0, 10.0]),
            (_, 0) => random.pick(&[10.0, 100.0, 1000.0]) * unit,
            (_, 1) => random.pick(&[0.0, 1.0, -unit]),
            _ => unit,
        }
    }

    fn spoil(&mut self, mut numbers: [f64; 3]) -> [f64; 3] {
        if self.is_odd() {
            let (odd, axis) = (odd_float(&mut self.random), self.random.index(4));
            numbers[if axis < 3 { axis..axis + 1 } else { 0..3 }].fill(odd);
        }
        numbers
    }

    fn vector(&mut self, name: &str) -> [f32; 3] {
        let random = &mut self.random;
        let way = if random.one_in(4) { random.pick(&Vector::AXES) } else { random.direction() };
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let vector = match () {
            _ if has(&["scale", "extents", "size", "spacing"]) => way.abs() + 0.2,
            _ if has(&["direction", "normal", "axis", "up"]) => way * random.pick(&[1.0, -1.0]),
            _ => way * random.pick(&[0.0, 0.3, 1.0, 1.0, 1.0, -3.0, 30.0]),
        };
        self.spoil(vector.as_dvec3().into()).map(|number| number as f32)
    }

    /// On the stage, and often on a grid, where things touch exactly.
    fn position(&mut self) -> [f64; 3] {
        let point = self.random.direction() * self.random.between(0.0, 3.0) + Vector::Y * 1.5;
        let point = if self.random.one_in(4) { (point * 2.0).round() / 2.0 } else { point };
        self.spoil(point.as_dvec3().into())
    }

    fn rotation(&mut self) -> [f32; 4] {
        let angle = self.random.pick(&[0.0, 0.0, 0.3, 2.0, std::f32::consts::PI]);
        let [x, y, z, w] = Rotation::from_axis_angle(self.random.direction(), angle).into();
        let [x, y, z] = self.spoil([x, y, z].map(f64::from)).map(|number| number as f32);
        [x, y, z, w]
    }

    fn integer(&mut self, kind: &str, name: &str) -> u32 {
        if self.is_odd() {
            return self.random.pick(&ODD_INTEGERS);
        }
        let random = &mut self.random;
        match (kind, name) {
            ("TalusBool", _) => random.below(2),
            (_, "reserved") => 0,
            (_, "columns" | "rows") => self.count.isqrt(),
            (_, "vertex_bones") => random.below(2),
            (_, "parent") => random.below(self.place + 1).wrapping_sub(1),
            (_, "a" | "b" | "c" | "first" | "second" | "chunk") => random.below(self.count + 1),
            _ => match random.among(API.enumeration(kind)) {
                Some(&value) => value as u32,
                None if random.one_in(2) => random.below(3),
                None => random.below(12),
            },
        }
    }

    fn wide_integer(&mut self, name: &str) -> u64 {
        if self.is_odd() {
            let any = self.random.bits();
            return self.random.pick(&[0, u64::MAX, 1 << 63, any]);
        }
        match self.random.below(3) {
            _ if name.contains("stable_id") => 1 << 32 | u64::from(self.random.below(20)),
            0 => self.random.below(4).into(),
            1 => self.random.bits() & ALL_CHANNELS,
            _ => ALL_CHANNELS,
        }
    }

    fn handle(&mut self, kind: &str) -> u64 {
        let is_odd = self.is_odd();
        let Self { random, handles: Handles { live, dead }, .. } = self;
        let pool = match random.below(4) {
            _ if !is_odd => live.get(kind),
            0 => Some(&*dead),
            1 => live.values().nth(random.index(live.len())),
            2 => return random.bits(),
            _ => None,
        };
        let pool = pool.map_or(&[][..], Vec::as_slice);
        // The newest are the likeliest to be odd, and so worth the most.
        let from = if random.one_in(2) { pool.len().saturating_sub(2) } else { 0 };
        random.among(&pool[from..]).copied().unwrap_or(0)
    }

    /// Keeps the handles in something that the library wrote, which may hold no NaN.
    pub fn read(&mut self, kind: &str, name: &str, bytes: &[u8]) {
        match (kind, API.structure(kind)) {
            ("float", _) => assert!(!pod_read_unaligned::<f32>(bytes).is_nan(), "{name} is NaN"),
            ("double", _) => assert!(!pod_read_unaligned::<f64>(bytes).is_nan(), "{name} is NaN"),
            (_, Some(structure)) if structure.role == "handle" => {
                self.handles.add(kind, pod_read_unaligned(bytes));
            }
            (_, Some(structure)) => {
                for field in &structure.fields {
                    let place = &bytes[field.offset..][..API.size(&field.kind)];
                    self.read(&field.kind, &format!("{name}.{}", field.name), place);
                }
                if structure.role == "growable" && bytes[..4] != [0; 4] {
                    self.seen.insert(kind.to_owned(), bytes.to_vec());
                }
            }
            _ => (),
        }
    }
}
