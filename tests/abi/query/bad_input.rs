//! Bad input gets a status, and a message that names the cause.

use super::helpers::*;
use crate::support::*;

const INVALID: Status = STATUS_INVALID_ARGUMENT;

fn status<T>(
    sim: &Sim,
    search: Search<T>,
    input: T,
    filter: QueryFilter,
    ignored: Ignore,
) -> Status {
    let (mut hit, mut count) = (Hit::default(), 0);
    unsafe {
        search(sim.id, &input, &filter, &ignored, 1, ignored.size, &mut hit, 1, HIT, &mut count)
    }
}

#[test]
fn bad_rays_are_refused() {
    let (sim, good) = (Sim::new(), Ray::default());
    for (ray, expected, cause) in [
        (
            Ray { origin: Position::new(0.0, f64::NAN, 0.0), ..good },
            INVALID,
            "ray: origin is (0.0, NaN",
        ),
        (Ray { origin: Position::new(1e11, 0.0, 0.0), ..good }, STATUS_LIMIT, "from the origin"),
        (Ray { direction: Vec3::default(), ..good }, INVALID, "direction has no length"),
        (Ray { direction: v(f32::INFINITY, 0.0, 0.0), ..good }, INVALID, "direction.x is inf"),
        (Ray { distance: -1.0, ..good }, INVALID, "distance is -1.0"),
        (Ray { distance: f32::NAN, ..good }, INVALID, "distance is NaN"),
        (Ray { size: 0, ..good }, INVALID, "size is 0"),
        (Ray { reserved: 1, ..good }, INVALID, "reserved"),
    ] {
        refused!(
            status(&sim, talus_query_ray, ray, Default::default(), Default::default()),
            expected,
            "talus_query_ray",
            cause
        );
    }
}

#[test]
fn bad_probes_are_refused() {
    let (sim, good, gone) = (Sim::new(), Probe::default(), cube());
    ok!(talus_shape_release(gone));
    let unturned = Pose { rotation: Quat { w: 0.0, ..Quat::default() }, ..Pose::default() };
    for (probe, expected, cause) in [
        (Probe { kind: 9, ..good }, INVALID, "kind is 9"),
        (Probe { radius: -1.0, ..good }, INVALID, "radius is -1.0"),
        (Probe { half_height: f32::NAN, ..good }, INVALID, "half_height is NaN"),
        (Probe { half_extents: v(1.0, 1e30, 1.0), ..good }, INVALID, "half_extents.y"),
        (Probe { pose: unturned, ..good }, INVALID, "pose.rotation"),
        (Probe { kind: PROBE_SHAPE, shape: gone, ..good }, STATUS_STALE_HANDLE, "probe: shape"),
        (Probe { kind: PROBE_BODY, ..good }, STATUS_STALE_HANDLE, "probe: body"),
    ] {
        for search in [talus_query_sweep, talus_query_overlap, talus_query_closest] {
            refused!(
                status(&sim, search, probe, Default::default(), Default::default()),
                expected,
                cause
            );
        }
        refused!(
            talus_query_penetration(sim.id, &probe, null(), null(), 0, 0, &mut Hit::default()),
            expected,
            cause
        );
    }
}

#[test]
fn bad_filters_and_ignore_lists_are_refused() {
    let (sim, elsewhere, good) = (Sim::new(), Sim::new(), QueryFilter::default());
    let foreign = elsewhere.floor();
    let by_preset = |preset| QueryFilter { by: QUERY_BY_PRESET, preset, ..good };
    for (filter, expected, cause) in [
        (in_mode(5), INVALID, "filter: mode is 5"),
        (QueryFilter { by: 4, ..good }, INVALID, "by is 4"),
        (QueryFilter { channel: 32, ..good }, INVALID, "channel is 32"),
        (QueryFilter { channel: 20, ..good }, STATUS_NOT_FOUND, "channel 20 is not defined"),
        (QueryFilter { object_types: 1 << 40, ..good }, INVALID, "object_types"),
        (QueryFilter { mask_filter: 256, ..good }, INVALID, "mask_filter"),
        (QueryFilter { trace_complex: 2, ..good }, INVALID, "trace_complex"),
        (QueryFilter { only_body: foreign, ..good }, STATUS_FOREIGN_HANDLE, "only_body"),
        (by_preset(PresetId::default()), STATUS_STALE_HANDLE, "preset"),
        (by_preset(sim.preset("Custom")), INVALID, "Custom"),
    ] {
        refused!(
            status(&sim, talus_query_ray, Ray::default(), filter, Default::default()),
            expected,
            cause
        );
    }
    let ignored = Ignore { family: foreign, ..Ignore::default() };
    refused!(
        status(&sim, talus_query_ray, Ray::default(), good, ignored),
        STATUS_FOREIGN_HANDLE,
        "ignored[0]: family"
    );
}

#[test]
fn null_pointers_and_bad_counts_are_refused_and_change_nothing() {
    let sim = Sim::new();
    let body = sim.add(kinematic(cube()), at(0.0, 0.0, 0.0));
    let (id, before, ray, hit, count) =
        (sim.id, sim.hash(), Ray::default(), &mut Hit::default(), &mut 0);
    refused!(
        talus_query_ray(id, null(), null(), null(), 0, 0, hit, 1, HIT, count),
        INVALID,
        "ray is null"
    );
    refused!(
        talus_query_ray(id, &ray, null(), null(), 1, 32, hit, 1, HIT, count),
        INVALID,
        "ignored is null"
    );
    refused!(
        talus_query_ray(id, &ray, null(), null(), 0, 0, null_mut(), 1, HIT, count),
        INVALID,
        "hits is null"
    );
    refused!(
        talus_query_ray(id, &ray, null(), null(), 0, 0, hit, 1, 0, count),
        INVALID,
        "stride is 0"
    );
    refused!(
        talus_query_ray(id, &ray, null(), null(), 0, 0, hit, 1, HIT, null_mut()),
        INVALID,
        "count is null"
    );
    let (rays, mut hits) = ([ray, Ray { distance: -2.0, ..ray }], [Hit::default(); 2]);
    let mut batch = |each| unsafe {
        talus_query_ray_batch(
            id,
            rays.as_ptr(),
            2,
            ray.size,
            null(),
            null(),
            0,
            0,
            hits.as_mut_ptr(),
            each,
            HIT,
        )
    };
    refused!(batch(1), INVALID, "rays[1]: distance is -2.0");
    refused!(batch(0), INVALID, "hits_per_query is 0");
    refused!(batch(u32::MAX), INVALID, "hits_per_query");
    ok!(talus_query_ray_batch(id, null(), 0, 0, null(), null(), 0, 0, null_mut(), 1, 0));
    refused!(
        talus_body_move(id, body, Position::new(1.0, 0.0, 0.0), null_mut()),
        INVALID,
        "hit is null"
    );
    refused!(talus_body_move(id, body, Position::new(f64::NAN, 0.0, 0.0), hit), INVALID, "target");
    refused!(
        talus_body_get_overlaps(id, BodyId::default(), hit, 1, HIT, count),
        STATUS_STALE_HANDLE
    );
    let view = DebugView { range: 0.0, ..DebugView::default() };
    refused!(
        talus_world_get_debug_lines(id, &view, null_mut(), 0, 0, count),
        INVALID,
        "view: range"
    );
    assert_eq!(sim.hash(), before);
}

#[test]
fn extreme_but_valid_queries_give_finite_answers() {
    let sim = Sim::new();
    let shapes = every_shape();
    shapes.iter().for_each(|&(_, shape, place)| _ = sim.add(fixed(shape), place));
    sim.add(fixed(voxel_shape(1.0, &[[-1_000_000; 3], [1_000_000; 3]])), at(0.0, 0.0, 0.0));
    let filter = QueryFilter { by: QUERY_BY_OBJECT_TYPES, ..in_mode(QUERY_MODE_MULTI) };
    for start in [Vector::ZERO, Vector::Y, Vector::Y * 9e8, Vector::splat(1e-30)] {
        let ball = ball_probe(0.0, start, vec3(0.0, -1e-15, 0.0));
        let primitives = [
            ball,
            Probe { radius: 1e7, ..ball },
            Probe { kind: PROBE_BOX, ..ball },
            Probe { kind: PROBE_CAPSULE, distance: 0.0, ..ball },
        ];
        let whole_shapes =
            shapes.iter().map(|&(_, shape, _)| Probe { kind: PROBE_SHAPE, shape, ..ball });
        for probe in primitives.into_iter().chain(whole_shapes) {
            for search in [talus_query_sweep, talus_query_overlap, talus_query_closest] {
                for hit in sim.search(search, probe, filter, &[]) {
                    let numbers =
                        point(hit.point) + Vector::from(hit.normal) + hit.distance + hit.depth;
                    assert!(numbers.is_finite(), "{probe:?} gives {hit:?}");
                }
            }
        }
    }
}

#[test]
fn older_and_shorter_structs_still_work() {
    let sim = Sim::new();
    let floor = sim.floor();
    let (mut ray, mut count) = (Ray { distance: 0.0, ..Ray::default() }, 0);
    ok!(talus_ray_init(&mut ray, size_of::<Ray>() as u32));
    ray.origin.y = 2.0;
    let (filter, mut words) = ([8, QUERY_MODE_FIRST_BLOCK], [u64::MAX; 3]);
    ok!(talus_query_ray(
        sim.id,
        &ray,
        filter.as_ptr().cast(),
        null(),
        0,
        0,
        words.as_mut_ptr().cast(),
        1,
        16,
        &mut count
    ));
    assert_eq!((count, words[1], words[2]), (1, floor.bits(), u64::MAX));
}
