//! Times every function that takes a world, in a small one and in one with a hundred times as much
//! of everything else.

#[allow(dead_code, clippy::undocumented_unsafe_blocks, reason = "it is the fuzzer's")]
#[path = "../../../../tests/abi/fuzz/api.rs"]
mod api;
mod caller;
mod town;

use anyhow::{Context, Result};

use self::api::{API, Function};
use self::town::Town;
use crate::harness::{Harness, Outcome, Row, Timing};

pub const ROWS: &[Row] = &[Row { name: "calls", target: Some(0.33), run }];

const SMALL: u32 = 10;
/// What grows by less than this is not listed.
const NOTABLE: f64 = 1.5;

/// Their job is the whole world, or all of some kind: a step visits each character, for one.
const WHOLE_WORLD: &[&str] = &[
    "world_destroy",
    "world_step",
    "world_advance",
    "world_drain_surveys",
    "world_get_changed_destructibles",
    "world_recenter",
    "world_translate",
    "world_snapshot",
    "world_restore",
    "world_get_hash",
    "world_get_bodies",
    "world_get_characters",
    "world_get_destructibles",
    "world_get_gravity_fields",
    "world_get_levels",
    "world_get_ragdolls",
    "world_get_vehicles",
    "world_get_waters",
    "stream_drain_packet",
    "world_get_debug_lines",
    "checkpoint_",
    "channel_set",
    "channel_remove",
    "preset_set_collision",
    "preset_destroy",
    "collision_load",
    "level_save",
    "replay_start",
    "replay_stop",
    "replay_save",
];

struct Growth {
    name: &'static str,
    /// In the small world and the large one.
    ms: [f64; 2],
}

impl Growth {
    fn factor(&self) -> f64 {
        self.ms[1] / self.ms[0]
    }

    fn is_whole_world(&self) -> bool {
        WHOLE_WORLD.iter().any(|start| self.name.starts_with(start))
    }
}

/// The outcome is that of the function which grows most, of those that should not grow.
fn run(_: &Harness) -> Result<Outcome> {
    let takes_world =
        |it: &&Function| it.parameters.first().is_some_and(|first| first.kind == "TalusWorldId");
    let mut towns = [Town::new(SMALL)?, Town::new(100 * SMALL)?];
    let mut all = Vec::new();
    for function in API.functions.iter().filter(takes_world) {
        let name = function.name.trim_start_matches("talus_");
        all.push(Growth { name, ms: [towns[0].time(name)?, towns[1].time(name)?] });
    }
    all.sort_by(|a, b| b.factor().total_cmp(&a.factor()));
    let remark = |it: &Growth| {
        let [small, large] = it.ms.map(|ms| ms * 1e3);
        let kind = if it.is_whole_world() { "whole world" } else { "" };
        format!("  {:<36} {small:>9.2} µs {large:>10.2} µs {:>7.1}  {kind}", it.name, it.factor())
    };
    let mut remarks: Vec<_> = all.iter().filter(|it| it.factor() > NOTABLE).map(remark).collect();
    remarks.push(format!("  {} more grow less than {NOTABLE} times", all.len() - remarks.len()));
    let worst = all.iter().find(|it| !it.is_whole_world()).context("nothing was timed")?;
    let reference = Timing { name: "small", ms: worst.ms[0] };
    Ok(Outcome { remarks, ..Outcome::against(worst.ms[1], reference) })
}
