//! Scenes in which every body stays awake, timed and then judged.

use anyhow::{Result, ensure};
use talus::math::Isometry;

use crate::alone;
use crate::engines::Engine;
use crate::harness::{Harness, Outcome, Row, create_all, verdict};
use crate::quality::{Figure, Rest};
use crate::scenes::stacks::{self, PILE_SIDE};
use crate::scenes::{Scene, cells, hills, jointed};

pub const ROWS: &[Row] = &[
    Row { name: "pile", target: Some(2.0), run: |h| layers(h, stacks::pile, 1) },
    Row { name: "pile-2t", target: Some(1.7), run: |h| layers(h, stacks::pile, 2) },
    Row { name: "rubble", target: Some(2.5), run: |h| layers(h, stacks::rubble, 1) },
    Row { name: "rubble-2t", target: Some(2.0), run: |h| layers(h, stacks::rubble, 2) },
    Row { name: "pyramid", target: Some(2.2), run: pyramid },
    Row { name: "terrain", target: Some(1.6), run: terrain },
    Row { name: "heap", target: Some(1.4), run: heap },
    Row { name: "tower", target: Some(1.2), run: tower },
    Row { name: "joints", target: Some(1.0), run: net },
    Row { name: "ragdolls", target: Some(1.0), run: ragdolls },
];

/// The most that Talus may show of a figure.
#[derive(Clone, Copy)]
enum Limit {
    None,
    Millimetres(f32),
    BestPeer,
}

const ANY_OVERLAP: (Figure, Limit) = (Figure::Overlap, Limit::None);
const CELL_OVERLAP: (Figure, Limit) = (Figure::Overlap, Limit::Millimetres(15.0));
const JOINT_GAP: (Figure, Limit) = (Figure::JointGap, Limit::BestPeer);

/// Ten layers of unit boxes stand 5 m high on average. Some fall off the edge of the rubble.
fn layers(harness: &Harness, scene: fn(u32) -> Scene, threads: u32) -> Result<Outcome> {
    let scene = Scene { threads, ..scene(harness.side(PILE_SIDE)) };
    race(harness, &scene, Rest::on_level_ground(4.75..5.05), &[ANY_OVERLAP])
}

/// Its centre of mass starts 20.17 m up.
fn pyramid(harness: &Harness) -> Result<Outcome> {
    let figures = [ANY_OVERLAP, (Figure::Drift, Limit::None)];
    race(harness, &stacks::pyramids(harness.scale), Rest::on_level_ground(19.0..20.3), &figures)
}

fn terrain(harness: &Harness) -> Result<Outcome> {
    let scene = hills::terrain(harness.side(hills::CELLS), 1000 * harness.scale);
    let figures = [ANY_OVERLAP, (Figure::MeshDepth, Limit::Millimetres(5.0))];
    race(harness, &scene, Rest { floor: hills::height, mean_height: 0.15..0.5 }, &figures)
}

/// The cells would fill the bin to 2.16 m, and loose ones take 40% to 77% of the room.
fn heap(harness: &Harness) -> Result<Outcome> {
    race(harness, &cells::heap(harness.side(10)), Rest::on_level_ground(1.4..2.7), &[CELL_OVERLAP])
}

/// Its centre of mass starts 9 m up.
fn tower(harness: &Harness) -> Result<Outcome> {
    race(harness, &cells::tower(harness.side(6)), Rest::on_level_ground(0.25..3.0), &[CELL_OVERLAP])
}

/// The balls start 34 m up on average, and sag as far as the joints give.
fn net(harness: &Harness) -> Result<Outcome> {
    let scene = jointed::net(50 * harness.scale as usize);
    race(harness, &scene, Rest::on_level_ground(31.0..34.1), &[JOINT_GAP])
}

fn ragdolls(harness: &Harness) -> Result<Outcome> {
    let scene = jointed::ragdolls(harness.side(4), 100 * harness.scale);
    race(harness, &scene, Rest::on_level_ground(0.1..0.6), &[ANY_OVERLAP, JOINT_GAP])
}

/// An engine that has run a scene.
struct Finisher {
    engine: Engine,
    ms: f64,
    mean_height: f32,
    lost: usize,
    millimetres: Vec<f32>,
    work: Result<()>,
}

/// A peer that fails the scene, say by letting a stack fall, is shown but is not the reference.
fn race(
    harness: &Harness,
    scene: &Scene,
    rest: Rest,
    figures: &[(Figure, Limit)],
) -> Result<Outcome> {
    let (engines, mut poses) = (harness.engines(), Vec::new());
    alone::count_memory_from_here(harness)?;
    let times = harness.medians(|| {
        let mut worlds = create_all(&engines, scene);
        let times = harness.step_in_turns(&mut worlds, |world| world.step());
        poses = worlds.iter().map(|world| world.poses()).collect();
        Ok(times)
    })?;
    // Judging would add to the memory that a lone engine is charged with.
    if let Some(engine) = harness.alone {
        if !engine.is_peer() {
            rest.check(scene, &poses[0])?;
        }
        return Outcome::against_fastest(&engines, &times);
    }
    let judge = |((&engine, ms), poses): ((&Engine, f64), &Vec<Isometry>)| {
        let (mean_height, lost) = rest.measure(scene, poses);
        let millimetres =
            figures.iter().map(|(figure, _)| figure.millimetres(scene, poses)).collect();
        Finisher { engine, ms, mean_height, lost, millimetres, work: rest.check(scene, poses) }
    };
    let mut finishers: Vec<_> = engines.iter().zip(times).zip(&poses).map(judge).collect();
    let mut remarks: Vec<_> = finishers.iter().map(|one| describe(one, figures)).collect();
    ensure!(finishers[0].work.is_ok(), "Talus failed the scene\n{}", remarks.join("\n"));
    finishers.retain(|one| one.work.is_ok());
    let has_peer = finishers.iter().any(|one| one.engine.is_peer());
    ensure!(has_peer, "every peer failed the scene\n{}", remarks.join("\n"));
    remarks[0].extend(verdicts(&finishers, figures));
    let (engines, times): (Vec<_>, Vec<_>) =
        finishers.iter().map(|one| (one.engine, one.ms)).unzip();
    Ok(Outcome { remarks, ..Outcome::against_fastest(&engines, &times)? })
}

fn describe(finisher: &Finisher, figures: &[(Figure, Limit)]) -> String {
    let Finisher { engine, ms, mean_height, lost, millimetres, work } = finisher;
    let mut line = format!("  {:<12} {ms:>10.4}  mean height {mean_height:.3} m", engine.name);
    for ((figure, _), millimetres) in figures.iter().zip(millimetres) {
        line += &format!("  {} {millimetres:>6.1} mm", figure.name());
    }
    line.extend((*lost > 0).then(|| format!("  {lost} fell through")));
    line.extend(work.as_ref().err().map(|error| format!("  FAILED: {error}")));
    line
}

/// Whether Talus, which comes first, keeps each limit.
fn verdicts(finishers: &[Finisher], figures: &[(Figure, Limit)]) -> impl Iterator<Item = String> {
    figures.iter().enumerate().filter_map(|(index, (figure, limit))| {
        let peers = finishers.iter().filter(|one| one.engine.is_peer());
        let most = match *limit {
            Limit::None => return None,
            Limit::Millimetres(most) => most,
            Limit::BestPeer => peers.map(|peer| peer.millimetres[index]).fold(f32::MAX, f32::min),
        };
        let verdict = verdict(finishers[0].millimetres[index] <= most);
        Some(format!("  ({} at most {most:.1}: {verdict})", figure.name()))
    })
}
