//! Cutting: a box and a torus ahead of time, and a pane inside the step.
//!
//! Every pointer passed here is to a live local, with the count and stride of its array.

use std::f32::consts::TAU;
use std::ptr::null;

use anyhow::{Result, ensure};
use talus::id::AssetId;
use talus::math::Vector;
use talus::types::destruction::*;
use talus::types::fracture::*;
use talus::types::*;

use crate::engines::library::{get, ours};
use crate::harness::{Harness, Outcome, Row};
use crate::scenes::STEP;

pub const ROWS: &[Row] = &[
    Row { name: "fracture", target: Some(0.11), run: |h| cut(h, &cuboid(Vector::ONE), 1000) },
    Row { name: "fracture-mesh", target: Some(0.1), run: |h| cut(h, &torus(h.side(32)), 100) },
    Row { name: "shatter", target: Some(3.0), run: shatter },
];

struct Model {
    vertices: Vec<MeshVertex>,
    triangles: Vec<MeshTriangle>,
}

impl Model {
    fn new(points: impl Iterator<Item = Vector>, quads: impl Iterator<Item = [u32; 4]>) -> Self {
        let vertex = |point: Vector| MeshVertex { position: point.into(), ..MeshVertex::default() };
        let halves = quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        let triangles = halves.map(|[a, b, c]| MeshTriangle { a, b, c, ..MeshTriangle::default() });
        Self { vertices: points.map(vertex).collect(), triangles: triangles.collect() }
    }

    fn volume(&self) -> f32 {
        let at = |vertex: u32| Vector::from(self.vertices[vertex as usize].position);
        self.triangles.iter().map(|t| at(t.a).dot(at(t.b).cross(at(t.c))) / 6.0).sum()
    }

    /// From arrays to an asset with meshes, hulls and bonds.
    fn fracture(&self, cells: u32) -> AssetId {
        let Self { vertices, triangles } = self;
        let solid = get(|out| unsafe {
            ours().talus_solid_create(
                null(),
                vertices.as_ptr(),
                vertices.len() as u32,
                size::<MeshVertex>(),
                triangles.as_ptr(),
                triangles.len() as u32,
                size::<MeshTriangle>(),
                out,
            )
        });
        let def = FractureDef { cells, ..FractureDef::default() };
        let asset =
            get(|out| unsafe { ours().talus_solid_fracture(solid, &def, null(), 0, 0, out) });
        unsafe { ours().talus_solid_release(solid) };
        asset
    }
}

fn cuboid(half: Vector) -> Model {
    let corner = |bits: u32| {
        half * Vector::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }))
    };
    let sides =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    Model::new((0..8).map(corner), sides.into_iter())
}

/// Of four times `sides` squared triangles.
fn torus(sides: u32) -> Model {
    let (rings, step) = (2 * sides, TAU / sides as f32);
    let grid = || (0..rings).flat_map(|around| (0..sides).map(move |across| (around, across)));
    let point = |(around, across): (u32, u32)| {
        let (u, v) = (around as f32 * step / 2.0, across as f32 * step);
        Vector::new(u.cos(), u.sin(), 0.0) * (1.0 + 0.4 * v.cos()) + Vector::Z * 0.4 * v.sin()
    };
    let quad = |(i, j): (u32, u32)| {
        [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(|(i, j)| i % rings * sides + j % sides)
    };
    Model::new(grid().map(point), grid().map(quad))
}

fn cut(harness: &Harness, model: &Model, cells: u32) -> Result<Outcome> {
    let cells = cells * harness.scale;
    harness.against_yardstick(|| {
        let (asset, ms) = harness.time(|| model.fracture(cells));
        let info: AssetInfo = get(|out| unsafe { ours().talus_asset_get_info(asset, out) });
        unsafe { ours().talus_asset_release(asset) };
        ensure!(info.leaf_chunks >= cells && info.bonds > 3 * cells, "{info:?}");
        ensure!((info.volume / model.volume() - 1.0).abs() < 1e-3, "the volume is {}", info.volume);
        Ok(ms)
    })
}

/// The blow, and the step that cuts the pane, with its meshes, and makes a body of every piece.
fn shatter(harness: &Harness) -> Result<Outcome> {
    let asset = cuboid(Vector::new(1.0, 1.0, 0.01)).fracture(1);
    let pieces = 50 * harness.scale;
    let settings = ShatterSettings { enabled: 1, pieces, ..ShatterSettings::default() };
    // So that one step makes all the pieces, at any size.
    let mut budgets = DestructionSettings::default();
    budgets.max_splits_per_step *= harness.scale;
    let position = Position::new(0.3, 0.2, 0.0);
    let damage = Damage { position, inner_radius: 3.0, outer_radius: 3.0, ..Damage::default() };
    harness.against_yardstick(|| unsafe {
        let world = get(|out| ours().talus_world_create(&WorldDef::default(), out));
        ours().talus_world_set_destruction_settings(world, &budgets);
        let def = DestructibleDef { asset, ..DestructibleDef::default() };
        let pane = get(|out| ours().talus_destructible_create(world, &def, null(), out));
        ours().talus_destructible_set_shatter_settings(world, pane, &settings);
        ours().talus_world_step(world, STEP);
        let ((), ms) = harness.time(|| {
            ours().talus_destructible_apply_damage(world, pane, &damage);
            ours().talus_world_step(world, STEP);
        });
        let state: DestructibleState =
            get(|out| ours().talus_destructible_get_state(world, pane, out));
        ours().talus_world_destroy(world);
        ensure!(state.pieces == pieces, "there are {} pieces", state.pieces);
        Ok(ms)
    })
}
