//! Rays and sweeps in Talus, by the Visibility channel, so that the filter is at work.
//!
//! Every pointer passed here is to a live value, with the count and stride of its array.

use std::ptr::null;

use talus::id::WorldId;
use talus::types::query::{Hit, Probe, QueryFilter, Ray};
use talus::types::{Pose, size};

use super::library::{Library, get};
use super::{Calls, Caster};
use crate::scenes::{self, Casts};

pub fn caster(
    library: &'static Library,
    world: WorldId,
    casts: &Casts,
    calls: Calls,
) -> Box<dyn Caster> {
    let ray = |ray: &scenes::Ray| Ray {
        origin: ray.origin.as_dvec3().into(),
        direction: ray.direction.into(),
        distance: casts.length,
        ..Ray::default()
    };
    let probe = |Ray { origin, direction, distance, .. }| {
        let pose = Pose { position: origin, ..Pose::default() };
        Probe { pose, direction, distance, radius: casts.radius, ..Probe::default() }
    };
    let (rays, hits) = (casts.rays.iter().map(ray), vec![Hit::default(); casts.rays.len()]);
    let queries = match casts.radius {
        0.0 => Queries::Rays(rays.collect()),
        _ => Queries::Sweeps(rays.map(probe).collect()),
    };
    Box::new(Prepared { library, world, calls, queries, hits })
}

enum Queries {
    Rays(Vec<Ray>),
    Sweeps(Vec<Probe>),
}

struct Prepared {
    library: &'static Library,
    world: WorldId,
    calls: Calls,
    queries: Queries,
    hits: Vec<Hit>,
}

impl Prepared {
    fn run_one_by_one(&mut self) {
        let Self { library, world, .. } = *self;
        let (filter, stride) = (&QueryFilter::default(), size::<Hit>());
        for (index, hit) in self.hits.iter_mut().enumerate() {
            hit.found = get(|count| unsafe {
                match &self.queries {
                    Queries::Rays(rays) => {
                        let ray = &rays[index];
                        library.talus_query_ray(
                            world,
                            ray,
                            filter,
                            null(),
                            0,
                            0,
                            hit,
                            1,
                            stride,
                            count,
                        )
                    }
                    Queries::Sweeps(probes) => {
                        let probe = &probes[index];
                        library.talus_query_sweep(
                            world,
                            probe,
                            filter,
                            null(),
                            0,
                            0,
                            hit,
                            1,
                            stride,
                            count,
                        )
                    }
                }
            });
        }
    }

    fn run_as_batch(&mut self) {
        let Self { library, world, .. } = *self;
        let (count, hits) = (self.hits.len() as u32, self.hits.as_mut_ptr());
        let (filter, stride) = (&QueryFilter::default(), size::<Hit>());
        unsafe {
            match &self.queries {
                Queries::Rays(rays) => library.talus_query_ray_batch(
                    world,
                    rays.as_ptr(),
                    count,
                    size::<Ray>(),
                    filter,
                    null(),
                    0,
                    0,
                    hits,
                    1,
                    stride,
                ),
                Queries::Sweeps(probes) => library.talus_query_sweep_batch(
                    world,
                    probes.as_ptr(),
                    count,
                    size::<Probe>(),
                    filter,
                    null(),
                    0,
                    0,
                    hits,
                    1,
                    stride,
                ),
            }
        }
    }
}

impl Caster for Prepared {
    fn run(&mut self) {
        match self.calls {
            Calls::OneEach => self.run_one_by_one(),
            Calls::Batched => self.run_as_batch(),
        }
    }

    fn hits(&self) -> Vec<scenes::Hit> {
        let plain = |hit: &Hit| scenes::Hit {
            distance: if hit.found == 1 { hit.distance } else { -1.0 },
            normal: hit.normal.into(),
        };
        self.hits.iter().map(plain).collect()
    }
}
