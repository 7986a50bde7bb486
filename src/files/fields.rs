//! The ABI's structs in files, under their C field names, so that a new setting is saved at once.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::words;
use crate::error::{Error, Result};

pub type Fields = Map<String, Value>;

/// Those that mean nothing outside the process: sizes, padding and handles.
const UNSAVED: [&str; 11] = [
    "size",
    "reserved",
    "shape",
    "rigid",
    "material",
    "preset",
    "gravity",
    "parent",
    "source",
    "body",
    "other_body",
];

fn all(value: &impl Serialize) -> Fields {
    match serde_json::to_value(value) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("the ABI's structs are plain data"),
    }
}

/// The fields in which `value` differs from `base`.
pub fn changes<T: Serialize>(value: &T, base: &T) -> Fields {
    let (mut fields, base) = (all(value), all(base));
    fields.retain(|name, value| base[name] != *value && !UNSAVED.contains(&name.as_str()));
    for (name, value) in &mut fields {
        match words::for_field(name).zip(value.as_u64()) {
            Some((words, number)) => *value = words.word(number as u32).into(),
            None => shorten_vectors(value),
        }
    }
    fields
}

/// `{"x": 1, "y": 2, "z": 3}` becomes `[1, 2, 3]`, as glTF writes it. Serde reads both.
fn shorten_vectors(value: &mut Value) {
    let Value::Object(parts) = value else { return };
    if parts.contains_key("x") {
        *value = ["x", "y", "z", "w"].iter().filter_map(|&axis| parts.get(axis).cloned()).collect();
    } else {
        parts.values_mut().for_each(shorten_vectors);
    }
}

/// Lays a file's fields over `base`. The result is still to be validated.
pub fn overlay<T: Serialize + DeserializeOwned>(base: T, given: &Fields) -> Result<T> {
    given.iter().try_fold(base, |base, (name, value)| set(base, name, value))
}

pub fn set<T: Serialize + DeserializeOwned>(base: T, name: &str, value: &Value) -> Result<T> {
    let mut fields = all(&base);
    let is_saved = |name: &str| !UNSAVED.contains(&name);
    if !fields.contains_key(name) || !is_saved(name) {
        let known: Vec<&str> = fields.keys().map(String::as_str).filter(|n| is_saved(n)).collect();
        return Err(Error::bad_data(format!("\"{name}\" is not one of {}", known.join(", "))));
    }
    fields[name] = match (words::for_field(name), value) {
        (Some(words), Value::String(word)) => words.value(name, word)?.into(),
        (Some(words), other) => words.value(name, &other.to_string())?.into(),
        (None, &Value::Bool(flag)) if fields[name].is_u64() => u32::from(flag).into(),
        (None, value) => value.clone(),
    };
    T::deserialize(Value::Object(fields))
        .map_err(|cause| Error::bad_data(format!("{name}: {cause}")))
}
