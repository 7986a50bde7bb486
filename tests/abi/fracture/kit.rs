//! Meshes to cut, and measures of them that share no code with the library.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
pub use std::ptr::{null, null_mut};

pub use talus::ffi::fracture::{drawing::*, shatter::*, solid::*};
pub use talus::types::fracture::*;

pub use crate::destruction::kit::*;

#[derive(Clone, Default, PartialEq, Debug)]
pub struct Model {
    pub vertices: Vec<MeshVertex>,
    pub triangles: Vec<MeshTriangle>,
}

impl Model {
    /// The faces come as -x, +x, -y, +y, -z, +z, each two triangles with vertices of its own.
    pub fn cuboid(low: Vector, high: Vector) -> Self {
        let mut model = Self::default();
        for side in 0..6 {
            let (axis, far) = (side / 2, (side % 2) as f32);
            let [n, u, v] = [0, 1, 2].map(|step| Vector::AXES[(axis + step) % 3]);
            let (u, v) = if far == 1.0 { (u, v) } else { (v, u) };
            model.polygon(
                &[Vector::ZERO, u, u + v, v].map(|at| low + (n * far + at) * (high - low)),
            );
        }
        model
    }

    /// One metre on a side, from the origin.
    pub fn cube() -> Self {
        Self::cuboid(Vector::ZERO, Vector::ONE)
    }

    /// A surface over the unit square, which faces along ∂u × ∂v.
    pub fn grid([across, along]: [u32; 2], place: impl Fn(f32, f32) -> Vector) -> Self {
        let mut model = Self::default();
        for (i, j) in (0..across).flat_map(|i| (0..along).map(move |j| (i, j))) {
            let corners = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)];
            model.polygon(
                &corners.map(|(i, j)| place(i as f32 / across as f32, j as f32 / along as f32)),
            );
        }
        model
    }

    /// Round the z axis, with radii of 1 and 0.3.
    pub fn torus() -> Self {
        Self::grid([16, 8], |u, v| {
            let radius = 1.0 + 0.3 * (v * TAU).cos();
            vec3(radius * (u * TAU).cos(), radius * (u * TAU).sin(), 0.3 * (v * TAU).sin())
        })
    }

    pub fn polygon(&mut self, corners: &[Vector]) {
        let a = self.vertices.len() as u32;
        let vertex = |&at: &Vector| MeshVertex { position: at.into(), ..MeshVertex::default() };
        self.vertices.extend(corners.iter().map(vertex));
        let fan = (a + 2..a + corners.len() as u32).map(|c| MeshTriangle {
            a,
            b: c - 1,
            c,
            ..Default::default()
        });
        self.triangles.extend(fan);
    }

    pub fn and(mut self, other: Self) -> Self {
        let first = self.vertices.len() as u32;
        self.vertices.extend(other.vertices);
        let moved =
            |t: MeshTriangle| MeshTriangle { a: t.a + first, b: t.b + first, c: t.c + first, ..t };
        self.triangles.extend(other.triangles.into_iter().map(moved));
        self
    }

    pub fn without_side(mut self, side: usize) -> Self {
        self.triangles.drain(2 * side..2 * side + 2);
        self
    }

    pub fn inverted(self) -> Self {
        self.inverting(|_| true)
    }

    pub fn inverting(mut self, mut chosen: impl FnMut(usize) -> bool) -> Self {
        for (_, triangle) in self.triangles.iter_mut().enumerate().filter(|(at, _)| chosen(*at)) {
            std::mem::swap(&mut triangle.b, &mut triangle.c);
        }
        self
    }

    pub fn mapped(mut self, map: impl Fn(Vector) -> Vector) -> Self {
        self.vertices
            .iter_mut()
            .for_each(|vertex| vertex.position = map(vertex.position.into()).into());
        self
    }

    pub fn corners(&self, triangle: &MeshTriangle) -> [MeshVertex; 3] {
        [triangle.a, triangle.b, triangle.c].map(|at| self.vertices[at as usize])
    }

    pub fn points(&self, triangle: &MeshTriangle) -> [Vector; 3] {
        self.corners(triangle).map(|vertex| vertex.position.into())
    }

    pub fn volume(&self) -> f32 {
        let cone = |t| self.points(t).map(|at| at.as_dvec3());
        self.triangles.iter().map(cone).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum::<f64>() as f32
    }

    pub fn area_of(&self, surface: u32) -> f32 {
        let chosen = self.triangles.iter().filter(|triangle| triangle.surface == surface);
        chosen.map(|t| self.points(t)).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
    }

    /// How often each edge, by the positions of its ends, is run along in each direction.
    pub fn edge_uses(&self) -> impl Iterator<Item = [u32; 2]> {
        let mut uses = BTreeMap::new();
        for triangle in &self.triangles {
            let [a, b, c] = self.points(triangle).map(|at| (at + 0.0).to_array().map(f32::to_bits));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                uses.entry((from.min(to), from.max(to))).or_insert([0; 2])
                    [usize::from(from < to)] += 1;
            }
        }
        uses.into_values()
    }

    pub fn is_closed(&self) -> bool {
        !self.triangles.is_empty() && self.edge_uses().all(|[forward, back]| forward == back)
    }

    pub fn try_solid(&self, def: &SolidDef, solid: &mut SolidId) -> Status {
        let Self { vertices, triangles } = self;
        let counts = [vertices.len() as u32, triangles.len() as u32];
        let (points, faces) = (vertices.as_ptr(), triangles.as_ptr());
        unsafe {
            talus_solid_create(
                def,
                points,
                counts[0],
                stride(vertices),
                faces,
                counts[1],
                stride(triangles),
                solid,
            )
        }
    }

    pub fn solid_with(&self, def: SolidDef) -> SolidId {
        let mut solid = SolidId::default();
        ok!(self.try_solid(&def, &mut solid));
        solid
    }

    pub fn solid(&self) -> SolidId {
        self.solid_with(SolidDef::default())
    }

    pub fn cut(&self, def: FractureDef) -> AssetId {
        cut(self.solid(), def)
    }

    /// Calls a function that fills both arrays: once for their sizes, and once more.
    fn fetch(fill: impl Fn(&mut Self, &mut u32, &mut u32) -> Status) -> Self {
        let (mut model, mut vertices, mut triangles) = (Self::default(), 0, 0);
        refused!(fill(&mut model, &mut vertices, &mut triangles), STATUS_BUFFER_TOO_SMALL);
        model.vertices.resize(vertices as usize, MeshVertex::default());
        model.triangles.resize(triangles as usize, MeshTriangle::default());
        ok!(fill(&mut model, &mut vertices, &mut triangles));
        model
    }

    pub fn of_chunk(asset: AssetId, chunk: u32) -> Self {
        Self::fetch(|Self { vertices: v, triangles: t }, v_count, t_count| unsafe {
            let (v_room, t_room) = (v.len() as u32, t.len() as u32);
            talus_asset_get_mesh(
                asset,
                chunk,
                v.as_mut_ptr(),
                v_room,
                stride(v),
                v_count,
                t.as_mut_ptr(),
                t_room,
                stride(t),
                t_count,
            )
        })
    }

    pub fn of_live_chunk(Thing { world, id }: Thing, chunk: u32) -> Self {
        Self::fetch(|Self { vertices: v, triangles: t }, v_count, t_count| unsafe {
            let (v_room, t_room) = (v.len() as u32, t.len() as u32);
            talus_destructible_get_mesh(
                world,
                id,
                chunk,
                v.as_mut_ptr(),
                v_room,
                stride(v),
                v_count,
                t.as_mut_ptr(),
                t_room,
                stride(t),
                t_count,
            )
        })
    }
}

pub fn cells(cells: u32) -> FractureDef {
    FractureDef { cells, ..FractureDef::default() }
}

pub fn cut(solid: SolidId, def: FractureDef) -> AssetId {
    get!(talus_solid_fracture(solid, &def, null(), 0, 0))
}

pub fn cut_at(solid: SolidId, def: FractureDef, sites: &[Vec3]) -> AssetId {
    let def = FractureDef { pattern: PATTERN_SITES, ..def };
    get!(talus_solid_fracture(solid, &def, sites.as_ptr(), sites.len() as u32, 12))
}

pub fn solid_info(solid: SolidId) -> SolidInfo {
    get!(talus_solid_get_info(solid))
}

pub fn leaves(asset: AssetId) -> Vec<(u32, ChunkInfo)> {
    (0..).zip(chunk_infos(asset)).filter(|(_, chunk)| chunk.children == 0).collect()
}

pub fn saved(asset: AssetId) -> Vec<u8> {
    let mut length = 0;
    refused!(
        talus_asset_save_bytes(asset, std::ptr::null(), null_mut(), 0, &mut length),
        STATUS_BUFFER_TOO_SMALL
    );
    let mut bytes = vec![0; length as usize];
    ok!(talus_asset_save_bytes(asset, std::ptr::null(), bytes.as_mut_ptr(), length, &mut length));
    bytes
}

/// Every leaf is closed, and their meshes enclose `volume`, within 0.5%.
#[track_caller]
pub fn assert_sound(asset: AssetId, volume: f32) {
    let mut sum = 0.0;
    for (leaf, _) in leaves(asset) {
        let model = Model::of_chunk(asset, leaf);
        assert!(model.is_closed() && model.volume() > 0.0, "chunk {leaf} is not a closed solid");
        sum += model.volume();
    }
    assert_within(0.5, sum, volume);
    assert_within(0.5, asset_info(asset).volume, volume);
}

/// Cuts every bond with no gravity, and gives the greatest speed that any piece reaches.
pub fn speed_when_cut(asset: AssetId) -> f32 {
    let sim = Sim::weightless();
    let thing = Thing::new(&sim, asset).impact(|impact| impact.enabled = 0);
    thing.damage(blast(place(0.0, 0.0, 0.0), 1000.0));
    let (mut fastest, start) = (0.0f32, chunk_infos(asset));
    for step in 1..=6 {
        sim.steps(1);
        for (chunk, state) in
            thing.chunks().iter().enumerate().filter(|(_, state)| state.visible == 1)
        {
            // A solver may push overlaps apart without leaving a velocity, so travel counts too.
            let moved =
                point(sim.state(state.body).center_of_mass).distance(start[chunk].centroid.into());
            fastest =
                fastest.max(sim.velocity(state.body).length()).max(moved / (step as f32 * DT));
        }
    }
    assert!(thing.state().pieces >= asset_info(asset).support_chunks);
    fastest
}
