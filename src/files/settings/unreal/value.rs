//! Unreal's text form of a struct: `(Name="Pawn",CustomResponses=((Channel="Camera")))`.

use crate::error::{Error, Result};

const MAX_DEPTH: u32 = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    /// The fields of a struct, or the elements of an array, which have no keys.
    Group(Vec<(String, Value)>),
}

impl Value {
    pub fn parse(text: &str) -> Result<Self> {
        let mut rest = text.trim_start();
        if !rest.starts_with('(') {
            return Err(Error::bad_data("the value must start with ("));
        }
        let value = next_value(&mut rest, 0)?;
        match rest.trim() {
            after if after.is_empty() || is_comment(after) => Ok(value),
            after => Err(Error::bad_data(format!("{} follows the closing )", excerpt(after)))),
        }
    }

    pub fn keys_outside(&self, known: &[&str]) -> impl Iterator<Item = &str> {
        let keys = self.entries().iter().map(|(key, _)| key.as_str());
        keys.filter(|key| !known.iter().any(|known| known.eq_ignore_ascii_case(key)))
    }

    fn entries(&self) -> &[(String, Value)] {
        match self {
            Self::Text(_) => &[],
            Self::Group(entries) => entries,
        }
    }

    fn field(&self, key: &str) -> Option<&Self> {
        let entry = self.entries().iter().rfind(|(known, _)| known.eq_ignore_ascii_case(key));
        entry.map(|(_, value)| value)
    }

    /// A missing field reads as empty, since Unreal leaves out what has its default.
    pub fn text(&self, key: &str) -> Result<&str> {
        match self.field(key) {
            None => Ok(""),
            Some(Self::Text(text)) => Ok(text.trim()),
            Some(Self::Group(_)) => Err(Error::bad_data(format!("{key} must be one value"))),
        }
    }

    pub fn structs(&self, key: &str) -> Result<Vec<&Self>> {
        let is_struct =
            |(key, value): &(String, Self)| key.is_empty() && !matches!(value, Self::Text(_));
        match self.field(key) {
            None => Ok(Vec::new()),
            Some(Self::Text(text)) if text.is_empty() => Ok(Vec::new()),
            Some(Self::Group(entries)) if entries.iter().all(is_struct) => {
                Ok(entries.iter().map(|(_, value)| value).collect())
            }
            Some(_) => Err(Error::bad_data(format!("{key} must be a list such as ((…),(…))"))),
        }
    }
}

pub fn is_comment(text: &str) -> bool {
    text.starts_with([';', '#']) || text.starts_with("//")
}

fn excerpt(text: &str) -> String {
    format!("`{}`", text.chars().take(24).collect::<String>())
}

fn take(rest: &mut &str, mark: char) -> bool {
    *rest = rest.trim_start();
    rest.strip_prefix(mark).map(|after| *rest = after).is_some()
}

fn next_value(rest: &mut &str, depth: u32) -> Result<Value> {
    if take(rest, '(') {
        return group(rest, depth + 1);
    }
    for (open, close) in [('"', '"'), ('\'', '\''), ('“', '”')] {
        if take(rest, open) {
            return quoted(rest, close).map(Value::Text);
        }
    }
    let (word, after) = rest.split_at(rest.find([',', '(', ')', '=', '"']).unwrap_or(rest.len()));
    *rest = after;
    Ok(Value::Text(word.trim().to_owned()))
}

fn group(rest: &mut &str, depth: u32) -> Result<Value> {
    if depth > MAX_DEPTH {
        return Err(Error::bad_data(format!("brackets nest more than {MAX_DEPTH} deep")));
    }
    let mut entries = Vec::new();
    while !take(rest, ')') {
        if rest.is_empty() {
            return Err(Error::bad_data("the line ends before its closing )"));
        }
        match next_value(rest, depth)? {
            Value::Text(key) if take(rest, '=') => entries.push((key, next_value(rest, depth)?)),
            Value::Text(text) if text.is_empty() => {}
            Value::Text(text) => {
                return Err(Error::bad_data(format!("expected = after {}", excerpt(&text))));
            }
            element => entries.push((String::new(), element)),
        }
        if !take(rest, ',') && !rest.is_empty() && !rest.starts_with(')') {
            return Err(Error::bad_data(format!("expected , or ) before {}", excerpt(rest))));
        }
    }
    Ok(Value::Group(entries))
}

fn quoted(rest: &mut &str, close: char) -> Result<String> {
    let mut text = String::new();
    let mut letters = rest.chars();
    while let Some(letter) = letters.next() {
        if letter == close {
            *rest = letters.as_str();
            return Ok(text);
        }
        text.extend(if letter == '\\' { letters.next() } else { Some(letter) });
    }
    Err(Error::bad_data("a quotation mark is never closed"))
}
