//! Times Talus, through its C ABI, beside other engines. `docs/performance.md` gives the method.

mod bones;
mod destruction;
mod engines;
mod fracture;
mod harness;
mod queries;
mod rigid;
mod scenes;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use harness::{Harness, Outcome, Row};

/// One list for each file of rows.
const FAMILIES: &[&[Row]] =
    &[rigid::ROWS, queries::ROWS, destruction::ROWS, fracture::ROWS, bones::ROWS];

const HELP: &str = "\
cargo xtask bench [NAME...] [--json] [--runs N] [--cpu-time]

  --json      Print a list of {name, talus_ms, reference, reference_ms, speedup}
  --runs N    Report the median of N runs (default 5)
  --cpu-time  Count CPU time, not wall time: steadier on a busy machine, wrong for two threads

With no name, all of these run:";

fn main() -> Result<()> {
    let all = || FAMILIES.iter().copied().flatten();
    let names = all().map(|row| row.name).collect::<Vec<_>>().join(" ");
    let (mut rows, mut as_json, mut runs, mut cpu_time) = (Vec::new(), false, 5, false);
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--json" => as_json = true,
            "--cpu-time" => cpu_time = true,
            "--runs" => {
                let count = arguments.next().and_then(|text| text.parse().ok());
                runs = count.filter(|count| *count > 0).context("--runs needs a count above 0")?;
            }
            "--help" | "-h" => {
                println!("{HELP} {names}");
                return Ok(());
            }
            name => match all().find(|row| row.name == name) {
                Some(row) => rows.push(row),
                None => bail!("`{name}` is not an option or one of: {names}"),
            },
        }
    }
    if rows.is_empty() {
        rows.extend(all());
    }
    report(&rows, &Harness::new(runs, cpu_time), as_json)
}

/// With `--json` the table still shows progress, on standard error.
fn report(rows: &[&Row], harness: &Harness, as_json: bool) -> Result<()> {
    let show = |line: String| if as_json { eprintln!("{line}") } else { println!("{line}") };
    show("name             Talus ms  reference          ms  speedup  target         others".into());
    let mut results = Vec::new();
    for row in rows {
        match (row.run)(harness) {
            Ok(outcome) => {
                show(table_line(row, &outcome));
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
    let Outcome { talus_ms, reference, others } = outcome;
    let speedup = outcome.speedup();
    let verdict = if speedup >= *target { "met" } else { "MISSED" };
    let others: Vec<_> =
        others.iter().map(|peer| format!("{} {:.3}", peer.name, peer.ms)).collect();
    format!(
        "{name:<14} {talus_ms:>10.4}  {:<10} {:>10.4} {speedup:>8.3} {target:>7} {verdict:<7} {}",
        reference.name,
        reference.ms,
        others.join(", ")
    )
}
