//! What a run prints, for people and for programs.

use serde_json::{Value, json};
use talus::math::{Rotation, Vector, WorldVector};
use talus::types::*;

/// The gameplay events, and their names in the output.
pub const EVENT_KINDS: [(EventKind, &str); 10] = [
    (EVENT_HIT, "hit"),
    (EVENT_OVERLAP_BEGIN, "overlap_begin"),
    (EVENT_OVERLAP_END, "overlap_end"),
    (EVENT_SLEEP, "sleep"),
    (EVENT_WAKE, "wake"),
    (EVENT_OUT_OF_BOUNDS, "out_of_bounds"),
    (EVENT_QUARANTINE, "quarantine"),
    (EVENT_BREAK, "break"),
    (EVENT_CRUMBLE, "crumble"),
    (EVENT_REMOVAL, "removal"),
];

const MOST_TABLE_ROWS: usize = 40;

/// A node with a motion.
pub struct Mover {
    pub node: u32,
    pub name: String,
    pub state: BodyState,
}

pub struct Outcome {
    pub steps: u64,
    pub hash: u64,
    pub event_counts: [u64; EVENT_KINDS.len()],
    pub movers: Vec<Mover>,
}

impl Outcome {
    fn events(&self) -> impl Iterator<Item = (&'static str, u64)> {
        EVENT_KINDS.iter().map(|kind| kind.1).zip(self.event_counts)
    }

    /// The hash is text, since many readers of JSON would round a 64-bit number.
    pub fn json(&self) -> String {
        let body = |Mover { node, name, state }: &Mover| {
            json!({
                "node": node,
                "name": name,
                "position": WorldVector::from(state.pose.position).to_array(),
                "rotation": Rotation::from(state.pose.rotation).to_array(),
                "linear_velocity": Vector::from(state.linear_velocity).to_array(),
                "angular_velocity": Vector::from(state.angular_velocity).to_array(),
                "asleep": state.asleep == 1,
            })
        };
        let whole = json!({
            "steps": self.steps,
            "hash": format!("{:016x}", self.hash),
            "events": self.events().collect::<Value>(),
            "bodies": self.movers.iter().map(body).collect::<Value>(),
        });
        format!("{whole:#}")
    }

    pub fn table(&self) -> String {
        let events = self.events().filter(|(_, count)| *count > 0);
        let events: Vec<_> = events.map(|(name, count)| format!("{count} {name}")).collect();
        let asleep = self.movers.iter().filter(|mover| mover.state.asleep == 1).count();
        let mut lines = vec![
            format!("steps   {}", self.steps),
            format!("hash    {:016x}", self.hash),
            format!(
                "events  {}",
                if events.is_empty() { "none".into() } else { events.join(", ") }
            ),
            format!("bodies  {} with a motion, {asleep} asleep", self.movers.len()),
        ];
        if !self.movers.is_empty() {
            lines.push(format!(
                "\nnode  {:<24}       x         y         z (m)  speed (m/s)",
                "name"
            ));
        }
        for Mover { node, name, state } in self.movers.iter().take(MOST_TABLE_ROWS) {
            let Position { x, y, z } = state.pose.position;
            let speed = match state.asleep {
                1 => "asleep".to_owned(),
                _ => format!("{:.3}", Vector::from(state.linear_velocity).length()),
            };
            let name = name.replace(char::is_control, " ");
            lines.push(format!("{node:>4}  {name:<22.22} {x:>9.3} {y:>9.3} {z:>9.3} {speed:>16}"));
        }
        if self.movers.len() > MOST_TABLE_ROWS {
            lines.push(format!(
                "and {} more: --json lists all",
                self.movers.len() - MOST_TABLE_ROWS
            ));
        }
        lines.join("\n")
    }
}
