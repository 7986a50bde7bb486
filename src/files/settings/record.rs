//! Channels and presets by name, as both TOML and glTF store them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Draft;
use crate::collision::{Filter, Settings};
use crate::error::{Error, Result};
use crate::files::words::{ENABLED, RESPONSES, Words};
use crate::types::*;

/// A word in a file. TOML's know where they stand, so that an error can give the line.
pub trait Word: Ord {
    fn text(&self) -> &str;
    fn offset(&self) -> usize;
}

impl Word for String {
    fn text(&self) -> &str {
        self
    }

    fn offset(&self) -> usize {
        0
    }
}

/// An error, and the offset of the word that caused it.
pub struct Fault(pub usize, pub Error);

impl From<Fault> for Error {
    fn from(Fault(_, error): Fault) -> Self {
        error
    }
}

type Outcome<T = ()> = std::result::Result<T, Fault>;

fn about<T>(word: &impl Word, read: impl FnOnce(&str) -> Result<T>) -> Outcome<T> {
    read(word.text().trim()).map_err(|error| Fault(word.offset(), error))
}

fn choice(word: &Option<impl Word>, words: Words, field: &str) -> Outcome<Option<u32>> {
    word.as_ref().map(|word| about(word, |text| words.value(field, text))).transpose()
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, bound(deserialize = "W: Deserialize<'de> + Ord"))]
pub struct SettingsRecord<W = String> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remove_presets: Vec<W>,
    #[serde(default)]
    pub channels: Vec<ChannelRecord<W>>,
    #[serde(default)]
    pub presets: Vec<CollisionRecord<W>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ChannelRecord<W = String> {
    pub name: W,
    pub index: Option<Channel>,
    #[serde(default)]
    pub trace: bool,
    pub default: Option<W>,
}

/// A preset, or with no name the settings of one body or collider.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, bound(deserialize = "W: Deserialize<'de> + Ord"))]
pub struct CollisionRecord<W = String> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<W>,
    pub enabled: Option<W>,
    pub channel: W,
    /// For every channel that `responses` leaves out, now or later. Else each channel's default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub others: Option<W>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub responses: BTreeMap<W, W>,
}

impl SettingsRecord {
    pub fn of(settings: &Settings) -> Self {
        let channels = settings.channels().map(|(index, entry)| ChannelRecord {
            name: entry.name.clone(),
            index: Some(index),
            trace: entry.def.kind == CHANNEL_KIND_TRACE,
            default: Some(RESPONSES.word(entry.def.default_response).into()),
        });
        let presets = settings.presets().map(|(_, preset)| CollisionRecord {
            name: Some(preset.name.clone()),
            ..CollisionRecord::of(settings, &preset.filter, preset.later_channels)
        });
        // By name, so that equal settings give equal files whatever their history.
        let mut presets: Vec<CollisionRecord> = presets.collect();
        presets.sort_by(|a, b| a.name.cmp(&b.name));
        let remove_presets = (Settings::default().presets())
            .map(|(_, preset)| preset.name.clone())
            .filter(|name| settings.find_preset(name).is_err())
            .collect();
        Self { version: None, remove_presets, channels: channels.collect(), presets }
    }
}

impl CollisionRecord {
    pub fn of(settings: &Settings, filter: &Filter, others: Option<Response>) -> Self {
        let responses = (settings.channels())
            .map(|(channel, entry)| (entry, filter.response(channel)))
            .filter(|(entry, response)| *response != others.unwrap_or(entry.def.default_response))
            .map(|(entry, response)| (entry.name.clone(), RESPONSES.word(response).into()));
        Self {
            name: None,
            enabled: Some(ENABLED.word(filter.enabled).into()),
            channel: settings
                .channel(filter.channel)
                .map_or("WorldDynamic", |entry| &entry.name)
                .into(),
            others: others.map(|response| RESPONSES.word(response).into()),
            responses: responses.collect(),
        }
    }
}

impl<W: Word> SettingsRecord<W> {
    pub fn apply(&self, draft: &mut Draft) -> Outcome {
        check_unique("channel", self.channels.iter().map(|channel| &channel.name))?;
        check_unique("preset", self.presets.iter().filter_map(|preset| preset.name.as_ref()))?;
        self.remove_presets.iter().for_each(|name| draft.remove_preset(name.text()));
        // Those that name their slot go first, so that the others do not take it.
        let (placed, unplaced): (Vec<_>, Vec<_>) =
            self.channels.iter().partition(|channel| channel.index.is_some());
        let mut taken = 0;
        for channel in placed.into_iter().chain(unplaced) {
            channel.apply(draft, &mut taken)?;
        }
        for preset in &self.presets {
            let unnamed =
                || Fault(preset.channel.offset(), Error::bad_data("the preset has no name"));
            let (filter, others) = (preset.filter(draft)?, preset.others()?);
            about(preset.name.as_ref().ok_or_else(unnamed)?, |name| {
                draft.define_preset(name, filter, others)
            })?;
        }
        Ok(())
    }
}

impl<W: Word> ChannelRecord<W> {
    fn apply(&self, draft: &mut Draft, taken: &mut u32) -> Outcome {
        let def = ChannelDef {
            kind: if self.trace { CHANNEL_KIND_TRACE } else { CHANNEL_KIND_OBJECT },
            default_response: choice(&self.default, RESPONSES, "default")?
                .unwrap_or(RESPONSE_BLOCK),
            ..ChannelDef::default()
        };
        about(&self.name, |name| {
            let index = self.index.map_or_else(|| draft.slot_for(name), Ok)?;
            check::range("index", index, 0, CHANNEL_COUNT - 1)
                .map_err(|error| error.at(format_args!("channel \"{name}\"")))?;
            if *taken >> index & 1 != 0 {
                return Err(Error::bad_data(format!("\"{name}\" is the second channel {index}")));
            }
            *taken |= 1 << index;
            let notes = draft.define_channel(index, name, def)?;
            draft.warnings.extend(notes);
            Ok(())
        })
    }
}

impl<W: Word> CollisionRecord<W> {
    fn others(&self) -> Outcome<Option<Response>> {
        choice(&self.others, RESPONSES, "others")
    }

    pub fn filter(&self, draft: &Draft) -> Outcome<Filter> {
        let find = |name: &W| about(name, |name| draft.settings.find_channel(name));
        let enabled =
            choice(&self.enabled, ENABLED, "enabled")?.unwrap_or(COLLISION_QUERY_AND_PHYSICS);
        let channel = find(&self.channel)?;
        let mut filter = match self.others()? {
            Some(response) => Filter::uniform(enabled, channel, response),
            None => draft.default_filter(enabled, channel),
        };
        about(&self.channel, |_| draft.settings.check_filter(&filter))?;
        check_unique("response", self.responses.keys())?;
        for (name, response) in &self.responses {
            let response = about(response, |word| RESPONSES.value(name.text(), word))?;
            filter.set_response(find(name)?, response);
        }
        Ok(filter)
    }
}

fn check_unique<'a, W: Word + 'a>(noun: &str, mut names: impl Iterator<Item = &'a W>) -> Outcome {
    let mut seen = std::collections::BTreeSet::new();
    match names.find(|name| !seen.insert(name.text().trim().to_ascii_lowercase())) {
        Some(name) => about(name, |name| {
            Err(Error::bad_data(format!("the {noun} \"{name}\" is given twice")))
        }),
        None => Ok(()),
    }
}
