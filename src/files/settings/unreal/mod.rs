//! The collision section of an Unreal project's `DefaultEngine.ini`.

mod engine;
mod ini;
mod resolve;
mod value;

pub use ini::has_script_section;
use ini::{Action, Line};
use value::Value;

use super::{Draft, File};
use crate::error::Result;
use crate::files::Place;

/// One of the section's arrays.
#[derive(Clone, Copy, PartialEq)]
enum List {
    Profiles,
    Channels,
    Edits,
    ProfileRedirects,
    ChannelRedirects,
}

const LISTS: [(&str, List); 5] = [
    ("Profiles", List::Profiles),
    ("DefaultChannelResponses", List::Channels),
    ("EditProfiles", List::Edits),
    ("ProfileRedirects", List::ProfileRedirects),
    ("CollisionChannelRedirects", List::ChannelRedirects),
];

struct Entry<'a> {
    place: Place<'a>,
    list: List,
    value: Value,
}

/// What the files leave in the arrays once their additions and removals are done.
#[derive(Default)]
struct Section<'a> {
    entries: Vec<Entry<'a>>,
    /// Which of the engine's own profiles have been removed.
    removed: [bool; engine::PROFILES.len()],
}

const MAX_ENTRIES: usize = 4096;

/// Later files are laid over earlier ones, as Unreal layers its configuration.
pub(super) fn import<'a>(draft: &mut Draft, files: impl Iterator<Item = &'a File<'a>>) -> Result {
    let mut section = Section::default();
    for File { source, text, .. } in files {
        let lines = ini::collision_lines(*source, text)?;
        if lines.is_none() {
            let note = format!("it has no [{}], so Unreal's own presets hold", ini::SECTION);
            draft.warnings.push(source.label(note));
        }
        for line in lines.into_iter().flatten() {
            section.take(&line, &mut draft.warnings).map_err(|error| line.place.blame(error))?;
        }
    }
    resolve::apply(&section, draft)
}

impl<'a> Section<'a> {
    fn take(&mut self, line: &Line<'a>, warnings: &mut Vec<String>) -> Result {
        let Line { place, action, ref key, ref value } = *line;
        let Some(&(_, list)) = LISTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)) else {
            warnings.push(place.say(format!("{key} is not a collision setting, and is skipped")));
            return Ok(());
        };
        if action == Action::Clear {
            self.entries.retain(|entry| entry.list != list);
            self.removed.iter_mut().for_each(|removed| *removed |= list == List::Profiles);
            return Ok(());
        }
        let value = Value::parse(value).map_err(|error| error.at(key))?;
        if action == Action::Add {
            warnings.extend(unknown_keys(list, &value)?.into_iter().map(|note| place.say(note)));
            if self.entries.len() == MAX_ENTRIES {
                return Err(crate::error::Error::limit(format!(
                    "the limit is {MAX_ENTRIES} entries"
                )));
            }
            self.entries.push(Entry { place, list, value });
            return Ok(());
        }
        // The engine's own lines differ between versions, so those are matched by name alone.
        let name = value.text("Name")?;
        for (profile, removed) in engine::PROFILES.iter().zip(&mut self.removed) {
            *removed |= list == List::Profiles && profile.name.eq_ignore_ascii_case(name);
        }
        self.entries.retain(|entry| entry.list != list || entry.value != value);
        Ok(())
    }

    fn list(&self, list: List) -> impl DoubleEndedIterator<Item = &Entry<'a>> {
        self.entries.iter().filter(move |entry| entry.list == list)
    }
}

/// A mistyped key would otherwise quietly leave its value at the default.
fn unknown_keys(list: List, value: &Value) -> Result<Vec<String>> {
    let known: &[&str] = match list {
        List::Profiles => &[
            "Name",
            "CollisionEnabled",
            "ObjectTypeName",
            "CustomResponses",
            "HelpMessage",
            "bCanModify",
        ],
        List::Channels => &["Channel", "Name", "DefaultResponse", "bTraceType", "bStaticObject"],
        List::Edits => &["Name", "CustomResponses"],
        List::ProfileRedirects | List::ChannelRedirects => &["OldName", "NewName"],
    };
    let responses = value.structs("CustomResponses")?;
    let inner =
        responses.iter().flat_map(|response| response.keys_outside(&["Channel", "Response"]));
    let unknown = value.keys_outside(known).chain(inner);
    Ok(unknown.map(|key| format!("the key \"{key}\" is not known, and is skipped")).collect())
}
