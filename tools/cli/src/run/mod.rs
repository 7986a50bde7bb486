//! `talus run`: simulates a glTF scene.

mod report;
mod simulation;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use talus::files::{Source, disk};

use crate::render::{self, Framing, Scene};
use crate::{abi, arguments, progress};
use simulation::{STEPS_A_SECOND, Simulation};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  talus run scene.glb --seconds 5
  talus run scene.gltf --seconds 5 --json
  talus run scene.glb --seconds 10 --threads 4 --out replay.glb --picture replay.gif")]
pub struct Args {
    /// A .glb or .gltf with KHR_physics_rigid_bodies
    scene: PathBuf,
    /// How long to simulate, at 60 steps a second
    #[arg(long, value_name = "S", value_parser = arguments::seconds, allow_hyphen_values = true)]
    seconds: f64,
    /// The result is the same with any number
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=64))]
    threads: u32,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Save the run as an animated glTF
    #[arg(long, value_name = "FILE.glb", value_parser = arguments::glb_path)]
    out: Option<PathBuf>,
    /// Draw the run: a .gif plays it, and a .png shows four moments
    #[arg(long, value_name = "FILE", value_parser = render::picture_path)]
    picture: Option<PathBuf>,
    #[command(flatten)]
    framing: Framing,
}

pub fn run(args: Args) -> Result<()> {
    if let Some(out) = args.out.as_ref().and_then(|out| out.canonicalize().ok()) {
        let is_the_scene = args.scene.canonicalize().is_ok_and(|scene| scene == out);
        ensure!(!is_the_scene, "--out would overwrite the scene, {}", args.scene.display());
    }
    let mut simulation = Simulation::load(&args.scene, args.threads)?;
    abi::print_warnings();
    let is_recorded = args.out.is_some() || args.picture.is_some();
    if is_recorded {
        simulation.record()?;
    }
    let steps = (args.seconds * STEPS_A_SECOND).round() as u64;
    for _ in progress::bar("stepping", steps).wrap_iter(0..steps) {
        simulation.step()?;
    }
    if is_recorded {
        let replay = simulation.replay()?;
        if let Some(out) = &args.out {
            disk::write(out, &replay)?;
        }
        if let Some(picture) = &args.picture {
            render::write(&Scene::load(Source::Bytes(&replay))?, &args.framing, picture)?;
        }
    }
    let outcome = simulation.outcome()?;
    let text = if args.json { outcome.json() } else { outcome.table() };
    Ok(writeln!(std::io::stdout(), "{text}")?)
}
