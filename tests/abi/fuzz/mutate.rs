//! Ways to spoil a file that keep enough of its structure to get past the first checks.

use base64::Engine;
use serde_json::{Value, json};
use talus::files::gltf::container;

use super::values::{ODD_INTEGERS, odd_float};
use super::{Choices, process};
use crate::support::Random;

pub fn file(random: &mut Random, file: &mut Vec<u8>) {
    let parts = container::split(file).ok().and_then(|(json, binary)| {
        Some((serde_json::from_slice::<Value>(json).ok()?, binary.unwrap_or_default().to_vec()))
    });
    match parts {
        _ if random.one_in(12) => bytes(random, file),
        Some((document, binary)) => *file = gltf(random, document, binary),
        None => (0..=random.below(3)).for_each(|_| text(random, file)),
    }
}

fn gltf(random: &mut Random, mut document: Value, mut binary: Vec<u8>) -> Vec<u8> {
    let embedded = document["buffers"][0]["uri"].as_str().and_then(|uri| uri.split_once(','));
    if let Some((_, data)) = embedded.filter(|_| !random.one_in(8)) {
        binary = base64::engine::general_purpose::STANDARD.decode(data).unwrap();
        document["buffers"][0].as_object_mut().unwrap().remove("uri");
    }
    for _ in 0..random.pick(&[1, 1, 1, 2, 3, 6]) {
        // Each view is as likely as any other, so that small tables get their share.
        let views = document["bufferViews"].as_array().map_or(&[][..], Vec::as_slice);
        let view = random.among(views).filter(|_| random.one_in(3)).and_then(|view| {
            let start = view["byteOffset"].as_u64().unwrap_or(0) as usize;
            binary.get_mut(start..)?.get_mut(..view["byteLength"].as_u64()? as usize)
        });
        match view {
            Some(view) => words(random, view),
            None => tree(random, &mut document),
        }
    }
    container::join(document.to_string().as_bytes(), &binary).unwrap()
}

fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    let mut descend = |key: String, child| pointers(child, format!("{path}/{key}"), found);
    match value {
        Value::Object(fields) => fields.iter().for_each(|(key, it)| descend(key.clone(), it)),
        Value::Array(items) => {
            items.iter().zip(0..).for_each(|(it, at)| descend(at.to_string(), it))
        }
        _ => (),
    }
    found.push(path);
}

fn tree(random: &mut Random, document: &mut Value) {
    let mut places = Vec::new();
    pointers(document, String::new(), &mut places);
    let place = random.among(&places).unwrap();
    // What stands under the same key elsewhere is likely to fit.
    let key = place.rsplit('/').next().unwrap();
    let takes_any = random.one_in(4);
    let donors = Vec::from_iter(places.iter().filter(|other| takes_any || other.ends_with(key)));
    let donor = document.pointer(random.among(&donors).unwrap()).cloned().unwrap_or_default();
    let Some(value) = document.pointer_mut(place).filter(|_| !place.is_empty()) else { return };
    match (random.below(10), &mut *value) {
        (0, _) => {
            *value = json!([null, true, "", "é\0", [], {}, 0, -1, 0.5])[random.index(9)].take()
        }
        (1, _) => *value = donor,
        (_, Value::Bool(flag)) => *flag = !*flag,
        (2..5, Value::Number(number)) if number.is_u64() => *value = json!(random.below(8)),
        (5..8, Value::Number(number)) if number.is_u64() => {
            let near = number.as_u64().unwrap().wrapping_add(random.pick(&[1, 4, u64::MAX]));
            *value = json!(if random.one_in(2) { near } else { random.pick(&ODD_INTEGERS).into() });
        }
        (2..4, Value::Number(_)) => *value = json!(random.between(-2.0, 2.0)),
        (_, Value::Number(_)) => *value = json!(odd_float(random)),
        (2..5, Value::Array(items)) if items.iter().all(Value::is_number) => {
            items.fill(json!(odd_float(random)));
        }
        (choice, Value::Array(items)) if !items.is_empty() => {
            let (at, other) = (random.index(items.len()), random.index(items.len()));
            match choice % 3 {
                0 => drop(items.remove(at)),
                1 => items.swap(at, other),
                _ => items.extend(vec![items[at].clone(); random.pick(&[1, 1, 2, 40])]),
            }
        }
        (2..6, Value::Object(fields)) if !fields.is_empty() => {
            let key = fields.keys().nth(random.index(fields.len())).unwrap().clone();
            fields.remove(&key);
        }
        (_, Value::Object(fields)) => match donor {
            Value::Object(more) if random.one_in(2) => fields.extend(more),
            _ => {
                let (key, odd) = (random.pick(&ADDED_KEYS), odd_float(random));
                let near = random.below(4);
                let choices = json!([near, [near], [odd, 1, 1], [odd, odd, odd], [0, odd, 0, 1]]);
                fields.insert(key.into(), choices[random.index(5)].clone());
            }
        },
        _ => *value = donor,
    }
    if process::replayed().is_some() {
        println!("{place} = {:.300}", value.to_string());
    }
}

/// What glTF allows and the samples may lack.
const ADDED_KEYS: [&str; 10] = [
    "children",
    "translation",
    "scale",
    "rotation",
    "mesh",
    "skin",
    "mode",
    "weights",
    "byteStride",
    "byteOffset",
];

/// Changes an array of 32-bit numbers.
fn words(random: &mut Random, bytes: &mut [u8]) {
    let (words, _) = bytes.as_chunks_mut::<4>();
    let Some(&other) = random.among(words) else { return };
    let word = match random.below(5) {
        0 => random.pick(&ODD_INTEGERS).to_le_bytes(),
        1 => random.below(12).to_le_bytes(),
        2 => other,
        _ => (odd_float(random) as f32).to_le_bytes(),
    };
    let (start, count) = (random.index(words.len()), random.pick(&[1, 1, 1, 3, 1000]));
    let step = random.pick(&[1, 3]);
    words[start..].iter_mut().step_by(step).take(count).for_each(|it| *it = word);
    if process::replayed().is_some() {
        println!("{count} words from {start}, {step} apart = {word:x?}");
    }
}

/// Changes a word or a line.
fn text(random: &mut Random, file: &mut Vec<u8>) {
    let by_line = random.one_in(3);
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    let together = |a: &u8, b: &u8| if by_line { *a != b'\n' } else { in_word(a) && in_word(b) };
    let mut parts = Vec::from_iter(file.chunk_by(together).map(<[u8]>::to_vec));
    let Some(other) = random.among(&parts).cloned() else { return };
    let at = random.index(parts.len());
    let marks = ["(", ")", "[", "]", "{", "\"", "\\", "=", ",", "\n", "/", "é", "\u{feff}", "- "];
    parts[at] = match random.below(8) {
        0 => Vec::new(),
        1 | 2 => other,
        3 => parts[at].repeat(random.pick(&[2, 40, 5000]).min(1 + (1 << 20) / parts[at].len())),
        4 => {
            [random.pick(&marks).repeat(random.pick(&[1, 1, 5000])).as_bytes(), &parts[at]].concat()
        }
        5 => {
            let stem = parts[at].iter().copied().take_while(|byte| !byte.is_ascii_digit());
            stem.chain(random.pick(&ODD_INTEGERS).to_string().bytes()).collect()
        }
        6 => random.below(14).to_string().into(),
        _ => format!("{:e}", odd_float(random)).into(),
    };
    if process::replayed().is_some() {
        println!("part {at} = {:.300}", String::from_utf8_lossy(&parts[at]));
    }
    *file = parts.concat();
}

/// Knows no format, but for the floats and variable-length integers of messages.
pub fn bytes(random: &mut Random, bytes: &mut Vec<u8>) {
    if bytes.is_empty() {
        return;
    }
    let (at, from) = (random.index(bytes.len()), random.index(bytes.len()));
    let (length, new) = match random.below(12) {
        0 => (bytes.len(), Vec::new()),
        1 => (random.index(8), bytes[from..].iter().copied().take(random.index(64)).collect()),
        2 | 3 => (4, (odd_float(random) as f32).to_le_bytes().to_vec()),
        4 => (1, [vec![0xff; random.pick(&[1, 2, 3, 4, 8])], vec![0x0f]].concat()),
        5 | 6 => (1, vec![bytes[at] ^ 1 << random.below(8)]),
        7 | 8 => (1, vec![bytes[at].wrapping_add(random.pick(&[1, 255]))]),
        _ => (1, vec![random.pick(&[0, 1, 2, 3, 7, 20, 127])]),
    };
    if process::replayed().is_some() {
        println!("{length} bytes at {at} of {} = {new:x?}", bytes.len());
    }
    bytes.splice(at..bytes.len().min(at + length), new);
}
