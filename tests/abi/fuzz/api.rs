//! The ABI as data, from `api.json`, and a way to call any function of it. The benchmark uses this file too.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use talus::error::{STATUS_OK, Status};
use talus::types::*;

pub static API: LazyLock<Api> = LazyLock::new(Api::read);

#[derive(Deserialize)]
pub struct Api {
    pub functions: Vec<Function>,
    structs: Vec<Struct>,
    constants: Vec<Constant>,
    #[serde(skip)]
    struct_places: BTreeMap<String, usize>,
    #[serde(skip)]
    enumerations: BTreeMap<String, Vec<u64>>,
}

#[derive(Deserialize)]
pub struct Function {
    pub name: String,
    pub chapter: String,
    pub parameters: Vec<Member>,
}

#[derive(Deserialize)]
pub struct Struct {
    name: String,
    pub role: String,
    pub size: usize,
    pub fields: Vec<Member>,
    init: Option<String>,
}

/// A parameter or a field.
#[derive(Deserialize)]
pub struct Member {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub offset: usize,
}

#[derive(Deserialize)]
struct Constant {
    #[serde(rename = "type")]
    kind: String,
    value: serde_json::Value,
}

impl Api {
    fn read() -> Self {
        let text = include_str!("../../../bindings/api.json");
        let mut api: Self = serde_json::from_str(text).unwrap();
        api.struct_places = api.structs.iter().map(|it| it.name.clone()).zip(0..).collect();
        api.functions.retain(|function| entry(&function.name).is_some());
        for constant in api.constants.iter().filter(|it| it.kind.starts_with("Talus")) {
            let values = api.enumerations.entry(constant.kind.clone()).or_default();
            values.extend(constant.value.as_u64());
        }
        api
    }

    pub fn function(&self, name: &str) -> &Function {
        self.functions.iter().find(|function| function.name == name).expect(name)
    }

    pub fn structure(&self, kind: &str) -> Option<&Struct> {
        self.struct_places.get(kind).map(|&place| &self.structs[place])
    }

    pub fn has_role(&self, kind: &str, role: &str) -> bool {
        self.structure(kind).is_some_and(|structure| structure.role == role)
    }

    pub fn enumeration(&self, kind: &str) -> &[u64] {
        self.enumerations.get(kind).map_or(&[], Vec::as_slice)
    }

    pub fn size(&self, kind: &str) -> usize {
        match kind {
            "char" | "uint8_t" => 1,
            "double" | "uint64_t" | "int64_t" => 8,
            _ => self.structure(kind).map_or(4, |structure| structure.size),
        }
    }

    /// Zeros, for a type with no function to fill it.
    pub fn defaults(&self, kind: &str) -> Vec<u8> {
        let mut bytes = vec![0; self.size(kind)];
        let size = (bytes.len() as u32).to_ne_bytes().to_vec();
        if self.has_role(kind, "growable") {
            bytes[..4].copy_from_slice(&size);
        }
        if let Some(init) = self.structure(kind).and_then(|structure| structure.init.as_ref()) {
            // SAFETY: the buffer is as large as the struct.
            assert_eq!(unsafe { call(init, &[address(&mut bytes), size]) }, STATUS_OK);
        }
        bytes
    }
}

impl Member {
    /// For a pointer: what it points to, and whether that is only read.
    pub fn target(&self) -> Option<(&str, bool)> {
        let target = self.kind.strip_suffix('*')?;
        Some(target.strip_prefix("const ").map_or((target, false), |target| (target, true)))
    }
}

/// A pointer, as an argument.
pub fn address(buffer: &mut [u8]) -> Vec<u8> {
    buffer.as_mut_ptr().expose_provenance().to_ne_bytes().to_vec()
}

/// Calls a function with the bytes of each argument.
pub unsafe fn call(name: &str, arguments: &[Vec<u8>]) -> Status {
    unsafe { entry(name).expect(name)(&mut arguments.iter()) }
}

pub type Arguments<'a> = std::slice::Iter<'a, Vec<u8>>;

unsafe fn next<T>(arguments: &mut Arguments) -> T {
    let bytes = arguments.next().unwrap();
    assert_eq!(bytes.len(), size_of::<T>());
    unsafe { bytes.as_ptr().cast::<T>().read_unaligned() }
}

macro_rules! functions {
    ($($name:ident($($kind:ty),*))*) => {
        pub fn entry(name: &str) -> Option<unsafe fn(&mut Arguments) -> Status> {
            unsafe extern "C" {
                $(fn $name($(_: $kind),*) -> Status;)*
            }
            match name {
                $(stringify!($name) => Some(|all| unsafe { $name($(next::<$kind>(all)),*) }),)*
                _ => None,
            }
        }
    };
}

include!("functions.g.rs");
