//! Talus, through its C functions only.
//!
//! Every pointer passed here is to a live local, with the count and stride of its array.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::ptr::null;

use talus::error::{STATUS_OK, Status};
use talus::ffi::library::talus_last_error;
use talus::ffi::query::batch::*;
use talus::ffi::world::talus_world_drain_moved;
use talus::id::{BodyId, MaterialId, ShapeId, WorldId};
use talus::types::query::{Hit, Probe, QueryFilter, Ray};
use talus::types::*;

pub use super::library::linked;
use super::library::{Library, fast};
use super::{Caster, Engine, World};
use crate::scenes::{self, Body, Casts, DENSITY, FRICTION, Motion, STEP, Scene};

pub const TALUS: Engine =
    Engine { name: "Talus", create: |scene| Box::new(Talus::new(scene, linked())) };
/// It takes part only in the rows that step and read heights.
pub const FAST: Engine =
    Engine { name: "Talus", create: |scene| Box::new(Talus::new(scene, fast())) };

/// A failed call is a fault in the benchmark, so it stops here.
#[track_caller]
pub fn ok(status: Status) {
    assert!(status == STATUS_OK, "{:?}", unsafe { CStr::from_ptr(talus_last_error()) });
}

/// Makes a call whose last parameter is its result.
#[track_caller]
pub fn get<T: Default>(call: impl FnOnce(*mut T) -> Status) -> T {
    let mut result = T::default();
    ok(call(&mut result));
    result
}

pub struct Talus {
    pub world: WorldId,
    library: &'static Library,
    bodies: Vec<BodyId>,
    moved: Vec<MovedBody>,
}

fn position([x, y, z]: [f32; 3]) -> Position {
    Position::new(x.into(), y.into(), z.into())
}

fn vector([x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(x, y, z)
}

/// As the peers do, each body gets a shape of its own.
fn shape(library: &Library, body: &Body) -> ShapeId {
    match body.radius {
        0.0 => {
            get(|out| unsafe { (library.talus_shape_create_box)(vector(body.half_extents), out) })
        }
        radius => get(|out| unsafe { (library.talus_shape_create_sphere)(radius, out) }),
    }
}

fn material(library: &Library, restitution: f32) -> MaterialId {
    let def =
        MaterialDef { friction: FRICTION, restitution, density: DENSITY, ..Default::default() };
    get(|out| unsafe { (library.talus_material_create)(&def, out) })
}

impl Talus {
    pub fn new(scene: &Scene, library: &'static Library) -> Self {
        let def = WorldDef { threads: scene.threads, ..WorldDef::default() };
        let world = get(|out| unsafe { (library.talus_world_create)(&def, out) });
        let (mut materials, usual) = (BTreeMap::new(), BodyDef::default());
        let def = |body: &Body| BodyDef {
            simulate: (body.motion != Motion::Static).into(),
            start_awake: (body.motion != Motion::Asleep).into(),
            shape: shape(library, body),
            material: *(materials.entry(body.restitution.to_bits()))
                .or_insert_with(|| material(library, body.restitution)),
            mass_mode: MASS_MODE_DENSITY,
            sleep_threshold: if scene.may_sleep { usual.sleep_threshold } else { 0.0 },
            ..usual
        };
        let defs: Vec<BodyDef> = scene.bodies.iter().map(def).collect();
        let pose = |body: &Body| Pose { position: position(body.position), ..Pose::default() };
        let poses: Vec<Pose> = scene.bodies.iter().map(pose).collect();
        let (mut bodies, count) = (vec![BodyId::default(); defs.len()], defs.len() as u32);
        ok(unsafe {
            (library.talus_body_create_batch)(
                world,
                defs.as_ptr(),
                count,
                size::<BodyDef>(),
                poses.as_ptr(),
                count,
                size::<Pose>(),
                bodies.as_mut_ptr(),
                size::<BodyId>(),
            )
        });
        defs.iter().for_each(|def| ok((library.talus_shape_release)(def.shape)));
        materials.into_values().for_each(|material| ok((library.talus_material_release)(material)));
        Self { world, library, bodies, moved: Vec::new() }
    }
}

impl Drop for Talus {
    fn drop(&mut self) {
        ok((self.library.talus_world_destroy)(self.world));
    }
}

impl World for Talus {
    fn step(&mut self) {
        ok((self.library.talus_world_step)(self.world, STEP));
    }

    fn heights(&self) -> Vec<f32> {
        let state = |body: &BodyId| {
            get(|out| unsafe { (self.library.talus_body_get_state)(self.world, *body, out) })
        };
        self.bodies.iter().map(|body| state(body).pose.position.y as f32).collect()
    }

    fn read_poses(&mut self) -> Option<usize> {
        self.moved.resize(self.bodies.len(), MovedBody::default());
        let (moved, room) = (self.moved.as_mut_ptr(), self.moved.len() as u32);
        let stride = size::<MovedBody>();
        Some(get(|out| unsafe { talus_world_drain_moved(self.world, moved, room, stride, out) })
            as usize)
    }

    fn caster<'a>(&'a self, casts: &'a Casts) -> Option<Box<dyn Caster + 'a>> {
        let Casts { rays, length, radius } = casts;
        let ray = |ray: &scenes::Ray| Ray {
            origin: position(ray.origin),
            direction: vector(ray.direction),
            distance: *length,
            ..Ray::default()
        };
        let probe = |Ray { origin, direction, distance, .. }| {
            let pose = Pose { position: origin, ..Pose::default() };
            Probe { pose, direction, distance, radius: *radius, ..Probe::default() }
        };
        let (world, hits) = (self.world, vec![Hit::default(); rays.len()]);
        let rays = rays.iter().map(ray);
        Some(if *radius == 0.0 {
            Box::new(Batch { world, hits, casts: rays.collect(), call: talus_query_ray_batch })
        } else {
            let casts = rays.map(probe).collect();
            Box::new(Batch { world, hits, casts, call: talus_query_sweep_batch })
        })
    }
}

type BatchCall<T> = unsafe extern "C" fn(
    WorldId,
    *const T,
    u32,
    u32,
    *const QueryFilter,
    *const query::Ignore,
    u32,
    u32,
    *mut Hit,
    u32,
    u32,
) -> Status;

struct Batch<T> {
    world: WorldId,
    casts: Vec<T>,
    hits: Vec<Hit>,
    call: BatchCall<T>,
}

impl<T> Caster for Batch<T> {
    /// By the Visibility channel, so that the filter is at work.
    fn run(&mut self) {
        let (casts, count) = (self.casts.as_ptr(), self.casts.len() as u32);
        let (filter, hits) = (&QueryFilter::default(), self.hits.as_mut_ptr());
        ok(unsafe {
            (self.call)(
                self.world,
                casts,
                count,
                size::<T>(),
                filter,
                null(),
                0,
                0,
                hits,
                1,
                size::<Hit>(),
            )
        });
    }

    fn hits(&self) -> Vec<scenes::Hit> {
        let plain = |hit: &Hit| scenes::Hit {
            distance: if hit.found == 1 { hit.distance } else { -1.0 },
            normal: [hit.normal.x, hit.normal.y, hit.normal.z],
        };
        self.hits.iter().map(plain).collect()
    }
}
