//! Makes one call of any function. Every pointer is null or valid for as much as its count and
//! stride say, which is all that the ABI asks of a host.

use bytemuck::pod_read_unaligned;

use super::api::{self, API, Function, Member};
use super::samples::Sample;
use super::values::Values;
use super::{Choices, mutate, process};
use crate::files::helpers::*;

/// Follows every buffer, and must still be there after the call.
const FENCE: [u8; 16] = *b"do not write it!";
const NAMES: [&str; 10] =
    ["Pawn", "Trigger", "Debris", "Ghost", "Bullet", "Rock", "Rock", "Custom", "", "é\"\\\n[="];
const FILE_NAMES: [&str; 6] = ["a.glb", "a.glb", "a.rigid.glb", "a.toml", "a.ini", "gone/a.obj"];

/// What a pointer points to.
struct Buffer<'a> {
    parameter: &'a Member,
    bytes: Vec<u8>,
    stride: usize,
}

pub struct Caller<'a> {
    pub values: Values,
    world: WorldId,
    /// In the last call, rather than another world.
    pub called_own_world: bool,
    samples: &'a [Sample],
    /// What the library has saved, for loading again.
    saved: Vec<Sample>,
    /// The only place that a path ever names.
    folder: Option<Folder>,
}

impl<'a> Caller<'a> {
    pub fn new(values: Values, world: WorldId, samples: &'a [Sample]) -> Self {
        Self { values, world, called_own_world: false, samples, saved: Vec::new(), folder: None }
    }

    pub fn call(&mut self, function: &Function) -> Status {
        self.values.story = function.name.clone();
        self.values.count = self.values.random.pick(&[0, 1, 1, 2, 3, 4, 4, 6, 9, 16]);
        let (mut arguments, mut buffers) = (Vec::new(), Vec::new());
        while let rest @ [parameter, ..] = &function.parameters[arguments.len()..] {
            if parameter.target().is_none() {
                arguments.push(self.value(parameter));
                continue;
            }
            let (mut buffer, sizes) = self.buffer(function, rest);
            buffer.bytes.extend(FENCE);
            if self.values.is_odd() && self.values.random.one_in(4) {
                self.values.tell(&parameter.name, "null");
                arguments.push(vec![0; size_of::<usize>()]);
            } else {
                arguments.push(api::address(&mut buffer.bytes));
            }
            arguments.extend(sizes);
            buffers.push(buffer);
        }
        if process::replayed().is_some() {
            println!("{}", self.values.story);
        }
        self.called_own_world = arguments[0] == self.world.bits.to_ne_bytes();
        let status = unsafe { api::call(&function.name, &arguments) };
        assert!(buffers.iter().all(|it| it.bytes.ends_with(&FENCE)), "it wrote past a buffer");
        if status == STATUS_OK {
            self.read_results(function, &buffers);
        }
        self.forget_what_is_gone(function, &arguments, status);
        status
    }

    fn value(&mut self, parameter: &Member) -> Vec<u8> {
        if parameter.kind == "TalusWorldId" && !self.values.random.one_in(40) {
            return self.world.bits.to_ne_bytes().to_vec();
        }
        self.values.make(&parameter.kind, &parameter.name)
    }

    /// Takes a pointer and the parameters after it, and makes those that give its size too.
    fn buffer<'m>(
        &mut self,
        function: &Function,
        rest: &'m [Member],
    ) -> (Buffer<'m>, Vec<Vec<u8>>) {
        let (parameter, (kind, is_input)) = (&rest[0], rest[0].target().unwrap());
        let endings = ["count", "capacity", "stride", "length", "per_query", "size"];
        let is_size = |it: &&Member| {
            matches!(&*it.kind, "uint32_t" | "uint64_t")
                && endings.iter().any(|ending| it.name.ends_with(ending))
        };
        let sizes = Vec::from_iter(rest[1..].iter().take_while(is_size));
        let has = |ending: &str| sizes.iter().any(|it| it.name.ends_with(ending));
        let (mut stride, shared) = (API.size(kind), self.values.count as usize);
        let (mut count, mut per_query) = (1, 1);
        let bytes = match (kind, is_input) {
            ("char", true) => self.text(function, &parameter.name),
            ("uint8_t", true) if has("length") => self.file(function),
            ("char" | "uint8_t", false) if !has("stride") => {
                vec![0; self.values.random.pick(&[0, 7, 1 << 18, 1 << 18, 1 << 18])]
            }
            // Two arrays that share the count and the stride after the second.
            _ if sizes.is_empty() && rest.get(1).is_some_and(|next| is_twin(parameter, next)) => {
                let mut bytes = self.elements(parameter, shared, stride);
                bytes.resize(shared * (stride + 8), 0);
                bytes
            }
            _ => {
                if has("stride") || has("size") {
                    count = if has("size") { 1 } else { shared };
                    if self.values.is_odd() {
                        let short = stride.saturating_sub(4);
                        stride = self.values.random.pick(&[0, 8, short, stride + 1, stride + 8]);
                        self.values.tell("stride", stride);
                    }
                }
                // Only the first count of a call may be that of later arrays too.
                let is_first = function.parameters.iter().find(is_size).map(|it| &it.name)
                    == sizes.first().map(|it| &it.name);
                let is_own = has("_count") && !is_first && !has_later_sharer(rest, sizes.len());
                if has("capacity") {
                    count = self.values.random.pick(&[0, 1, 5, 60, 60]);
                } else if is_own && self.values.random.one_in(2) {
                    count = self.values.random.index(shared + 2);
                } else if has("per_query") {
                    per_query = self.values.random.index(4);
                }
                if is_input || has("count") && !has("capacity") {
                    self.elements(parameter, count, stride)
                } else if sizes.is_empty() {
                    self.elements_with(1, stride, kind, |_| API.defaults(kind))
                } else {
                    vec![0; count * per_query * stride]
                }
            }
        };
        let size = |it: &&Member| {
            let number = match () {
                _ if it.name.ends_with("stride") || it.name.ends_with("size") => stride,
                _ if it.name.ends_with("per_query") => per_query,
                _ if has("stride") => count,
                _ => bytes.len() / stride,
            };
            (number as u64).to_le_bytes()[..API.size(&it.kind)].to_vec()
        };
        let sizes = sizes.iter().map(size).collect();
        (Buffer { parameter, bytes, stride }, sizes)
    }

    fn elements(&mut self, parameter: &Member, count: usize, stride: usize) -> Vec<u8> {
        let (kind, oddness) = (parameter.target().unwrap().0, self.values.oddness);
        // Or a long array would always be refused.
        self.values.oddness *= count.max(1) as u32;
        let bytes =
            self.elements_with(count, stride, kind, |values| values.make(kind, &parameter.name));
        self.values.oddness = oddness;
        bytes
    }

    fn elements_with(
        &mut self,
        count: usize,
        stride: usize,
        kind: &str,
        make: impl Fn(&mut Values) -> Vec<u8>,
    ) -> Vec<u8> {
        let mut bytes = Vec::new();
        for place in 0..count {
            self.values.place = place as u32;
            let mut element = make(&mut self.values);
            let mut room = stride;
            if API.has_role(kind, "growable") {
                let mut size = stride;
                if self.values.is_odd() && self.values.random.one_in(3) {
                    size = self.values.random.pick(&[0, 8, 10, stride / 8 * 4, stride + 8, 5000]);
                    self.values.tell("size", size);
                }
                element[..4].copy_from_slice(&(size as u32).to_ne_bytes());
                room = if count == 1 { room.max(size) } else { room };
            }
            element.resize(room, 0);
            bytes.extend(element);
        }
        bytes
    }

    fn text(&mut self, function: &Function, name: &str) -> Vec<u8> {
        let text = if name.contains("path") {
            let (name, bytes) = (self.values.random.pick(&FILE_NAMES), self.file(function));
            let folder = self.folder.get_or_insert_with(Folder::new);
            if function.name.contains("_load") && !self.values.random.one_in(4) {
                _ = std::fs::write(folder.0.join(name), bytes);
            }
            folder.path(self.values.tell("path", name)).into_bytes()
        } else if self.values.is_odd() {
            self.values.tell(name, "odd");
            vec![self.values.random.pick(b"a \xff"); self.values.random.pick(&[1, 255, 5000])]
        } else if name == "names" {
            let line = |_| self.values.random.pick(&["Hips", "Forearm.L", "Calf", ""]);
            Vec::from_iter((0..self.values.count).map(line)).join("\n").into()
        } else {
            let text = self.values.random.pick(&NAMES);
            self.values.tell(name, text).into()
        };
        [text, vec![0]].concat()
    }

    /// Mostly of the kind that the function reads.
    fn file(&mut self, function: &Function) -> Vec<u8> {
        let (noun, is_odd) = (noun(function), self.values.is_odd());
        let random = &mut self.values.random;
        let takes_any = random.one_in(10);
        let all = self.samples.iter().chain(&self.saved);
        let choices = Vec::from_iter(all.filter(|sample| takes_any || sample.noun == noun));
        let Some(sample) = random.among(&choices) else { return Vec::new() };
        let mut bytes = sample.bytes.clone();
        if is_odd {
            // With a generator of its own, since the length of a snapshot depends on its handles.
            mutate::bytes(&mut Random::new(random.bits()), &mut bytes);
        }
        self.values.story += &format!(" file={:?} spoilt={is_odd}", sample.name);
        bytes
    }

    fn read_results(&mut self, function: &Function, buffers: &[Buffer]) {
        for (place, Buffer { parameter, bytes, stride }) in buffers.iter().enumerate() {
            let Some((kind, false)) = parameter.target() else { continue };
            let bytes = &bytes[..bytes.len() - FENCE.len()];
            if kind == "uint8_t" {
                let length: u64 = pod_read_unaligned(&buffers[place + 1].bytes[..8]);
                let (noun, bytes) = (noun(function).into(), bytes[..length as usize].to_vec());
                self.saved.extend((length > 0).then_some(Sample {
                    noun,
                    name: function.name.clone(),
                    bytes,
                }));
            } else if kind != "char" && *stride == API.size(kind) {
                let is_written = |it: &&[u8]| it.iter().any(|&byte| byte != 0);
                for element in bytes.chunks_exact(*stride).filter(is_written) {
                    self.values.read(kind, &parameter.name, element);
                }
            }
        }
    }

    /// Keeps the live handles mostly live. Counted ones stay, since they may have been retained.
    fn forget_what_is_gone(&mut self, function: &Function, arguments: &[Vec<u8>], status: Status) {
        let removed = status == STATUS_OK && function.name.ends_with("_destroy");
        for (parameter, bytes) in function.parameters.iter().zip(arguments).rev() {
            if API.has_role(&parameter.kind, "handle") {
                let bits: u64 = pod_read_unaligned(bytes);
                let is_stale = || last_error().contains(&format!("{bits:#x} is stale"));
                if removed || status == STATUS_STALE_HANDLE && is_stale() {
                    return self.values.handles.bury(bits);
                }
            }
        }
    }
}

fn noun(function: &Function) -> &str {
    function.name.split('_').nth(1).unwrap()
}

fn is_twin(first: &Member, second: &Member) -> bool {
    first.target().zip(second.target()).is_some_and(|(first, second)| first.0 == second.0)
        && first.kind != second.kind
}

/// Whether a later array has a stride but no count of its own.
fn has_later_sharer(rest: &[Member], sizes: usize) -> bool {
    rest[1 + sizes..]
        .windows(2)
        .any(|it| it[0].target().is_some() && it[1].name.ends_with("stride"))
}
