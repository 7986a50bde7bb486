//! One query at a time.

use super::common;
use crate::error::Status;
use crate::ffi::args::{self, Nullable, OftenEmpty};
use crate::ffi::guard::{call, query};
use crate::id::WorldId;
use crate::query::ProbeShape;
use crate::types::query::{Hit, Ignore, Layer, Probe, QueryFilter, Ray};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_query_filter_init(filter: *mut QueryFilter, size: u32) -> Status {
    call(|| args::init(filter, "filter", size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_ignore_init(ignore: *mut Ignore, size: u32) -> Status {
    call(|| args::init(ignore, "ignore", size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_ray_init(ray: *mut Ray, size: u32) -> Status {
    call(|| args::init(ray, "ray", size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_probe_init(probe: *mut Probe, size: u32) -> Status {
    call(|| args::init(probe, "probe", size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_hit_init(hit: *mut Hit, size: u32) -> Status {
    call(|| args::init(hit, "hit", size))
}

/// Traces a ray, and writes its hits and how many there are. No hit is no error. `filter` may be
/// null, and `ignored` empty. If a multi query finds more than `capacity`, the status is
/// `STATUS_BUFFER_TOO_SMALL`, `count` is the number found, and `hits` is still filled: with the
/// nearest, and the Block last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_query_ray(
    world: WorldId,
    ray: *const Ray,
    filter: Nullable<QueryFilter>,
    ignored: OftenEmpty<Ignore>,
    ignored_count: u32,
    ignored_stride: u32,
    hits: *mut Hit,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    query(world, |w| {
        let query = common::settings(
            (&w.scene, Some(&w.history)),
            filter,
            (ignored, ignored_count, ignored_stride),
        )?;
        common::one(&query, (ray, "ray"), (hits, capacity, stride), count, common::ray)
    })
}

/// Traces a ray through all that blocks it, and lists each layer's entry, exit and substance, nearest
/// first. The filter's mode is not used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_query_layers(
    world: WorldId,
    ray: *const Ray,
    filter: Nullable<QueryFilter>,
    ignored: OftenEmpty<Ignore>,
    ignored_count: u32,
    ignored_stride: u32,
    layers: *mut Layer,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    query(world, |w| {
        let query =
            common::settings((&w.scene, None), filter, (ignored, ignored_count, ignored_stride))?;
        let ray = args::record(ray, "ray", Ray::default())?;
        let (origin, line) = common::line(&query, &ray).map_err(|error| error.at("ray"))?;
        let found = query
            .layers(origin, line, |body, chunk| w.destruction.instances.substance_of(body, chunk));
        args::records(layers, capacity, stride, "layers")?.fill(&found, args::out(count, "count")?)
    })
}

/// Moves a probe along its direction without turning it. Otherwise as `talus_query_ray`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_query_sweep(
    world: WorldId,
    probe: *const Probe,
    filter: Nullable<QueryFilter>,
    ignored: OftenEmpty<Ignore>,
    ignored_count: u32,
    ignored_stride: u32,
    hits: *mut Hit,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    query(world, |w| {
        let query = common::settings(
            (&w.scene, Some(&w.history)),
            filter,
            (ignored, ignored_count, ignored_stride),
        )?;
        common::one(&query, (probe, "probe"), (hits, capacity, stride), count, common::sweep)
    })
}

/// Finds what a probe overlaps or touches where it is. Otherwise as `talus_query_ray`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_query_overlap(
    world: WorldId,
    probe: *const Probe,
    filter: Nullable<QueryFilter>,
    ignored: OftenEmpty<Ignore>,
    ignored_count: u32,
    ignored_stride: u32,
    hits: *mut Hit,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    query(world, |w| {
        let query = common::settings(
            (&w.scene, Some(&w.history)),
            filter,
            (ignored, ignored_count, ignored_stride),
        )?;
        common::one(&query, (probe, "probe"), (hits, capacity, stride), count, common::overlap)
    })
}

/// Finds the closest point to a probe on each collider within its `distance`, and the depth in each
/// that it is inside. Otherwise as `talus_query_ray`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_query_closest(
    world: WorldId,
    probe: *const Probe,
    filter: Nullable<QueryFilter>,
    ignored: OftenEmpty<Ignore>,
    ignored_count: u32,
    ignored_stride: u32,
    hits: *mut Hit,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    query(world, |w| {
        let query = common::settings(
            (&w.scene, Some(&w.history)),
            filter,
            (ignored, ignored_count, ignored_stride),
        )?;
        common::one(&query, (probe, "probe"), (hits, capacity, stride), count, common::closest)
    })
}

/// Finds the move that frees a probe from all that blocks it: `depth` metres along `normal`. The hit
/// names the collider that it is deepest in, and `found` is 0 if there is none. The filter's mode is
/// not used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_query_penetration(
    world: WorldId,
    probe: *const Probe,
    filter: Nullable<QueryFilter>,
    ignored: OftenEmpty<Ignore>,
    ignored_count: u32,
    ignored_stride: u32,
    hit: *mut Hit,
) -> Status {
    query(world, |w| {
        let query =
            common::settings((&w.scene, None), filter, (ignored, ignored_count, ignored_stride))?;
        let probe = args::record(probe, "probe", Probe::default())?;
        let shape = ProbeShape::new(&w.scene, &probe).map_err(|error| error.at("probe"))?;
        let found = shape.with(&query, |query, solids| query.penetration(solids, |_| true));
        args::record_out(hit, "hit")?
            .put(found.map(|found| found.describe(&w.scene)).unwrap_or_default())
    })
}
