//! The lines of an Unreal `.ini` that belong to the collision section.

use super::value::is_comment;
use crate::error::Result;
use crate::files::{Place, Source};

pub const SECTION: &str = "/Script/Engine.CollisionProfile";

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Add,
    Remove,
    Clear,
}

pub struct Line<'a> {
    pub place: Place<'a>,
    pub action: Action,
    pub key: String,
    pub value: String,
}

pub fn has_script_section(text: &str) -> bool {
    let mut names = text.lines().filter_map(|line| line.trim().strip_prefix('['));
    names.any(|name| name.trim_start().to_ascii_lowercase().starts_with("/script/"))
}

/// `None` if the file has no collision section.
pub fn collision_lines<'a>(source: Source<'a>, text: &str) -> Result<Option<Vec<Line<'a>>>> {
    let mut found = None;
    let mut is_inside = false;
    let mut lines = Place::lines(source, text);
    while let Some((place, line)) = lines.next() {
        let line = line.trim().trim_start_matches('\u{feff}');
        if let Some(header) = line.strip_prefix('[') {
            let (name, is_closed) = header.split_once(']').map_or((header, false), |h| (h.0, true));
            let was_inside = std::mem::replace(&mut is_inside, is_collision_section(name));
            if !is_closed && (was_inside || is_inside) {
                return Err(place.fault("the section's name has no closing ]"));
            }
            if is_inside {
                found.get_or_insert_with(Vec::new);
            }
        } else if is_inside && !line.is_empty() && !is_comment(line) {
            let mut line = line.to_owned();
            while line.ends_with('\\') {
                line.truncate(line.trim_end_matches('\\').len());
                line.extend(lines.next().map(|(_, more)| more.trim()));
            }
            found.get_or_insert_with(Vec::new).push(split(place, &line)?);
        }
    }
    Ok(found)
}

fn is_collision_section(name: &str) -> bool {
    name.split_whitespace().collect::<String>().eq_ignore_ascii_case(SECTION)
}

fn split<'a>(place: Place<'a>, line: &str) -> Result<Line<'a>> {
    let action = match line.chars().next() {
        Some('-') => Action::Remove,
        Some('!') => Action::Clear,
        _ => Action::Add,
    };
    let (key, value) = line.split_once('=').unwrap_or((line, ""));
    let key = key.trim_start_matches(['+', '-', '!', '.']).trim();
    // Older versions number their elements: `Profiles[3]=`.
    let key = key.split_once('[').map_or(key, |(name, _)| name);
    let is_word = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_');
    if !is_word || (action != Action::Clear && !line.contains('=')) {
        return Err(place.fault("expected a line such as +Profiles=(Name=…)"));
    }
    Ok(Line { place, action, key: key.to_owned(), value: value.trim().to_owned() })
}
