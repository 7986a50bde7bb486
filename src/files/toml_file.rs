//! What our TOML formats share: a version, and errors that give the line.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::{Place, Source};
use crate::error::{Error, Result, STATUS_VERSION};

pub const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Header {
    version: Option<Spanned<u32>>,
}

pub fn parse<T: DeserializeOwned>(source: Source, text: &str) -> Result<T> {
    let refuse = |cause: toml::de::Error| {
        let offset = cause.span().map_or(0, |span| span.start);
        Place::at_byte(source, text, offset).fault(cause.message())
    };
    // The version comes first, since a later one may have keys that we would call mistakes.
    let Header { version } = toml::from_str(text).map_err(refuse)?;
    if let Some(version) = version.filter(|version| *version.get_ref() != VERSION) {
        let place = Place::at_byte(source, text, version.span().start);
        let cause = format!("the file is version {version}, but this library reads {VERSION}");
        return Err(Error::new(STATUS_VERSION, place.say(cause)));
    }
    toml::from_str(text).map_err(refuse)
}
