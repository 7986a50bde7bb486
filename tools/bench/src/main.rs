//! Times Talus, through its C ABI, beside other engines. `docs/performance.md` gives the method.

mod bones;
mod collapse;
mod destruction;
mod engines;
mod fracture;
mod growth;
mod harness;
mod queries;
mod rigid;
mod scenes;
mod site;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use harness::{Harness, Outcome, Row};

/// One list for each file of rows.
const FAMILIES: &[&[Row]] =
    &[rigid::ROWS, queries::ROWS, destruction::ROWS, collapse::ROWS, fracture::ROWS, bones::ROWS];

const HELP: &str = "\
cargo xtask bench [NAME...] [--json | --growth | --memory] [--runs N] [--cpu-time]

  --json      Print a list of {name, talus_ms, reference, reference_ms, speedup}
  --growth    Run Talus alone, and at ten times the size, and compare time and memory
  --memory    Report the peak memory of `city` and `collapse` beside the peers', and of `chip`
  --runs N    Report the median of N runs (default 5)
  --cpu-time  Count CPU time, not wall time: steadier on a busy machine, wrong for two threads

With no name, all of these run:";

fn main() -> Result<()> {
    let all = || FAMILIES.iter().copied().flatten();
    let names = all().map(|row| row.name).collect::<Vec<_>>().join(" ");
    let (mut rows, mut mode, mut harness) = (Vec::new(), String::new(), Harness::new());
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--json" | "--growth" | "--memory" => {
                ensure!(mode.is_empty(), "{mode} and {argument} do not go together");
                mode = argument;
            }
            "--cpu-time" => harness.counts_cpu_time = true,
            // How `--growth` and `--memory` start their processes.
            "--alone" => {
                let (name, scale) = arguments.next().zip(arguments.next()).context("no engine")?;
                harness.alone = growth::ENGINES.into_iter().find(|engine| engine.name == name);
                (harness.scale, mode) = (scale.parse()?, argument);
            }
            "--runs" => {
                let count = arguments.next().and_then(|text| text.parse().ok());
                harness.runs =
                    count.filter(|count| *count > 0).context("--runs needs a count above 0")?;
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
    match mode.as_str() {
        "--alone" => growth::run_alone(rows[0], &harness),
        "--growth" => growth::report_growth(&rows, &harness),
        "--memory" => growth::report_memory(&harness),
        _ => report(&rows, &harness, mode == "--json"),
    }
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
