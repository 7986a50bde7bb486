//! The table of times, and the same as JSON.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::harness::{Harness, Outcome, Row, verdict};

/// With `--json` the table still shows progress, on standard error.
pub fn report(rows: &[&Row], harness: &Harness, as_json: bool) -> Result<()> {
    let show = |line: String| if as_json { eprintln!("{line}") } else { println!("{line}") };
    show("name             Talus ms  reference          ms  speedup  target         others".into());
    let mut results = Vec::new();
    for row in rows {
        match (row.run)(harness) {
            Ok(outcome) => {
                show(table_line(row, &outcome));
                outcome.remarks.iter().for_each(|remark| show(remark.clone()));
                results.push(json!({
                    "name": row.name,
                    "talus_ms": outcome.talus_ms,
                    "reference": outcome.reference.name,
                    "reference_ms": outcome.reference.ms,
                    "speedup": outcome.speedup(),
                }));
            }
            Err(error) => show(format!("{:<14} did not do the same work: {error:#}", row.name)),
        }
    }
    let failures = rows.len() - results.len();
    if as_json {
        println!("{:#}", Value::from(results));
    }
    ensure!(failures == 0, "{failures} of {} rows failed their checks", rows.len());
    Ok(())
}

fn table_line(Row { name, target, .. }: &Row, outcome: &Outcome) -> String {
    let Outcome { talus_ms, reference, others, .. } = outcome;
    let speedup = outcome.speedup();
    let verdict = target.map_or("", |target| verdict(speedup >= target));
    let target = target.map_or(String::new(), |target| target.to_string());
    let others: Vec<_> =
        others.iter().map(|peer| format!("{} {:.3}", peer.name, peer.ms)).collect();
    format!(
        "{name:<14} {talus_ms:>10.4}  {:<10} {:>10.4} {speedup:>8.3} {target:>7} {verdict:<7} {}",
        reference.name,
        reference.ms,
        others.join(", ")
    )
}
