//! The GLB container: a header, a JSON chunk and a binary chunk.

use crate::error::{Error, Result, STATUS_VERSION};
use crate::files::disk;

const MAGIC: &[u8; 4] = b"glTF";
const JSON: &[u8; 4] = b"JSON";
const BINARY: &[u8; 4] = b"BIN\0";
const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// The JSON of a `.glb` or `.gltf`, and the binary chunk if there is one.
pub fn split(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !file.starts_with(MAGIC) {
        return Ok((file, None));
    }
    let truncated = |needed: usize| {
        let held = file.len();
        Error::bad_data(format!("the GLB is truncated: it needs {needed} bytes, and has {held}"))
    };
    let (version, length) = word(file, 4).zip(word(file, 8)).ok_or(truncated(HEADER_BYTES))?;
    if version != 2 {
        let cause = format!("the GLB is version {version}, but only version 2 is read");
        return Err(Error::new(STATUS_VERSION, cause));
    }
    let mut rest = file.get(..length).ok_or(truncated(length))?.get(HEADER_BYTES..).unwrap_or(&[]);
    let (mut json, mut binary) = (None, None);
    while let Some((header, body)) = rest.split_first_chunk::<CHUNK_HEADER_BYTES>() {
        let chunk = word(header, 0).and_then(|length| body.split_at_checked(length));
        let (chunk, after) = chunk
            .ok_or_else(|| Error::bad_data("the GLB is corrupt: a chunk runs past its end"))?;
        if header.ends_with(JSON) {
            json.get_or_insert(chunk);
        } else if header.ends_with(BINARY) {
            binary.get_or_insert(chunk);
        }
        rest = after;
    }
    Ok((json.ok_or_else(|| Error::bad_data("the GLB is corrupt: it has no JSON chunk"))?, binary))
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

pub fn join(json: &[u8], binary: &[u8]) -> Result<Vec<u8>> {
    let mut file = [*MAGIC, 2u32.to_le_bytes(), [0; 4]].concat();
    for (kind, chunk, padding) in [(JSON, json, b' '), (BINARY, binary, 0)] {
        if !chunk.is_empty() {
            let length = chunk.len().next_multiple_of(4);
            file.extend((length as u32).to_le_bytes());
            file.extend(kind);
            file.extend(chunk);
            file.resize(file.len() + length - chunk.len(), padding);
        }
    }
    disk::check_size(file.len() as u64).map_err(|error| error.at("the file to write"))?;
    let length = (file.len() as u32).to_le_bytes();
    file[8..HEADER_BYTES].copy_from_slice(&length);
    Ok(file)
}
