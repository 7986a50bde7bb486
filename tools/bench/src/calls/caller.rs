//! Makes a valid call of any function, from the types and names of its parameters.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use bytemuck::{Pod, bytes_of, pod_read_unaligned};
use talus::error::STATUS_OK;
use talus::ffi::library::talus_last_error;

use super::api::{self, API, Member};

/// Of each list that a call fills, in elements.
const CAPACITY: usize = 1 << 15;
const BYTE_CAPACITY: usize = 1 << 27;

/// What to pass, by `type` or by `type name`. Whatever is not here gets its defaults.
#[derive(Clone, Default)]
pub struct Values(BTreeMap<String, Vec<u8>>);

impl Values {
    pub fn set(&mut self, key: &str, value: impl Pod) {
        self.set_bytes(key, bytes_of(&value));
    }

    pub fn set_bytes(&mut self, key: &str, bytes: &[u8]) {
        self.0.insert(key.into(), bytes.into());
    }

    pub fn get<T: Pod>(&self, key: &str) -> T {
        pod_read_unaligned(&self.0[key])
    }

    fn find(&self, kind: &str, name: &str) -> Vec<u8> {
        let known = self.0.get(&format!("{kind} {name}")).or(self.0.get(kind));
        known.cloned().unwrap_or_else(|| API.defaults(kind))
    }
}

pub struct Caller {
    pub values: Values,
    /// What the last call that saves anything wrote.
    pub saved: Vec<u8>,
    /// Every list and file that a call gives goes here, so that it is touched only once.
    output: Vec<u8>,
    pub folder: PathBuf,
}

impl Caller {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            values: Values::default(),
            saved: Vec::new(),
            output: vec![0; BYTE_CAPACITY],
            folder,
        }
    }

    /// Returns the milliseconds that it took. Each single handle or struct that it gives becomes the
    /// value of its type.
    pub fn call(&mut self, name: &str) -> Result<f64> {
        let function = API.function(&format!("talus_{name}"));
        let (mut arguments, mut buffers) = (Vec::new(), Vec::new());
        // Of the last pointer's target.
        let (mut stride, mut length) = (0, 0);
        for (at, parameter @ Member { name, kind, .. }) in function.parameters.iter().enumerate() {
            let size = |number: usize| number.to_le_bytes()[..API.size(kind)].to_vec();
            arguments.push(match parameter.target() {
                Some((kind, is_input)) => {
                    let next = function.parameters.get(at + 1).map_or("", |next| &next.name);
                    stride = API.size(kind);
                    if !is_input && next.ends_with("capacity") {
                        length = if stride == 1 { BYTE_CAPACITY } else { CAPACITY };
                        api::address(&mut self.output)
                    } else {
                        let mut bytes = self.input(kind, name, is_input);
                        length = bytes.len() / stride;
                        if !is_input && next.ends_with("count") {
                            length = self.values.get::<u32>("bones") as usize;
                            bytes = bytes.repeat(length);
                        }
                        let address = api::address(&mut bytes);
                        buffers.push((parameter, bytes));
                        address
                    }
                }
                None if name.ends_with("stride") => size(stride),
                None if ["count", "capacity", "length", "per_query"]
                    .iter()
                    .any(|ending| name.ends_with(ending)) =>
                {
                    size(length)
                }
                None => self.values.find(kind, name),
            });
        }
        let entry = api::entry(&function.name).expect("only these are listed");
        let start = Instant::now();
        // SAFETY: each pointer is to as many elements as its count says.
        let status = unsafe { entry(&mut arguments.iter()) };
        let ms = start.elapsed().as_secs_f64() * 1e3;
        // SAFETY: the library always returns a terminated string.
        ensure!(status == STATUS_OK, "{:?}", unsafe { CStr::from_ptr(talus_last_error()) });
        for (parameter, bytes) in buffers {
            match parameter.target() {
                Some(("uint64_t", false)) if parameter.name == "length" => {
                    self.saved = self.output[..pod_read_unaligned::<u64>(&bytes) as usize].to_vec();
                }
                Some((kind, false)) if API.structure(kind).is_some() && kind != "TalusPose" => {
                    self.values.set_bytes(kind, &bytes);
                }
                _ => {}
            }
        }
        Ok(ms)
    }

    fn input(&self, kind: &str, name: &str, is_input: bool) -> Vec<u8> {
        match kind {
            _ if !is_input => API.defaults(kind),
            "char" if name.ends_with("path") => {
                let file = self.values.find(kind, "path");
                [self.folder.as_os_str().as_encoded_bytes(), b"/", &file].concat()
            }
            "uint8_t" if !self.values.0.contains_key(&format!("{kind} {name}")) => {
                self.saved.clone()
            }
            _ => self.values.find(kind, name),
        }
    }
}
