//! Text as editors save it.

use crate::error::{Error, Result};

/// Reads UTF-8, UTF-16 or Latin-1, with or without a byte order mark. Every line ending becomes
/// `\n`.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.to_vec()).unwrap_or_else(|_| with_latin1(bytes)),
    };
    // Some editors end a file with padding or a DOS end mark.
    let body = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    if body.contains('\0') {
        return Err(Error::bad_data("it holds binary data, not text"));
    }
    if body.contains('\r') {
        return Ok(body.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"));
    }
    Ok(if body.len() == text.len() { text } else { body.to_owned() })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, rest) = bytes.as_chunks();
    let text: Option<String> =
        char::decode_utf16(pairs.iter().copied().map(unit)).map(|letter| letter.ok()).collect();
    text.filter(|_| rest.is_empty())
        .ok_or_else(|| Error::bad_data("it starts as UTF-16 text, but is truncated or corrupt"))
}

/// Keeps what is valid UTF-8, since a file may have passed through two editors.
fn with_latin1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}
