//! A building that falls by stress, and rolling its fall back.

use anyhow::{Result, ensure};
use talus::math::Vector;
use talus::types::destruction::*;
use talus::types::*;

use crate::engines::Engine;
use crate::engines::library::{get, ours};
use crate::harness::{Harness, Outcome, Row, Timing};
use crate::scenes::city::{BLOCKS, city};
use crate::scenes::{Body, Motion, Scene, Shape, ground};
use crate::site::{Site, building, cubes};

pub const ROWS: &[Row] = &[
    Row { name: "collapse", target: Some(0.75), run: collapse },
    Row { name: "rollback", target: Some(2.0), run: rollback },
];

pub const CHUNKS: u32 = 2000;
const PLAN: [u32; 3] = [11, 40, 11];
/// The blast runs along z, through this x and y.
const BLAST: [f32; 2] = [3.0, 1.0];
const BLAST_RADIUS: f32 = 4.0;
const STEPS: usize = 600;
/// From one building to the next, in metres, where there are several.
const SPACING: u32 = 40;
/// The ground that the rubble of one building stays on, to either side.
const CLEARING: f32 = 60.0;

/// Buildings in a row along z, standing at half their limit until two thirds of each ground floor
/// are blown out. Each call of the result sets that up afresh.
fn undermine(scene: Scene, buildings: u32) -> impl Fn() -> Result<Site> {
    let one = |at: u32| building(PLAN, CHUNKS).map(move |[x, y, z]| [x, y, z + at * SPACING]);
    let asset = cubes((0..buildings).flat_map(one), &AnchorDef::default());
    let mut probe = Site::new(asset, scene.threads, 1.0e15);
    probe.start_stress(u32::MAX);
    probe.settle();
    let strength = 2.0e15 * probe.bonds().iter().map(|bond| bond.utilization).fold(0.0, f32::max);
    move || {
        let mut site = Site::within(&scene, asset, strength);
        site.start_stress(StressSettings::default().bond_iterations * buildings);
        site.settle();
        ensure!(site.state().broken_bonds == 0, "the building did not stand");
        let [x, y] = BLAST.map(f64::from);
        for z in (0..buildings).map(|at| f64::from(at * SPACING)) {
            site.damage(Damage {
                shape: DAMAGE_CAPSULE,
                position: Position::new(x, y, z - 5.0),
                end: Position::new(x, y, z + 16.0),
                inner_radius: BLAST_RADIUS,
                outer_radius: BLAST_RADIUS,
                ..Damage::default()
            });
        }
        Ok(site)
    }
}

fn check_fallen(site: &Site, buildings: u32, steps: usize) -> Result<()> {
    let pieces = site.state().pieces;
    ensure!(
        pieces as usize * STEPS > 500 * buildings as usize * steps,
        "the building is in only {pieces} pieces"
    );
    Ok(())
}

/// No peer breaks anything, so for its memory it lets the same cubes fall as loose bodies.
fn drop_loose(engine: Engine) -> Result<()> {
    let middle = |corner: [u32; 3]| Vector::from(corner.map(|low| low as f32 + 0.5));
    let is_spared = |at: &Vector| (at.x - BLAST[0]).hypot(at.y - BLAST[1]) > BLAST_RADIUS;
    let cube = |at| Body::new(Shape::Box(Vector::splat(0.5)), at, Motion::Awake);
    let cubes = building(PLAN, CHUNKS).map(middle).filter(is_spared).map(cube);
    let scene = Scene { threads: 2, ..Scene::new(cubes.chain([ground(500.0)]).collect()) };
    let mut world = (engine.create)(&scene);
    let standing: f32 = world.heights().iter().sum();
    (0..STEPS).for_each(|_| world.step());
    let fallen: f32 = world.heights().iter().sum();
    ensure!(fallen < standing / 2.0, "{}: the cubes have not fallen", engine.name);
    Ok(())
}

fn collapse(harness: &Harness) -> Result<Outcome> {
    if let Some(peer) = harness.alone.filter(Engine::is_peer) {
        return harness.against_yardstick(|| drop_loose(peer).map(|()| 0.0));
    }
    let scene = Scene { may_sleep: true, threads: 2, ..Scene::new(vec![ground(500.0)]) };
    let start = undermine(scene, harness.scale);
    harness.against_yardstick(|| {
        let mut site = start()?;
        let worst = (0..STEPS).map(|_| harness.time(|| site.step()).1).fold(0.0, f64::max);
        check_fallen(&site, harness.scale, STEPS).map(|()| worst)
    })
}

/// The city, with a clearing for the buildings. Its own ground bounces, so that is a little lower.
fn cleared_city(harness: &Harness) -> Scene {
    let length = ((harness.scale - 1) * SPACING) as f32;
    let (middle, half) = ([0.0, -1.0, length / 2.0], [CLEARING, 1.0, CLEARING + length / 2.0]);
    let mut city = city(harness.side(BLOCKS));
    city.bodies.retain(|body| {
        let is_outside =
            |axis: usize| (body.pose.translation[axis] - middle[axis]).abs() > half[axis] + 3.0;
        body.pose.translation.y < 0.0 || is_outside(0) || is_outside(2)
    });
    city.bodies.iter_mut().for_each(|body| body.pose.translation.y -= 0.5);
    city.bodies.push(Body::new(Shape::Box(half.into()), middle.into(), Motion::Static));
    Scene { threads: 2, ..city }
}

/// Each round saves, takes a step, goes back, and takes that step again.
fn rollback(harness: &Harness) -> Result<Outcome> {
    const ROUNDS: u32 = 10;
    let start = undermine(cleared_city(harness), harness.scale);
    let times = harness.medians(|| {
        let mut site = start()?;
        let world = site.world;
        let save = || get(|out| unsafe { ours().talus_checkpoint_create(world, out) });
        let hash = || get(|out| unsafe { ours().talus_world_get_hash(world, out) });
        (0..STEPS / 2 - 1).for_each(|_| site.step());
        check_fallen(&site, harness.scale, STEPS / 2)?;
        // The first checkpoint of a world copies all of it.
        unsafe { ours().talus_checkpoint_destroy(world, save()) };
        let (mut rollback, mut step) = (0.0, 0.0);
        for _ in 0..ROUNDS {
            site.step();
            let (checkpoint, saving) = harness.time(save);
            step += harness.time(|| site.step()).1;
            let first: u64 = hash();
            let ((), restoring) = harness.time(|| {
                unsafe { ours().talus_checkpoint_restore(world, checkpoint) };
                site.drain();
            });
            rollback += saving + restoring;
            site.step();
            ensure!(hash() == first, "the step went another way the second time");
            unsafe { ours().talus_checkpoint_destroy(world, checkpoint) };
        }
        Ok([rollback, step].map(|total| total / f64::from(ROUNDS)).to_vec())
    })?;
    Ok(Outcome::against(times[0], Timing { name: "own step", ms: times[1] }))
}
