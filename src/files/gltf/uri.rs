//! The URIs of buffers and images.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

use crate::error::{Error, Result, STATUS_NOT_FOUND};
use crate::files::Source;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub fn read(uri: &str, source: Source) -> Result<Vec<u8>> {
    let is_scheme = |word: &str| word.len() > 1 && word.bytes().all(|b| b.is_ascii_alphabetic());
    match uri.split_once(':').filter(|(scheme, _)| is_scheme(scheme)) {
        None => read_file(uri, source),
        Some((scheme, data)) if scheme.eq_ignore_ascii_case("data") => read_data(data),
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => {
            read_file(path.strip_prefix("//").unwrap_or(path), source)
        }
        Some((scheme, _)) => Err(Error::bad_data(format!(
            "its URI is of the kind {scheme}, but only files and data URIs are read"
        ))),
    }
}

fn read_file(uri: &str, source: Source) -> Result<Vec<u8>> {
    let name = String::from_utf8(unescape(uri)).unwrap_or_else(|_| uri.to_owned());
    source.read_neighbour(&name).or_else(|error| {
        // Some exporters do not escape, so a percent sign may be part of the name.
        if error.status == STATUS_NOT_FOUND && name != uri {
            return source.read_neighbour(uri).map_err(|_| error);
        }
        Err(error)
    })
}

fn read_data(data: &str) -> Result<Vec<u8>> {
    let corrupt = |cause: String| Error::bad_data(format!("its data URI is corrupt: {cause}"));
    let (media_type, payload) = data.split_once(',').ok_or(corrupt("it has no comma".into()))?;
    let mut payload = unescape(payload);
    if !media_type.to_ascii_lowercase().ends_with("base64") {
        return Ok(payload);
    }
    payload.retain(|byte| !byte.is_ascii_whitespace());
    BASE64.decode(payload).map_err(|cause| corrupt(cause.to_string()))
}

fn unescape(text: &str) -> Vec<u8> {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or("").as_bytes().to_vec();
    for piece in pieces {
        let digits = piece.get(..2).filter(|digits| !digits.starts_with('+'));
        let (byte, rest) = match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => (byte, &piece[2..]),
            None => (b'%', piece),
        };
        bytes.push(byte);
        bytes.extend(rest.as_bytes());
    }
    bytes
}
