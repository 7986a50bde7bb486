//! Stress, chipping, collapse and Voronoi fracture.
//!
//! Every pointer passed here is to a live local, with the count and stride of its array.

use std::ptr::null;

use anyhow::{Context, Result, ensure};
use blast_stress_solver as blast;
use talus::ffi::body::talus_body_create;
use talus::ffi::destruction::{asset::*, damage::*, destructible::*, settings::*};
use talus::ffi::shape::*;
use talus::ffi::world::*;
use talus::id::{AssetId, BodyId, DestructibleId, WorldId};
use talus::types::destruction::*;
use talus::types::*;

use crate::engines::talus::{get, ok};
use crate::harness::{Harness, Outcome, Row, Timing};
use crate::scenes::{DENSITY, STEP};

pub const ROWS: &[Row] = &[
    Row { name: "stress", target: 6.0, run: stress },
    Row { name: "stress-idle", target: 500.0, run: stress_idle },
    Row { name: "chip", target: 8.0, run: chip },
    Row { name: "collapse", target: 0.33, run: collapse },
];

const WALL: u32 = 100;
const GRAVITY: f32 = 9.8;

/// An asset of cubes of 1 m, whose lowest corners are given, under one root.
fn cubes(corners: impl Iterator<Item = [u32; 3]>, anchor: &AnchorDef) -> AssetId {
    let shape = get(|out| unsafe { talus_shape_create_box(Vec3::new(0.5, 0.5, 0.5), out) });
    let hull = |(corner, chunk): ([u32; 3], u32)| {
        let [x, y, z] = corner.map(|low| low as f32 + 0.5);
        HullDef { chunk, shape, offset: Vec3::new(x, y, z), ..HullDef::default() }
    };
    let hulls: Vec<HullDef> = corners.zip(1..).map(hull).collect();
    let mut chunks = vec![ChunkDef { parent: 0, ..ChunkDef::default() }; hulls.len() + 1];
    chunks[0].parent = NO_INDEX;
    let loose = get(|out| unsafe {
        let (count, stride) = (hulls.len() as u32, size::<HullDef>());
        talus_asset_create(
            null(),
            chunks.as_ptr(),
            count + 1,
            size::<ChunkDef>(),
            hulls.as_ptr(),
            count,
            stride,
            null(),
            0,
            0,
            out,
        )
    });
    let asset = get(|out| unsafe { talus_asset_create_anchored(loose, anchor, out) });
    ok(talus_asset_release(loose));
    ok(talus_shape_release(shape));
    asset
}

fn grid([nx, ny, nz]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..nx * ny * nz).map(move |at| [at % nx, at / nx % ny, at / nx / ny])
}

/// Outer walls, a floor every five metres, and a column every five.
fn building([nx, ny, nz]: [u32; 3], chunks: usize) -> AssetId {
    let is_solid = |&[x, y, z]: &[u32; 3]| {
        x == 0 || z == 0 || x == nx - 1 || z == nz - 1 || y % 5 == 4 || (x % 5 == 0 && z % 5 == 0)
    };
    let by_storey = grid([nx, nz, ny]).map(|[x, z, y]| [x, y, z]);
    cubes(by_storey.filter(is_solid).take(chunks), &AnchorDef::default())
}

/// One destructible on the ground, in a world of its own.
struct Site {
    world: WorldId,
    id: DestructibleId,
    feed: Vec<ChunkState>,
}

impl Site {
    fn new(asset: AssetId, threads: u32, hardness: f32) -> Self {
        let world = get(|out| unsafe {
            talus_world_create(&WorldDef { threads, ..WorldDef::default() }, out)
        });
        let shape = get(|out| unsafe { talus_shape_create_box(Vec3::new(500.0, 0.5, 500.0), out) });
        let below = Pose { position: Position::new(0.0, -0.5, 0.0), ..Pose::default() };
        let _: BodyId = get(|out| unsafe {
            talus_body_create(world, &BodyDef { shape, ..BodyDef::default() }, below, out)
        });
        ok(talus_shape_release(shape));
        let def = DestructibleDef { asset, ..DestructibleDef::default() };
        let id = get(|out| unsafe { talus_destructible_create(world, &def, null(), out) });
        let substance = Substance { density: DENSITY, hardness, ..Substance::default() };
        ok(unsafe { talus_destructible_set_substance(world, id, 0, &substance) });
        let mut site = Self { world, id, feed: vec![ChunkState::default(); 1024] };
        site.step();
        site
    }

    fn start_stress(&self, bond_iterations: u32) {
        let stress = StressSettings { enabled: 1, bond_iterations, ..StressSettings::default() };
        ok(unsafe { talus_destructible_set_stress_settings(self.world, self.id, &stress) });
    }

    /// With the chunk feed drained, as a host would.
    fn step(&mut self) {
        ok(talus_world_step(self.world, STEP));
        let (feed, room) = (self.feed.as_mut_ptr(), self.feed.len() as u32);
        while room
            == get(|out| unsafe {
                talus_world_drain_chunks(self.world, feed, room, size::<ChunkState>(), out)
            })
        {}
    }

    fn settle(&mut self) {
        while self.state().solving == 1 {
            self.step();
        }
    }

    fn damage(&self, damage: Damage) {
        ok(unsafe { talus_destructible_apply_damage(self.world, self.id, &damage) });
    }

    fn state(&self) -> DestructibleState {
        get(|out| unsafe { talus_destructible_get_state(self.world, self.id, out) })
    }

    fn bonds(&self) -> Vec<BondState> {
        let mut bonds = vec![BondState::default(); self.state().bonds as usize];
        let (start, room) = (bonds.as_mut_ptr(), bonds.len() as u32);
        get(|out| unsafe {
            talus_destructible_get_bonds(self.world, self.id, start, room, size::<BondState>(), out)
        });
        bonds
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        ok(talus_world_destroy(self.world));
    }
}

fn wall() -> AssetId {
    let (box_min, box_max) =
        (Vec3::new(-1.0, -1.0, -1.0), Vec3::new(WALL as f32 / 2.0 - 0.001, 0.01, 2.0));
    cubes(
        grid([WALL, WALL, 1]),
        &AnchorDef { kind: ANCHOR_BOX, box_min, box_max, ..AnchorDef::default() },
    )
}

fn check_weight(solver: &str, carried: f32) -> Result<()> {
    let weight = (WALL * WALL) as f32 * DENSITY * GRAVITY;
    ensure!(
        (carried / weight - 1.0).abs() < 0.01,
        "{solver}'s anchors carry {carried} N of {weight}"
    );
    Ok(())
}

/// The same wall in Blast, set up as its own extension does. Returns each bond's force.
fn blast_forces(tolerance: f32) -> Result<Vec<blast::Vec3>> {
    let at = |x: f32, y: f32| blast::Vec3::new(x, y, 0.5);
    let (mut nodes, mut bonds) = (Vec::new(), Vec::new());
    let mut anchors = Vec::new();
    for ([x, y, _], node0) in grid([WALL, WALL, 1]).zip(0..) {
        let (across, up) = (x as f32 + 0.5, y as f32 + 0.5);
        nodes.push(blast::StressNodeDesc {
            com: at(across, up),
            mass: DENSITY,
            inertia: DENSITY / 6.0,
        });
        let bond = |centroid, node1| blast::StressBondDesc { centroid, node0, node1 };
        bonds.extend((x + 1 < WALL).then(|| bond(at(across + 0.5, up), node0 + 1)));
        bonds.extend((y + 1 < WALL).then(|| bond(at(across, up + 0.5), node0 + WALL)));
        anchors.extend((y == 0 && x < WALL / 2).then(|| bond(at(across, 0.0), WALL * WALL)));
    }
    bonds.extend(anchors);
    let falling =
        blast::StressVelocity { lin: blast::Vec3::new(0.0, -GRAVITY, 0.0), ..Default::default() };
    let mut velocities = vec![falling; nodes.len()];
    nodes.push(blast::StressNodeDesc::default());
    velocities.push(blast::StressVelocity::default());
    let params = blast::StressDataParams { equalize_masses: true, center_bonds: true };
    let mut solver =
        blast::StressProcessor::new(&nodes, &bonds, params).context("Blast refused the wall")?;
    let mut impulses = vec![blast::StressImpulse::default(); bonds.len()];
    let params = blast::StressSolverParams { max_iterations: 20_000, tolerance, warm_start: false };
    solver.solve(&mut impulses, &velocities, params, false).map_err(anyhow::Error::msg)?;
    Ok(impulses.into_iter().map(|impulse| impulse.lin).collect())
}

/// The loosest tolerance that brings Blast's forces within 1% of its own final ones, in the mean.
fn blast_tolerance() -> Result<f32> {
    let exact = blast_forces(1e-4)?;
    let square = |x: f32, y: f32| f64::from(x * x + y * y);
    let size: f64 = exact.iter().map(|force| square(force.x, force.y)).sum();
    for tolerance in [0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 5e-3, 2e-3, 1e-3] {
        let found = blast_forces(tolerance)?;
        let error: f64 = found.iter().zip(&exact).map(|(a, b)| square(a.x - b.x, a.y - b.y)).sum();
        if error < 1e-4 * size {
            return Ok(tolerance);
        }
    }
    Ok(1e-4)
}

/// Both times include setting the solver up, and ours also checking every bond for failure.
fn stress(harness: &Harness) -> Result<Outcome> {
    let (asset, tolerance, anchors) = (wall(), blast_tolerance()?, WALL as usize / 2);
    let times = harness.medians(|| {
        let mut site = Site::new(asset, 1, 1e15);
        let ((), ours) = harness.time(|| {
            site.start_stress(u32::MAX);
            site.step();
        });
        ensure!(site.state().solving == 0, "Talus has not converged");
        check_weight(
            "Talus",
            site.bonds().iter().rev().take(anchors).map(|bond| bond.force.y).sum(),
        )?;
        let (forces, theirs) = harness.time(|| blast_forces(tolerance));
        check_weight(
            "Blast",
            forces?.iter().rev().take(anchors).map(|force| force.y).sum::<f32>().abs(),
        )?;
        Ok(vec![ours, theirs])
    })?;
    Ok(Outcome::against(times[0], Timing { name: "Blast", ms: times[1] }))
}

fn stress_idle(harness: &Harness) -> Result<Outcome> {
    const STEPS: u32 = 10_000;
    let mut site = Site::new(wall(), 1, 1e15);
    site.start_stress(u32::MAX);
    site.settle();
    ensure!(site.bonds().iter().any(|bond| bond.tension > 0.0), "the wall is not stressed");
    harness.against_yardstick(|| {
        Ok(harness.time(|| (0..STEPS).for_each(|_| site.step())).1 / f64::from(STEPS))
    })
}

/// The mean of several hits on one building, from its first. Each is timed with the step that
/// makes its pieces and the one that first moves them, and they are cleared away between hits.
fn chip(harness: &Harness) -> Result<Outcome> {
    const HITS: u32 = 10;
    let asset = building([26, 60, 26], 10_000);
    let debris = DebrisFilter {
        conditions: DEBRIS_DEEP,
        lifetime_min: 0.04,
        lifetime_max: 0.04,
        ..DebrisFilter::default()
    };
    harness.against_yardstick(|| {
        let (mut site, mut total) = (Site::new(asset, 1, 1e15), 0.0);
        ok(unsafe {
            talus_destructible_set_debris_filters(site.world, site.id, &debris, 1, debris.size)
        });
        for hit in 0..HITS {
            let position =
                Position::new(7.5 + f64::from(hit % 2) * 10.0, 2.5 + f64::from(hit / 2) * 5.0, 0.0);
            let ((), ms) = harness.time(|| {
                site.damage(Damage { position, inner_radius: 1.7, push: 2.0, ..Damage::default() });
                (0..2).for_each(|_| site.step());
            });
            ensure!(
                site.state().pieces == 6,
                "a hit freed {} chunks, not 5",
                site.state().pieces - 1
            );
            (0..4).for_each(|_| site.step());
            total += ms;
        }
        Ok(total / f64::from(HITS))
    })
}

/// The building stands at half its limit until two thirds of its ground floor are blown out.
fn collapse(harness: &Harness) -> Result<Outcome> {
    let asset = building([11, 40, 11], 2000);
    let mut probe = Site::new(asset, 1, 1.0e15);
    probe.start_stress(u32::MAX);
    probe.settle();
    let hardness = 2.0e15 * probe.bonds().iter().map(|bond| bond.utilization).fold(0.0, f32::max);
    harness.against_yardstick(|| {
        let mut site = Site::new(asset, 2, hardness);
        site.start_stress(StressSettings::default().bond_iterations);
        site.settle();
        ensure!(site.state().broken_bonds == 0, "the building did not stand");
        let (position, end) = (Position::new(3.0, 1.0, -5.0), Position::new(3.0, 1.0, 16.0));
        site.damage(Damage {
            shape: DAMAGE_CAPSULE,
            position,
            end,
            inner_radius: 4.0,
            outer_radius: 4.0,
            ..Damage::default()
        });
        let steps: Vec<f64> = (0..600).map(|_| harness.time(|| site.step()).1).collect();
        let pieces = site.state().pieces;
        ensure!(pieces > 500, "the building is in only {pieces} pieces");
        Ok(steps.into_iter().fold(0.0, f64::max))
    })
}
