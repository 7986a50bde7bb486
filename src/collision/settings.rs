//! A project's named channels and presets.

use serde::{Deserialize, Serialize};

use super::Filter;
use crate::error::{Error, Result};
use crate::id::{Arena, PresetId, PresetKey};
use crate::types::*;

const MAX_NAME_BYTES: usize = 255;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChannelEntry {
    pub name: String,
    pub def: ChannelDef,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preset {
    pub name: String,
    pub filter: Filter,
    /// Its answer to channels added later. `None` takes each channel's default.
    pub later_channels: Option<Response>,
}

/// Names are matched without regard to ASCII case, as Unreal does.
#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    channels: [Option<ChannelEntry>; CHANNEL_COUNT as usize],
    /// Includes the Custom entry, which `presets()` leaves out.
    pub presets: Arena<PresetId, Preset>,
    custom: PresetKey,
}

const BUILT_IN_CHANNELS: [(&str, ChannelKind); 9] = [
    ("WorldStatic", CHANNEL_KIND_OBJECT),
    ("WorldDynamic", CHANNEL_KIND_OBJECT),
    ("Pawn", CHANNEL_KIND_OBJECT),
    ("Visibility", CHANNEL_KIND_TRACE),
    ("Camera", CHANNEL_KIND_TRACE),
    ("PhysicsBody", CHANNEL_KIND_OBJECT),
    ("Vehicle", CHANNEL_KIND_OBJECT),
    ("Destructible", CHANNEL_KIND_OBJECT),
    ("Trigger", CHANNEL_KIND_OBJECT),
];

const FULL: CollisionEnabled = COLLISION_QUERY_AND_PHYSICS;

/// Each gives one response to all channels, present and future.
const UNIFORM_PRESETS: [(&str, CollisionEnabled, Channel, Response); 9] = [
    ("NoCollision", COLLISION_NONE, CHANNEL_WORLD_STATIC, RESPONSE_IGNORE),
    ("BlockAll", FULL, CHANNEL_WORLD_STATIC, RESPONSE_BLOCK),
    ("BlockAllDynamic", FULL, CHANNEL_WORLD_DYNAMIC, RESPONSE_BLOCK),
    ("OverlapAll", COLLISION_QUERY_ONLY, CHANNEL_WORLD_STATIC, RESPONSE_OVERLAP),
    ("OverlapAllDynamic", COLLISION_QUERY_ONLY, CHANNEL_WORLD_DYNAMIC, RESPONSE_OVERLAP),
    ("Pawn", FULL, CHANNEL_PAWN, RESPONSE_BLOCK),
    ("Destructible", FULL, CHANNEL_DESTRUCTIBLE, RESPONSE_BLOCK),
    ("VehicleWheel", FULL, CHANNEL_VEHICLE, RESPONSE_IGNORE),
    ("Trigger", COLLISION_QUERY_ONLY, CHANNEL_TRIGGER, RESPONSE_OVERLAP),
];

/// Each blocks all but the channels listed.
const SELECTIVE_PRESETS: [(&str, Channel, [Channel; 2]); 2] = [
    ("Ragdoll", CHANNEL_PHYSICS_BODY, [CHANNEL_PAWN, CHANNEL_VISIBILITY]),
    ("Debris", CHANNEL_DESTRUCTIBLE, [CHANNEL_PAWN, CHANNEL_CAMERA]),
];

impl Default for Settings {
    fn default() -> Self {
        let mut presets = Arena::new();
        let mut add = |name: &str, filter: Filter, later_channels: Option<Response>| {
            presets.insert(Preset { name: name.into(), filter, later_channels })
        };
        let custom = add("Custom", Collision::default().into(), None);
        for (name, enabled, channel, response) in UNIFORM_PRESETS {
            add(name, Filter::uniform(enabled, channel, response), Some(response));
        }
        for (name, channel, ignored) in SELECTIVE_PRESETS {
            let mut filter = Filter::uniform(FULL, channel, RESPONSE_BLOCK);
            ignored.into_iter().for_each(|other| filter.set_response(other, RESPONSE_IGNORE));
            add(name, filter, None);
        }
        let channels = std::array::from_fn(|index| {
            let &(name, kind) = BUILT_IN_CHANNELS.get(index)?;
            Some(ChannelEntry { name: name.into(), def: ChannelDef { kind, ..Default::default() } })
        });
        Self { channels, presets, custom }
    }
}

impl Settings {
    pub fn channel(&self, channel: Channel) -> Result<&ChannelEntry> {
        check::range("channel", channel, 0, CHANNEL_COUNT - 1)?;
        let entry = self.channels[channel as usize].as_ref();
        entry.ok_or_else(|| Error::not_found(format!("channel {channel} is not defined")))
    }

    pub fn channels(&self) -> impl Iterator<Item = (Channel, &ChannelEntry)> {
        (0..).zip(&self.channels).filter_map(|(channel, entry)| Some((channel, entry.as_ref()?)))
    }

    pub fn find_channel(&self, name: &str) -> Result<Channel> {
        let found = self.channels().find(|(_, entry)| entry.name.eq_ignore_ascii_case(name));
        found.map(|(channel, _)| channel).ok_or_else(|| missing("channel", name))
    }

    /// Defines a channel, or changes its name, kind or default. Only a new channel changes presets.
    pub fn set_channel(&mut self, channel: Channel, name: &str, def: ChannelDef) -> Result {
        check_not_built_in(channel)?;
        self.put_channel(channel, name, def)
    }

    /// As `set_channel`, but an imported project may take over a built-in channel too.
    pub fn put_channel(&mut self, channel: Channel, name: &str, def: ChannelDef) -> Result {
        check::range("channel", channel, 0, CHANNEL_COUNT - 1)?;
        check_name(name)?;
        def.validate()?;
        if let Some(other) = self.find_channel(name).ok().filter(|&other| other != channel) {
            return Err(Error::invalid(format!("channel {other} is already named \"{name}\"")));
        }
        if def.kind == CHANNEL_KIND_TRACE {
            self.check_no_preset_is(channel)?;
        }
        let entry = ChannelEntry { name: name.into(), def };
        if self.channels[channel as usize].replace(entry).is_none() {
            for (_, preset) in self.presets.iter_mut() {
                let response = preset.later_channels.unwrap_or(def.default_response);
                preset.filter.set_response(channel, response);
            }
        }
        Ok(())
    }

    pub fn remove_channel(&mut self, channel: Channel) -> Result {
        check_not_built_in(channel)?;
        self.channel(channel)?;
        self.check_no_preset_is(channel)?;
        self.channels[channel as usize] = None;
        Ok(())
    }

    fn check_no_preset_is(&self, channel: Channel) -> Result {
        match self.presets().find(|(_, preset)| preset.filter.channel == channel) {
            Some((_, Preset { name, .. })) => Err(Error::invalid(format!(
                "channel {channel} is the object type of the preset \"{name}\""
            ))),
            None => Ok(()),
        }
    }

    /// Refuses an object type that is undefined or only for traces.
    pub fn check_filter(&self, filter: &Filter) -> Result {
        let entry = self.channel(filter.channel)?;
        if entry.def.kind == CHANNEL_KIND_TRACE {
            let name = &entry.name;
            return Err(Error::invalid(format!(
                "\"{name}\" is a trace channel, not an object type"
            )));
        }
        Ok(())
    }

    /// The preset that stands for "settings of its own".
    pub fn custom(&self) -> PresetKey {
        self.custom
    }

    pub fn presets(&self) -> impl Iterator<Item = (PresetKey, &Preset)> {
        self.presets.iter().filter(|(key, _)| *key != self.custom)
    }

    pub fn find_preset(&self, name: &str) -> Result<PresetKey> {
        let found = self.presets.iter().find(|(_, preset)| preset.name.eq_ignore_ascii_case(name));
        found.map(|(key, _)| key).ok_or_else(|| missing("preset", name))
    }

    /// Checks a handle to a preset that has values, which Custom has not.
    pub fn named_preset(&self, preset: PresetId) -> Result<PresetKey> {
        let key = self.presets.key(preset)?;
        if key == self.custom {
            return Err(Error::invalid("the preset Custom has no settings of its own"));
        }
        Ok(key)
    }

    pub fn add_preset(&mut self, name: &str, filter: Filter) -> Result<PresetKey> {
        check_name(name)?;
        self.check_filter(&filter)?;
        self.presets.check_room(1)?;
        if self.find_preset(name).is_ok() {
            return Err(Error::invalid(format!("a preset is already named \"{name}\"")));
        }
        Ok(self.presets.insert(Preset { name: name.into(), filter, later_channels: None }))
    }

    pub fn set_preset(&mut self, preset: PresetKey, filter: Filter) -> Result {
        self.check_filter(&filter)?;
        self.presets[preset].filter = filter;
        Ok(())
    }

    /// The settings of a body that has neither a preset nor a rigid file.
    pub fn fallback(&self, is_static: bool) -> Filter {
        let at = if is_static { 1 } else { 2 };
        let (name, _, channel, _) = UNIFORM_PRESETS[at];
        // Every new body asks, and the preset is seldom moved from its first slot, after Custom's.
        if let Some((_, preset)) = self.presets.at(at as u32 + 1)
            && preset.name == name
        {
            return preset.filter;
        }
        self.find_preset(name)
            .map_or(Filter::uniform(FULL, channel, RESPONSE_BLOCK), |key| self.presets[key].filter)
    }
}

fn missing(noun: &str, name: &str) -> Error {
    Error::not_found(format!("no {noun} is named \"{name}\""))
}

fn check_not_built_in(channel: Channel) -> Result {
    match BUILT_IN_CHANNELS.get(channel as usize) {
        Some((name, _)) => Err(Error::invalid(format!("channel {channel} is the built-in {name}"))),
        None => check::range("channel", channel, 0, CHANNEL_COUNT - 1),
    }
}

fn check_name(name: &str) -> Result {
    if name.trim().is_empty() || name.len() > MAX_NAME_BYTES || name.contains('\0') {
        let cause = format!("name must be 1 to {MAX_NAME_BYTES} bytes of text, but is {name:?}");
        return Err(Error::invalid(cause));
    }
    Ok(())
}
