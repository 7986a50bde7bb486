//! `talus collision`: a project's channels and presets, as a table, JSON or TOML.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::PathBuf;

use serde_json::{Map, Value, json};
use talus::collision::Settings;
use talus::files::settings::{self, Draft};
use talus::files::words::{ENABLED, RESPONSES};
use talus::types::CHANNEL_KIND_TRACE;

const EXAMPLES: &str = "Examples:
  talus collision MyGame/Config/DefaultEngine.ini
  talus collision MyGame/ProjectSettings --out collision.toml
  talus collision collision.toml --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Unreal's DefaultEngine.ini, Unity's DynamicsManager.asset and TagManager.asset, a TOML file
    /// or a project's folder. Each is laid over the built-in settings and the files before it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print JSON instead of the table
    #[arg(long)]
    json: bool,
    /// Save the settings as TOML
    #[arg(long, value_name = "FILE.toml")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if let Some(out) = &args.out {
        let is_toml = out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        // Also keeps a slip from overwriting the project's own file.
        anyhow::ensure!(is_toml, "--out is {}, but must end in .toml", out.display());
    }
    let draft = settings::load_paths(&Settings::default(), &args.files)?;
    if let Some(out) = &args.out {
        talus::files::disk::write(out, settings::to_toml(&draft.settings).as_bytes())?;
    }
    if args.json {
        writeln!(std::io::stdout(), "{:#}", as_json(&draft))?;
    } else {
        write!(std::io::stdout(), "{}", as_table(&draft.settings)?)?;
        draft.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    }
    Ok(())
}

fn as_json(Draft { settings, warnings }: &Draft) -> Value {
    let channels = settings.channels().map(|(index, entry)| {
        json!({ "name": entry.name, "index": index, "trace": entry.def.kind == CHANNEL_KIND_TRACE })
    });
    let presets = settings.presets().map(|(_, preset)| {
        let responses = settings.channels().map(|(channel, entry)| {
            (entry.name.clone(), RESPONSES.word(preset.filter.response(channel)).into())
        });
        let fields = json!({
            "enabled": ENABLED.word(preset.filter.enabled),
            "channel": settings.channel(preset.filter.channel).ok().map(|entry| &entry.name),
            "responses": Map::from_iter(responses),
        });
        (preset.name.clone(), fields)
    });
    json!({
        "channels": Value::from_iter(channels),
        "presets": Map::from_iter(presets),
        "warnings": warnings,
    })
}

fn as_table(settings: &Settings) -> anyhow::Result<String> {
    let mut table = String::from("Channels\n");
    for (index, entry) in settings.channels() {
        let kind = if entry.def.kind == CHANNEL_KIND_TRACE { " (trace)" } else { "" };
        writeln!(table, "{index:>3}  {}{kind}", entry.name)?;
    }
    let names = settings.presets().map(|(_, preset)| preset.name.chars().count());
    let width = names.chain(["Preset".len()]).max().unwrap_or(0);
    write!(table, "\n{:width$}  {:17}  Channel ", "Preset", "Enabled")?;
    settings.channels().try_for_each(|(index, _)| write!(table, "{index:>3}"))?;
    for (_, preset) in settings.presets() {
        let (name, filter) = (&preset.name, preset.filter);
        write!(
            table,
            "\n{name:width$}  {:17}  {:>7} ",
            ENABLED.word(filter.enabled),
            filter.channel
        )?;
        for (channel, _) in settings.channels() {
            write!(table, "{:>3}", [".", "o", "B"][filter.response(channel) as usize])?;
        }
    }
    Ok(table + "\n\nB block, o overlap, . ignore\n")
}
