//! The query calls made short: `use crate::query::helpers::*`.

pub use std::ptr::{null, null_mut};

pub use talus::ffi::query::{batch::*, debug::*, overlap::*, single::*};
pub use talus::types::query::*;

use crate::support::*;

pub const HIT: u32 = size_of::<Hit>() as u32;

/// Any of the calls that take one ray or probe.
pub type Search<T> = unsafe extern "C" fn(
    WorldId,
    *const T,
    *const QueryFilter,
    *const Ignore,
    u32,
    u32,
    *mut Hit,
    u32,
    u32,
    *mut u32,
) -> Status;

pub fn ray(origin: Vector, direction: Vector) -> Ray {
    Ray { origin: origin.as_dvec3().into(), direction: direction.into(), ..Ray::default() }
}

pub fn ball_probe(radius: f32, centre: Vector, direction: Vector) -> Probe {
    let pose = pose(centre, Rotation::IDENTITY);
    Probe { radius, pose, direction: direction.into(), ..Probe::default() }
}

pub fn in_mode(mode: QueryMode) -> QueryFilter {
    QueryFilter { mode, ..QueryFilter::default() }
}

pub fn bodies(hits: &[Hit]) -> Vec<BodyId> {
    hits.iter().map(|hit| hit.body).collect()
}

impl Sim {
    pub fn search<T>(
        &self,
        search: Search<T>,
        input: T,
        filter: QueryFilter,
        ignored: &[Ignore],
    ) -> Vec<Hit> {
        let (list, length) = (ignored.as_ptr(), ignored.len() as u32);
        list!(search(self.id, &input, &filter, list, length, stride(ignored)) -> Hit)
    }

    pub fn ray_hits(&self, ray: Ray, filter: QueryFilter) -> Vec<Hit> {
        self.search(talus_query_ray, ray, filter, &[])
    }

    /// The nearest hit on Visibility.
    pub fn first_hit(&self, origin: Vector, direction: Vector) -> Option<Hit> {
        self.ray_hits(ray(origin, direction), QueryFilter::default()).pop()
    }

    pub fn swept(&self, probe: Probe) -> Option<Hit> {
        self.search(talus_query_sweep, probe, QueryFilter::default(), &[]).pop()
    }

    pub fn overlapping(&self, body: BodyId) -> Vec<BodyId> {
        bodies(&list!(talus_body_get_overlaps(self.id, body) -> Hit))
    }

    pub fn add_as(&self, preset: &str, def: BodyDef, pose: Pose) -> BodyId {
        self.add(BodyDef { preset: self.preset(preset), ..def }, pose)
    }

    pub fn respond(&self, body: BodyId, channel: Channel, response: Response) {
        let mut collision: Collision = get!(talus_body_get_collision(self.id, body));
        let bit = |wanted: Response| u64::from(response == wanted) << channel;
        collision.blocks = collision.blocks & !(1 << channel) | bit(RESPONSE_BLOCK);
        collision.overlaps = collision.overlaps & !(1 << channel) | bit(RESPONSE_OVERLAP);
        ok!(talus_body_set_collision(self.id, body, &collision));
    }

    pub fn set_collision_enabled(&self, body: BodyId, enabled: CollisionEnabled) {
        let collision: Collision = get!(talus_body_get_collision(self.id, body));
        ok!(talus_body_set_collision(self.id, body, &Collision { enabled, ..collision }));
    }

    pub fn set_mutual_events(&self, mutual_events: Bool) {
        let def: WorldDef = get!(talus_world_get_def(self.id));
        ok!(talus_world_set_def(self.id, &WorldDef { mutual_events, ..def }));
    }
}

/// A weightless world that reports overlaps.
pub fn listening() -> Sim {
    let sim = Sim::weightless();
    sim.subscribe(&[EVENT_OVERLAP_BEGIN, EVENT_OVERLAP_END]);
    sim
}

/// The kind and the two bodies of each waiting event.
pub fn story(sim: &Sim) -> Vec<(EventKind, BodyId, BodyId)> {
    sim.events().iter().map(|event| (event.kind, event.body, event.other_body)).collect()
}

pub fn hull_shape(points: &[Vector]) -> ShapeId {
    get!(talus_shape_create_hull(points.as_ptr().cast(), points.len() as u32, 12))
}

pub fn field_shape(columns: u32, spacing: Vec3, heights: &[f32], holes: &[u8]) -> ShapeId {
    let (count, hole_count) = (heights.len() as u32, holes.len() as u32);
    get!(talus_shape_create_height_field(
        columns,
        count / columns,
        spacing,
        heights.as_ptr(),
        count,
        4,
        holes.as_ptr(),
        hole_count,
        1
    ))
}

pub fn voxel_shape(size: f32, cells: &[[i32; 3]]) -> ShapeId {
    get!(talus_shape_create_voxels(
        v(size, size, size),
        cells.as_ptr().cast(),
        cells.len() as u32,
        12
    ))
}

/// Two triangles at y = 0. The first is where z > x.
pub fn square_mesh(half: f32) -> ShapeId {
    let corners = [(-half, -half), (-half, half), (half, half), (half, -half)];
    mesh(&corners.map(|(x, z)| v(x, 0.0, z)), &[[0, 1, 2], [0, 2, 3]])
}

/// One shape of every kind. Each has its top at y = 1 over the origin, and is filled below if it can be.
pub fn every_shape() -> Vec<(&'static str, ShapeId, Pose)> {
    let origin = at(0.0, 0.0, 0.0);
    let corners = talus::math::Aabb::new(-Vector::ONE, Vector::ONE).vertices();
    let cells: Vec<_> = (0..64).map(|at| [at % 4 - 2, at / 4 % 4 - 2, at / 16 - 2]).collect();
    vec![
        ("box", cuboid(1.0, 1.0, 1.0), origin),
        ("sphere", sphere(1.0), origin),
        ("capsule", get!(talus_shape_create_capsule(0.6, 0.4)), origin),
        ("cylinder", get!(talus_shape_create_cylinder(1.0, 1.0)), origin),
        ("hull", hull_shape(&corners), origin),
        ("voxels", voxel_shape(0.5, &cells), origin),
        ("plane", get!(talus_shape_create_plane(v(0.0, 1.0, 0.0))), at(0.0, 1.0, 0.0)),
        ("mesh", square_mesh(2.0), at(0.0, 1.0, 0.0)),
        ("height field", field_shape(3, v(2.0, 1.0, 2.0), &[1.0; 9], &[]), origin),
    ]
}
