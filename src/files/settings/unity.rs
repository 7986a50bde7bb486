//! Unity's layer names and collision matrix.

use super::{Draft, File};
use crate::error::{Error, Result};
use crate::files::Place;
use crate::types::*;

pub const MATRIX_KEY: &str = "m_LayerCollisionMatrix";
pub const LAYERS_KEY: &str = "layers";

const LAYER_COUNT: usize = 32;
const MATRIX_DIGITS: usize = LAYER_COUNT * 8;

struct Layer<'a> {
    place: Place<'a>,
    number: usize,
    name: String,
}

pub(super) fn import(draft: &mut Draft, matrix: &File, layers: &File) -> Result {
    let (matrix_place, rows) = read_matrix(matrix)?;
    let mut placed: Vec<(Layer, Channel)> = Vec::new();
    for mut layer in read_layers(layers, &mut draft.warnings)? {
        let is_taken = |name: &str| {
            placed.iter().any(|(other, _)| other.name.eq_ignore_ascii_case(name))
                || draft.settings.find_preset(name) == Ok(draft.settings.custom())
        };
        if is_taken(&layer.name) {
            let renamed = format!("{}_{}", layer.name, layer.number);
            let note =
                format!("the name \"{}\" is taken, so this layer is \"{renamed}\"", layer.name);
            draft.warnings.push(layer.place.say(note));
            layer.name = renamed;
        }
        let Layer { place, number, name } = &layer;
        match draft.slot_for(name) {
            Ok(channel) => {
                let def =
                    draft.settings.channel(channel).map_or(ChannelDef::default(), |old| old.def);
                let def = ChannelDef { kind: CHANNEL_KIND_OBJECT, ..def };
                draft.define_channel(channel, name, def).map_err(|error| place.blame(error))?;
                placed.push((layer, channel));
            }
            Err(error) => {
                draft.warnings.push(place.say(format!("layer {number} did not fit: {error}")))
            }
        }
    }
    let collides = |layer: &Layer, other: &Layer| rows[layer.number] >> other.number & 1 != 0;
    for (layer, channel) in &placed {
        let mut filter = draft.default_filter(COLLISION_QUERY_AND_PHYSICS, *channel);
        for (other, channel) in &placed {
            let response = if collides(layer, other) { RESPONSE_BLOCK } else { RESPONSE_IGNORE };
            filter.set_response(*channel, response);
            if collides(layer, other) && !collides(other, layer) {
                draft.warnings.push(matrix_place.say(format!(
                    "\"{}\" collides with \"{}\" but not the other way round, so they ignore each other",
                    layer.name, other.name
                )));
            }
        }
        draft.define_preset(&layer.name, filter, None).map_err(|error| layer.place.blame(error))?;
    }
    Ok(())
}

/// What follows `key:` on a line of YAML.
pub fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (found, value) = line.split_once(':')?;
    found.trim().trim_matches(['"', '\'']).eq_ignore_ascii_case(key).then(|| value.trim())
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

fn read_matrix<'a>(file: &File<'a>) -> Result<(Place<'a>, [u32; LAYER_COUNT])> {
    let mut lines = Place::lines(file.source, &file.text).filter(|(_, line)| !is_blank(line));
    let (place, first) = (lines
        .find_map(|(place, line)| Some((place, value_of(line, MATRIX_KEY)?))))
    .ok_or_else(|| file.source.blame(Error::bad_data(format!("it has no {MATRIX_KEY}"))))?;
    let mut text = scalar(first).map_err(|error| place.blame(error))?;
    // An editor may have wrapped the long line.
    text.extend(lines.map(|(_, line)| line).take_while(|line| !line.contains(':')));
    let digits = text.chars().filter(|letter| !letter.is_whitespace()).map(|letter| {
        letter.to_digit(16).ok_or_else(|| {
            place.fault(format!("{MATRIX_KEY} holds {letter:?}, which is not a hex digit"))
        })
    });
    let digits: Vec<u32> = digits.collect::<Result<_>>()?;
    if digits.len() != MATRIX_DIGITS {
        let count = digits.len();
        return Err(
            place.fault(format!("{MATRIX_KEY} has {count} digits, but needs {MATRIX_DIGITS}"))
        );
    }
    let byte = |at: usize| (digits[2 * at] << 4 | digits[2 * at + 1]) as u8;
    let row = |row: usize| u32::from_le_bytes([0, 1, 2, 3].map(|part| byte(4 * row + part)));
    Ok((place, std::array::from_fn(row)))
}

/// The named layers.
fn read_layers<'a>(file: &File<'a>, warnings: &mut Vec<String>) -> Result<Vec<Layer<'a>>> {
    let lines = || Place::lines(file.source, &file.text).filter(|(_, line)| !is_blank(line));
    let mut entries: Vec<(Place, &str)> = Vec::new();
    for (place, line) in
        lines().skip_while(|(_, line)| value_of(line, LAYERS_KEY).is_none()).skip(1)
    {
        match line.trim().strip_prefix('-') {
            Some(name) => entries.push((place, name)),
            None if entries.len() >= LAYER_COUNT || is_key(line) => break,
            None => return Err(place.fault("expected a layer, written as - Name")),
        }
    }
    if entries.is_empty() {
        // Unity 4 wrote `Builtin Layer 0: Default` and `User Layer 8: Player`.
        let is_layer = |key: &str| {
            ["Builtin Layer ", "User Layer "].iter().any(|start| key.starts_with(start))
        };
        entries.extend(lines().filter_map(|(place, line)| {
            line.trim()
                .split_once(':')
                .filter(|(key, _)| is_layer(key))
                .map(|(_, name)| (place, name))
        }));
    }
    let Some(&(last, _)) = entries.last() else {
        return Err(file.source.blame(Error::bad_data("it lists no layers")));
    };
    if let Some((place, _)) = entries.get(LAYER_COUNT) {
        return Err(place.fault(format!("the list goes on past Unity's {LAYER_COUNT} layers")));
    }
    if entries.len() < LAYER_COUNT {
        let count = entries.len();
        warnings.push(last.say(format!("only {count} of Unity's {LAYER_COUNT} layers are listed")));
    }
    let mut layers = Vec::new();
    for (number, (place, name)) in entries.into_iter().enumerate() {
        let name = scalar(name).map_err(|error| place.blame(error))?.trim().to_owned();
        layers.extend((!name.is_empty()).then_some(Layer { place, number, name }));
    }
    Ok(layers)
}

fn is_key(line: &str) -> bool {
    let is_word = |key: &str| key.trim().chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    line.split_once(':').is_some_and(|(key, _)| is_word(key))
}

/// A YAML value on one line: plain, in single quotes, or in double quotes with escapes.
fn scalar(text: &str) -> Result<String> {
    let mut letters = text.trim().chars().peekable();
    let Some(quote) = letters.next_if(|&letter| letter == '"' || letter == '\'') else {
        let spaced = format!(" {}", text.replace('\t', " "));
        return Ok(spaced.split(" #").next().unwrap_or("").trim().to_owned());
    };
    let mut value = String::new();
    while let Some(letter) = letters.next() {
        match letter {
            '\'' if quote == '\'' && letters.next_if_eq(&'\'').is_some() => value.push('\''),
            '\\' if quote == '"' => value.push(escaped(&mut letters)?),
            _ if letter == quote => return Ok(value),
            _ => value.push(letter),
        }
    }
    Err(Error::bad_data("a quotation mark is never closed"))
}

fn escaped(letters: &mut impl Iterator<Item = char>) -> Result<char> {
    let digits = match letters.next() {
        Some('x') => 2,
        Some('u') => 4,
        Some('U') => 8,
        Some('t' | 'n' | 'r') | None => return Ok(' '),
        Some(letter) => return Ok(letter),
    };
    let code: String = letters.take(digits).collect();
    let number = u32::from_str_radix(&code, 16)
        .map_err(|_| Error::bad_data(format!("the escape {code:?} is not a hex number")))?;
    Ok(char::from_u32(number).unwrap_or(char::REPLACEMENT_CHARACTER))
}
