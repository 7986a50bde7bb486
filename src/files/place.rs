//! A line of a text file, for messages.

use std::fmt;

use super::Source;
use crate::error::Error;

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub source: Source<'a>,
    /// From 1.
    pub line: usize,
}

impl<'a> Place<'a> {
    pub fn lines<'t>(source: Source<'a>, text: &'t str) -> impl Iterator<Item = (Self, &'t str)> {
        (1..).zip(text.lines()).map(move |(line, text)| (Self { source, line }, text))
    }

    pub fn at_byte(source: Source<'a>, text: &str, offset: usize) -> Self {
        let ended = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Self { source, line: ended + 1 }
    }

    pub fn say(self, message: impl fmt::Display) -> String {
        format!("{self}: {message}")
    }

    /// Makes an error about a value into one about this line.
    pub fn blame(self, error: Error) -> Error {
        super::as_bad_data(error).at(self)
    }

    pub fn fault(self, message: impl fmt::Display) -> Error {
        Error::bad_data(self.say(message))
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.source {
            Source::Path { path, .. } => write!(formatter, "{}:{}", path.display(), self.line),
            Source::Bytes(_) => write!(formatter, "line {}", self.line),
        }
    }
}
