//! What the query shims share.

use crate::error::{Error, Result, STATUS_BUFFER_TOO_SMALL};
use crate::ffi::args;
use crate::math::Vector;
use crate::query::{History, Hits, Line, ProbeShape, Query, reach};
use crate::scene::Scene;
use crate::types::check;
use crate::types::query::{Hit, Ignore, Probe, QueryFilter, Ray};

/// Pointer, count and stride.
pub type List<T> = (*const T, u32, u32);

#[inline(always)]
pub unsafe fn settings<'a>(
    (scene, history): (&'a Scene, Option<&'a History>),
    filter: *const QueryFilter,
    (ignored, count, stride): List<Ignore>,
) -> Result<Query<'a>> {
    let filter = args::optional_record(filter, "filter")?;
    let mut query = Query::new(scene, history, &filter).map_err(|error| error.at("filter"))?;
    let list = args::records(ignored, count, stride, "ignored")?;
    for at in 0..list.len() {
        query.ignored.add(scene, &list.get(at)?).map_err(|error| list.blame(at, error))?;
    }
    Ok(query)
}

#[inline(always)]
pub fn line(query: &Query, ray: &Ray) -> Result<(Vector, Line)> {
    check::reserved(ray.reserved)?;
    let origin = query.scene.local_point(ray.origin, "origin")?;
    Ok((origin, Line::checked(ray.direction, ray.distance)?))
}

#[inline]
pub fn ray(query: &Query, ray: &Ray, hits: &mut Hits) -> Result {
    let (origin, line) = line(query, ray)?;
    query.ray(origin, line, hits);
    Ok(())
}

pub fn sweep(query: &Query, probe: &Probe, hits: &mut Hits) -> Result {
    let line = Line::checked(probe.direction, probe.distance)?;
    ProbeShape::new(query.scene, probe)?
        .with(query, |query, solids| query.sweep(solids, line, hits));
    Ok(())
}

pub fn overlap(query: &Query, probe: &Probe, hits: &mut Hits) -> Result {
    let shape = ProbeShape::new(query.scene, probe)?;
    let position = query.scene.local_point(probe.pose.position, "pose")?;
    shape.with(query, |query, solids| query.overlap(solids, position, hits));
    Ok(())
}

pub fn closest(query: &Query, probe: &Probe, hits: &mut Hits) -> Result {
    let (shape, distance) = (ProbeShape::new(query.scene, probe)?, reach(probe.distance)?);
    shape.with(query, |query, solids| query.closest(solids, distance, hits));
    Ok(())
}

/// Runs one search, and writes its list.
#[inline]
pub unsafe fn one<T: bytemuck::Pod + Default>(
    query: &Query,
    (input, name): (*const T, &str),
    (hits, capacity, stride): List<Hit>,
    count: *mut u32,
    search: impl FnOnce(&Query, &T, &mut Hits) -> Result,
) -> Result {
    let input = args::record(input, name, T::default())?;
    let mut list = args::records(hits, capacity, stride, "hits")?;
    let (count, mut found) = (args::out(count, "count")?, Hits::default());
    search(query, &input, &mut found).map_err(|error| error.at(name))?;
    count.put(found.len() as u32)?;
    if found.describe(query.scene, list.len(), |at, hit| list.set(at, hit)) < found.len() {
        let cause = format!("hits has room for {capacity}, but {} are needed", found.len());
        return Err(Error::new(STATUS_BUFFER_TOO_SMALL, cause));
    }
    Ok(())
}
